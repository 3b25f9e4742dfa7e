"""Smaller games with the same moves, odds and results, which are quicker to walk."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engines.steps import State
from properties.solving.liveness import Liveness
from rulespec import ir, limits
from rulespec.ir import build


def without_questions(game: ir.Game, strategies: Sequence[str | None]) -> ir.Game:
    """Its rules and its visibilities alone, and these of its strategies."""
    kept = (replace(each, claim=None) for each in game.strategies if each.name in strategies)
    none: Any = dict.fromkeys(("conserved", "invariants", "endings", "possibilities"), ())
    return replace(game, strategies=tuple(kept), subjects={}, secrets=(), knowns=(), **none)


def sliced(game: ir.Game) -> tuple[ir.Game, list[list[int]]]:
    """Without the statements that no result depends on; and the cells to forget in each phase.

    Players are told less in it. A fault in a statement that is left out goes with it.
    """
    tests = [(phase, test) for each in game.strategies for (phase, _), test in each.tests.items()]
    with limits.compiling():
        liveness = Liveness(game, tests)
        phases = tuple(map(_Slicer(liveness).phase, game.phases))
    return replace(game, phases=phases, sights=(), metrics=(), edges=()), liveness.dead_cells()


class _Slicer:
    def __init__(self, liveness: Liveness) -> None:
        self._is_needed = liveness.is_needed
        self._procedures: dict[ir.Procedure, ir.Procedure] = {}

    def phase(self, phase: ir.Phase) -> ir.Phase:
        actions = tuple(
            replace(
                each, guard=self._clauses(each.guard), procedure=self._procedure(each.procedure)
            )
            for each in phase.actions
        )
        procedure = phase.procedure and self._procedure(phase.procedure)
        return replace(phase, actions=actions, procedure=procedure)

    def _procedure(self, procedure: ir.Procedure) -> ir.Procedure:
        if procedure not in self._procedures:
            self._procedures[procedure] = replace(procedure, body=self._block(procedure.body))
        return self._procedures[procedure]

    def _clauses(self, clauses: Sequence[ir.Clause]) -> tuple[ir.Clause, ...]:
        return tuple(c for c in clauses if not isinstance(c, ir.Let) or self._is_needed(c))

    def _block(self, block: ir.Block) -> ir.Block:
        return tuple(map(self._statement, filter(self._is_needed, block)))

    def _statement(self, node: ir.Statement) -> ir.Statement:
        match node:
            case ir.If(then=then, otherwise=otherwise):
                return replace(node, then=self._block(then), otherwise=self._block(otherwise))
            case ir.For(clauses=clauses, body=body):
                return replace(node, clauses=self._clauses(clauses), body=self._block(body))
            case ir.While(body=body):
                return replace(node, body=self._block(body))
            case ir.Roll(clauses=clauses):
                return replace(node, clauses=self._clauses(clauses))
            case ir.Run(rule=rule):
                pairs = zip(rule.parameters, node.arguments, strict=True)
                given = (a if self._is_needed(a) else build.const(p.low) for p, a in pairs)
                return replace(node, rule=self._procedure(rule), arguments=tuple(given))
        return node


def beginning_at(game: ir.Game, position: ir.Position) -> tuple[ir.Game, State]:
    """A game whose first step, from the state that is given, sets the position up.

    So a position that deals cards has one root, as a walk needs. One more cell marks that state.
    """
    span, first = position.span, game.phases[0]
    flag = ir.Variable("", (), "public", game.cell_count, span, True, ir.number_range(0, 1), 0)
    is_due = build.load(flag)
    body = (ir.Store(span, flag, (), build.ZERO), ir.Run(span, position.procedure, ()))
    if first.procedure:
        either = ir.If(span, is_due, body, (ir.Run(span, first.procedure, ()),))
        first = replace(first, procedure=ir.Procedure(first.name, (), 0, (either,), span))
    else:
        assert first.actor
        actor = replace(first.actor, value=build.conditional(is_due, build.ZERO, first.actor.value))
        later = (
            replace(a, guard=(ir.When(build.negation(is_due)), *a.guard)) for a in first.actions
        )
        setup = ir.Action(
            position.name, (), (ir.When(is_due),), ir.Procedure("", (), 0, body, span)
        )
        first = replace(first, actor=actor, actions=(*later, setup))
    longer = replace(
        game,
        variables=(*game.variables, flag),
        cell_count=game.cell_count + 1,
        phases=(first, *game.phases[1:]),
    )
    return longer, (*game.initial, 1)
