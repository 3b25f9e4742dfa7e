"""The editor's file: its mistakes, its updates, and what its approvals notice."""

import re
import tomllib
from pathlib import Path

import pytest

from rulespec import Configuration, InputError, catalogue, load, loads
from tests.support.stalls import STALL, change, document, entries, faq
from variants.faqs.edits import read_edits
from variants.faqs.revisions.facts import Facts

FILE = Path("stall.faq.toml")
SECOND = "situation-i-sell-second-card-221c"
WRITTEN = ["case-pear", "case-resting", "case-dealt", "case-richest", "ambiguity-rest_pay", SECOND]
REWRITES = f"""\
# Ann's notes
[entry.case-pear]  # asked twice
answer = '兩枚: a couple of coins.'

# About the next one
[entry.{SECOND}]
answer = "Three more."
"""


@pytest.fixture(autouse=True)
def stall(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("stall.rules").write_text(STALL)


@pytest.fixture
def approved():
    FILE.write_text(REWRITES, "utf-8")
    faq("--approve", "all")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("[entry.a]\nanswer = “Two.”", 2, "is a curly quote"),
        ('[entry.a]\nanswer = "Two.”\n', 2, "no closing quote"),
        ('[entry.a]\nanswer ＝ "Two."', 2, "wide or special"),  # noqa: RUF001
        ("[entry.a]\nhide = yes", 2, "this is not TOML"),
        ('[entry.a]\nhide = "true"', 2, "without quotes"),
        ("[entry.a]\nhide = true\n[entry.b]\nanwser = 'x'", 4, "did you mean `answer`"),
        ("[entry.a]\nhide = true\nhide = false\n", 3, "given twice"),
        ("[entry.a]\n\n[entry.a]", 3, "`a` is declared twice"),
        ('[[topic]]\ntitle = "T"\nentries = [\n"a",\n"a"]', 5, "`a` is listed twice"),
        ('format = 1\n[topic]\ntitle = "T"', 2, "in double brackets"),
        ("format = 1\n[case-pear]\nhide = true", 2, "write `[entry.case-pear]`"),
        ('[[topic]]\ntitle = "T"\n[[topic]]\nentries = []', 3, "no title"),
        ("\nformat = 2", 2, "use a later rulespec"),
    ],
)
def test_a_mistake_has_its_line_and_cause(text, line, cause):
    FILE.write_text(text, "utf-8")
    with pytest.raises(InputError, match=re.escape(cause)) as raised:
        read_edits(load("stall.rules"))
    assert raised.value.diagnostics[0].span.line == line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "big5"])
def test_the_file_is_read_as_windows_saves_it(encoding):
    answer = "可以，而且你馬上得到兩枚金幣，不必等到遊戲結束。"  # noqa: RUF001
    FILE.write_bytes(f'[entry.a]\r\nanswer = "{answer}"\r\n'.encode(encoding))
    assert read_edits(load("stall.rules")).of("a").answer == answer


def test_a_near_miss_is_a_warning_and_an_id_that_was_not_met_is_none():
    FILE.write_text("[entry.rule-finish]\nhide = true\n[entry.case-paer]\nhide = true\n")
    told = faq().stderr
    assert "stall.faq.toml:3:8: warning: there is no entry `case-paer`" in told
    assert "did you mean `case-pear`?" in told and "rule-finish" not in told


def changed_facts(old, new):
    assert old in STALL
    was, now = (Facts(loads(n), Configuration()) for n in (STALL, STALL.replace(old, new)))
    return {
        name: {kind for kind in was.of_id(name) if was.of_id(name)[kind] != now.of_id(name)[kind]}
        for name in WRITTEN
        if was.of_id(name) != now.of_id(name)
    }


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("phase dealing:", "# The deal\n\nphase dealing:", {}),
        ("lidded = true", 'lidded  =  true\n        say "Sold."', {}),
        ('at "Selling 2"', 'at "Selling 3"', {}),
        ("3 apple", "4 apple", {}),
        ("var lidded", "var spare: 0..1 = 0\nvar lidded", {}),
        ("pear(points=2)", "pear(points=3)", {"case-pear": {"result", "effects"}}),
        ("+= 3", "+= 4", {SECOND: {"rules"}, "case-pear": {"rules"}}),
        ('"Two coins."', '"A pair of coins."', {"case-pear": {"words"}}),
        ("draw 1 from", "draw 2 from", {"case-dealt": {"result", "effects", "rules"}}),
    ],
)
def test_facts_change_with_their_own_rules_alone(old, new, expected):
    assert changed_facts(old, new) == expected


