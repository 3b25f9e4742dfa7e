"""`return` and `break`, against the same program in Python."""

import random
from itertools import count

import pytest

from rulespec import loads
from tests.support.snippets import CARDS, Play, error_of, game_of, run, source

TABLE = """
var log: 0..999 = 0
var passes[1..50]: 0..2 = 0
var code: 0..1 = 1, hidden
"""


def note(n):
    return f"log = (log * 7 + {n}) % 1000"


def under(heading, lines):
    return [f"{heading}:", *(f"    {line}" for line in lines)]


def program(rng, names, depth, callee, *, in_loop=False):
    """Lines of a spec, and of Python, in which `yield` asks."""
    ours, theirs = [], []
    for _ in range(rng.randint(1, 2)):
        n, test = next(names), f"log % 3 == {rng.randrange(3)}"
        kind = rng.choice(["if", "for", "while", "ask", "ask"] if depth else ["note", "call"])
        if depth:
            looped = in_loop or kind in ("for", "while")
            one, other = program(rng, names, depth - 1, callee, in_loop=looped)
        if kind == "ask":
            ours += under(f"ask p1 to yes{n} or decline", one)
            theirs += under(f"if (yield 'yes{n}')", other)
        elif kind == "while":
            test, step = f"passes[{n}] < 2", f"passes[{n}] += 1"
            ours += [f"passes[{n}] = 0", *under(f"while {test}, at most 2 times", [step, *one])]
            theirs += [f"passes[{n}] = 0", *under(f"while {test}", [step, *other])]
        elif kind in ("if", "for"):
            ours += under(f"if {test}" if kind == "if" else f"for i{n} in 1..2", one)
            theirs += under(f"if {test}" if kind == "if" else f"for i{n} in (1, 2)", other)
        elif kind == "call" and callee:
            ours += [f"let v{n} = {callee}", note(f"v{n}")]
            theirs += [f"v{n} = yield from {callee}()", note(f"v{n}")]
        ours, theirs = [*ours, note(n)], [*theirs, note(n)]
    if rng.random() < 0.5:
        last = "break" if in_loop and rng.random() < 0.6 else f"return {next(names)}"
        return [*ours, last], [*theirs, last]
    return ours, theirs


@pytest.mark.parametrize("seed", range(12))
def test_a_rule_plays_as_a_python_function(seed):
    rng, names, ours, theirs = random.Random(seed), count(1), [], []
    for name, callee, depth in (("inner", None, 1), ("outer", "inner", 2)):
        one, other = program(rng, names, depth, callee)
        ours += under(f"rule {name}", [*one, "return 0"])
        theirs += under(f"def {name}()", ["global log", *other, "return 0", "yield"])
    ours += under("phase only", ["log = 1", "let v = outer", note("v"), "end"])
    theirs += under("def only()", ["global log", "v = yield from outer()", note("v")])
    game = game_of(source(TABLE, "\n".join(ours)))
    for _ in range(6):
        exec("\n".join(theirs), model := {"log": 1, "passes": {}})
        running, play, answer = model["only"](), Play(game).take(), None
        with pytest.raises(StopIteration):
            while asked := running.send(answer):
                assert (play.sees()["log"], [*play.legal()]) == (
                    str(model["log"]),
                    [asked, "decline"],
                )
                play.take(asked if (answer := rng.random() < 0.6) else "decline")
        assert play.engine.is_over(play.state)
        assert play.sees()["log"] == str(model["log"])
        assert all(play.state[n.cell(())] == n.initial for n in game.variables[1:] if n.internal)


RULES = """
rule big(n: 0..9):
    log += 1
    return n > 4
rule small(n: 0..9): return not big(n)
rule richest:
    if log > 5: return none
    return p2
rule steps(n: 0..9), at most 3 deep:
    if n == 0: return 0
    let rest = steps(n - 1)
    return rest + 2
"""


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('if big(1): pass\nelif big(5): say "{log}"', "2"),
        ('if not small(9): say "{log}"', "1"),
        ('big(9)\nsay "{log}"', "1"),
        ('let p = richest\nlog = 9\nlet q = richest\nsay "{p == p2} {q == none}"', "true true"),
        ('log = steps(2)\nlog += steps(1)\nsay "{log}"', "6"),
        ('for n in 0..1 if 1 // (1 - n) == 1: break\nsay "no fault"', "no fault"),
    ],
)
def test_a_value_is_used(lines, said):
    assert run(lines, TABLE, RULES).told()[0] == said


def test_a_call_past_its_bound_is_a_fault():
    assert "depth of `steps`" in run("log = steps(3)", TABLE, RULES).step.fault.message


def test_the_words_may_still_be_names():
    rules = "var break: 0..9 = 0\nrule return(n: 0..9): break = n"
    assert run('return(3)\nsay "{break}"', rules).told()[0] == "3"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("if log == 0: return 1", "a path through `r` ends with no `return`"),
        ("if log == 0: return\n    return 1", "this `return` has no value"),
        ("if log == 0: return 1\n    return p1", "expected a number, but `p1` is a `Player`"),
        ("break", "this `break` stands in no loop"),
        ("if big(1) and log == 0: pass", "`big` is a rule, which has no value here"),
        ("pass\nphase other:\n    return\n    end", "this `return` stands in no rule"),
    ],
)
def test_misuse(body, cause):
    assert error_of(source(TABLE, RULES, f"phase only: end\nrule r:\n    {body}")).cause == cause


def test_a_line_after_return_gets_a_warning():
    spec = loads(source(TABLE, "phase only:\n    r\n    end\nrule r:\n    return\n    log = 1"))
    assert "`return` leaves the rule" in spec.input_warnings()[0].cause


@pytest.mark.parametrize(
    ("body", "visibility"),
    [
        ("return log", "public"),
        ("return code", "hidden"),
        ("reveal code\n    return code", "public"),
        ("if code == 1: return 1\n    return 0", "hidden"),
        ("for n in 0..1 if n == code: return 1\n    return 0", "hidden"),
        ("for n in 0..1 if n == log: return 1\n    return 0", "public"),
        ("ask p1 to pick(n: 0..1): return n", "public"),
        ("ask p1 to pick(secret n: 0..1): return n", "hidden"),
        ("ask p1 to pick(secret n: 0..1):\n        if n == 1: return 1\n    return 0", "hidden"),
    ],
)
def test_a_kept_value_is_as_hidden_as_what_it_came_from(body, visibility):
    only = "phase only:\n    let v = r\n    ask p2 to nod: pass\n    log = v\n    end"
    game = game_of(source(CARDS, TABLE, only, f"rule r:\n    {body}"))
    assert [n.visibility for n in game.variables if n.name == "only.v"] == [visibility]
