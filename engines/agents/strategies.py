"""The moves that a spec's strategy leaves open to an agent."""

from collections.abc import Iterator, Sequence

from engines.reference import Reference
from engines.steps import Fault, Move, State
from rulespec import ir
from rulespec.ir.analysis import may_fault


def allowed_moves(
    engine: Reference, strategy: ir.Strategy, state: State, moves: Sequence[Move]
) -> list[Move]:
    def allows(move: Move) -> bool:
        test = strategy.tests.get((state[ir.PHASE_CELL], move.action))
        return test is None or engine.holds(test, state, move.arguments)

    return list(filter(allows, moves))


def strategy_faults(
    engine: Reference, strategy: ir.Strategy, state: State, moves: Sequence[Move]
) -> Iterator[Fault]:
    for move in moves:
        test = strategy.tests.get((state[ir.PHASE_CELL], move.action))
        if test and may_fault(test) and (fault := engine.fault_in(test, state, move.arguments)):
            yield fault
