"""Which build plays, and when a better one is compiled."""

from threading import Event

import numpy as np
import pytest

from engines.native import builds, libraries, runner
from engines.native.builds import Builds
from engines.native.codegen.unit import Features
from engines.native.compilers import CompilerFailed
from engines.simulation.simulator import Simulator
from tests.support.conformance import example, random_setup

GAME = example("kuhn_poker")


@pytest.fixture(autouse=True)
def compiled(tmp_path, monkeypatch):
    """For each build that is begun, whether it is quick."""
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path))
    begun = []

    def load(source, notices, *, quick):
        begun.append(quick)
        return libraries.load_library(source, notices, quick=quick)

    monkeypatch.setattr(builds, "load_library", load)
    return begun


def test_each_build_is_begun_once_the_work_would_repay_it(compiled):
    made = Builds(GAME, Features(), [])
    made.spend(0.001)
    assert (made.best, compiled) == (None, [])
    made.spend(0.2)
    quick = made.wait()
    made.spend(0.001)
    assert (made.best, compiled) == (quick, [True])
    made.spend(0.001, ahead=60)
    assert made.wait(quick=False) is made.best is not quick
    made.spend(60)
    assert Builds(GAME, Features(), []).wait(quick=False)
    assert compiled == [True, False]


@pytest.mark.parametrize(("games", "quick"), [(9, True), (10**7, False), (None, False)])
def test_a_job_that_is_surely_long_waits_for_the_tuned_build(compiled, games, quick):
    Simulator(GAME, random_setup(GAME), games=games)
    assert compiled == [quick]


def test_play_goes_on_while_a_better_build_compiles_and_gives_the_same_games(monkeypatch):
    def moves():
        return np.concatenate([batch.moves for batch in simulator.batches(range(500))])

    def held_back(source, notices, *, quick):
        assert released.wait(600)
        return libraries.load_library(source, notices, quick=quick)

    simulator, released = Simulator(GAME, random_setup(GAME), games=500), Event()
    (made,) = simulator._native._made.values()
    quick = made.best
    monkeypatch.setattr(builds, "load_library", held_back)
    monkeypatch.setattr(runner, "thread_time", iter(range(1000)).__next__)
    before = moves()
    assert made.best is quick
    released.set()
    made._compiling[False].join()
    assert made.best is not quick
    assert moves().tolist() == before.tolist()


def test_a_build_that_fails_in_the_background_leaves_the_one_in_use(monkeypatch):
    def fail(source, notices, *, quick):
        raise CompilerFailed("out of memory")

    made = Builds(GAME, Features(), [])
    quick = made.wait()
    monkeypatch.setattr(builds, "load_library", fail)
    made.spend(60)
    made._compiling[False].join()
    assert made.wait() is quick
