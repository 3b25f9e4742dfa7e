"""Laying two readings of a spec out alike, so that their states can be compared cell by cell."""

from collections.abc import Hashable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from rulespec import ir


def is_aligned(one: ir.Game, other: ir.Game) -> bool:
    """Whether every cell, move and chance outcome means the same in both."""
    indices = [[_indices(each) for each in _storages(game)] for game in (one, other)]
    return has_same_names(one, other) and _kinds(one) == _kinds(other) and indices[0] == indices[1]


def has_same_names(one: ir.Game, other: ir.Game) -> bool:
    """Whether each number stands for the same named value. A reading can swap a table or a map."""
    return list(_families(one)) == list(_families(other))


def aligned(one: ir.Game, other: ir.Game) -> tuple[ir.Game, ir.Game] | None:
    """The same games, each given the instances that only the other has. Play never touches them.

    None if they differ in more than the ranges of their indices.
    """
    if is_aligned(one, other):
        return one, other
    if not has_same_names(one, other) or _kinds(one) != _kinds(other):
        return None
    wider: tuple[dict[int, Any], dict[int, Any]] = ({}, {})
    base = 0
    for pair in zip(_storages(one), _storages(other), strict=True):
        is_full = isinstance(pair[0], ir.Zone) and pair[0].full
        if is_full and _indices(pair[0]) != _indices(pair[1]):
            return None
        indices = tuple(map(_union, pair[0].indices, pair[1].indices))
        for storage, replacements in zip(pair, wider, strict=True):
            replacements[id(storage)] = widened = replace(storage, indices=indices, base=base)
        base += widened.length * widened.width
    for replacements in wider:
        for key, each in replacements.items():
            if isinstance(each, ir.Zone) and each.piles:
                top, bottom = (replacements.get(id(pile)) for pile in (each.top, each.bottom))
                replacements[key] = replace(each, top=top, bottom=bottom)
    first, second = (_rebuilt(*each) for each in zip((one, other), wider, strict=True))
    return replace(first, cell_count=base), replace(second, cell_count=base)


def on_storage_of(game: ir.Game, other: ir.Game) -> ir.Game | None:
    """`other`, reading and writing the variables and zones of `game`, with which it is aligned.

    None if they differ in a variable's type or a kind's copies.
    """
    limits = [
        ([v.type for v in each.variables], [(s.family, s.copies) for s in each.supplies])
        for each in (game, other)
    ]
    if limits[0] != limits[1] or game.initial != other.initial:
        return None
    pairs = zip(
        (*_storages(other), *other.supplies), (*_storages(game), *game.supplies), strict=True
    )
    shared: ir.Game = _rebuilt(other, {id(theirs): ours for theirs, ours in pairs})
    return shared


def _storages(game: ir.Game) -> list[ir.Storage]:
    return sorted(game.storages, key=lambda storage: storage.base)


def _indices(storage: ir.Storage) -> list[Hashable]:
    return [(each.low, each.high, each.members) for each in storage.indices]


def _kinds(game: ir.Game) -> list[Hashable]:
    return [(each.name, each.visibility, each.width) for each in _storages(game)]


def _families(game: ir.Game) -> Iterator[Hashable]:
    yield from (game.seats, game.phase_names)
    yield from (each.family for each in game.supplies)
    yield from (each.type.family for each in game.variables)
    yield from (index.family for each in _storages(game) for index in each.indices)
    yield tuple(each.family for each in game.standing), game.lowest
    yield bool(game.winner), bool(game.loss)
    for phase in game.phases:
        for action in phase.actions:
            yield phase.name, action.name, action.unseen
            yield from ((each.type.family, each.handful, each.secret) for each in action.parameters)


def _union(one: ir.Type, other: ir.Type) -> ir.Type:
    return one if one == other else ir.type_of(one.name, one.family, [*one.values, *other.values])


def _rebuilt(part: Any, done: dict[int, Any]) -> Any:
    """A copy that holds what `done` gives for each object's id. What is shared stays shared."""
    if id(part) in done:
        return done[id(part)]
    if type(part) is tuple:
        items = tuple(_rebuilt(each, done) for each in part)
        return part if all(new is old for new, old in zip(items, part, strict=True)) else items
    if isinstance(part, dict):
        return {key: _rebuilt(value, done) for key, value in part.items()}
    if not is_dataclass(part) or isinstance(part, type | ir.Array | ir.Type | ir.Family):
        return part
    old = {each.name: getattr(part, each.name) for each in fields(part)}
    new = {name: _rebuilt(value, done) for name, value in old.items()}
    done[id(part)] = part if all(new[name] is old[name] for name in old) else replace(part, **new)
    return done[id(part)]
