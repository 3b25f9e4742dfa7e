"""Interval iteration (Haddad and Monmege, 2014), for a game in which play can loop.

One bound rises from the worst result and one falls from the best, and each is true at all times.
Where players can keep play going for ever, a bound would rest on itself and stop short. So it is
also deflated (Kelmendi et al., 2018): a side gets no more than the best way out that it can force,
or else what endless play is worth.

The upper bound is the lower bound of the other side, with the signs changed. So only a lower bound
is ever worked out, for a side that maximises.
"""

import ctypes
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.native.codegen.unit import Unavailable
from engines.native.libraries import load_library
from properties.graphs.arrays import Integers, changes
from properties.graphs.walkers.base import Mask
from properties.solving.arenas import Arena, Bounds, Floats, best_of

# As a share of the largest result: bounds that are this close are left alone.
_TOLERANCE = 1e-11
# The outcomes that may be looked at in all, and between two looks at Ctrl-C.
MOST_WORK, _LEG_WORK = 6_000_000_000, 50_000_000
_SWEEPS_TO_A_DEFLATION = 8
# What an outcome and a whole sweep cost in numpy, in the same units.
_SLOW_OUTCOME, _SLOW_SWEEP = 4, 40_000


class Iterated(NamedTuple):
    """Of equally good options, some may only go round in a circle.

    The side that picks in a position gets its bound by the option in `choices`. It is as safe to
    take any equally good one that surely leaves the position's part in `parts`.
    """

    bounds: Bounds
    choices: Integers
    parts: Integers


class _Work(ctypes.Structure):
    """As in interval_iteration.h."""

    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("firsts", "starts", "targets", "odds")),
        *((name, ctypes.c_void_p) for name in ("maximises", "sides", "choices", "parts")),
        *((name, ctypes.c_void_p) for name in ("order", "spare", "floors")),
        *((name, ctypes.c_double) for name in ("endless", "rounding", "tolerance")),
        *((name, ctypes.c_int64) for name in ("positions", "period", "done", "sweeps", "left")),
    )


def interval_iteration(
    arena: Arena, maximises: Mask, ends: Bounds, endless: float, *, native: bool = True
) -> Iterated:
    """From bounds on the positions where play stops, and the worth of a play that never does."""
    is_end = arena.counts == 0
    worst, best = ends.low[is_end].min(initial=endless), ends.high[is_end].max(initial=endless)
    sides = np.stack([np.where(is_end, ends.low, worst), -np.where(is_end, ends.high, best)], 1)
    scale, choices = max(abs(worst), abs(best)), arena.firsts[:-1].astype(np.int32)
    parts, library = is_end.astype(np.int32), None
    with suppress(Unavailable):
        source = Path(__file__).with_suffix(".h").read_text(encoding="utf-8")
        library = load_library(source, [], quick=False) if native else None
    if library:
        arrays: list[NDArray[Any]] = [
            *(
                np.ascontiguousarray(a, np.int32)
                for a in (arena.firsts, arena.starts, arena.targets)
            ),
            *(np.ascontiguousarray(arena.odds), np.ascontiguousarray(maximises), sides, choices),
            *(
                parts,
                np.empty_like(parts),
                np.empty(4 * len(arena), np.int32),
                np.empty(len(arena)),
            ),
        ]
        limits = endless, arena.rounding(scale), _TOLERANCE * scale
        addresses = (each.ctypes.data for each in arrays)
        work = _Work(*addresses, *limits, len(arena), _SWEEPS_TO_A_DEFLATION, left=MOST_WORK)
        library.find_parts(ctypes.byref(work))
        while work.done < len(arena):
            library.iterate(ctypes.byref(work), ctypes.c_int64(_LEG_WORK))
    elif not is_end.all():
        _iterate_whole(arena, maximises, sides, choices, endless, scale)
    return Iterated(Bounds(sides[:, 0].copy(), -sides[:, 1]), choices, parts)


def _iterate_whole(
    arena: Arena, maximises: Mask, sides: Floats, choices: Integers, endless: float, scale: float
) -> None:
    """Without a C compiler. All positions are swept together, which takes far more sweeps."""
    allowance = iter(range(MOST_WORK // (_SLOW_SWEEP + _SLOW_OUTCOME * len(arena.targets))))
    both = (
        _Side(arena, maximises, sides[:, 0], choices, endless, scale),
        _Side(arena, ~maximises, sides[:, 1], choices, -endless, scale),
    )
    for sweep in allowance:
        has_risen = sum(side.sweep() for side in both)
        if not has_risen or sweep % _SWEEPS_TO_A_DEFLATION == 0:
            has_risen += sum(side.deflate(allowance) for side in both)
        if not has_risen or -sides.sum(axis=1).min() <= _TOLERANCE * scale:
            return


class _Side:
    """It raises `values` in place, and notes in `choices` what raised each of its own."""

    def __init__(
        self,
        arena: Arena,
        picks: Mask,
        values: Floats,
        choices: Integers,
        endless: float,
        scale: float,
    ) -> None:
        self._arena, self._picks, self._values, self._choices = arena, picks, values, choices
        self._endless, self._inner = endless, np.flatnonzero(arena.counts)
        self._slack = arena.rounding(scale) * (np.diff(arena.starts) > 1)

    def _options(self) -> Floats:
        return self._arena.expected(self._values) - self._slack

    def _picked(self, options: Floats) -> Floats:
        picked, inner = self._values.copy(), self._inner
        picked[inner] = best_of(options, self._arena.firsts[inner], self._picks[inner])
        return picked

    def _raise_to(self, picked: Floats, options: Floats) -> bool:
        has_risen, owners = picked > self._values, self._arena.owners
        chosen = np.flatnonzero((has_risen & self._picks)[owners] & (options >= picked[owners]))
        chosen = chosen[changes(owners[chosen])]
        self._choices[owners[chosen]] = chosen
        self._values[has_risen] = picked[has_risen]
        return bool(has_risen.any())

    def sweep(self) -> bool:
        options = self._options()
        return self._raise_to(self._picked(options), options)

    def deflate(self, allowance: Iterator[int]) -> bool:
        """As `deflate` in interval_iteration.h."""
        arena, exits = self._arena, self._options()
        floors = np.where(arena.counts > 0, self._endless, self._values)
        for _ in allowance:
            options = np.maximum(
                exits, np.minimum.reduceat(floors[arena.targets], arena.starts[:-1])
            )
            if ((lower := np.minimum(floors, self._picked(options))) == floors).all():
                return self._raise_to(floors, options)
            floors = lower
        return False
