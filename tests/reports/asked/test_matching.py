import csv
import io
import json

import docx
import pytest
import xlsxwriter
from click.testing import CliRunner

import cli
from reports import as_json, as_text, find_answers
from reports.asked.files import read_questions
from rulespec import InputError, limits, load
from variants import faq

GAME = """
game "Orchard"
players 2
var coins[Player]: 0..9 = 0
phase picking by p1:
    action pick:
        coins[p1] = 3
        end
case pears "How much is a pear worth?":
    answer "Three coins."
    play pick
case ladder "May I move the ladder twice in a turn?":
    answer "No, only once."
    play pick
case basket "What happens when my basket is full?":
    answer "Extra fruit is discarded."
    play pick
"""
CATALOGUE = """
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: zh-TW\\n"

msgid "May I move the ladder twice in a turn?"
msgstr "同一回合可以移動梯子兩次嗎"
"""
ASKED = ["how much are pears worth", "Can ladders be moved 2 times?", "Is there a solo mode?"]
FEW = ["--games", "4", "--engine", "reference", "--jobs", "1"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "orchard.rules").write_text(GAME)
    (tmp_path / "asked.txt").write_text("\n".join(ASKED))
    return tmp_path


def answered(file="asked.txt"):
    found = faq(load("orchard.rules"), games=4, engine="reference", jobs=1)
    return find_answers(found, file)


def best(result):
    return [each.entries[0].id if each.entries else None for each in result.matches]


def test_each_question_gets_its_entry_or_none(folder):
    result = answered()
    assert best(result) == ["case-pears", "case-ladder", None]
    assert [each["verdict"] for each in as_json(result)["questions"]] == [
        "likely",
        "likely",
        "none",
    ]
    assert "has no entry for 1" in as_text(result) and "Three coins." in as_text(result)


def test_a_question_is_sought_in_its_own_language(folder):
    (folder / "asked.txt").write_text(
        "梯子一回合能動兩次嗎\n梯子可以移动两次吗\n" + ASKED[0], "utf-8"
    )
    assert "no catalogue for zh" in answered().notices[0]
    (folder / "orchard.zh-TW.po").write_text(CATALOGUE, "utf-8")
    result = answered()
    assert best(result) == ["case-ladder", "case-ladder", "case-pears"]
    assert "梯子" in result.matches[0].entries[0].question and not result.notices


def test_the_editor_s_words_are_searched_and_a_hidden_entry_is_marked(folder):
    edits = 'format = 1\n[entry.case-basket]\nquestion = "Is there a solo mode?"\nhide = true\n'
    (folder / "orchard.faq.toml").write_text(edits)
    result = answered()
    assert best(result)[2] == "case-basket"
    assert "case-basket (not in the players' edition)" in as_text(result)


def as_docx(path):
    document = docx.Document()
    document.add_heading("From the forum")
    for each in ASKED:
        document.add_paragraph(each, style="List Number")
    document.save(path)


def as_xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Who", "Question", "Notes"])
        for row, each in enumerate(ASKED, start=1):
            sheet.write_row(row, 0, ["a player", each, "Really? " * 9])


def as_lines(form, encoding="utf-8", start=""):
    text = start + "".join(form.format(n=n, text=each) for n, each in enumerate(ASKED, start=1))
    return lambda path: path.write_bytes(text.encode(encoding))


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.txt", as_lines("{text}\r\n\r\n", "utf-16")),
        ("a.txt", as_lines("Q{n}:  {text} \r", "utf-8-sig")),
        ("a.md", as_lines("{n}. {text}\n", start="# Questions\n\n---\n")),
        ("a.md", as_lines("- {text}\n")),
        ("a.csv", as_lines('2027-01-0{n};"{text}"\n')),
        ("a.csv", as_lines("{text}\n", start="Questions\n")),
        ("a.docx", as_docx),
        ("a.xlsx", as_xlsx),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_questions(tmp_path, name, write):
    write(tmp_path / name)
    assert [each.text for each in read_questions(tmp_path / name, [])] == ASKED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n 1.\n", "no questions"),
        ("Why?\n" * (limits.QUESTIONS + 1), "too many questions"),
        ("a" * (limits.SENTENCE_CHARACTERS + 1), "too many characters"),
    ],
    ids=["empty", "many", "long"],
)
def test_a_file_that_is_no_list_of_questions_is_refused(tmp_path, text, cause):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_questions(tmp_path / "a.txt", [])


def test_the_command_keeps_a_question_as_text(folder):
    (folder / "asked.txt").write_text("=HYPERLINK(pears)")
    line = ["answers", "orchard.rules", "asked.txt", *FEW]
    (row,) = csv.DictReader(io.StringIO(CliRunner().invoke(cli.main, [*line, "--csv"]).stdout))
    assert not row["question"].startswith("=") and row["id"] == "case-pears"
    told = json.loads(CliRunner().invoke(cli.main, [*line, "--json"]).stdout)
    assert told["format"] == 1 and told["questions"][0]["question"] == "=HYPERLINK(pears)"
