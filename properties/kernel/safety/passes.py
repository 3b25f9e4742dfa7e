"""The same game, with each pass of a long loop as a step of its own.

Unrolled, a sowing of 48 seeds is too much for Z3. Cut, it needs only an invariant of the loop,
which is guessed like any other. The game's own phases keep their numbers, `over` included, and in
them play reaches the same states as before. The loops' phases and variables come after.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

from engines.symbolic.engine import Symbolic
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, rebuilt, traits, walk
from rulespec.ir.renaming import Renaming, free_locals

MOST_UNROLLED = 16


class PassByPass(Symbolic):
    def __init__(self, game: ir.Game, most_unrolled: int = MOST_UNROLLED) -> None:
        super().__init__(cut(game, most_unrolled))
        self.declared = game


def cut(game: ir.Game, most_unrolled: int = MOST_UNROLLED) -> ir.Game:
    """`game` itself, if it has no long loop."""
    cutter, phases = _Cutter(game, most_unrolled), []
    for number, phase in enumerate(game.phases):
        actions = tuple(
            replace(each, procedure=cutter.step(number, each.procedure, each.lets))
            for each in phase.actions
        )
        procedure = phase.procedure and cutter.step(number, phase.procedure, ())
        phases.append(replace(phase, actions=actions, procedure=procedure))
    if not cutter.loops:
        return game
    over, span = game.over + 1 + len(cutter.loops), Span("")
    ending = ir.Procedure("over", (), 0, (ir.Goto(span, build.const(over)),), span)
    phases += (ir.Phase(n.name, n.span, None, (), n) for n in (ending, *cutter.loops))
    names = ir.Family(game.phase_names.name, (*(each.name for each in phases), "(over)"))
    return replace(
        game,
        phases=tuple(phases),
        phase_names=names,
        variables=(replace(game.variables[0], type=names.type), *game.variables[1:], *cutter.kept),
        cell_count=game.cell_count + len(cutter.kept),
    )


def counters(game: ir.Game) -> list[tuple[ir.Variable, ir.Variable]]:
    """For each `for` that was cut: the number of its next pass, and that of its last."""
    return [pair for pair in pairwise(game.variables) if pair[1].name.startswith("(loop).(last)")]


def _reads_phase(part: object) -> bool:
    """It would mean something else in a later step."""
    return isinstance(part, ir.Load) and part.variable.base == ir.PHASE_CELL


class _Cutter:
    """A step is first put in one frame, where what follows each loop is plain to see."""

    def __init__(self, game: ir.Game, most_unrolled: int) -> None:
        self._game, self._most, self._slots = game, most_unrolled, 0
        self._has_long_loop = cache(lambda procedure: self._is_long(procedure.body))
        self.loops: list[ir.Procedure] = []
        self.kept: list[ir.Variable] = []

    def step(self, phase: int, procedure: ir.Procedure, lets: Iterable[ir.Let]) -> ir.Procedure:
        if not self._has_long_loop(procedure) or any(map(_reads_phase, walk([procedure]))):
            return procedure
        self._slots, first = procedure.slots, len(self.loops)
        back = (ir.Goto(procedure.span, build.const(phase)),)
        scope = [*procedure.parameters, *(each.local for each in lets)]
        whole = self._inlined(self._remembering(procedure.body, scope))
        if any(isinstance(each, ir.Old) for each in walk(whole, into_calls=False)):
            return procedure
        body = self._cut(whole, scope, back)
        self.loops[first:] = (replace(each, slots=self._slots) for each in self.loops[first:])
        return replace(procedure, slots=self._slots, body=body) if self.loops[first:] else procedure

    def _remembering(self, body: ir.Block, given: Iterable[ir.Expr]) -> ir.Block:
        """Each `old` is read on entry, if it cannot fault and needs only what is `given` then."""
        known, lets = {each.slot for each in given if isinstance(each, ir.Local)}, []

        def recalled(part: Any) -> Any:
            if not isinstance(part, ir.Old):
                return rebuilt(part, recalled)
            if may_fault(part) or free_locals([part]).keys() - known:
                return part
            lets.append(ir.Let(self._local("old", part.low, part.high), part.value))
            return lets[-1].local

        later = recalled(body)
        return (*lets, *later)

    def _is_long(self, code: Iterable[ir.Statement]) -> bool:
        """Whether it has a loop that changes the state, for as long as the state says."""
        for part in walk(code, into_calls=False):
            passes = part.limit if isinstance(part, ir.While) else 0
            for each in part.clauses if isinstance(part, ir.For) else ():
                if isinstance(each, ir.Loop) and each.last.low < each.last.high:
                    passes = max(passes, each.last.high - each.first.low + 1)
            if passes > self._most and any(traits(each).writes for each in walk([part])):
                return True
            if isinstance(part, ir.Run) and self._has_long_loop(part.rule):
                return True
        return False

    def _local(self, name: str, low: int, high: int) -> ir.Local:
        self._slots += 1
        return ir.Local(low, high, self._slots - 1, name)

    def _inlined(self, block: ir.Block) -> ir.Block:
        code: list[ir.Statement] = []
        for node in block:
            match node:
                case ir.Run(rule=rule) if self._has_long_loop(rule):
                    given: dict[int, ir.Expr] = {}
                    for parameter, value in zip(rule.parameters, node.arguments, strict=True):
                        given[parameter.slot] = value
                        if not isinstance(value, ir.Const):
                            local = self._local(parameter.name, value.low, value.high)
                            code.append(ir.Let(local, value))
                            given[parameter.slot] = local
                    body = Renaming(self._local, given)(rule.body)
                    code += self._inlined(self._remembering(body, given.values()))
                case ir.If():
                    then, otherwise = map(self._inlined, (node.then, node.otherwise))
                    code.append(replace(node, then=then, otherwise=otherwise))
                case ir.For() | ir.While():
                    code.append(replace(node, body=self._inlined(node.body)))
                case _:
                    code.append(node)
        return tuple(code)

    def _cut(self, block: ir.Block, scope: Sequence[ir.Local], rest: ir.Block) -> ir.Block:
        """The code as far as its first long loop. `rest` follows it, and ends by leaving."""
        code: ir.Block = ()
        for at, node in reversed([*enumerate(block)]):
            known = [*scope, *(each.local for each in block[:at] if isinstance(each, ir.Let))]
            later = (*code, *rest)
            if not self._is_long([node]):
                code = (node, *code)
            elif isinstance(node, ir.If):
                then, otherwise = (self._cut(n, known, later) for n in (node.then, node.otherwise))
                code = (replace(node, then=then, otherwise=otherwise), *code)
            elif isinstance(node, ir.While):
                code = self._while(node, known, later)
            else:
                assert isinstance(node, ir.For)
                clause, *others = node.clauses
                body = (replace(node, clauses=(*others,)),) if others else node.body
                if isinstance(clause, ir.Loop):
                    code = self._for(node.span, clause, body, known, later)
                elif isinstance(clause, ir.Let):
                    code = (*self._cut((clause, *body), known, later), *code)
                else:
                    guarded = ir.If(node.span, clause.condition, body, ())
                    code = (*self._cut((guarded,), known, later), *code)
        return code

    def _for(
        self, span: Span, loop: ir.Loop, body: ir.Block, scope: list[ir.Local], rest: ir.Block
    ) -> ir.Block:
        first, last = loop.first, loop.last
        at = self._variable(loop.local.name, first.low, max(first.high, last.high + 1), span)
        end = self._variable("(last)", last.low, last.high, span)
        onward = ir.Store(span, at.variable, (), build.binary("+", loop.local, build.ONE))
        body = (ir.Let(loop.local, at), *body, onward)
        start = ir.Store(span, at.variable, (), first), ir.Store(span, end.variable, (), last)
        return (*start, *self._loop(span, build.binary("<=", at, end), body, scope, rest))

    def _while(self, node: ir.While, scope: list[ir.Local], rest: ir.Block) -> ir.Block:
        span, passes = node.span, self._variable("passes", 0, node.limit, node.span)
        more = build.binary("+", passes, build.ONE)
        more = build.checked(more, passes.variable.type, "the number of passes", span)
        body = (ir.Store(span, passes.variable, (), more), *node.body)
        start = ir.Store(span, passes.variable, (), build.ZERO)
        return (start, *self._loop(span, node.condition, body, scope, rest))

    def _loop(
        self, span: Span, test: ir.Expr, body: ir.Block, scope: list[ir.Local], rest: ir.Block
    ) -> ir.Block:
        """Adds the loop's phase, and gives the code that goes there."""
        number = len(self.loops)
        self.loops.append(phase := ir.Procedure(f"(loop {number + 1})", (), 0, (), span))
        again = (ir.Goto(span, build.const(self._game.over + 1 + number)),)
        choice = ir.If(span, test, (*self._cut(body, scope, again), *again), rest)
        read = {n.slot for n in walk([choice], into_calls=False) if isinstance(n, ir.Local)}
        live = {each.slot: each for each in scope if each.slot in read}.values()
        kept = [(each, self._variable(each.name, each.low, each.high, span)) for each in live]
        self.loops[number] = replace(phase, body=(*(ir.Let(*each) for each in kept), choice))
        return (*(ir.Store(span, at.variable, (), each) for each, at in kept), *again)

    def _variable(self, name: str, low: int, high: int, span: Span) -> ir.Load:
        cell, type_ = self._game.cell_count + len(self.kept), ir.number_range(low, high)
        name = f"(loop).{name}.{len(self.kept)}"
        self.kept.append(ir.Variable(name, (), "hidden", cell, span, True, type_, low))
        return build.load(self.kept[-1])
