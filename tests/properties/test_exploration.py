from fractions import Fraction
from pathlib import Path

import pytest

from engines.play import replays
from properties.exploration import Unexplorable, explore
from rulespec import Configuration, load, loads

EXAMPLES = Path(__file__).parents[2] / "examples"


def explored(name, **flags):
    return explore(load(EXAMPLES / f"{name}.rules"), Configuration.from_flags(**flags))


@pytest.mark.parametrize(
    ("name", "flags", "plays", "score"),
    [
        ("kuhn_poker", {}, 30, "1/8"),
        ("tic_tac_toe", {}, 255168, "187/630"),
        ("crow_toss", {}, 60810, "-702/55"),
        ("crow_toss", {"players": 3}, 17206, "-19719/2288"),
        ("crow_toss", {"players": 3, "readings": ["uneven_split=all_discarded"]}, 12960, "-363/52"),
    ],
)
def test_figures_of_an_independent_interpreter(name, flags, plays, score):
    found = explored(name, **flags)
    assert (found.plays, found.expected_score[0]) == (plays, Fraction(score))
    assert sum(found.win_rate) == 1


@pytest.mark.parametrize(("name", "sets"), [("kuhn_poker", (6, 6)), ("leduc_poker", (144, 144))])
def test_information_sets_are_the_published_ones(name, sets):
    """Leduc poker has 288 once suits are told apart no more, as copies of a kind are not."""
    assert explored(name).information_sets == sets


@pytest.mark.parametrize(("secrecy", "sets"), [("", (1, 3)), ("secret ", (1, 1))])
def test_a_move_is_remembered_unless_it_was_secret(secrecy, sets):
    spec = loads(f"""
players 2
phase first by p1:
    action point({secrecy}at: 1..3):
        goto second
phase second by p2:
    action stop:
        end
ranking p by 0
""")
    found = explore(spec)
    assert (found.information_sets, found.plays, found.expected_moves) == (sets, 3, 2)


def counting(body, top=3):
    return loads(f"""
players 1
var n: 0..{top} = 0
phase going by p1:
    action step:
        {body}
ranking p by n
""")


def declined(spec, **options):
    with pytest.raises(Unexplorable) as caught:
        explore(spec, **options)
    return caught.value


def test_an_endless_game_comes_with_its_loop():
    spec = counting("n = 1 + n % 3")
    problem = declined(spec)
    assert (problem.reason, problem.exit_code) == ("endless", 3)
    assert replays.replay(problem.witness.replay, spec=spec).loop == 3


@pytest.mark.parametrize(
    ("body", "check"), [("n += 1", "faults"), ("require n < 2\n        n += 1", "never_stuck")]
)
def test_a_play_that_breaks_down_is_a_violation(body, check):
    problem = declined(counting(body))
    assert (problem.exit_code, str(problem.witness.finding.breach.check)) == (1, check)


def test_a_long_game_outruns_no_stack_but_meets_the_limit():
    spec = counting("n += 1\n        if n == 3000:\n            end", 3000)
    assert explore(spec).expected_moves == 3000
    assert declined(spec, max_states=3000).reason == "too_large"


def test_a_game_with_too_many_states_is_declined_at_the_limit():
    walked, spec = [], load(EXAMPLES / "connect_four.rules")
    problem = declined(spec, max_states=50_000, progress=lambda *pair: walked.append(pair))
    assert (problem.reason, problem.detail) == ("too_large", "it has more than 50,000 states")
    assert walked == sorted(walked) and walked[-1] == (50_000, 50_000)


def test_a_real_game_is_declined_before_any_walk():
    problem = declined(load("barnyard-roundup"))
    assert (problem.exit_code, "outcomes" in problem.detail) == (3, True)
