"""Expressions. A type is an expression too: a name, a range, or `T or none`."""

from rulespec.syntax.nodes.tree import Node, node


@node
class Expr(Node):
    pass


@node
class Number(Expr):
    value: int


@node
class Text(Expr):
    value: str


@node
class Name(Expr):
    name: str


@node
class Index(Expr):
    base: Expr
    index: Expr


@node
class Attribute(Expr):
    base: Expr
    attribute: Name


@node
class Call(Expr):
    callee: Name
    arguments: tuple[Expr, ...]


@node
class Unary(Expr):
    op: str
    operand: Expr


@node
class Binary(Expr):
    op: str
    left: Expr
    right: Expr


@node
class Comparison(Expr):
    ops: tuple[str, ...]
    operands: tuple[Expr, ...]


@node
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@node
class Items(Expr):
    """`(a, b, c)`"""

    items: tuple[Expr, ...]


@node
class Pieces(Expr):
    """`[a, a, b]`: a handful, written out."""

    items: tuple[Expr, ...]


@node
class Range(Expr):
    low: Expr
    high: Expr


@node
class OrNone(Expr):
    base: Expr


@node
class Container(Expr):
    """A parameter's type: `handful of ZONE`, `bag of Card` or `row of Card`."""

    shape: str
    of: Expr


@node
class Clause(Node):
    """`NAME in DOMAIN [after|from START] [if CONDITION]`"""

    variable: Name
    domain: Expr
    start: Expr | None
    includes_start: bool
    condition: Expr | None


@node
class Comprehension(Expr):
    element: Expr
    clauses: tuple[Clause, ...]
    # After `by`, for `highest` and `lowest`.
    keys: tuple[Expr, ...] = ()
