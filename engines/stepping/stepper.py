"""Choosing the engine for a game's steps, by the time to the answer.

Play begins on the reference engine, and passes to C once that is in the cache or has been compiled
in the background. Both make the same steps, so the change can come at any point.
"""

from functools import lru_cache
from time import thread_time
from typing import TYPE_CHECKING

from engines.play.names import MoveNames
from engines.reference import Reference
from engines.stepping.waits import Due, Wait, next_wait
from engines.steps import State, Step
from rulespec import ir

if TYPE_CHECKING:
    from engines.native.builds import Builds
    from engines.stepping.library import Library

# A look in the cache takes about so many seconds, since the C source is its key.
_LOOKING_SECONDS = 0.2


class Stepper:
    """What all the plays of one game share. `obstacle` says why it stays in Python, if it must."""

    def __init__(self, game: ir.Game) -> None:
        self.game, self.engine = game, Reference(game)
        self.start = self.engine.start()
        self.names = [MoveNames(phase) for phase in game.phases]
        self.library: Library | None = None
        self.obstacle = ""
        self.notices: list[str] = []
        self._builds: Builds | None = None
        self._unreported = 0.0

    def __reduce__(self) -> tuple[object, ...]:
        return stepper_of, (self.game,)

    def next_wait(self, due: Due, phase: int) -> Wait:
        if self.library and (wait := self.library.next_wait(due, phase)):
            return wait
        began = thread_time()
        wait = next_wait(self.engine, due._replace(state=self.unpacked(due.state)))
        self._unreported += thread_time() - began
        if self._builds or self._unreported >= _LOOKING_SECONDS:
            self.compile(waits=False)
        return wait

    def remade(self, due: Due, reached: State | bytes) -> tuple[Step, ...]:
        """The steps that C made from `due`, with all that the reference engine tells of them."""
        due = due._replace(state=self.unpacked(due.state))
        wait = next_wait(self.engine, due, lists_moves=False)
        assert wait.steps and wait.due.state == self.unpacked(reached), "the engines disagree"
        return wait.steps

    def unpacked(self, state: State | bytes) -> State:
        if isinstance(state, tuple):
            return state
        assert self.library
        return self.library.unpacked(state)

    def compile(self, *, waits: bool = True) -> None:
        """Sets the `library` or the `obstacle`. Unless it `waits`, that may take further calls."""
        if self.library or self.obstacle:
            return
        # A short play never pays for these imports.
        from engines.native.builds import Builds
        from engines.native.codegen.unit import Unavailable
        from engines.stepping.library import FEATURES, Library

        try:
            self._builds = self._builds or Builds(self.game, FEATURES, self.notices)
            if waits or self._builds.best:
                self.library = Library(self.game, self._builds)
            else:
                self._builds.spend(self._unreported)
                self._unreported = 0
        except Unavailable as reason:
            self.obstacle = str(reason)


@lru_cache(maxsize=32)
def stepper_of(game: ir.Game) -> Stepper:
    return Stepper(game)
