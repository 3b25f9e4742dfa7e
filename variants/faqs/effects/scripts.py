"""A procedure as a flat list of statements, each with the tests that it stands under."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from variants.faqs.effects.folding import Bindings, folded, folded_clauses, let_value

# Rules that call one another many times over would give a list too long to read.
_MOST_LINES = 3000


class Test(NamedTuple):
    """That of an `if` or a loop around a statement, or of an earlier `if` that has left."""

    condition: ir.Expr
    span: Span
    is_exit: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    """`sites` and `rules` are those around it, the outermost first."""

    statement: ir.Effect
    bound: Bindings
    tests: tuple[Test, ...] = ()
    sites: tuple[int, ...] = ()
    rules: tuple[str, ...] = ()
    is_looped: bool = False

    def value(self, expr: ir.Expr) -> ir.Expr:
        return folded(expr, self.bound)

    @property
    def acts(self) -> bool:
        return isinstance(self.statement, ir.Change | ir.Goto)

    def may_lead_to(self, phase: int) -> bool:
        goto = self.statement
        return isinstance(goto, ir.Goto) and goto.phase.low <= phase <= goto.phase.high


def script(procedure: ir.Procedure, bound: Bindings) -> list[Line]:
    """With the rules that it calls. Empty if it is too long."""
    around = Line(ir.Visit(procedure.span, 0), bound, rules=(procedure.name,))
    lines = list(islice(_lines(procedure.body, around), _MOST_LINES + 1))
    return lines if len(lines) <= _MOST_LINES else []


def site_of(block: ir.Block) -> int | None:
    return next((each.site for each in block if isinstance(each, ir.Visit)), None)


def _lines(block: ir.Block, around: Line) -> Iterator[Line]:
    if (site := site_of(block)) is not None:
        around = replace(around, sites=(*around.sites, site))
    for statement in block:
        if isinstance(statement, ir.Let):
            value = let_value(statement, around.bound)
            around = replace(around, bound={**around.bound, statement.local.slot: value})
        elif not isinstance(statement, ir.Visit):
            yield (line := replace(around, statement=statement))
            yield from _inner_lines(line)
            if _leaves((statement,)):
                return
            if isinstance(statement, ir.If) and (stays := _staying(statement)):
                test = Test(line.value(stays), statement.span, is_exit=True)
                around = replace(around, tests=(*around.tests, test))


def _inner_lines(line: Line) -> Iterator[Line]:
    match node := line.statement:
        case ir.If():
            holds = line.value(node.condition)
            for test, block in ((holds, node.then), (build.negation(holds), node.otherwise)):
                if test != build.FALSE:
                    tests = (*line.tests, Test(test, node.span))
                    yield from _lines(block, replace(line, tests=tests))
        case ir.For():
            clauses, bound = folded_clauses(node.clauses, line.bound)
            own = (Test(c.condition, node.span) for c in clauses if isinstance(c, ir.When))
            inside = replace(line, bound=bound, tests=(*line.tests, *own), is_looped=True)
            yield from _lines(node.body, inside)
        case ir.While():
            tests = (*line.tests, Test(line.value(node.condition), node.span))
            yield from _lines(node.body, replace(line, tests=tests, is_looped=True))
        case ir.Run(rule=rule):
            bound = dict(enumerate(map(line.value, node.arguments)))
            yield from _lines(rule.body, replace(line, bound=bound, rules=(*line.rules, rule.name)))


def _leaves(block: ir.Block) -> bool:
    """Whether every path through it leaves the step."""
    match block[-1] if block else None:
        case ir.Goto():
            return True
        case ir.If(then=then, otherwise=otherwise):
            return _leaves(then) and _leaves(otherwise)
        case ir.Run(rule=rule):
            return _leaves(rule.body)
    return False


def _staying(node: ir.If) -> ir.Expr | None:
    if _leaves(node.then):
        return build.negation(node.condition)
    return node.condition if _leaves(node.otherwise) else None
