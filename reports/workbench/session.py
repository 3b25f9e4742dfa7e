"""The game at the table: its line of play and the branches left, who sits where, and who looks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from engines.play.loop import has_ended
from engines.silence import noticed
from engines.simulation.hotseat import HUMAN, Hotseat
from engines.steps import Move, Step
from engines.views import observe
from reports.workbench.lines import Line
from rulespec import ir
from rulespec.ir.analysis import play_code, walk

_MOST_BRANCHES = 50


@dataclass(frozen=True, eq=False)
class Branch:
    """It is offered only in the view of the `seat` that left it, and to whoever sees everything."""

    line: Line
    seat: int | None


@lru_cache(maxsize=8)
def has_private(game: ir.Game) -> bool:
    """Whether one player may come to know what another does not."""
    shown = (each for each in walk(play_code(game)) if isinstance(each, ir.Reveal | ir.Show))
    return (
        any(each.visibility not in ("public", "hidden") for each in game.storages)
        or any(each.secret for action in game.actions for each in action.parameters)
        or game.has_unseen_actions
        or any(each.audience for each in shown)
    )


def has_secrets(game: ir.Game) -> bool:
    return has_private(game) or any(each.visibility != "public" for each in game.storages)


class Session:
    """`players` has an agent's name, or `HUMAN`, for each seat.

    The screen shows the view of `seat`, or everything if it `sees_all`, or nothing if it
    `is_covered`. While play `is_paused`, neither agents nor automatic phases go on.
    """

    def __init__(self, line: Line, players: Sequence[str], seed: int) -> None:
        self.players, self.seed = [*players], seed
        self.seat, self.sees_all, self.is_covered = self.players.index(HUMAN), False, False
        self.branches: list[Branch] = []
        self._base, self.hotseat = line, self._hotseat_for(line)
        self.is_paused = False
        self.take_up(line)

    def _hotseat_for(self, line: Line) -> Hotseat:
        """Its seats are all people's, since agents think apart and their moves are brought in."""
        return Hotseat(line.game, [None] * line.game.players, self.seed, line.steps, paused=True)

    @property
    def game(self) -> ir.Game:
        return self._base.game

    @property
    def line(self) -> Line:
        return self._base.with_steps(tuple(self.hotseat.steps))

    @property
    def viewer(self) -> int | None:
        return None if self.sees_all else self.seat

    @property
    def actor(self) -> int | None:
        return self.hotseat.engine.actor(self.hotseat.state) if self.hotseat.moves else None

    @property
    def has_ended(self) -> bool:
        return has_ended(self.hotseat.engine, self.hotseat.steps[-1])

    @property
    def is_agents_turn(self) -> bool:
        return self.actor is not None and self.players[self.actor] != HUMAN

    @property
    def may_move(self) -> bool:
        """Whether whoever is looking may make the move that is due."""
        is_theirs = self.actor is not None and self.viewer in (None, self.actor)
        return is_theirs and not (self.is_agents_turn or self.is_covered)

    def take_up(self, line: Line, *, paused: bool = False) -> None:
        if line.game is not self.game or self.seed != self.hotseat.seed:
            self.hotseat = self._hotseat_for(line)
        seats = range(line.game.players)
        self.players = [self.players[min(seat, len(self.players) - 1)] for seat in seats]
        if HUMAN not in self.players:
            self.players[0] = HUMAN
        if self.seat not in seats:
            self.seat = self.players.index(HUMAN)
        self._base, self.hotseat.steps, self.hotseat.moves = line, [*line.steps], []
        if not (paused and self.hotseat.engine.is_automatic(self.hotseat.state)):
            self.hotseat.advance()
        is_waiting = self.is_agents_turn or not self.hotseat.moves
        self.is_paused = paused and is_waiting and not self.has_ended
        self._follow()

    def play(self, move: Move) -> None:
        self.hotseat.play(move)
        self._follow()

    def _follow(self) -> None:
        """Where all know the same, the screen needs no handing over."""
        if self.actor is not None and not (self.is_agents_turn or has_private(self.game)):
            self.seat = self.actor

    def branch_to(self, line: Line, *, paused: bool = True) -> None:
        """The line that is left is kept."""
        self.keep(self.line)
        self.take_up(line, paused=paused)

    def keep(self, line: Line) -> None:
        others = (
            n for n in self.branches if n.seat != self.viewer or not self._holds(line, n.line)
        )
        self.branches = [*others, Branch(line, self.viewer)]
        own = [each for each in self.branches if each.seat == self.viewer]
        if len(own) > _MOST_BRANCHES:
            self.branches.remove(own[0])

    def offered(self) -> list[Line]:
        """The branches that the viewer knows of, the latest first."""
        line, found = self.line, list[Line]()
        for each in reversed(self.branches):
            is_known = self.sees_all or each.seat == self.seat
            if is_known and not any(self._holds(other, each.line) for other in (line, *found)):
                found.append(each.line)
        return found

    def shared(self, one: Line, other: Line) -> int:
        """For how many steps they look the same to the viewer."""
        ours, theirs = self._noticed(one), self._noticed(other)
        for number, (step, twin) in enumerate(zip(ours, theirs, strict=False)):
            if step is not twin and self._look(one, step) != self._look(other, twin):
                return number
        return min(len(ours), len(theirs))

    def _noticed(self, line: Line) -> Sequence[Step]:
        is_all = not line.game.has_unseen_actions
        return line.steps if is_all else noticed(line.game, line.steps, self.viewer)

    def _look(self, line: Line, step: Step) -> object:
        if self.viewer is None:
            return step.move, step.outcome_values, step.after
        return observe(line.game, step, self.viewer)

    def _holds(self, whole: Line, start: Line) -> bool:
        """Whether the one begins with all of the other, as far as the viewer can tell."""
        if whole.game.configuration != start.game.configuration or whole.slip != start.slip:
            return False
        length = len(self._noticed(start))
        return length <= len(self._noticed(whole)) and self.shared(whole, start) == length

    def _is_persons(self, step: Step) -> bool:
        return bool(step.move) and step.actor is not None and self.players[step.actor] == HUMAN

    def undone(self) -> Line | None:
        """Back to before a person's last move."""
        line = self.line
        made = (n for n in reversed(range(len(line.steps))) if self._is_persons(line.steps[n]))
        return next((line.with_steps(line.steps[:n]) for n in made), None)

    def redone(self) -> Line | None:
        """On to a person's next turn, along the latest branch that goes on from here."""
        line = self.line
        length = len(line.steps)
        for each in self.offered():
            if each.steps[length - 1 : length] and each.steps[length - 1] is line.steps[-1]:
                later = range(length + 1, len(each.steps))
                stop = next((n for n in later if self._is_persons(each.steps[n])), None)
                return each.with_steps(each.steps[:stop])
        return None
