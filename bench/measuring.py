"""Timing, and the rows of the table."""

import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import rulespec
from engines.agents.uniform import RandomAgent
from engines.simulation.simulator import Setup, Simulator

ROOT = Path(__file__).parent.parent
Clock = Callable[[], float]
# Plays so many games.
Play = Callable[[int], object]
# A process's peak begins at its parent's size, so a small process starts it.
_LAUNCH = "import subprocess, sys; sys.exit(subprocess.call([sys.executable, *sys.argv[1:]]))"
_PEAK = """
import resource, sys
def peak():
    unit = 1 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
"""


class Row(NamedTuple):
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


def at_least(measure: str, ratio: float, target: float, detail: str) -> Row:
    return Row(measure, f"{ratio:,.1f} times ({detail})", f"{target:g} times", ratio >= target)


def under(measure: str, seconds: float, target: float) -> Row:
    return Row(measure, f"{seconds:.2f} s", f"under {target:g} s", seconds < target)


def rounded(figure: float) -> str:
    return f"{float(f'{figure:.3g}'):,.0f}"


def random_play(game: rulespec.Game, *, engine: str = "native", jobs: int = 1) -> Play:
    simulator = Simulator(
        game, Setup(agents=(RandomAgent(),) * game.players), engine=engine, jobs=jobs
    )
    if simulator.engine != engine:
        raise SystemExit(" ".join(simulator.notices))
    return lambda games: deque(simulator.batches(range(games)), maxlen=0)


def seconds(run: Callable[[], object], clock: Clock = time.perf_counter) -> float:
    began = clock()
    run()
    return clock() - began


def rates(
    *plays: Play, each: float = 0.4, rounds: int = 5, clock: Clock = time.process_time
) -> list[float]:
    """Games a second: the best of some rounds of about `each` seconds, taken in turn."""

    def rate(play: Play, games: int) -> float:
        return games / max(1e-6, seconds(lambda: play(games), clock))

    def size(play: Play) -> int:
        games = 2
        play(games)  # The first call also imports and compiles.
        while games / (found := rate(play, games)) < each / 10:
            games *= 4
        return max(games, int(found * each))

    sized = [(play, size(play)) for play in plays]
    table = [[rate(play, games) for play, games in sized] for _ in range(rounds)]
    return [max(column) for column in zip(*table, strict=True)]


def python(code: str, *arguments: str) -> "subprocess.CompletedProcess[str]":
    """Runs in a new process, which shares only the cache folder."""
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def figures(code: str, *arguments: str) -> list[float]:
    """What the code prints in a new process, where `peak()` is that process's most bytes."""
    done = python(_LAUNCH, "-c", _PEAK + code, *arguments)
    if done.returncode:
        raise SystemExit(done.stderr)
    return [*map(float, done.stdout.split())]
