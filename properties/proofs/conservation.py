"""Conservation, a statement at a time.

The symbolic engine keeps a running total of each kind, which only `add` and `remove` change. Here
Z3 shows that the zones keep in step with it: under each way in which the rules handle pieces, from
any state, with any indices and amounts. So a step of a hundred moves is no harder than one move.
"""

from collections.abc import Iterator

from engines.symbolic.engine import Symbolic
from engines.symbolic.expressions import Spot
from engines.symbolic.paths import Paths
from engines.symbolic.pieces import Pieces
from engines.symbolic.transitions import Transition
from properties.proofs.obligations import Obligation
from rulespec import ir
from rulespec.ir.analysis import play_code, walk

_Handling = ir.Move | ir.MoveRun | ir.Draw


def bookkeeping(symbolic: Symbolic, supply: ir.Supply) -> Iterator[Obligation]:
    cells, terms = symbolic.cells, symbolic.terms
    starts = [each.start for each in cells.places if each.zone.supply is supply]
    ways: dict[object, _Handling] = {}
    for code in walk(play_code(symbolic.game)):
        if isinstance(code, _Handling):
            source, target = (of.zone if of else None for of in (code.source, code.target))
            if supply in (zone.supply for zone in (source, target) if zone):
                ways.setdefault((type(code), source, target), code)
    for statement in ways.values():
        paths = Paths(cells, {}, Transition(0, None, "moving pieces", from_start=False))
        _run_freely(paths, statement, supply)
        unbalanced = []
        for kind in supply.family.type.values:
            signed = [(1, start + ir.Zone.COUNTS + kind) for start in starts]
            signed.append((-1, cells.total(supply, kind)))
            after = terms.linear((sign, paths.get(at)) for sign, at in signed)
            before = terms.linear((sign, cells.unknowns[at]) for sign, at in signed)
            unbalanced.append(terms.negate(terms.equal(after, before)))
        yield Obligation(None, terms.any(*unbalanced))


def _run_freely(paths: Paths, statement: _Handling, supply: ir.Supply) -> None:
    def anywhere(of: ir.ZoneRef) -> Spot:
        indices = tuple(paths.any_of("index", type_) for type_ in of.zone.indices)
        return paths.spot_at(of.zone, indices)

    pieces, span = Pieces(paths, single_draws=False), statement.span
    source, target = (anywhere(of) if of else None for of in (statement.source, statement.target))
    amount = paths.input("amount", 0, sum(supply.ceilings))
    if isinstance(statement, ir.Move):
        pieces.move(amount, paths.any_of("kind", supply.family.type), source, target, span)
    elif isinstance(statement, ir.MoveRun):
        assert source
        start = paths.input("start", 1, statement.source.zone.largest_size)
        pieces.move_run(source, start, amount, target, span)
    else:
        # Several draws are so many single ones.
        assert source and target
        pieces.draw(1, source, target, statement)
