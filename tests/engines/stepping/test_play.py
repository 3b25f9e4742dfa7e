from fractions import Fraction
from random import Random

import pytest

from engines import IllegalMove, Play
from rulespec import Configuration, InputError, catalogue, load, loads
from tests.support.studies import EXAMPLES, duel

MARKET = loads("""
game "Market"
players 2
pieces Good:
    2 cow
    2 hen
zone stall[Player]: bag of Good, private
zone stock: bag of Good, public, full
zone pile: row of 4 Good, hidden
var price: 1..3 = 2, hidden
var buyer: Player or none = none
var is_open: bool = true
var offers: 0..1 = 0
phase trading by p1:
    action offer(to: Player or none, secret goods: handful of stock, loudly: bool):
        require to != p1 else "you cannot trade with yourself"
        move goods from stock to stall[p1]
        buyer = to
        offers += 1
    action guess(n: 1..3):
        require n != price else "that is the price"
        move 1 of cow from stock to pile face up
        move 1 of hen from stock to pile
""")


def test_moves_are_given_as_text_or_by_keyword():
    for move, arguments in [
        ("offer(p2, [2 cow, hen], true)", {}),
        ("offer( p2,[cow, hen, cow] )", {"loudly": True}),
        ("offer", {"to": "p2", "goods": ["cow", "cow", "hen"], "loudly": True}),
        ("offer", {"to": "p2", "goods": {"cow": 2, "hen": 1}, "loudly": "true"}),
    ]:
        play = Play(MARKET)
        play.move(move, **arguments)
        assert play.log("p1") == ["p1: offer(p2, [2 cow, hen], true)"]
        assert play.log("p2") == ["p1: offer(p2, ?, true)"]


@pytest.mark.parametrize("name", catalogue.shipped())
def test_every_listed_move_is_taken_in_both_forms(name):
    play, random = Play(load(name)), Random(0)
    for _ in range(30):
        if not (moves := play.legal_moves):
            break
        move, twin = random.choice(moves), play.copy()
        play.move(move)
        twin.move(move.action, **move.arguments)
        assert twin.view() == play.view()
    assert Play.load(play.replay).log() == play.log()


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("offer(p1, [], false)", "you cannot trade with yourself"),
        ("offer(none, [3 cow], false)", "those pieces are not there to choose"),
        ("offer(p2, [cows], false)", "`goods` cannot be `cows`; did you mean `cow`?"),
        ("guess(2)", "the rules do not allow it"),
        ("guess(4)", "`n` cannot be `4`; it is in 1..3"),
        ("guess", "`guess` takes n"),
        ("guess(1, 2)", "`guess` takes n"),
        ("gess(1)", "`trading` has no action `gess`; did you mean `guess`?"),
        ("", "`trading` has no action ``; choose from offer, guess"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(move, reason):
    play = Play(MARKET)
    assert play.why_not(move) == reason
    with pytest.raises(IllegalMove):
        play.move(move)
    assert play.log() == [] and play.why_not("guess(1)") is None


def test_a_view_holds_only_what_the_seat_sees():
    play = Play(MARKET)
    play.move("offer(none, [hen], false)")
    play.move("guess(1)")
    shared = {"buyer": None, "is_open": True, "offers": 1, "stock": ["cow"]}
    unseen = {"price": "?", "stall": {"p1": ["?"], "p2": []}, "pile": ["cow", "hen"]}
    assert play.view("p2") == shared | unseen
    assert play.view() == shared | {
        "price": 2,
        "stall": {"p1": ["hen"], "p2": []},
        "pile": ["cow", "hen"],
    }
    with pytest.raises(InputError, match="no seat `p3`"):
        play.view("p3")


def test_a_row_shows_only_the_pieces_that_were_seen():
    play = Play(
        loads("""
game "Row"
players 2
pieces Good: 2 cow
zone pile: row of 2 Good, hidden, full
phase looking by p1:
    action peek: reveal pile[2] to p1
""")
    )
    play.move("peek")
    assert [play.view(seat)["pile"] for seat in play.seats] == [["?", "cow"], ["?", "?"]]


def test_manual_chance_waits_for_each_outcome():
    play = Play(load(EXAMPLES / "kuhn_poker.rules"), manual_chance=True)
    assert (play.actor, play.why_not("bet")) == (None, "chance comes first")
    play.choose("king")
    assert play.odds == {"jack": Fraction(1, 2), "queen": Fraction(1, 2)}
    with pytest.raises(IllegalMove, match="`king` cannot come up"):
        play.choose("king")
    play.choose("jack")
    assert (play.odds, play.legal_moves, play.winners) == ({}, ["check", "bet"], [])
    play.move("bet")
    play.move("call")
    assert (play.is_over, play.winners, play.scores) == (True, ["p1"], {"p1": 2, "p2": -2})


def test_a_seed_fixes_the_luck_and_a_copy_goes_its_own_way():
    def thrown(play):
        play.move("throw")
        return play.view()["die"]

    spec = duel()
    assert {thrown(Play(spec, seed=seed)) for seed in range(40)} == {1, 2, 3, 4, 5, 6}
    play = Play(spec, Configuration(options={"rolls": 9}), seed=5)
    twin = play.copy()
    assert [thrown(twin) for _ in range(9)] == [thrown(play) for _ in range(9)]


def test_a_fault_stops_play_and_is_named():
    play = Play(MARKET)
    play.move("offer(p2, [], true)")
    play.move("offer(p2, [], true)")
    assert [(each.check, each.place) for each in play.violations] == [("faults", "spec.rules:19:9")]
    assert (play.is_over, play.legal_moves, play.why_not("guess(1)")) == (
        False,
        [],
        "play has stopped",
    )


def test_automatic_phases_that_never_end_stop_play():
    play = Play(loads('game "G"\nplayers 2\nphase a:\n    goto a\n'))
    assert (play.is_over, play.legal_moves, play.odds) == (False, [], {})


def test_a_play_of_a_spec_that_has_no_file_can_be_loaded():
    play = Play(MARKET)
    play.move("guess(1)")
    assert Play.load(play.replay, spec=MARKET).view() == play.view()


def test_a_saved_play_goes_on(tmp_path):
    play = Play(load(EXAMPLES / "german_whist.rules"), Configuration(variants="free_play"), seed=2)
    play.move(play.legal_moves[0])
    play.save(tmp_path / "play.json")
    again = Play.load(tmp_path / "play.json")
    assert again.view() == play.view() and len(again.legal_moves) == 5
