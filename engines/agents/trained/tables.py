"""A game's features, written out as C."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from engines.agents.base import is_one_team
from engines.agents.trained import clues, layout
from engines.agents.trained.features import Features
from rulespec import ir
from rulespec.ir.analysis import play_code, traits, walk

# The units of the hidden layer, in eights.
WIDTH = 32
# After the features' rows come the weights from the hidden layer to the policy and to the value.
_HEADS = 2


@lru_cache(8)
def features_of(game: ir.Game) -> Features:
    return Features(game)


@lru_cache(8)
def shape_of(game: ir.Game) -> tuple[int, int, int]:
    """Of the weights: the networks, the rows of each, and their width.

    Two rivals whom the rules tell apart have a network each. Otherwise all seats share one.
    """
    networks = 2 if game.players == 2 and _names_seats(game) else 1
    return networks, features_of(game).rows + _HEADS, WIDTH


def _names_seats(game: ir.Game) -> bool:
    def is_seat(expr: ir.Expr) -> bool:
        match expr:
            case ir.Local():
                return expr.family == game.seats
            case ir.Load():
                return expr.variable.type.family == game.seats
            case ir.Call():
                return expr.function.family == game.seats
        return False

    def is_named(expr: ir.Expr) -> bool:
        return isinstance(expr, ir.Const) and expr.value != ir.NONE

    code = list(walk(play_code(game)))
    # A test that only counts turns favours nobody.
    idle = {
        id(part.condition)
        for part in code
        if isinstance(part, ir.If)
        and all(isinstance(each, ir.Tally | ir.Visit) for each in (*part.then, *part.otherwise))
    }
    tests = [part for part in code if isinstance(part, ir.Binary) and id(part) not in idle]
    return (
        any(phase.actor and is_named(phase.actor.value) for phase in game.phases)
        or any(t.op in ("==", "!=") and is_seat(t.left) and is_named(t.right) for t in tests)
        or any(
            index.family == game.seats
            for part in code
            if isinstance(part, ir.Lookup)
            for index in part.table.indices
        )
    )


def constants_of(game: ir.Game) -> dict[str, int]:
    found, (networks, rows, width) = features_of(game), shape_of(game)
    supplies = [each.supply for each in clues.clued_zones(game)]
    return {
        "CLUED_SLOTS": len(found.clued),
        "CLUED_KINDS": len(supplies[0].copies) if supplies else 0,
        "COOPERATIVE": is_one_team(game),
        "NAMES_SEATS": _names_seats(game),
        "NETWORKS": networks,
        "ROWS": rows,
        "WIDTH": width,
        "SEAT_ROW": found.seat_row,
        "TALLY_ROW": found.tally_row,
        "TALLIES": found.tallies,
        "LARGEST": layout.LARGEST,
        "MOST_NAMES": layout.MOST_NAMES,
        "COPIES": layout.COPIES,
        "TIMES": layout.TIMES,
    }


def definitions_of(game: ir.Game) -> Iterator[str]:
    found = features_of(game)
    yield f"enum {{{', '.join(each.name for each in layout.Sort)}}};"
    yield _array("cell INITIAL", game.initial)
    is_scored = [0] * game.cell_count
    for each in filter(None, {traits(part).reads for part in walk(game.ranking[:1])}):
        is_scored[each.base : each.base + each.length * each.width] = [1] * each.length * each.width
    yield _array("bool IS_SCORED", is_scored)
    slots, zones = {each.at: n for n, each in enumerate(found.clued)}, clues.clued_zones(game)
    cells = range(game.cell_count if slots else 0)
    yield _array("int16_t CLUED_AT", [slots.get(cell, ir.NONE) for cell in cells])
    yield _array("num CLUED_COPIES", zones[0].supply.copies if zones else ())
    yield _table(clues.Clued, found.clued)
    yield _table(layout.Site, found.sites)
    yield _table(layout.Probe, found.probes)
    yield _table(layout.Operand, found.operands)
    yield _table(layout.Verb, found.verbs)
    yield _table(layout.Attribute, found.attributes)


def _table(kind: Any, items: Sequence[tuple[int, ...]]) -> str:
    """C has no empty arrays, so each ends with zeros."""
    rows = "".join(f"{{{','.join(str(int(n)) for n in each)}}}," for each in items)
    declared = f"typedef struct {{ int32_t {', '.join(kind._fields)}; }} {kind.__name__};"
    return f"{declared}\nstatic const {kind.__name__} {kind.__name__.upper()}[] = {{{rows}{{0}}}};"


def _array(declared: str, numbers: Sequence[int]) -> str:
    return f"static const {declared}[] = {{{','.join(map(str, (*numbers, 0)))}}};"
