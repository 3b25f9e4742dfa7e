"""Lowering `seen by`.

What its test grants whatever the state is the storage's `viewers`. The rest is revealed as each
step begins and ends, so the checks treat it as any other `reveal`. The first of these tells nothing
new, but without it a `secret` could lie in view all through a step and still be proved.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

from rulespec import ir, limits
from rulespec.diagnostics import error
from rulespec.ir import analysis, build, cost
from rulespec.lowering.core import constants, frames, operands
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.core.values import Value, truth
from rulespec.lowering.declarations import storage
from rulespec.lowering.expressions import calls, clauses, names
from rulespec.syntax import nodes

_Declared = nodes.Variable | nodes.Zone


def sights(program: Program) -> tuple[ir.Sight, ...]:
    """Fills in who always sees what, and gives the tests that the state decides."""
    declared: list[_Declared] = [*program.all(nodes.Variable, "var")]
    declared += program.all(nodes.Zone, "zone")
    return tuple(filter(None, program.each(declared, lambda each: _sight(program, each))))


def _sight(program: Program, declared: _Declared) -> ir.Sight | None:
    if not isinstance(node := declared.visibility, nodes.SeenBy):
        return None
    is_zone = isinstance(declared, nodes.Zone)
    lower: Callable[[Program, Any], Any] = storage.zone if is_zone else storage.variable
    kept: ir.Variable | ir.Zone = lower(program, declared)
    pairs, what = kept.length * program.players, "pairs of a player and a thing to see"
    limits.enforce(pairs, limits.LOOP_PASSES, what, node.span)
    test = _test(program, kept, node)
    work = pairs * cost.cost(test).work
    limits.enforce(work, limits.WORK_PER_CONSTANT, "operations to say who sees what", node.span)
    decide, is_constant = constants.whatever_the_state(test.value), True
    assert isinstance(kept.visibility, dict)
    for at, seat in product(kept.instances(), range(program.players)):
        answer = decide(dict(enumerate((*at, seat))))
        kept.visibility[at] = kept.visibility.get(at, 0) | bool(answer) << seat
        is_constant &= answer is not None
    return None if is_constant else ir.Sight(kept, test, node.span)


def _test(program: Program, kept: ir.Storage, node: nodes.SeenBy) -> ir.Function:
    """A function of the indices and then a seat."""
    scope = program.scope(f"{kept.name}.seen")
    nodes.by_name(filter(None, node.names))
    at: list[ir.Local] = []
    unwritten = nodes.Name(replace(node.span, length=0), "")
    for name, type_ in zip(node.names, kept.indices, strict=True):
        scope, made = calls.bind(scope, name or unwritten, type_)
        at += made
    seat = scope.frame.local("viewer", 0, program.players - 1)
    scope, is_named = _viewer(scope, kept, node, at, seat)
    holds = operands.condition(scope, node.condition) if node.condition else build.TRUE
    return scope.function(truth(build.binary("and", is_named, holds)), node.span, *at, seat)


def _viewer(
    scope: Scope, kept: ir.Storage, node: nodes.SeenBy, at: Sequence[ir.Local], seat: ir.Local
) -> tuple[Scope, ir.Expr]:
    """The scope of the test, and whether `seat` is among those who are named before it."""
    who, seats = node.who, scope.program.seats
    if isinstance(who, nodes.Name) and not scope.is_declared(who.name):
        if who.name == "everybody":
            return scope, build.TRUE
        if who.name == "others":
            if not kept.indices or kept.indices[0].family != seats:
                cause = f"`{kept.name}` is seen by others, but its first index is not a player"
                raise error("type", who.span, cause, f"did you mean `{kept.name}[Player]`?")
            return scope, build.binary("!=", seat, at[0])
        # A name that the test never uses is more likely a slip than a word for everybody.
        is_used = node.condition and who in nodes.walk([node.condition])
        if is_used and not names.is_built_in_player(who.name):
            return scope.bind(who, Value(seat, seats)), build.TRUE
    listed = who.items if isinstance(who, nodes.Items) else (who,)
    found = (operands.typed_as(scope, each, seats).expr for each in listed)
    return scope, build.any_of(build.binary("==", seat, each) for each in found)


def revealing(
    program: Program, phases: Sequence[ir.Phase], seen: Sequence[ir.Sight]
) -> tuple[ir.Phase, ...]:
    """The same phases, whose steps also reveal what is `seen`."""
    if not seen:
        return tuple(phases)
    span, scope = seen[0].span, program.scope("seen by")
    written = nodes.with_actions(program.phases.values())
    if unseen := [each for each in written if isinstance(each, nodes.Rule) and each.unseen]:
        cause = f"this is shown at every step, which would give away the unseen `{unseen[0].name}`"
        raise error("context", span, cause, "use a constant test, and `reveal` the rest")
    look = ir.Run(span, scope.procedure(tuple(_reveals(scope, each) for each in seen), span), ())
    read = {analysis.traits(part).reads for part in analysis.walk([look])} - {None}
    reads_phase = program.phase in read

    @cache
    def rule(procedure: ir.Procedure) -> ir.Procedure:
        return replace(procedure, body=leaving(procedure.body))

    def leaving(block: ir.Block) -> ir.Block:
        """With a look before each `goto`."""
        code: list[ir.Statement] = []
        for each in block:
            if isinstance(each, ir.Goto) and reads_phase:
                there = (
                    each.phase if isinstance(each.phase, ir.Const) else build.load(program.phase)
                )
                arrival = ir.Store(each.span, program.phase, (), each.phase)
                code += arrival, look, ir.Goto(each.span, there)
            elif isinstance(each, ir.Goto):
                code += look, each
            elif not analysis.may_leave([each]):
                code.append(each)
            elif isinstance(each, ir.Run):
                code.append(replace(each, rule=rule(each.rule)))
            elif isinstance(each, ir.If):
                code.append(
                    replace(each, then=leaving(each.then), otherwise=leaving(each.otherwise))
                )
            else:
                assert isinstance(each, ir.For | ir.While)
                code.append(replace(each, body=leaving(each.body)))
        return tuple(code)

    def step(procedure: ir.Procedure) -> ir.Procedure:
        parts = [analysis.traits(part) for part in analysis.walk([procedure])]
        may_differ = any(read.intersection(p.writes) or (p.leaves and reads_phase) for p in parts)
        body = (*leaving(procedure.body), look) if may_differ else procedure.body
        return frames.within_limits(replace(procedure, body=(look, *body)))

    return tuple(
        replace(
            phase,
            procedure=phase.procedure and step(phase.procedure),
            actions=tuple(replace(each, procedure=step(each.procedure)) for each in phase.actions),
        )
        for phase in phases
    )


def _reveals(scope: Scope, sight: ir.Sight) -> ir.Statement:
    kept, series = sight.storage, clauses.Series(scope)
    at = tuple(map(series.each_of, kept.indices))
    seat = series.each_of(scope.program.seats.type)
    series.when(build.negation(always_sees(scope.program, kept, at, seat)))
    series.when(build.call(sight.test, (*at, seat)))
    shown: ir.Shown
    if isinstance(kept, ir.Zone):
        shown = ir.ZoneRef(kept, at)
    else:
        shown = ir.Scalar(build.load(kept, at), kept.type.family)
    return series.around(sight.span, ir.Reveal(sight.span, shown, seat, kept.name))


def always_sees(
    program: Program, kept: ir.Storage, at: Sequence[ir.Expr], seat: ir.Expr
) -> ir.Expr:
    """Whether `seat` is among the `viewers` of an instance."""
    if kept.visibility == "private":
        return build.binary("==", at[0], seat)
    if isinstance(kept.visibility, str):
        return build.const(kept.visibility == "public")
    seats = range(program.players)
    values = tuple(mask >> each & 1 for mask in kept.all_viewers(len(seats)) for each in seats)
    table = ir.Table(f"{kept.name}.viewers", (*kept.indices, program.seats.type), ir.TRUTH, values)
    return build.lookup(table, (*at, seat))
