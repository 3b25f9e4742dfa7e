"""Naming a set of kinds briefly, by an attribute that they share."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from rulespec import ir
from rulespec.ir.analysis import play_code, walk
from variants.faqs.effects.uses import Card

MOST_LISTED = 4
_MOST_EXCEPTIONS = 2


class Sort(NamedTuple):
    """The kinds that have the `attribute`, `without` some; and `also` some more."""

    type_name: str
    attribute: Card | None
    without: tuple[Card, ...]
    also: tuple[Card, ...]


def cards(family: ir.Family, kinds: Collection[int]) -> tuple[Card, ...]:
    return tuple(Card(family, each) for each in sorted(kinds))


def sort_of(game: ir.Game, family: ir.Family, kinds: Collection[int]) -> Sort | None:
    if len(kinds) <= MOST_LISTED:
        return Sort(family.name, None, (), cards(family, kinds))
    found = [
        Sort(family.name, value, cards(family, having - {*kinds}), cards(family, {*kinds} - having))
        for value, having in _attributes(game, family)
        if len(having ^ {*kinds}) <= _MOST_EXCEPTIONS
    ]
    return min(found, key=lambda each: len(each.without + each.also), default=None)


def _attributes(game: ir.Game, family: ir.Family) -> Iterator[tuple[Card, set[int]]]:
    read = (each.table for each in walk(play_code(game)) if isinstance(each, ir.Lookup))
    for table in dict.fromkeys(read):
        is_named = table.family.labels and table.family != ir.TRUTH
        if is_named and [each.family for each in table.indices] == [family]:
            for value in sorted(set(table.values) - {ir.NONE}):
                kinds = table.indices[0].values
                having = {n for n in kinds if table.values[table.position([n])] == value}
                yield Card(table.family, value), having
