"""Each limit refuses what is past it, and what is just inside it compiles and runs."""

import pickle
import subprocess
import sys

import pytest

from rulespec import limits, loads
from rulespec.ir.printer import game_text
from tests.support.snippets import Play, automatic, errors_of, source

N = "var n: 0..9 = 1"


def setting(value):
    return f"{N}\n" + automatic(f"n = {value}")


def nested(form, times, inner="n"):
    for _ in range(times):
        inner = form.format(inner)
    return inner


def defines(times, body):
    chain = [f"define f{k} = " + body.format(f"f{k + 1}") for k in range(times)]
    return "\n".join([setting("min(f0, 9)"), *chain, f"define f{times} = n"])


def rules(times, body):
    chain = [f"rule r{k}:\n" + body.format(f"r{k + 1}") for k in range(times)]
    return "\n".join([N, automatic("r0"), *chain, f"rule r{times}: n = 2"])


def branches(times):
    return f"{N}\n" + automatic("if n == 0: pass\n" + "elif n == 0: pass\n" * times + "else: n = 2")


def blocks(times):
    lines = [" " * k + "for x in 1..1:" for k in range(times)]
    return f"{N}\n" + automatic("\n".join([*lines, " " * times + "n = 2"]))


PAST = {
    "brackets": setting(nested("({})", 51)),
    "blocks": blocks(51),
    "signs": setting("- " * 5000 + "n"),
    "products": setting(" * ".join(["n"] * 5000)),
    "conditionals": setting("1 if n == 0 else " * 3000 + "n"),
    "braces": automatic('say "{' + nested("({})", 3000, "1") + '}"'),
    "branches": branches(151),
    "calls": defines(200, "{} + 0 * n"),
    "many calls": defines(3000, "{}"),
    "calls from below": "\n".join(reversed(defines(3000, "{}").split("\n")[4:]))
    + "\n"
    + setting("f0"),
    "doubling defines": defines(40, "max({0}, {0})"),
    "doubling rules": rules(40, "  {0}\n  {0}"),
    "doubling operands": setting(nested("abs({} - 1)", 40)),
    "doubling chains": setting(nested("(1 if 0 < {} < 5 else 0)", 40)),
    "doubling lists": setting(nested("(n if {} in (1, 2) else 0)", 24)),
    "loops": automatic('for a in 1..9999:\n for b in 1..9999:\n  for c in 1..9999: say ""'),
    "one loop": automatic("for a in 0..100000: pass"),
    "constant": "var v: 0..sum(sum(a * b for a in 1..9999) for b in 1..9999) = 0\n"
    + automatic("pass"),
    "digits": setting("9" * 5000),
    "squares": automatic("let a = 99\n" + "let a = a * a\n" * 60),
    "state": "var grid[1..999][1..999]: bool = true\n" + automatic("pass"),
    "vast state": "var v" + f"[0..{'9' * 999}]" * 9 + ": bool = true\n" + automatic("pass"),
    "moves": "phase a by p1:\n  action b(x: 0..999, y: 0..1000): pass",
    "players": 'phase a: end\nvariant v "": replace players 31',
}


@pytest.mark.parametrize("what", PAST)
def test_past_a_limit(what):
    found = errors_of(source(PAST[what]))
    assert {each.code for each in found} == {"limit"} and found[0].span.line


INSIDE = {
    "brackets": setting(nested("max({}, 0)", 50)),
    "series": setting(nested("max({} for x in 1..1)", 50)),
    "blocks": blocks(49),
    "branches": branches(140),
    "calls": defines(140, "{}"),
    "rules": rules(140, "  {}"),
    "sums": setting(" + ".join(["n - n"] * 2000)),
    "alternatives": setting("1 if " + " or ".join(["n == 0"] * 2000) + " else 2"),
    "arguments": setting(f"max({', '.join(['n'] * 2000)})"),
    "digits": setting(f"n * {'9' * 990} % 10"),
    "handfuls": f"pieces C: {', '.join(f'c{k}' for k in range(400))}\nzone z: bag of C, public\n"
    "phase a by p1:\n  action b(cards: handful of z): require size(cards) == 0",
}


@pytest.mark.parametrize("what", INSIDE)
def test_inside_the_limits(what):
    spec = loads(source(INSIDE[what]))
    play = Play(spec.game())
    assert play.take(next(iter(play.legal()), None)).step.fault is None
    assert game_text(pickle.loads(pickle.dumps(spec)).game()) == game_text(spec.game())


def test_files(tmp_path):
    (tmp_path / "big.rules").write_text("#" * (limits.FILE_BYTES + 1))
    (tmp_path / "big.map").write_text("layer n\n" + ("1" * 40 + "\n") * 40)
    for k in range(limits.FILES + 1):
        (tmp_path / f"{k}.rules").write_text(f'include "{k + 1}.rules"')
    for line in ('include "big.rules"', 'include "0.rules"', 'board B(n: 0..1) from "big.map"'):
        (found,) = errors_of(source(line, automatic("pass")), path=tmp_path / "spec.rules")
        assert found.code == "limit"


def test_importing_the_package_does_not_load_the_compiler():
    code = "import sys, rulespec.catalogue; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "rulespec.catalogue" in loaded and "rulespec.syntax" not in loaded
