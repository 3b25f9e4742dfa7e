"""Smaller games with the same moves, odds and results, which are quicker to walk."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engines.steps import State
from properties.solving.liveness import Liveness
from rulespec import ir, limits
from rulespec.ir import build
from rulespec.ir.analysis import traits, walk

_LARGEST_DIE = 6


def without_questions(game: ir.Game, strategies: Sequence[str | None]) -> ir.Game:
    """Its rules and its visibilities alone, and these of its strategies."""
    kept = (replace(each, claim=None) for each in game.strategies if each.name in strategies)
    none: Any = dict.fromkeys(("conserved", "invariants", "endings", "possibilities"), ())
    return replace(game, strategies=tuple(kept), subjects={}, secrets=(), knowns=(), **none)


def sliced(game: ir.Game) -> tuple[ir.Game, list[list[int]]]:
    """Without the statements that no result depends on; and the cells to forget in each phase.

    A step runs on through the small automatic phases after it. Players are told less, and a fault
    in a statement that is left out goes with it.
    """
    tests = [(phase, test) for each in game.strategies for (phase, _), test in each.tests.items()]
    with limits.compiling():
        game = _Fuser(game).fused()
        liveness = Liveness(game, tests)
        phases = tuple(map(_Slicer(liveness).phase, game.phases))
    return replace(game, phases=phases, sights=(), metrics=(), edges=()), liveness.dead_cells()


class _Fuser:
    """It runs an automatic phase in place of going to it, so that no state lies between the two."""

    def __init__(self, game: ir.Game) -> None:
        self._game = game
        self._small = {
            number: phase.procedure
            for number, phase in enumerate(game.phases)
            if phase.procedure and _is_small(phase.procedure)
        }
        self._procedures: dict[ir.Procedure, ir.Procedure] = {}

    def fused(self) -> ir.Game:
        phases = (
            replace(
                phase,
                actions=tuple(replace(a, procedure=self._fuse(a.procedure)) for a in phase.actions),
                procedure=phase.procedure and self._fuse(phase.procedure),
            )
            for phase in self._game.phases
        )
        return replace(self._game, phases=tuple(phases))

    def _fuse(self, procedure: ir.Procedure) -> ir.Procedure:
        """Where phases go round in a circle, the circle is closed by one that is left as it was."""
        if procedure not in self._procedures:
            self._procedures[procedure] = procedure
            self._procedures[procedure] = replace(procedure, body=self._block(procedure.body))
        return self._procedures[procedure]

    def _block(self, block: ir.Block) -> ir.Block:
        return tuple(each for node in block for each in self._statements(node))

    def _statements(self, node: ir.Statement) -> ir.Block:
        match node:
            case ir.Goto(span=span, phase=ir.Const(value=number)) if number in self._small:
                return ir.Run(span, self._fuse(self._small[number]), ()), node
            case ir.Goto(span=span, phase=ir.Pick(index=test, options=(no, yes))) if test.low == 0:
                branches = ((ir.Goto(span, each),) for each in (yes, no))
                return (ir.If(span, test, *map(self._block, branches)),)
            case ir.If(then=then, otherwise=otherwise):
                return (replace(node, then=self._block(then), otherwise=self._block(otherwise)),)
            case ir.For(body=body) | ir.While(body=body):
                return (replace(node, body=self._block(body)),)
            case ir.Run(rule=rule):
                return (replace(node, rule=self._fuse(rule)),)
        return (node,)


def _is_small(procedure: ir.Procedure) -> bool:
    """It must not ask which phase it is. And a deal is made once, however many steps lead to it."""
    code = [*walk([procedure])]
    if any((read := traits(each).reads) and read.base == ir.PHASE_CELL for each in code):
        return False
    match [each for each in code if traits(each).chance]:
        case []:
            return True
        case [ir.Roll(variable=rolled)]:
            loops = (each for each in code if isinstance(each, ir.For | ir.While))
            return rolled.type.count <= _LARGEST_DIE and not any(
                traits(n).chance for n in walk(loops)
            )
    return False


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
