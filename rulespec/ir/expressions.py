"""Lowered expressions. None changes the state; operands are evaluated from left to right.

Whenever one yields a value, it lies in `low..high`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, dataclass_transform

from rulespec.diagnostics import Span
from rulespec.ir.graphs import Graph
from rulespec.ir.storage import Table, Variable, Zone
from rulespec.ir.types import Family, Type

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
    # Of a set of places, as a `Search` gives it. Neither side is negative.
    "bit": lambda a, b: a >> b & 1,
}


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Node:
    """Each subclass is a frozen dataclass.

    Code names the closed unions, such as `Expr`, so that mypy can tell when a match is whole.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Bounded(Node):
    low: int
    high: int


class ZoneRef(Node):
    """Indices, here and everywhere, are already known to lie in their types."""

    zone: Zone
    indices: tuple[Expr, ...]

    @property
    def family(self) -> Family:
        return self.zone.supply.family


class Const(Bounded):
    @property
    def value(self) -> int:
        return self.low


class Local(Bounded):
    """Where the spec reads it by name, it has a `family`."""

    slot: int
    name: str
    family: Family | None = field(default=None, compare=False)


class Load(Bounded):
    variable: Variable
    indices: tuple[Expr, ...]


class Lookup(Bounded):
    table: Table
    indices: tuple[Expr, ...]


class Size(Bounded):
    of: ZoneRef


class Count(Bounded):
    of: ZoneRef
    kind: Expr


class Piece(Bounded):
    """The kind at a position of a row, from 1 at the bottom. An empty position is a fault."""

    of: ZoneRef
    position: Expr
    span: Span = field(compare=False)


class Marked(Bounded):
    """One bit of a piece's marks (see `Zone`); all are set in a public row. Faults as `Piece`."""

    of: ZoneRef
    position: Expr
    bit: Expr
    span: Span = field(compare=False)


class Not(Bounded):
    operand: Expr


class Binary(Bounded):
    op: str
    left: Expr
    right: Expr
    span: Span | None = field(compare=False)


class Pick(Bounded):
    """Evaluates `options[index]` alone. `a if c else b` is `Pick(c, (b, a))`."""

    index: Expr
    options: tuple[Expr, ...]


class Within(Bounded):
    value: Expr
    type: Type


@dataclass(frozen=True)
class Quote:
    """A name or an expression, as the spec writes it."""

    code: str

    def __str__(self) -> str:
        return f"`{self.code}`"


What = Quote | str


class Checked(Bounded):
    """`value`, or a fault if it is outside `type`. `what` says what the value is for."""

    value: Expr
    type: Type
    what: What
    span: Span = field(compare=False)


class Old(Bounded):
    """`value` in the state on entry to the enclosing procedure, with today's locals."""

    value: Expr


# Clauses are nested loops and filters. Comprehensions, `for`, `roll` and an action's legal
# moves all use them.


class Loop(Node):
    """Sets a local to each of `first..last`, which are evaluated once."""

    local: Local
    first: Expr
    last: Expr


class Let(Node):
    local: Local
    value: Expr


class When(Node):
    """In an action's guard, `span` and `reason` are those of the `require`.

    If it `takes_piece`, the condition is `0 < count`, for the zone that an argument is chosen from.
    """

    condition: Expr
    reason: str | None = None
    span: Span | None = field(default=None, compare=False)
    takes_piece: bool = False


Clause = Loop | Let | When


class Fold(Bounded):
    """`sum`, `any`, `all`, `min`, `max` or `first`.

    `any`, `all` and `first` stop once the result is known. `min`, `max` and `first` of nothing
    are a fault. It names the `row` in which a kind was sought, or else the spec's `builtin`.
    """

    op: str
    clauses: tuple[Clause, ...]
    value: Expr
    builtin: str
    row: str
    span: Span = field(compare=False)


SearchOp = Literal["connected", "group", "groups", "shortest_path", "longest_path"]


class Search(Bounded):
    """Paths in a graph, from each `start` to each `goal`. `searches.py` says what each `op` gives.

    `item` runs through the graph's items, for `open` and then, if that holds, `length`. `place`
    runs through its places, for `passable`. A fault in any of these counts, on a path or not.
    A set of places is given as its size, or as one `word` of its bits.
    """

    op: SearchOp
    graph: Graph
    item: Loop
    open: Expr
    length: Expr
    place: Loop
    passable: Expr
    starts: tuple[Clause, ...]
    start: Expr
    goals: tuple[Clause, ...]
    goal: Expr
    word: int | None


@dataclass(frozen=True, eq=False)
class Function:
    """An expression with a frame of `slots` locals, the first of which are its parameters."""

    name: str
    parameters: tuple[Local, ...]
    slots: int
    value: Expr
    family: Family
    span: Span


class Call(Bounded):
    function: Function
    arguments: tuple[Expr, ...]


# Only the C generator makes these three. Two stand in place of checks that it knows will pass.


class Clamped(Bounded):
    """`value`, which lies within the bounds wherever it matters."""

    value: Expr


class UncheckedPiece(Bounded):
    """What a row has at a position within its capacity: a kind, or `NONE`."""

    of: ZoneRef
    position: Expr


@dataclass(frozen=True)
class Routine:
    """C that works on bit masks. It gives a number, or else fills so many `words` of one mask."""

    body: str
    words: int
    work: int
    faults: bool


class Scan(Bounded):
    """All the passes of a loop at once: what `routine` gives, or that `bit` of its mask.

    The routine takes where each of `cells` lies, and then the `arguments`. None of these faults.
    """

    routine: Routine
    cells: tuple[Expr, ...]
    arguments: tuple[Expr, ...]
    bit: Expr | None
    # Whether the mask has a bit for each pass of the loop whose local `bit` reads.
    sifts: bool = False


_Read = Load | Size | Count | Piece | Marked | UncheckedPiece
_Operation = Lookup | Not | Binary | Pick | Within | Checked | Clamped | Old | Fold | Search | Call
Expr = Const | Local | _Read | _Operation | Scan
