from reports.stories.words import Words
from rulespec import loads

GAME = """
players 1
phase bidding by p1:
    action open_bid(amount: 1..2): end
labels:
    action open_bid "bid {amount}"
"""


def test_a_lone_label_with_blanks_is_filled_in():
    game = loads(GAME).game()
    words, (action,) = Words(game), game.phases[0].actions
    assert words.action_with(action, {"amount": "2"}) == "bid 2"
    assert words.name("action", "open_bid") == "open bid"
