"""Moves are found many at a time, and are still those of the reference engine, in its order."""

import platform
from random import Random

import pytest

from engines.native.codegen.choices import guards
from engines.native.codegen.source import c_source
from engines.native.codegen.unit import Features
from engines.simulation.simulator import Ending, Simulator
from rulespec import InputError, ir, limits
from tests.support.conformance import STRICT_COMPILER, assert_engines_agree, random_setup
from tests.support.generated_guards import guarded_spec
from tests.support.seeds import seed_for
from tests.support.snippets import game_of

TABLE = """
players 2
pieces Card:
    70 ace
    3 two
    2 six
zone bag: bag of Card, public, full
zone out: bag of Card, public
var a: 0..3 = 0
var grid[1..3]: 0..1 = 0
metric chosen
define fits(n: 1..9) = a > 0 and n != a
phase rolling:
    roll a
    goto choosing
phase choosing by p1:
"""


def choosing(parameters, *lines):
    body = "".join(f"        {each}\n" for each in (*lines, "end"))
    return game_of(f"{TABLE}    action act({parameters}):\n{body}")


def survey_of(game):
    code = c_source(game, Features())
    return code[code.index("num actor_of") : code.index("num survey_moves")]


def agree_on_guards(seed, **options):
    game = game_of(guarded_spec(Random(seed_for(seed)), 12))
    found = assert_engines_agree(game, random_setup(game), range(400), **options)
    assert Ending.FINISHED in found["endings"]


def test_generated_guards():
    agree_on_guards(0, games=1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 4))
def test_more_generated_guards(seed):
    agree_on_guards(seed)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the flag is for x86-64")
def test_bits_are_counted_and_selected_alike_with_no_instruction_for_it(monkeypatch):
    monkeypatch.setenv("CC", f"{STRICT_COMPILER} -march=x86-64")
    game = choosing("n: 0..199", "require n % (a + 2) != 1", "tally chosen by n")
    found = assert_engines_agree(game, random_setup(game), range(300), games=1)
    assert len(set(found["metrics"].flat)) > 100


@pytest.mark.parametrize(
    ("tests", "order"),
    [
        (["x < y", "a > 0"], "test loop loop test"),
        (["y > 1 and x > a and a > 0"], "test loop test loop test"),
        (["fits(y)"], "test loop loop test"),
        (["x < y", "grid[a] == 0"], "loop loop test test"),
        (["grid[y] == 0", "a > 0"], "loop loop test test"),
        (["grid[a] == 0 and y > x"], "test loop loop test"),
    ],
)
def test_a_test_leaves_the_loops_that_it_does_not_read_unless_a_fault_would_change(tests, order):
    (action,) = choosing("x: 1..9, y: 1..9", *(f"require {each}" for each in tests)).actions
    parts = guards.hoisted(guards.split(action))
    assert " ".join("loop" if isinstance(each, ir.Loop) else "test" for each in parts) == order


@pytest.mark.parametrize(
    ("parameters", "test", "shape"),
    [
        ("x: 1..3, y: 1..9", "x != y", "from_table("),
        ("x: 1..30, y: 1..30", "x != y", "offer_bits("),
        ("n: 1..900000", "a < n <= 1000 * a", "offer_span("),
        ("cards: handful of bag", "1 <= size(cards) <= a", "offer_handfuls("),
        (
            "cards: handful of bag",
            "size(cards) != 0 and (a > 0 or cards[six] == 0)",
            "offer_handfuls(",
        ),
        ("cards: handful of bag", "size(cards) % 2 == 0", "next_handful("),
    ],
)
def test_what_can_be_counted_is_not_tried_one_by_one(parameters, test, shape):
    shapes = "from_table(", "offer_span(", "offer_handfuls(", "next_handful("
    code = survey_of(choosing(parameters, f"require {test}"))
    assert shape in code and not [each for each in shapes if each in code and each != shape]


@pytest.mark.parametrize(
    ("tests", "is_kept"),
    [
        (["6 // (y - a) > 0", "x < y"], True),
        (["x != y", "(y * y + a) % 3 != grid[1]"], True),
        (["x != y", "6 // (y - x - a) > 0"], False),
        (["x < y", "6 // (y - a) > 0"], False),
    ],
)
def test_tests_of_the_last_argument_alone_are_made_once(tests, is_kept):
    lines = *(f"require {each}" for each in tests), "tally chosen by 10 * x + y"
    game = choosing("x: 1..9, y: 1..9", "require x > a", *lines)
    assert ("_is_known" in survey_of(game)) == is_kept
    assert_engines_agree(game, random_setup(game), range(30), games=1)


