import re
from pathlib import Path

import pytest

from engines.readings.differences import Readings
from properties.equivalence.walk import walk_in_step
from rulespec import Configuration, load, loads
from rulespec.amendments import rewritten
from rulespec.configuration import Choice
from rulespec.doubts.proposals import proposals
from rulespec.quotes.references import if_readable

NO_THANKS = Path("examples/no_thanks")
TABLE = """players 2
pieces Card(rank: 1..3):
    1 of each
zone deck: bag of Card, hidden, full
zone spent: bag of Card, public
var coins[Player]: 0..9 = 3
var turn: Player = p1
var round: 0..9 = 0
rule tax:
    coins[turn] = min(coins[turn], 2)
rule income:
    coins[turn] = min(coins[turn] + 2, 9)
phase start:
    goto playing
ranking p by coins[p]
    source "The richest wins, and tied players share the win."
phase playing by turn:
    action rest:
        end
"""


def game_with(body, sentence="", head="act"):
    lines = [f'source "{sentence}"'] * bool(sentence) + body.split("\n")
    lines += ["round += 1", "if round == 4: end"]
    return TABLE + f"    action {head}:\n" + "".join(f"        {each}\n" for each in lines)


def found_in(spec):
    return [*proposals(spec, spec.game().configuration, if_readable(spec, []))]


def pasted(text, proposal):
    amendment = proposal.amendment
    return rewritten(text.split("\n"), amendment.rewrites) + "\n" + amendment.declaration + "\n"


DRAW = "draw up to 2 from deck to spent"
CASES = [
    ("empty", DRAW, "", "act", "If the deck runs out, play on."),
    ("empty", f"if size(deck) > 0: {DRAW}", "", "act", "牌庫用完時遊戲繼續。"),
    ("reshuffled", DRAW + ", reshuffling spent", "", "act", "Reshuffle as needed."),
    (
        "rounded_down",
        "coins[turn] = coins[turn] // 2",
        "Lose half.",
        "act",
        "Lose half, rounded up.",
    ),
    ("rounded_up", "coins[turn] = (coins[turn] + 1) // 2", "", "act", "Keep half, rounded up."),
    ("floor", "coins[turn] = max(coins[turn] - 2, 0)", "", "act", "Lose 2, to a minimum of 0."),
    ("floor", "coins[turn] -= min(2, coins[turn])", "", "act", "Lose 2, but stop at zero."),
    ("order", "tax\nincome", "Pay tax and take income.", "act", "Pay tax, then take income."),
    ("excluded", "income\nif coins[turn] > 5: end", "", "act", "Play ends at more than 5 coins."),
    (
        "included",
        "if coins[turn] >= 3: end",
        "有 3 枚以上的金幣時遊戲結束。",
        "act",
        "3 or more ends it.",
    ),
    (
        "picked",
        "turn = lowest(p for p in Player\n    by coins[p])",
        "",
        "act",
        "The poorest goes next, or in a tie the first.",
    ),
    (
        "picked",
        "turn = highest(p for p in Player after turn by coins[p])",
        "",
        "act",
        "Ties go left.",
    ),
    ("may", "ask turn to earn or decline:\n    income", "Take income.", "act", "You may earn."),
    ("must", "ask turn to earn:\n    income", "You should earn.", "act", "You must earn."),
    (
        "none_refused",
        "coins[turn] = n",
        "Keep up to 3 coins.",
        "act(n: 1..3)",
        "Keep 1 to 3 coins.",
    ),
    (
        "yourself",
        "coins[q] = 0",
        "Rob a player.",
        "act(q in Player if q != turn)",
        "Rob another player.",
    ),
    (
        "and_or",
        "require round > 0 and coins[turn] > 3 or round == 0",
        "Act if it is late and you are rich or it is early.",
        "act",
        "Act when allowed.",
    ),
]


@pytest.mark.parametrize(("topic", "body", "sentence", "head", "settling"), CASES)
def test_a_doubt_is_raised_until_a_sentence_settles_it(topic, body, sentence, head, settling):
    text = game_with(body, sentence, head)
    (proposal,) = found_in(loads(text))
    assert proposal.topic == topic
    assert not found_in(loads(game_with(body, settling, head)))

    declared = loads(pasted(text, proposal))
    (ambiguity,) = declared.game().ambiguities
    other = declared.game(
        Configuration(readings=(Choice(ambiguity.name, ambiguity.readings[1].name),))
    )
    assert walk_in_step(Readings(declared.game(), other), most_steps=3000).counterexample
    assert topic not in [each.topic for each in found_in(declared)]


def test_the_first_reading_plays_as_the_spec_did():
    text = game_with("if round > 0: tax\nincome", "Pay tax and take income.")
    (proposal,) = found_in(spec := loads(text))
    assert walk_in_step(Readings(spec.game(), proposal.spec.game()), most_steps=3000).is_proved


def test_the_three_gaps_of_no_thanks_are_raised_where_none_is_declared():
    text = (NO_THANKS / "no_thanks.rules").read_text("utf-8")
    text = text.replace(
        "max(penalty(p) - chips[p], 0 if below_zero == stops else -55)", "penalty(p) - chips[p]"
    )
    text = text.replace(" if tied_runs == each_card else count(counts(p, c) for c in Card)", "")
    text = re.sub(r"^ambiguity .*\n(    .*\n)+", "", text, flags=re.MULTILINE)
    found = found_in(loads(text, path=NO_THANKS / "bare.rules"))
    assert {each.topic: each.spec.declarations[-1].notes.source for each in found} == {
        "second_tie": "If players tie, the one with fewer cards wins.",
        "no_floor": "Each chip that you hold reduces your total by 1.",
        "counted": "If players tie, the one with fewer cards wins.",
    }
    assert [each.topic for each in found_in(load(NO_THANKS / "no_thanks.rules"))] == ["second_tie"]


def test_the_next_sentence_of_the_rulebook_can_settle_a_doubt(tmp_path):
    spec = tmp_path / "game.rules"
    spec.write_text('rulebook en "rules.md"\n' + game_with(DRAW, "Draw two cards."))
    for more, topics in [("Look at them.", ["empty"]), ("If the deck is empty, play on.", [])]:
        (tmp_path / "rules.md").write_text(f"Draw two cards. {more}\n")
        assert [each.topic for each in found_in(load(spec))] == topics


def test_a_line_of_an_included_file_is_rewritten_there(tmp_path):
    (tmp_path / "rules.rules").write_text(game_with(DRAW) + "var empty_deck: bool = false\n")
    (tmp_path / "game.rules").write_text('include "rules.rules"\n')
    (proposal,) = found_in(load(tmp_path / "game.rules"))
    assert Path(proposal.amendment.rewrites[0].file).name == "rules.rules"
    assert proposal.amendment.name == "empty_deck_2"
