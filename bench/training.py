"""How well the `trained` agent plays, and how fast."""

import time
from collections.abc import Iterator

import numpy as np

import rulespec
import variants
from bench.measuring import ROOT, Row, at_least
from engines.simulation.simulator import Setup, Simulator
from rulespec import catalogue
from variants.runs.plans import Plan

_AGENT = "trained:10"
# Search takes up to half a second for each of these.
_GAMES = {"ninja-taisen": 600, "barnyard-roundup": 30}
_FEW_GAMES = 12


def trained() -> Iterator[Row]:
    yield from _examples()
    for name in catalogue.shipped():
        yield from against_search(name)


def _examples() -> Iterator[Row]:
    for name, rival, games, least in (
        ("pig", "best", 20_000, 0.485),
        ("deck_builder", "big_money", 1000, 0.5),
    ):
        spec = rulespec.load(ROOT / "examples" / f"{name}.rules")
        wins, _ = _in_each_seat(spec.game(rulespec.Configuration(players=2)), rival, games)
        measure = f"`{_AGENT}` against `{rival}`, {name}"
        yield Row(measure, f"wins {wins:.1%}", f"{least:.1%}", wins >= least)
    hanabi = rulespec.load(ROOT / "examples" / "hanabi.rules")
    score = variants.simulate(hanabi, agents=_AGENT, games=1000).mean_score[0].value
    yield Row(f"`{_AGENT}` in Hanabi for two", f"scores {score:.1f}", "10", score >= 10)


def against_search(name: str) -> Iterator[Row]:
    game, games = rulespec.load(name).game(), _GAMES.get(name, _FEW_GAMES)
    wins, slow = _in_each_seat(game, "search:100", games)
    even, played = 1 / game.players, games * game.players
    error = 1.96 * float(np.sqrt(even * (1 - even) / played))
    measure = f"`{_AGENT}` against `search:100`, {game.title}"
    yield Row(measure, f"wins {wins:.0%} of {played} games", f"{even:.0%}", wins >= even - error)
    _, fast = _played(game, Plan(agents=_AGENT).setup(game), 1000)
    # Each is for one seat's part of a game.
    slow, fast = slow / (game.players - 1), fast / game.players
    detail = f"{1000 * fast:.2f} ms against {1000 * slow:.0f}"
    yield at_least(f"Its speed over that of `search:100`, {game.title}", slow / fast, 100, detail)


def _in_each_seat(game: rulespec.Game, rival: str, games: int) -> tuple[float, float]:
    """Its share of the wins, and the CPU seconds of a game."""
    found = []
    for seat in range(game.players):
        agents = [_AGENT if each == seat else rival for each in range(game.players)]
        wins, seconds = _played(game, Plan(agents=agents).setup(game), games)
        found.append((wins[seat], seconds))
    wins_, seconds_ = np.mean(found, axis=0)
    return float(wins_), float(seconds_)


def _played(game: rulespec.Game, setup: Setup, games: int) -> tuple[list[float], float]:
    simulator = Simulator(game, setup, jobs=1)
    began = time.process_time()
    wins = sum(batch.wins.sum(axis=0) for batch in simulator.batches(range(games)))
    return list(np.divide(wins, games)), (time.process_time() - began) / games
