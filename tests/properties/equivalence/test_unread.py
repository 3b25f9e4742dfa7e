"""What no rule reads is said to be so, and is never proved to change nothing."""

import math

import pytest

import variants
from properties.equivalence.unread import idle_changes
from reports import as_json, as_text
from reports.html.charts import reading_row
from reports.stories.words import Words
from rulespec import load, loads
from tests.support.readings import DOUBT
from tests.support.studies import DUEL, duel, flags

FEW = {"games": 30, "engine": "reference"}
ROLL = "        roll die\n"


def judged(text):
    return variants.ambiguities(loads(text), budget=0, **FEW)


@pytest.mark.parametrize(
    "more",
    [
        "",
        "define is_other = doubt == other",
        "rule uncalled:\n    if doubt == other:\n        die = 1",
        'metric which "Which" = doubt == other',
        'case c "Q?":\n    expect doubt == plain',
        'variant v "V":\n    replace ranking p by 1 if doubt == other else 0',
    ],
)
def test_a_doubt_that_no_rule_reads_is_not_proved_harmless(more):
    found = judged(DUEL + DOUBT + more)
    (row,) = as_json(found)["ambiguities"]
    assert (row["verdict"], row["same_for_players"], found.exit_code) == ("unread", [], 0)
    assert row["games_affected"]["value"] is row["winner_changed"]["value"] is None
    assert "No rule reads it" in as_text(found) and "proved" not in as_text(found)
    assert "Proved" not in reading_row(Words(found.game), found, found.judgements[0]).remark


def test_nor_does_a_faq_publish_it_so():
    found = variants.faq(duel(DOUBT), **FEW)
    assert "to make no difference" not in as_text(found)
    assert any("No rule reads `doubt=other`" in each for each in found.notices)


def test_a_third_reading_that_no_rule_looks_for_is_unread():
    text = DUEL.replace(ROLL, ROLL + "        if doubt == other:\n            die = 1\n")
    text += DOUBT + '    reading third "Neither"'
    verdicts = {each.reading.name: each.verdict for each in judged(text).judgements}
    assert verdicts == {"other": "differs", "third": "unread"}
    assert idle_changes(loads(text), flags(readings=["doubt=third"])) == [
        "No rule reads `doubt=third`, so it plays as `plain` does."
    ]


def test_a_doubt_that_is_read_to_no_effect_is_still_the_same():
    text = DUEL.replace(ROLL, ROLL + "        if players > 2 and is_other:\n            die = 1\n")
    (found,) = judged(text + "define is_other = doubt == other" + DOUBT).judgements
    assert found.verdict == "same"


IDLE = """
option spare: 0..9 = 0
option taste: 0..9 = 0
enum Suit(worth: 0..9 = 1): hearts, spades
rule uncalled: pass
variant hollow "Hollow":
    replace rule uncalled:
        die = 1
strategy picky "Picky":
    throw only if taste < 9
"""


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (flags(options=["spare=1"]), "spare"),
        (flags(options=["taste=1"]), "taste"),
        (flags(options=["hearts.worth=2"]), "hearts.worth"),
        (flags(readings=["doubt=other"]), "doubt"),
        (flags(variants=["hollow"]), "uncalled"),
    ],
)
def test_a_change_that_no_rule_reads_gets_a_notice(change, name):
    (notice,) = variants.simulate(duel(IDLE + DOUBT), change, **FEW).notices
    assert notice.startswith("No rule ") and f"`{name}`" in notice
    found = variants.compare(duel(IDLE + DOUBT), change, budget=0, skill_games=0, **FEW)
    assert "The change touches no rule" in as_json(found)["summary"]


def test_a_change_that_is_read_gets_none(tmp_path):
    assert not idle_changes(duel(IDLE), flags(options=["bar=1", "taste=1"]), ["picky"])
    (tmp_path / "suits.csv").write_text("name,worth\nhearts,spare\n")
    text = DUEL.replace("else bar", "else hearts.worth") + "option spare: 0..9 = 0\n"
    (tmp_path / "g.rules").write_text(text + 'enum Suit(worth: 0..9) from "suits.csv"')
    assert not idle_changes(load(tmp_path / "g.rules"), flags(options=["spare=1"]))


def test_no_value_of_an_unread_option_is_the_best():
    found = variants.sweep(duel(IDLE), option="spare", values=range(3), **FEW)
    assert found.best is None and "No rule in play depends on `spare`" in as_text(found)


def test_winners_get_no_figure_where_no_game_that_differs_can_be_followed():
    again = "        if doubt == other and die > 3:\n            roll die\n"
    found = judged(DUEL.replace(ROLL, ROLL + again) + DOUBT)
    (each,) = found.judgements
    assert 0 < each.games_parted.value < 1 and math.isnan(each.winner_changed.value)
    assert "changes the winner" not in as_text(found)
