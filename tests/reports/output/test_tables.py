import csv
import math

import pytest

from reports.output import escaping
from reports.output.documents import ReplayFolder, save
from reports.output.tables import Table
from reports.summaries.figures import bound_text, estimate_json, number
from rulespec import InputError
from variants import Estimate


def test_text_cannot_steer_a_terminal():
    assert escaping.terminal("a\x1b[2J\r\u202eb\n貓") == "a\\x1b[2J\\r\\u202eb\n貓"


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("<b>a|b</b>\n[x](y)", r"\<b\>a\|b\</b\> \[x\](y)"),
        ("_one_ snake_case", r"\_one\_ snake_case"),
        ("1. first", r"1\. first"),
        ("- item", r"\- item"),
        ("-5 and 1.5", "-5 and 1.5"),
    ],
)
def test_text_is_not_read_as_markdown(text, escaped):
    assert escaping.markdown(text) == escaped


def test_text_is_not_a_formula_in_a_spreadsheet_but_numbers_stay_numbers():
    table = Table(["@head"], [["=1+1"], [" -a"], ["-3"], [-0.5], ['a,"b"']])
    cells = [row[0] for row in csv.reader(table.csv().split("\n"))]
    assert cells == ["'@head", "'=1+1", "' -a", "-3", "-0.5", 'a,"b"']


def test_wide_characters_keep_their_columns_and_names_are_not_numbers():
    lines = Table(["a", "b"], [["貓貓", "1e5"], ["cats", "007"]]).text().split("\n")
    assert lines[2:] == ["貓貓  1e5", "cats  007"]


@pytest.mark.parametrize(
    ("estimate", "options", "text"),
    [
        (Estimate(0.4821, 0.4723, 0.4919), {"share": True}, "48.2% (47.2 to 49.2)"),
        (Estimate(1234.56, 1200.1, 1269.0), {}, "1,235 (1,200 to 1,269)"),
        (Estimate(-0.00001, -0.01, 0.01), {"share": True, "signed": True}, "0.0 (-1.0 to +1.0)"),
        (Estimate(3.0, 3.0, 3.0), {}, "3"),
        (Estimate(3.0, -math.inf, math.inf), {}, "3 (? to ?)"),
    ],
)
def test_an_estimate_gets_the_decimals_that_it_can_bear(estimate, options, text):
    assert number(estimate, **options) == text


def test_a_bound_is_rounded_up():
    assert bound_text(Estimate(0, -0.0101, 0.01), share=True) == "1.1"


def test_what_is_unknown_is_null_in_json():
    assert estimate_json(Estimate(1, -math.inf, math.nan)) == {
        "value": 1,
        "low": None,
        "high": None,
    }


def test_a_file_that_cannot_be_written_is_bad_input_but_a_replay_only_a_note(tmp_path):
    (blocked := tmp_path / "file").write_text("kept")
    with pytest.raises(InputError, match="cannot write"):
        save(blocked / "out.md", "text")
    folder = ReplayFolder(blocked)
    assert folder.save({"game": "barnyard-roundup"}, "faults") is None
    assert (len(folder.problems), blocked.read_text()) == (1, "kept")


def test_replays_of_different_plays_do_not_overwrite_each_other(tmp_path):
    paths = {ReplayFolder(tmp_path).save({"game": "g", "plays": [n]}, "../x") for n in (1, 2, 2)}
    assert paths == set(tmp_path.iterdir())
    assert len(paths) == 2
