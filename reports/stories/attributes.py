"""What is printed on pieces. A `Game` keeps only the attributes that its rules read."""

from collections.abc import Iterator

from reports.stories.words import spaced
from rulespec import Configuration, Spec, ir, patches
from rulespec.syntax import nodes

# By the name of each type of piece.
Attributes = dict[str, list[ir.Table]]


def piece_attributes(spec: Spec, configuration: Configuration) -> Attributes:
    """Those that tell kinds apart. Which seat a piece belongs to shows in where it lies."""
    seats = spec.game(configuration).seats

    def telling(declared: nodes.Family) -> Iterator[ir.Table]:
        tables = spec.attributes(declared, configuration)
        return (each for each in tables if len(set(each.values)) > 1 and each.family != seats)

    declared = patches.apply(spec.declarations, configuration).declarations
    pieces = (n for n in declared if isinstance(n, nodes.Family) and n.keyword == "pieces")
    return {each.name: [*telling(each)] for each in pieces}


def attribute_name(table: ir.Table) -> str:
    return spaced(table.name.rpartition(".")[2])
