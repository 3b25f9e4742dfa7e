"""One run reports each mistake once, and nothing that only follows from one."""

import pytest

from rulespec import limits
from tests.support.snippets import automatic, errors_of, source

STATE = """
    enum Suit: red, black
    var coins[Player][Suit]: 0..9 = 0
    phase play by p1:
        action wait: pass
"""


@pytest.mark.parametrize(
    ("text", "mistakes"),
    [
        ("define d = one + two", "one two"),
        ("define d = coins[one][two]", "one two"),
        ("define f(a: bool, b: bool) = a\ndefine d = f(one, two)", "one two"),
        ('rule r: say "{one} {two}"', "one two"),
        ("rule r: reset one, two", "one two"),
        ("rule r:\n for x in One:\n  coins[x][two] = x", "One two"),
        ("rule r:\n while one, at most 2 times:\n  two", "one two"),
        ("rule r(a: One, b: Two):\n require_it\n if red == a: three", "One Two require_it three"),
        ("phase p by p1:\n action a(x: One, y: Two):\n  require x\n  three", "One Two three"),
        ("table t[Suit]: 0..9 = (one, two)", "one two"),
        ("table t[Suit]: 0..9 = (one = 1, two = 2)", "one two"),
        ("var v[One][Two]: bool = true\ninvariant i: v[1][2]", "One Two"),
        ("subset S of Suit: one, two\nvar v: S = red\ninvariant i: 3", "one two 3"),
        ("enum E: a(one=1), b(two=2)\nvar e: E = a\ninvariant i: 3", "one two 3"),
        ("pieces P: (one) a, (two) b\nzone z: bag of P, public", "one two"),
        ("enum E(n: 0..1): a(n=one)\ninvariant i: a.n == 0\ninvariant j: two", "one two"),
        ("invariant i: red.one\ninvariant j: black.one", "one one"),
        ("measure m: one, two", "one two"),
        ('known one ""\nknown two ""', "one two"),
        ("strategy s:\n one only if true\n wait only if two", "one two"),
        ('variant v "":\n remove rule one\n remove zone two', "one two"),
        ('variant v "":\n set one = 1, two = 2', "one two"),
        ('case c "":\n play wait with chance one, two', "one two"),
        ('ambiguity a "":\n reading 1 ""\n reading 2 ""', "1 2"),
    ],
)
def test_mistakes_side_by_side(text, mistakes):
    assert [each.span.text for each in errors_of(source(STATE, text))] == mistakes.split()


@pytest.mark.parametrize(
    ("declaration", "data", "lines"),
    [
        ("pieces P(a: 0..9, b: 0..9)", "name,a,b\nx,1.5,2.5\ny,3.5,1\n", [2, 2, 3]),
        ("pieces P", "name,copies,note\nx,1,\ny,,big\nz,,small\nw,2,\n", [3, 4]),
        ("pieces P(a: 0..9, b: 0..9)", "name\nx\n", [1, 1]),
        ("board B(a: 0..9)", "layer a:\n1 ?\n? 1\n! 1\n", [2, 4]),
    ],
)
def test_mistakes_in_a_table_or_a_map(tmp_path, declaration, data, lines):
    (tmp_path / "data").write_text(data)
    found = errors_of(source(STATE, f'{declaration} from "data"'), tmp_path / "spec.rules")
    assert [each.span.line for each in found] == lines


def test_a_rule_that_is_too_large_is_one_error(monkeypatch):
    monkeypatch.setattr(limits, "TERMS", 5)
    found = errors_of(source(automatic('say "{1 + 1}"\n' * 5)))
    assert [each.code for each in found] == ["limit"]
