"""Finding who chooses next in a phase `by all`, also on the way into one."""

from rulespec import ir
from rulespec.diagnostics import Span, error
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.core.values import truth
from rulespec.lowering.expressions import actors, calls, clauses
from rulespec.syntax import nodes


def number(program: Program, name: str) -> ir.Const:
    return build.const(program.phase_names.numbers[name])


@once
def test(program: Program, declared: nodes.Phase) -> ir.Function:
    """Whether a seat has a choice to make."""
    assert isinstance(declared.actor, nodes.Name)
    scope, seat = calls.bind(program.scope(declared.name), declared.actor, program.seats.type)
    if not (node := declared.condition):
        return scope.function(truth(build.TRUE), declared.span, *seat)
    if number(program, declared.name) == build.ZERO:
        hint = f"put a phase before it that ends in `goto {declared.name}`"
        raise error("context", node.span, "play cannot start where only some choose", hint)
    holds = operands.condition(scope, node)
    if actors.reads_phase(program, [holds]):
        cause = "who chooses cannot depend on `phase` or `actor`"
        raise error("context", node.span, cause, "test a variable or a zone")
    return scope.function(truth(holds), node.span, *seat)


@once
def onward(program: Program, declared: nodes.Phase) -> ir.Procedure:
    """Goes to the first chooser from the given seat on, or else to the step that follows all."""
    series, span = clauses.Series(scope := program.scope(declared.name)), declared.span
    start, seat = scope.frame.local("start", 0, program.players), actors.seat(program, declared)
    each = series.each_of(program.seats.type)
    series.when(build.binary("<=", start, each))
    series.when(build.call(test(program, declared), [each]))
    found = ir.Store(span, seat, (), each), ir.Goto(span, number(program, declared.name))
    done = ir.Store(span, seat, (), build.ZERO), ir.Goto(span, number(program, declared.then_name))
    return scope.procedure((ir.For(span, tuple(series.clauses), found), *done), span, start)


def goto(scope: Scope, phase: ir.Expr, span: Span) -> ir.Block:
    program = scope.program
    selective = [
        (there, ir.Run(span, onward(program, each), (build.ZERO,)))
        for each in program.phases.values()
        if each.condition and phase.low <= (there := number(program, each.name)).value <= phase.high
    ]
    if not selective:
        return (ir.Goto(span, phase),)
    if isinstance(phase, ir.Const):
        return (selective[0][1],)
    phase = (held := clauses.Series(scope)).hold(phase, "phase")
    ways = (ir.If(span, build.binary("==", phase, there), (run,), ()) for there, run in selective)
    return (*held.lets, *ways, ir.Goto(span, phase))
