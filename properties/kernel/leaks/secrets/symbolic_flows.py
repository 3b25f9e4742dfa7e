"""When an unknown may go into a secret: as `flows`, but as a test on one run of the step.

Each test may hold more often than the thing really goes in, and never less.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from engines.symbolic.altered import ChanceEvent, Record, Write
from engines.symbolic.expressions import Place
from engines.symbolic.smt.terms import Term, Terms, Value, support
from engines.symbolic.smt.traversal import under
from properties.kernel.leaks.secrets.flows import FlowRules, family_of
from properties.kernel.leaks.symbolic_views import Observable, indices
from rulespec import ir


def inside(terms: Terms, secret: ir.Secret, place: Place | None) -> Value:
    if place is None or place.storage is not secret.storage:
        return 0
    within, *outside = (
        terms.all(*map(terms.equal, place.at, each)) for each in (secret.at, *secret.left_out)
    )
    return terms.all(within, *map(terms.negate, outside))


def naming(chance: ChanceEvent) -> list[Value]:
    """What decides which draw or roll this is, and how many of them there are."""
    event = chance.event
    return [event.when, 1 if event.amount is None else event.amount, *indices(event)]


class Source(NamedTuple):
    """One thing that may go into a secret, unless it `is_known` to the watcher beforehand."""

    unknowns: Sequence[Term]
    family: ir.Family
    is_known: Value = 0
    is_open: Value = 0
    parameter: ir.Parameter | None = None


class Flows:
    def __init__(self, terms: Terms, secret: ir.Secret, record: Record, rules: FlowRules) -> None:
        self._terms, self._secret, self._record, self._rules = terms, secret, record, rules
        self._writes = [each for each in record.writes if inside(terms, secret, each.target) != 0]

    def __bool__(self) -> bool:
        return bool(self._writes)

    def of(self, sources: Sequence[Source]) -> Iterator[tuple[Source, Value]]:
        """Each source, and when it may go in."""
        terms, storage = self._terms, self._secret.storage
        is_variable = int(isinstance(storage, ir.Variable))

        def is_traced(source: Source) -> Value:
            is_secret = int(bool(source.parameter and source.parameter.secret))
            return terms.any(is_secret, terms.all(is_variable, terms.negate(source.is_open)))

        effects: list[tuple[Callable[[int], dict[Term, Value]], list[Value]]] = [
            (self._as_itself, [int(each.family == family_of(storage)) for each in sources]),
            (partial(self._at_all, self._writes), [*map(is_traced, sources)]),
            (self._plainly, [each.is_open if is_variable else 1 for each in sources]),
        ]
        ways: list[list[Value]] = [[] for _ in sources]
        for effect, tests in effects:
            counted = [each for each in zip(sources, tests, ways, strict=True) if each[1] != 0]
            found = effect(support(*(v for source, _, _ in counted for v in source.unknowns)))
            for source, counts, own in counted:
                own += (terms.all(counts, found.get(each, 0)) for each in source.unknowns)
        for source, own in zip(sources, ways, strict=True):
            yield source, terms.all(terms.negate(source.is_known), terms.any(*own))

    def _as_itself(self, mask: int) -> dict[Term, Value]:
        """A statement puts in the new value or kind, in place of the old."""
        terms, roots, own = self._terms, list[Observable](), list[Observable]()
        for span in dict.fromkeys(each.statement.span for each in self._writes):
            writes = [each for each in self._writes if each.statement.span == span]
            values = [Observable(self._arrives(w), value) for w in writes for value in w.values]
            arrives, statement = terms.any(*map(self._arrives, writes)), writes[0].statement
            if isinstance(statement, ir.Draw | ir.Shuffle):
                # Whatever else is changed, a statement draws the same pieces, or more, or fewer.
                own += values
            elif isinstance(statement, ir.MoveRun):
                whens = {w.when: None for w in self._record.writes if w.statement.span == span}
                # Runs are paired by their number, which holds if all are made or none.
                unpaired = [*whens, *(each.value for each in values)] if len(whens) > 1 else []
                roots += [*values, *(Observable(arrives, each) for each in unpaired)]
            elif len({(write.when, _ends(write)) for write in writes}) == 1:
                roots += (Observable(arrives, each.value) for each in values)
            else:
                roots += (Observable(arrives, value) for write in writes for value in _parts(write))
        found = self._traced(roots, mask)
        drawn = support(*(v for each in self._record.chances for v in each.event.values))
        self._add(found, own, mask & drawn)
        return found

    def _at_all(self, writes: Sequence[Write], mask: int) -> dict[Term, Value]:
        """Anything about what is put in differs."""
        return self._traced((Observable(1, v) for write in writes for v in _parts(write)), mask)

    def _plainly(self, mask: int) -> dict[Term, Value]:
        """Other plain assignments are made, or as many pieces are plainly put in, but others."""
        is_plain = self._rules.is_plain
        writes = [
            p for p in self._writes if is_plain(p.statement, p.source.storage if p.source else None)
        ]
        if isinstance(self._secret.storage, ir.Variable):
            return self._at_all(writes, mask)
        arrives = self._terms.any(*map(self._arrives, writes))
        ways, loads = {(p.when, _ends(p)) for p in writes}, {(p.kinds, p.values) for p in writes}
        # Then other statements or indices alone could change only how many are put in.
        is_uniform = len(loads) == 1 or (len(ways) == 1 and len({p.target.at for p in writes}) == 1)
        parts = (v for write in writes for v in (write.values if is_uniform else _parts(write)))
        return self._traced((Observable(arrives, each) for each in parts), mask)

    def _arrives(self, write: Write) -> Value:
        return self._terms.all(write.when, inside(self._terms, self._secret, write.target))

    def _traced(self, roots: Iterable[Observable], mask: int) -> dict[Term, Value]:
        """A roll is also decided by its odds, and any event by whether it is the same as before."""
        terms, chances = self._terms, self._record.chances
        chance = support(*(v for each in chances for v in each.event.values))
        found: dict[Term, Value] = {}
        self._add(found, [*roots], mask | chance)
        for position in reversed(range(len(chances))):
            event = chances[position].event
            when = terms.any(*(found.get(v, 0) for v in event.values if isinstance(v, Term)))
            if when != 0:
                causes = [*self._namings(chances[: position + 1])]
                causes += chances[position].odds if event.channel == "roll" else ()
                self._add(found, [Observable(when, each) for each in causes], mask | chance)
        return found

    def _namings(self, so_far: Sequence[ChanceEvent]) -> Iterator[Value]:
        """An event that only one run has is passed over by all that follows, whatever it gave."""
        spans = [each.event.node and each.event.node.span for each in so_far]
        alike = [each for each, span in zip(so_far, spans, strict=True) if span == spans[-1]]
        for each in alike:
            yield from naming(each)[len(alike) == 1 :]

    def _add(self, found: dict[Term, Value], roots: Sequence[Observable], mask: int) -> None:
        """When each unknown is read in working out the roots. Only one side of an `if` is."""
        terms = self._terms
        reasons: dict[Value, list[Value]] = defaultdict(list)
        for when, value in roots:
            reasons[value].append(when)
        for term in reversed(under([each.value for each in roots], (), mask)):
            if (when := terms.any(*reasons[term])) == 0:
                continue
            if term.op == "var":
                found[term] = terms.any(found.get(term, 0), when)
            tests: Sequence[Value] = [1] * len(term.args)
            if term.op == "if":
                tests = 1, term.args[0], terms.negate(term.args[0])
            for part, test in zip(term.args, tests, strict=True):
                if support(part) & mask:
                    reasons[part].append(terms.all(when, test))


def _ends(write: Write) -> frozenset[object]:
    return frozenset(each and (each.storage, each.at) for each in (write.source, write.target))


def _parts(write: Write) -> list[Value]:
    return [write.when, *write.target.at, *(write.source.at if write.source else ()), *write.values]
