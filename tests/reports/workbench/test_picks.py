from random import Random

import pytest

from rulespec import catalogue
from tests.support.tables import EXAMPLES, Sitting, example

WIDE = """
players 1
pieces Card: 3 ace, 3 king, 3 queen, 3 jack
zone hand: bag of Card, public, full
var sum: 0..99 = 0
phase only by p1:
    action bid(high: 1..40, low: 1..40, cards: handful of hand):
        require low < high else "the low bid must be lower"
        require high + low < 20 else "that is too much"
        sum = high + low
        end
"""
QUICK = ["love_letter", "hanabi", "tic_tac_toe"]
EVERY = [*catalogue.shipped(), *(each.stem for each in sorted(EXAMPLES.glob("*.rules")))]


def reachable(picker, choice, seen):
    """Every move that some clicks come to. No click may lead nowhere."""
    if choice.move:
        return {choice.move}
    key = str([(n, sorted(h.named.items()), sorted(h.growing)) for n, h in choice.halves.items()])
    if key in seen:
        return set()
    seen.add(key)
    offer = picker.offer(choice)
    picks = [*offer["targets"], *(pick for _, pick in offer["buttons"])]
    assert picks
    return set().union(*(reachable(picker, picker.after(choice, [n]), seen) for n in picks))


@pytest.mark.parametrize(
    "name", [n if n in QUICK else pytest.param(n, marks=pytest.mark.slow) for n in EVERY]
)
def test_clicks_come_to_every_legal_move_and_no_other(name):
    table, luck = Sitting(example(name)), Random(0)
    for _ in range(12):
        table.wait()
        if picker := table.commands.table.screens.picker(table.session):
            assert reachable(picker, picker.start, set()) == set(table.session.hotseat.moves)
            table.play(luck, 1)
    assert table.headlines()


def test_a_cell_names_both_of_its_numbers_and_a_full_column_says_so():
    table = Sitting(example("tic_tac_toe"))
    table.click("board[2][3]")
    assert table.headlines() == ["Player 1: place (2; 3)"]
    table = Sitting(example("connect_four"), agents="human")
    for _ in range(6):
        table.click("grid[4][6]")
    assert table.click("grid[4][1]") == {"declined": "You cannot drop (4): that column is full."}
    assert "grid[4][1]" not in table.offer["targets"]


def test_a_card_that_is_not_seen_is_picked_by_its_place_and_a_player_by_their_area():
    table = Sitting(example("hanabi"))
    table.click("hand[p2]/0", "hand[p2]", "Player=1")
    assert [text[:4] for text, _ in table.offer["buttons"]] == ["Clue", "Clue"]
    table.ask("look")
    table.click("hand[p1]/2")
    assert table.headlines()[-1] == "Player 1: play (3)"


def test_thousands_of_moves_are_narrowed_an_argument_at_a_time(tmp_path):
    (spec := tmp_path / "wide.rules").write_text(WIDE)
    table = Sitting(spec)
    assert len(table.session.hotseat.moves) > 20_000 > len(table.heard[-1])
    for card in ("hand/1", "hand/1", "hand/3"):
        table.click(card)
    table.press("No more")
    table.press("9")
    assert "must be lower" in table.click("#value/low/9")["declined"]
    table.press("4")
    assert table.headlines() == ["Player 1: bid (9; 4; 2 × king, jack)"]  # noqa: RUF001


def test_a_click_on_an_old_table_makes_no_move():
    table = Sitting(example("tic_tac_toe"), agents="human")
    stamp = table.screen["stamp"]
    for _ in range(2):
        table.ask("pick", stamp=stamp, clicked=["#move/0"])
    assert len(table.headlines()) == 1
