"""Lowered expressions. None changes the state; operands are evaluated from left to right.

Whenever one yields a value, it lies in `low..high`.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

from rulespec.diagnostics import Span
from rulespec.ir.storage import Table, Variable, Zone
from rulespec.ir.types import Family, Type

T = TypeVar("T")

# `and` and `or` are not here, since they short-circuit. Division by zero is a fault.
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
    "==": lambda a, b: int(a == b),
    "!=": lambda a, b: int(a != b),
    "<": lambda a, b: int(a < b),
    "<=": lambda a, b: int(a <= b),
}


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    return dataclass(frozen=True)(cls)


@node
class Node:
    pass


@node
class Expr(Node):
    low: int
    high: int


@node
class ZoneRef(Node):
    """Indices, here and everywhere, are already known to lie in their types."""

    zone: Zone
    indices: tuple[Expr, ...]


@node
class Const(Expr):
    @property
    def value(self) -> int:
        return self.low


@node
class Local(Expr):
    slot: int
    name: str


@node
class Load(Expr):
    variable: Variable
    indices: tuple[Expr, ...]


@node
class Lookup(Expr):
    table: Table
    indices: tuple[Expr, ...]


@node
class Size(Expr):
    of: ZoneRef


@node
class Count(Expr):
    of: ZoneRef
    kind: Expr


@node
class Piece(Expr):
    """The kind at a position of a row, from 1 at the bottom. An empty position is a fault."""

    of: ZoneRef
    position: Expr
    span: Span = field(compare=False)


@node
class Marked(Expr):
    """One bit of a piece's marks (see `Zone`); all are set in a public row. Faults as `Piece`."""

    of: ZoneRef
    position: Expr
    bit: Expr
    span: Span = field(compare=False)


@node
class Not(Expr):
    operand: Expr


@node
class Binary(Expr):
    op: str
    left: Expr
    right: Expr
    span: Span | None = field(compare=False)


@node
class Pick(Expr):
    """Evaluates `options[index]` alone. `a if c else b` is `Pick(c, (b, a))`."""

    index: Expr
    options: tuple[Expr, ...]


@node
class Within(Expr):
    value: Expr
    type: Type


@node
class Checked(Expr):
    """`value`, or a fault if it is outside `type`. `what` says what the value is for."""

    value: Expr
    type: Type
    what: str
    span: Span = field(compare=False)


@node
class Old(Expr):
    """`value` in the state on entry to the enclosing procedure, with today's locals."""

    value: Expr


# Clauses are nested loops and filters. Comprehensions, `for`, `roll` and an action's legal
# moves all use them.


@node
class Loop(Node):
    """Sets a local to each of `first..last`, which are evaluated once."""

    local: Local
    first: Expr
    last: Expr


@node
class Let(Node):
    local: Local
    value: Expr


@node
class When(Node):
    """In an action's guard, `span` and `reason` are those of the `require`."""

    condition: Expr
    reason: str | None = None
    span: Span | None = field(default=None, compare=False)


Clause = Loop | Let | When


@node
class Fold(Expr):
    """`sum`, `any`, `all`, `min`, `max` or `first`.

    `any`, `all` and `first` stop once the result is known. `min`, `max` and `first` of nothing
    are a fault, which `if_empty` describes.
    """

    op: str
    clauses: tuple[Clause, ...]
    value: Expr
    if_empty: str
    span: Span = field(compare=False)


@dataclass(frozen=True, eq=False)
class Function:
    """An expression with a frame of `slots` locals, the first of which are its parameters."""

    name: str
    parameters: tuple[Local, ...]
    slots: int
    value: Expr
    family: Family
    span: Span


@node
class Call(Expr):
    function: Function
    arguments: tuple[Expr, ...]
