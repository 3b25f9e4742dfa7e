"""A game as learners and solvers want it: numbered choices, rewards, and what each seat knows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from engines import views
from engines.adapters.numbering import Numbering
from engines.adapters.observations import Memory, offer_text
from engines.adapters.resampling import resampled
from engines.places import named_cells
from engines.play.history import History
from engines.play.names import IllegalMove
from engines.reference import Reference
from engines.standings import side_number
from engines.steps import Chance, Fault, Move, move_text
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, error, unknown
from rulespec.ir.analysis import reads_seat, reads_state

Reward = Literal["win", "score", "margin"]
# A spec's numbers may be far beyond what a 32-bit float holds.
_LARGEST = 10**30


def _real(number: int) -> float:
    return float(max(-_LARGEST, min(number, _LARGEST)))


def _usual_reward(game: ir.Game) -> Reward:
    """Players with nobody to beat play for their score, if they have one."""
    if not game.is_cooperative:
        return "win" if game.players > 1 else "score"
    return "score" if game.ranking[0].value.low < game.ranking[0].value.high else "win"


class Feature(NamedTuple):
    name: str
    low: float
    high: float


class Encoding:
    """A game's moves, views and results as numbers, which all its episodes share."""

    def __init__(
        self, spec: Spec, configuration: Configuration, reward: str | None, max_moves: int
    ) -> None:
        self.spec, self.max_moves = spec, max_moves
        self.game = game = spec.game(configuration)
        self.reward = reward or _usual_reward(game)
        if self.reward not in get_args(Reward):
            raise unknown("reward", self.reward, Span(f"reward={reward}"), get_args(Reward))
        if max_moves < 1:
            raise error("flag", Span(f"max_moves={max_moves}"), "this is too few", "give 1 or more")
        self.engine, self.numbering = Reference(game), Numbering(game)
        self.cells = sorted(named_cells(game), key=lambda cell: cell.number)
        self.seats = [game.seats.label(seat) for seat in range(game.players)]

    def __deepcopy__(self, memo: object) -> "Encoding":
        return self

    def start(self, chance: Chance | None) -> "Episode":
        history = History.following(self.engine, [self.engine.start()], chance)
        return Episode(self, history).reaching(history, ())

    @cached_property
    def features(self) -> list[Feature]:
        """What each number of an observation is."""
        cells, parts = self.cells, self.numbering.parts
        return [
            *(Feature(f"is {seat}", 0, 1) for seat in self.seats),
            *(Feature(f"actor is {seat}", 0, 1) for seat in self.seats),
            *(
                Feature(c.name, _real(min(0, c.type.low)), _real(max(1, c.type.high)))
                for c in cells
            ),
            *(Feature(f"sees {cell.name}", 0, 1) for cell in cells if not cell.is_public),
            *(Feature(f"has chosen {number}", 0, self.numbering.longest) for number in parts),
        ]

    @property
    def reward_bounds(self) -> tuple[float, float]:
        if self.reward == "win":
            return -1 / (1 if self.game.has_common_results else max(1, self.game.players - 1)), 1
        low, high = self.score_bounds
        return (low, high) if self.reward == "score" else (low - high, high - low)

    @property
    def score_bounds(self) -> tuple[float, float]:
        """Of a score as a reward, where higher is always better."""
        key, sign = self.game.ranking[0].value, self.game.signs[0]
        ends = 0, sign * key.low, sign * key.high
        return _real(min(ends)), _real(max(ends))

    @property
    def utility(self) -> Literal["zero_sum", "identical", "general_sum"]:
        """What is sure of the seats' rewards, whatever the play."""
        game = self.game
        if game.is_cooperative and self.reward != "margin":
            is_level = self.reward == "win" or not reads_seat(game.ranking[0])
            return "identical" if is_level else "general_sum"
        if self.reward == "win" and game.has_common_results:
            return "zero_sum" if self._has_two_even_sides() else "general_sum"
        return "general_sum" if self.reward == "score" else "zero_sum"

    def _has_two_even_sides(self) -> bool:
        game, sides = self.game, self.game.sides
        if not sides or game.loss or reads_state(sides.of):
            return False
        seats = range(game.players)
        try:
            own = [self.engine.evaluate(sides.of, game.initial, (seat,)) for seat in seats]
        except Fault:
            return False
        sizes = Counter(side_number(game, *each) for each in enumerate(own))
        return [*sizes.values()] == [game.players / 2] * 2


