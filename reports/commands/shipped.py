"""What `list` shows of the shipped games, without waiting for the compiler to load."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reports.output.documents import Json
from reports.output.tables import Table, sections
from rulespec import catalogue

_HEAD = re.compile(r'^game "([^"]*)"\nplayers (\d+)(?:\.\.(\d+))?$', re.MULTILINE)


class Shipped(NamedTuple):
    name: str
    title: str
    players: range


def shipped_games() -> Iterator[Shipped]:
    for name, path in catalogue.shipped().items():
        ((title, fewest, most),) = _HEAD.findall(path.read_text(encoding="utf-8"))
        yield Shipped(name, title, range(int(fewest), int(most or fewest) + 1))


def player_range(counts: range) -> str:
    return f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])


def games_table(games: list[Shipped]) -> Table:
    rows = [(each.name, each.title, player_range(each.players)) for each in games]
    return Table(("Game", "Title", "Players"), rows)


def games_text(games: list[Shipped]) -> str:
    hint = "`rulespec list GAME` shows a game's variants, ambiguities and options."
    return sections(games_table(games).text(), hint)


def games_json(games: list[Shipped]) -> Json:
    entries = [{"name": n, "title": title, "player_counts": list(p)} for n, title, p in games]
    return {"games": entries}
