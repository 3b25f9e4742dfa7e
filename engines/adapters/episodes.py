"""One play as learners and solvers want it: numbered choices, rewards, and what each seat knows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engines import views
from engines.adapters.encoding import Encoding, real
from engines.adapters.observations import memory, offer_text
from engines.adapters.resampling import resampled
from engines.play.names import IllegalMove
from engines.stepping.history import History
from engines.steps import Move, move_text
from rulespec import ir


@dataclass(frozen=True, eq=False, repr=False)
class Episode:
    """Immutable. `prefix` starts a move of several numbers, and only its player knows it."""

    encoding: Encoding
    history: History
    moves_made: int
    prefix: tuple[int, ...]
    remaining: Sequence[tuple[tuple[int, ...], Move]]

    def __deepcopy__(self, memo: object) -> "Episode":
        return self

    @staticmethod
    def first(encoding: Encoding, luck: int | None) -> "Episode":
        """With no `luck`, it waits for each chance outcome."""
        stepper = encoding.stepper
        return Episode.at(encoding, History.following(stepper, [stepper.start], luck), 0)

    @staticmethod
    def at(encoding: Encoding, history: History, moves_made: int) -> "Episode":
        wait, encode = history.wait, encoding.numbering.encode
        moves = wait.moves if moves_made < encoding.max_moves else ()
        encoded = [(encode(wait.phase, move), move) for move in moves]
        return Episode(encoding, history, moves_made, (), encoded)

    @property
    def actor(self) -> int | None:
        return self.history.wait.actor if self.remaining else None

    @property
    def has_stopped(self) -> bool:
        return not self.remaining and self.history.wait.odds is None

    @cached_property
    def choices(self) -> dict[int, list[tuple[tuple[int, ...], Move]]]:
        """By each legal number, rising, the moves that it leaves open."""
        found: dict[int, list[tuple[tuple[int, ...], Move]]] = {}
        for each in self.remaining:
            found.setdefault(each[0][len(self.prefix)], []).append(each)
        return dict(sorted(found.items()))

    def after_choice(self, number: int) -> "Episode":
        if number not in self.choices:
            raise IllegalMove(f"action {number} is not among the legal ones")
        numbers, move = self.choices[number][0]
        if len(numbers) > len(self.prefix) + 1:
            return replace(self, prefix=(*self.prefix, number), remaining=self.choices[number])
        return Episode.at(self.encoding, self.history.after_move(move), self.moves_made + 1)

    def choice_text(self, number: int) -> str:
        if number not in self.choices:
            return f"action {number}"
        numbers, move = self.choices[number][0]
        if len(numbers) == 1:
            return move_text(self.encoding.game, self.history.state, move)
        return self._worded(move)[len(self.prefix)]

    def _worded(self, move: Move) -> list[str]:
        parts = self.encoding.numbering.worded_parts(self.history.wait.phase, move)
        return [text for _, text in parts]

    @cached_property
    def outcomes(self) -> dict[int, float]:
        """By its number, the probability of each thing that chance may do now."""
        if (odds := self.history.wait.odds) is None:
            return {}
        weights = odds.weights or [1] * len(odds.values)
        return {number: weight / odds.total for number, weight in enumerate(weights) if weight}

    def after_outcome(self, number: int) -> "Episode":
        if number not in self.outcomes or (odds := self.history.wait.odds) is None:
            raise IllegalMove(f"outcome {number} cannot come up here")
        later = self.history.after_outcome(odds.values[number])
        return Episode.at(self.encoding, later, self.moves_made)

    def outcome_text(self, number: int) -> str:
        if number not in self.outcomes or (odds := self.history.wait.odds) is None:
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
                yield from encoding.numbering.encode(step.before[ir.PHASE_CELL], step.move)
            yield from (odds.values.index(value) for odds, value in step.outcomes)
        if begun := sample.wait.due.move:
            yield from encoding.numbering.encode(sample.wait.phase, begun)
        yield from self.prefix if seat == self.actor else ()

    @property
    def rewards(self) -> list[float]:
        """0 for everybody until the end, and in a play that is cut short or breaks down."""
        encoding, players = self.encoding, self.encoding.game.players
        if not self.history.wait.is_over:
            return [0.0] * players
        game, standings = encoding.game, encoding.stepper.engine.standings(self.history.state)
        if encoding.reward == "win" and game.has_common_results:
            return [float(2 * part - 1) for part in standings.wins]
        if encoding.reward == "win":
            winners = standings.winners
            shares = (players / len(winners) * (seat in winners) for seat in range(players))
            return [(share - 1) / max(1, players - 1) for share in shares]
        scores = [real(game.signs[0] * score) for score in standings.scores]
        if standings.all_lose:
            scores = [encoding.score_bounds[0]] * players
        mean = sum(scores) / players if encoding.reward == "margin" else 0
        return [score - mean for score in scores]

    def observation(self, seat: int) -> NDArray[np.float32]:
        """What `seat` sees now, in the order of the encoding's `features`."""
        encoding, players = self.encoding, self.encoding.game.players
        numbers, seen = np.zeros(len(encoding.features), np.float32), self._view(seat)
        numbers[seat] = 1
        if self.actor is not None:
            numbers[players + self.actor] = 1
        numbers[2 * players : 2 * players + len(seen)] = seen
        for number in self.prefix if seat == self.actor else ():
            numbers[2 * players + len(seen) + encoding.numbering.parts.index(number)] += 1
        return numbers

    def _view(self, seat: int) -> list[float] | NDArray[np.float32]:
        library, state = self.history.stepper.library, self.history.wait.due.state
        if library and isinstance(state, bytes):
            return library.view(state, seat)
        seen, cells = views.view(self.encoding.game, self.history.state, seat), self.encoding.cells
        return [
            *(real(value) if (value := seen[cell.number]) else 0 for cell in cells),
            *(seen[cell.number] is not None for cell in cells if not cell.is_public),
        ]

    def table_text(self, seat: int | None) -> str:
        """What `seat` sees now. With no seat, everything."""
        game, history = self.encoding.game, self.history
        lines = [
            f"{name}: {held}" for name, held in views.describe(game, history.state, seat).items()
        ]
        lines += (f"{name}: {value.text}" for name, value in views.about(game, history.state))
        if seat is None and history.wait.odds:
            due = history.wait.due
            move = due.move and move_text(game, history.state, due.move)
            lines.append(f"waiting for chance in {move or 'this phase'}, after {due.outcomes}")
        phase = game.phase_names.label(history.wait.phase)
        return "\n".join([f"phase: {phase}", *lines, *self._turn(seat)])

    def information_state(self, seat: int) -> str:
        """All that `seat` has seen: one text for the plays that it cannot tell apart."""
        lines = memory(self.history, self.encoding.cells, seat)
        return "\n".join([f"seat {self.encoding.seats[seat]}", *lines, *self._turn(seat)])

    def _turn(self, seat: int | None) -> list[str]:
        if self.actor is None:
            return []
        line = f"{self.encoding.seats[self.actor]} to act"
        if seat not in (None, self.actor):
            return [line]
        history = self.history
        line += f": {offer_text(self.encoding.game, history.state, history.wait.moves)}"
        return [
            line,
            *(self._worded(self.remaining[0][1])[: len(self.prefix)] if self.prefix else ()),
        ]