def test_digests_stay_as_stored_files_have_them():
    assert Facts(loads(STALL), Configuration()).of_id("case-pear") == {
        "words": "dd78a4",
        "result": "582a2d",
        "effects": "a43d47",
        "rules": "d19e4d",
    }


def test_an_update_keeps_every_line_and_a_second_changes_nothing(approved):
    first = FILE.read_text("utf-8")
    lines = iter(first.split("\n"))
    assert all(line in lines for line in REWRITES.split("\n"))
    assert f"# About the next one\n[entry.{SECOND}]" in first
    assert set(WRITTEN) <= set(tomllib.loads(first)["entry"])
    FILE.write_bytes(first.replace("\n", "\r\n").encode())
    faq("--update")
    assert FILE.read_bytes() == first.replace("\n", "\r\n").encode()


@pytest.mark.slow
def test_another_seed_language_or_line_raises_no_alarm(approved):
    change("stall.rules", "phase dealing:", "\n# The deal\nphase dealing:")
    assert not faq("--strict", "--seed", "7", "--players", "2").stderr
    faq("--strict", "--lang", "zh-TW", "--games", "1")


def test_a_rewrite_that_may_be_untrue_is_not_printed(approved):
    change("stall.rules", "+= 3", "+= 4")
    change("stall.rules", "three coins", "four coins")
    found = faq("--edition", "players", "--strict", code=1)
    assert "Three more" not in found.stdout and "You get four coins more." in found.stdout
    assert re.search(rf"stall.faq.toml:\d+:8: warning: `{SECOND}`: No longer", found.stderr)


@pytest.mark.slow
def test_a_cut_rewrite_is_approved_only_by_its_id_or_once_mended(approved):
    change("stall.rules", "+= 3", "+= 4")
    change(FILE, "Three more", "Four more")
    assert "case-pear is rewritten and has changed" in faq("--approve", "all").stderr
    assert document()["review"]["recheck"] == ["case-pear"]
    assert "Four more" in faq("--approve", "case-pear", "--strict", "--json").stdout
    assert "did you mean `case-pear`" in faq("--approve", "case-paer", code=2).stderr


@pytest.mark.slow
def test_new_gone_and_edited_entries_are_told(approved):
    change("stall.rules", "case dealt", "case first_hand")
    change(FILE, "Three more", "Three extra")
    found = faq("--json")
    assert "if it is now `case-first_hand`, change the id" in found.stderr
    review = document()["review"]
    assert (review["new"], review["gone"]) == (["case-first_hand"], ["case-dealt"])
    assert review["edited"] == [SECOND]
    faq("--update")
    assert "case-first_hand" in tomllib.loads(FILE.read_text("utf-8"))["topic"][0]["entries"]
    change("stall.rules", "I sell the second card", "mine is the second sale")
    faq("--approve", "all")
    left = FILE.read_text("utf-8")
    assert "case-dealt" not in left and "Three extra" in left


@pytest.mark.slow
@pytest.mark.parametrize("is_approved", [False, True])
def test_a_rewrite_is_for_the_rules_that_it_was_written_under(is_approved):
    FILE.write_text(REWRITES, "utf-8")
    faq("--approve", "all") if is_approved else None
    before = FILE.read_text("utf-8")
    found = entries("--with", "dear")
    assert (found["case-pear"]["state"], found["case-pear"]["original"]) == ("varied", None)
    assert found[SECOND]["answer"] == "Three more."
    assert document("--with", "dear")["review"]["changed"] == []
    faq("--with", "dear", "--approve", "case-pear")
    pear = [tomllib.loads(n)["entry"]["case-pear"] for n in (before, FILE.read_text("utf-8"))]
    assert pear[0] == pear[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_shipped_file_names_only_what_its_spec_can_ask(name):
    facts = Facts(spec := load(name), Configuration())
    assert [each for each in read_edits(spec).places if not facts.may_raise(each)] == []
