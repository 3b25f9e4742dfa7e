"""Rows and columns of a table, and lines of a map, that may not be what they seem."""

import pytest

from rulespec import InputError, loads
from tests.support.snippets import Play

SPEC = """
players 2
pieces Card(points: -99..99 = 0) from "cards.csv"
phase only:
    for c in Card:
        say "{c} {c.copies} {c.points}"
    goto only
invariant uses_a_built_in: sum(c.copies for c in Card) > 0
"""
HEAD, ROWS = "name,copies,points\n", "ace,4,3\nking,2,1\n"
TWO = ["ace 4 3", "king 2 1"]


def read(folder, table, spec=SPEC):
    """The kinds, and each warning's line and cause."""
    (folder / "cards.csv").write_text(table, encoding="utf-8")
    loaded = loads(spec, path=folder / "spec.rules")
    told = Play(loaded.game()).take().told()
    return told, [f"{each.span.line}: {each.cause}" for each in loaded.input_warnings()]


def assert_warned(found, *parts):
    assert len(found) == len(parts), found
    assert all(part in warning for part, warning in zip(parts, found, strict=True)), found


@pytest.mark.parametrize("first", ["notes", "label", "assumed"])
def test_a_row_whose_free_text_starts_with_a_hash_is_read(tmp_path, first):
    table = f"{first},{HEAD}# of these was doubled,ace,4,3\n,king,2,1\n"
    kinds, warnings = read(tmp_path, table)
    assert kinds == TWO
    assert_warned(warnings, "2: `ace` is read as a kind")


@pytest.mark.parametrize(
    "table",
    [
        f"# My cards\n{HEAD}# The best, and the rest\n{ROWS}# The end",
        f"# Columns: id, name, copies, points, label\n{HEAD}{ROWS}",
        f"notes,{HEAD}# A comment\n,ace,4,3\n,king,2,1\n",
        "# of copies,name,points\n4,ace,3\n2,king,1\n",
        "# A comment\n" * 60 + HEAD + ROWS,
    ],
)
def test_comments_are_passed_over_in_silence(tmp_path, table):
    assert read(tmp_path, table) == (TWO, [])


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        (f"{HEAD}# queen,1,2\n{ROWS}", "2: this row is left out as a comment"),
        (f"id,{HEAD}1,# queen,1,2\n2,ace,4,3\n3,king,2,1", "2: this row is left out as a comment"),
        (f"notes,{HEAD}# a,b,c,d\n,ace,4,3\n,king,2,1", "2: this row is left out as a comment"),
        (f"queen,1,2\n{HEAD}{ROWS}", "1: this row is above the header"),
        (f"notes,{HEAD},ace,4,3\nto do,,,\n,king,2,1", "3: this row has no name"),
    ],
)
def test_what_could_be_a_kind_is_not_left_out_in_silence(tmp_path, table, warning):
    kinds, warnings = read(tmp_path, table)
    assert kinds == TWO
    assert_warned(warnings, warning)


TOTALS = ["Total cards", "TOTAL:", "Subtotal", "Summe", "Sum", "合计", "總數", "Total monsters", ""]
TOTALS += ["Ergebnis", "Gesamtergebnis", "Total général", "汇总", "総枚数"]


@pytest.mark.parametrize("numbers", ["6,4", "6,14", "6,"])
@pytest.mark.parametrize("name", TOTALS)
def test_a_total_is_left_out_with_a_warning(tmp_path, name, numbers):
    kinds, warnings = read(tmp_path, f"{HEAD}{ROWS}{name},{numbers}\n")
    assert kinds == TWO
    assert_warned(warnings, "4: this row is left out")


def test_subtotals_and_totals_are_found_wherever_they_stand(tmp_path):
    table = f"{HEAD}{ROWS}Court total,6,4\ntwo,5,2\nSubtotal,5,2\nGrand total,11,2.5\n"
    kinds, warnings = read(tmp_path, table)
    assert kinds == [*TWO, "two 5 2"]
    assert_warned(warnings, "4: this row", "6: this row", "7: this row")
    assert read(tmp_path, f"{HEAD}Total,6,4\n{ROWS}")[0] == TWO


