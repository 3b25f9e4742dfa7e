"""On generated games, OpenSpiel's solvers find the same values through the adapter."""

from random import Random

import pytest

from engines.adapters import openspiel_game
from rulespec import loads
from tests.support.generated_duels import duel_text
from tests.support.seeds import seed_for
from variants import solve

pytest.importorskip("pyspiel")
from open_spiel.python import policy
from open_spiel.python.algorithms import best_response, cfr, minimax

FEW_OR_MANY = pytest.mark.parametrize(
    "numbers", [range(1), pytest.param(range(1, 11), marks=pytest.mark.slow)], ids=["few", "many"]
)


def games(numbers, *, has_secrets):
    for number in numbers:
        spec = loads(duel_text(Random(seed_for(number)), has_secrets=has_secrets))
        yield spec, openspiel_game(spec, reward="score")


def answer(game, seat, others):
    return best_response.BestResponsePolicy(game, seat, others).value(game.new_initial_state())


@FEW_OR_MANY
def test_expectiminimax(numbers):
    for spec, game in games(numbers, has_secrets=False):
        expected, _ = minimax.expectiminimax(game.new_initial_state(), 99, None, 0)
        assert solve(spec, objective="score").value == pytest.approx([expected, -expected])


@FEW_OR_MANY
def test_best_responses_to_random_play(numbers):
    for spec, game in games(numbers, has_secrets=True):
        for seat, agents in enumerate(["best,random", "random,best"]):
            expected = answer(game, seat, policy.UniformRandomPolicy(game))
            found = solve(spec, objective="score", agents=agents)
            assert found.value[seat] == pytest.approx(expected)


@FEW_OR_MANY
def test_cfr_plus(numbers):
    for spec, game in games(numbers, has_secrets=True):
        solver = cfr.CFRPlusSolver(game)
        for _ in range(30):
            for _ in range(10):
                solver.evaluate_and_update_policy()
            average = solver.average_policy()
            low, high = -answer(game, 1, average), answer(game, 0, average)
            if high - low < 0.02:
                break
        found = solve(spec, objective="score")
        assert low - 1e-9 <= found.value[0] <= high + 1e-9 < low + 0.03
        assert found.error < 1e-6
