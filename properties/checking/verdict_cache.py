"""Conclusions on disk, found by the content of the game and of rulespec itself."""

import json
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from engines.cache import cache_folder, write_atomically
from properties.checking.conclusions import Conclusions, Task


@cache
def _product() -> bytes:
    """The source, since a version number would not change while it is being worked on."""
    digest, top = sha256(), Path(__file__).parents[2]
    for package in ("rulespec", "engines", "properties"):
        for path in sorted((top / package).rglob("*")):
            if path.suffix in (".py", ".c", ".h"):
                digest.update(path.read_bytes())
    return digest.digest()


class Record:
    """One file of JSON. A damaged one is as good as none, and one not written only costs time."""

    def __init__(self, folder: str, key: str) -> None:
        name = sha256(_product() + key.encode()).hexdigest()[:40]
        self._path = cache_folder() / folder / f"{name}.json"

    def read(self) -> Any:
        with suppress(OSError, ValueError):
            checksum, _, body = self._path.read_bytes().partition(b"\n")
            if checksum.decode() == sha256(body).hexdigest():
                return json.loads(body)
        return None

    def write(self, content: object) -> None:
        body = json.dumps(content).encode()
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, sha256(body).hexdigest().encode() + b"\n" + body)


class Shelf:
    """What is known of one configuration. An unsettled verdict serves only the same request."""

    def __init__(self, task: Task) -> None:
        self._record = Record("verdicts", f"{task.content} {task.seed} {task.proves}")
        self._request = [*task.budget, *task.checks]
        empty: Conclusions = {"checks": {}, "reached": [], "misfits": [], "notices": []}
        self.held: Conclusions = self._record.read() or empty

    def answers(self, check: str) -> bool:
        entry = self.held["checks"].get(check)
        return entry is not None and (entry["settled"] or entry["request"] == self._request)

    def add(self, new: Conclusions, *, is_cut: bool) -> None:
        """The `notices` are about this machine today, and so are not kept.

        Nor does what a cut left unsettled answer any request: with the game compiled, the same
        budget may go further.
        """
        held, request = self.held, None if is_cut else self._request
        held["checks"] |= {c: e | {"request": request} for c, e in new["checks"].items()}
        held["reached"] = sorted({*held["reached"], *new["reached"]})
        held["misfits"] = [*dict.fromkeys(held["misfits"] + new["misfits"])]
        self._record.write(held | {"notices": []})
        held["notices"] = new["notices"]
