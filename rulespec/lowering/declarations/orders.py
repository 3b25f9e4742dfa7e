"""Where a type's values are written in one order and taken in another."""

from collections.abc import Iterator, Sequence

from rulespec import ir
from rulespec.diagnostics import Diagnostic, warning
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program
from rulespec.syntax import nodes

_TAKES_THE_FIRST = ("first", "highest", "lowest", "nth")


def _written(program: Program, node: nodes.Expr) -> Sequence[int]:
    type_ = program.type_of(node)
    if isinstance(node, nodes.OrNone):
        return [*dict.fromkeys([*_written(program, node.base), ir.NONE])]
    declared = program.globals.get(node.name) if isinstance(node, nodes.Name) else None
    if not isinstance(declared, nodes.Subset):
        return [*type_.values]
    if not declared.members:
        return [value for value in _written(program, declared.of) if value in type_]
    values = (operands.constant(program.scope(), n, type_, "a member") for n in declared.members)
    return [*dict.fromkeys(values)]


def surprising_order(program: Program, node: nodes.Expr) -> str | None:
    """The order of the type's values, if that is not how they were written."""
    type_ = program.type_of(node)
    if [*_written(program, node)] == [*type_.values]:
        return None
    return ", ".join(map(type_.family.label, type_.values))


def surprising_loops(program: Program) -> Iterator[Diagnostic]:
    """Loops over a subset whose order may matter. A sum's or a test's does not."""
    subsets = program.declared(nodes.Subset, "subset", "type")
    listed = [each for each in subsets.values() if each.members]
    if not any(surprising_order(program, nodes.Name(n.span, n.name)) for n in listed):
        return
    in_force = [each for each in program.patched.declarations if each.keyword != "variant"]
    clauses: list[nodes.Clause] = []
    for part in nodes.walk(in_force):
        if isinstance(part, nodes.For):
            clauses.append(part.clause)
        elif isinstance(part, nodes.Call) and part.callee.name in _TAKES_THE_FIRST:
            series = (each for each in part.arguments if isinstance(each, nodes.Comprehension))
            clauses += (clause for each in series for clause in each.clauses)
    for domain in (clause.domain for clause in clauses):
        is_subset = isinstance(domain, nodes.Name) and domain.name in subsets
        if is_subset and (order := surprising_order(program, domain)):
            cause = f"this goes through `{domain.span.text}` as {order}, not as it is written"
            hint = "write the subset in its type's order, or loop over a list such as `(a, b)`"
            yield warning("order", domain.span, cause, hint)
