"""What constructs are lowered to, as text before and after."""

from textwrap import dedent

import pytest

from rulespec.ir.printer import game_text
from tests.support.snippets import CARDS, automatic, game_of, source

STATE = """
var n: 0..9 = 0
var turn: Player = p1
option goal: 1..9 = 3
zone pile: row of 6 Card, hidden
define triangle(k: 0..3) = sum(i for i in 1..k)
"""


def lowered(phase, **flags):
    text = game_text(game_of(source(CARDS, STATE, phase), **flags))
    return dedent(text.partition("\nphase 0")[2].partition("\n")[2].partition("ranking")[0]).strip()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("n = goal * 2 + players", "n = 8"),
        ("n += 1", "n = checked((n + 1), 0..9)"),
        ("n = n // 2", "n = (n // 2)"),
        ("if goal > 5: n = 1\nelse: n = 2", "n = 2"),
        ("turn = next(turn)", "turn = ((turn + 1) % 2)"),
        ("n = triangle(n % 4)", "n = triangle[(n % 4)]"),
        ("n = 1 if n >= goal else 0", "n = pick(not((n < 3)), [0, 1])"),
        ("move 1 of two from deck to hand[turn]", "move(1, 1, deck, hand[turn])"),
        ("remove n of ace from deck", "move(n, 0, deck, -)"),
        ("move pile[2..3] to table", "move_run(pile, 2, 2, table)"),
        ("turn top(pile) face up", "show(pile, size(pile), 1, -, True)"),
        (
            "move all from deck to table",
            "for kind%0 in 0..2 let amount%1 = count(deck, kind%0) when (0 < amount%1):\n"
            "    move(amount%1, kind%0, deck, table)",
        ),
    ],
)
def test_statements(before, after):
    assert lowered(automatic(before)) == f"{after}\ngoto(1)"


def test_a_require_is_tested_before_the_arguments_that_it_does_not_read():
    before = """
        phase choosing by turn:
            action give(c: Card, secret p: Player):
                require hand[turn][c] > 0
                require p != turn
    """
    assert lowered(before) == dedent("""\
        action give(c%0, p%1) secret p:
            for c%0 in 0..2
            when not((count(hand[turn], c%0) <= 0))
            for p%1 in 0..1
            when (p%1 != turn)""")


def test_the_text_follows_play_and_not_layout():
    def text_of(statements, **flags):
        return game_text(game_of(source(CARDS, STATE, automatic(statements)), **flags))

    assert text_of("n = goal") == text_of('source "a note"\n\nn  =  (3)  # Three.')
    assert text_of("n = goal") != text_of("n = goal", options=["goal=4"])
