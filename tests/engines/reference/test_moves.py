import pytest

from engines.steps import Fault, Move
from rulespec import InputError, ir, limits
from tests.support.snippets import CARDS, Play, case_failures, error_of, game_of, source


def choosing(actions, *declarations):
    deal = "phase deal:\n  move [ace, ace, two] from deck to hand[p1]\n  goto choosing"
    state = "var n: 0..9 = 0\nvar code: 0..3 = 2, hidden\nvar own[Player]: 0..3 = 1, private"
    phase = f"phase choosing by p1:\n{actions}"
    return Play(game_of(source(CARDS, state, deal, phase, *declarations))).take()


def test_moves_come_by_action_and_then_by_arguments():
    play = choosing("""
        action pick(p: Player, high: bool):
            require high or p == p2
        action rest(): pass
        action name(c: Odd): pass
    """, "subset Odd of Card: ace, joker")  # fmt: skip
    expected = "pick(p1, true)|pick(p2, false)|pick(p2, true)|rest|name(ace)|name(joker)"
    assert "|".join(play.legal()) == expected
    assert list(play.take("rest").legal()) == expected.split("|")


def test_each_selection_of_a_handful_is_a_move():
    play = choosing("""
        action lay(cards: handful of hand[p1]):
            require size(cards) != 1
            move cards from hand[p1] to table
    """)
    assert list(play.legal()) == ["lay([])", "lay([ace, two])", "lay([2 ace])", "lay([2 ace, two])"]
    assert play.take("lay([2 ace])").sees()["hand[p1]"] == "two"


def test_too_many_handfuls_are_refused_even_if_few_are_legal(monkeypatch):
    monkeypatch.setattr(limits, "MOVES_PER_ACTION", 5)
    play = choosing("  action lay(cards: handful of hand[p1]):\n    require size(cards) == 3")
    with pytest.raises(InputError, match="more than 5 moves"):
        play.legal()


def test_requires_are_read_in_order():
    guarded = (
        "  action a(x: 0..1):\n    require x > 0\n    let half = 2 // x\n    require half == 2"
    )
    assert list(choosing(guarded).legal()) == ["a(1)"]
    play = choosing("  action a(x: 0..1):\n    require 2 // x == 2\n    require x > 0")
    with pytest.raises(Fault):
        play.legal()
    assert [each.check for each in play.engine.choices(play.state).breaches] == [ir.FAULTS]


def test_a_player_with_no_move_is_stuck():
    play = choosing("  action a:\n    require n > 0")
    halt = play.engine.choices(play.state)
    assert halt.ends_play and halt.breaches[0].check == ir.NEVER_STUCK
    assert halt.breaches[0].message == "p1 has no legal move"


@pytest.mark.parametrize(
    ("opening", "is_told"),
    [
        ("require n > 0", True),
        ("require own[p1] == 0", True),
        ("require hand[p1][joker] > 0", True),
        ("require size(deck) == 0", True),
        ("require own[p2] == 0", False),
        ("require code == 0", False),
        ("require deck[ace] == 0", False),
        ("require is_zero", False),
        ("let c = code\n    let d = c + n\n    require d == 0", False),
    ],
)
def test_a_reason_is_withheld_if_it_reads_something_hidden(opening, is_told):
    play = choosing(f'  action a:\n    {opening} else "no"', "define is_zero = code == 0")
    refusal = play.engine.refusal(play.state, Move(0, ()))
    assert (refusal.reason, refusal.told == "no") == ("no", is_told)


@pytest.mark.parametrize(
    ("keys", "winners"),
    [("n, ordinal(p)", [1]), ("-ordinal(p), ordinal(p)", [0]), ("n, n", [0, 1])],
)
def test_later_keys_break_ties(keys, winners):
    play = choosing("  action a: end", f"ranking p by {keys}").take("a")
    assert play.engine.is_over(play.state) and play.engine.winners(play.state) == winners


def test_everybody_chooses_before_then_runs():
    text = source("""
        var bid[Player]: 0..2 = 0, private
        phase bidding by each p:
            action offer(n: 0..2): bid[p] = n
            then:
                say "{sum(bid[q] for q in Player)}"
                end
    """)
    play = Play(game_of(text)).take("offer(2)")
    assert (play.engine.actor(play.state), play.told()) == (1, [])
    assert play.game.phases[0].actions[0].parameters[0].secret
    assert play.take("offer(1)").told()[0] == "3"


CASES = """
var die: 1..6 = 1
var n: 0..9 = 0
zone one: row of 2 Card, hidden
zone other: row of 2 Card, hidden
option six: 1..6 = 6
phase start:
    n += 1
    goto choosing
phase choosing by p1:
    action throw(times: 1..2):
        require n < 3 else "enough"
        roll die
        goto start
case automatic_phases_run "?":
    expect n == 1
    play throw(1)
    expect n == 2
    refuse throw(3)
case given_may_goto "?":
    expect n == 3
    refuse throw(1) because "enough"
    given:
        n = 3
        goto choosing
case fixed_chance "?":
    given with chance joker:
        draw 1 from deck to one
        swap one with other
    play throw(1) with chance six
    expect die == 6 and other[1] == joker
case more_players "?":
    players 3
    expect size(hand[p3]) == 0
case not_every_outcome "?":
    play throw(1)
    expect die < 6
case legal "?":
    refuse throw(1)
case illegal "?":
    given: n = 5
    play throw(1)
case faulty "?":
    given: n = 9
"""


def test_cases():
    assert case_failures(source(CARDS, CASES, players="2..3")) == {
        "not_every_outcome": "`die` is 6",
        "legal": "the move is legal",
        "illegal": "the move is refused: enough",
        "faulty": "`n` would be 10, outside 0..9",
    }


def test_actor_is_whoever_is_to_act():
    text = source("""
        metric seat = 0 if actor == none else ordinal(actor)
        phase start: goto alone
        phase alone by p2:
            action go: goto together
        phase together by each p:
            action go: pass
            then: end
    """)
    play = Play(game_of(text))
    seats = []
    for move in (None, "go", "go", "go"):
        seats.append(play.engine.evaluate(play.game.metrics[0].value, play.take(move).state))
    assert seats == [2, 1, 2, 0]
    assert error_of(source("phase a by actor:\n  action go: end")).code == "cycle"
