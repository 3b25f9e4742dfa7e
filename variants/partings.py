"""One reading against another: whether they part, where, and how often."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from engines import following, replays
from engines.agents import Agent
from engines.alignment import aligned, is_aligned
from engines.batches import Simulator
from engines.differences import Difference, Readings
from engines.steps import Step
from properties.equivalence import are_identical, walk_in_step
from rulespec import Spec, ir
from variants.plans import Plan
from variants.tasks import Following, Playing, Side
from variants.totals import Partings, Totalled
from variants.workers import Workers

# What the default number of games is cut to fit, in moves, for each way of following.
_NATIVE_MOVES = 1_000_000
_PLAIN_MOVES = 10_000
_FEWEST_GAMES, _MOST_GAMES = 30, 10_000
_PILOT_GAMES = 20
# A hunt that has found nothing plays this many times the usual number of games.
_DEEP_HUNT = 10
# Steps of a walk that only looks for a shorter play, and of one that is after a proof.
_GLANCE, _PROOF = 2_000, 300_000
_CELLS_WALKED = 50_000_000


class Parting(NamedTuple):
    """A play under each reading, replayed from `replay`. They agree for `shared` steps."""

    games: tuple[ir.Game, ir.Game]
    plays: tuple[list[Step], list[Step]]
    shared: int
    difference: Difference
    replay: replays.Replay


@dataclass
class Trial:
    """What has been learnt so far about two readings, at one number of players."""

    spec: Spec
    game: ir.Game
    other: ir.Game
    plan: Plan
    sampled: Partings | None = None
    parting: Parting | None = None
    hunted: int = 0
    proof: str | None = None

    def __post_init__(self) -> None:
        if are_identical(self.game, self.other):
            self.proof = "identical"

    @cached_property
    def _readings(self) -> Readings:
        return Readings(self.game, self.other)

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        first, second = aligned(self.game, self.other) or (self.game, self.other)
        setup = replace(self.plan.setup(first), follows=True)
        return Side(first, setup), Side(second, setup)

    @cached_property
    def _roaming(self) -> tuple[Side, Side]:
        """A hunt is for any play at all, so it is not held to the agents that were asked for."""
        first, second = self.sides
        setup = replace(first.setup, agents=(Agent(roams=True),) * self.game.players)
        return first._replace(setup=setup), second._replace(setup=setup)

    def _usual_games(self, workers: Workers, *, plainly: bool) -> int:
        """Fewer of a longer game, so that the wait is about the same for any."""
        pilot = workers.run(Playing(self._roaming[:1]), range(_PILOT_GAMES)).sides[0]
        moves = sum(length * games for length, games in pilot.lengths.items())
        moves += (pilot.games - pilot.lengths.total()) * self.plan.max_moves // 10
        games = (_PLAIN_MOVES if plainly else _NATIVE_MOVES) * _PILOT_GAMES // (moves + 1)
        rounded = round(games, 1 - len(str(games)))
        return min(max(rounded, _FEWEST_GAMES), _MOST_GAMES)

    def _follows_plainly(self, workers: Workers) -> bool:
        first, second = self.sides
        pilot = workers.run(Playing(self._roaming[:1]), range(1)).sides[0]
        return "reference" in pilot.engines or not is_aligned(first.game, second.game)

    def sample(self, workers: Workers) -> Partings:
        if self.sampled is None:
            usual = self._usual_games(workers, plainly=self._follows_plainly(workers))
            games = self.plan.games_for(self.sides[0].setup, usual)
            self.sampled = self._follow(workers, self.sides, range(games))
        return self.sampled

    def play_in_full(self, workers: Workers) -> Totalled:
        usual = self._usual_games(workers, plainly=self.plan.engine == "reference")
        games = self.plan.games_for(self.sides[0].setup, usual)
        return workers.run(Playing(self.sides), range(games))

    def hunt(self, workers: Workers, *, deeply: bool = True) -> None:
        """Looks for a parting, or for a shorter one than is known."""
        if self._walk(workers, _GLANCE):
            return
        plainly = self._follows_plainly(workers)
        games = self._usual_games(workers, plainly=plainly)
        if not (plainly and self.parting):
            self.hunted += self._follow(workers, self._roaming, range(games // 4)).games
        if deeply and not (plainly or self.parting):
            numbers = range(games // 4, games * _DEEP_HUNT)
            self.hunted += self._follow(workers, self._roaming, numbers).games

    def prove(self, workers: Workers, seconds: float) -> None:
        if self._walk(workers, _GLANCE) or not seconds or workers.interrupted:
            return
        with workers.interruptible():
            from properties.stepwise import steps_agree

            if steps_agree(self.spec, self.game, self.other, seconds=seconds):
                self.proof = "z3"
                return
        self._walk(workers, min(_PROOF, _CELLS_WALKED // self.game.cell_count))

    def _walk(self, workers: Workers, steps: int) -> bool:
        """Whether that settled it."""
        if self.proof or workers.interrupted:
            return True
        with workers.interruptible():
            walk = walk_in_step(self._readings, most_steps=steps)
            if walk.parting:
                self._offer(walk.parting)
            elif walk.complete:
                assert not self.parting, "a play parts where a walk of every state found none to"
                self.proof = "exhaustive"
            return walk.complete or walk.parting is not None
        return True

    def _follow(self, workers: Workers, sides: tuple[Side, Side], numbers: range) -> Partings:
        found = workers.run(Following(sides), numbers)
        for length, number in found.examples[:1]:
            if not self.parting or length < self.parting.shared:
                # The sides may have been given extra cells, which a story should not mention.
                setup = sides[0].setup
                engine = None if setup.searches else "reference"
                self._offer(Simulator(self.game, setup, engine=engine).steps(number))
        return found

    def _offer(self, steps: list[Step]) -> None:
        fork = following.fork(self._readings, steps)
        assert fork, "the engines disagree about where two readings part"
        if self.parting and self.parting.shared <= fork.shared:
            return
        games = self.game, self.other
        saved = replays.record_fork(self.spec, games, fork.plays, fork.shared)
        ours, theirs = replays.replay(saved, spec=self.spec).plays
        self.parting = Parting(games, (ours, theirs), fork.shared, fork.difference, saved)
