"""Slicing changes no move, odds or result, and forgets what it should."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

from engines.places import named_cells
from engines.play.loop import random_play
from engines.reference import Reference
from properties.solving.reduction import sliced, without_questions
from rulespec import loads
from tests.support.generated_duels import duel_text
from tests.support.generated_specs import generated_spec
from tests.support.seeds import seed_for

MOST_OUTCOMES = 20


def assert_same_steps(game, rng):
    """Gives how many steps were compared from a state of which something is forgotten."""
    whole = Reference(without_questions(game, []), audit=False)
    smaller, dead = sliced(whole.game)
    part, compared = Reference(smaller, audit=False), 0

    def kept(state):
        gone = set(dead[state[0]])
        return tuple(game.initial[n] if n in gone else value for n, value in enumerate(state))

    def odds(engine, state, move):
        """Of where a player next acts. None after a fault, or too many outcomes."""
        found, waiting, left = Counter(), [(1, state, move)], MOST_OUTCOMES
        while waiting:
            chance, state, move = waiting.pop()
            for share, step in engine.outcomes(state, move):
                if step.fault or not (left := left - 1):
                    return None
                if engine.is_automatic(step.after):
                    after = kept(step.after) if engine is part else step.after
                    waiting.append((chance * share, after, None))
                else:
                    found[kept(step.after)] += chance * share
        return found

    plays = (random_play(whole, rng.randrange, max_moves=8) for _ in range(2))
    for step in {each.after: each for play in plays for each in islice(play, 12)}.values():
        state = step.after
        if step.ends_play or not isinstance(moves := whole.options(state), list):
            continue
        assert (part.actor(kept(state)), part.options(kept(state))) == (whole.actor(state), moves)
        if whole.is_over(state):
            assert part.standings(kept(state)).rows == whole.standings(state).rows
        for move in moves[:3]:
            if expected := odds(whole, state, move):
                assert odds(part, kept(state), move) == expected
                compared += kept(state) != state
    return compared


@pytest.mark.parametrize("count", [5, pytest.param(80, marks=pytest.mark.slow)])
def test_generated_games_take_the_same_steps(count):
    compared = 0
    for number in range(count):
        rng = Random(seed_for(number))
        compared += assert_same_steps(generated_spec(rng, small=number % 8 < 7).game(), rng)
        compared += assert_same_steps(loads(duel_text(rng, has_secrets=False)).game(), rng)
    assert compared > count


def forgotten(statements, declarations=""):
    game = loads(f"""
players 2
var die: 1..6 = 1
var dice[1..2]: 1..6 = 1
var last[Player]: 1..6 = 1
var turns: 0..9 = 0
var total: 0..99 = 0
var turn: Player = p1
{declarations}
phase playing by turn:
    action go:
        {statements.replace(";", chr(10) + " " * 7)}
        turn = next(turn)
        if total > 20:
            end
ranking p by total
""").game()
    dead = sliced(without_questions(game, []))[1][0]
    return {each.name.partition("[")[0] for each in named_cells(game) if each.number in dead}


ALL = {"die", "dice", "last", "turns"}


@pytest.mark.parametrize(
    ("statements", "declarations", "live"),
    [
        ("roll die; total += die; turns += 1", "", set()),
        ("total += die; roll die", "", {"die"}),
        ("roll last[turn]; total += last[turn]", "", set()),
        ("roll last[turn]; turn = next(turn); total += last[turn]", "", {"last"}),
        ("roll last[turn]; total += last[next(turn)]", "", {"last"}),
        ("for n in 1..2:;     roll dice[n]; total += sum(dice[n] for n in 1..2)", "", set()),
        ("for n in 1..2 if total > n:;     roll dice[n]; total += dice[1] + dice[2]", "", {"dice"}),
        (
            "toss(turn, turns)",
            "rule toss(p: Player, n: 0..9):\n    roll last[p]\n    turns = n\n    total += last[p]",
            set(),
        ),
        ("roll last[turn]; total += of(turn)", "define of(p: Player) = last[p]", set()),
        ('let n = turns + 1; if n < 9:;     turns = n; say "{turns}"; total += 1', "", set()),
        (
            "turns += 1; total += 1",
            'metric length "Turns" = turns\ninvariant few: turns < 9',
            set(),
        ),
        ("turns += 1; if turns == 9:;     end", "", {"turns"}),
    ],
)
def test_only_what_a_result_depends_on_is_kept(statements, declarations, live):
    assert forgotten(statements, declarations) == ALL - live
