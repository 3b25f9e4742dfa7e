"""Where everybody shares the result, the search agent plays for the common score."""

from pathlib import Path

import pytest

from engines.agents.search import SearchAgent
from engines.agents.uniform import RandomAgent
from engines.simulation.simulator import Setup, Simulator
from rulespec import load, loads
from tests.support.conformance import joined

PICK = """
players 2
var total: 0..9 = 0
var own[Player]: 0..9 = 0
phase picking by p1:
    action pick(n: 0..9):
        total = n
        for p in Player:
            own[p] = n
        end
"""

# Random play nearly always bursts, so only the score along the way tells the moves apart.
BALLOON = """
players 2
var turn: Player = p1
var air: 0..40 = 0
var turns: 0..40 = 0
var burst: bool = false
phase pumping by turn:
    action pump(strength: 1..3):
        turns += 1
        turn = next(turn)
        if strength == 1:
            burst = true
        else:
            air += 1
        if burst or turns == 40:
            end
ranking p by 0 if burst else air
"""


def played(game, iterations, games):
    agent = SearchAgent(iterations=iterations) if iterations else RandomAgent()
    setup = Setup(agents=(agent,) * game.players)
    return joined(Simulator(game, setup, jobs=1).batches(range(games)))


@pytest.mark.parametrize(
    ("ranking", "best"),
    [
        ("total", 9),
        ("own[p]", 9),
        ("-((total - 4) * (total - 4))", 4),
        ("min(total, 6), -total", 6),
    ],
)
def test_it_picks_the_best_common_result(ranking, best):
    spec = loads(f'{PICK}ranking p by {ranking}\nmetric picked "Picked" = total')
    assert played(spec.game(), 300, 5)["metrics"].ravel().tolist() == [best] * 5


def test_it_finds_a_score_that_random_playouts_never_keep():
    assert played(loads(BALLOON).game(), 200, 10)["scores"].mean() > 30


@pytest.mark.slow
def test_it_beats_random_at_hanabi():
    game = load(Path(__file__).parents[3] / "support" / "hanabi.rules").game()
    assert played(game, 100, 200)["scores"].mean() > played(game, 0, 2000)["scores"].mean() + 0.2
