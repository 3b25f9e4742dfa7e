"""How soon the table answers a click, apart from an agent's thinking."""

import json
import time
from collections.abc import Iterator
from random import Random
from statistics import median
from typing import Any

from bench.measuring import Row
from reports.workbench.commands import Commands
from reports.workbench.table import Table
from rulespec import Configuration, catalogue, load
from rulespec.limits import seldom_collecting

_TARGET = 0.1


def _answers(name: str, players: int, seed: int) -> Iterator[float]:
    """The CPU seconds of each, in a game of clicks at random, some of which are refused."""
    commands, luck = Commands(Table(name, Configuration(players=players), seed=seed)), Random(seed)
    answer: dict[str, Any] = commands.answer("look", {})
    screen, offer = answer["screen"], answer["screen"]["offer"]
    while screen["next"] != "over":
        command, message = "think", {}
        if offer:
            picks = [
                *offer["targets"],
                *(pick for _, pick in (*offer["buttons"], *offer["barred"])),
            ]
            clicked = luck.choice([*picks, f"{luck.choice(screen['table']['spots'])['id']}/0"])
            command, message = "pick", {"picks": [*offer["picks"]], "clicked": [clicked]}
        began = time.process_time()
        answer = commands.answer(command, {"stamp": screen["stamp"], **message})
        json.dumps(answer)
        yield time.process_time() - began
        screen = answer.get("screen", screen)
        offer = answer.get("screen", answer).get("offer", offer)


def table() -> Iterator[Row]:
    for name in catalogue.shipped():
        spec = load(name)
        players = spec.player_counts()[-1]
        with seldom_collecting():
            taken = [*_answers(name, players, seed=0)]
        result = (
            f"{max(taken) * 1000:.0f} ms; median {median(taken) * 1000:.0f} ms of {len(taken):,}"
        )
        measure = f"`serve`, slowest answer in {spec.game().title} for {players}"
        yield Row(measure, result, f"under {_TARGET * 1000:.0f} ms", max(taken) < _TARGET)
