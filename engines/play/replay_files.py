"""Replays on disk. They find their game and variant files again after a folder has moved."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from engines.cache import write_atomically
from rulespec import catalogue
from rulespec.diagnostics import Span, error
from rulespec.syntax.files import missing

Replay = dict[str, Any]
# A step takes some 150 bytes, and a play that reaches the move limit has tens of thousands.
_MOST_BYTES = 100_000_000
_HINT = "give a replay that rulespec saved, or the `replay` object from its JSON"


def write(replay: Replay, path: Path) -> None:
    """May raise `OSError`."""
    if _with_paths(replay, lambda _: "") != replay:
        replay = replay | {"saved_in": str(path.resolve().parent)}
    text = json.dumps(replay, ensure_ascii=False, indent=1) + "\n"
    write_atomically(path, text.encode(errors="backslashreplace"))


def read(path: Path) -> Replay:
    """With its paths pointing to where those files are now."""
    found = as_saved(path)
    saved_in = found.pop("saved_in", None)

    def relocated(name: str) -> str:
        places = _places(name, saved_in, path.resolve().parent)
        return next((os.path.normpath(each) for each in places if os.path.isfile(each)), name)

    return _with_paths(found, relocated)


def as_saved(path: Path) -> Replay:
    """No file that it names is looked for."""
    try:
        with path.open("rb") as file:
            return parsed(file.read(_MOST_BYTES), str(path))
    except FileNotFoundError:
        raise missing(path, Span(str(path))) from None
    except OSError as problem:
        raise error("no-file", Span(str(path)), f"cannot read: {problem.strerror}", _HINT) from None


def parsed(data: bytes, name: str) -> Replay:
    try:
        found = json.loads(data)
    except json.JSONDecodeError as problem:
        line = problem.doc.split("\n")[problem.lineno - 1]
        span = Span(name, problem.lineno, problem.colno, 1, line)
        raise error("replay", span, f"this is not JSON: {problem.msg}", _HINT) from None
    except (RecursionError, ValueError):
        found = None
    if not isinstance(found, dict) or "plays" not in found:
        raise error("replay", Span(name, 1, 1), "this is not a replay", _HINT)
    return found


def _with_paths(replay: Replay, change: Callable[[str], str]) -> Replay:
    changed = dict(replay)
    if isinstance(game := replay.get("game"), str) and game not in catalogue.shipped():
        changed["game"] = change(game)
    if isinstance(variants := replay.get("with"), list):
        changed["with"] = [change(each) if _is_path(each) else each for each in variants]
    return changed


def _is_path(variant: object) -> bool:
    return isinstance(variant, str) and not variant.isidentifier()


def _places(name: str, saved_in: object, folder: Path) -> Iterator[Path]:
    """Where the file may be now, likeliest first: a copied folder should use its own copy."""
    if isinstance(saved_in, str) and os.path.isabs(name):
        with suppress(ValueError):
            yield folder / os.path.relpath(name, saved_in)
    yield folder / name
    # A Windows path splits at either slash, so this reads a replay from any system.
    parts = PureWindowsPath(name).parts
    for start in range(len(parts)):
        for near in (folder, folder.parent, Path.cwd()):
            yield near.joinpath(*parts[start:])