@pytest.mark.parametrize("rows", ["Total cards,5,4", "Total,0,", "Subtotal,5,4\ntwo,1,1"])
def test_a_total_that_is_out_of_date_is_refused(tmp_path, rows):
    with pytest.raises(InputError, match="looks like a total"):
        read(tmp_path, f"{HEAD}{ROWS}{rows}\n")


@pytest.mark.parametrize(
    ("row", "is_warned"),
    [
        ("Total eclipse,1,5", False),
        ("Total eclipse,6,5", True),
        ("Summoner,6,5", False),
        ("sum,1,5", True),
        ("dragon,6,4", True),
    ],
)
def test_a_kind_that_is_like_a_total_stays(tmp_path, row, is_warned):
    kinds, warnings = read(tmp_path, f"{HEAD}{ROWS}{row}\n")
    assert kinds == [*TWO, row.replace(" ", "_").replace(",", " ")]
    assert_warned(warnings, *["could be a total"] * is_warned)


@pytest.mark.parametrize("name", ["Total_war", "Somme", "sum"])
def test_a_kind_amid_the_rows_stays_though_its_numbers_add_up(tmp_path, name):
    kinds, warnings = read(tmp_path, f"{HEAD}{ROWS}{name},6,4\ntwo,1,2\n")
    assert kinds == [*TWO, f"{name} 6 4", "two 1 2"]
    assert_warned(warnings, "could be a total")


@pytest.mark.parametrize("name", ["Total_War", "Guerra_total"])
def test_a_last_kind_stays_though_its_small_numbers_add_up(tmp_path, name):
    kinds, warnings = read(tmp_path, f"{HEAD}copper,1,1\nsilver,1,1\n{name},2,2\n")
    assert kinds[2:] == [f"{name} 2 2"]
    assert_warned(warnings, "could be a total")


def test_statistics_are_left_out_only_below_a_total(tmp_path):
    kinds, warnings = read(tmp_path, f"{HEAD}{ROWS}Total,6,4\nAverage,3,2.0\nMax,4,3\n")
    assert kinds == TWO
    assert_warned(warnings, "4: this row", "5: this row", "6: this row")
    kinds, warnings = read(tmp_path, f"{HEAD}{ROWS}Max,4,3\n")
    assert kinds == [*TWO, "Max 4 3"]
    assert_warned(warnings, "4: `Max` is read as a kind")
    kinds, warnings = read(tmp_path, f"{HEAD}{ROWS}Total,6,4\nUnique,2,\n")
    assert kinds == [*TWO, "Unique 2 0"]
    assert_warned(warnings, "4: this row", "below a total")


@pytest.mark.parametrize(
    ("rows", "is_warned"),
    [
        ('ace,4,3,"\nking,2,1,"', True),
        ('ace,4,3,"big\nking,2,1\nimp,3,1,a 6" one', True),
        ('ace, 4, 3, "big\nking, 2, 1, a 6" one', True),
        ('ace,4,3,"Draw 2,\nthen pass, play, score, or rest"', False),
        ('ace,4,3,"One\n\nCosts 1,000"', False),
    ],
)
def test_rows_swallowed_by_a_quote_are_told_from_a_long_note(tmp_path, rows, is_warned):
    kinds, warnings = read(tmp_path, f"name,copies,points,notes\n{rows}\n")
    assert kinds == ["ace 4 3"]
    assert_warned(warnings, *["2: a quote makes one cell"] * is_warned)


def test_crosses_among_blanks_are_questioned(tmp_path):
    spec = SPEC.replace("-99..99 = 0", "bool = false")
    kinds, warnings = read(tmp_path, "name,points\nace,✗\nking,\n", spec)
    assert kinds == ["ace 1 false", "king 1 false"]
    assert_warned(warnings, "2: `✗` is read as no")


