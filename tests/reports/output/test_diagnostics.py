from reports.output.diagnostics import diagnostics_text
from rulespec.diagnostics import Diagnostic, Span
from tests.support.snippets import errors_of


def test_the_caret_lines_up_under_wide_characters_and_tabs():
    found = errors_of("players 2\nvar 手牌: 0..9 = 0\nphase a:\n\t手牌 = 手牌數 + 1\n\tend")
    assert diagnostics_text(found).split("\n") == [
        "spec.rules:4:7: error: there is nothing called `手牌數` here",
        "   4 |     手牌 = 手牌數 + 1",
        "     |            ^^^^^^",
        "hint: did you mean `手牌`?",
    ]


def test_a_clash_shows_both_lines():
    text = diagnostics_text(errors_of("players 2\nenum A: x\nenum A: y\nphase a: end"))
    assert "spec.rules:2:6: note: the other is here\n   2 | enum A: x\n     |      ^\n" in text


def test_control_codes_are_spelt_out():
    span = Span("a\x1b.rules", 1, 4, 1, "\x1b\u202e x")
    text = diagnostics_text([Diagnostic("syntax", span, "\x07", "a\nb")])
    assert text.split("\n") == [
        r"a\x1b.rules:1:4: error: \x07",
        r"   1 | \x1b\u202e x",
        r"     |            ^",
        r"hint: a\nb",
    ]


def test_long_lines_and_long_lists_are_cut():
    long = Diagnostic("syntax", Span("f", 1, 5001, 1, "a" * 5000 + "!" + "b" * 5000), "odd")
    _, line, caret = diagnostics_text([long]).split("\n")
    assert len(line) < 200 and line.index("!") == caret.index("^")
    assert diagnostics_text([long] * 25).endswith("... and 5 more")


def test_a_flag_has_no_line_to_show():
    assert diagnostics_text([Diagnostic("flag", Span("--set x"), "odd")]) == "--set x: error: odd"
