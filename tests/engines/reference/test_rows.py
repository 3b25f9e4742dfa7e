import pytest

from tests.support.snippets import CARDS, run, value

ROWS = """
zone pile: row of 6 Card, public, full
zone line: row of 4 Card, public
zone down: row of 6 Card, hidden
zone rack[Player]: row of 6 Card, private
"""


@pytest.mark.parametrize(
    ("statements", "pile", "line"),
    [
        ("move pile[3..4] to line", "ace, ace, two, joker", "ace, two"),
        ("move pile[6] to line\nmove pile[1] to line", "ace, ace, two, two", "joker, ace"),
        ("move top(pile) to line", "ace, ace, ace, two, two", "joker"),
        ("move the top 2 from pile to line", "ace, ace, ace, two", "two, joker"),
        (
            "move pile[1] to pile\nmove 1 of ace from pile to line",
            "ace, ace, two, two, joker",
            "ace",
        ),
        ("move pile[1..2] to pile", "ace, two, two, joker, ace, ace", "nothing"),
        ("move pile[9..8] to line", "ace, ace, ace, two, two, joker", "nothing"),
        ("move pile[2..5] to line\nswap pile with line", "ace, ace, two, two", "ace, joker"),
        ("remove 2 of ace from pile\nadd 1 of two to line", "ace, two, two, joker", "two"),
    ],
)
def test_pieces_keep_their_order(statements, pile, line):
    play = run(statements, CARDS, ROWS)
    assert (play.step.fault, play.sees()["pile"], play.sees()["line"]) == (None, pile, line)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("move all from pile to line", "line has room for only 4"),
        ("move pile[6..7] to line", "pile holds 6, so it has no positions 6 to 7"),
        ("reveal top(line)", "line holds 0, so it has no position 0"),
        ("move 2 of joker from pile to line", "`pile` holds too few of that kind"),
    ],
)
def test_faults(statement, message):
    assert run(statement, CARDS, ROWS).step.fault.message == message


def test_reading_a_row():
    assert value("pile[4]} {pile[ace]} {top(pile)} {size(pile)", CARDS, ROWS) == "two 3 joker 6"
    assert value("first(c for c in reversed(pile) if c != joker)", CARDS, ROWS) == "two"


@pytest.mark.parametrize(
    ("statements", "first", "second"),
    [
        ("draw 2 from deck to down", "?, ?", "?, ?"),
        ("draw 2 from deck to down face up", "two, joker", "two, joker"),
        ("draw 2 from deck to down\nturn down[2] face up", "?, joker", "?, joker"),
        ("draw 2 from deck to down\nreveal down[1] to p2", "?, ?", "two (face down), ?"),
        ("draw 1 from deck to hand[p1]\nmove all from hand[p1] to down", "two (face down)", "?"),
        ("draw 1 from deck to rack[p2]\nswap rack[p2] with down", "?", "two (face down)"),
        ("move top(pile) to down", "joker (face down)", "joker (face down)"),
        ("draw 2 from deck to down face up\nshuffle down", "?, ?", "?, ?"),
    ],
)
def test_a_piece_remembers_who_has_seen_it(statements, first, second):
    play = run(statements, CARDS, ROWS, chance=["two", "joker"])
    assert (play.sees(0)["down"], play.sees(1)["down"]) == (first, second)


def test_marks_can_be_read():
    play = run(
        """
        draw 2 from deck to down
        reveal down[1] to p2
        turn top(down) face up
        say "{seen(down[1], p1)} {seen(down[1], p2)} {face_up(down[1])} {face_up(down[2])}"
        """,
        CARDS,
        ROWS,
    )
    assert "false true false true" in play.told()


def test_a_shuffle_is_chance():
    play = run("move pile[4..6] to line\nshuffle line", CARDS, ROWS, chance=["two", "joker", "two"])
    assert play.sees()["line"] == "two, joker, two"
    assert [odds.total for odds, _ in play.step.outcomes] == [3, 2, 1]
