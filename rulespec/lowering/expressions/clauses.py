"""Lowering `for x in ...`, over a type, a range, a list, a zone or some places."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rulespec import ir, limits
from rulespec.diagnostics import Span, error, unknown
from rulespec.ir import build
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Operand, Value, mismatch, number, typed
from rulespec.lowering.declarations import storage
from rulespec.syntax import nodes


@dataclass
class Series:
    """`weight` is how many pieces one pass stands for, when a bag is looped over by kind.

    With `reads_state`, it runs through pieces or a variable's entries, read as they come up.
    """

    scope: Scope
    clauses: list[ir.Clause] = field(default_factory=list)
    weight: ir.Expr = build.ONE
    reads_state: bool = False

    def loop(self, name: str, first: ir.Expr, last: ir.Expr) -> ir.Local:
        local = self.scope.frame.local(name, first.low, max(first.low, last.high))
        self.clauses.append(ir.Loop(local, first, last))
        return local

    def each_of(self, type_: ir.Type) -> ir.Local:
        index = self.loop("index", build.const(type_.low), build.const(type_.high))
        self.when(build.within(index, type_))
        return index

    def hold(self, expr: ir.Expr, name: str) -> ir.Expr:
        """`expr`, evaluated once."""
        if isinstance(expr, ir.Const | ir.Local):
            return expr
        local = self.scope.frame.local(name, expr.low, expr.high)
        self.clauses.append(ir.Let(local, expr))
        return local

    def hold_value(self, value: Value, name: str) -> Value:
        return replace(value, expr=self.hold(value.expr, name))

    def hold_zone(self, of: ir.ZoneRef) -> ir.ZoneRef:
        return ir.ZoneRef(of.zone, tuple(self.hold(each, "index") for each in of.indices))

    def hold_operand(self, operand: Operand, name: str) -> Operand:
        if isinstance(operand, Value):
            return self.hold_value(operand, name)
        if isinstance(operand, ir.ZoneRef):
            return self.hold_zone(operand)
        return ir.Handful(tuple(self.hold(n, name) for n in operand.counts), operand.family)

    @property
    def lets(self) -> list[ir.Let]:
        """As statements, for a series that only holds values."""
        return [each for each in self.clauses if isinstance(each, ir.Let)]

    def around(self, span: Span, statement: ir.Statement) -> ir.Statement:
        return ir.For(span, tuple(self.clauses), (statement,)) if self.clauses else statement

    def when(self, condition: ir.Expr) -> None:
        if condition != build.TRUE:
            self.clauses.append(ir.When(condition))


def lower(scope: Scope, given: Sequence[nodes.Clause]) -> Series:
    series = Series(scope)
    for clause in given:
        name = clause.variable.name
        if clause.start:
            each = _round_from(series, clause, clause.start)
        else:
            each = _domain(series, name, clause.domain)
        series.scope = series.scope.bind(clause.variable, series.hold_value(each, name))
        if clause.condition:
            series.when(operands.condition(series.scope, clause.condition))
        passes = build.most_passes(series.clauses)
        limits.enforce(passes, limits.LOOP_PASSES, "passes of a loop", clause.span)
    return series


def _domain(series: Series, name: str, node: nodes.Expr, *, backwards: bool = False) -> Value:
    scope = series.scope

    def count(first: ir.Expr, last: ir.Expr) -> ir.Expr:
        if not backwards:
            return series.loop(name, first, last)
        negated = [build.binary("-", build.ZERO, end) for end in (last, first)]
        return build.binary("-", build.ZERO, series.loop(name, *negated))

    if isinstance(node, nodes.Range):
        return number(count(*(operands.amount(scope, end) for end in (node.low, node.high))))
    if scope.is_type(node):
        type_ = scope.program.dispatch.type(scope, node)
        if type_.members is None:
            return typed(count(build.const(type_.low), build.const(type_.high)), type_)
        return _nth(type_, count(build.ZERO, build.const(type_.count - 1)))
    if isinstance(node, nodes.Items) and node.items:
        options = operands.alike(scope, node.items)
        held = [series.hold_value(each, name) for each in options]
        return operands.choice(count(build.ZERO, build.const(len(held) - 1)), held)
    if isinstance(node, nodes.Call) and len(node.arguments) == 1 and node.callee.name == "reversed":
        return _domain(series, name, node.arguments[0], backwards=not backwards)
    # A define called `neighbours` may itself loop over the built-in.
    if isinstance(node, nodes.Call) and (
        scope.lists_places(node) or node.callee.name in ("neighbours", "neighbors")
    ):
        places = scope.program.dispatch.places(scope, node)
        series.clauses += places.lets
        position = count(places.first, places.last)
        series.when(places.is_one(position))
        return places.nth(position)
    if declared := _array(scope, node):
        array: ir.Table | ir.Variable
        if declared.keyword == "table":
            array, type_ = storage.table(scope.program, declared)
        else:
            array = storage.variable(scope.program, declared)
            type_, series.reads_state = array.type, True
        base, given = operands.split_indices(node)
        scope.program.symbols.use(declared.keyword, named := nodes.Name(base.span, array.name))
        *leading, last = array.indices
        fixed = operands.indices(scope, ir.Array(array.name, tuple(leading)), named, given)
        key = [series.hold(index, "index") for index in fixed]
        key.append(_nth(last, count(build.ZERO, build.const(last.count - 1))).expr)
        entry = build.lookup(array, key) if isinstance(array, ir.Table) else build.load(array, key)
        return typed(entry, type_)
    if isinstance(node, nodes.Name) and not scope.is_declared(node.name):
        choices = [*scope.program.type_names, *scope.program.declared(nodes.Zone, "zone")]
        raise unknown("type", node.name, node.span, choices)
    holder = operands.lower(scope, node)
    if isinstance(holder, Value):
        hint = f"did you mean `1..{node.span.text}`?"
        raise mismatch(node.span, "a type or a zone to loop over", holder, hint)
    series.reads_state = True
    if isinstance(holder, ir.ZoneRef):
        holder = series.hold_zone(holder)
    family = holder.family
    if isinstance(holder, ir.ZoneRef) and holder.zone.capacity:
        return Value(build.piece(holder, count(build.ONE, build.size(holder)), node.span), family)
    kind = series.hold(count(build.ZERO, build.const(family.type.high)), name)
    copies = series.hold(build.count(holder, kind), "copies")
    series.when(build.binary("<", build.ZERO, copies))
    series.weight = build.binary("*", series.weight, copies)
    return Value(kind, family)


def _array(scope: Scope, node: nodes.Expr) -> nodes.Variable | None:
    """The table or variable that `node` names with all but its last index."""
    base, given = operands.split_indices(node)
    if not isinstance(base, nodes.Name) or base.name in scope.locals:
        return None
    declared = scope.program.declared(nodes.Variable, "table", "var").get(base.name)
    return declared if declared and len(declared.indices) == len(given) + 1 else None


def series_of(domain: nodes.Expr) -> nodes.Comprehension:
    """`x for x in DOMAIN`, unless it is a series already."""
    if isinstance(domain, nodes.Comprehension):
        return domain
    each = nodes.Name(domain.span, "face")
    unwritten = replace(each, span=replace(domain.span, length=0))
    clause = nodes.Clause(domain.span, unwritten, domain, None, False, None)
    return nodes.Comprehension(domain.span, each, (clause,))


def is_series(scope: Scope, node: nodes.Expr) -> bool:
    """Whether it is a series, or stands for the series of its entries."""
    return isinstance(node, nodes.Comprehension) or _array(scope, node) is not None


def refuse_keys(over: nodes.Comprehension, word: str, hint: str) -> None:
    if over.keys:
        raise error("arity", over.keys[0].span, f"`{word}` takes no `by`", hint)


def refuse_otherwise(over: nodes.Comprehension, word: str) -> None:
    if over.otherwise:
        raise error("arity", over.otherwise.span, f"`{word}` takes no `otherwise`", "remove it")


def _nth(type_: ir.Type, position: ir.Expr) -> Value:
    if type_.members is None:
        return typed(build.binary("+", position, build.const(type_.low)), type_)
    positions = ir.number_range(0, type_.count - 1)
    table = ir.Table(type_.name, (positions,), type_.family, type_.members)
    return typed(build.lookup(table, [position]), type_)


def _round_from(series: Series, clause: nodes.Clause, start: nodes.Expr) -> Value:
    """Once round a type, as play goes round a table."""
    if not series.scope.is_type(clause.domain):
        hint = "write `for p in Player after turn`"
        raise error("type", clause.domain.span, "only a type can be gone round", hint)
    type_ = series.scope.program.dispatch.type(series.scope, clause.domain)
    origin = series.hold(operands.fitted(series.scope, start, type_, "the start"), "start")
    skipped = 0 if clause.includes_start else 1
    offset = series.loop("offset", build.const(skipped), build.const(type_.width - 1 + skipped))
    each = series.hold(stepped(origin, offset, type_), clause.variable.name)
    series.when(build.within(each, type_))
    return typed(each, type_)


def stepped(origin: ir.Expr, steps: ir.Expr, type_: ir.Type) -> ir.Expr:
    low = build.const(type_.low)
    ahead = build.binary("+", build.binary("-", origin, low), steps)
    return build.binary("+", build.binary("%", ahead, build.const(type_.width)), low)
