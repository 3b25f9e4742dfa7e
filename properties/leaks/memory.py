"""What a player remembers. Many memories are supposed, and each that a step breaks is dropped."""

from collections.abc import Iterator
from itertools import combinations

from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Substitution, touching
from engines.symbolic.transitions import Transition
from properties.kernel.leaks.no_leak.relations import Memory, Relation, Way

_MOST_SUBJECTS = 80
_MOST_TESTS = 80
_MOST_PAIRED_TESTS = 14
_MOST_LISTED_VALUES = 8
DETAILS = range(3)


def guessed_memories(relation: Relation, hazard: int, detail: int) -> list[Memory]:
    """About what `hazard` reads. `detail` is one of `DETAILS`: no tests, single ones, or pairs."""
    guesses = _Guesses(relation, hazard, detail)
    guesses.prune()
    return [memory for phase in guesses.held for memory in guesses.at(phase)]


class _Guesses:
    """`held` has, for each phase and subject, the tests under which it may be remembered."""

    def __init__(self, relation: Relation, hazard: int, detail: int) -> None:
        self._relation, self._terms, self._steps = relation, relation.terms, relation.steps
        self._cells, self._unseen = relation.symbolic.cells, support(*relation.view.unseen)
        subjects = self._subjects(hazard)
        tests = [1, *self._tests(hazard, support(*subjects), detail)]
        phases = (origin for origin, _ in self._steps if origin is not None)
        self.held = {phase: dict.fromkeys(subjects, tests) for phase in phases}

    def at(self, origin: int | None) -> list[Memory]:
        if origin is None:
            return []
        held = self.held[origin].items()
        return [
            Memory(origin, subject, self._terms.any(*tests)) for subject, tests in held if tests
        ]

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

    def prune(self) -> None:
        waiting = dict.fromkeys(self._steps)
        while waiting:
            origin, transition = step = next(iter(waiting))
            del waiting[step]
            for phase in (each for each in transition.exits if each in self.held):
                for way in self._relation.ways(origin, transition, phase):
                    if self._prune_by(origin, phase, way):
                        waiting.update((each, None) for each in self._steps if each[0] == phase)

    def _prune_by(self, origin: int | None, phase: int, way: Way) -> bool:
        """Whether any memory of `phase` had to go."""
        relation, terms, held, after = self._relation, self._terms, self.held[phase], way.ours
        apart = {subject: way.differ(terms, subject) for subject in held}
        facts = touching([*relation.facts(origin)], *apart.values())
        query = relation.symbolic.solver.query(*way.given, *facts, topic="memory")
        has_dropped = False
        while True:
            broken = terms.any(
                *(terms.all(apart[s], terms.any(*map(after, tests))) for s, tests in held.items())
            )
            if broken == 0:
                return has_dropped
            supposed = terms.all(*map(relation.formula, self.at(origin)))
            status = query.check([supposed, broken], patience=1).status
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
