"""Counter-based random numbers, so that a game depends only on the seed and its own number."""

from engines.steps import Odds

CHANCE_STREAM = 0
_MASK = (1 << 64) - 1
_GOLDEN = 0x9E3779B97F4A7C15


def _mix(bits: int) -> int:
    """SplitMix64's finaliser."""
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return bits ^ bits >> 31


class Stream:
    """Stream 0 is chance, and stream 1 + N is the agent in seat N."""

    def __init__(self, seed: int, game_number: int, stream: int) -> None:
        self._counter = 0
        for part in (seed, game_number, stream):
            self._counter = _mix(self._counter + _GOLDEN + part & _MASK)

    def _word(self) -> int:
        self._counter = self._counter + _GOLDEN & _MASK
        return _mix(self._counter)

    def below(self, bound: int) -> int:
        """Uniform to within one part in 2**32, since a large bound takes more words."""
        bits, width = self._word(), 64
        while bound >> width - 32:
            bits, width = bits << 64 | self._word(), width + 64
        return bits * bound >> width

    def chance(self, odds: Odds) -> int:
        return odds.at(self.below(odds.total))
