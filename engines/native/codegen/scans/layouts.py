"""Giving each pass of some loops a lane, so that what the passes read is a few shifts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from engines.native.codegen.scans import masks
from engines.native.codegen.scans.lanes import Frame, Lanes
from engines.native.codegen.scans.masks import Mask, Unfit
from engines.native.codegen.scans.routines import WORD
from engines.native.codegen.scans.values import Numbers, Tabled, packed, unpacked
from rulespec import ir
from rulespec.ir.graphs import Graph

MOST_LANES = 1024
_MOST_PASSES = 40_000
_MOST_SHAPES = 16
_MOST_STEPS = 8


@dataclass(frozen=True)
class Layout:
    """The value of each loop's local in each lane, and the lanes that are in use."""

    columns: tuple[Numbers, ...]
    used: Mask

    @property
    def count(self) -> int:
        return len(self.columns[0])

    def enter(self, lanes: Lanes, clauses: Sequence[ir.Clause]) -> tuple[Frame, Mask]:
        """The locals after the clauses, and the lanes that get there."""
        frame: Frame = {}
        live, columns = self.used, map(Tabled, self.columns)
        for clause in clauses:
            if isinstance(clause, ir.Loop):
                first, last = (lanes.value(end, frame, live) for end in (clause.first, clause.last))
                frame = frame | {clause.local.slot: (column := next(columns))}
                live &= lanes.between(first, column, last, live)
            else:
                frame, live = lanes.past(clause, frame, live, self.used)
        return frame, live


def in_order(clauses: Sequence[ir.Clause]) -> Layout:
    loops = [each for each in clauses if isinstance(each, ir.Loop)]
    widths = [loop.last.high - loop.first.low + 1 for loop in loops]
    if min(widths) < 1 or not 1 < prod(widths) <= _MOST_PASSES:
        raise Unfit
    steps = np.indices(widths).reshape(len(loops), -1)
    columns = tuple(step + loop.first.low for step, loop in zip(steps, loops, strict=True))
    return Layout(columns, masks.fixed(2 ** prod(widths) - 1))


def by_shape(passes: Layout, trial: Lanes, wanted: Mask) -> list[Layout]:
    """Passes that read one shape of cells share a layout, and lie in it as their cells do."""
    if not trial.reads:
        raise Unfit
    [(board, _)] = Counter(cells.first for cells, _ in trial.reads).most_common(1)
    reads = [(cells, live) for cells, live in trial.reads if cells.first == board]
    trial.shared.spend(len(reads) * passes.count // 500)
    offsets = np.array([cells.offsets for cells, _ in reads]).T
    is_read = np.array([unpacked(live, passes.count) for _, live in reads]).T
    left = np.flatnonzero(unpacked(wanted.maybe, passes.count))
    left = left[np.argsort(-is_read[left].sum(axis=1), kind="stable")]
    layouts: list[Layout] = []
    while len(left):
        if len(layouts) == _MOST_SHAPES:
            raise Unfit
        # The pass that reads most sets the shape. One at an edge reads only a part of it.
        gaps, is_theirs = offsets[left] - offsets[left[0]], is_read[left]
        places = gaps[np.arange(len(left)), is_theirs.argmax(axis=1)]
        fits = (~is_theirs | (is_read[left[0]] & (gaps == places[:, None]))).all(axis=1)
        places, firsts = np.unique(places[fits], return_index=True)
        taken = np.flatnonzero(fits)[firsts]
        anchor = offsets[left[0], is_read[left[0]].argmax()]
        layouts.append(_placed(passes, left[taken], places + max(anchor, -places[0])))
        left = np.delete(left, taken)
    return layouts


def _placed(passes: Layout, taken: Numbers, places: Numbers) -> Layout:
    # Two at least, since a table of one number stands for all the lanes.
    count = max(2, places[-1] + 1)
    if count > MOST_LANES:
        raise Unfit
    chosen, used = np.full(count, taken[0]), np.zeros(count, bool)
    chosen[places], used[places] = taken, True
    return Layout(tuple(column[chosen] for column in passes.columns), masks.fixed(packed(used)))


def steps_of(graph: Graph) -> dict[int, int]:
    """For each difference between linked places, a mask of the lower ones. Empty unless few."""
    steps: dict[int, int] = {}
    for low, high in map(sorted, () if graph.by_link else graph.links):
        steps[high - low] = steps.get(high - low, 0) | 1 << low
    return steps if len(steps) <= _MOST_STEPS and all(0 < n < WORD for n in steps) else {}
