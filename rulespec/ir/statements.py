"""Lowered statements. Each evaluates its fields in the order listed, and then acts."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulespec.diagnostics import Span
from rulespec.ir.expressions import Clause, Expr, Let, Local, Node, ZoneRef
from rulespec.ir.storage import Variable
from rulespec.ir.types import Family


class Located(Node):
    span: Span = field(compare=False)


@dataclass(frozen=True, eq=False)
class Procedure:
    """Statements with a frame of `slots` locals, the first of which are the parameters."""

    name: str
    parameters: tuple[Local, ...]
    slots: int
    body: Block
    span: Span


class Store(Located):
    variable: Variable
    indices: tuple[Expr, ...]
    value: Expr


class If(Located):
    condition: Expr
    then: Block
    otherwise: Block


class For(Located):
    clauses: tuple[Clause, ...]
    body: Block


class While(Located):
    """A fault if the condition still holds after `limit` passes."""

    condition: Expr
    limit: int
    body: Block


class Run(Located):
    rule: Procedure
    arguments: tuple[Expr, ...]


class Goto(Located):
    """Leaves the step at once. `end` goes to the phase `over`."""

    phase: Expr


class Move(Located):
    """Takes pieces from a bag, or makes them; puts them in a bag, on a row, or nowhere.

    A piece put on a row is marked as seen by whoever sees the source or the target.
    """

    amount: Expr
    kind: Expr
    source: ZoneRef | None
    target: ZoneRef | None


class MoveRun(Located):
    """Takes `length` pieces from a row, from `start` up, and closes the gap.

    On another row they keep their order and marks, and are marked as `Move` marks them. Pieces
    from a public row land face down. With a length of 0, any start will do.
    """

    source: ZoneRef
    start: Expr
    length: Expr
    target: ZoneRef | None


class Draw(Located):
    """Single draws from a bag. Each is told to whoever sees the source or the target."""

    amount: Expr
    source: ZoneRef
    target: ZoneRef


class Shuffle(Located):
    """Empties a row and draws its pieces back, so they lie face down with their marks reset."""

    row: ZoneRef


class Roll(Located):
    """Uniform over the variable's type if there are no clauses.

    Otherwise each pass of the clauses gives `value` a further `weight`; no weight at all is a
    fault. The outcomes are the distinct values, in rising order.
    """

    variable: Variable
    indices: tuple[Expr, ...]
    clauses: tuple[Clause, ...]
    value: Expr
    weight: Expr


class Scalar(Node):
    value: Expr
    family: Family


class Handful(Node):
    """A count for each kind."""

    counts: tuple[Expr, ...]
    family: Family


Shown = Scalar | Handful | ZoneRef


class Reveal(Located):
    """Shows a value, a handful or a bag. With no `audience`, to everyone."""

    subject: Shown
    audience: Expr | None
    text: str


class Show(Located):
    """Reveals a run of a row, and marks it as seen. The run faults as in `MoveRun`."""

    row: ZoneRef
    start: Expr
    length: Expr
    audience: Expr | None
    face_up: bool


class Say(Located):
    """`template` is the text as written, and `sources` what stands in each pair of its braces."""

    parts: tuple[str | Shown, ...]
    template: str
    sources: tuple[str, ...]


class Ensure(Located):
    name: str
    condition: Expr


class Tally(Located):
    """Adds to a metric, which is no part of the state."""

    metric: Expr
    amount: Expr


class Visit(Located):
    """Does nothing but record that play came here: an index into `Game.sites`."""

    site: int


_Control = If | For | While | Run | Goto
# These give a variable a value, or move pieces.
Change = Store | Roll | Move | MoveRun | Draw | Shuffle
Effect = _Control | Change | Reveal | Show | Say | Ensure | Tally | Visit
Statement = Effect | Let
Block = tuple[Statement, ...]
AnyNode = Expr | Clause | Shown | Effect
