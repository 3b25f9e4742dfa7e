"""The `then` of a phase `by all` reads what each player chose."""

import pytest

from tests.support.snippets import CARDS, Play, error_of, game_of, source


def spec(*then):
    phase = """
    var log: 0..999 = 0
    phase choosing by all p:
        action bid(n: 1..3): pass
        action bluff(n: 4..5, secret lie: bool): pass
        action spend(cards: handful of deck if size(cards) == 1): pass
        then:
    """.rstrip()
    return source(CARDS, phase + "".join(f"\n{' ' * 12}{n}" for n in (*then, "end")), players="3")


def after(text, *moves):
    play = Play(game_of(text))
    for move in moves:
        play.take(move)
    return play.take()


def test_players_are_asked_in_the_order_of_their_picks():
    text = spec(
        "for p in Player if not spend[p] by n[p]:", "    ask p to nod: log = log * 10 + n[p]"
    )
    play = after(text, "bid(2)", "spend([ace])", "bluff(5, true)")
    assert play.engine.actor(play.state) == 2
    assert play.take("nod").take("nod").sees()["log"] == "52"
    assert {each.visibility for each in play.game.variables if each.is_kept} == {"public"}


def test_a_secret_argument_is_kept_hidden():
    game = game_of(spec("ask p1 to nod: pass", "if bluff[p1] and lie[p1]: log = 1"))
    assert {n.visibility for n in game.variables if n.is_kept and "lie" in n.name} == {"hidden"}


def test_a_handful_is_read():
    play = after(spec("log = cards[p2][two] + size(cards[p2])"), "bid(1)", "spend([two])", "bid(1)")
    assert play.sees()["log"] == "2"


def test_an_argument_that_was_not_given_is_a_fault():
    play = after(spec("log = n[p2]"), "bid(1)", "spend([two])", "bid(1)")
    assert "the player who chose this `n`" in play.step.fault.message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (spec("log = n"), "each player chose their own `n`"),
        (spec("log = n[p1]").replace("n: 4..5", "n: bool"), "of another type in another action"),
    ],
    ids=["bare", "two types"],
)
def test_misuse(text, cause):
    assert cause in error_of(text).cause
