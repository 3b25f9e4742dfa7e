"""Types that list their values: enums, pieces, boards and regions."""

from collections.abc import Iterator

from rulespec import ir
from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import boards, members
from rulespec.syntax import nodes

_STAGES = (members.family, members.read, members.cells, boards.regions_family, boards.first_cells)


def family(program: Program, declared: nodes.Family | nodes.Regions) -> ir.Family:
    if isinstance(declared, nodes.Regions):
        return boards.regions_family(program, declared)
    return members.family(program, declared)


def all_families(program: Program) -> Iterator[ir.Family]:
    """Leaves out a family whose own declaration is being lowered."""
    for declared in program.globals.values():
        if isinstance(declared, nodes.Family | nodes.Regions):
            names = {declared.name}
            if isinstance(declared, nodes.Regions):
                names.add(declared.board.name)
            if not any(program.is_under_way((stage, name)) for stage in _STAGES for name in names):
                yield family(program, declared)


def with_label(program: Program, label: str) -> list[ir.Family]:
    if program.families_by_label is None:
        return [each for each in all_families(program) if label in each.numbers]
    return program.families_by_label.get(label, [])


def index_labels(program: Program) -> None:
    """For when every family has been lowered."""
    found: dict[str, list[ir.Family]] = {}
    for each in all_families(program):
        for label in each.labels:
            found.setdefault(label, []).append(each)
    program.families_by_label = found
