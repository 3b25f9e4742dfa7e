"""A play that waits for each move, and if need be for each chance outcome."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from engines.play.loop import automatic_run, has_ended, is_finished
from engines.stepping.stepper import Stepper
from engines.stepping.waits import Due, Wait
from engines.steps import Move, State, Step
from rulespec import ir


class Leg:
    """The steps between two waits. Those that C made are made again when they are asked for."""

    __slots__ = ("__weakref__", "_steps", "earlier")

    def __init__(
        self, earlier: "Leg | None", steps: tuple[Step, ...] | Callable[[], tuple[Step, ...]]
    ) -> None:
        self.earlier, self._steps = earlier, steps

    @property
    def steps(self) -> tuple[Step, ...]:
        if callable(steps := self._steps):
            self._steps = steps = steps()
        return steps


class History:
    """It never changes, so copies of a play share all that they have in common."""

    __slots__ = ("_state", "last", "stepper", "wait")

    def __init__(self, stepper: Stepper, last: Leg, wait: Wait) -> None:
        self.stepper, self.last, self.wait = stepper, last, wait
        self._state = wait.due.state

    @staticmethod
    def following(
        stepper: Stepper, steps: Sequence[Step], luck: int | None, outcomes: tuple[int, ...] = ()
    ) -> "History":
        """The first wait after `steps`. With no `luck`, it waits for each further outcome."""
        engine, last = stepper.engine, steps[-1]
        due = Due(last.after, None, outcomes, luck, automatic_run(steps))
        wait = Wait(due, last.after[ir.PHASE_CELL], (), is_over=is_finished(engine, last))
        history = History(stepper, Leg(None, tuple(steps)), wait)
        return history if has_ended(engine, last) else history._after(due)

    def __reduce__(self) -> tuple[object, ...]:
        """Neither a long chain of legs nor C's bytes would travel well."""
        wait = self.wait._replace(due=self.wait.due._replace(state=self.state), steps=())
        return _restored, (self.stepper, self.steps, wait)

    @property
    def state(self) -> State:
        self._state = state = self.stepper.unpacked(self._state)
        return state

    @property
    def legs(self) -> list[Leg]:
        legs = [self.last]
        while earlier := legs[-1].earlier:
            legs.append(earlier)
        return legs[::-1]

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those that are complete."""
        return tuple(chain.from_iterable(leg.steps for leg in self.legs))

    def after_move(self, move: Move, outcomes: tuple[int, ...] = ()) -> "History":
        """The move must be legal."""
        state, _, _, luck, run = self.wait.due
        return self._after(Due(state, move, outcomes, luck, run))

    def after_outcome(self, value: int) -> "History":
        state, move, outcomes, luck, run = self.wait.due
        return self._after(Due(state, move, (*outcomes, value), luck, run))

    def _after(self, due: Due) -> "History":
        stepper = self.stepper
        wait = stepper.next_wait(due, self.wait.phase)
        steps = partial(stepper.remade, due, wait.due.state) if wait.steps is None else wait.steps
        return History(stepper, Leg(self.last, steps) if steps else self.last, wait)


def _restored(stepper: Stepper, steps: tuple[Step, ...], wait: Wait) -> History:
    return History(stepper, Leg(None, steps), wait)
