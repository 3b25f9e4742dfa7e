"""One play, stepped from Python by name."""

from collections.abc import Sequence
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from engines import views
from engines.chance import Stream
from engines.play import names, replay_files, replays
from engines.play.migration import migrated
from engines.play.names import IllegalMove, NamedMove, Value
from engines.reference import Reference
from engines.silence import noticed
from engines.stepping.history import History
from engines.stepping.stepper import stepper_of
from engines.steps import Breach, Fault, Move, Said, Step, is_unseen, move_text
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, unknown
from rulespec.spec import BASE


class Violation(NamedTuple):
    """A check that a play has broken. `place` is `file:line:column`."""

    check: str
    place: str
    message: str


def violation_of(breach: Breach) -> Violation:
    return Violation(str(breach.check), str(breach.span), breach.message)


class Play:
    """A game in progress. Automatic phases run by themselves, and chance follows the `seed`.

    With `manual_chance`, play waits at each draw or roll until `choose` gives its outcome.
    """

    def __init__(
        self,
        spec: Spec,
        configuration: Configuration = BASE,
        *,
        seed: int = 0,
        manual_chance: bool = False,
    ) -> None:
        game = spec.game(configuration)
        self._begin(spec, game, [stepper_of(game).start], None if manual_chance else seed)

    def _begin(
        self, spec: Spec, game: ir.Game, steps: Sequence[Step], seed: int | None, **opening: Any
    ) -> None:
        self._spec, self._game, self._opening = spec, game, opening
        luck = None if seed is None else Stream(seed).counter
        self._now = History.following(stepper_of(game), steps, luck)

    @staticmethod
    def load(
        replay: str | PathLike[str] | replays.Replay,
        *,
        spec: Spec | None = None,
        seed: int = 0,
        manual_chance: bool = False,
    ) -> "Play":
        """Goes on from the end of a replay, or of its first play if it has two.

        A `spec` takes the place of the one that the replay names.
        """
        saved = replay if isinstance(replay, dict) else replay_files.read(Path(replay))
        origin = "replay" if saved is replay else str(replay)
        found = replays.replay(migrated(saved, spec), origin=origin, spec=spec)
        return resumed(
            found.spec,
            found.engine.game,
            found.plays[0],
            None if manual_chance else seed,
            case=found.case and found.case.name,
            position=found.position and found.position.name,
        )

    @property
    def _engine(self) -> Reference:
        return self._now.stepper.engine

    @property
    def seats(self) -> list[str]:
        return [self._game.seats.label(seat) for seat in range(self._game.players)]

    @property
    def phase(self) -> str:
        return self._game.phase_names.label(self._now.wait.phase)

    @property
    def actor(self) -> str | None:
        """The seat to act, if any."""
        seat = self._now.wait.actor
        return None if seat is None else self._game.seats.label(seat)

    @property
    def legal_moves(self) -> list[NamedMove]:
        wait = self._now.wait
        return self._now.stepper.names[wait.phase].named(wait.moves) if wait.moves else []

    def move(self, move: str, /, **arguments: object) -> None:
        """Takes `"bid(3)"`, or `"bid", amount=3`. An `IllegalMove` changes nothing."""
        self._now = self._now.after_move(self._legal(move, arguments))

    def why_not(self, move: str, /, **arguments: object) -> str | None:
        """None if the move is legal. A reason that rests on a secret is not given away."""
        try:
            self._legal(move, arguments)
        except IllegalMove as refusal:
            return str(refusal)
        return None

    def _legal(self, text: str, arguments: dict[str, object]) -> Move:
        wait = self._now.wait
        if not wait.moves:
            raise IllegalMove("chance comes first" if wait.odds else "play has stopped")
        if arguments:
            move = names.parse_move(self._game.phases[wait.phase], text, arguments)
        else:
            move = self._now.stepper.names[wait.phase].meant(text, wait.moves)
        if move in wait.moves:
            return move
        try:
            refusal = self._engine.refusal(self._now.state, move)
        except Fault:
            refusal = None
        raise IllegalMove(refusal.told if refusal else "the rules do not allow it")

    @property
    def odds(self) -> dict[Value, Fraction]:
        """The outcomes that `choose` may be given. Empty unless play waits for one."""
        if (odds := self._now.wait.odds) is None:
            return {}
        return {names.plain(odds.family, v): Fraction(n, odds.total) for v, n in odds.possible()}

    def choose(self, outcome: Value) -> None:
        if (odds := self._now.wait.odds) is None:
            raise IllegalMove("play is not waiting for chance")
        if (value := replays.outcome_named(odds, "none" if outcome is None else outcome)) is None:
            raise IllegalMove(f"`{outcome}` cannot come up here")
        self._now = self._now.after_outcome(value)

    def view(self, seat: str | None = None) -> dict[str, Any]:
        """Each variable and zone, with `"?"` for what `seat` does not see. With no seat, all."""
        return names.named_view(self._game, self._now.state, self._number(seat))

    def log(self, seat: str | None = None) -> list[str]:
        """Each move, and all that `seat` has been told. With no seat, all that anybody has."""
        number, lines = self._number(seat), []
        for step in noticed(self._game, self._now.steps, number):
            if step.move and step.actor is not None:
                hide = number not in (None, step.actor)
                text = move_text(self._game, step.before, step.move, hide_secrets=hide)
                text = "?" if is_unseen(self._game, step, number) else text
                lines.append(f"{self.seats[step.actor]}: {text}")
            for event in views.news_for(self._game, step, number):
                lines.append(
                    event.text
                    if isinstance(event, Said)
                    else f"{event.channel} {event.subject}: {event.text}"
                )
        return lines

    def _number(self, seat: str | None) -> int | None:
        if seat is not None and seat not in self.seats:
            raise unknown("seat", str(seat), Span(self._spec.name), self.seats)
        return None if seat is None else self.seats.index(seat)

    @property
    def is_over(self) -> bool:
        """Whether the game has reached its end, which a play that breaks down has not."""
        return self._now.wait.is_over

    @property
    def winners(self) -> list[str]:
        """Empty until the game is over."""
        found = self._engine.winners(self._now.state) if self.is_over else []
        return [self.seats[seat] for seat in found]

    @property
    def sides(self) -> dict[str, str]:
        """The side of each seat that is on one. Empty until the game is over."""
        if not (self.is_over and (sides := self._game.sides)):
            return {}
        own = zip(self.seats, self._engine.standings(self._now.state).sides, strict=True)
        return {seat: sides.of.family.label(side) for seat, side in own if side != ir.NONE}

    @property
    def scores(self) -> dict[str, int]:
        """The ranking's first key, or 0 if there is none. Empty until the game is over."""
        keys = self._engine.ranking(self._now.state) if self.is_over else []
        return {self.seats[seat]: own[0] if own else 0 for seat, own in enumerate(keys)}

    @property
    def violations(self) -> list[Violation]:
        breaches = (breach for step in self._now.steps for breach in step.breaches)
        return [*dict.fromkeys(map(violation_of, breaches))]

    def copy(self) -> "Play":
        """A play that goes on apart from this one, with the same luck to come."""
        twin = object.__new__(Play)
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Play":
        return self.copy()

    @property
    def replay(self) -> replays.Replay:
        """The steps that are complete, as `rulespec replay` and `Play.load` take them."""
        return replays.record(self._spec, self._game, self._now.steps, **self._opening)

    def save(self, path: str | PathLike[str]) -> None:
        replay_files.write(self.replay, Path(path))

    def __repr__(self) -> str:
        return f"<Play of {self._game.title}: {'; '.join(self.log()) or 'at the start'}>"


def resumed(
    spec: Spec, game: ir.Game, steps: Sequence[Step], seed: int | None, **opening: Any
) -> Play:
    """A play that has made `steps`. With no `seed`, chance is manual."""
    play = object.__new__(Play)
    play._begin(spec, game, steps, seed, **opening)
    return play
