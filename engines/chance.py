"""Every way to decide chance: by a seed, by any other random numbers, or by a script."""

from collections.abc import Callable, Iterable
from typing import Any

from engines.steps import Chance, Odds

# The outcome that an item of a script stands for, or None if that cannot come up.
Reader = Callable[[Odds, Any], int | None]

_MASK = (1 << 64) - 1
_GOLDEN = 0x9E3779B97F4A7C15


def _mix(bits: int) -> int:
    """SplitMix64's finaliser."""
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return bits ^ bits >> 31


def absorb(key: int, part: int) -> int:
    """A key that depends on both. It serves for arrays of unsigned words too."""
    return _mix(key + _GOLDEN + part & _MASK)


class Stream:
    """Counter-based random numbers, so that a game depends only on the seed and its own number.

    Stream 0 is chance, and stream 1 + N is the agent in seat N.
    """

    def __init__(self, seed: int, game_number: int = 0, stream: int = 0) -> None:
        self.counter = 0
        for part in (seed, game_number, stream):
            self.counter = absorb(self.counter, part)

    @staticmethod
    def at(counter: int) -> "Stream":
        """One that goes on from where another's `counter` stood."""
        stream = object.__new__(Stream)
        stream.counter = counter
        return stream

    def _word(self) -> int:
        self.counter = self.counter + _GOLDEN & _MASK
        return _mix(self.counter)

    def below(self, bound: int) -> int:
        """Uniform to within one part in 2**32, since a large bound takes more words."""
        bits, width = self._word(), 64
        while bound >> width - 32:
            bits, width = bits << 64 | self._word(), width + 64
        return bits * bound >> width

    def chance(self, odds: Odds) -> int:
        return odds.at(self.below(odds.total))


class Undecided(Exception):
    def __init__(self, odds: Odds) -> None:
        self.odds = odds


class CannotComeUp(Exception):
    def __init__(self, item: object) -> None:
        self.item = item


def weight_of(odds: Odds, value: int) -> int:
    if value not in odds.values:
        return 0
    return odds.weights[odds.values.index(value)] if odds.weights else 1


def if_possible(odds: Odds, value: int | None) -> int | None:
    return value if value is not None and weight_of(odds, value) else None


def drawn(below: Callable[[int], int]) -> Chance:
    """By the odds, from a source of numbers below a bound, such as `Random.randrange`."""
    return lambda odds: odds.at(below(odds.total))


def first_outcome(odds: Odds) -> int:
    return odds.at(0)


def undecided(odds: Odds) -> int:
    """Abandons the step, for a caller that has no outcome to give."""
    raise Undecided(odds)


def preferring(script: Iterable[Any], otherwise: Chance, read: Reader = if_possible) -> Chance:
    """An item for each event, in order. `otherwise` stands in for one that cannot come up."""
    items = iter(script)

    def chance(odds: Odds) -> int:
        for item in items:
            return otherwise(odds) if (value := read(odds, item)) is None else value
        return otherwise(odds)

    return chance


def insisting(
    script: Iterable[Any], afterwards: Chance = undecided, read: Reader = if_possible
) -> Chance:
    """As `preferring`, but it raises `CannotComeUp`."""

    def read_strictly(odds: Odds, item: object) -> int:
        if (value := read(odds, item)) is None:
            raise CannotComeUp(item)
        return value

    return preferring(script, afterwards, read_strictly)
