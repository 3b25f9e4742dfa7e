"""What is kept between runs, and writing a file so that a failure leaves the earlier one whole."""

import os
import pickle
import re
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Generic, TypeVar
from uuid import uuid4

from platformdirs import user_cache_path

T = TypeVar("T")

# In each folder. An entry has two, and a compiled game is about 100 kB.
_MOST_FILES = 2000


class Entry:
    """What the cache holds under one key.

    Its file is named by the hash of its bytes, so that damage is found before it is used. A small
    index file, named by the hash of the key, holds that name.
    """

    def __init__(self, folder: str, key: object, suffix: str) -> None:
        self.folder = Path(os.environ.get("RULESPEC_CACHE") or user_cache_path("rulespec")) / folder
        self._index = self.folder / sha256(ascii(key).encode()).hexdigest()
        self._suffix = suffix
        self.is_damaged = False

    def find(self) -> Path | None:
        """Its file, if that is whole."""
        try:
            digest = self._index.read_text(encoding="ascii", errors="replace")
            if re.fullmatch("[0-9a-f]{64}", digest):
                path = self.folder / (digest + self._suffix)
                if sha256(path.read_bytes()).hexdigest() == digest:
                    return path
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            pass
        self.is_damaged = True
        return None

    def store(self, data: bytes) -> Path:
        """May raise `OSError`."""
        digest = sha256(data).hexdigest()
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path := self.folder / (digest + self._suffix), data)
        write_atomically(self._index, digest.encode())
        with suppress(OSError):
            if len(files := [*self.folder.iterdir()]) > _MOST_FILES:
                for oldest in sorted(files, key=os.path.getmtime)[: _MOST_FILES // 2]:
                    oldest.unlink()
        return path

    def discard(self) -> None:
        if path := self.find():
            self._index.unlink(missing_ok=True)
            path.unlink(missing_ok=True)


class Cached(Generic[T]):
    """A value that the same source of these `packages` would work out again from the same `key`.

    A damaged one is as good as none, and one that cannot be written only costs time. It is pickled,
    which trusts the cache no more than loading a compiled game from it does.
    """

    def __init__(self, folder: str, key: object, packages: tuple[str, ...]) -> None:
        self._entry = Entry(folder, (source_digest(*packages), key), ".pickle")

    def load(self) -> T | None:
        with suppress(OSError):
            if path := self._entry.find():
                value: T = pickle.loads(path.read_bytes())
                return value
        return None

    def save(self, value: T) -> None:
        with suppress(OSError):
            self._entry.store(pickle.dumps(value))


@cache
def source_digest(*packages: str) -> str:
    """Of rulespec's own source, since a version number stays the same while it is worked on."""
    digest, top = sha256(), Path(__file__).parents[1]
    for package in packages:
        for path in sorted((top / package).rglob("*"), key=Path.as_posix):
            if path.suffix in (".py", ".c", ".h"):
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def write_atomically(path: Path, data: bytes) -> None:
    """May raise `OSError`. A link is written through, and an earlier file keeps its mode."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    path = path.resolve()
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
