"""What is printed on pieces and places. A `Game` keeps only the attributes that its rules read."""

from collections.abc import Iterator

from reports.stories.words import spaced
from rulespec import Configuration, Spec, ir, patches
from rulespec.syntax import nodes

# By the name of each type of piece or place.
Attributes = dict[str, list[ir.Table]]

MOST_COLUMNS, _MOST_SITES = 12, 60


def has_sites(game: ir.Game, of: ir.Storage) -> bool:
    """An array that is too long for one row, and is no board, has a tile for each place."""
    drawn_otherwise = (game.seats, *(each.family for each in game.boards))
    is_plain = len(of.indices) == 1 and of.indices[0].family not in drawn_otherwise
    return is_plain and not of.internal and MOST_COLUMNS < of.length <= _MOST_SITES


def piece_attributes(spec: Spec, configuration: Configuration) -> Attributes:
    """Those that tell kinds apart. Which seat a piece belongs to shows in where it lies."""
    game = spec.game(configuration)
    seats, arrays = game.seats, (*game.zones, *game.variables)
    sites = {each.indices[0].family.name for each in arrays if has_sites(game, each)}

    def telling(declared: nodes.Family) -> Iterator[ir.Table]:
        tables = spec.attributes(declared, configuration)
        return (each for each in tables if len(set(each.values)) > 1 and each.family != seats)

    declared = patches.apply(spec.declarations, configuration).declarations
    families = (each for each in declared if isinstance(each, nodes.Family))
    return {n.name: [*telling(n)] for n in families if n.keyword == "pieces" or n.name in sites}


def attribute_name(table: ir.Table) -> str:
    return spaced(table.name.rpartition(".")[2])
