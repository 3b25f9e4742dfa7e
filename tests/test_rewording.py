"""No code reads what a spec says: other words change nothing in the output but those words."""

import pytest

from engines.reference import Reference
from properties import check
from properties.refusals import barred_moves
from reports import as_text
from reports.stories.plays import story
from reports.stories.words import Words
from rulespec import loads
from tests.support.snippets import Play

SPEC = """
players 2
pieces Card:
    ace
    king
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
var points[Player]: 0..9 = 0
phase choosing by p1:
    action score:
        points[p2] = 7
        say "TEXT"
        end
    action deal:
        draw 1 from deck to hand[p2]
        if hand[p2][ace] > 0:
            say "TEXT"
        goto waiting
    action wait:
        require points[p1] > 0 else "TEXT"
phase waiting by p1:
    action wait:
        require points[p1] > 0 else "TEXT"
ranking p by points[p]
known never_stuck "TEXT"
case waits "TEXT":
    play wait
"""
PLAIN = "Lorem ipsum"


def output(text):
    spec = loads(SPEC.replace("TEXT", text))
    game = spec.game()
    report = check(spec, only=["never_stuck", "no_leak", "case"], jobs=1)
    assert {each.verdict for each in report.results} == {"violated"}
    told = story(Words(game), [Play(game).take("score").step])
    (barred,) = barred_moves(Reference(game), game.initial)
    # Words of another length are wrapped and padded otherwise.
    return " ".join([*as_text(report).split(), *told]), barred.is_worded


@pytest.fixture(scope="module")
def plain():
    return output(PLAIN)


@pytest.mark.parametrize("text", ["So `p1` or p1 wins", "A hand[p1] ran out"])
def test_other_words_change_only_those_words(plain, text):
    told, is_worded = plain
    assert told.count(PLAIN) >= 6 and "Scores: 0 for Player 1, 7 for Player 2." in told
    assert output(text) == (told.replace(PLAIN, text), is_worded)
