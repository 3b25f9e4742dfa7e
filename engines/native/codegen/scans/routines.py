"""Masks as C, a word at a time. A word is written once, and only if something needs it."""

from collections.abc import Callable, Sequence

from engines.native.codegen.scans import blocks, masks
from engines.native.codegen.scans.masks import Mask, Unfit
from rulespec import ir

WORD = 64
_FULL = 2**WORD - 1
# These bound the size of the C, and the depth of Python's stack.
_MOST_WORK = 3000
_DEEPEST = 500


def words_for(lanes: int) -> int:
    return (lanes + WORD - 1) // WORD


def _literal(bits: int) -> str:
    return f"{bits & _FULL:#x}ull"


class Writer:
    """Writes one routine. `finish` optimises each of its arguments."""

    def __init__(self, finish: Callable[[ir.Expr], ir.Expr]) -> None:
        self._finish = finish
        self._lines: list[str] = []
        self._names: dict[str, str] = {}
        self._words: dict[tuple[Mask, int], str] = {}
        self._cells: dict[ir.Expr, str] = {}
        self._arguments: dict[ir.Expr, str] = {}
        self._work = self._depth = 0
        self._faults = False

    def scan(self, result: str, low: int, high: int) -> ir.Scan:
        self._lines.append(f"return {result};")
        return self._scan(low, high, 0, None)

    def test(self, mask: Mask, lanes: int, bit: ir.Expr) -> ir.Scan:
        words = self.words(mask, lanes)
        self._lines += (f"mask[{n}] = {word};" for n, word in enumerate(words))
        return self._scan(0, 1, len(words), bit)

    def _scan(self, low: int, high: int, words: int, bit: ir.Expr | None) -> ir.Scan:
        routine = ir.Routine("\n".join(self._lines), words, self._work, self._faults)
        cells, arguments = (tuple(map(self._finish, n)) for n in (self._cells, self._arguments))
        return ir.Scan(low, high, routine, cells, arguments, bit)

    def fault_if(self, condition: str) -> None:
        self._faults = True
        self._lines.append(f"if (RARELY({condition})) p->fault = true;")

    def checked(self, value: str, high: int) -> str:
        self._faults = True
        return f"checked(p, {value}, 0, {high})"

    def argument(self, expr: ir.Expr) -> str:
        if isinstance(expr, ir.Const):
            return f"({expr.value})"
        return self._arguments.setdefault(expr, f"a{len(self._arguments)}")

    def words(self, mask: Mask, lanes: int) -> list[str]:
        mask &= masks.fixed(2**lanes - 1)
        return [self._word(mask, n) for n in range(words_for(lanes))]

    def union(self, mask: Mask, lanes: int) -> str:
        return " | ".join(self.words(mask, lanes))

    def reduced(self, function: str, mask: Mask, lanes: int) -> str:
        """A call of one of the runtime's functions of a whole mask."""
        words = self.words(mask, lanes)
        self._work += 2 * len(words)
        return f"{function}((Bits[]){{{', '.join(words)}}}, {len(words)})"

    def _named(self, value: str, work: int = 1, declared: str = "Bits {}") -> str:
        if value not in self._names:
            name = self._names[value] = f"w{len(self._names)}"
            self._lines.append(f"{declared.format(name)} = {value};")
            self._work += work
            if self._work > _MOST_WORK:
                raise Unfit
        return self._names[value]

    def _word(self, mask: Mask, n: int) -> str:
        ones, maybe = _known(mask, n)
        if ones == maybe:
            return _literal(ones)
        if (mask, n) not in self._words:
            self._depth += 1
            if self._depth > _DEEPEST:
                raise Unfit
            self._words[mask, n] = self._new_word(mask, n)
            self._depth -= 1
        return self._words[mask, n]

    def _new_word(self, mask: Mask, n: int) -> str:
        match mask:
            case masks.Joined():
                return self._joined(mask.op, (mask.left, mask.right), n)
            case masks.Kept():
                return self._joined("&", (mask.of, masks.fixed(mask.maybe)), n)
            case masks.Inverse():
                return self._named(f"~{self._word(mask.of, n)}", 0)
            case masks.Spread():
                return self._named(f"-(Bits)({self.argument(mask.test)} != 0)")
            case masks.Chosen():
                rows = ", ".join(_literal(row >> n * WORD) for row in mask.rows)
                table = self._named(f"{{{rows}}}", len(mask.rows) // 64, "static const Bits {}[]")
                return self._named(f"{table}[{self.argument(mask.index)}]")
            case masks.Compared():
                return self._window(mask, n * WORD + mask.shift)
        raise AssertionError("a plain mask is fixed")

    def _joined(self, op: str, sides: Sequence[Mask], n: int) -> str:
        for side, other in (sides, sides[::-1]):
            lesser, greater = (side, other) if op == "&" else (other, side)
            if not _known(lesser, n)[1] & ~_known(greater, n)[0]:
                return self._word(side, n)
        left, right = sorted(self._word(side, n) for side in sides)
        return left if left == right else self._named(f"{left} {op} {right}")

    def _window(self, mask: masks.Compared, start: int) -> str:
        word, down = divmod(start, WORD)
        parts = [
            (word, f" >> {down}" * bool(down)),
            *[(word + 1, f" << {WORD - down}")] * bool(down),
        ]
        there = [self._compared(mask, n) + by for n, by in parts if 0 <= n * WORD < mask.count]
        return self._named(" | ".join(there), len(there)) if down else there[0]

    def _address(self, cell: ir.Expr) -> str:
        return self._cells.setdefault(cell, f"at{len(self._cells)}")

    def _compared(self, mask: masks.Compared, word: int) -> str:
        at, count = self._address(mask.first), min(WORD, mask.count - word * WORD)
        board = blocks.board_of(mask.first)
        if not board or mask.count <= blocks.BLOCK:
            return self._cells_that(mask, f"{at} + {word * WORD}", count)
        cells = blocks.blocks_of(board)
        planes = [
            self._cells_that(mask, f"c + {n}", min(WORD, cells.stop - n)) for n in cells[::WORD]
        ]
        whole = f"(Wide){planes[1]} << 64 | {planes[0]}" if planes[1:] else planes[0]
        skipped = f"{at} - c + ({word * WORD - cells.start})"
        return self._named(f"(Bits)(({whole}) >> ({skipped})) & {_literal(2**count - 1)}", 2)

    def _cells_that(self, mask: masks.Compared, at: str, count: int) -> str:
        work = 3 * count if count < blocks.BLOCK else 3 + count // 3
        return self._named(f"cells_{mask.op}({at}, {count}, {self.argument(mask.value)})", work)

    def weighted_sum(self, first: ir.Expr, weights: Sequence[int]) -> str:
        """The last block ends with the cells, so it may overlap the one before."""
        whole = len(weights) - len(weights) % blocks.BLOCK
        padded = [*weights[:whole], *[0] * (-len(weights) % blocks.BLOCK), *weights[whole:]]
        listed, work = ", ".join(map(str, padded)), 10 + len(padded) // 4
        table = self._named(f"{{{listed}}}", work, "static const int16_t {}[]")
        return f"weighted_sum({self._address(first)}, {len(weights)}, {table})"


def _known(mask: Mask, word: int) -> tuple[int, int]:
    return mask.ones >> word * WORD & _FULL, mask.maybe >> word * WORD & _FULL
