"""`no_leak` and `secret` with unseen moves, on specs that were worked by hand."""

from pathlib import Path
from textwrap import indent

import pytest

from properties.checking.run import check
from properties.checks.no_leak import NoLeakDecider
from properties.exploration import explore
from rulespec import ir, load, loads
from tests.properties.leaks.test_soundness import context_for, judge
from tests.support.snippets import source

TABLE = """
var h: 0..1 = 0, hidden
var g: 0..1 = 0, hidden
var open: 0..2 = 0
"""
RETRIES = """
var taken[1..2]: bool = false, hidden
var tried[Player][1..2]: bool = false, private
var turn: Player = p1
phase trying by turn:
    {}action try(secret cell: 1..2):
        require not tried[turn][cell]
        tried[turn][cell] = true
        reveal taken[cell] to turn
        if not taken[cell]:
            taken[cell] = true
            if turn == p2:
                end
            turn = next(turn)
"""


def text_of(actions, *more):
    """Actions of p1's are parted by `|`, and lines by `;`. The first may be `setup: ...`."""
    phases, blocks = [], []
    for each in actions.split(" | "):
        heading, _, body = each.partition(":: ")
        lines = indent(body.replace("; ", "\n"), "    ")
        if heading == "setup":
            phases.append(f"phase setup:\n{lines}\n    goto sneaking")
        else:
            blocks.append(f"{heading}:\n{lines}")
    phases.append("phase sneaking by p1:\n" + indent("\n".join(blocks), "    "))
    return source(TABLE, *phases, *more)


KNOWN = "setup:: roll h; reveal h | "
USE = " | action stop:: open = h; end"
SOUND = {
    "tries until one works": "setup:: roll h"
    " | unseen action go(n: 0..1):: reveal n == h to p1; if n == h:;     end",
    "a memory that it leaves alone": KNOWN + "unseen action go:: g = 1 - g" + USE,
    "a change that is revealed": KNOWN + "unseen action go:: h = 1 - h; reveal h" + USE,
    "a change that is counted aloud": KNOWN + 'unseen action go:: h = 1 - h; say "Hm."' + USE,
    "two actions that look alike": "unseen action a:: h = 1; end | unseen action b:: g = 1; end",
    "an ask that only some tries lead to": "unseen action go(n: 0..1):: h = n; if n == 1:"
    ";     ask p2 to answer(m: 0..1):;         open = m;     g = n",
    "a silent and a loud action": "unseen action a:: h = 1 | unseen action b:: open = 1; end",
    "two actions that reveal": "unseen action a:: reveal 1; open = 1 | unseen action b:: reveal 2",
}
LEAKY = {
    "a memory that it spoils": KNOWN + "unseen action go:: h = 1 - h" + USE,
    "a memory that two steps spoil": KNOWN + "unseen action go:: h = g; g = 1 - g" + USE,
    "whether there was a step at all": "unseen action go:: h = 1" + USE,
    "an argument that is kept over an ask": "unseen action go(n: 1..2):"
    ": ask p2 to answer:;     pass; open = n",
    "an argument": "unseen action go(n: 1..2):: open = n",
    "which action it was": "unseen action a:: open = 1 | unseen action b:: open = 2",
    "which action was announced": 'unseen action a:: say "A." | unseen action b:: say "B."',
    "a memory that one action spoils": KNOWN
    + 'unseen action a:: h = 1 - h; say "Hm." | unseen action b:: say "Hm."'
    + USE,
    "an action of the start alone": "unseen action a:: require h == 0; end"
    " | unseen action b:: require h == 1; open = 1; end | unseen action go:: h = 1",
}


@pytest.mark.parametrize("idiom", SOUND)
def test_what_is_sound_is_proved_by_each_method(idiom):
    tally = judge([text_of(SOUND[idiom])])
    assert (tally["sound"], tally["sound, but not by Z3"]) == (1, 0)


@pytest.mark.parametrize("idiom", LEAKY)
def test_a_leak_is_found_by_each_method(idiom):
    assert judge([text_of(LEAKY[idiom])])["leaks found by twins"] == 1


@pytest.mark.parametrize(
    ("actions", "outcome"),
    [
        ("unseen action go(n: 0..1):: h = n", "secrets kept"),
        ("action go(n: 0..1):: h = n", "secrets told"),
        ('setup:: roll h | unseen action go:: if h == 1:;     say "Hm."', "secrets told"),
    ],
)
def test_secrets(actions, outcome):
    assert judge([text_of(actions, "secret kept: h from p2")])[outcome] == 1


@pytest.mark.parametrize("is_bookkeeping", [False, True])
def test_no_proof_outlasts_a_silent_change_to_the_compilers_bookkeeping(is_bookkeeping):
    actions = "unseen action go:: count = 1 | action stop:: open = count; end"
    context = context_for(loads(text_of(actions, "var count: 0..1 = 0")))
    (variable,) = (each for each in context.checker.game.variables if each.name == "count")
    vars(variable)["internal"] = is_bookkeeping
    decider = NoLeakDecider(context, ir.NO_LEAK)
    decider.prove(1)
    assert bool(decider.status.proof) != is_bookkeeping


def test_a_hunted_leak_keeps_only_the_silent_steps_that_it_needs():
    spec = loads(text_of(LEAKY["a memory that it spoils"]))
    (result,) = check(spec, only=["no_leak"], prove=False, jobs=1).results
    finding = result.witness.finding
    assert sorted(map(len, (finding.steps, finding.twin))) == [3, 4]


@pytest.mark.parametrize(("word", "outcome"), [("", "leaky"), ("unseen ", "sound")])
def test_trying_until_a_cell_is_free_leaks_only_if_tries_are_seen(word, outcome):
    tally = judge([source(RETRIES.format(word))])
    assert (tally[outcome], tally["sound, but not by Z3"]) == (1, 0)


@pytest.mark.slow
def test_phantom_tic_tac_toe_has_no_leak():
    spec = load(Path(__file__).parents[3] / "examples" / "phantom_tic_tac_toe.rules")
    (result,) = check(spec, only=["no_leak"], jobs=1).results
    assert (result.verdict, result.method) == ("proved", "z3")


@pytest.mark.parametrize(("word", "sets"), [("", 2), ("unseen ", 1)])
def test_silent_steps_make_no_information_sets(word, sets):
    actions = f"{word}action go:: require h == 0; h = 1 | action stop:: goto answer"
    spec = loads(text_of(actions, "phase answer by p2:\n    action rest:\n        end"))
    assert explore(spec).information_sets == (2, sets)
