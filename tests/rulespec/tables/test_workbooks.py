"""Tables in .xlsx and .ods files."""

import datetime
import pickle
import zipfile
from contextlib import contextmanager

import pytest
import xlsxwriter

from rulespec import InputError, limits, loads
from tests.support.snippets import Play

SPEC = """
players 2
enum Suit: hearts, spades
pieces Card(points: -99..99 = 0, suit: Suit = hearts, wild: bool = false) from {}
phase only:
    for c in Card:
        say "{{c}} {{c.copies}} {{c.points}} {{c.suit}} {{c.wild}}"
    goto only
"""
ROWS = [
    ["Name", "Copies", "Points", "Suit", "Wild"],
    ["cow", 3, -2, "spades", True],
    ["烏鴉", "4", (0.1 + 0.2) * 10, "spades", False],
]
CARDS = ["cow 3 -2 spades true", "烏鴉 4 3 spades false"]


def fill(sheet, rows=ROWS, top=0, left=0):
    for y, row in enumerate(rows):
        sheet.write_row(top + y, left, row)
    return sheet


@contextmanager
def workbook(folder):
    with xlsxwriter.Workbook(folder / "cards.xlsx") as book:
        yield book, fill(book.add_worksheet("Cards"))


def read(folder, source='"cards.xlsx"'):
    spec = loads(SPEC.format(source), path=folder / "s.rules")
    return Play(spec.game()).take().told(), [each.cause for each in spec.input_warnings()]


def refusal(folder, source='"cards.xlsx"'):
    with pytest.raises(InputError) as raised:
        read(folder, source)
    (found,) = raised.value.diagnostics
    return str(found)


@pytest.mark.parametrize(
    ("formula", "kept"),
    [("=SUM(B2:B3)", []), ("=MAX($B$2:$B$3)", []), ("=SUM(G2:G3)", ["Deck 7 2 hearts false"])],
)
def test_a_row_that_sums_up_its_own_columns_is_left_out(tmp_path, formula, kept):
    with workbook(tmp_path) as (_, sheet):
        sheet.write("A4", "Deck")
        sheet.write_formula("B4", formula, None, 7)
        sheet.write_formula("C4", "=AVERAGE(C2:C3)", None, 2)
    kinds, (warning,) = read(tmp_path)
    assert kinds == CARDS + kept
    assert ("could be a total" if kept else "left out") in warning


HARMLESS = {
    "plain": lambda book, sheet: None,
    "formula": lambda book, sheet: sheet.write_formula("B2", "=1+2", None, 3),
    "hidden row": lambda book, sheet: sheet.set_row(1, options={"hidden": True}),
    "empty sheet": lambda book, sheet: book.add_worksheet(),
    "comment": lambda book, sheet: sheet.write_comment("B2", "Was 2"),
    "format far away": lambda book, sheet: sheet.write_blank("XFD99999", "", book.add_format()),
    "merged down": lambda book, sheet: sheet.merge_range("D2:D3", "spades"),
    "error in notes": lambda book, sheet: (
        sheet.write("F1", "Notes"),
        sheet.write_formula("F2", "=1/0", None, "#DIV/0!"),
    ),
}


@pytest.mark.parametrize("change", HARMLESS)
def test_a_workbook_gives_its_values(tmp_path, change):
    with workbook(tmp_path) as (book, sheet):
        HARMLESS[change](book, sheet)
    assert read(tmp_path) == (CARDS, [])


def test_a_title_a_heading_and_a_total_are_no_kinds(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "cards.xlsx") as book:
        sheet = fill(book.add_worksheet(), [*ROWS[:2], [], ROWS[2], ["Total", "=SUM(C4:C6)"]], 2, 1)
        sheet.merge_range("B1:F1", "Cards v2")
        sheet.merge_range("B5:F5", "Birds")
    cards, (heading, total) = read(tmp_path)
    assert cards == CARDS and "as a heading" in heading and "sums up" in total


@pytest.mark.parametrize(
    ("value", "style", "cause"),
    [
        (2.5, "0", "only whole numbers"),
        (0.5, "0%", "only whole numbers"),
        (datetime.date(2024, 1, 2), "m-d", "a date"),
        (100, "0", "outside -99..99"),
        ("=1/0|#DIV/0!", "0", "this cell is `#DIV/0!`"),
        ("=1+1|", "0", "saved without its value"),
        ("=1+1", "0", "saved without its value"),
        ("lots", "0", "nothing called `lots`"),
    ],
)
def test_a_bad_cell_is_refused_by_sheet_row_and_column(tmp_path, value, style, cause):
    with workbook(tmp_path) as (book, sheet):
        value, *stored = value.split("|") if isinstance(value, str) else [value]
        sheet.write("C3", value, book.add_format({"num_format": style}), *stored)
    found = refusal(tmp_path)
    assert 'cards.xlsx, sheet "Cards", row 3, column C: ' in found and cause in found


def test_copies_that_are_merged_down_are_refused(tmp_path):
    with workbook(tmp_path) as (_, sheet):
        sheet.merge_range("B2:B3", 6)
    assert "merged down" in refusal(tmp_path)


