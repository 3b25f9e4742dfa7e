"""Finding the unknown that a long loop walks from, such as the cell where its rays begin.

While it is unknown, each pass may touch any cell. With each of its values spelt out, a pass touches
one. Any local may be spelt out, so a poor choice here costs time and never truth.
"""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

from engines.symbolic.smt.terms import bounds
from rulespec import ir
from rulespec.ir.analysis import Code, children, traits, walk
from rulespec.ir.renaming import free_locals

_FEWEST_PASSES = 32
_VAST = 2000
_MOST_VALUES = 400
_MOST_SEATS = 4
# Among the slots that a value is computed from, this stands for a loop of no set length.
_WALKING = -1

_Sources = dict[int, frozenset[int]]


class Pivots(NamedTuple):
    """The `slots` that are worth spelling out, and the `seats` that choose its zones."""

    slots: list[int]
    seats: list[int]


class Finder:
    """It remembers each loop by identity, since nodes are slow to hash."""

    def __init__(self, game: ir.Game) -> None:
        self._seats = game.seats if game.players <= _MOST_SEATS else None
        self._found: dict[int, tuple[Code, Pivots]] = {}

    def __call__(self, loop: ir.For | ir.Fold) -> Pivots:
        if id(loop) not in self._found:
            self._found[id(loop)] = loop, self._pivots(loop)
        return self._found[id(loop)][1]

    def _pivots(self, loop: ir.For | ir.Fold) -> Pivots:
        steering: set[int] = set()
        _trace(loop, {slot: frozenset([slot]) for slot in free_locals([loop])}, 1, steering)
        if isinstance(loop, ir.Fold) and _passes(loop) >= _VAST:
            # Then "can move" is one formula for each player, wherever it is asked.
            few = (n for n in free_locals([loop]).values() if n.high - n.low < _MOST_SEATS)
            steering.update(each.slot for each in few)
        parts = [*map(traits, walk([loop]))] if steering else []
        if any(each.tells or each.leaves for each in parts):
            return Pivots([], [])
        zones = (each for each in walk([loop]) if isinstance(each, ir.ZoneRef))
        read = {traits(part).reads for each in zones for part in walk(each.indices)}
        read -= {written for each in parts for written in each.writes}
        named = (each for each in read if isinstance(each, ir.Variable) and not each.indices)
        return Pivots(
            sorted(steering), sorted(e.base for e in named if e.type.family == self._seats)
        )


def _passes(code: Code) -> int:
    """Of its innermost loop, at most."""
    loops = (n for n in code.clauses if isinstance(n, ir.Loop)) if isinstance(code, ir.Fold) else ()
    own = prod(max(1, each.last.high - each.first.low + 1) for each in loops)
    return own * max(map(_passes, children(code)), default=1)


def _trace(code: Code, sources: _Sources, passes: int, steering: set[int]) -> frozenset[int]:
    """The slots that it is computed from. Those that move a late pass's index are `steering`."""

    def of(parts: Iterable[Code], known: _Sources = sources) -> frozenset[int]:
        return frozenset().union(*(_trace(each, known, passes, steering) for each in parts))

    match code:
        case ir.Local():
            return sources.get(code.slot, frozenset())
        case ir.Let():
            sources[code.local.slot] = of([code.value])
        case ir.Call(function=callee) | ir.Run(rule=callee):
            given = {n: of([each]) for n, each in enumerate(code.arguments)}
            return of(children(callee), given) if any(given.values()) else frozenset()
        case ir.For() | ir.Fold():
            for clause in code.clauses:
                of([clause])
                if isinstance(clause, ir.Loop):
                    passes *= max(1, clause.last.high - clause.first.low + 1)
                    is_set = clause.last.low == clause.last.high
                    sources[clause.local.slot] = frozenset([] if is_set else [_WALKING])
            of(code.body if isinstance(code, ir.For) else [code.value])
        case ir.Load() | ir.Store() | ir.ZoneRef():
            for index in (of([each]) for each in code.indices):
                if _WALKING in index and passes >= _FEWEST_PASSES:
                    steering.update(index - {_WALKING})
            of([code.value] if isinstance(code, ir.Store) else [])
        case _:
            return of(children(code))
    return frozenset()


def unknown_slot(pivots: Pivots, frame: Sequence[Any]) -> int | None:
    """The first that is still unknown, unless together they have too many values."""
    unknown, cases = [slot for slot in pivots.slots if not isinstance(frame[slot], int)], 1
    for low, high in (bounds(frame[slot]) for slot in unknown):
        cases *= high - low + 1
    return unknown[0] if unknown and cases <= _MOST_VALUES else None
