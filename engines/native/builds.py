"""Choosing how well to compile a game, by the time to the answer.

A quick build is ready in about a third of the time of a tuned one, and plays at about half its
speed. Both play the same games, so work can pass from one to the other at any point.
"""

import ctypes
from contextlib import suppress
from functools import lru_cache
from threading import Lock, Thread

from engines.native.codegen.source import c_source
from engines.native.codegen.unit import Features, Unavailable
from engines.native.libraries import cached_library, load_library
from rulespec import ir
from rulespec.ir.analysis import play_code, walk

# The seconds that a quick build takes: for the runtime, and for each node of the rules.
_RUNTIME_SECONDS, _NODE_SECONDS = 0.1, 0.0002
_TUNING_COST = 3
_TUNING_GAIN = 0.5


# A check makes many simulators of one game.
source_of = lru_cache(4)(c_source)


@lru_cache(4)
def quick_seconds(game: ir.Game) -> float:
    return _RUNTIME_SECONDS + _NODE_SECONDS * sum(1 for _ in walk(play_code(game)))


class Builds:
    """The builds of one game with these features. It may raise `Unavailable`.

    Lesser troubles, such as a damaged cache, are added to `notices`.
    """

    def __init__(self, game: ir.Game, features: Features, notices: list[str]) -> None:
        self._source, self._notices = source_of(game, features), notices
        self._quick_seconds = quick_seconds(game)
        # By whether they are quick.
        self._libraries: dict[bool, ctypes.CDLL] = {}
        self._compiling: dict[bool, Thread] = {}
        self._spent, self._lock = 0.0, Lock()
        for quick in (False, True):
            if not self._libraries and (found := cached_library(self._source, quick=quick)):
                self._libraries[quick] = found

    @property
    def best(self) -> ctypes.CDLL | None:
        """Of those that are ready."""
        return self._libraries.get(False) or self._libraries.get(True)

    def wait(self, *, quick: bool = True) -> ctypes.CDLL:
        """A build at least that good, compiled now if need be. It may raise `Unavailable`."""
        if compiling := self._compiling.get(quick):
            compiling.join()
        if not (self.best if quick else False in self._libraries):
            self._libraries[quick] = load_library(self._source, self._notices, quick=quick)
        assert self.best
        return self.best

    def spend(self, seconds: float, *, ahead: float = 0) -> None:
        """Notes work that was done with the `best` build, or with none, and what is foreseen.

        Once the next build would have saved its own cost, it is begun in the background. Where
        nothing is foreseen, that takes at most twice as long as knowing the future would.
        """
        with self._lock:
            self._spent += seconds
            quick = self.best is None
            cost = self._quick_seconds * (1 if quick else _TUNING_COST / _TUNING_GAIN)
            is_begun = quick in self._compiling or False in self._libraries
            if self._spent + ahead >= cost and not is_begun:
                # If the program ends first, the watchdog stops the compiler.
                self._compiling[quick] = Thread(target=self._compile, args=[quick], daemon=True)
                self._compiling[quick].start()

    def _compile(self, quick: bool) -> None:
        """Nobody waits for this build, so a failure only leaves play as slow as it was."""
        with suppress(Unavailable):
            self._libraries[quick] = load_library(self._source, [], quick=quick)
