"""A query sheet is written, answered as people answer, and read back."""

import csv
import json
import shutil
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from xlsxwriter import Workbook

import cli
import variants
from reports import as_json, as_text, record_rulings, save_queries
from rulespec import Configuration, InputError, catalogue, load
from rulespec.tables import workbooks

HERE = Path(__file__).parent
SPEC, RULINGS = Path("toss.rules"), Path("toss.rulings.rules")
QUICK = {"games": 40, "engine": "reference", "jobs": 1}
QUESTION, CHOICES, STAKE, EXAMPLE, CHOICE, WORDS, AUTHOR, DATE, REFERENCE = range(3, 12)
TOSS = """\
game "Toss"
rulebook en "en.md"
rulebook zh-TW "zh.md"
players 2
var die: 1..6 = 1
var points[Player]: 0..9 = 0
var turn: Player = p1
phase throwing by turn:
    action throw:
        roll die
        points[turn] = die + (1 if bonus == high and die > 4 else 0)
        if die == 1 and low == nothing:
            points[turn] = 0
        if turn == p2:
            end
        turn = p2
ranking p by points[p]
ambiguity bonus "Is a five a high roll?":
    source "A high roll scores 1 more point."
    wording "Every roll scores its face."
    reading plain "No"
    reading high "Yes"
ambiguity low "=1+1, or <b>what</b> does a one score?":
    source "Each player rolls the die once"
    reading one "One point"
    reading nothing "Nothing"
case five "What does a five score?":
    about ambiguity bonus
    play throw with chance 5
    expect points[p1] == (6 if bonus == high else 5)
"""
FILES = {
    "toss.rules": TOSS,
    "en.md": "# Play\n1. Each player rolls the die once.\n2. A high roll scores 1 more point.\n",
    "zh.md": "# 進行\n1. 每位玩家擲骰子一次。\n2. 擲出高點數多得 1 分。\n",
    "toss.zh-TW.po": 'msgid "Is a five a high roll?"\nmsgstr "五算高點數嗎"\n\n'
    'msgid "Yes"\nmsgstr "算"\n',
}


