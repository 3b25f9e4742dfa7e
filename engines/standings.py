"""Who wins, by each seat's standing at the end. `runtime/steps.h` does the same in C."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from rulespec import ir


def side_number(game: ir.Game, seat: int, side: int) -> int:
    """Equal for allies alone. A seat on no side has its own number."""
    return seat if side == ir.NONE else game.players + side


@dataclass(frozen=True)
class Standings:
    """`rows` holds each seat's values of the game's `standing`. Lists go by seat."""

    game: ir.Game
    rows: Sequence[tuple[int, ...]]

    @property
    def scores(self) -> list[int]:
        return [row[0] for row in self.rows]

    @property
    def sides(self) -> list[int]:
        """`NONE` for a seat that plays for itself."""
        return [row[len(self.game.ranking)] if self.game.sides else ir.NONE for row in self.rows]

    @property
    def named_winner(self) -> int:
        """By `end won by`, or `NONE`."""
        return self.rows[0][-1 - bool(self.game.loss)] if self.game.winner else ir.NONE

    @property
    def all_lose(self) -> bool:
        return bool(self.game.loss and self.rows[0][-1])

    @cached_property
    def _numbers(self) -> list[int]:
        return [side_number(self.game, *each) for each in enumerate(self.sides)]

    @cached_property
    def _winning_sides(self) -> set[int]:
        signs = self.game.signs
        merits = [[sign * key for sign, key in zip(signs, row, strict=False)] for row in self.rows]
        best = max(merits)
        leading = {side for side, own in zip(self._numbers, merits, strict=True) if own == best}
        if self.named_winner != ir.NONE:
            leading = {self._numbers[self.named_winner]}
        return set() if self.all_lose else leading

    @property
    def winners(self) -> list[int]:
        return [seat for seat, side in enumerate(self._numbers) if side in self._winning_sides]

    @property
    def win_shares(self) -> list[Fraction]:
        """One win, split among the winning seats."""
        return self._split(len(self.winners))

    @property
    def wins(self) -> list[Fraction]:
        """One win, split among the winning sides. Each seat has all of its side's part."""
        return self._split(1 if self.game.is_cooperative else len(self._winning_sides))

    @property
    def side_wins(self) -> list[Fraction]:
        """For each of the game's `rival_sides`."""
        parts = dict(zip(self.sides, self.wins, strict=True))
        return [parts.get(side, Fraction()) for side in self.game.rival_sides.values()]

    def _split(self, ways: int) -> list[Fraction]:
        return [Fraction(side in self._winning_sides, ways or 1) for side in self._numbers]
