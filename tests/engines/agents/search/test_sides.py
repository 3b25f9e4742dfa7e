"""The search agent plays for its side, against a loss for all, and for the lowest where it wins."""

import pytest

from engines.agents.search import SearchAgent
from engines.simulation.simulator import Setup, Simulator
from rulespec import loads
from tests.support.conformance import joined
from tests.support.picking import PARTNERS, PICK


@pytest.mark.parametrize(
    ("result", "best"),
    [
        (PARTNERS, 3),
        ("everybody loses if picked == 3\nranking p by picked if p == p1 else 0", 2),
        ("everybody loses if picked == 1\nranking p by lowest picked", 2),
        ("everybody loses if picked != 2", 2),
        ("ranking p by lowest picked if p == p1 else 0", 1),
    ],
    ids=range(5),
)
def test_it_picks_what_is_best_for_its_side(result, best):
    setup = Setup(agents=(SearchAgent(iterations=200),) * 3)
    found = joined(Simulator(loads(PICK + result).game(), setup, jobs=1, games=5).batches(range(5)))
    assert found["metrics"].ravel().tolist() == [best] * 5
