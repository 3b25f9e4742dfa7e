"""The shipped games: speed, scaling, compiling, memory, and how well `search` plays."""

import os
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import rulespec
from bench.measuring import (
    ROOT,
    Row,
    at_least,
    figures,
    random_play,
    rates,
    rounded,
    seconds,
    under,
)
from bench.release import best_in_turn, release
from engines.agents.search import SearchAgent
from engines.agents.uniform import RandomAgent
from engines.native.runner import NativeRunner
from engines.native.threads import available_cores
from engines.simulation.simulator import Setup
from rulespec import catalogue

_NINJA = "ninja-taisen"
_GAMES_A_SECOND = """
import sys, rulespec
from bench.measuring import random_play, rates
print(*rates(random_play(rulespec.load(sys.argv[1]).game()), rounds=3))
"""
_PEAK_MEMORY = """
import rulespec
from bench.measuring import random_play
random_play(rulespec.load(sys.argv[1]).game(), jobs=2)(int(sys.argv[2]))
print(peak() / 2**20)
"""


def _games() -> Iterator[tuple[str, rulespec.Game]]:
    return ((name, rulespec.load(name).game()) for name in catalogue.shipped())


def games() -> Iterator[Row]:
    with release() as earlier:
        if not earlier:
            yield Row("Beside release 0.1.0", "not measured: it is not in this checkout's history")
            return
        for name, game in _games():
            now, then = best_in_turn(_GAMES_A_SECOND, name, [ROOT, earlier])
            detail = f"{rounded(now)} and {rounded(then)} games/s"
            yield at_least(f"{game.title}, over release 0.1.0", now / then, 2, detail)


def cores() -> Iterator[Row]:
    if available_cores() < 2:
        yield Row("Two cores over one", "not measured: there is one core")
        return
    game = rulespec.load(_NINJA).game()
    plays = (random_play(game, jobs=jobs) for jobs in (1, 2))
    one, two = rates(*plays, each=1, clock=time.perf_counter)
    detail = f"{rounded(two)} and {rounded(one)} games/s"
    yield at_least(f"Two cores over one, {game.title}", two / one, 1.8, detail)


def compiling() -> Iterator[Row]:
    """From the text of the spec to the first game of a tuned build, at the highest player count."""
    for name, game in _games():

        def start(name: str = name) -> None:
            spec = rulespec.load(name)
            largest = rulespec.Configuration(players=spec.player_counts()[-1])
            random_play(spec.game(largest))(1)

        with TemporaryDirectory() as empty, patch.dict(os.environ, RULESPEC_CACHE=empty):
            yield under(f"Compiling {game.title}", seconds(start), 4)
            yield under(f"Starting {game.title} from the cache", seconds(start), 1)


def memory() -> Iterator[Row]:
    few, many = (figures(_PEAK_MEMORY, _NINJA, str(n))[0] for n in (200_000, 2_000_000))
    found = f"{many:.0f} MB for 2,000,000 games, {few:.0f} MB for 200,000"
    yield Row("Peak memory at ten times the games", found, "the same", many < 1.05 * few)


def search() -> Iterator[Row]:
    """`search:1000` in each seat in turn, against `random` in the others."""
    for name, game in _games():
        numbers = range(200 if name == _NINJA else 6)
        players = [_searching(game, seat) for seat in range(game.players)]
        began, shares, moves = time.process_time(), [], 0
        for seat, player in enumerate(players):
            for batch in player.batches(numbers):
                shares += list(batch.win_shares[:, seat])
                moves += batch.moves.sum()
        cost, rate = (time.process_time() - began) / len(shares), float(np.mean(shares))
        failed_guesses = sum(player.failed_guesses for player in players)
        found = (
            f"wins {rate:.0%} of {len(shares)} games, at {cost:.2f} s of CPU each;"
            f" no guess fitted {failed_guesses:,} steps in {moves:,} moves"
        )
        error = 1.96 * np.sqrt((game.players - 1) / len(shares)) / game.players
        least = 0.9 if name == _NINJA else float(1 / game.players + error)
        measure = f"`search:1000` against `random`, {game.title}"
        yield Row(measure, found, f"{least:.0%}", rate >= least)


def _searching(game: rulespec.Game, seat: int) -> NativeRunner:
    agents = tuple(SearchAgent() if each == seat else RandomAgent() for each in range(game.players))
    return NativeRunner(game, Setup(agents=agents, seed=seat), [], jobs=None, quick=False)
