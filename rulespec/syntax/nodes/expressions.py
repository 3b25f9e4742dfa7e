"""Expressions. A type is an expression too: a name, a range, or `T or none`."""

from __future__ import annotations

from rulespec.syntax.nodes.tree import Node


class Number(Node):
    value: int


class Text(Node):
    value: str


class Name(Node):
    name: str


class Index(Node):
    base: Expr
    index: Expr


class Attribute(Node):
    base: Expr
    attribute: Name
    # For a define that belongs to kinds.
    arguments: tuple[Expr, ...] = ()


class Call(Node):
    callee: Name
    arguments: tuple[Expr, ...]
    through: Through | None = None


class Unary(Node):
    op: str
    operand: Expr


class Binary(Node):
    op: str
    left: Expr
    right: Expr


class Comparison(Node):
    ops: tuple[str, ...]
    operands: tuple[Expr, ...]


class Conditional(Node):
    condition: Expr
    then: Expr
    otherwise: Expr


class Items(Node):
    """`(a, b, c)`"""

    items: tuple[Expr, ...]


class Pieces(Node):
    """`[a, a, b]`: a handful, written out."""

    items: tuple[Expr, ...]


class Range(Node):
    low: Expr
    high: Expr


class OrNone(Node):
    base: Expr


class Container(Node):
    """A parameter's type: `handful of ZONE`, `bag of Card` or `row of Card`."""

    shape: str
    of: Expr


class Clause(Node):
    """`NAME in DOMAIN [after|from START] [if CONDITION]`"""

    variable: Name
    domain: Expr
    start: Expr | None
    includes_start: bool
    condition: Expr | None


class Key(Node):
    """What to go by. `end` is the word before it, if any: `lowest` or `highest`."""

    value: Expr
    end: str


class Comprehension(Node):
    """`ELEMENT for ... [by KEYS] [otherwise VALUE]`"""

    element: Expr
    clauses: tuple[Clause, ...]
    keys: tuple[Key, ...] = ()
    otherwise: Expr | None = None


class Through(Node):
    """`through CLAUSE [past CLAUSE] [by LENGTH] [otherwise VALUE]`: where a path may go.

    In `enclosed`, its first `word` is `by`, and it says where none may.
    """

    clause: Clause
    past: Clause | None
    length: Expr | None
    otherwise: Expr | None
    word: str


class Entry(Node):
    """`clubs = 3`, among the entries of a `table` or the attributes that a kind is found by."""

    key: Expr
    value: Expr


_Postfix = Number | Text | Name | Index | Attribute | Call | Items | Pieces
_Operation = Unary | Binary | Comparison | Conditional | Comprehension
Expr = _Postfix | _Operation | Range | OrNone | Container | Entry
