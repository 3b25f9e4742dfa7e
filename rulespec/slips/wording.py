"""Expressions as a spec would write them."""

from typing import assert_never

from rulespec.syntax import nodes

_LEVELS = {"implies": 0, "or": 2, "and": 3, "not": 4, "+": 7, "-": 7, "*": 8, "//": 8, "%": 8}
_CONDITIONAL, _COMPARISON, _RANGE, _SIGN, _ATOM = 1, 5, 6, 9, 10


def level(node: nodes.Expr) -> int:
    """How tightly it binds."""
    if isinstance(node, nodes.Binary) or (isinstance(node, nodes.Unary) and node.op == "not"):
        return _LEVELS[node.op]
    levels = {
        nodes.Conditional: _CONDITIONAL,
        nodes.Comparison: _COMPARISON,
        nodes.Range: _RANGE,
        nodes.Unary: _SIGN,
        nodes.Comprehension: -1,
    }
    return levels.get(type(node), _ATOM)


def written(node: nodes.Expr, tightness: int = -1) -> str:
    """In brackets, if it binds less tightly than that."""
    return f"({_bare(node)})" if level(node) < tightness else _bare(node)


def clause_text(clause: nodes.Clause) -> str:
    text = f"{clause.variable.name} in {written(clause.domain, _RANGE)}"
    if clause.start:
        text += f" {'from' if clause.includes_start else 'after'} {written(clause.start)}"
    return text + (f" if {written(clause.condition)}" if clause.condition else "")


def keys_text(keys: tuple[nodes.Key, ...]) -> str:
    return ", ".join(f"{key.end} {written(key.value)}".lstrip() for key in keys)


def _listed(items: tuple[nodes.Expr, ...]) -> str:
    return ", ".join(written(each, -1 if len(items) == 1 else 0) for each in items)


def _through(part: nodes.Through) -> str:
    words = [part.word, clause_text(part.clause)]
    words += ["past", clause_text(part.past)] if part.past else []
    words += ["by", written(part.length)] if part.length else []
    return " ".join(words + (["otherwise", written(part.otherwise)] if part.otherwise else []))


def _bare(node: nodes.Expr) -> str:
    own = level(node)
    match node:
        case nodes.Number():
            return str(node.value)
        case nodes.Text():
            return f'"{node.value}"'
        case nodes.Name():
            return node.name
        case nodes.Index():
            return f"{written(node.base, own)}[{written(node.index)}]"
        case nodes.Attribute():
            given = f"({_listed(node.arguments)})" if node.arguments else ""
            return f"{written(node.base, own)}.{node.attribute.name}{given}"
        case nodes.Call():
            inside = f"{_listed(node.arguments)} {_through(node.through) if node.through else ''}"
            return f"{node.callee.name}({inside.strip()})"
        case nodes.Items():
            return f"({_listed(node.items)})"
        case nodes.Pieces():
            return f"[{_listed(node.items)}]"
        case nodes.Unary():
            return f"{node.op}{' ' * (node.op == 'not')}{written(node.operand, own)}"
        case nodes.Binary():
            leans = node.op == "implies"
            left, right = written(node.left, own + leans), written(node.right, own + (not leans))
            return f"{left} {node.op} {right}"
        case nodes.Comparison():
            first, *rest = (written(each, _RANGE) for each in node.operands)
            return " ".join([first, *map(" ".join, zip(node.ops, rest, strict=True))])
        case nodes.Conditional():
            then, test = written(node.then, own + 1), written(node.condition, own + 1)
            return f"{then} if {test} else {written(node.otherwise, own)}"
        case nodes.Comprehension():
            words = [written(node.element), *(f"for {clause_text(n)}" for n in node.clauses)]
            words += ["by", keys_text(node.keys)] if node.keys else []
            words += ["otherwise", written(node.otherwise)] if node.otherwise else []
            return " ".join(words)
        case nodes.Range():
            return f"{written(node.low, own + 1)}..{written(node.high, own + 1)}"
        case nodes.OrNone():
            return f"{written(node.base)} or none"
        case nodes.Container():
            return f"{node.shape} of {written(node.of)}"
        case nodes.Entry():
            return f"{written(node.key)}={written(node.value)}"
    assert_never(node)
