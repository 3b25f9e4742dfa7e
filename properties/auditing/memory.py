"""What earlier audits found, so that a new case costs only its own runs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engines.cache import Cached
from properties.auditing.verdicts import Judgement
from properties.checking.verdict_cache import PACKAGES
from properties.workers.hashes import content_hash
from rulespec import Configuration, Spec, ir, patches
from rulespec.lint.reach import ON_DEMAND, names_in, reached
from rulespec.syntax import nodes


@dataclass
class _OfCases:
    """By a slip's name: the hashes of the cases that it has passed, or of one that it fails."""

    passed: dict[str, set[str]] = field(default_factory=dict)
    failed: dict[str, tuple[str, Judgement]] = field(default_factory=dict)


@dataclass
class _OfChecks:
    """None stands for what proved to be no slip."""

    judged: dict[str, Judgement | None] = field(default_factory=dict)
    failing: set[ir.Check] = field(default_factory=set)


def _hash(whole: object) -> str:
    """No line's place counts."""
    return content_hash(whole, lambda span: None)


class Memory:
    """What cases find holds while the rules stay the same, and all else while the checks do too."""

    def __init__(self, spec: Spec, configuration: Configuration, seed: int) -> None:
        patched = patches.apply(spec.declarations, configuration)
        self._named: dict[str, list[nodes.Declaration]] = defaultdict(list)
        for each in spec.declarations:
            if each.keyword in ON_DEMAND:
                self._named[nodes.called(each)].append(each)
        asked = [n for n in spec.declarations if n.keyword not in (*ON_DEMAND, "case", "labels")]
        played = set(map(id, reached(patched, lambda each: each.keyword in ("variant", "players"))))
        declaring = {spec.path, *(Path(each.span.file) for each in spec.declarations)}
        files = [
            each.read_bytes() for each in spec.files if each not in declaring and each.is_file()
        ]
        # A table's cell may name an option or a reading.
        rules = [
            n for n in spec.declarations if id(n) in played or n.keyword in ("option", "ambiguity")
        ]
        key = _hash((rules, files, configuration, seed))
        cases = (each for each in patched.declarations if isinstance(each, nodes.Case))
        self.case_hashes = {each.name: _hash(self._with_helpers([each])) for each in cases}
        self._stores = (
            Cached[_OfCases]("audits", ("cases", key), PACKAGES),
            Cached[_OfChecks]("audits", (key, _hash(self._with_helpers(asked))), PACKAGES),
        )
        self.cases = self._stores[0].load() or _OfCases()
        self.checks = self._stores[1].load() or _OfChecks()

    def _with_helpers(self, roots: Sequence[nodes.Declaration]) -> list[nodes.Declaration]:
        found, seen = [*roots], set[str]()
        while roots:
            new = names_in(nodes.walk(roots)) - seen
            seen |= new
            found += (roots := [each for name in sorted(new) for each in self._named.get(name, ())])
        return found

    def caught(self, slip: str) -> Judgement | None:
        """By a case that is still there."""
        digest, judgement = self.cases.failed.get(slip, ("", None))
        is_kept = (
            judgement and judgement.by and self.case_hashes.get(judgement.by.subject) == digest
        )
        return judgement if is_kept else None

    def untried(self, slip: str, cases: Iterable[str]) -> set[str]:
        passed = self.cases.passed.get(slip, ())
        return {each for each in cases if self.case_hashes[each] not in passed}

    def note_cases(self, slip: str, tried: Iterable[str], found: Judgement | None) -> None:
        if found and found.by:
            self.cases.failed[slip] = self.case_hashes[found.by.subject], found
        else:
            self.cases.passed.setdefault(slip, set()).update(self.case_hashes[n] for n in tried)

    def save(self) -> None:
        self._stores[0].save(self.cases)
        self._stores[1].save(self.checks)
