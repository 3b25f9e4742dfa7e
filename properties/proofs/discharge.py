"""Showing one obligation, from as little as it needs.

Z3 is first given only the facts about what the obligation reads. Each time that it finds a state
which breaks it, more are brought in: facts further afield, and then guesses.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from engines.symbolic.smt.solver import Answer
from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Evaluator
from properties.kernel.induction import Induction
from properties.kernel.obligations import Obligation
from properties.proofs.guesses.candidates import CandidateInvariants, Kind
from properties.proofs.guesses.generator import InvariantGenerator
from properties.proofs.obligations import Failure

_GUESSES_A_ROUND = 25
_ROUNDS_OF_GUESSES = 14
# How many new variables a formula may bring into a query.
_FEW, _ANY = 10, 10**9
# More formulas than this, that each bring in counts or slots, go kind by kind or slot by slot.
_MANY = 30
_MOST_NEW_A_ROUND = (80, 250, 1000)

# For an obligation that a counter stays in range: bounds against a state that breaks it.
Fitted = Callable[[Evaluator], list[Value]]


def _touching(formulas: Sequence[Value], cone: int) -> list[Value]:
    return [each for each in formulas if isinstance(each, Term) and each.support & cone]


def _inside(formulas: Sequence[Value], cone: int) -> list[Value]:
    return [each for each in formulas if isinstance(each, int) or each.support | cone == cone]


class ObligationQuery:
    """`proved` formulas hold, and `assumed` ones may. A guess that `is_dropped` is not used."""

    def __init__(
        self,
        induction: Induction,
        generator: InvariantGenerator,
        obligation: Obligation,
        proved: Sequence[Value],
        assumed: Sequence[Value],
        is_dropped: Callable[[Value], bool],
        effort: int,
    ) -> None:
        self._generator, self._obligation, self._effort = generator, obligation, effort
        self._proved, self._assumed, self._is_dropped = proved, assumed, is_dropped
        topic = obligation.transition or obligation.origin
        self._query = induction.queries.query(obligation.bad, topic=topic)
        self._shares = induction.shares
        self._parts = induction.premises_of(obligation)
        # One that has a part for each kind would take a round for each, so it is kept whole.
        split = ((each, induction.conjuncts(each)) for each in obligation.premises)
        self._premises = [p for f, parts in split for p in (parts if len(parts) <= _FEW else [f])]
        self._structure = [] if obligation.origin is None else generator.cells.structure
        self._cone = support(obligation.bad)
        self._supposed: dict[Value, None] = {}
        self._given: set[Value] = set()
        self._guessed: list[Value] = []
        self._unproved: dict[Value, None] = {}

    def run(self, *, depth_left: float, fitted: Fitted | None) -> tuple[Value, ...] | Failure:
        """The unproved formulas that it rests on, or else where it stopped."""
        answer = Answer("unknown")
        for _ in self._enrichments(depth_left, fitted):
            answer = self._query.check(self._supposed, patience=self._effort + 1)
            if answer.status != "possible":
                break
        if answer.status == "unknown" and self._take_in_invariants():
            answer = self._query.check(self._supposed, patience=self._effort + 1)
        if answer.status == "impossible":
            return self._pruned(answer.core)
        model = self._query.model() if answer.status == "possible" else None
        return Failure(self._obligation, model, tuple(self._unproved), self._generator.sampled)

    def _enrichments(self, depth_left: float, fitted: Fitted | None) -> Iterator[None]:
        """Yields whenever there is more to try, and goes on if that was not enough."""
        obligation, effort = self._obligation, self._effort
        near = self._coarse(self._premises)
        self._widen([each for each in near if self._novelty(each) <= _FEW])
        yield
        candidates, concerns = None, self._generator.cells.concerns
        origin, sampled = obligation.origin, self._generator.sampled
        if origin is not None and (depth_left > 0 or sampled.count(origin)):
            candidates = CandidateInvariants(
                self._generator, origin, [obligation.bad, *near], effort, depth_left=depth_left
            )

        def broken(formulas: Sequence[Value], most_new: int = _ANY) -> list[Value]:
            touching = (
                f for f in _touching(formulas, self._cone) if concerns.get(f, -1) & self._cone
            )
            near = (each for each in touching if 0 < self._novelty(each) <= most_new)
            found, cone = [], self._cone
            for each in sorted(near, key=self._novelty):
                if (cone & ~self._cone).bit_count() < _MOST_NEW_A_ROUND[effort] and not model(each):
                    found.append(each)
                    cone |= support(each)
            return found

        def nearby() -> list[Value]:
            """Where each of many kinds would bring in all its zones, Z3 is slow to find a state."""
            found = broken(self._coarse(everything), _FEW)
            return found if len(found) <= _FEW // 2 else [f for f in found if self._novelty(f) <= 2]

        def broken_premises() -> list[Value]:
            small = [p for p in self._premises if 0 < self._novelty(p) <= _FEW]
            return [p for p in self._sparing(small) if not model(p)]

        def conserved() -> list[Value]:
            shares = self._shares(self._cone) if self._structure else []
            if all(map(model, shares)):
                return []
            self._query.add(shares)
            return shares

        def guards() -> list[Value]:
            """What the step requires of the same arguments, however much that reads."""
            inputs = support(obligation.bad) & ~self._generator.cells.mask
            return broken(_touching(self._premises, inputs))

        def piled() -> list[Value]:
            """A full pile has all of its kinds, so the guard cannot find one elsewhere."""
            new = guessed(candidates.of_piles) if candidates else []
            return new and new + guards()

        def guessed(kinds: Sequence[Kind]) -> list[Value]:
            for kind in candidates.against(model, kinds) if candidates else ():
                if new := list(islice(filter(self._is_usable, kind), _GUESSES_A_ROUND)):
                    self._guessed += new
                    self._supposed.update(dict.fromkeys(new))
                    return new
            return []

        def bounded() -> list[Value]:
            new = [*filter(self._is_usable, fitted(model))] if fitted else []
            self._supposed.update(dict.fromkeys(new))
            return new

        invariants = [*self._proved, *self._assumed]
        everything = [*invariants, *self._premises, *self._structure]
        slot_counts = self._generator.cells.slot_counts if self._structure and effort else []
        # What to bring in, cheapest first, and in how many rounds at most.
        sources: list[tuple[Callable[[], list[Value]], int]] = [
            (lambda: broken(self._coarse(invariants), 2 * _FEW), 8),
            (lambda: guessed(candidates.of_flags) if candidates else [], 3),
            (piled, 8),
            (conserved, 4),
            # Random play may never fill a counter, so its sampled range can mislead at length.
            (bounded, min(1, effort)),
            # Zones seldom say why a counter stays in range, and they slow Z3.
            (lambda: guessed(candidates.of_counters) if candidates and fitted else [], 3),
            (nearby, 8),
            (broken_premises, 2),
            (lambda: guessed(candidates.sure) if candidates else [], _ROUNDS_OF_GUESSES),
            (lambda: broken(invariants, 2 * _FEW), 8),
            (lambda: broken(everything, _FEW), 8),
            (lambda: broken(invariants, 3 * _FEW) if fitted else [], 2),
            (bounded, 2),
            (lambda: guards() if self._cone & self._generator.quantities.counts_mask else [], 1),
            (lambda: broken(everything, 3 * _FEW)[:3], 2),
            (lambda: guessed(candidates.likely) if candidates else [], _ROUNDS_OF_GUESSES),
            (lambda: guessed(candidates.simple) if candidates else [], _ROUNDS_OF_GUESSES),
            (lambda: broken(everything), 1 + effort),
            (lambda: broken(slot_counts), effort),
            (lambda: guessed(candidates.further) if candidates else [], _ROUNDS_OF_GUESSES),
        ]
        rounds = [0] * len(sources)
        while True:
            model = self._query.model()
            if candidates:
                candidates.include(self._cone)
            for number, (source, most) in enumerate(sources):
                if rounds[number] < most and (new := source()):
                    rounds[number] += 1
                    self._widen(new)
                    break
            else:
                return
            yield

    def _take_in_invariants(self) -> bool:
        """With no state to go by, it takes all that touch the query. True if any was new."""
        touching = _touching([*self._proved, *self._assumed], self._cone)
        self._widen(new := [each for each in touching if self._novelty(each)])
        return bool(new)

    def _coarse(self, formulas: Sequence[Value]) -> list[Value]:
        """Those that touch the query, for a first look at sizes alone."""
        return self._sparing(_touching(formulas, self._cone))

    def _sparing(self, formulas: list[Value]) -> list[Value]:
        """Without those that would bring in counts or slots, if there are many."""
        generator = self._generator
        unread = (generator.quantities.counts_mask | generator.cells.slots_mask) & ~self._cone
        coarse = [each for each in formulas if not support(each) & unread]
        return coarse if len(formulas) - len(coarse) > _MANY else formulas

    def _novelty(self, formula: Value) -> int:
        return (support(formula) & ~self._cone).bit_count()

    def _widen(self, formulas: Sequence[Value]) -> None:
        """Adds them, and with them all that is known about the variables that they read."""
        self._cone |= support(*formulas)
        self._supposed.update(dict.fromkeys(_inside(self._assumed, self._cone)))
        known = _inside([*self._parts, *self._structure, *self._proved], self._cone)
        self._query.add(each for each in known if each not in self._given)
        self._given.update(known)

    def _is_usable(self, guess: Value) -> bool:
        if self._is_dropped(guess):
            self._unproved[guess] = None
            return False
        return guess not in self._supposed and guess not in self._given

    def _pruned(self, core: tuple[Value, ...]) -> tuple[Value, ...]:
        """Each guess costs a proof of its own, so drop those that are not needed, latest first."""
        assumed = [each for each in self._supposed if each not in self._guessed]
        kept = [each for each in self._guessed if each in core]
        for guess in reversed(kept[:]) if len(kept) > 1 else ():
            if guess in kept:
                others = [each for each in kept if each != guess]
                answer = self._query.check([*assumed, *others], patience=0)
                if answer.status == "impossible":
                    core, kept = answer.core, [each for each in others if each in answer.core]
        return core
