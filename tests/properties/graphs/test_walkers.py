"""The native walk, held to that on the reference engine."""

from random import Random

import pytest

from engines.reference import Reference
from properties.graphs.states import StateGraph
from properties.graphs.walkers.native import NativeWalker
from rulespec import catalogue, load, loads
from tests.support import generated_secrets
from tests.support.conformance import STRICT_COMPILER, example, generated_game
from tests.support.seeds import seed_for
from tests.support.walks import DEALS, assert_walks_agree


@pytest.fixture(autouse=True)
def strict_compiler(monkeypatch):
    monkeypatch.setenv("CC", STRICT_COMPILER)


def cases(quick, all_):
    return [pytest.param(n, marks=[pytest.mark.slow] * (n >= quick)) for n in range(all_)]


@pytest.mark.parametrize("number", cases(3, 12))
def test_generated_specs_are_walked_alike(number):
    game = generated_game(seed_for(number))
    assert_walks_agree(game, 400, traces=number % 3 == 1, forgets=number % 3 == 2)


@pytest.mark.parametrize("number", cases(1, 4))
def test_steps_that_share_a_traced_label_tell_the_same(number):
    game = loads(generated_secrets.spec_text(Random(seed_for(number)))).game()
    assert_walks_agree(game, 400, traces=True)


def test_handfuls_are_merged_alike():
    assert assert_walks_agree(loads(DEALS).game(), 3000).stop == "complete"


def test_a_state_of_several_words_keeps_its_extreme_values():
    game = loads(f"""
players 1
var wide[1..3]: -{2**60}..{2**60} = 0
phase going by p1:
    action set(at: 1..3, sign: -1..1):
        wide[at] = sign * {2**60}
ranking p by 0
""").game()
    assert assert_walks_agree(game, 300).states == 27


@pytest.mark.slow
def test_real_games_are_walked_alike():
    for game in (example("tic_tac_toe"), load(next(iter(catalogue.shipped()))).game()):
        assert_walks_agree(game, 300)


def test_a_complete_walk_in_c_that_loses_a_deep_step_is_refused(monkeypatch):
    def faulty(self, steps, most_states):
        advance(self, steps, most_states)
        if self.stop == "complete":
            self.targets[self.edges // 2 : self.edges] = 0

    engine = Reference(example("tic_tac_toe"))
    graph, advance = StateGraph(engine).grown(10**6), NativeWalker.advance
    assert graph.is_complete and graph.is_native
    monkeypatch.setattr(NativeWalker, "advance", faulty)
    with pytest.raises(AssertionError, match="steps from a state"):
        StateGraph(engine).grown(10**6)
