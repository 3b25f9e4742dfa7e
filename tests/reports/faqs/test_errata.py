"""Two editions of a spec, compared for players."""

import json
from pathlib import Path

import docx
import pytest

from tests.support.stalls import FEW, STALL, run


@pytest.fixture(autouse=True)
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.rules").write_text(STALL)


def compare(changes, *flags, code=0):
    text = STALL
    for was, now in changes.items():
        assert was in text
        text = text.replace(was, now)
    Path("new.rules").write_text(text)
    return run("compare", "old.rules", "new.rules", *FEW, *flags, code=code)


def answers(changes):
    found = json.loads(compare(changes, "--json").stdout)
    return {each["id"]: (each["was"], each["now"]) for each in found["changed"]}, found


def test_a_new_result_under_the_same_words_is_found():
    changed, found = answers({"pear(points=2)": "pear(points=3)", "p1] == 2": "p1] == 3"})
    assert changed["case-pear"] == ("Player 1's coins: 2.", "Player 1's coins: 3.")
    assert [(n["name"], n["attribute"], n["was"], n["now"]) for n in found["data"]] == [
        ("pear", "points", 2, 3)
    ]
    assert not found["rules"] and "case-resting" not in changed


@pytest.mark.slow
def test_moved_lines_new_names_and_punctuation_are_no_errata():
    changes = {"phase dealing:": "# x\nphase dealing:", "lidded": "shut", '"One."': '"One!"'}
    assert "Nothing has changed for the players." in compare(changes).stdout


@pytest.mark.slow
def test_the_sheet_has_data_rules_and_questions():
    changes = {
        "players 2": "players 2..3",
        "3 apple(points=1)": "4 apple(points=1)\n    1 plum(points=4)",
        "1..9 = 4": "1..9 = 6",
        "draw 1 from": "draw 2 from",
        "Deal one card": "Deal two cards",
        '"One."': '"Two."',
        "p1]) == 1": "p1]) == 2",
        'case richest "Who wins?"': 'case wealth "Who is the winner?"',
        "+= 3": "+= 4",
    }
    found = compare(changes, "--players", "2")
    for line in (
        "- Number of players: was 2, now 2–3.",  # noqa: RUF001
        "- Apple: there were 3, and now there are 4.",
        "- Plum is new: 1 copy.",
        "- Rounds: was 4, now 6.",
        "- **Was**: Deal one card each.\n- **Now**: Deal two cards each.",
        "### Sell a card\n\nWhere this rule had 3, it now has 4.\n\n*See",
        "- **Was**: One.\n- **Now**: Two.",
        "### Who is the winner?\n\nThe richest player.",
    ):
        assert line in found.stdout
    withdrawn, _, affected = found.stdout.partition("## Withdrawn")[2].partition("## Other")
    assert "- Who wins?" in withdrawn and "What if I sell the second card?" in affected
    assert "add the `source` of: action sell" in found.stderr


@pytest.mark.slow
def test_a_move_that_is_now_refused_is_told():
    rule = 'require coins[turn] > 0 else "the poor may not rest"\n        if rest_pay'
    changes = {"if rest_pay": rule, "3 apple": "4 apple", "1..9 = 4": "1..9 = 2"}
    changed, _ = answers(changes)
    assert changed["case-resting"][1] == "Player 1 may not rest: the poor may not rest."


@pytest.mark.slow
def test_errata_are_written_in_each_format_and_language():
    for name in ("e.html", "e.docx"):
        compare({"3 apple": "4 apple"}, "-o", name, "--lang", "zh-TW")
    assert "數量由3改為4" in Path("e.html").read_text("utf-8")
    assert any("數量由3改為4" in each.text for each in docx.Document("e.docx").paragraphs)


def test_flags_of_the_other_comparison_are_refused():
    assert "two specs are given" in compare({}, "--trainings", "2", code=2).stderr
    assert "need two specs" in run("compare", "old.rules", "-o", "e.md", code=2).stderr
