"""What a player remembers, found by guessing and pruning.

A memory says: in this phase, if this test holds, two plays that have looked the same agree on this
hidden value. All are supposed at first, and each that a step can break is dropped. A silent step
is taken by one play alone.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Substitution
from engines.symbolic.transitions import Transition
from properties.leaks.lockstep import touching
from properties.leaks.no_leak.self_composition import Copies
from properties.leaks.symbolic_views import OriginStep
from properties.proofs.prover import Prover

_MOST_SUBJECTS = 80
_MOST_TESTS = 80
_MOST_PAIRED_TESTS = 14
_MOST_LISTED_VALUES = 8
DETAILS = range(3)


class _Way(NamedTuple):
    """`given` this, a formula is read in the second copy by `after` and then by `other`."""

    given: list[Value]
    after: Substitution
    other: Substitution


class Memory:
    """About what `hazard` reads. `detail` is one of `DETAILS`: no tests, single ones, or pairs.

    `background` gives what is known of both copies at an origin. May raise `TooMuchWork`.
    """

    def __init__(
        self,
        copies: Copies,
        prover: Prover,
        steps: Sequence[OriginStep],
        background: Callable[[int | None], list[Value]],
        hazard: int,
        detail: int,
    ) -> None:
        self._copies, self._terms, self._prover = copies, copies.terms, prover
        self._steps, self._background = steps, background
        self._cells = copies.view.symbolic.cells
        self._unseen = support(*copies.view.unseen)
        subjects = self._subjects(hazard)
        tests = [1, *self._tests(hazard, support(*subjects), detail)]
        phases = {origin for origin, _ in steps if origin is not None}
        self._held = {phase: dict.fromkeys(subjects, tests) for phase in phases}
        self._prune()

    def at(self, origin: int | None) -> list[Value]:
        terms, other = self._terms, self._copies.other
        held = {} if origin is None else self._held[origin]
        return [terms.implies(terms.any(*t), terms.equal(s, other(s))) for s, t in held.items()]

    def _changes(self, transition: Transition, mask: int) -> Iterator[Value]:
        """The new values of the unknowns in `mask`."""
        for _, changes in transition.exits.values():
            yield from (v for at, v in changes.items() if support(self._unknown(at)) & mask)

    def _unknown(self, address: int) -> Value:
        return self._cells.unknowns.get(address, 0)

    def _subjects(self, hazard: int) -> list[Value]:
        """The hidden cells in doubt, those that they come from, and what is revealed of them."""
        found: dict[Value, None] = {}
        mask, fresh = 0, hazard & self._unseen
        while fresh:
            found.update(dict.fromkeys(self._terms.variables_in(fresh)))
            mask |= fresh
            sources = (v for _, each in self._steps for v in self._changes(each, fresh))
            fresh = support(*sources) & self._unseen & ~mask
        plain = Substitution(self._terms, {}, whole=True)
        revealed = [
            plain(value)
            for _, transition in self._steps
            for event in transition.events
            for value in event.values
            if event.channel == "reveal"
            and support(value) & mask
            and not support(value) & ~self._cells.mask
        ]
        half = _MOST_SUBJECTS // 2
        return [*dict.fromkeys([*revealed[:half], *found])][:_MOST_SUBJECTS]

    def _tests(self, hazard: int, subjects: int, detail: int) -> list[Value]:
        """Of what the watcher sees, where it is read or changed along with a subject."""
        if not detail:
            return []
        terms, nearby = self._terms, 0
        for origin, transition in self._steps:
            told = [each for each in transition.events if support(*each.values) & subjects]
            written = [*self._changes(transition, subjects)]
            if origin is not None and (told or written):
                changed = (at for _, changes in transition.exits.values() for at in changes)
                nearby |= support(*map(self._unknown, changed))
                nearby |= support(*(v for each in told for v in (each.when, *each.audience)))
        seen = self._cells.mask & ~self._unseen
        flags = [*terms.variables_in(hazard & seen), *terms.variables_in(nearby & seen & ~hazard)]
        tests = [*dict.fromkeys(test for flag in flags for test in self._tests_of(flag))]
        paired = combinations(tests[:_MOST_PAIRED_TESTS], 2) if detail > 1 else ()
        both = (terms.all(a, b) for a, b in paired if support(a) != support(b))
        return [*tests[:_MOST_TESTS], *both]

    def _tests_of(self, flag: Term) -> list[Value]:
        terms = self._terms
        is_few = flag.high - flag.low < _MOST_LISTED_VALUES
        values = range(flag.low, flag.high + 1) if is_few else [flag.low]
        tests = [terms.equal(flag, value) for value in values]
        return tests if flag.is_truth else [*tests, *map(terms.negate, tests)]

    def _prune(self) -> None:
        waiting = dict.fromkeys(self._steps)
        while waiting:
            origin, transition = step = next(iter(waiting))
            del waiting[step]
            for phase in (each for each in transition.exits if each in self._held):
                for way in self._ways(origin, transition, phase):
                    if self._prune_by(origin, transition, phase, way):
                        waiting.update((each, None) for each in self._steps if each[0] == phase)

    def _ways(self, origin: int | None, ours: Transition, phase: int) -> Iterator[_Way]:
        """All that the other copy may do, while this one takes the step into `phase`."""
        copies = self._copies
        for theirs in copies.silence.counterparts(origin, ours):
            if phase in theirs.exits:
                step = copies.step(origin, ours, theirs)
                given = [step.alike, ours.exits[phase].when, *step.premises]
                yield _Way(given, self._prover.after(theirs, phase), step.other)
        if phase == origin and (silent := copies.silence.of(origin, ours).when) != 0:
            yield _Way([silent, *ours.premises], Substitution(self._terms, {}), copies.other)

    def _prune_by(self, origin: int | None, transition: Transition, phase: int, way: _Way) -> bool:
        """Whether any memory of `phase` had to go."""
        terms, held = self._terms, self._held[phase]
        after, given = self._prover.after(transition, phase), way.given
        apart = {s: terms.negate(terms.equal(after(s), way.other(way.after(s)))) for s in held}
        given += touching(self._background(origin), *apart.values())
        query = self._copies.view.symbolic.solver.query(*given, topic="memory")
        has_dropped = False
        while True:
            broken = terms.any(
                *(terms.all(apart[s], terms.any(*map(after, tests))) for s, tests in held.items())
            )
            if broken == 0:
                return has_dropped
            status = query.check([terms.all(*self.at(origin)), broken], patience=1).status
            if status == "impossible":
                return has_dropped
            model, before = query.model() if status == "possible" else None, dict(held)
            for subject, tests in before.items():
                if model and model(apart[subject]):
                    held[subject] = [test for test in tests if not model(after(test))]
            # Without a model that blames some of them, none can be trusted.
            if held == before:
                held.clear()
            has_dropped = True
