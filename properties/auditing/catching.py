"""Hunting, in a game that has one slip, for the violations that no shared library can find."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from engines import work
from engines.chance import Stream
from engines.native.builds import quick_seconds
from engines.native.slips import Leads
from engines.play.loop import play_out
from engines.steps import Move, State, Step
from properties.auditing import hunts
from properties.auditing.verdicts import Judgement
from properties.checker import Checker
from properties.checking import scheduler
from properties.checks import kind_named
from properties.deciders.leaks import LeakDecider
from properties.hunts import simulation
from properties.hunts.breaches import report
from properties.termination import traps
from rulespec import Spec, ir

_MOVES_HUNTED = 100_000
_PLAYS_HELD_BACK, _STEPS_HELD_BACK = 10, 200
# In seconds of counted work.
_FOR_LEAKS, _FOR_SIGHT, _FOR_A_HUNT, _FOR_OTHER_KINDS, _AS_WRITTEN = 0.15, 1.5, 1.0, 0.3, 1.0
# A game that compiles as quickly as this is worth a library of its own for each slip.
_SMALL_GAME_SECONDS = 0.4
_OF_SIGHT, _DECIDED = ("no_leak", "secret"), ("possible", "strategy")


class Suspect(NamedTuple):
    """A play with the slip, the number of its `first` step that differs, and whether in sight."""

    steps: list[Step]
    first: int
    is_of_sight: bool


class Catcher:
    """For the slips of one `game`. `plays` gives some of its own."""

    def __init__(
        self,
        spec: Spec,
        game: ir.Game,
        failing: Collection[ir.Check],
        seed: int,
        plays: Callable[[], Sequence[list[Step]]],
    ) -> None:
        self._spec, self._game, self._seed, self._plays = spec, game, seed, plays
        self._failing = failing
        self._is_small = quick_seconds(game) < _SMALL_GAME_SECONDS
        self._fails_anyway = cache(self._is_violated_as_written)

    def caught(
        self, slipped: Spec, suspects: Sequence[Suspect], leads: Leads | None, *, only_shows: bool
    ) -> Judgement | None:
        """A slip that `only_shows` more has the same plays, so only leaks are sought."""
        game = slipped.game(self._game.configuration)
        checker = Checker(slipped, game, {*game.checks} - {*self._failing}, seed=self._seed)
        for _ in self._hunts(checker, suspects, leads, only_shows):
            for check, status in checker.statuses.items():
                if status.violation and check in checker.wanted:
                    if not self._fails_anyway(check):
                        return hunts.caught(self._spec, game, status.violation[1].finding)
                    checker.wanted.remove(check)
        return None

    def _hunts(
        self, checker: Checker, suspects: Sequence[Suspect], leads: Leads | None, only_shows: bool
    ) -> Iterator[None]:
        """It pauses after each."""
        for each in suspects:
            report(checker, each.steps, "simulation", shrink=None)
        yield
        yield from self._leaks(checker, suspects, only_shows)
        if only_shows:
            return
        with checker.spending(1, at_most=_FOR_A_HUNT):
            if not leads:
                simulation.hunt(checker, _MOVES_HUNTED)
            elif loop := leads.breaches.get(ir.TERMINATES):
                play = [*islice(hunts.played(checker.engine, self._seed, loop.game), loop.step + 1)]
                traps.search_from(checker, play, "simulation", traps.STEPS_IN_A_TRAP // 10)
        yield
        for kind in ("terminates", *_DECIDED) if self._is_small else ():
            if kind in _DECIDED:
                checker.wanted -= {*filter(self._fails_anyway, checker.unsettled(kind))}
            if checker.unsettled(kind) and (kind in _DECIDED or not leads):
                with checker.spending(1, at_most=_FOR_OTHER_KINDS):
                    _seek(checker, kind)
                yield

    def _leaks(
        self, checker: Checker, suspects: Sequence[Suspect], only_shows: bool
    ) -> Iterator[None]:
        """The secrets come first, since they need only the steps that differ."""
        found = [each for _, each in scheduler.deciders(checker, _OF_SIGHT)]
        deciders = [each for each in reversed(found) if isinstance(each, LeakDecider)]
        for number, each in enumerate(suspects):
            for decider in deciders if each.is_of_sight or not number else ():
                is_secret = decider.check.kind == "secret"
                seconds = _FOR_SIGHT if each.is_of_sight and is_secret else _FOR_LEAKS
                with checker.spending(1, at_most=seconds):
                    if decider.is_undecided:
                        decider.examine(each.steps, each.first)
                yield
        # There may be no such play, or it shows an empty hand. The code says where else to look.
        for decider in deciders if only_shows or any(n.is_of_sight for n in suspects) else ():
            with checker.spending(1, at_most=_FOR_SIGHT):
                checker.accept(kind_named(decider.check.kind).evident(checker.game))
                for stage in (decider.recall, decider.hunt):
                    if decider.is_undecided:
                        stage()
            if only_shows and decider.check.kind == "secret" and decider.bias.steps:
                with checker.spending(1, at_most=_FOR_SIGHT):
                    _hold_back(checker, decider)
            yield

    def _is_violated_as_written(self, check: ir.Check) -> bool:
        spent, budget = work.meter.work, work.Budget(_AS_WRITTEN)
        checker = Checker(self._spec, self._game, [check], budget, seed=self._seed)
        if ir.CHECK_KINDS[check.kind].is_audited:
            for play in self._plays():
                report(checker, play, "simulation", shrink=None)
        else:
            with checker.spending(1):
                _seek(checker, check.kind)
        # The first slip to ask must not pay for the others.
        work.meter.work = spent
        return bool(checker.statuses[check].violation)


def _hold_back(checker: Checker, decider: LeakDecider) -> None:
    """Tries the moves in doubt beside plays that put them off, and so save up something to show."""
    engine, stream = checker.engine, Stream(checker.seed)

    def doubted(state: State, moves: Iterable[Move | None]) -> list[Move]:
        return [n for n in moves if n and (state[ir.PHASE_CELL], n.action) in decider.bias.steps]

    def choose(state: State, seat: int, moves: list[Move]) -> Move:
        shunned = doubted(state, moves)
        others = [each for each in moves if each not in shunned] or moves
        return others[stream.below(len(others))]

    for _ in range(_PLAYS_HELD_BACK):
        steps: list[Step] = []
        for step in islice(play_out(engine, choose, stream.chance), _STEPS_HELD_BACK):
            if not (decider.is_undecided and checker.has_time):
                return
            steps.append(step)
            options = [] if step.ends_play else engine.options(step.after)
            if not isinstance(options, Step) and (moves := doubted(step.after, options)):
                aside = engine.step(step.after, moves[stream.below(len(moves))], stream.chance)
                if not aside.fault:
                    decider.examine([*steps, aside], len(steps))


def _seek(checker: Checker, kind: str) -> None:
    """Some kinds have no quick hunt, and are violated only by a walk."""
    (scheduler.decide_kinds if kind in _DECIDED else scheduler.hunt_kinds)(checker, [kind])
