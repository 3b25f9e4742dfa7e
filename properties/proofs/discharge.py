"""Showing one obligation, from as little as it needs.

Z3 is first given only the facts about what the obligation reads. Each time that it finds a state
which breaks it, more are brought in: facts further afield, and then guesses.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from engines.symbolic.solver import Answer
from engines.symbolic.terms import Value, support
from properties.proofs.guesses import KINDS_BY_EFFORT, Guesser, Guesses
from properties.proofs.obligations import Failure, Obligation

_GUESSES_A_ROUND = 25
_ROUNDS_BY_EFFORT = (12, 20, 30)


class Discharge:
    """`settled` formulas are known to hold. `hoped` ones are supposed, and `barred` ones never."""

    def __init__(
        self,
        guesser: Guesser,
        obligation: Obligation,
        settled: Sequence[Value],
        hoped: Sequence[Value],
        barred: Callable[[Value], bool],
        effort: int,
    ) -> None:
        self._guesser, self._obligation, self._effort = guesser, obligation, effort
        self._settled, self._hoped, self._barred = settled, hoped, barred
        topic = obligation.transition or obligation.origin
        self._query = guesser.symbolic.solver.query(obligation.bad, topic=topic)
        self._cone = support(obligation.bad)
        self._supposed: dict[Value, None] = {}
        self._given: dict[Value, None] = {}
        self._guessed: list[Value] = []
        self._wishes: dict[Value, None] = {}

    def run(self, *, may_guess: bool) -> tuple[Value, ...] | Failure:
        """The unproved formulas that it rests on, or else where it stopped."""
        answer = Answer("unknown")
        for _ in self._enrichments(may_guess):
            answer = self._query.check(self._supposed, patience=self._effort + 1)
            if answer.status != "possible":
                break
        if answer.status == "impossible":
            return self._pruned(answer.core)
        model = self._query.model() if answer.status == "possible" else None
        return Failure(self._obligation, model, tuple(self._wishes))

    def _enrichments(self, may_guess: bool) -> Iterator[None]:
        """Yields whenever there is more to try, and goes on if that was not enough."""
        obligation, structure = self._obligation, self._guesser.cells.structure
        self._reach(obligation.premises, ())
        near = [each for each in obligation.premises if each in self._given]
        yield
        if obligation.origin is None:
            yield from self._if_any(self._give(obligation.premises))
            return
        known = [*obligation.premises, *structure, *self._settled]
        yield from self._if_any(self._reach(known, self._hoped))
        guesses = Guesses(self._guesser, obligation.origin, [obligation.bad, *near])
        if may_guess:
            yield from self._guessing(guesses, KINDS_BY_EFFORT[0])
        if self._effort:
            slots = self._guesser.cells.slot_counts
            yield from self._if_any(
                self._reach(known, self._hoped) | self._give(self._inside(slots))
            )
            if may_guess:
                yield from self._guessing(guesses, KINDS_BY_EFFORT[self._effort])

    def _if_any(self, is_new: bool) -> Iterator[None]:
        return iter([None] * is_new)

    def _inside(self, formulas: Iterable[Value]) -> list[Value]:
        outside = ~self._cone
        return [each for each in formulas if not support(each) & outside]

    def _give(self, formulas: Iterable[Value]) -> bool:
        new = [each for each in formulas if each not in self._given]
        self._given.update(dict.fromkeys(new))
        self._query.add(new)
        return bool(new)

    def _reach(self, known: Sequence[Value], hoped: Sequence[Value]) -> bool:
        """Widens the cone by the formulas that touch it, and adds all that then lie inside."""
        cone, before = self._cone, len(self._supposed)
        self._cone |= support(*(each for each in (*known, *hoped) if support(each) & cone))
        self._supposed.update(dict.fromkeys(self._inside(self._hoped)))
        structure = self._guesser.cells.structure if self._obligation.origin is not None else ()
        inside = self._inside([*self._obligation.premises, *structure, *self._settled])
        return self._give(inside) or len(self._supposed) > before

    def _guessing(self, guesses: Guesses, kinds: int) -> Iterator[None]:
        for _ in range(_ROUNDS_BY_EFFORT[self._effort]):
            model = self._query.model()
            for kind in guesses.against(model, kinds):
                if new := list(islice(filter(self._is_usable, kind), _GUESSES_A_ROUND)):
                    break
            else:
                return
            self._guessed += new
            self._supposed.update(dict.fromkeys(new))
            self._cone |= support(*new)
            self._reach((), ())
            yield

    def _is_usable(self, guess: Value) -> bool:
        if self._barred(guess):
            self._wishes[guess] = None
            return False
        return guess not in self._supposed and guess not in self._given

    def _pruned(self, core: tuple[Value, ...]) -> tuple[Value, ...]:
        """Each guess costs a proof of its own, so drop those that are not needed, latest first."""
        hoped = [each for each in self._supposed if each not in self._guessed]
        kept = [each for each in self._guessed if each in core]
        for guess in reversed(kept[:]) if len(kept) > 1 else ():
            if guess in kept:
                others = [each for each in kept if each != guess]
                answer = self._query.check([*hoped, *others], patience=0)
                if answer.status == "impossible":
                    core, kept = answer.core, [each for each in others if each in answer.core]
        return core
