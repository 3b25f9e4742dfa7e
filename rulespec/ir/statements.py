"""Lowered statements. Each evaluates its fields in the order listed, and then acts."""

from dataclasses import dataclass, field

from rulespec.diagnostics import Span
from rulespec.ir.expressions import Clause, Expr, Let, Local, Node, ZoneRef, node
from rulespec.ir.storage import Variable
from rulespec.ir.types import Family


@node
class Effect(Node):
    span: Span = field(compare=False)


Statement = Effect | Let
Block = tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Procedure:
    """Statements with a frame of `slots` locals, the first of which are the parameters."""

    name: str
    parameters: tuple[Local, ...]
    slots: int
    body: Block
    span: Span


@node
class Store(Effect):
    variable: Variable
    indices: tuple[Expr, ...]
    value: Expr


@node
class If(Effect):
    condition: Expr
    then: Block
    otherwise: Block


@node
class For(Effect):
    clauses: tuple[Clause, ...]
    body: Block


@node
class While(Effect):
    """A fault if the condition still holds after `limit` passes."""

    condition: Expr
    limit: int
    body: Block


@node
class Run(Effect):
    rule: Procedure
    arguments: tuple[Expr, ...]


@node
class Goto(Effect):
    """Leaves the step at once. `end` goes to the phase `over`."""

    phase: Expr


@node
class Move(Effect):
    """Takes pieces from a bag, or makes them; puts them in a bag, on a row, or nowhere.

    A piece put on a row is marked as seen by whoever sees the source or the target.
    """

    amount: Expr
    kind: Expr
    source: ZoneRef | None
    target: ZoneRef | None


@node
class MoveRun(Effect):
    """Takes `length` pieces from a row, from `start` up, and closes the gap.

    On another row they keep their order and marks, and are marked as `Move` marks them. Pieces
    from a public row land face down. With a length of 0, any start will do.
    """

    source: ZoneRef
    start: Expr
    length: Expr
    target: ZoneRef | None


@node
class Draw(Effect):
    """Single draws from a bag. Each is told to whoever sees the source or the target."""

    amount: Expr
    source: ZoneRef
    target: ZoneRef


@node
class Shuffle(Effect):
    """Empties a row and draws its pieces back, so they lie face down with their marks reset."""

    row: ZoneRef


@node
class Roll(Effect):
    """Uniform over the variable's type if there are no clauses.

    Otherwise each pass of the clauses gives `value` a further `weight`; no weight at all is a
    fault. The outcomes are the distinct values, in rising order.
    """

    variable: Variable
    indices: tuple[Expr, ...]
    clauses: tuple[Clause, ...]
    value: Expr
    weight: Expr


@node
class Scalar(Node):
    value: Expr
    family: Family


@node
class Handful(Node):
    """A count for each kind."""

    counts: tuple[Expr, ...]
    family: Family


Shown = Scalar | Handful | ZoneRef


@node
class Reveal(Effect):
    """Shows a value, a handful or a bag. With no `audience`, to everyone."""

    subject: Shown
    audience: Expr | None
    text: str


@node
class Show(Effect):
    """Reveals a run of a row, and marks it as seen. The run faults as in `MoveRun`."""

    row: ZoneRef
    start: Expr
    length: Expr
    audience: Expr | None
    face_up: bool


@node
class Say(Effect):
    """`template` is the text as written, and `sources` what stands in each pair of its braces."""

    parts: tuple[str | Shown, ...]
    template: str
    sources: tuple[str, ...]


@node
class Ensure(Effect):
    name: str
    condition: Expr


@node
class Tally(Effect):
    """Adds to a metric, which is no part of the state."""

    metric: int
    amount: Expr


@node
class Visit(Effect):
    """Does nothing but record that play came here: an index into `Game.sites`."""

    site: int