@dataclass(frozen=True, eq=False, repr=False)
class Episode:
    """Immutable. `prefix` starts a move of several numbers, and only its player knows it."""

    encoding: Encoding
    history: History
    memories: tuple[Memory, ...] = ()
    moves_made: int = 0
    prefix: tuple[int, ...] = ()
    remaining: Sequence[tuple[tuple[int, ...], Move]] = ()

    def __deepcopy__(self, memo: object) -> "Episode":
        return self

    def reaching(self, history: History, offered: Sequence[Move]) -> "Episode":
        encoding, steps = self.encoding, history.steps[1 + len(self.memories) :]
        memories = (Memory(encoding.game, encoding.cells, step, offered) for step in steps)
        made = self.moves_made + sum(step.kind == "move" for step in steps)
        moves = history.moves if made < encoding.max_moves else ()
        encoded = [(encoding.numbering.encode(history.state, m), m) for m in moves]
        return Episode(encoding, history, (*self.memories, *memories), made, (), encoded)

    @property
    def actor(self) -> int | None:
        return self.history.actor if self.remaining else None

    @property
    def has_stopped(self) -> bool:
        return not self.remaining and self.history.odds is None

    @cached_property
    def choices(self) -> dict[int, list[tuple[tuple[int, ...], Move]]]:
        """By each legal number, rising, the moves that it leaves open."""
        found: dict[int, list[tuple[tuple[int, ...], Move]]] = {}
        for each in self.remaining:
            found.setdefault(each[0][len(self.prefix)], []).append(each)
        return dict(sorted(found.items()))

    def after_choice(self, number: int, chance: Chance | None) -> "Episode":
        if number not in self.choices:
            raise IllegalMove(f"action {number} is not among the legal ones")
        numbers, move = self.choices[number][0]
        if len(numbers) > len(self.prefix) + 1:
            return replace(self, prefix=(*self.prefix, number), remaining=self.choices[number])
        return self.reaching(self.history.after_move(move, chance), self.history.moves)

    def choice_text(self, number: int) -> str:
        if number not in self.choices:
            return f"action {number}"
        numbers, move = self.choices[number][0]
        if len(numbers) == 1:
            return move_text(self.encoding.game, self.history.state, move)
        return self._worded(move)[len(self.prefix)]

    def _worded(self, move: Move) -> list[str]:
        return [text for _, text in self.encoding.numbering.worded_parts(self.history.state, move)]

    @cached_property
    def outcomes(self) -> dict[int, float]:
        """By its number, the probability of each thing that chance may do now."""
        if (odds := self.history.odds) is None:
            return {}
        weights = odds.weights or [1] * len(odds.values)
        return {number: weight / odds.total for number, weight in enumerate(weights) if weight}

    def after_outcome(self, number: int) -> "Episode":
        if number not in self.outcomes or (odds := self.history.odds) is None:
            raise IllegalMove(f"outcome {number} cannot come up here")
        later = self.history.after_outcome(odds.values[number])
        is_move_done = self.history.move and len(later.steps) > len(self.history.steps)
        offered = self.encoding.engine.moves(self.history.state) if is_move_done else ()
        return self.reaching(later, offered)

    def outcome_text(self, number: int) -> str:
        if number not in self.outcomes or (odds := self.history.odds) is None:
            return f"outcome {number}"
        return odds.family.label(odds.values[number])

    def resampled(self, seat: int, seed: float) -> Iterator[int]:
        """The numbers, chance's among them, of a random play that `seat` cannot tell from this."""
        encoding = self.encoding
        if seat not in range(encoding.game.players):
            raise ValueError(f"player {seat} is not one of 0 to {encoding.game.players - 1}")
        sample = resampled(self.history, seat, seed)
        for step in sample.steps:
            if step.move:
                yield from encoding.numbering.encode(step.before, step.move)
            yield from (odds.values.index(value) for odds, value in step.outcomes)
        yield from encoding.numbering.encode(sample.state, sample.move) if sample.move else ()
        yield from self.prefix if seat == self.actor else ()

    @property
    def rewards(self) -> list[float]:
        """0 for everybody until the end, and in a play that is cut short or breaks down."""
        encoding, state, players = self.encoding, self.history.state, self.encoding.game.players
        if not self.history.is_over:
            return [0.0] * players
        game, standings = encoding.game, encoding.engine.standings(state)
        if encoding.reward == "win" and game.has_common_results:
            return [float(2 * part - 1) for part in standings.wins]
        if encoding.reward == "win":
            winners = standings.winners
            shares = (players / len(winners) * (seat in winners) for seat in range(players))
            return [(share - 1) / max(1, players - 1) for share in shares]
        scores = [_real(game.signs[0] * score) for score in standings.scores]
        if standings.all_lose:
            scores = [encoding.score_bounds[0]] * players
        mean = sum(scores) / players if encoding.reward == "margin" else 0
        return [score - mean for score in scores]

    def observation(self, seat: int) -> list[float]:
        """What `seat` sees now, in the order of the encoding's `features`."""
        encoding, seats = self.encoding, range(self.encoding.game.players)
        seen, cells = views.view(encoding.game, self.history.state, seat), encoding.cells
        chosen = Counter(self.prefix if seat == self.actor else ())
        return [
            *(each == seat for each in seats),
            *(each == self.actor for each in seats),
            *(_real(value) if (value := seen[cell.number]) else 0 for cell in cells),
            *(seen[cell.number] is not None for cell in cells if not cell.is_public),
            *(chosen[number] for number in encoding.numbering.parts),
        ]

    def table_text(self, seat: int | None) -> str:
        """What `seat` sees now. With no seat, everything."""
        game, history = self.encoding.game, self.history
        lines = [
            f"{name}: {held}" for name, held in views.describe(game, history.state, seat).items()
        ]
        lines += (f"{name}: {value.text}" for name, value in views.about(game, history.state))
        if seat is None and history.odds:
            move = history.move and move_text(game, history.state, history.move)
            lines.append(f"waiting for chance in {move or 'this phase'}, after {history.outcomes}")
        phase = game.phase_names.label(history.state[ir.PHASE_CELL])
        return "\n".join([f"phase: {phase}", *lines, *self._turn(seat)])

    def information_state(self, seat: int) -> str:
        """All that `seat` has seen: one text for the plays that it cannot tell apart."""
        lines = [f"seat {self.encoding.seats[seat]}", *(each.line(seat) for each in self.memories)]
        return "\n".join([*filter(None, lines), *self._turn(seat)])

    def _turn(self, seat: int | None) -> list[str]:
        if self.actor is None:
            return []
        line = f"{self.encoding.seats[self.actor]} to act"
        if seat not in (None, self.actor):
            return [line]
        line += f": {offer_text(self.encoding.game, self.history.state, self.history.moves)}"
        return [
            line,
            *(self._worded(self.remaining[0][1])[: len(self.prefix)] if self.prefix else ()),
        ]