def test_with_no_numbers_a_comment_is_told_by_the_space_after_its_comma(tmp_path):
    kinds, _ = read(tmp_path, "notes,name\n# Ann, May\n# of these, too few,\n# was cut,ace\n")
    assert kinds == ["ace 1 0"]


@pytest.mark.parametrize("naming", ['labels: value sum "Sum"', "invariant i: sum.copies > 0"])
def test_a_kind_that_the_spec_names_is_never_a_total(tmp_path, naming):
    assert read(tmp_path, f"{HEAD}{ROWS}sum,6,4\n", SPEC + naming) == ([*TWO, "sum 6 4"], [])


@pytest.mark.parametrize(
    ("table", "kind", "warning"),
    [
        ("name,Number,points\nace,4,3", "ace 1 3", "`Number` is passed over"),
        ("name,copies,Worth\nace,4,3", "ace 4 0", "there is none for `points`"),
        ("name,Qty,Count,points\nace,4,5,3", "ace 1 3", "`Qty` is passed|`Count` is passed"),
        ("name,copies,Qty,points\nace,4,5,3", "ace 4 3", "another is read as `copies`"),
        ("name,copies,Points (old)\nace,4,3", "ace 4 3", "is read as `points`"),
        ("name,copies,points,\nace,4,1,200", "ace 4 1", "no heading"),
        ("name,copies,points\nace,,3", "ace 1 3", "this column is empty"),
        ("name,points,artist,Rules text\nace,3,Ann,Draw 2", "ace 1 3", ""),
        ("name,points,Number (note)\nace,3,17", "ace 1 3", ""),
        ("name,copies,points,Number\nace,4,3,17", "ace 4 3", ""),
    ],
)
def test_a_column_that_may_have_been_meant_is_not_passed_over_in_silence(
    tmp_path, table, kind, warning
):
    kinds, warnings = read(tmp_path, table)
    assert kinds == [kind]
    assert_warned(warnings, *filter(None, warning.split("|")))


def test_a_heading_among_the_rows_is_questioned(tmp_path):
    _, warnings = read(tmp_path, "name,points\nace,3\nCourt,\nking,1\n")
    assert_warned(warnings, "3: `Court` is read as a kind")


def test_a_cross_among_ticks_is_questioned(tmp_path):
    spec = SPEC.replace("-99..99 = 0", "bool")
    assert_warned(read(tmp_path, "name,points\nace,✓\nking,x\n", spec)[1], "3: `x` is read as yes")


def test_an_enum_has_no_copies(tmp_path):
    spec = 'players 2\nenum Card from "cards.csv"\nphase only: end'
    assert_warned(read(tmp_path, "name,copies\nace,4", spec)[1], "has no copies")


BOARD = """
players 2
board Cell(wall: bool) from "a.map"
phase only:
    say "{count(c.wall for c in Cell)} of {count(true for c in Cell)}"
    goto only
"""


@pytest.mark.parametrize(
    ("legend", "rows", "walls", "warning"),
    [
        ("# = yes, o = no", "ooo\n#o#\nooo", "2 of 9", ""),
        ("# = yes, o = no", "# # #\n# o #\n# The door\n#\n# # #", "8 of 9", ""),
        ("w = yes, o = no", "# Top\nwoo\n# woo\n########\nooo", "1 of 6", ""),
        ("w = yes, o = no", "woo\n#oo", "1 of 3", "looks like a row"),
        ("# = yes, o = no", "ooo\n#o", "0 of 3", "looks like a row"),
        ("# = yes, o = no", "ooo\n#ox", "0 of 3", "looks like a row"),
        ("w = yes, . = no", "w.", "1 of 1", "whatever the legend says"),
    ],
)
def test_a_line_of_a_map_is_a_row_if_it_fits(tmp_path, legend, rows, walls, warning):
    (tmp_path / "a.map").write_text(f"# A floor\nlayer wall: {legend}\n{rows}")
    spec = loads(BOARD, path=tmp_path / "s.rules")
    assert Play(spec.game()).take().told()[0] == walls
    assert_warned([each.cause for each in spec.input_warnings()], *filter(None, [warning]))
