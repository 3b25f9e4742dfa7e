import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from properties.checking.source_cache import SourceCache
from properties.workers.hashes import game_hash
from reports.summaries.quotes import rule_names
from rulespec import InputError, cross_reference, load, loads

EXAMPLE = Path(__file__).parents[3] / "examples" / "no_thanks"
SPEC, ENGLISH = Path("no_thanks.rules"), Path("rulebook.en.md")
BOOK = """\
# Turns
1. Roll the die. On a six, roll again.
2. Then pass the die.

# Scoring
3. A six scores 2 points. Pass the salt.

# Credits
Made by us. Thanks to all.
"""
DICE = """\
game "Dice"
rulebook en "book.md":
    no rule under "Credits"
players 2
var die: 1..6 = 1
var rulebook: 0..9 = 0
var source: 0..9 = 0
phase playing by p1:
    action throw:
        roll die
            source "Roll the die."
        for n in 1..2:
            source "On a six, roll again."
            source = n
        if die == 6: rulebook = 2
            source "A six scores 2 points."
        else:
            source "Made up." by house
            if die == 1:
                end
    action stop:
        end
ranking p by rulebook + source
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "book.md").write_text(BOOK)
    monkeypatch.chdir(tmp_path)


def run(*arguments, code=0):
    result = CliRunner().invoke(cli.main, list(map(str, arguments)))
    assert result.exit_code == code, result.output
    return result


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def test_a_statement_quotes_its_own_sentence():
    found = cross_reference(loads(DICE))
    assert {each.text: (each.status, *rule_names(each)) for each in found.passages} == {
        "Roll the die.": ("untested", "action throw: roll die"),
        "On a six, roll again.": ("untested", "action throw: for n in 1..2"),
        "Then pass the die.": ("to_do",),
        "A six scores 2 points.": ("untested", "action throw: if die == 6: rulebook = 2"),
        "Pass the salt.": ("to_do",),
        "Made by us.": ("no_rule",),
        "Thanks to all.": ("no_rule",),
    }
    assert (list(map(str, found.unquoted)), found.stale) == (["action stop", "ranking"], [])
    behind = [[each.text for each in found.behind("spec.rules", n)] for n in (10, 14, 20, 22)]
    assert behind == [["Roll the die."], ["On a six, roll again."], [], []]
    assert [each.rules[0].part.span.line for each in found.at("book.md", 2)] == [10, 12]


@pytest.mark.parametrize(
    ("source", "texts", "vague", "stale"),
    [
        ('"pass the"', [], ["pass the"], []),
        ('"pass the" at "Scoring"', ["Pass the salt."], [], []),
        ('"pass the" at "2"', ["Then pass the die."], [], []),
        ('"Then"\n    source "pass the"', ["Then pass the die."], [], []),
        ('"Pass the salt. Then pass the dice."', ["Pass the salt."], [], ["Then pass the dice."]),
    ],
)
def test_what_a_quote_counts_for(source, texts, vague, stale):
    found = cross_reference(loads(f"{DICE}    source {source}\n"))
    assert [each.text for each in found.behind("spec.rules", 23)] == texts
    assert [[n.text for n in each] for each in (found.vague, found.stale)] == [vague, stale]


def test_quotes_change_no_key_of_a_cache():
    for text in (DICE, SPEC.read_text()):
        bare = re.sub(r'(?m)^( +source "|rulebook |    no rule ).*\n', "", text)
        quoted, plain = loads(text), loads(bare)
        assert game_hash(quoted.game()) == game_hash(plain.game())
        assert SourceCache(quoted).meaning.digest == SourceCache(plain).meaning.digest
        assert game_hash(loads(bare.replace(": 0..", ": -1..", 1)).game()) != game_hash(
            plain.game()
        )


def test_the_example_quotes_all_its_rulebook():
    found = json.loads(run("rulebook", SPEC, "--json").stdout)
    english = {each["line"]: each for each in found["sentences"] if each["lang"] == "en"}
    assert len(english) == 25 and found["stale"] == found["unquoted"] == found["vague"] == []
    assert [line for line, each in english.items() if not each["rules"]] == [6]
    assert {line: each["cases"] for line, each in english.items() if each["cases"]} == {
        19: ["no_chips"],
        **{line: ["bridge"] for line in (27, 28, 29)},
    }


def test_a_translation_has_the_rules_of_its_partners():
    chinese = Path("rulebook.zh-TW.md")
    edit(chinese, "\n## 連號", "\n未成年的玩家每回合可以額外擲骰子兩次。\n\n## 連號")
    edit(SPEC, "Give each player 11 chips.", "每位玩家拿取11枚籌碼")
    found = cross_reference(load(SPEC))
    [chips], [dropped], [tie] = found.at(ENGLISH, 11), found.at(ENGLISH, 19), found.find("若平手")
    assert (rule_names(chips), dropped.partners, found.stale) == (["var chips"], [], [])
    assert rule_names(tie) == ["ranking"] and "If players tie" in tie.partners[0].text
    assert [each.text[:3] for each in found.added] == ["未成年"]


def test_a_language_that_cannot_be_paired_is_only_noted():
    Path("ja.md").write_text("サイコロを振ります。")
    found = cross_reference(loads(f'{DICE}rulebook ja "ja.md"\n'))
    assert (found.aligned, found.added, len(found.notices)) == ([], [], 1)


def test_a_new_edition_makes_a_quote_stale():
    edit(ENGLISH, "return 9 of them", "return 8 of them")
    edit(ENGLISH, "Give each player 11 chips.", "Give **each**\n   player 11 chips.")
    [stale] = json.loads(run("rulebook", SPEC, "--json", code=1).stdout)["stale"]
    assert (stale["place"], stale["nearest"]["line"]) == ("no_thanks.rules:29", 9)
    text = run("rulebook", SPEC, code=1).stdout
    assert "1 is to do" in text and 'Nearest, at rulebook.en.md:9: "Shuffle' in text


def test_only_the_rulebook_command_needs_the_rulebook():
    ENGLISH.unlink()
    load(SPEC).validate()
    assert "no_thanks.rules:4" in run("rulebook", SPEC, code=2).stderr
    assert "names no rulebook" in run("rulebook", "ninja-taisen", code=2).stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('rulebook "book.md"', "needs its language"),
        ('rulebook en "book.md":\n    skip "x"', "expected `no`"),
        ('rulebook en "../book.md"', "outside the spec's folder"),
        ('rule other:\n    pass\n        source "x" by me', "expected `rulebook`"),
    ],
)
def test_mistakes(line, cause):
    with pytest.raises(InputError, match=cause):
        cross_reference(loads(f"{DICE}{line}\n"))


def test_a_new_spec_has_the_sentences_to_do():
    ENGLISH.write_text(ENGLISH.read_text() + '\nSay "a\\\\b" or {c} # twice.\n')
    run("new", "mine/game", "--from", ENGLISH, "--from", "rulebook.zh-TW.md")
    found = cross_reference(spec := load(path := Path("mine/game.rules")))
    spec.validate()
    assert found.languages == ("en", "zh-TW") and spec.warnings() == []
    assert [each.status for each in found.originals] == ["to_do"] * 26
    edit(path, "# source", "    source")
    assert {each.status for each in cross_reference(load(path)).originals} == {"untested"}
    ENGLISH.write_text("Another game has other rules.")
    assert "is another file" in run("new", "mine/other", "--from", ENGLISH, code=2).stderr
    assert "youngest" in Path("mine", ENGLISH).read_text()
