"""Quantities that may say how far a counter can have got."""

from collections.abc import Iterator, Sequence

from engines.symbolic.cells import Cells
from engines.symbolic.smt.terms import Value
from properties.proofs.guesses.quantities import MOST_INSTANCES, Quantities, is_numeric
from rulespec import ir

_MOST_QUANTITIES = 260


def progress(
    cells: Cells, quantities: Quantities, counter: ir.Storage, at: Sequence[int]
) -> list[Value]:
    """For one instance of `counter`. Another instance gets like quantities in the same order."""
    own = {index.family: value for index, value in zip(counter.indices, at, strict=True)}
    own_types = {index.family: index for index in counter.indices}
    terms = cells.terms

    def shares(storage: ir.Storage) -> Iterator[list[int]]:
        """The first cells of all its instances, and of those that go with the counter's."""
        yield [storage.cell(each) for each in storage.instances()]
        shared = [
            n for n, index in enumerate(storage.indices) if own_types.get(index.family) == index
        ]
        if shared and storage is not counter:
            yield [
                storage.cell(each)
                for each in storage.instances()
                if all(each[n] == own[storage.indices[n].family] for n in shared)
            ]

    def total(starts: list[int], offset: int = 0) -> Value:
        return terms.add(*(cells.unknowns[start + offset] for start in starts))

    coarse: list[Value] = []
    fine: list[list[Value]] = []
    for storage in quantities.storages:
        groups = [] if storage is counter else [*shares(storage)]
        if isinstance(storage, ir.Zone):
            coarse += map(total, groups)
            kind = own.get(storage.supply.family)
            kinds = range(storage.kinds) if kind is None else [kind]
            fine += ([total(starts, storage.COUNTS + n) for n in kinds] for starts in groups)
        elif is_numeric(storage):
            coarse += map(total, groups)
            if groups and 1 < len(groups[-1]) <= MOST_INSTANCES:
                fine.append([cells.unknowns[start] for start in groups[-1]])
        elif isinstance(storage, ir.Variable) and groups:
            values, mine = (
                [cells.unknowns[start] for start in groups[-1]],
                own.get(storage.type.family),
            )
            tests = [[terms.equal(each, storage.type.low) for each in values]]
            if mine is not None:
                tests.append([terms.equal(each, mine) for each in values])
                tests += [[terms.less(mine, *values)]] if len(values) == 1 else []
            coarse += (terms.add(*each) for each in tests)
            fine += tests[1:2] if len(values) > 1 else []
    for more in sorted(fine, key=len):
        coarse += more if len(coarse) + len(more) <= _MOST_QUANTITIES else []
    return [*map(quantities.plain, coarse)]
