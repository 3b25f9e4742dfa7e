"""What a cue can mean, and how meanings bear on one another. The table is senses.toml."""

import tomllib
from dataclasses import dataclass
from enum import IntEnum
from importlib.resources import files


class Strength(IntEnum):
    FAINT = 0  # It can answer for another cue, and no more.
    PLAIN = 1  # It can also contradict one.
    KEPT = 2  # A translation must also keep it, but may add it.
    FIRM = 3  # It may be neither dropped nor added.


@dataclass(frozen=True)
class Sense:
    kind: str
    opposes: frozenset[str]
    excused: frozenset[str]
    implied: frozenset[str]
    needs: frozenset[str]
    scoped: bool
    counted: bool
    polar: bool
    role: bool


def _load() -> dict[str, Sense]:
    table = tomllib.loads(files(__package__).joinpath("senses.toml").read_text("utf-8"))
    opposes = {name: set(entry.get("opposes", "").split()) for name, entry in table.items()}
    roles = {name for name, entry in table.items() if entry.get("role")}
    for name in table:
        opposes[name] |= roles - {name} if name in roles else set()
        for other in opposes[name]:
            opposes[other].add(name)
    return {
        name: Sense(
            entry.get("kind", ""),
            frozenset(opposes[name]),
            frozenset(entry.get("excused", "").split()),
            frozenset(entry.get("implied", "").split()),
            frozenset(entry.get("needs", "").split()),
            *(entry.get(key, False) for key in ("scoped", "counted", "polar", "role")),
        )
        for name, entry in table.items()
    }


SENSES = _load()
