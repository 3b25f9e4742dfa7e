"""Sides, a loss for all and `lowest`, against a plain model of who wins."""

from fractions import Fraction
from itertools import product

import pytest

from engines.reference import Reference
from rulespec import InputError, loads
from tests.support.conformance import assert_engines_agree, full_setup

DEALT = """
players 3
enum Team: red, blue
var team[Player]: Team or none = none, private
var points[Player]: 0..1 = 0
var doom: bool = false
phase deal:
    for p in Player:
        roll team[p]
        roll points[p]
    roll doom among (false, false, true)
    end
metric won[p in Player] = wins(p)
metric scored[p in Player] = score(p)
"""
SIDES, LOSS = "side p = team[p]\n", "everybody loses if doom\n"


def plainly(teams, points, doom, best):
    """Each seat's part of the win."""
    teams = [team or seat for seat, team in enumerate(teams)]
    leading = {team for team, own in zip(teams, points, strict=True) if own == best(points)}
    return [Fraction(team in leading and not doom, len(leading)) for team in teams]


@pytest.mark.parametrize(("sides", "loss", "best"), [*product(("", SIDES), ("", LOSS), (max, min))])
def test_who_wins_in_every_deal(sides, loss, best):
    ranking = f"ranking p by {'lowest ' * (best is min)}points[p]\n"
    game = loads(DEALT + sides + loss + ranking).game()
    engine = Reference(game)
    for state in {step.after for _, step in engine.outcomes(game.initial, None)}:
        teams = [{0: "red", 1: "blue"}.get(n) if sides else None for n in state[1:4]]
        wins = plainly(teams, state[4:7], loss and state[7], best)
        standings, won = engine.standings(state), [each > 0 for each in wins]
        assert standings.wins == wins
        assert standings.win_shares == [Fraction(each, sum(won) or 1) for each in won]
        assert [engine.evaluate(m.value, state) for m in game.metrics] == [*won, *state[4:7]]
        assert standings.scores == [*state[4:7]]


def test_the_native_engine_agrees():
    game = loads(DEALT + SIDES + LOSS + "ranking p by lowest points[p], p == p2").game()
    found = assert_engines_agree(game, full_setup(game), range(200))
    assert {*found["wins"].flat} == {0, 0.5, 1}


@pytest.mark.parametrize(
    ("keys", "lowest"),
    [
        ("lowest points[p], doom", (True, False)),
        ("highest points[p], lowest not doom", (False, True)),
        ("(lowest points[p],\n lowest 2 * points[p])", (True, True)),
        ("(points[p] + 1), lowest (points[p] + 1) * 2", (False, True)),
        ("lowest(q for q in Player by points[q]) == p", (False,)),
        ("lowest (p)\ndefine lowest(p: Player) = points[p]", (False,)),
        ("lowest if doom else 0, lowest - 1\nvar lowest: 0..1 = 0", (False, False)),
        ("lowest lowest\nvar lowest: 0..1 = 0", (True,)),
    ],
)
def test_lowest_is_a_keyword_only_where_it_is_no_name(keys, lowest):
    assert loads(f"{DEALT}ranking p by {keys}").game().lowest == lowest


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (LOSS, True),
        (LOSS + "ranking p by points[p1]", True),
        ("side p = red\nranking p by points[p]", True),
        (LOSS + "ranking p by points[p]", False),
        (LOSS + SIDES, False),
        ("side p = team[p1]", False),
        ("ranking p by points[p1]", False),
    ],
)
def test_a_game_is_cooperative_by_its_wording(lines, expected):
    assert loads(DEALT + lines).game().is_cooperative == expected


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("side p = points[p]", "expected a side's name"),
        (SIDES + SIDES, "`side` is"),
        ("everybody loses if points[p1]", "expected true or false"),
        ("everybody loses when doom", "expected `if`"),
        ("everybody loses if wins(p1)", "depends on itself"),
        ("metric m[Player] = 1", "no name for this index"),
        ("metric m[Player]\nrule r:\n    tally m", "takes 1 index, not 0"),
        ("metric m[1..50][1..50]", "too many entries of a metric"),
    ],
)
def test_misuse_is_refused(lines, message):
    with pytest.raises(InputError, match=message):
        loads(DEALT + lines).game()
