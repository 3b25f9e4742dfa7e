"""The generated C, and the whole runtime, under the compiler's sanitizers."""

import os
import subprocess
import sys

import pytest

from rulespec import catalogue
from tests.support.conformance import EXAMPLES, STRICT_COMPILER

_PLAY_EVERY_WAY = """
import sys
from dataclasses import replace
import rulespec
from engines.agents.search import SearchAgent
from engines.native.runner import NativeRunner
from engines.simulation.reference_runner import ReferenceRunner
from engines.play.loop import Opening
from tests.support.conformance import full_setup, generated_game, searchable

def player(setup):
    return NativeRunner(game, setup, [], jobs=2, quick=True)

for name in sys.argv[1:]:
    game = generated_game(int(name)) if name.isdigit() else rulespec.load(name).game()
    game = searchable(game)
    plain = full_setup(game, follows=True, max_moves=300)
    searcher = SearchAgent(plain.agents[0].strategy, iterations=4)
    searching = replace(plain, agents=(searcher, *plain.agents[1:]))
    whole = player(searching)
    list(whole.follow(whole, range(2)))
    steps = [step for step in ReferenceRunner(game, plain).steps(0)[:30] if not step.ends_play]
    for start in (Opening.of(game, steps), steps[-1].after) if steps else ():
        list(player(replace(searching, start=start, max_moves=40)).batches(range(2)))
    list(whole.states(range(3)))
    print(name)
"""
_TRAIN = """
import sys
import rulespec
from engines.agents.trained import TrainedAgent
from engines.simulation.simulator import Setup, Simulator
from tests.support.conformance import generated_game

for name in sys.argv[1:]:
    game = generated_game(int(name)) if name.isdigit() else rulespec.load(name).game()
    setup = Setup(agents=(TrainedAgent(effort=0.01),) * game.players, max_moves=300)
    list(Simulator(game, setup, games=3).batches(range(3)))
    print(name)
"""
_STEP = """
import sys
from tests.support import stepping

for name in sys.argv[1:]:
    specs = stepping.twins(lambda: stepping.generated(int(name)))
    stepping.assert_plays_agree(specs)
    stepping.assert_batches_agree(specs)
    print(name)
"""
_WALK = """
import sys
from rulespec import loads
from tests.support.conformance import generated_game
from tests.support.walks import DEALS, assert_walks_agree

for name in sys.argv[1:]:
    game = loads(DEALS).game() if name == "deals" else generated_game(int(name))
    assert_walks_agree(game, 1000, traces=name == "1", forgets=name != "1")
    print(name)
"""


def environment(sanitizers):
    compiler = f"{STRICT_COMPILER} -g -fsanitize={sanitizers} -fno-sanitize-recover=all"
    changes = {"CC": compiler}
    if "address" in sanitizers:
        asked = ["cc", "-print-file-name=libasan.so"]
        runtime = subprocess.run(asked, capture_output=True, text=True).stdout.strip()
        changes |= {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0"}
        trial = subprocess.run(
            [sys.executable, "-c", ""], env=os.environ | changes, capture_output=True
        )
        if trial.returncode or not os.path.isabs(runtime):
            pytest.skip(
                "the address sanitizer is missing, or a memory limit stops it from starting"
            )
    return os.environ | changes


def assert_clean(sanitizers, names, script=_PLAY_EVERY_WAY):
    done = subprocess.run(
        [sys.executable, "-c", script, *names],
        cwd=EXAMPLES.parent,
        env=environment(sanitizers),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr, done.stdout.split()) == (0, "", names)


@pytest.mark.slow
def test_shipped_games_and_generated_specs_are_clean():
    assert_clean("address,undefined", [*catalogue.shipped(), *map(str, range(5))])


@pytest.mark.slow
def test_training_is_clean():
    assert_clean("address,undefined", ["examples/hanabi.rules", "1", "2", "3"], _TRAIN)


@pytest.mark.slow
def test_walking_is_clean():
    assert_clean("address,undefined", ["deals", "1", "2"], _WALK)


@pytest.mark.slow
def test_stepping_is_clean():
    assert_clean("address,undefined", ["1"], _STEP)


def test_a_generated_spec_has_no_undefined_behaviour():
    assert_clean("undefined", ["7"])
