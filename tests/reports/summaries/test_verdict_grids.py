"""What `check` says that each variant does, and how far a `known` covers a check."""

from dataclasses import replace

import pytest

from properties.checking.run import check
from reports.commands.check import check_text
from rulespec import Configuration, loads

SPEC = """
players 1..2
var n: 0..9 = 0
option hole: 0..9 = 3
option gap: 0..9 = 9
option stride: 1..2 = 1
phase counting by p1:
    action up(by: 1..2):
        require n != hole and n != gap
        n = min(n + by * stride + players - 1, 8)
        if n == 8:
            end
    action rest:
        require false
known never_stuck "a hole is a dead end":
    when n == hole
case two_on "Where does a second player put us?":
    play up(1)
    expect n == (1 if stride == 1 else 3)
case no_rest "May I rest?":
    refuse rest
variant gapped "Another hole":
    set gap = 6
variant filled "No hole":
    set hole = 9
variant long "Long strides":
    set stride = 2
variant restless "No resting":
    remove action rest
"""


def report_on(only, text=SPEC, all_variants=True, **flags):
    options = {"only": only, "all_variants": all_variants, "jobs": 1, "budget": 3000}
    return check(loads(text), Configuration(**{"players": 1} | flags), **options)


def words_of(report):
    return " ".join(check_text(report).split())


@pytest.mark.slow
def test_a_new_violation_of_a_known_check_is_a_break():
    text = words_of(report_on(["never_stuck"]))
    assert "--with gapped breaks never_stuck --with filled mends never_stuck" in text
    assert "--with restless no verdict changes" in text
    assert "No other violation is possible." in text
    assert "This is a situation that its `known` does not excuse." in text


def test_a_break_that_the_spec_expects_is_told_apart():
    text = SPEC.replace("0..9 = 3", "0..9 = 9").replace("when n == hole", "with gapped")
    assert "gapped breaks, as known, never_stuck" in words_of(report_on(["never_stuck"], text))


def test_a_case_for_other_rules_that_happens_to_hold_is_not_mended():
    assert "--with long restores case:two_on" in words_of(report_on(["case"], players=2))


def test_a_case_that_cannot_be_played_is_changed_and_leaves_the_exit_code_alone():
    report = report_on(["case"], all_variants=False, variants="restless")
    assert report.exit_code == 0
    assert "case:no_rest: it cannot be played under these rules" in words_of(report)
    assert "--with restless changes case:no_rest" in words_of(report_on(["case"]))


@pytest.mark.parametrize("ran_out", [True, False])
def test_what_is_open_under_both_is_not_passed_off_as_unchanged(ran_out):
    report = report_on(["faults"])
    results = tuple(
        replace(each, verdict="open", detail="it ran out", ran_out=ran_out)
        for each in report.results
    )
    text = words_of(replace(report, results=results))
    assert "--with long no verdict changes; 1 check still open" in text
    assert ("A larger --budget" in text) == ran_out
