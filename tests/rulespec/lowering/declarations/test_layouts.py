"""Boards of hexes and squares, their straight lines, links, and how each is drawn."""

from itertools import product
from textwrap import dedent

import pytest

from reports.languages.translator import Translator
from reports.stories.boards import board_lines, board_views
from reports.stories.words import Words
from rulespec import loads
from tests.support.snippets import Play, automatic, error_of, errors_of, game_of, run, source, value

ISLE = """\
layer land: f = forest, s = sea
 f f
s . s
 s f

layer port: P = yes
   . P
  . . .
   . .
"""
HEXES = """
enum Land: forest, sea
board Cell(land: Land, port: bool = false): hexes from "isle.map"
regions Area of Cell by land
picture c in Cell:
    "P" if c.port
    "~" if c.land == sea
    "f"
"""
ROADS = "From;To;Length\nAsh;New Elm;2\n# A remark\nAsh;New Elm;3\n\nnew elm;oak;4\n"
TOWNS = "enum Town: ash, new_elm, oak, yew"
FROM_TABLE = 'links Road(length: 1..9) between Town from "roads.csv"'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "isle.map").write_text(ISLE)
    (tmp_path / "roads.csv").write_text(ROADS)
    return tmp_path / "spec.rules"


def played(path, statements, *declarations):
    return Play(loads(source(*declarations, automatic(statements)), path=path).game()).take()


def drawn(play, seat=None):
    words = Words(play.game, Translator())
    (view,) = board_views(words, play.engine, play.state, seat)
    return "\n".join(["", *board_lines(words, view), ""])


def listed(places, *declarations):
    return (
        " ".join(run(f'for x in {places}: say "{{x}}"\nsay "."', *declarations).told())
        .split(".")[0]
        .strip()
    )


@pytest.mark.parametrize(
    ("layout", "places", "expected"),
    [
        ("hexes", "neighbours(b2)", "b1 c1 a2 c2 a3 b3"),
        ("squares", "neighbours(b2)", "b1 a2 c2 b3"),
        ("squares with diagonals", "neighbours(a2)", "a1 b1 b2 a3 b3"),
        ("hexes", "Direction", "northeast east southeast southwest west northwest"),
        ("hexes", "ray(a3, northeast)", "b2 c1"),
        ("squares", "reversed(ray(d1, west))", "a1 b1 c1"),
        ("squares", "ray(a1, north)", ""),
        ("squares with diagonals", "between(d3, b1)", "c2"),
        ("squares", "between(a1, b1)", ""),
    ],
)
def test_places(layout, places, expected):
    assert listed(places, f"board Cell: 4 by 3 {layout}") == expected


def test_a_queens_lines_are_those_of_arithmetic():
    body = """
    for a in Cell:
        for b in Cell:
            say "{size(between(a, b)) if direction(a, b) != none else -1}"
            ensure rays: all((b in ray(a, d)) == (direction(a, b) == d) for d in Direction)
            ensure steps: adjacent(a, b) == any(step(a, d) == b for d in Direction)
    """
    play = run(body, "board Cell: 5 by 4 squares with diagonals")
    cells = list(product(range(4), range(5)))
    apart = [(abs(a[0] - b[0]), abs(a[1] - b[1])) for a in cells for b in cells]
    expected = [str(max(x, y) - 1 if x == y or not x * y else -1) for x, y in apart]
    assert (play.told()[:400], play.breached) == (expected, [])


def test_nothing_lies_between_cells_that_are_out_of_line():
    found = value("size(between(a1, b2))", "board Cell: 2 by 2 squares")
    assert found.startswith("fault: the direction from one cell to the other would be none")


def test_a_size_may_be_an_option():
    board = "option hexes: 1..9 = 2\nboard Cell: hexes by hexes + 1 hexes"
    assert value("count(true for c in Cell)", board, options=["hexes=4"]) == "20"


def test_a_specs_own_directions_serve_if_they_are_the_same():
    board = "board Cell: 2 by 2 squares"
    assert value("direction(a1, b1)", board, "enum Direction: west, east, north, south") == "east"
    own = source(board, "enum Direction: left, right", automatic("let c = step(a1, left)"))
    assert error_of(own).cause.startswith("the spec's own `Direction` hides the board's")


