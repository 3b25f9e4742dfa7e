"""`conserve:TYPE`: over all zones, each kind's count equals its supply.

Every statement that handles pieces takes some from a zone, puts them in a zone, or both. The
symbolic engine keeps a running total of each kind, which only an unmatched take or put changes.
Here Z3 shows that the zones keep in step with it: from any state, with any indices and any pieces.
So a step of a hundred moves is no harder than one move.
"""

from collections.abc import Iterator, Sequence

from engines.symbolic.engine import Symbolic
from engines.symbolic.paths import Paths
from engines.symbolic.pieces import Pieces, Transfer
from engines.symbolic.transitions import Transition
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation
from rulespec import ir

_KINDS_A_QUERY = 16


def goal(induction: Induction, check: ir.Check, excuses: Sequence[ir.Function]) -> Goal:
    symbolic, terms = induction.symbolic, induction.terms
    (supply,) = (each for each in symbolic.game.supplies if each.family.name == check.subject)
    totals = [symbolic.cells.total(supply, kind) for kind in supply.family.type.values]
    right = map(terms.equal, (symbolic.cells.unknowns[at] for at in totals), supply.copies)
    all_right = terms.all(*right)
    return Goal([*_bookkeeping(symbolic, supply)], induction.always(lambda _: all_right, excuses))


def _bookkeeping(symbolic: Symbolic, supply: ir.Supply) -> Iterator[Obligation]:
    cells, terms = symbolic.cells, symbolic.terms
    starts = [each.start for each in cells.places if each.zone.supply is supply]
    for zone in (each for each in symbolic.game.zones if each.supply is supply):
        for is_taking in (True, False):
            paths = Paths(cells, {}, Transition(0, None, "moving pieces"))
            place = paths.place_at(
                zone, tuple(paths.any_of("index", each) for each in zone.indices)
            )
            counts = {
                k: paths.input("count", 0, cells.largest_count(zone, k)) for k in range(zone.kinds)
            }
            source, target = (place, None) if is_taking else (None, place)
            moved = Transfer(terms.add(*counts.values()), counts)
            Pieces(paths, single_draws=False).carry(source, target, moved, zone.span)
            unbalanced = []
            for kind in counts:
                signed = [(1, start + zone.COUNTS + kind) for start in starts]
                signed.append((-1, cells.total(supply, kind)))
                after = terms.linear((sign, paths.get(at)) for sign, at in signed)
                before = terms.linear((sign, cells.unknowns[at]) for sign, at in signed)
                unbalanced.append(terms.negate(terms.equal(after, before)))
            for first in range(0, len(unbalanced), _KINDS_A_QUERY):
                yield Obligation(None, terms.any(*unbalanced[first : first + _KINDS_A_QUERY]))
