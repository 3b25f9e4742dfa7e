"""Hashes of what a spec or a game says, which are the same in any process."""

import json
from dataclasses import fields, is_dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from engines.play import replay_files
from rulespec import Configuration, Spec, ir, limits
from rulespec.diagnostics import Span, error


@cache
def _field_names(kind: type) -> tuple[str, ...] | None:
    return tuple(each.name for each in fields(kind)) if is_dataclass(kind) else None


def content_hash(whole: object) -> str:
    """Of dataclasses, lists and plain values. Whether equal parts are one object is left out."""
    numbers: dict[str, int] = {}
    words: dict[int, str] = {}

    def word(part: object) -> str:
        kind: type = type(part)
        if (names := _field_names(kind)) is not None:
            if id(part) not in words:
                text = " ".join([kind.__name__, *[word(getattr(part, name)) for name in names]])
                words[id(part)] = f"#{numbers.setdefault(text, len(numbers))}"
            return words[id(part)]
        if isinstance(part, tuple | list | dict):
            items = part.items() if isinstance(part, dict) else part
            return f"[{' '.join([word(each) for each in items])}]"
        return repr(part)

    with limits.compiling():
        last = word(whole)
    return sha256("\n".join([*numbers, last]).encode(errors="backslashreplace")).hexdigest()


def game_hash(game: ir.Game) -> str:
    """Every field of the lowered game, with its questions, its places and its witnesses."""
    saved = [json.dumps(replay_files.read(Path(each.path))) for each in game.witnesses]
    return content_hash((game, saved))


def refuse_if_changed(spec: Spec, configuration: Configuration, content: str) -> None:
    """A worker reads the tables and maps anew, and must not answer for another game."""
    if game_hash(spec.game(configuration)) != content:
        cause = "a file that the spec names has changed since the spec was read"
        raise error("no-file", Span(str(spec.path)), cause, "load the spec and check it again")
