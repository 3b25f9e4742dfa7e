"""The examples that are played on hexes and on a graph."""

import random

import pytest

from engines.play.loop import play_out
from engines.reference import Reference
from properties.cases import run_case
from rulespec import Configuration, load
from tests.support.conformance import EXAMPLES


@pytest.mark.parametrize("name", ["hex", "routes"])
def test_cases(name):
    spec = load(EXAMPLES / f"{name}.rules")
    cases = [spec.case(heading) for heading in spec.cases()]
    assert len(cases) >= 5
    assert [case.name for game, case in cases if run_case(Reference(game), case).failure] == []


def test_hex_ends_when_openspiels_does_with_the_same_winner():
    pyspiel = pytest.importorskip("pyspiel")
    game = load(EXAMPLES / "hex.rules").game(Configuration.from_flags(options=["size=5"]))
    engine, generator, winners = Reference(game), random.Random(0), set()
    for _ in range(30):
        theirs = pyspiel.load_game("hex(board_size=5)").new_initial_state()

        def choose(state, seat, moves, theirs=theirs):
            assert [move.arguments[0] for move in moves] == theirs.legal_actions()
            move = generator.choice(moves)
            theirs.apply_action(move.arguments[0])
            return move

        *_, last = play_out(engine, choose, None)
        assert [2 * won - 1 for (won,) in engine.ranking(last.after)] == theirs.returns()
        winners.add(theirs.returns().index(1))
    assert winners == {0, 1}