def lay_out(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    lay_out(folder := tmp_path_factory.mktemp("sheet"))
    result = variants.ambiguities(load(folder / SPEC), budget=0, **QUICK)
    for name in ("queries.xlsx", "queries.html"):
        save_queries(result, folder / name)
    return result, folder / "queries.xlsx"


@pytest.fixture
def rows(written, tmp_path, monkeypatch):
    """The header, and the rows of `bonus` and `low`."""
    lay_out(tmp_path)
    monkeypatch.chdir(tmp_path)
    book = workbooks.Workbook(written[1].read_bytes(), written[1])
    header, *found = ([cell.text for cell in row] for row in book.rows("Questions"))
    return header, *sorted(found, key=lambda row: row[REFERENCE])


def answered(row, choice="", words="", by="Ann", on=date(2027, 1, 31)):
    return [*row[:CHOICE], choice, words, by, on, row[REFERENCE]]


def saved(*rows):
    options = {"default_date_format": "d/m/yy", "strings_to_formulas": False}
    with Workbook("back.xlsx", options) as book:
        sheet = book.add_worksheet()
        for y, row in enumerate(rows):
            sheet.write_row(y, 0, row)
    return "back.xlsx"


def read_back(*rows, **flags):
    return record_rulings(load(SPEC), saved(*rows), **flags)


def in_force(configuration=None):
    game = load(SPEC).game(configuration or Configuration())
    return [each.readings[each.chosen].name for each in game.ambiguities]


def said(name):
    [ambiguity] = (each for each in load(SPEC).game().ambiguities if each.name == name)
    return [(each.reading, each.answer, each.author, each.date) for each in ambiguity.rulings]


def faq(**configuration):
    result = variants.faq(load(SPEC), Configuration(**configuration), **QUICK)
    return {each["question"]: each for each in as_json(result)["entries"]}


def run(*arguments, code=0):
    result = CliRunner().invoke(cli.main, list(map(str, arguments)))
    assert result.exit_code == code, result.output
    return result


def test_a_row_has_all_that_the_publisher_needs(rows, written):
    _, bonus, low = rows
    assert bonus[1:5] == [
        "A high roll scores 1 more point.\n(Play, 2)",
        "擲出高點數多得 1 分。\n(進行, 2)",
        "Is a five a high roll?\n五算高點數嗎",
        "A. No\nB. Yes\n算",
    ]
    assert "With B: The readings differ in about" in bonus[STAKE] and "若採用 B" in bonus[STAKE]
    assert "Under the reading “Yes”" in bonus[EXAMPLE] and "玩家" in bonus[EXAMPLE]
    assert low[QUESTION].startswith("=1+1") and low[CHOICE:REFERENCE] == [""] * 4
    assert b"<f>" not in ZipFile(written[1]).read("xl/worksheets/sheet1.xml")
    page = written[1].with_suffix(".html").read_text(encoding="utf-8")
    assert "&lt;b&gt;what" in page and "<b>what" not in page and "擲出高點數" in page


@pytest.mark.slow
def test_a_report_shows_the_rulebook_and_the_rulings(rows):
    read_back(rows[0], answered(rows[1], "B"))
    Path("en.md").write_text(FILES["en.md"].replace("1 more", "2 more"))
    run("report", SPEC, "-o", "a.html", "--games", 40, "--engine", "reference", "--jobs", 1)
    page = Path("a.html").read_text(encoding="utf-8")
    assert "Nearest sentence: A high roll scores 2 more point." in page and "每位玩家" in page
    assert "<code>action throw</code>" in page and "ruled by Ann on 2027-01-31" in page


def test_ambiguities_speaks_the_language(written):
    text = as_text(written[0], lang="zh-TW")
    assert "bonus=high: 五算高點數嗎" in text and "值得詢問出版社的問題" in text
    assert "Here they part" not in text and "Here they part" in as_text(written[0])


def test_a_sheet_that_may_hold_answers_is_never_replaced(rows):
    before = Path(saved(*rows)).read_bytes()
    assert "may hold answers" in run("ambiguities", SPEC, "-o", "back.xlsx", code=2).stderr
    assert Path("back.xlsx").read_bytes() == before


@pytest.mark.parametrize(
    ("choice", "words", "reading", "kept"),
    [
        *((each, "", "high", "") for each in ("B", "b)", "\uff22", "yes", "算。", "B. Yes")),
        ("", "B", "high", ""),
        ("B", "Five is high.", "high", "Five is high."),
        *((each, "", "", each) for each in ("not B", "B?", "Yes?", "Yes, but", "A/B", "C", "2")),
        ("A", "Yes", "", "No. Yes"),
    ],
)
def test_only_a_plain_choice_is_put_in_force(rows, choice, words, reading, kept):
    header, bonus, _ = rows
    read_back(header, answered(bonus, choice, words))
    assert said("bonus") == [(reading, kept, "Ann", "2027-01-31")]
    assert in_force() == [reading or "plain", "one"]


def test_letters_keep_their_meaning_when_the_sheet_and_the_spec_are_rearranged(rows):
    header, bonus, low = rows
    SPEC.write_text(
        TOSS.replace('    reading plain "No"\n', "").replace(
            '"Yes"', '"Yes"\n    reading plain "No"'
        )
    )
    one, other = answered(bonus, "A"), answered(low, "B")
    one[REFERENCE], other[REFERENCE] = other[REFERENCE], one[REFERENCE]
    found = read_back(other[::-1], [], header[::-1], one[::-1])
    assert in_force() == ["plain", "nothing"] and len(found.changes) == 2


def test_an_answer_stays_text(rows):
    header, bonus, _ = rows
    words = 'C:\\ "x" {y} # z\r\nplayers 9\n=SUM(A1) \\'
    read_back(header, answered(bonus, "", words, by='" on "x', on="soon\nend"))
    assert said("bonus") == [("", " ".join(words.split()), '" on "x', "soon end")]
    assert load(SPEC).player_counts() == range(2, 3)


def test_nothing_is_lost_overwritten_or_repeated(rows):
    header, bonus, low = rows
    solo = answered(["", "", "", "Can one play alone?", *[""] * 8], words="Not yet.")
    table = [*header, "Notes"], [*answered(bonus, "B"), "asked\nBob"], low, solo, ["", "Thanks!"]
    dry = read_back(*table, dry_run=True)
    assert (len(dry.added), dry.blank, RULINGS.exists(), SPEC.read_text()) == (3, 1, False, TOSS)
    read_back(*table)
    assert all(each in RULINGS.read_text() for each in ("# Notes: asked\n# Bob", "# Thanks!"))
    RULINGS.write_text(edited := RULINGS.read_text().replace("= high", "= plain"))
    assert read_back(*table).added == () and RULINGS.read_text() == edited
    assert SPEC.read_text() == f'{TOSS}\ninclude "toss.rulings.rules"\n'
    assert faq()["Can one play alone?"]["answer"] == "Not yet."


def test_the_latest_choice_counts_and_a_dispute_decides_nothing(rows):
    header, bonus, low = rows
    found = read_back(
        header, answered(bonus, "B"), answered(low, "A"), answered(low, "B", by="Bob")
    )
    assert in_force() == ["high", "one"] and "choose differently" in found.warnings[0].cause
    assert [each[:3] for each in said("low")] == [("", "One point", "Ann"), ("", "Nothing", "Bob")]
    older = read_back(header, answered(bonus, "A", on=date(2026, 5, 1)))
    assert in_force()[0] == "high" and "A later ruling keeps high" in as_text(older)
    read_back(header, answered(bonus, "A", by="", on=""), by="Cy", on="2027-02-01")
    assert in_force()[0] == "plain" and said("bonus")[-1] == ("plain", "", "Cy", "2027-02-01")


def test_the_doubts_are_settled_in_the_faq(rows):
    header, bonus, low = rows
    assert faq()["What does a five score?"]["standing"][0] == "reading"
    read_back(header, answered(bonus, "B", "Five is high"), answered(low, words="Roll again."))
    entries = faq()
    settled, in_words = entries["Is a five a high roll?"], entries[low[QUESTION]]
    assert (settled["answer"], settled["readings"]) == ("Yes. Five is high.", [])
    assert settled["standing"] == ["ruled"] and settled["rulings"][0]["on"] == "2027-01-31"
    assert settled["wording"] is None, "it was written for the other reading"
    assert "still follow our reading: One point" in in_words["answer"]
    assert entries["What does a five score?"]["standing"][0] == "ruled"
    overruled = faq(readings={"bonus": "plain"})["Is a five a high roll?"]
    assert (overruled["answer"], overruled["standing"]) == ("No.", ["reading"])
    result = variants.ambiguities(load(SPEC), budget=0, **QUICK)
    save_queries(result, "more.xlsx")
    assert result.questions == () and not Path("more.xlsx").exists()


def test_a_question_that_the_spec_does_not_declare_waits_for_its_ambiguity(rows):
    header, _, low = rows
    start, end = TOSS.index("ambiguity low"), TOSS.index("case five")
    SPEC.write_text((TOSS[:start] + TOSS[end:]).replace(" and low == nothing", ""))
    read_back(header, answered(low, "B"))
    assert faq()[low[QUESTION]]["answer"] == "Nothing."
    SPEC.write_text(f'{TOSS}include "{RULINGS}"\n')
    assert in_force() == ["plain", "nothing"]


@pytest.mark.parametrize(("codec", "ending"), [("utf-16", "\r\n"), ("cp950", "\n")])
def test_the_spec_keeps_its_encoding(rows, codec, ending):
    text = f"{TOSS}# 每位玩家輪流擲骰子並且計算分數".replace("\n", ending)
    SPEC.write_bytes(before := text.encode(codec))
    read_back(rows[0], answered(rows[1], "B"))
    assert SPEC.read_bytes().startswith(before) and in_force()[0] == "high"


def test_a_csv_file_gives_the_same(rows):
    header, bonus, _ = rows
    with open("back.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, answered(bonus, "B", "'-1 for us")])
    found = json.loads(run("rulings", SPEC, "back.csv", "--json").stdout)
    assert found["changes"] == [{"name": "bonus", "old": "plain", "new": "high"}]
    assert said("bonus") == [("high", "-1 for us", "Ann", "2027-01-31")]


@pytest.mark.parametrize("name", ["libreoffice.xlsx", "libreoffice.ods"])
def test_a_sheet_as_libreoffice_saved_it(rows, name):
    record_rulings(load(SPEC), HERE / name)
    assert said("bonus") == [("high", "五算高點數。 Six too.", "陳小姐", "2027-01-31")]
    assert said("low") == [("", "-1", "Ann", "2027-02-01")]


def test_a_shipped_game_gets_a_variant(rows):
    spec = load("ninja-taisen")
    doubt, before = spec.game().ambiguities[0], spec.path.read_bytes()
    for reading in doubt.readings[:2]:
        table = ["Question", "Choices", "Your choice"], [doubt.question, f"A. {reading.text}", "A"]
        found = record_rulings(spec, saved(*table))
    assert spec.game(Configuration(variants=[found.file])).ambiguities[0].chosen == 1
    assert catalogue.locate("ninja-taisen").read_bytes() == before


def test_bad_input_writes_nothing(rows):
    header, bonus, _ = rows
    shutil.copy(HERE.parents[2] / "examples" / "crow_toss.rules", "crows.rules")
    sheet = saved(header, answered(bonus, "B"))
    assert "written for `toss`" in run("rulings", "crows.rules", sheet, code=2).stderr
    assert "no query sheet" in run("rulings", SPEC, "en.md", code=2).stderr
    assert "not a plain date" in run("rulings", SPEC, sheet, "--on", "1/2/2027", code=2).stderr
    assert not list(Path().glob("*.rulings.rules"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ruling bonnus = high", "did you mean `bonus`"),
        ("ruling bonus = hihg", "did you mean `high`"),
        ('ruling bonus by "Ann"', "has no reading and no answer"),
    ],
)
def test_mistakes_in_a_ruling(rows, line, cause):
    SPEC.write_text(f"{TOSS}{line}\n")
    with pytest.raises(InputError, match=cause):
        load(SPEC).game()
