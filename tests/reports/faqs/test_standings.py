import pytest

from reports.faqs.standings import standing
from rulespec import load, loads
from variants import faq

GAME = """
game "Toss"
players 2
var coins[Player]: 0..9 = 0
ambiguity prize "What does a toss pay?":
    source "A toss pays well." by designer
    reading two "Two"
    reading one "One"
phase tossing by p1:
    action toss:
        source "A toss pays, and so does a bow." at "page 1" by designer
        coins[p1] = 2 if prize == two else 1
        end
    action bow:
        source "A bow pays three." at "page 2" by rulebook
        coins[p1] = 3
        end
ranking p by coins[p]
    source "The richest player wins." by rulebook
case bowing "What does a bow pay?":
    answer "Three."
    about action bow
    play bow
    expect coins[p1] == 3
case tossing "How rich does a toss make me?":
    answer "You have two."
    play toss
    expect coins[p1] == 2
"""
BOW, TOSS = 'answer "Three."', 'answer "You have two."'


def standings(old="", new=""):
    assert old in GAME
    found = faq(loads(GAME.replace(old, new)), games=10, engine="reference", jobs=1).entries
    return {getattr(each.subject, "name", each.subject): standing(each) for each in found}


def test_a_related_rule_s_sentence_states_nothing():
    found = standings()
    assert (found.pop("bowing"), found.pop("tossing"), found.pop("prize")) == (
        "derived",
        "reading",
        "reading",
    )


@pytest.mark.parametrize(
    ("answer", "note", "name", "expected"),
    [
        (BOW, 'source "Three." by rulebook', "bowing", "stated"),
        (BOW, 'source "Three." by designer', "bowing", "designer"),
        (BOW, 'source "Three." by house', "bowing", "reading"),
        (BOW, 'assumed "a guess"', "bowing", "reading"),
        (TOSS, 'source "It pays well." by rulebook', "tossing", "reading"),
        (TOSS, 'source "Two." by designer', "tossing", "designer"),
    ],
)
def test_a_question_s_own_sentence_gives_its_standing(answer, note, name, expected):
    assert standings(answer, f"{answer}\n    {note}")[name] == expected


def test_a_reading_is_the_designer_s_only_by_a_sentence_of_its_own():
    sourced = 'reading two "Two"\n        source "I meant two." by designer'
    assert standings('reading two "Two"', sourced)["prize"] == "designer"


@pytest.mark.parametrize(("book", "expected"), [("three", "stated"), ("four", "derived")])
def test_a_quote_that_the_rulebook_lacks_states_nothing(tmp_path, book, expected):
    (tmp_path / "rules.md").write_text(f"A bow pays {book}. The richest player wins.")
    text = GAME.replace(BOW, f'{BOW}\n    source "A bow pays three."')
    (tmp_path / "toss.rules").write_text(text + 'rulebook en "rules.md"\n')
    found = faq(load(tmp_path / "toss.rules"), games=10, engine="reference", jobs=1)
    (entry,) = (each for each in found.entries if getattr(each.subject, "name", "") == "bowing")
    assert standing(entry) == expected
    assert bool(entry.basis.notes.source) == (expected == "stated")
    assert any("no longer in the rulebook" in each for each in found.notices) == (book == "four")
