"""Hexagons and triangles, the rim of any board, and what is cut off from it."""

import random

import pytest

from properties import check
from rulespec import loads
from tests.support.conformance import assert_engines_agree, random_setup
from tests.support.snippets import automatic, error_of, game_of, run, source, value

HEXAGON = "board Cell: hexes in a hexagon of side 3"
TRIANGLE = "board Cell: hexes in a triangle of side 3"
RHOMBUS, SQUARES = "board Cell: 3 by 3 hexes", "board Cell: 3 by 3 squares"


def cells(test, *declarations):
    return " ".join(run(f'for c in Cell if {test}: say "{{c}}"', *declarations).told()[:-2])


@pytest.mark.parametrize(
    ("board", "inner", "corners", "sides"),
    [
        (
            HEXAGON,
            "c2 d2 b3 c3 d3 b4 c4",
            "c1 e1 a3 e3 a5 c5",
            "north=c1 d1 e1,northeast=e1 e2 e3,southeast=e3 d4 c5,south=a5 b5 c5,"
            "southwest=a3 a4 a5,northwest=c1 b2 a3",
        ),
        (TRIANGLE, "", "c1 a3 c3", "northeast=c1 c2 c3,south=a3 b3 c3,northwest=c1 b2 a3"),
        *(
            (each, "b2", "a1 c1 a3 c3", "north=a1 b1 c1,east=c1 c2 c3,south=a3 b3 c3,west=a1 a2 a3")
            for each in (RHOMBUS, SQUARES)
        ),
    ],
)
def test_the_rim_corners_and_sides(board, inner, corners, sides):
    assert (cells("not on_rim(c)", board), cells("is_corner(c)", board)) == (inner, corners)
    expected = dict(each.split("=") for each in sides.split(","))
    assert {side: cells(f"on_side(c, {side})", board) for side in expected} == expected
    assert value("count(true for s in Side)", board) == str(len(expected))


@pytest.mark.parametrize(
    ("shape", "side", "count"), [("hexagon", 1, 1), ("hexagon", 5, 61), ("triangle", 9, 45)]
)
def test_how_many_cells(shape, side, count):
    board = f"board Cell: hexes in a {shape} of side {side}"
    assert value("count(true for c in Cell)", board) == str(count)


def test_a_specs_own_names_come_first():
    own = "board Cell(on_rim: bool = false): 3 by 3 squares", "enum Side: white, black"
    assert (
        value("a1.on_rim or is_corner(a1)", *own, "define is_corner(c: Cell) = c == b2") == "false"
    )
    assert value("on_side(a1, north) and count(true for s in Side) == 2", *own) == "true"
    assert value("Side.worth", SQUARES, "enum Dish(worth: 0..9):\n    Side(worth=4)") == "4"
    assert value("enclosed(2)", "define enclosed(n: 0..9) = n + 1") == "3"
    assert value("count(on_side(a1, d) for d in Direction)", SQUARES) == "2"


@pytest.mark.parametrize("seed", range(6))
def test_enclosed_cells_are_those_that_a_flood_from_the_rim_misses(seed):
    span = range(-3, 4)
    names = {(x, y): f"{'abcdefg'[x + 3]}{y + 4}" for y in span for x in span if abs(x + y) < 4}
    walls = set(random.Random(seed).sample(sorted(names), 25))

    def escapes(start):
        seen, waiting = {start}, [start]
        for x, y in waiting:
            around = {
                (x + 1, y),
                (x - 1, y),
                (x, y + 1),
                (x, y - 1),
                (x + 1, y - 1),
                (x - 1, y + 1),
            }
            if around - names.keys():
                return True
            waiting += around - walls - seen
            seen |= around
        return False

    declared = f"subset Wall of Cell: {', '.join(map(names.get, walls))}"
    found = cells("enclosed(c by s in Wall)", HEXAGON.replace("3", "4"), declared)
    assert found == " ".join(name for at, name in names.items() if not escapes(at))


_RING = f"""
players 2
{SQUARES}
var wall[Cell]: bool = false
phase building by p1:
    action build(c in Cell if not wall[c]):
        wall[c] = true
        if enclosed(b2 by s in Cell if wall[s]): end won by p2
invariant four: enclosed(b2 by s in Cell if wall[s]) == all(wall[n] for n in neighbours(b2))
invariant never: not enclosed(b2 by s in Cell if wall[s])
"""


@pytest.mark.slow
def test_every_engine_sees_an_enclosure():
    game = game_of(_RING)
    assert_engines_agree(game, random_setup(game), range(10))
    results = check(loads(_RING), only=["invariant"], jobs=1).results
    verdicts = {each.name: each.verdict for each in results if each.name.startswith("invariant")}
    assert verdicts == {"invariant:four": "proved", "invariant:never": "violated"}


@pytest.mark.parametrize(
    ("board", "expression", "cause"),
    [
        (HEXAGON, "on_side(c1, east)", "`east` is not a side of `Cell`"),
        (SQUARES, "on_side(c1, 1)", "`1` is not a side of `Cell`"),
        (SQUARES, "on_rim(p1)", "`p1` is not a cell"),
        (SQUARES, "enclosed(b2)", "takes one cell, and what encloses it"),
        (SQUARES, "enclosed(b2 through c in Cell)", "takes one cell, and what encloses it"),
        (SQUARES, "enclosed(b2 by p in Player)", "`Player` is not a cell"),
        ("board Cell: hexes in a hexagon of side 19", "1", "cells on a board"),
        ("board Cell: squares in a hexagon of side 3", "1", "expected `from`"),
        ("board Cell: hexes in a circle of side 3", "1", "`hexagon`"),
    ],
)
def test_mistakes(board, expression, cause):
    assert cause in error_of(source(board, automatic(f"reveal {expression}"))).cause
