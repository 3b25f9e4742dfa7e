"""`by all`, against a plain model of choosing at once."""

from itertools import product

import pytest

from engines import views
from reports.stories.plays import story
from reports.stories.words import Words
from tests.rulespec.lowering.test_sights import verdict
from tests.support.snippets import CARDS, Play, case_failures, error_of, game_of, source

RAIDS = """
var coins[Player]: 0..20 = 0
var log: 0..999 = 0
phase setup:
    coins[p1] = 3
    coins[p3] = 2
    goto raiding
phase raiding by all p TEST:
    action raid(victim: Player):
        let loot = coins[victim]
        require victim != p
        coins[p] += loot
        log = log * 10 + ordinal(p)
    action save(secret more: 1..2):
        coins[p] += more
    then:
        ensure whole: old(coins[p1]) == 3 and phase == raiding
        goto next(phase)
"""


@pytest.mark.parametrize(
    ("test", "choosers"),
    [("", (0, 1, 2)), ("if coins[p] > 0", (0, 2)), ("if coins[p] < 3", (1, 2)), ("if log > 0", ())],
)
def test_all_choose_in_one_state_and_learn_nothing_until_the_end(test, choosers):
    game = game_of(source(RAIDS.replace("TEST", test), players="3"))
    options = [[0, 1, 2, -1, -2] for _ in choosers]
    seen_on_turn = {seat: set() for seat in choosers}
    for picks in product(*options):
        if any(map(int.__eq__, picks, choosers)):
            continue
        play, coins, log, steps = Play(game).take(), [3, 0, 2], "0", []
        for seat, pick in zip(choosers, picks, strict=True):
            assert play.engine.actor(play.state) == seat
            earlier = (views.observe(game, step, seat) for step in steps)
            seen_on_turn[seat].add((*earlier, *play.legal()))
            steps.append(play.take(f"raid(p{pick + 1})" if pick >= 0 else f"save({-pick})").step)
            coins[seat] += (3, 0, 2)[pick] if pick >= 0 else -pick
            log += str(seat + 1) * (pick >= 0)
        play.take()
        assert (play.engine.is_over(play.state), play.breached) == (True, [])
        assert list(map(int, play.sees().values())) == [*coins, int(log)]
        shown = [text for n in picks for text in (["raid", f"p{n + 1}"] if n >= 0 else ["save"])]
        assert play.told(1)[:-3] == shown
        kept = (v for v in game.variables[1:] if v.internal)
        assert not any(play.state[v.cell(at)] != v.initial for v in kept for at in v.instances())
    assert all(len(each) == 1 for each in seen_on_turn.values())


def test_a_story_tells_the_moves_when_they_are_shown():
    text = """
    phase laying by all p:
        action lay(cards: handful of deck, secret bet: 0..1):
            pass
        then:
            end
    """
    play = Play(game_of(source(CARDS, text)))
    steps = [play.take(move).step for move in ("lay([ace, two], 1)", "lay([joker], 1)", None)]
    assert story(Words(play.game), steps, seat=1, cite=False)[:6] == [
        "  1. Player 1: lay (something secret; something secret)",
        "  2. Player 2: lay (joker; 1)",
        "  3. Laying",
        "     The game ends, and Player 1 and Player 2 share the win.",
        "     - Player 1: lay (ace, two; something secret)",
        "     - Player 2: lay (joker; 1)",
    ]


def test_then_and_the_bodies_may_ask_and_all_choose_again():
    text = """
    var total: 0..99 = 0
    phase adding by all p:
        action add(n: 1..2):
            ask next(p) to scale(by: 1..3):
                total += n * by
        then:
            ask p1 to stop or decline:
                end
    case twice "":
        play add(1)
        play add(2)
        play scale(3)
        play scale(2)
        expect total == 7
        play decline
        expect phase == adding and actor == p1
    """
    assert case_failures(source(text)) == {}


@pytest.mark.parametrize(
    ("action", "kept", "expected"),
    [
        ("(secret n: 0..1): bid[p] = n", "bid", "proved"),
        ("(n: 0..1): bid[p] = n", "bid", "violated"),
        ("(secret c in hand[p]): move c from hand[p] to laid[p]", "laid", "proved"),
        ("(c in hand[p]): move c from hand[p] to laid[p]", "laid", "violated"),
        ("(secret cs: handful of hand[p]): move cs from hand[p] to laid[p]", "laid", "proved"),
        ("(cs: handful of hand[p]): move cs from hand[p] to laid[p]", "laid", "violated"),
        ('(n: 0..1): say "{bid[p]}"', "bid", "violated"),
    ],
)
def test_an_open_argument_that_goes_into_a_secret_tells_it(action, kept, expected):
    text = f"""
    var bid[Player]: 0..1 = 0, private
    zone laid[Player]: bag of Card, private
    phase deal:
        move [ace, two] from deck to hand[p1]
        move ace from deck to hand[p2]
        goto choosing
    phase choosing by all p:
        action choose{action}
        then: end
    secret kept: {kept}[p1] from p2 while phase == choosing
    """
    assert verdict(source(CARDS, text).partition("\n")[2], "secret:kept") == expected


@pytest.mark.parametrize(
    ("heading", "action", "cause"),
    [
        ("all p", "action go: goto setup", "before everybody has chosen"),
        ("all p", 'action go: say "{actor}"', "there is no `actor`"),
        ("all p", "unseen action go: pass", "everybody knows"),
        ("all p", "", "has no action"),
        ("all p if phase == setup", "action go: pass", "cannot depend on `phase`"),
        ("all p if p", "action go: pass", "expected true or false"),
        ("each p if true", "action go: pass", "expected `:`"),
    ],
)
def test_misuse(heading, action, cause):
    text = f"phase setup: goto both\nphase both by {heading}:\n    {action}\n    then: end"
    assert cause in error_of(source(text)).cause


def test_play_cannot_start_where_only_some_choose():
    text = "phase both by all p if p == p2:\n    action go: pass\n    then: end"
    assert "cannot start" in error_of(source(text)).cause


def test_all_may_still_name_a_player():
    text = "var all: Player = p2\nphase go by all if true else p1:\n    action stop: end"
    play = Play(game_of(source(text)))
    assert play.engine.actor(play.state) == 1
