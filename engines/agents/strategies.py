"""The moves that a spec's strategy leaves open to an agent."""

from collections.abc import Iterator, Sequence

from engines.reference import Reference
from engines.steps import Fault, Move, State
from rulespec import ir
from rulespec.ir.analysis import may_fault


def _priority(engine: Reference, strategy: ir.Strategy, state: State, move: Move) -> int:
    test = strategy.tests.get((state[ir.PHASE_CELL], move.action))
    try:
        return engine.evaluate(test, state, move.arguments) if test else 1
    except Fault:
        return 0


def allowed_moves(
    engine: Reference, strategy: ir.Strategy, state: State, moves: Sequence[Move]
) -> list[Move]:
    priorities = [_priority(engine, strategy, state, move) for move in moves]
    best = max([1, *priorities])
    return [move for move, own in zip(moves, priorities, strict=True) if own == best]


def forbidden_moves(
    engine: Reference, strategy: ir.Strategy, state: State, moves: Sequence[Move]
) -> list[Move]:
    """Those that it would not allow even if there were no better."""
    return [move for move in moves if _priority(engine, strategy, state, move) <= 0]


def strays(engine: Reference, strategy: ir.Strategy, state: State, moves: Sequence[Move]) -> bool:
    """Whether it allows no move, or leaves a choice on which its list is silent."""
    allowed = allowed_moves(engine, strategy, state, moves)
    if len(allowed) < 2:
        return not allowed
    return _priority(engine, strategy, state, allowed[0]) == ir.Strategy.UNLISTED


def strategy_faults(
    engine: Reference, strategy: ir.Strategy, state: State, moves: Sequence[Move]
) -> Iterator[Fault]:
    for move in moves:
        test = strategy.tests.get((state[ir.PHASE_CELL], move.action))
        if test and may_fault(test) and (fault := engine.fault_in(test, state, move.arguments)):
            yield fault
