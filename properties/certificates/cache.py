"""Certificates on disk, found by the game's title and the nearest configuration."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from engines.cache import Entry
from rulespec import Configuration, ir

FOLDER = "certificates"
_FORMAT = 1
# The invariants by prover, what else each proof needed, and the plays that a `known` excuses.
SECTIONS = ("invariants", "checks", "plays")

Kept = dict[str, dict[str, Any]]


def _entry(game: ir.Game, configuration: Configuration | None) -> Entry:
    return Entry(FOLDER, (_FORMAT, game.title, configuration and configuration.flags), ".json")


def _nearest(game: ir.Game) -> Iterator[Configuration | None]:
    """None stands for whichever was checked last."""
    own = game.configuration
    yield from (own, replace(own, options=()), replace(own, options=(), readings=()))
    yield from (Configuration(players=game.players), replace(own, players=game.players - 1), None)


def load(game: ir.Game) -> Kept | None:
    """Plays are kept only for their own configuration, since another may have shorter ones."""
    for configuration in dict.fromkeys(_nearest(game)):
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            if path := _entry(game, configuration).find():
                read = json.loads(path.read_bytes())
                kept = {section: {**read[section]} for section in SECTIONS}
                return kept if configuration == game.configuration else kept | {"plays": {}}
    return None


def save(game: ir.Game, parts: Sequence[Kept]) -> None:
    """Where the parts overlap, the later one counts."""
    kept = {s: {key: each for part in parts for key, each in part[s].items()} for s in SECTIONS}
    data = json.dumps(kept, separators=(",", ":")).encode()
    with suppress(OSError):
        for configuration in (game.configuration, None):
            _entry(game, configuration).store(data)
