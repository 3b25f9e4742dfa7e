"""A state in as few bits as the ranges of its cells allow."""

from engines.places import named_cells
from engines.steps import State
from rulespec import ir

_WORD_BITS = 64


class Packing:
    """For the states that can follow `root`. No cell lies across two words.

    `fields` has a row for each cell: its word, its shift, its mask and its lowest value.
    """

    def __init__(self, game: ir.Game, root: State) -> None:
        ranges = [sorted(pair) for pair in zip(root, game.initial, strict=True)]
        for cell in named_cells(game):
            low, high = ranges[cell.number]
            ranges[cell.number] = [min(low, cell.type.low), max(high, cell.type.high)]
        self.fields: list[tuple[int, int, int, int]] = []
        word = shift = 0
        for low, high in ranges:
            bits = (high - low).bit_length()
            if shift + bits > _WORD_BITS:
                word, shift = word + 1, 0
            self.fields.append((word, shift if bits else 0, (1 << bits) - 1, low))
            shift += bits
        self.words = word + 1

    def pack(self, state: State) -> list[int]:
        words = [0] * self.words
        for value, (word, shift, _, low) in zip(state, self.fields, strict=True):
            words[word] |= value - low << shift
        return words

    def unpack(self, words: list[int]) -> State:
        return tuple(
            [(words[word] >> shift & mask) + low for word, shift, mask, low in self.fields]
        )
