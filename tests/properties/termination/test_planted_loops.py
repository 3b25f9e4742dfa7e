"""Mistakes planted in copies of the shipped games, each of which must be found."""

import pytest

from rulespec import Configuration
from tests.support.planting import planted
from tests.support.verdicts_of import result_of

SWAP = """    action swap_a_card(card: Card):
        require hand[turn][card] > 0
        move 1 of card from hand[turn] to hand[next(turn)]
        turn = next(turn)
    action pass_turn:
"""
HONEST = """strategy honest "Never bluff":
    by p1
    from phase == offering
    keeps farm[p1][crow] == 0
"""
ALL_DICE = """    end_turn only if has_invaded(turn)
    by p1
    from phase == moving
    keeps true
"""
SINGLE_BET = """    bet(places) only if size(places) == 1 and hand[p2][recall] < 2
    by p1
    from phase == betting
    keeps true
"""

# By name: the game, the text, what takes its place, the check, and the longest fair replay.
PLANTED = {
    "two players swap one card for ever": (
        "barnyard-roundup", "    action pass_turn:\n", SWAP, "terminates", 6,
    ),
    "a turn that never gets to its end": (
        "barnyard-roundup", "goto last_card if size(deck) == 0 else offering", "goto finishing",
        "can_end", 12,
    ),
    "honesty does not keep crows away": (
        "barnyard-roundup", 'strategy honest "Never bluff":\n', HONEST, "strategy:honest", 20,
    ),
    "an empty meal can be started again and again": (
        "burger-boss", 'require size(goods) > 0 else "a meal needs an ingredient"',
        "require size(goods) >= 0", "terminates", 60,
    ),
    "what is thrown back stays in storage": (
        "burger-boss", "move 1 of goods from storage[turn] to market", "pass", "can_end", 90,
    ),
    "a pass that is not remembered": (
        "cheaty-mages", "passed[turn] = true", "pass", "terminates:casting", 40,
    ),
    "the betting never moves on": (
        "cheaty-mages", "asked = next(asked)", "asked = p2", "can_end", 35,
    ),
    "a strategy looks at a rival's hand": (
        "cheaty-mages", "    bet(places) only if size(places) == 1\n", SINGLE_BET,
        "strategy:single_bet", 32,
    ),
    "the next player never rolls": (
        "ninja-taisen", "turn = rival(turn)\n    goto rolling",
        "turn = rival(turn)\n    goto moving", "can_end", 12,
    ),
    "a strategy that cannot always be followed": (
        "ninja-taisen", "    end_turn only if has_invaded(turn)\n", ALL_DICE,
        "strategy:all_dice", 50,
    ),
    "a vase that is put down stays in hand": (
        "castle-nightingale", "    if size(seized) + size(lifted) > 0:\n        goto placing",
        "    if size(seized) + size(lifted) > 0:\n        goto listening", "can_end", 80,
    ),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_mistake_is_found(tmp_path, name):
    game, old, new, check, longest = PLANTED[name]
    spec = planted(tmp_path, game, old, new)
    fewest = Configuration(players=spec.game().players)
    result = result_of(spec, check, fewest, prove=False)
    assert (result.verdict, result.known) == ("violated", None)
    assert len(result.witness.finding.steps) <= longest
