"""Conclusions on disk, found by the content of the game and of rulespec itself."""

import json
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from engines import replay_files
from engines.storage import cache_folder, write_atomically
from properties.conclusions import Conclusions, Task
from rulespec import ir


@cache
def _product() -> bytes:
    """The source, since a version number would not change while it is being worked on."""
    digest, top = sha256(), Path(__file__).parent.parent
    for package in ("rulespec", "engines", "properties"):
        for path in sorted((top / package).rglob("*")):
            if path.suffix in (".py", ".c", ".h"):
                digest.update(path.read_bytes())
    return digest.digest()


def fingerprint(game: ir.Game) -> str:
    """Every field of the lowered game, its questions and the places in its spec included."""
    words: list[str] = []
    numbers: dict[int, int] = {}
    waiting: list[object] = [game]
    while waiting:
        part = waiting.pop()
        if is_dataclass(part):
            is_new = id(part) not in numbers
            words.append(f"{type(part).__name__}#{numbers.setdefault(id(part), len(numbers))}")
            waiting += (getattr(part, each.name) for each in fields(part) if is_new)
        elif isinstance(part, tuple | list | dict):
            words.append(f"[{len(part)}")
            waiting += part.items() if isinstance(part, dict) else part
        else:
            words.append(repr(part))
    words += (json.dumps(replay_files.read(Path(each.path))) for each in game.witnesses)
    return sha256("\n".join(words).encode(errors="backslashreplace")).hexdigest()


class Shelf:
    """What is known of one configuration. An unsettled verdict serves only the same request."""

    def __init__(self, task: Task) -> None:
        content = fingerprint(task.spec.game(task.configuration))
        key = sha256(_product() + f"{content} {task.seed} {task.proves}".encode()).hexdigest()
        self._path = cache_folder() / "verdicts" / f"{key[:40]}.json"
        self._request = [task.seconds, *task.checks]
        self.held: Conclusions = {"checks": {}, "reached": [], "notices": []}
        with suppress(OSError, ValueError):
            checksum, _, body = self._path.read_bytes().partition(b"\n")
            if checksum.decode() == sha256(body).hexdigest():
                self.held = json.loads(body)

    def answers(self, check: str) -> bool:
        entry = self.held["checks"].get(check)
        return entry is not None and (entry["settled"] or entry["request"] == self._request)

    def add(self, new: Conclusions) -> None:
        """A cache that cannot be written only costs time."""
        held = self.held
        held["checks"] |= {c: e | {"request": self._request} for c, e in new["checks"].items()}
        held["reached"] = sorted({*held["reached"], *new["reached"]})
        body = json.dumps(held | {"notices": []}).encode()
        held["notices"] = new["notices"]
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, sha256(body).hexdigest().encode() + b"\n" + body)
