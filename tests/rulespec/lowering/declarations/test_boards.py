import pytest

from rulespec import Configuration, loads
from tests.support.snippets import Play, automatic, errors_of, source

MAP = """\
# The red cell at c3 touches no other.
layer colour: r = red, b = blue
r r b .
r . b .
b b r .

layer door: D = yes
D...
....
....
"""
BOARD = """
enum Colour: red, blue
option side: 1..2 = 1
board Cell(colour: Colour, door: bool = false) from "floor.map" if side == 1 else "back.map"
regions Room of Cell by colour
var guard: Cell = b1
var thief[Player]: Cell = c1, private
picture c in Cell:
    "G" means "the guard" if guard == c
    "T" if thief[p1] == c
    "+" if c.door
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "floor.map").write_text(MAP)
    (tmp_path / "back.map").write_text("layer colour: r = red\nr r r . r")
    return tmp_path / "spec.rules"


def played(path, statements="pass", **flags):
    spec = loads(source(BOARD, automatic(statements)), path=path)
    return Play(spec.game(Configuration.from_flags(**flags))).take()


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("{c2.x} {c2.y} {a1.door} {b1.door}", "3 2 true false"),
        ("{guard.west} {guard.south} {guard.north}", "a1 none none"),
        ("{adjacent(guard, c1)} {adjacent(guard, a2)}", "true false"),
        ("{distance(guard, b3)} {count(true for n in neighbours(guard))}", "4 2"),
        ("{count(true for r in Room)} {a2.room} {c2.room.colour}", "4 room_a1 blue"),
        ("{adjacent(a1.room, c3.room)} {distance(a1.room, c3.room)}", "false 2"),
    ],
)
def test_geometry(path, expression, expected):
    assert played(path, f'say "{expression}"').told()[0] == expected


def test_a_constant_picks_the_map(path):
    assert played(path, 'say "{distance(a1, e1)}"', options=["side=2"]).told()[0] == "4"


def test_a_picture_shows_only_what_the_viewer_sees(path):
    play = played(path)
    (board,) = play.game.boards
    assert board.points[:4] == ((1, 1), (2, 1), (3, 1), (1, 2))
    assert board.attributes["colour"].values[:4] == (0, 0, 1, 0)
    assert board.regions["Room"].values == (0, 0, 1, 0, 1, 2, 2, 3)
    for seat, expected in [(None, "+GT."), (0, "+GT."), (1, "+G..")]:
        glyphs = play.engine.picture(board, play.state, seat)
        assert "".join(glyph.text if glyph else "." for glyph in glyphs[:4]) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("r . b .", "r . b", "this row is 3 wide, not 4"),
        ("r . b .", "r . g .", "the legend of `colour` has no `g`"),
        ("D...", "...D", "the first layer has no cell here"),
        ("layer door", "layer dor", "there is no attribute of `Cell` called `dor`"),
        ("b = blue", "b blue", "bad legend"),
    ],
)
def test_a_bad_map_is_refused_at_its_own_line(path, old, new, cause):
    path.with_name("floor.map").write_text(MAP.replace(old, new))
    (found,) = errors_of(source(BOARD, automatic("pass")), path=path)
    assert found.cause == cause and new in found.span.line_text
