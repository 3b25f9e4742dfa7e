"""Boards that are read and written in the state's own blocks of cells.

A processor waits long to read a block in which one cell has just been written. So a step that
scans a small board writes it by whole blocks, and the scan then finds them in registers.
"""

from collections.abc import Iterator

from rulespec import ir
from rulespec.ir.analysis import traits, walk

BLOCK = 8
_LARGEST_BOARD = 81
# Only so early in the state can zones be, since a move writes all the blocks from one to the other.
_LAST_ZONE_CELL = 48


def blocks_of(*storages: ir.Storage) -> range:
    """The cells of the blocks from the first of theirs to the last."""
    start = min(each.base for each in storages)
    stop = max(each.cell_range.stop for each in storages)
    return range(start - start % BLOCK, stop + -stop % BLOCK)


def board_of(cell: ir.Expr) -> ir.Storage | None:
    """What the cell is a part of, if that is read in blocks."""
    storage, _ = traits(cell).inspects or (None, ())
    if isinstance(storage, ir.Variable):
        return storage if BLOCK < storage.length <= _LARGEST_BOARD else None
    is_board = isinstance(storage, ir.Zone) and _is_early_bag(storage) and storage.kinds > BLOCK
    return storage if is_board else None


def _is_early_bag(zone: ir.Zone) -> bool:
    return zone.capacity is None and zone.cell_range.stop <= _LAST_ZONE_CELL


def scanned_boards(block: ir.Block) -> set[ir.Storage]:
    scans = (each for each in walk(block) if isinstance(each, ir.Scan))
    return {board for scan in scans for cell in scan.cells if (board := board_of(cell))}


def block_writes(block: ir.Block, boards: set[ir.Storage]) -> Iterator[ir.Store | ir.Move]:
    """In a loop, only the last write would gain."""
    for statement in block:
        match statement:
            case ir.If():
                yield from block_writes((*statement.then, *statement.otherwise), boards)
            case ir.Store() if statement.variable in boards:
                yield statement
            case ir.Move(source=ir.ZoneRef(source), target=ir.ZoneRef(target)):
                if {source, target} & boards and _is_early_bag(source) and _is_early_bag(target):
                    yield statement
