"""Quantities that may say how far a counter can have got."""

from collections.abc import Iterator, Sequence

from engines.symbolic.cells import Cells
from engines.symbolic.smt.terms import Value
from properties.proofs.guesses.quantities import MOST_INSTANCES, Quantities, is_numeric
from rulespec import ir

_MOST_QUANTITIES = 260


def progress(
    cells: Cells, quantities: Quantities, counter: ir.Storage, at: Sequence[int]
) -> tuple[list[Value], list[Value]]:
    """Those that go with this instance of `counter` or with none, and then totals over all.

    Another instance gets like quantities in the same order.
    """
    own = {index.family: value for index, value in zip(counter.indices, at, strict=True)}
    own_types = {index.family: index for index in counter.indices}
    terms = cells.terms

    def shares(storage: ir.Storage) -> Iterator[list[int]]:
        """The first cells of all its instances, and of those that go with the counter's."""
        yield [storage.cell(each) for each in storage.instances()]
        shared = [
            n for n, index in enumerate(storage.indices) if own_types.get(index.family) == index
        ]
        if shared:
            yield [
                storage.cell(each)
                for each in storage.instances()
                if all(each[n] == own[storage.indices[n].family] for n in shared)
            ]

    def total(starts: list[int], offset: int = 0) -> Value:
        return terms.add(*(cells.unknowns[start + offset] for start in starts))

    def measured(storage: ir.Storage, starts: list[int]) -> tuple[list[Value], list[Value]]:
        """Of these instances: their totals, and the details."""
        values = [cells.unknowns[start] for start in starts]
        if isinstance(storage, ir.Zone):
            kind = own.get(storage.supply.family)
            kinds = range(storage.kinds) if kind is None else [kind]
            return [total(starts)], [total(starts, storage.COUNTS + n) for n in kinds]
        assert isinstance(storage, ir.Variable)
        if is_numeric(storage):
            return [total(starts)], values if 1 < len(values) <= MOST_INSTANCES else []
        tests = [[terms.equal(each, storage.type.low) for each in values]]
        if (mine := own.get(storage.type.family)) is not None:
            tests.append([terms.equal(each, mine) for each in values])
            tests += [[terms.less(mine, *values)]] if len(values) == 1 else []
        return [terms.add(*each) for each in tests], tests[1] if tests[1:] and values[1:] else []

    near: list[Value] = []
    far: list[Value] = []
    details: list[tuple[list[Value], list[Value]]] = []
    for storage in (each for each in quantities.storages if each is not counter):
        *everyone, ours = shares(storage)
        totals, more = measured(storage, ours)
        near += totals
        details.append((near, more))
        for starts in everyone if is_numeric(storage) else ():
            totals, more = measured(storage, starts)
            far += totals
            details.append((far, more if isinstance(storage, ir.Zone) else []))
    singles = [n for n in quantities.storages if isinstance(n, ir.Variable) and not n.indices]
    numbers = [cells.unknowns[each.base] for each in singles if each.type.family == ir.NUMBER]
    for pointer in singles:
        if pointer.type.family in own.keys() - {ir.NUMBER}:
            # A loop over the players counts for the one whom it has reached.
            is_mine = terms.equal(cells.unknowns[pointer.base], own[pointer.type.family])
            details.append((near, [terms.only_if(is_mine, each) for each in numbers]))
    for among, more in sorted(details, key=lambda each: len(each[1])):
        among += more if len(near) + len(far) + len(more) <= _MOST_QUANTITIES else []
    return [*map(quantities.plain, near)], [*map(quantities.plain, far)]
