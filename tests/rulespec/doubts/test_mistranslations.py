import re

import pytest

from reports import proofread
from rulespec import load, loads
from rulespec.doubts.mistranslations import Mistranslations

SPEC = """players 2
option goal: 1..20 = 7
var coins[Player]: -20..20 = 3
    source "Each player starts with 3 coins."
var turn: Player = p1
phase playing by turn:
    action work:
        coins[turn] += 2
            source "A worker gains 2 coins."
        ask turn to tip or decline:
            source "You may tip the waiter."
            coins[turn] = 0
        if coins[turn] >= goal:
            source "The game ends when you have at least 7 coins."
            end
        turn = next(turn)
            source "The turn passes to the left."
    action trade:
        source "Pay 1 coin to the bank for 1 coin from your rival."
        require coins[turn] > 0
            source "You cannot trade while you are broke."
        coins[turn] -= 1
    action nap:
        source "You may take a nap."
        coins[turn] = min(coins[turn], 5)
ranking p by coins[p]
    source "The player with the most coins wins."
"""
BOOK = "".join(f"- {each}\n" for each in re.findall('source "(.*)"', SPEC))


def rule_for(tmp_path, old, new, spec=SPEC):
    (tmp_path / "old.md").write_text(BOOK)
    (tmp_path / "new.md").write_text(BOOK.replace(old, new))
    result = proofread(tmp_path / "old.md", tmp_path / "new.md")
    spec = loads(spec)
    return Mistranslations(spec, spec.game().configuration, result).rule_for(result.findings[0])


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("with 3", "with 4", "`4` for `3`"),
        ("least 7", "least 9", "`9` for `goal`"),
        ("at least", "more than", "`coins[turn] > goal` for `coins[turn] >= goal`"),
        ("gains 2", "loses 2", "`coins[turn] -= 2` for `coins[turn] += 2`"),
        ("may tip", "must tip", "`ask turn to tip if able` for `ask turn to tip or decline`"),
        ("the left", "the right", "`previous(turn)` for `next(turn)`"),
        ("most coins", "fewest coins", "`-coins[p]` for `coins[p]`"),
        ("- You cannot trade while you are broke.\n", "", "`require coins[turn] > 0` dropped"),
        ("cannot trade", "may trade", "`require coins[turn] > 0` dropped"),
        ("may take", "cannot take", "`action nap` dropped"),
    ],
)
def test_a_slip_becomes_the_changed_rule(tmp_path, old, new, change):
    assert rule_for(tmp_path, old, new).proposal.change == change


@pytest.mark.parametrize(
    ("old", "new"),
    [("for 1 coin", "for 2 coins"), ("may take", "must take"), ("waiter", "cook")],
)
def test_nothing_is_guessed(tmp_path, old, new):
    assert rule_for(tmp_path, old, new) is None


def test_a_declared_reading_is_used_only_if_it_says_the_same(tmp_path):
    spec = SPEC.replace("+= 2", "+= 2 if wage == low else 5") + (
        'ambiguity wage "What does a worker gain?":\n    source "A worker gains 2 coins."\n'
        '    reading low "Two"\n    reading high "Five"\n'
    )
    rule = rule_for(tmp_path, "gains 2", "gains 5", spec)
    assert (str(rule.choice), rule.proposal) == ("wage=high", None)
    assert rule_for(tmp_path, "gains 2", "gains 4", spec).proposal.change == "`4` for `2`"
    assert rule_for(tmp_path, "gains 2", "loses 2", spec).proposal


def test_an_open_sentence_gets_its_declared_reading_or_a_discovered_one():
    spec = load("examples/no_thanks/no_thanks.rules")
    result = proofread("examples/no_thanks/rulebook.en.md")
    slips = Mistranslations(spec, spec.game().configuration, result)
    choices = [str(slips.rule_for(each).choice) for each in result.findings]
    assert choices == ["below_zero=stops", "second_tie=later_seat"]
