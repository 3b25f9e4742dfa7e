"""A close look at one slip that no case and no shared hunt has caught."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from engines import work
from engines.chance import Stream
from engines.native.builds import quick_seconds
from engines.native.slips import Lead, Leads
from engines.play import replays
from engines.play.loop import play_on, taking
from engines.readings.following import follow, fork
from engines.reference import Reference
from engines.steps import Move, State, Step
from properties.auditing import drafts, hunts
from properties.auditing.differences import Slipped, parting_of
from properties.auditing.verdicts import Judgement
from properties.checker import Checker
from properties.checking import scheduler
from properties.deciders.leaks import LeakDecider
from properties.equivalence.identity import are_identical
from properties.equivalence.induction import prove_by_induction
from properties.equivalence.walk import walk_in_step
from properties.hunts import scripts, simulation
from properties.hunts.breaches import report
from properties.termination import traps
from rulespec import InputError, Spec, ir
from rulespec.slips.slip import SIGHT_KINDS, Slip

# In steps of the reference engine.
_CORPUS, _FURTHER, _SHORTENING, _SHORT_WALK, _LONG_WALK = 1200, 12, 250, 600, 4000
_CELLS_WALKED = 1_000_000
_PLAYS_EXAMINED = 4
_MOVES_HUNTED = 100_000
# In seconds of counted work.
_FOR_LEAKS, _FOR_SIGHT, _FOR_OTHER_KINDS, _FOR_A_PROOF = 0.4, 2.0, 1.0, 1.5
# A game that compiles as quickly as this is worth a library of its own for each slip.
_SMALL_GAME_SECONDS = 0.4
_OF_SIGHT, _OF_REACH = ("no_leak", "secret"), ("possible", "strategy", "can_end")


class Examiner:
    """`games` are the rules as written, by the number of players."""

    def __init__(
        self, spec: Spec, games: Mapping[int, ir.Game], failing: Collection[ir.Check], seed: int
    ) -> None:
        self._spec, self._games, self._seed = spec, games, seed
        self._failing = set(failing)
        self._engine = cache(lambda players: Reference(games[players], audit=False))
        self._corpus = cache(self._some_plays)
        self._fails_anyway = cache(self._is_violated_as_written)

    def judgement(self, slip: Slip, leads: Mapping[int, Leads]) -> Judgement | None:
        """`leads` are by the number of players. None if it does not compile, and so is no slip."""
        slipped = slip.made_in(self._spec)
        try:
            return self._judged(slip, slipped, leads)
        except InputError as problem:
            if any(each.code == "replay" for each in problem.diagnostics):
                raise
            return None

    def _judged(self, slip: Slip, slipped: Spec, leads: Mapping[int, Leads]) -> Judgement:
        def earliest(players: int) -> tuple[float, int]:
            partings = leads[players].partings if players in leads else ()
            return partings[0].step if partings else float("inf"), players

        missed: list[tuple[Slipped, list[Step]]] = []
        unparted = []
        for players in sorted(self._games, key=earliest):
            game, own = self._games[players], leads.get(players)
            if (own and not own.games) or (missed and own):
                continue
            pair = Slipped(game, other := slipped.game(game.configuration))
            plays = [*islice(self._parting_plays(pair, players, own), _PLAYS_EXAMINED)]
            if caught := self._caught(slip, slipped, other, pair, plays, own):
                return caught
            missed += [(pair, min(plays, key=len))] if plays else []
            unparted += [] if plays else [pair]
        methods = []
        for pair in () if missed else unparted:
            method, play = self._proof(pair)
            if play:
                other = slipped.game(pair.games[0].configuration)
                if caught := self._caught(slip, slipped, other, pair, [play], None):
                    return caught
                missed.append((pair, play))
            if not method:
                break
            methods.append(method)
        games, parted = (sum(each[n] for each in leads.values()) for n in range(2))  # type: ignore[misc]
        if missed:
            pair, play = min(missed, key=lambda each: len(each[1]))
            return self._missed(slipped, pair, play)._replace(
                share=parted / games if games else None
            )
        if len(methods) < len(unparted):
            return Judgement("open", games=games)
        return Judgement(
            "harmless",
            method=max(methods, default="identical", key=["identical", "exhaustive", "z3"].index),
        )

    def _some_plays(self, players: int) -> list[list[Step]]:
        plays: list[list[Step]] = []
        while (left := _CORPUS - sum(map(len, plays))) > 0:
            plays.append(
                [
                    *islice(
                        hunts.played(self._engine(players), self._seed, len(plays)),
                        max(left, _CORPUS // 2),
                    )
                ]
            )
        return plays

    def _play(self, players: int, lead: Lead) -> list[Step]:
        played = hunts.played(self._engine(players), self._seed, lead.game)
        return [*islice(played, lead.step + 1 + _FURTHER)]

    def _parting_plays(
        self, pair: Slipped, players: int, leads: Leads | None
    ) -> Iterator[list[Step]]:
        """Plays as written, each as far as its first difference."""
        if are_identical(*pair.games):
            return
        plays = (self._play(players, n) for n in leads.partings) if leads else self._corpus(players)
        for play in plays:
            if (at := follow(pair, play).differs_at) is not None:
                yield play[: at + 1]

    def _onward(self, engine: Reference, steps: Sequence[Step], most: int) -> list[Step]:
        stream = Stream(self._seed, len(steps))

        def choose(state: State, seat: int, moves: list[Move]) -> Move:
            return moves[stream.below(len(moves))]

        return [
            *steps,
            *islice(play_on(engine, steps, taking(engine, choose, stream.chance)), most),
        ]

    def _caught(
        self,
        slip: Slip,
        slipped: Spec,
        game: ir.Game,
        pair: Slipped,
        plays: Sequence[list[Step]],
        leads: Leads | None,
    ) -> Judgement | None:
        if not plays and (leads or are_identical(*pair.games)):
            return None
        wanted = [each for each in game.checks if each not in self._failing]
        checker = Checker(slipped, game, wanted, seed=self._seed)
        theirs = []
        for parted in filter(None, (fork(pair, each) for each in plays)):
            script = scripts.script_of(parted.plays[1])
            steps = [*islice(scripts.follow(checker.engine, script), len(parted.plays[1]))]
            theirs.append((self._onward(checker.engine, steps, _FURTHER), parted.shared))
        for _ in self._hunts(checker, slip, theirs, leads):
            for check, status in checker.statuses.items():
                if status.violation and check in checker.wanted:
                    if not self._fails_anyway(game.players, check):
                        return hunts.caught(self._spec, game, status.violation[1].finding)
                    checker.wanted.remove(check)
        return None

    def _hunts(
        self,
        checker: Checker,
        slip: Slip,
        plays: Sequence[tuple[list[Step], int]],
        leads: Leads | None,
    ) -> Iterator[None]:
        """It pauses after each. A play comes with the number of its first step that differs."""
        is_sight, game = slip.kind in SIGHT_KINDS, checker.game
        is_small = quick_seconds(game) < _SMALL_GAME_SECONDS
        for play, _ in plays:
            report(checker, play, "simulation", shrink=None)
        yield
        with checker.spending(1, at_most=_FOR_SIGHT if is_sight else _FOR_LEAKS):
            yield from self._leaks(checker, plays)
        yield
        if is_sight:
            return
        if not leads:
            with checker.spending(1, at_most=_FOR_OTHER_KINDS):
                simulation.hunt(checker, _MOVES_HUNTED)
            yield
        if loop := leads and leads.breaches.get(ir.TERMINATES):
            with checker.spending(1, at_most=_FOR_OTHER_KINDS):
                play = [*islice(hunts.played(checker.engine, self._seed, loop.game), loop.step + 1)]
                traps.search_from(checker, play, "simulation", traps.STEPS_IN_A_TRAP)
            yield
        for kinds in (["terminates", "can_end"], ["possible"], ["strategy"]) if is_small else ():
            if checker.unsettled(*kinds) and (not leads or kinds[0] != "terminates"):
                with checker.spending(1, at_most=_FOR_OTHER_KINDS):
                    (scheduler.hunt_kinds if kinds[0] == "terminates" else scheduler.decide_kinds)(
                        checker, kinds
                    )
                yield

    def _leaks(self, checker: Checker, plays: Sequence[tuple[list[Step], int]]) -> Iterator[None]:
        deciders = [each for _, each in scheduler.deciders(checker, _OF_SIGHT)]
        for play, first in plays:
            for decider in reversed(deciders):
                if isinstance(decider, LeakDecider) and decider.is_undecided:
                    decider.examine(play, first)
                    yield

    def _is_violated_as_written(self, players: int, check: ir.Check) -> bool:
        """The native hunt has answered for those that the engines audit."""
        checker = Checker(
            self._spec, self._games[players], [check], work.Budget(_FOR_SIGHT), seed=self._seed
        )
        spent = work.meter.work
        for play in self._corpus(players):
            report(checker, play, "simulation", shrink=None)
        if not ir.CHECK_KINDS[check.kind].is_audited:
            with checker.spending(1):
                stage = (
                    scheduler.decide_kinds
                    if check.kind in ("possible", "strategy")
                    else scheduler.hunt_kinds
                )
                stage(checker, [check.kind])
        # The first slip to ask must not pay for the others.
        work.meter.work = spent
        return bool(checker.statuses[check].violation)

    def _proof(self, pair: Slipped) -> tuple[str | None, list[Step] | None]:
        """How the two were shown to be one game, or else perhaps a play on which they differ."""
        if are_identical(*pair.games):
            return "identical", None
        most = _CELLS_WALKED // pair.games[0].cell_count
        found = walk_in_step(pair, most_steps=min(_SHORT_WALK, most // 20))
        if found.is_proved or found.counterexample:
            return "exhaustive" if found.is_proved else None, found.counterexample
        found = prove_by_induction(self._spec, pair, work.Budget(_FOR_A_PROOF), unrolling=0.5)
        if found.is_proved or found.counterexample:
            return "z3" if found.is_proved else None, found.counterexample
        found = walk_in_step(pair, most_steps=min(_LONG_WALK, most))
        return "exhaustive" if found.is_proved else None, found.counterexample

    def _shortened(self, pair: Slipped, play: list[Step]) -> list[Step]:
        spent, script = 0, scripts.script_of(play)
        for start, length in scripts.stretches(lambda: len(script), len(play) // 2):  # noqa: B023
            if spent >= _SHORTENING:
                break
            rest = scripts.follow(pair.engines[0], script[start + length :], play[: start + 1])
            shorter = [*islice(rest, len(play) - 1)]
            spent += len(shorter)
            if (at := follow(pair, shorter).differs_at) is not None:
                play = shorter[: at + 1]
                script = scripts.script_of(play)
        return play

    def _missed(self, slipped: Spec, pair: Slipped, play: list[Step]) -> Judgement:
        parted = fork(pair, self._shortened(pair, play))
        assert parted
        saved = replays.record_fork(self._spec, pair.games, parted.plays, parted.shared)
        onward = self._onward(pair.engines[0], parted.plays[0], _FURTHER)
        draft = drafts.draft((self._spec, slipped), pair, onward, max(1, parted.shared))
        players = pair.games[0].players
        return Judgement("missed", None, players, saved, parting_of(parted), draft=draft)
