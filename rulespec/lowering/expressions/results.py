"""Lowering who wins: the ranking, the sides, `end won by`, a loss for all, `score` and `wins`."""

from functools import partial

from rulespec import ir, limits
from rulespec.diagnostics import Span, each_of
from rulespec.ir import build
from rulespec.ir.analysis import reads_seat
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.core.values import Value, mismatch, or_none, truth
from rulespec.lowering.expressions import calls, clauses, sorting
from rulespec.provenance import Notes
from rulespec.syntax import nodes

_NOWHERE = Span("")
_NO_SCORE = nodes.Key(_NOWHERE, nodes.Number(_NOWHERE, 0), "")
_ALL_LEVEL = nodes.Ranking(_NOWHERE, "ranking", "", nodes.Name(_NOWHERE, "p"), (_NO_SCORE,))


def _declared_ranking(program: Program) -> nodes.Ranking:
    return program.declared(nodes.Ranking, "ranking").get("", _ALL_LEVEL)


def _keys(program: Program) -> list[nodes.Key]:
    return [sorting.unbracketed(program.scope(), key) for key in _declared_ranking(program).keys]


def lowest(program: Program) -> tuple[bool, ...]:
    return tuple(key.end == "lowest" for key in _keys(program))


def ranking(program: Program) -> tuple[ir.Function, ...]:
    """The keys, each a function of a seat. With no `ranking`, only an outright win scores."""
    declared = _declared_ranking(program)

    def has_won(winner: ir.Function) -> tuple[ir.Function, ...]:
        scope = program.scope("key 1")
        seat = scope.frame.local("seat", 0, program.players - 1)
        return (scope.function(truth(build.binary("==", winner.value, seat)), winner.span, seat),)

    if declared is _ALL_LEVEL and (named := winner(program)):
        return program.once("ranking", "ranking", named.span, partial(has_won, named))

    def key(numbered: tuple[int, nodes.Key]) -> ir.Function:
        position, node = numbered[0], numbered[1].value
        scope = program.scope(f"key {position}")
        scope, seat = calls.bind(scope, declared.player, program.seats.type)
        return scope.function(operands.value(scope, node), node.span, *seat)

    keys = enumerate(_keys(program), start=1)
    return program.once("ranking", "ranking", declared.span, lambda: each_of(keys, key))


def sides(program: Program) -> ir.Sides | None:
    if not (declared := program.declared(nodes.Side, "side").get("")):
        return None

    def lower() -> ir.Sides:
        scope, seat = calls.bind(program.scope("side"), declared.player, program.seats.type)
        value, span = operands.value(scope, declared.value), declared.value.span
        if value.family in (ir.NUMBER, ir.TRUTH):
            hint = "declare `enum Team: red, blue`, and write `side p = red if TEST else blue`"
            raise mismatch(span, "a side's name", value, hint)
        possible = value.members or range(value.expr.low, value.expr.high + 1)
        named = tuple(each for each in possible if each != ir.NONE)
        limits.enforce(len(named), limits.SIDES, "sides", span)
        return ir.Sides(scope.function(value, span, *seat), named)

    return program.once("side", "side", declared.span, lower)


def _winner_variable(program: Program) -> ir.Variable | None:
    """Whom `end won by` has named. A spec that never says it has no such variable."""

    def lower() -> ir.Variable | None:
        parts = nodes.walk([n for n in program.patched.declarations if n.keyword != "variant"])
        if not (ends := [n for n in parts if isinstance(n, nodes.Goto) and n.winner]):
            return None
        type_ = or_none(program.seats.type)
        return program.internal_variable(ir.WINNER_VARIABLE, type_, ends[0].span)

    return program.once(ir.WINNER_VARIABLE, "end", _NOWHERE, lower)


def declare_winner(scope: Scope, node: nodes.Expr) -> ir.Statement:
    variable = _winner_variable(scope.program)
    assert variable
    return ir.Store(node.span, variable, (), operands.player(scope, node))


def winner(program: Program) -> ir.Function | None:
    """It takes a seat, which it does not read, as `loss` does."""
    if not (variable := _winner_variable(program)):
        return None
    scope = program.scope("winner")
    seat = scope.frame.local("seat", 0, program.players - 1)
    return scope.function(Value(build.load(variable), program.seats), variable.span, seat)


def ways_to_lose(program: Program) -> tuple[tuple[ir.Function, Notes], ...]:
    def lower(declared: nodes.Loss) -> tuple[ir.Function, Notes]:
        scope, test = program.scope("everybody loses"), declared.condition
        return scope.function(truth(operands.condition(scope, test)), test.span), declared.notes

    lines = program.all(nodes.Loss, "everybody")
    span = lines[0].span if lines else _NOWHERE
    return program.once("loss", "everybody loses", span, lambda: each_of(lines, lower))


def loss(program: Program) -> ir.Function | None:
    """It takes a seat, which it does not read, so that it is judged and told as a key is."""
    if not (tests := [test for test, _ in ways_to_lose(program)]):
        return None
    scope = program.scope("loss")
    seat = scope.frame.local("seat", 0, program.players - 1)
    any_holds = build.any_of(build.call(test, []) for test in tests)
    return scope.function(truth(any_holds), tests[0].span, seat)


def is_cooperative(program: Program) -> bool:
    """Whether the spec says, by its very wording, that all win or lose together."""
    if declared := sides(program):
        is_one_side = not reads_seat(declared.of) and declared.of.value.low != ir.NONE
        return is_one_side or program.players == 1
    is_contested = winner(program) is not None or any(map(reads_seat, ranking(program)))
    is_level = program.players == 1 or not is_contested
    return is_level and loss(program) is not None


def score(scope: Scope, node: nodes.Call) -> Value:
    key = ranking(scope.program)[0]
    return Value(build.call(key, [operands.player(scope, node.arguments[0])]), key.family)


def wins(scope: Scope, node: nodes.Call) -> Value:
    program, series = scope.program, clauses.Series(scope)
    seat = series.hold(operands.player(scope, node.arguments[0]), "seat")
    if declared := sides(program):
        ally = series.loop("ally", build.ZERO, build.const(program.players - 1))
        series.when(build.are_allies(declared.of, seat, ally))
        leads = _leads(clauses.Series(scope), ally, node.span)
        won = build.fold("any", series.clauses, leads, node.span)
    else:
        won = _leads(series, seat, node.span)
    if lost := loss(program):
        won = build.all_of([won, build.negation(build.call(lost, [build.ZERO]))])
    return truth(won)


def _leads(series: clauses.Series, seat: ir.Expr, span: Span) -> ir.Expr:
    program = series.scope.program
    rival = series.loop("rival", build.ZERO, build.const(program.players - 1))
    not_behind: ir.Expr = build.TRUE
    for key, is_lowest in reversed([*zip(ranking(program), lowest(program), strict=True)]):
        own, theirs = (series.hold(build.call(key, [each]), "key") for each in (seat, rival))
        ahead = build.binary("<", own, theirs) if is_lowest else build.binary("<", theirs, own)
        not_behind = build.conditional(build.binary("==", own, theirs), not_behind, ahead)
    if named := winner(program):
        is_open = build.binary("==", named.value, build.const(ir.NONE))
        not_behind = build.conditional(is_open, not_behind, build.binary("==", named.value, seat))
    return build.fold("all", series.clauses, not_behind, span)
