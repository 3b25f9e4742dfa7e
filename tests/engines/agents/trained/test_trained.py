"""The trained agent learns, plays for its side, does not peek, and is the same on every run."""

from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from engines.agents.registry import seat_agents
from engines.agents.trained import TrainedAgent, tables
from engines.agents.uniform import RandomAgent
from engines.native import training
from engines.progress import BAR
from engines.simulation.hotseat import Hotseat
from engines.simulation.simulator import Setup, Simulator
from rulespec import Configuration, InputError, load
from tests.support.conformance import EXAMPLES, assert_same, example, joined
from tests.support.peeking import DIE, among_random, assert_no_peeking
from tests.support.picking import PARTNERS, PICK
from tests.support.snippets import game_of

BRIEF = TrainedAgent(effort=0.1)
HIDDEN_DIE, SHOWN_DIE = game_of(DIE), game_of(DIE, options=["shown=true"])
TEAMS = PICK + PARTNERS + 'strategy shy "Never three": pick(n) only if n < 3'
ENDLESS = """
players 2
var turn: Player = p1
phase waiting by turn:
    action wait: turn = next(turn)
    action resign: end won by next(turn)
"""


def played(game, setup, games, **options):
    return joined(Simulator(game, setup, games=games, **options).batches(range(games)))


def wins(game, agent, games, seat=0):
    return played(game, among_random(game, agent, seat), games)["wins"][:, seat].mean()


def weights(game, agent):
    (setup,) = training.with_weights([(game, Setup(agents=(agent,)))], [], jobs=1)
    return setup.agents[0].weights


def test_it_names_a_die_only_if_it_was_shown():
    assert wins(SHOWN_DIE, BRIEF, 300) > 0.95
    assert 0.1 < wins(HIDDEN_DIE, BRIEF, 600) < 0.24


def test_it_plays_for_its_side():
    assert wins(game_of(TEAMS), BRIEF, 100) > 0.95


def test_it_learns_never_to_end_a_game_and_its_training_still_ends():
    game = game_of(ENDLESS)
    endings = played(game, Setup(agents=(BRIEF,) * 2, max_moves=20), 50)["endings"]
    assert endings.mean() > 0.5


def test_it_makes_the_same_moves_on_any_engine_and_number_of_jobs():
    setup = among_random(HIDDEN_DIE, TrainedAgent(effort=0.002))
    first = played(HIDDEN_DIE, setup, 40, jobs=1)
    assert_same(played(HIDDEN_DIE, setup, 40, jobs=3), first)
    assert_same(played(HIDDEN_DIE, setup, 40, engine="reference"), first)


def test_it_is_cached_by_what_the_rules_mean_and_by_its_seed(monkeypatch):
    first = weights(HIDDEN_DIE, BRIEF)
    assert not np.array_equal(first, weights(HIDDEN_DIE, replace(BRIEF, seed=1)))
    monkeypatch.setattr(training._Trainer, "_learn", lambda *_: pytest.fail("it was trained again"))
    renamed = game_of("# A comment.\n" + DIE.replace("waited", "paused"))
    assert np.array_equal(first, weights(renamed, BRIEF))


def test_the_bar_may_stop_a_training():
    @contextmanager
    def bar(label):
        def show(done, total):
            raise KeyboardInterrupt

        yield show

    before = BAR.set(bar)
    with pytest.raises(KeyboardInterrupt):
        weights(HIDDEN_DIE, TrainedAgent(effort=100_000))
    BAR.reset(before)


def test_it_sits_at_the_hot_seat():
    hotseat = Hotseat(SHOWN_DIE, [BRIEF, None], seed=0)
    while hotseat.moves:
        hotseat.play(hotseat.moves[0])
    assert hotseat.engine.standings(hotseat.state).winners == [0]


@pytest.mark.parametrize("effort", ["0", "-1", "ten", "1e9", "100001", ""])
def test_a_bad_effort_is_refused(effort):
    with pytest.raises(InputError, match="the effort must be a number"):
        seat_agents(HIDDEN_DIE, [f"trained:{effort}"])


@pytest.mark.slow
def test_it_keeps_to_a_strategy():
    assert wins(game_of(TEAMS), replace(BRIEF, strategy="shy"), 100) == 0


@pytest.mark.slow
def test_a_quick_build_and_a_tuned_one_learn_the_same_bits(monkeypatch, tmp_path):
    found = []
    for least in (0, 100):
        monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / str(least)))
        monkeypatch.setattr(training, "_WORTH_TUNING", least)
        found.append(weights(example("love_letter"), BRIEF))
    assert np.array_equal(*found) and found[0][:, -2:].any()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["leduc_poker", "hanabi", "castle-nightingale"])
def test_it_does_not_peek(name):
    game = load(name).game() if "-" in name else example(name)
    # With large weights that mean nothing, a change in any feature is likely to change the move.
    wild = np.random.default_rng(0).normal(size=tables.shape_of(game)).astype(np.float32)
    assert_no_peeking(game, TrainedAgent(weights=wild), wanted=15, most_steps=25)


@pytest.mark.slow
def test_it_follows_clues_in_hanabi():
    game = example("hanabi")
    assert played(game, Setup(agents=(TrainedAgent(effort=2),) * 2), 200)["scores"].mean() > 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rival", "least"), [("pig", "twenty", 0.51), ("deck_builder", "big_money", 0.6)]
)
def test_it_beats_a_sound_rule_of_thumb(name, rival, least):
    game = load(EXAMPLES / f"{name}.rules").game(Configuration(players=2))
    agents, games = (TrainedAgent(effort=2), RandomAgent(rival)), 10_000 if name == "pig" else 200
    first, second = (played(game, Setup(agents=e), games)["wins"] for e in (agents, agents[::-1]))
    assert (first[:, 0].mean() + second[:, 1].mean()) / 2 > least
