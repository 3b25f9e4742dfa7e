"""A formula that is true in every state where the player to act has no legal move.

It denies a list of moves from search. A list that misses some only makes the proof harder.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from engines.symbolic.cells import Changes
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Term, Value
from rulespec import ir

# For an action in a state, the arguments of some moves.
Moves = Callable[[ir.Action, Changes], Iterable[Sequence[Value]]]


def stuck(symbolic: Symbolic, origin: int | None, moves: Moves) -> Iterator[Value]:
    """One formula for each player, if one variable says who acts, since that is far smaller."""
    terms, state = symbolic.terms, symbolic.state_at(origin)
    phase = symbolic.game.phases[origin or 0]
    if not phase.actor:
        return
    actor = symbolic.evaluate(phase.actor, state).value
    if not isinstance(actor, Term) or actor.op != "var":
        yield _no_move(symbolic, phase, state, moves)
        return
    for seat in range(actor.low, actor.high + 1):
        seated = state | {symbolic.cells.addresses[actor]: seat}
        yield terms.all(terms.equal(actor, seat), _no_move(symbolic, phase, seated, moves))


def _no_move(symbolic: Symbolic, phase: ir.Phase, state: Changes, moves: Moves) -> Value:
    """A fault is a finding of its own, so it counts as a way out."""
    assert phase.actor
    terms = symbolic.terms
    escapes = [symbolic.evaluate(phase.actor, state).faults]
    for action in sorted(phase.actions, key=lambda each: len(each.guard)):
        for arguments in moves(action, state):
            pairs = zip(action.procedure.parameters, arguments, strict=True)
            fits = terms.all(*(terms.between(each.low, value, each.high) for each, value in pairs))
            if fits != 0:
                is_way_out = terms.any(*symbolic.legality(action, state, arguments))
                escapes.append(terms.all(fits, is_way_out))
            if escapes[-1] == 1:
                return 0
    return terms.negate(terms.any(*escapes))