def test_hexes_lie_as_they_are_drawn(path):
    said = "{b1.southwest} {c1.port} {distance(a2, c2)} {direction(a2, c2)} {b1.area == c1.area}"
    play = played(path, f'say "{said}"', HEXES)
    assert play.told()[0] == "a2 true 3 none true"
    assert drawn(play) == "\n   a b c\n  1   f P\n   2 ~   ~\n    3 ~ f\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (" s f", "s f", "this hex lies between two places"),
        ("  . . .", "  . .", "this layer is not the shape of the first"),
    ],
)
def test_a_bad_map_of_hexes(path, old, new, cause):
    path.with_name("isle.map").write_text(ISLE.replace(old, new))
    assert [each.cause for each in errors_of(source(HEXES, automatic("pass")), path)] == [cause]


def test_a_table_of_links_is_as_good_as_a_list(path):
    written = """
    links Road(length: 1..9) between Town:
        ash to new_elm(length=2), ash to new_elm(length=3)
        new_elm_oak = new_elm to oak(length=4)
    """
    body = 'for r in Road: say "{r} {r.from} {r.to} {r.length} {distance(r.from, oak)}"'
    for links in (written, FROM_TABLE):
        assert played(path, body, TOWNS, links).told()[:3] == [
            "ash_new_elm ash new_elm 2 2",
            "ash_new_elm_2 ash new_elm 3 2",
            "new_elm_oak new_elm oak 4 1",
        ]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("from,to,length\nash,ash,1", "`ash_ash` does not join two different places"),
        ("from,to,length\nash,oka,1", "there is nothing called `oka` here"),
        ("from,to,length\nash,,1", "`ash` has no `to`"),
        ("from,to,length\nash,oak,1,2", "this row has more cells than the header"),
        ("start,end,length\nash,oak,1", "the table has no `from` and `to` columns"),
    ],
)
def test_a_bad_table_of_links(path, table, cause):
    path.with_name("roads.csv").write_text(table)
    (found,) = errors_of(source(TOWNS, FROM_TABLE, automatic("pass")), path)
    assert found.cause == cause and found.span.file.endswith("roads.csv")


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ("board Cell: 40 by 40 hexes", "too many cells on a board: 1,600"),
        ("board Cell: 3 by 3", "expected `squares` or `hexes`, but the line ends"),
        ("links Road between Town", "`Road` has no links"),
        ("links Road between Player: p1 to p2", "links cannot join values of `Player`"),
        ("links Road between Town: ash - oak", "expected `to`, but found `-`"),
        ("links Road(to: Town) between Town", "every link has `to`, for one of its ends"),
        ('picture t in Town: "x"', "there is no board `Town`"),
    ],
)
def test_a_bad_declaration(declared, cause):
    assert error_of(source(TOWNS, declared, automatic("pass"))).cause == cause


def test_a_variant_changes_links():
    roads = """
    links Road(length: 1..9) between Town: ash to oak(length=5), oak to yew(length=5)
    variant ferry "A ferry":
        add ferry(from=ash, to=yew, length=7) to Road
    variant flood "A flood":
        remove oak_yew from Road
    variant tunnel "A tunnel":
        set ash_oak.length = 1
    """
    asked = "shortest_path(ash, yew through r in Road by r.length otherwise 0)"
    found = [value(asked, TOWNS, roads, variants=[each]) for each in ("ferry", "flood", "tunnel")]
    assert found == ["7", "0", "6"]


def test_a_moves_argument_may_come_from_some_places():
    moves = """
    board Cell: 3 by 2 squares
    var pawn: Cell = a1
    phase moving by p1:
        action slide(to in ray(pawn, east)): pawn = to
        action roam(to in group(pawn through c in Cell if c.x == 1)): pawn = to
    """
    legal = Play(game_of(source(moves))).legal()
    assert list(legal) == ["slide(b1)", "slide(c1)", "roam(a1)", "roam(a2)"]


def test_a_graph_is_drawn_as_its_links_and_hides_what_a_seat_cannot_see(path):
    pictures = """
    var mined[Player][Road]: bool = false, private
    picture r in Road: "*" means "a mine" if mined[p1][r]
    picture t in Town: "@" if t == oak
    """
    play = played(path, "mined[p1][ash_new_elm_2] = true", TOWNS, FROM_TABLE, pictures)
    assert drawn(play, 0) == dedent("""
        @ oak
        ash --- new elm (2)   ash -*- new elm (3)   new elm --- oak (4)
        * a mine
    """)
    assert "*" not in drawn(play, 1)


def test_links_between_squares_are_drawn_between_them(path):
    walls = """
    board Cell: 2 by 2 squares
    links Wall between Cell
    picture c in Cell: "."
    picture w in Wall: "#" if w in (a1_b1, b1_b2)
    """
    assert drawn(played(path, "pass", walls)) == "\n   a   b\n 1 . # .\n       #\n 2 .   .\n"