def test_one_of_several_tables_must_be_named(tmp_path):
    with workbook(tmp_path) as (book, _):
        fill(book.add_worksheet("Promos"), ROWS[:2])
    assert "`Cards`, `Promos`" in refusal(tmp_path)
    assert read(tmp_path, '"cards.xlsx" sheet "promos"') == (CARDS[:1], [])
    assert read(tmp_path, '"cards.xlsx" sheet "Cards" if players == 2 else "Promos"')[0] == CARDS
    assert "did you mean `Promos`?" in refusal(tmp_path, '"cards.xlsx" sheet "Promo"')


def test_sheets_that_are_not_read_are_named(tmp_path):
    with workbook(tmp_path) as (book, _):
        fill(book.add_worksheet("Old"), ROWS[:2]).hide()
        book.add_worksheet("Ideas").write("A1", "More crows")
    assert read(tmp_path) == (CARDS, ["only the sheet `Cards` is read, and not `Old`, `Ideas`"])
    assert read(tmp_path, '"cards.xlsx" sheet "Old"') == (CARDS[:1], [])


def test_a_sheet_or_an_encoding_that_cannot_apply_is_refused(tmp_path):
    with workbook(tmp_path):
        (tmp_path / "cards.csv").write_text("name\ncow")
    assert "has no sheets" in refusal(tmp_path, '"cards.csv" sheet "Cards"')
    assert "needs no encoding" in refusal(tmp_path, '"cards.xlsx" encoding "gbk"')


def test_a_workbook_is_among_the_files_of_a_spec_and_its_game_needs_it_no_more(tmp_path):
    with workbook(tmp_path):
        spec = loads(SPEC.format('"cards.xlsx"'), path=tmp_path / "s.rules")
    sent = pickle.dumps(spec.game())
    assert tmp_path / "cards.xlsx" in spec.files
    (tmp_path / "cards.xlsx").unlink()
    assert Play(pickle.loads(sent)).take().told() == CARDS


def test_what_is_too_large_is_refused_before_it_is_read(tmp_path):
    with workbook(tmp_path) as (_, sheet):
        sheet.write("XFD1048576", "stray")
    assert "reaches XFD1048576" in refusal(tmp_path)
    with zipfile.ZipFile(tmp_path / "cards.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", b" " * limits.WORKBOOK_XML_BYTES)
    assert "once unpacked" in refusal(tmp_path)


def test_pictures_may_make_a_workbook_larger_than_a_text(tmp_path):
    with workbook(tmp_path):
        pass
    with zipfile.ZipFile(tmp_path / "cards.xlsx", "a") as archive:
        archive.writestr("xl/media/cow.png", bytes(limits.FILE_BYTES))
    assert read(tmp_path) == (CARDS, [])


def test_a_damaged_workbook_is_refused_or_read_rightly(tmp_path):
    with workbook(tmp_path):
        path = tmp_path / "cards.xlsx"
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2])
    assert "damaged" in refusal(tmp_path)
    for at in range(4, len(data), 97):
        path.write_bytes(data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :])
        try:
            assert read(tmp_path) == (CARDS, [])
        except InputError as problem:
            assert "damaged" in str(problem) or "once unpacked" in str(problem)


def ods(folder, *rows):
    """`rows` are the XML of each row's cells, below the header."""
    header = "".join(map(word, ROWS[0]))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in (header, *rows))
    blank = '<table:table-cell table:number-columns-repeated="1024"/>'
    spaces = (f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    with zipfile.ZipFile(folder / "cards.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            f'<table:table table:name="Cards">{body}'
            f'<table:table-row table:number-rows-repeated="1048000">{blank}</table:table-row>'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )


def word(text, more=""):
    shown = f"<text:p>{text}</text:p>"
    return f'<table:table-cell office:value-type="string" {more}>{shown}</table:table-cell>'


def number(value, times):
    return (
        f'<table:table-cell office:value-type="float" office:value="{value}" '
        f'table:number-columns-repeated="{times}"/>'
    )


def test_an_open_document_gives_its_values(tmp_path):
    spades = word("spades", 'table:number-rows-spanned="2"')
    covered = "<table:covered-table-cell/>"
    ods(tmp_path, word("cow") + number(3, 2) + spades, word("pig") + number(2, 2) + covered)
    assert read(tmp_path, '"cards.ods"') == (["cow 3 3 spades false", "pig 2 2 spades false"], [])


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (
            word("#REF!", 'office:string-value="" calcext:value-type="error"'),
            "row 2, column D: this cell is `#REF!`",
        ),
        ('<table:table-cell table:formula="of:=1"/>', "row 2, column D: this formula was saved"),
        (number(1, 10**9), "too many cells"),
    ],
)
def test_an_open_document_is_refused_for_the_same_causes(tmp_path, cells, cause):
    ods(tmp_path, word("cow") + number(3, 2) + cells)
    assert cause in refusal(tmp_path, '"cards.ods"')
