"""An effect's code in two forms: from its start as far as an ask, and on from each stop."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from rulespec import ir
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.ir.analysis import may_leave
from rulespec.ir.renaming import Renaming, free_locals
from rulespec.lowering.core.frames import within_limits
from rulespec.lowering.core.program import Program
from rulespec.lowering.cutting.effects import Effect, Effects, Stop
from rulespec.lowering.cutting.keeping import Keeping, cleared, store
from rulespec.lowering.expressions import actors

# For each stop in some code, what is left of that code after it.
_Rests = dict[Stop, list[ir.Statement]]


class Procedures:
    """Nothing is copied but the rest of a procedure after each of its stops."""

    def __init__(self, program: Program, effects: Effects, keeping: Keeping) -> None:
        self._program, self._effects, self._keeping = program, effects, keeping
        self._asked = [build.load(each) for each in program.asked]
        self._resumed: dict[Stop, ir.Procedure] = {}
        self._always_leaves = cache(lambda procedure: self._leaves(procedure.body))
        self.started = cache(self._started)
        nowhere = Span("")
        forget = (*keeping.all_cleared(nowhere), *cleared(self._asked, nowhere))
        self._forget = ir.Procedure("ask.forget", (), 0, forget, nowhere)

    def resumed(self, stop: Stop) -> ir.Procedure:
        self.started(stop.within.procedure)
        return self._resumed[stop]

    def calling(self, stop: Stop, callee: ir.Procedure, arguments: Sequence[ir.Expr]) -> ir.Block:
        span, returning = stop.run.span, []
        if effect := self._effects.found.get(callee):
            number = build.const(effect.callers.index(stop))
            returning = store(self._keeping.returns[callee], number, span)
        return (*returning, ir.Run(span, self.started(callee), tuple(arguments)))

    def _started(self, procedure: ir.Procedure) -> ir.Procedure:
        """One that cannot stop may still leave, and so abandon its callers."""
        if not (effect := self._effects.found.get(procedure)):
            if not (self._forget.body and may_leave([procedure])):
                return procedure
            return replace(procedure, body=self._block(None, procedure.body)[0])
        body, rests = self._block(effect, effect.body)
        self._resumed |= {stop: self._resuming(stop, rest) for stop, rest in rests.items()}
        return within_limits(replace(procedure, slots=effect.frame.slots, body=body))

    def _resuming(self, stop: Stop, rest: Sequence[ir.Statement]) -> ir.Procedure:
        effect, span = stop.within, stop.run.span
        back = [] if effect.origin is None else [ir.Goto(span, build.const(effect.origin))]
        code = self._until_it_leaves([*rest, *back])
        for node in code:
            if actors.reads_phase(self._program, [node]):
                cause = "`phase` or `actor` is read after an `ask`, which has changed both"
                hint = "name the player, or keep the value with `let` before the `ask`"
                place = node.span if isinstance(node, ir.Located) else span
                raise error("context", place, cause, hint, (span, "play may stop here"))
        lets = (ir.Let(n.local, n.value) for n in self._keeping.locals[stop] if n.is_live)
        body = (*lets, *self._released(stop), *code)
        name = f"{effect.procedure.name}<after {[*effect.stops.values()].index(stop) + 1}>"
        return ir.Procedure(name, (), effect.frame.slots, body, effect.procedure.span)

    def _released(self, stop: Stop) -> list[ir.Statement]:
        keeping = self._keeping
        places = [each.value for each in keeping.locals[stop] if each.is_live]
        places += (keeping.returns[each] for each in stop.callees if each in keeping.returns)
        return cleared([*places, *(self._asked if stop.pause else ())], stop.run.span)

    def _block(self, effect: Effect | None, block: ir.Block) -> tuple[ir.Block, _Rests]:
        parts = [self._statement(effect, node) for node in block]
        rests: _Rests = {}
        for at, (_, inner) in enumerate(parts):
            following = [line for code, _ in parts[at + 1 :] for line in code] if inner else []
            rests |= {stop: rest + following for stop, rest in inner.items()}
        return self._until_it_leaves(line for code, _ in parts for line in code), rests

    def _statement(self, effect: Effect | None, node: ir.Statement) -> tuple[ir.Block, _Rests]:
        match node:
            case ir.Run() if effect and id(node) in effect.stops:
                return self._stop(stop := effect.stops[id(node)]), {stop: []}
            case ir.Run():
                return (replace(node, rule=self.started(node.rule)),), {}
            case ir.Goto() if self._forget.body:
                return (ir.Run(node.span, self._forget, ()), node), {}
            case ir.If():
                (then, ours), (otherwise, theirs) = (
                    self._block(effect, n) for n in (node.then, node.otherwise)
                )
                return (replace(node, then=then, otherwise=otherwise),), ours | theirs
            case ir.For() | ir.While():
                body, rests = self._block(effect, node.body)
                if not (effect and rests):
                    return (replace(node, body=body),), {}
                first, again = (
                    self._for(effect, node, body)
                    if isinstance(node, ir.For)
                    else self._while(node, body)
                )
                copy = Renaming(effect.frame.local, {**free_locals(again)})(again)
                return first, {stop: [*rest, *copy] for stop, rest in rests.items()}
        return (node,), {}

    def _stop(self, stop: Stop) -> ir.Block:
        keeping, (span, rule, arguments) = (
            self._keeping,
            (stop.run.span, stop.run.rule, stop.run.arguments),
        )
        saving = [line for n in keeping.locals[stop] for line in store(n.value, n.local, span)]
        if not stop.pause:
            return (*saving, *self.calling(stop, rule, arguments), *self._released(stop))
        number = build.const(keeping.asking[rule.name].index(stop))
        saving += store(keeping.waiting[rule.name], number, span)
        saving += (line for each in self._asked for line in store(each, arguments[0], span))
        return (*saving, ir.Goto(span, build.const(self._program.phase_names.numbers[rule.name])))

    def _for(self, effect: Effect, node: ir.For, body: ir.Block) -> tuple[ir.Block, ir.Block]:
        """The whole loop, and its passes after the current one."""
        (loop,) = node.clauses
        assert isinstance(loop, ir.Loop)
        local, whole = loop.local, (replace(node, body=body),)
        if local.low == local.high:
            return whole, ()
        later = effect.frame.local(local.name, local.low, local.high)
        rename = Renaming(effect.frame.local, {**free_locals(body), local.slot: later})
        following = ir.Loop(later, build.binary("+", local, build.ONE), loop.last)
        return whole, (ir.For(node.span, (following,), rename(body)),)

    def _while(self, node: ir.While, body: ir.Block) -> tuple[ir.Block, ir.Block]:
        passes, span = self._keeping.passes[id(node)], node.span
        one_more, what = (
            build.binary("+", passes, build.ONE),
            "the number of passes of this `while`",
        )
        counted = (
            *store(
                passes, build.checked(one_more, ir.number_range(0, node.limit), what, span), span
            ),
            *body,
        )
        loop = (
            ir.If(span, node.condition, counted, ())
            if self._leaves(body)
            else replace(node, body=counted)
        )
        zero = cleared([passes], span)
        return (*zero, loop, *zero), (loop, *zero)

    def _until_it_leaves(self, code: Iterable[ir.Statement]) -> ir.Block:
        found: list[ir.Statement] = []
        for node in code:
            found.append(node)
            if self._leaves([node]):
                break
        return tuple(found)

    def _leaves(self, code: Iterable[ir.Statement]) -> bool:
        return any(
            isinstance(node, ir.Goto)
            or (isinstance(node, ir.Run) and self._always_leaves(node.rule))
            or (
                isinstance(node, ir.If) and self._leaves(node.then) and self._leaves(node.otherwise)
            )
            for node in code
        )
