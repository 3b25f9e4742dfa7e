"""What is known of a spec's text, kept so that its variants and cases need not be compiled."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from time import time_ns
from typing import NamedTuple

from engines.cache import Cached
from properties.checking.verdict_cache import PACKAGES
from properties.verdicts import Method, Verdict
from properties.workers.hashes import Meaning
from rulespec import Spec, ir


class ProvedCase(NamedTuple):
    """With the keys of the sites that its play `reached`."""

    players: int
    reached: list[str]
    verdict: tuple[Verdict, Method, str]


@dataclass
class _Facts:
    digests: dict[str, str | None] = field(default_factory=dict)
    is_valid: bool = False
    cases: dict[str, ProvedCase] = field(default_factory=dict)


class SourceCache:
    """Its facts hold while the declarations, and every other file read for them, stay the same.

    A new fact must come from `spec`, a copy that has compiled nothing yet: the caller's may hold
    games made from files that have since changed.
    """

    def __init__(self, spec: Spec) -> None:
        self._began = time_ns()
        self.spec = Spec(spec.name, spec.path, [*spec.declarations])
        rules = [each for each in spec.declarations if each.keyword != "rulebook"]
        self.meaning = Meaning(rules)
        self._declaring = sorted({str(spec.path), *(each.span.file for each in rules)})
        self._cached = Cached[_Facts]("sources", (self._declaring, self.meaning.digest), PACKAGES)
        held = self._cached.load()
        is_fresh = held and all(_digest(name) == each for name, each in held.digests.items())
        self._facts = held if held and is_fresh else _Facts()
        self.cases = self._facts.cases
        self._cases_saved = len(self.cases)

    def site_key(self, site: ir.Site) -> str:
        """The same in every game that has the site."""
        facts = site.kind, site.name, site.within, self.meaning.place(site.span)
        return sha256(ascii(facts).encode()).hexdigest()[:12]

    def validate(self) -> None:
        if not self._facts.is_valid:
            self.spec.validate()
            self._facts.is_valid = True
            self._save()

    def save_cases(self) -> None:
        if len(self.cases) > self._cases_saved:
            self._save()

    def _save(self) -> None:
        """Keeps nothing if a file was written meanwhile: either version may have been read."""
        parsed = {self.spec.path, *(Path(each.span.file) for each in self.spec.declarations)}
        read = (str(each) for each in self.spec.files if each not in parsed)
        names = [*self._facts.digests, *read]
        self._facts.digests = {name: _digest(name) for name in names}
        if not any(map(self._is_newer, names)):
            self._cached.save(self._facts)

    def _is_newer(self, name: str) -> bool:
        try:
            status = Path(name).stat()
        except (OSError, ValueError):
            return True
        return self._began <= max(status.st_mtime_ns, status.st_ctime_ns)


def _digest(name: str) -> str | None:
    try:
        path = Path(name)
        return sha256(path.read_bytes()).hexdigest() if path.is_file() else None
    except (OSError, ValueError):
        return None