def test_a_cheap_test_comes_before_a_costly_one():
    costly = "require any(grid[i] + j == x for i in 1..3 for j in 1..3)"
    (action,) = choosing("x: 1..9", costly, "require x != a").actions
    loop, first, second = guards.split(action)
    assert guards.hoisted([loop, first, second]) == [loop, second, first]


def test_large_handfuls_of_some_sizes_are_counted():
    told = "tally chosen by cards[ace] * 100 + cards[two] * 10 + cards[six]"
    game = choosing("cards: handful of bag", "require 20 * a <= size(cards) <= 62 + a", told)
    assert_engines_agree(game, random_setup(game), range(60), games=1)


@pytest.mark.parametrize(
    ("parameters", "test", "is_refused"),
    [
        ("n: 1..2, cards: handful of bag", "size(cards) == 1 and grid[1] > 0", True),
        ("cards: handful of bag, n: 1..3", "n != size(cards)", True),
        ("cards: handful of bag, n: 1..3", "n == size(cards)", False),
        ("n: 1..2, cards: handful of bag", "6 // (n - 2) < size(cards)", False),
        ("n: 1..3, cards: handful of bag", "6 // (n - 3) < size(cards)", True),
    ],
)
def test_the_limit_on_moves_counts_what_the_reference_engine_tries(
    monkeypatch, parameters, test, is_refused
):
    monkeypatch.setattr(limits, "MOVES_PER_ACTION", 1000)
    game = choosing(parameters, f"require {test}")
    if not is_refused:
        assert_engines_agree(game, random_setup(game), range(3), games=1)
        return
    for engine in "native", "reference":
        with pytest.raises(InputError, match="more than 1,000 moves"):
            list(Simulator(game, random_setup(game), engine=engine, games=1).batches(range(3)))


def test_games_side_by_side_stop_for_each_cause_as_they_do_alone():
    game = game_of(
        "players 2\nvar n: 0..5 = 0\nvar turn: Player = p1\nmetric goes\n"
        "invariant safe: 6 // (5 - n) > 0\n"
        "phase choosing by turn:\n"
        "    action again:\n        require n != 1\n        tally goes\n        turn = next(turn)\n"
        "    action throw:\n        require 6 // (2 - n) != 6\n        goto throwing\n"
        "phase throwing:\n    roll n\n    if n == 3: end won by turn\n    goto choosing\n"
    )
    found = assert_engines_agree(game, random_setup(game, max_moves=3), range(3, 300), games=1)
    assert set(found["endings"]) == set(Ending)


def test_all_of_a_bag_is_moved_at_once_with_the_same_faults():
    sizes = {"Few": 3, "Some": 14, "Many": 70}
    lines = ["players 2", "var n: 0..3 = 0", "var m: 0..1 = 0"]
    steps = ["roll n", "roll m"]
    for name, kinds in sizes.items():
        lines += [f"pieces {name}:", *(f"    1 {name}{kind}" for kind in range(kinds))]
        lines += [f"zone deck{name}: bag of {name}, hidden, full"]
        lines += [f"zone held{name}[0..1]: bag of {name}, public"]
        lines += [f"zone line{name}: row of 3 {name}, public"]
        lines += [f'metric last{name} "Last" = sum(ordinal(k) * deck{name}[k] for k in {name})']
        steps += [
            f"draw n from deck{name} to held{name}[0]",
            f"move all from held{name}[0] to held{name}[m]",
            f"if n == 1: add 2 of {name}1 to held{name}[1]",
            f"move all from held{name}[1] to deck{name}",
            f"move all from held{name}[0] to line{name}",
        ]
    game = game_of("\n".join([*lines, "phase only:", *(f"    {n}" for n in [*steps, "end"])]))
    assert c_source(game, Features()).count("move_each(p, c, counts_of(") == 9
    found = assert_engines_agree(game, random_setup(game), range(200))
    assert set(found["endings"]) == {Ending.FINISHED, Ending.FAULT}
