"""The players' edition, in each format."""

import re
from pathlib import Path

import docx
import pytest

import variants
from reports import as_html, as_json, as_text, save_faq
from rulespec import Configuration, load, loads
from tests.support.stalls import STALL, change, entries, faq, run

SECOND = "situation-i-sell-second-card-221c"
NASTY = "<b>*x*</b> \\u001b"


@pytest.fixture(autouse=True)
def stall(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("stall.rules").write_text(STALL)


@pytest.fixture(scope="module")
def gathered(tmp_path_factory):
    """Its path is relative, so each test's editor's file is found."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("stall"))
        Path("stall.rules").write_text(STALL)
        return variants.faq(load("stall.rules"), games=12, engine="reference", jobs=1)


def edit(text):
    Path("stall.faq.toml").write_text(text, "utf-8")


def printed(result, **more):
    return {each["id"]: each for each in as_json(result, edition="players", **more)["entries"]}


def test_topics_follow_the_play_and_each_answer_has_its_rule(gathered):
    found = printed(gathered)
    topics = list(dict.fromkeys(each["topic"] for each in found.values()))
    assert topics[0] == found["case-dealt"]["topic"] == "Setting up"
    assert topics[-1] == found["case-richest"]["topic"] == "Ending and winning"
    assert found["case-pear"]["topic"] == found[SECOND]["topic"] == "Selling"
    assert found["case-pear"]["note"] == "See “Selling 2”."
    assert found["case-resting"]["note"] == "Unofficial ruling. See page 4."
    text = as_text(gathered, edition="players")
    assert not re.findall(r"random|program|prove|\bspec\b|Example|[Ll]idded", text)


def test_a_footnote_holds_no_working_notes():
    change("stall.rules", '"You may rest." at "page 4"', '"Two previews disagree."')
    change("stall.rules", '"Set-up"', '"Set-up; Dealing"')
    change(
        "stall.rules", '    answer "Nothing."\n', '    answer "Nothing."\n    assumed "a guess"\n'
    )
    found = printed(variants.faq(load("stall.rules"), games=12, engine="reference", jobs=1))
    assert found["case-resting"]["note"] == "Unofficial ruling."
    assert found["case-dealt"]["note"] == "See “Set-up” and “Dealing”."


def test_a_doubt_that_a_case_asks_is_printed_once(gathered):
    assert "ambiguity-rest_pay" not in printed(gathered)
    assert "Left out, since another entry asks the same." in as_text(gathered)
    edit("[entry.case-resting]\nhide = true")
    assert {"ambiguity-rest_pay", "case-resting"} & set(printed(gathered)) == {"ambiguity-rest_pay"}


def test_ids_outlive_seeds_languages_and_moved_lines(gathered):
    before = {each["id"] for each in as_json(gathered)["entries"]}
    assert len(before) == len(gathered.entries) and SECOND in before
    assert all(re.fullmatch(r"[\w-]+", each, re.ASCII) for each in before)
    change("stall.rules", "phase dealing:", "\n\n# The deal\nphase dealing:")
    change("stall.rules", "I sell the second card", "I sell the Second card!")
    after = set(entries("--seed", "3", "--lang", "zh-TW"))
    written = {each for each in before if each.startswith(("case", "ambiguity", "situation"))}
    assert len(written) == 6 and written <= after


def test_the_editor_groups_orders_and_rewrites(gathered):
    edit(f'''
        [[topic]]
        title = "Money"
        entries = ["{SECOND}", "case-resting", "case-pear"]
        [entry.case-pear]
        question = "And a pear?"
        answer = """Two
            coins, always."""
        example = true
    ''')
    found = printed(gathered)
    money = [name for name, each in found.items() if each["topic"] == "Money"]
    assert money[:3] == [SECOND, "case-resting", "case-pear"]
    assert next(iter(found.values()))["topic"] == "Setting up"
    pear = found["case-pear"]
    assert (pear["question"], pear["answer"]) == ("And a pear?", "Two coins, always.")
    assert (pear["written_by"], found[SECOND]["written_by"]) == ("editor", "author")
    assert pear["example"] == (
        "Player 1's hand: pear. Player 1 chooses to sell pear. Player 1's coins: 0, and then 2."
    )
    (evidence,) = (each for each in as_json(gathered)["entries"] if each["id"] == "case-pear")
    assert evidence["original"] == {"question": "What does a pear pay?", "answer": "Two coins."}


def test_an_introduction_heads_the_players_edition_in_its_language(gathered):
    assert as_json(gathered, edition="players")["introduction"] is None
    edit('introduction = """\nFrom the\nforum."""')
    assert "From the forum. Where the rules leave" in as_text(gathered, edition="players")
    run("translate", "stall.rules", "--lang", "de")
    change("stall.de.po", 'forum."\nmsgstr ""', 'forum."\nmsgstr "Aus dem Forum."')
    assert as_json(gathered, edition="players", lang="de")["introduction"] == "Aus dem Forum."


@pytest.mark.slow
def test_the_editors_texts_are_translated(gathered):
    edit('[[topic]]\ntitle = "Money"\nentries = ["case-pear"]\n[entry.case-pear]\nanswer = "2."')
    run("translate", "stall.rules", "--lang", "de")
    change("stall.de.po", 'msgid "Money"\nmsgstr ""', 'msgid "Money"\nmsgstr "Geld"')
    change("stall.de.po", 'msgid "2."\nmsgstr ""', 'msgid "2."\nmsgstr "Zwei."')
    pear = printed(gathered, lang="de")["case-pear"]
    assert (pear["topic"], pear["answer"]) == ("Geld", "Zwei.")


@pytest.mark.parametrize("edition", ["players", "editors"])
def test_word_gets_real_headings_and_the_language(gathered, edition):
    edit(f'[entry.case-pear]\nanswer = "兩枚 {NASTY}"')
    save_faq(gathered, "faq.docx", lang="zh-TW", edition=edition)
    file = docx.Document("faq.docx")
    styles = {each.text: each.style.name for each in file.paragraphs}
    assert styles["Stall：常見問答"] == "Title" and "Heading 1" in styles.values()  # noqa: RUF001
    assert styles["What does a pear pay?"] == "Heading 2"
    assert styles[r"兩枚 <b>*x*</b> \x1b"] == "Normal"
    xml = file.styles.element.xml
    assert 'w:eastAsia="zh-TW"' in xml and 'w:eastAsia="Microsoft JhengHei"' in xml
    assert "eastAsiaTheme" not in xml


@pytest.mark.parametrize("edition", ["players", "editors"])
def test_a_page_has_anchors_and_keeps_text_as_text(gathered, edition):
    edit(f'[entry.case-pear]\nanswer = "{NASTY}"')
    page = as_html(gathered, edition=edition)
    assert 'id="case-pear"' in page and "&lt;b&gt;*x*&lt;/b&gt;" in page and "\x1b" not in page


def test_a_wrong_name_is_refused_before_any_work():
    assert ".md or .html or .docx" in faq("-o", "faq.pdf", code=2).stderr
    assert "end it in .toml" in faq("--update", "--edits", "stall.rules", code=2).stderr
    assert "there is no file" in faq("--edits", "other.toml", code=2).stderr


@pytest.mark.parametrize("players", [None, 3])
def test_a_faq_for_one_player_count_says_so(players):
    spec = loads("players 2..3\nphase only by p1:\n    action stop: end")
    found = variants.faq(spec, Configuration(players=players), games=2, engine="reference", jobs=1)
    assert ("- 3 players" in as_text(found, edition="players")) == bool(players)


def test_answers_that_nobody_has_read_are_named_until_approved():
    assert "read them before you print" in faq("--edition", "players").stderr
    assert "read them" not in faq("--edition", "players", "--approve", "all").stderr
