"""Who is to act in a phase."""

from collections.abc import Iterable

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import Code, traits, walk
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope, once
from rulespec.lowering.core.values import Value
from rulespec.syntax import nodes


@once
def seat(program: Program, declared: nodes.Phase) -> ir.Variable:
    """Whose go it is in a phase `by each` player."""
    return program.internal_variable(f"{declared.name}.seat", program.seats.type, declared.span)


def of_phase(program: Program, declared: nodes.Phase) -> ir.Function:
    def lower() -> ir.Function:
        assert declared.actor
        scope = scope_within(program, declared.name, declared)
        player = operands.player(scope, declared.actor)
        return scope.function(Value(player, program.seats), declared.actor.span)

    return program.once(("actor", declared.name), "actor", declared.span, lower)


def phase(program: Program) -> Value:
    """The step that carries out the choices of all is part of their phase."""
    names, now = program.phase_names, build.load(program.phase)
    if not program.thens:
        return Value(now, names)
    written = tuple(names.numbers[program.thens.get(each, each)] for each in names.labels)
    return Value(build.lookup(ir.Table("phase", (names.type,), names, written), [now]), names)


def actor(program: Program) -> Value:
    """Whoever is to act in the current phase, or none."""
    nobody = build.const(ir.NONE)
    seats = [
        build.call(of_phase(program, p), []) if p.actor else nobody for p in program.phases.values()
    ]
    seats += [nobody] * len(program.thens)
    seats += (_asked(program, name, span) for span, (name, _) in program.asks.items())
    return Value(build.pick(build.load(program.phase), [*seats, nobody]), program.seats)


def _asked(program: Program, phase: str, span: Span) -> ir.Expr:
    """Until an ask is cut, there is no telling where its player will be kept."""
    if phase in program.askers:
        return build.call(program.askers[phase], [])
    if not program.asked:
        program.asked.append(program.internal_variable("ask.player", program.seats.type, span))
    return build.load(program.asked[0])


def reads_phase(program: Program, code: Iterable[Code]) -> bool:
    """As `phase` and `actor` do."""
    return any(traits(part).reads is program.phase for part in walk(code))


def scope_within(program: Program, owner: str, declared: nodes.Phase) -> Scope:
    """In a phase `by each p`, `p` is the seat whose go it is."""
    scope = program.scope(owner)
    if declared.each and isinstance(declared.actor, nodes.Name):
        return scope.bind(declared.actor, Value(build.load(seat(program, declared)), program.seats))
    return scope
