import pytest

import rulespec
from engines.agents.uniform import RandomAgent
from engines.reference import Reference
from engines.simulation.simulator import Ending, Setup, Simulator
from engines.steps import move_text
from rulespec import Configuration

SPEC = rulespec.load("barnyard-roundup")


def test_the_box_holds_what_the_source_lists():
    supplies = {supply.family.name: list(supply.copies) for supply in SPEC.game().supplies}
    assert supplies == {"Card": [15] * 6 + [7], "Token": [6, 6, 1], "Bonus": [10]}


def dealt_only_crows(reading):
    """The engine, and the state after a deal that gives out crows and copycats while they last."""
    engine = Reference(SPEC.game(Configuration.from_flags(readings=[reading])))

    def last_kind(odds):
        return max(value for value, _ in odds.possible())

    return engine, engine.step(engine.start().after, None, last_kind).after


@pytest.mark.parametrize(
    ("reading", "actions"),
    [("claim_anyway", {"offer"}), ("pass_turn", {"pass_turn"}), ("as_written", set())],
)
def test_what_a_hand_with_no_animal_can_do(reading, actions):
    engine, state = dealt_only_crows(f"no_animal={reading}")
    moves = (move_text(engine.game, state, move) for move in engine.moves(state))
    assert {text.partition("(")[0] for text in moves} == actions


@pytest.mark.slow
def test_random_play_meets_the_known_hole():
    game = SPEC.game(Configuration.from_flags(players=6, readings=["no_animal=as_written"]))
    batches = Simulator(game, Setup(agents=(RandomAgent(),) * 6), jobs=1).batches(range(1000))
    assert any(Ending.STUCK in batch.endings for batch in batches)
