"""Threads, stopping, and what happens when the compiler or the cache lets us down."""

import errno
import os
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from engines.agents.search import SearchAgent
from engines.agents.uniform import RandomAgent
from engines.native import compilers, libraries
from engines.simulation.simulator import Setup, Simulator
from tests.support import snippets
from tests.support.conformance import EXAMPLES, assert_same, example, joined, random_setup

GAME = example("kuhn_poker")
SETUP = random_setup(GAME)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "native"


def assert_plays(engine, *words, game=GAME):
    """The results are right, and the one notice, if any, has those words."""
    simulator = Simulator(game, SETUP, games=9)
    expected = Simulator(game, SETUP, engine="reference").batches(range(9))
    assert_same(joined(simulator.batches(range(9))), joined(expected))
    assert simulator.engine == engine
    assert len(simulator.notices) == bool(words)
    assert all(word in simulator.notices[0] for word in words)


@pytest.mark.parametrize(
    "agent, games", [(RandomAgent(), 100_000), (SearchAgent(iterations=20), 500)]
)
def test_any_number_of_jobs_gives_the_same_batches(agent, games):
    setup = Setup(agents=(agent, RandomAgent()), seed=-3)
    one, many = (list(Simulator(GAME, setup, jobs=n).batches(range(7, games))) for n in (1, 5))
    assert len(one) > 3 and [each.first for each in one] == [each.first for each in many]
    assert_same(joined(many), joined(one))
    last = Simulator(GAME, setup).batches(range(games - 5, games))
    assert_same(joined(last), {name: column[-5:] for name, column in joined(one).items()})


def test_no_games():
    simulator = Simulator(GAME, SETUP)
    assert list(simulator.batches(range(0))) == []
    assert simulator.states(range(0)).shape == (0, GAME.cell_count)


def test_closing_the_batches_stops_the_threads():
    before = threading.active_count()
    batches = Simulator(GAME, SETUP, jobs=3).batches(range(10**15))
    next(batches)
    batches.close()
    assert threading.active_count() == before


_SEARCHING_FOR_HOURS = """
import signal, sys, threading, rulespec
from engines.agents.search import MAX_ITERATIONS, SearchAgent
from engines.agents.uniform import RandomAgent
from engines.simulation.simulator import Setup, Simulator
signal.signal(signal.SIGINT, signal.default_int_handler)
setup = Setup(agents=(SearchAgent(iterations=MAX_ITERATIONS), RandomAgent()))
simulator = Simulator(rulespec.load(sys.argv[1]).game(), setup, jobs=2)
threading.Timer(0.2, lambda: print(simulator.engine, flush=True)).start()
try:
    list(simulator.batches(range(1000)))
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_stops_a_search_in_the_middle_of_a_move():
    command = [sys.executable, "-c", _SEARCHING_FOR_HOURS, EXAMPLES / "kuhn_poker.rules"]
    with subprocess.Popen(command, cwd=EXAMPLES.parent, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "native\n"
            child.send_signal(signal.SIGINT)
            assert child.wait(60) == 130
        finally:
            child.kill()


def test_without_any_compiler(monkeypatch):
    monkeypatch.delenv("CC")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(compilers, "find_spec", lambda name: None)
    assert_plays("reference", "no C compiler was found")


@pytest.mark.parametrize(
    "compiler, words",
    [
        ("no-such-compiler", "cannot run"),
        ("false", "failed (exit status 1"),
        ("true", "no library"),
        ("cc -Dnum=", "error"),
        ("cc -c", "cannot be compiled and loaded"),
        ("cc '", "$CC cannot be read"),
    ],
)
def test_with_a_compiler_that_fails(monkeypatch, cache, compiler, words):
    monkeypatch.setattr(compilers, "find_spec", lambda name: None)
    monkeypatch.setenv("CC", compiler)
    assert_plays("reference", "reference engine is in use", words)
    assert not list(cache.glob("*"))


def test_numbers_beyond_64_bits():
    variables = "var n: 0..4000000000000 = 0", "var rest: 0..6 = 0", "ranking p by rest"
    text = snippets.source(*variables, snippets.automatic("roll n\nrest = n * n % 7"))
    assert_plays("reference", "64 bits", game=snippets.game_of(text))


def test_a_game_is_compiled_once(monkeypatch, cache):
    Simulator(GAME, SETUP)
    monkeypatch.setattr(libraries, "compile_library", None)
    assert_plays("native")
    assert Simulator(GAME, replace(SETUP, seed=5, max_moves=1)).engine == "native"


@pytest.mark.parametrize("suffix", ["", compilers.LIBRARY_SUFFIX])
def test_a_damaged_cache_is_mended(cache, suffix):
    assert_plays("native")
    (file,) = (each for each in cache.iterdir() if each.suffix == suffix)
    start = file.read_bytes()[:-9]
    # The library is mapped into this process, so its bytes must stay as they are.
    file.unlink()
    file.write_bytes(start)
    assert_plays("native", "damaged")
    assert_plays("native")


def test_a_read_only_cache(monkeypatch, cache):
    def refuse(path, data):
        raise PermissionError(errno.EROFS, os.strerror(errno.EROFS))

    # File modes do not stop the superuser, who may be running the tests.
    monkeypatch.setattr("engines.cache.write_atomically", refuse)
    assert_plays("native", "cannot be written", "Read-only")


def test_a_file_in_the_place_of_the_cache(cache):
    cache.parent.write_text("")
    assert_plays("native", "cannot be written")


def test_the_oldest_libraries_make_way(monkeypatch, cache):
    monkeypatch.setattr("engines.cache._MOST_FILES", 6)
    cache.mkdir(parents=True)
    for age in range(6):
        (cache / f"old{age}").touch()
        os.utime(cache / f"old{age}", (1000 - age, 1000 - age))
    assert_plays("native")
    assert sorted(each.name for each in cache.glob("old*")) == ["old0", "old1", "old2"]
