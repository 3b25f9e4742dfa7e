"""Statements."""

from dataclasses import field

from rulespec.provenance import Notes
from rulespec.syntax.nodes.expressions import Clause, Expr, Name
from rulespec.syntax.nodes.tree import Node, node


@node
class Statement(Node):
    pass


Block = tuple[Statement, ...]


@node
class Assign(Statement):
    target: Expr
    op: str
    value: Expr


@node
class Let(Statement):
    name: Name
    value: Expr


@node
class If(Statement):
    condition: Expr
    then: Block
    otherwise: Block
    then_notes: Notes = field(default=Notes(), compare=False)
    otherwise_notes: Notes = field(default=Notes(), compare=False)


@node
class For(Statement):
    clause: Clause
    body: Block


@node
class While(Statement):
    condition: Expr
    limit: Expr
    body: Block


@node
class RuleCall(Statement):
    rule: Name
    arguments: tuple[Expr, ...]
    # What a line such as `reveal(x)` means when the spec has no rule of that name.
    as_keyword: Statement | None = None


@node
class Goto(Statement):
    """With no phase, `end`."""

    phase: Expr | None


@node
class Require(Statement):
    condition: Expr
    reason: str | None


@node
class Move(Statement):
    """`move`, `add` and `remove`.

    `what` is `kind` (`amount` of `piece`), `all`, `top` (`amount` from a row), or `these`
    (`piece` is a handful, or positions in a row).
    """

    what: str
    amount: Expr | None
    piece: Expr | None
    source: Expr | None
    target: Expr | None
    face_up: bool = False
    face_down: bool = False


@node
class Draw(Statement):
    amount: Expr
    source: Expr
    target: Expr
    face_up: bool
    face_down: bool = False


@node
class Shuffle(Statement):
    zone: Expr


@node
class Swap(Statement):
    one: Expr
    other: Expr


@node
class Reset(Statement):
    targets: tuple[Expr, ...]


@node
class Roll(Statement):
    target: Expr
    among: Expr | None


@node
class Reveal(Statement):
    subject: Expr
    audience: Expr | None
    face_up: bool = False


@node
class Say(Statement):
    parts: tuple[str | Expr, ...]
    template: str = field(compare=False)
    sources: tuple[str, ...] = field(compare=False)


@node
class Ensure(Statement):
    name: Name
    condition: Expr


@node
class Tally(Statement):
    metric: Name
    amount: Expr | None


@node
class Mark(Statement):
    edge: Name


@node
class Pass(Statement):
    pass
