"""What is known of a spec's text, kept so that its variants and cases need not be compiled."""

from hashlib import sha256
from pathlib import Path
from time import time_ns
from typing import Any

from properties.checking.verdict_cache import Record
from properties.workers.hashes import content_hash
from rulespec import Spec


class Ledger:
    """`facts` hold while the declarations, and every file that was read for them, stay the same.

    A new fact must come from `spec`, a copy that has compiled nothing yet: the caller's may hold
    games made from files that have since changed.
    """

    def __init__(self, spec: Spec) -> None:
        self._began = time_ns()
        self.spec = Spec(spec.name, spec.path, [*spec.declarations])
        self._record = Record("sources", content_hash((str(spec.path), spec.declarations)))
        held = self._record.read()
        if not held or any(_digest(name) != digest for name, digest in held["files"].items()):
            held = {"files": {}, "facts": {}}
        self._files: list[str] = [*held["files"]]
        self.facts: dict[str, Any] = held["facts"]
        self._facts_saved = len(self.facts)

    def save(self) -> None:
        """Keeps nothing if a file was written meanwhile: either version may have been read."""
        if len(self.facts) > self._facts_saved:
            files = {name: _digest(name) for name in (*self._files, *map(str, self.spec.files))}
            if not any(map(self._is_newer, files)):
                self._record.write({"files": files, "facts": self.facts})
            self._facts_saved = len(self.facts)

    def _is_newer(self, name: str) -> bool:
        try:
            status = Path(name).stat()
        except (OSError, ValueError):
            # Text that was never in a file has a path all the same.
            return name != str(self.spec.path)
        return self._began <= max(status.st_mtime_ns, status.st_ctime_ns)


def _digest(name: str) -> str | None:
    try:
        path = Path(name)
        return sha256(path.read_bytes()).hexdigest() if path.is_file() else None
    except (OSError, ValueError):
        return None
