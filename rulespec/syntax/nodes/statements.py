"""Statements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from typing import TYPE_CHECKING

from rulespec.provenance import Notes
from rulespec.syntax.nodes.expressions import Clause, Expr, Key, Name
from rulespec.syntax.nodes.tree import Node, walk

if TYPE_CHECKING:
    from rulespec.syntax.nodes.declarations import Rule


class Assign(Node):
    target: Expr
    op: str
    value: Expr


class Let(Node):
    name: Name
    value: Expr


class If(Node):
    condition: Expr
    then: Block
    otherwise: Block
    then_notes: Notes = field(default=Notes(), compare=False)
    otherwise_notes: Notes = field(default=Notes(), compare=False)


class For(Node):
    clause: Clause
    keys: tuple[Key, ...]
    body: Block


class While(Node):
    condition: Expr
    limit: Expr
    body: Block


class RuleCall(Node):
    rule: Name
    arguments: tuple[Expr, ...]
    # What a line such as `reveal(x)` means when the spec has no rule of that name.
    as_keyword: Statement | None = None
    # The `card` of `card.play`.
    owner: Expr | None = None


class Ask(Node):
    """If the player `may_decline`, that is the last of the `actions`, and it runs `otherwise`."""

    player: Expr
    actions: tuple[Rule, ...]
    may_decline: bool = False
    if_able: bool = False
    otherwise: Block = ()


class Goto(Node):
    """With no phase, `end`, or `end won by WINNER`."""

    phase: Expr | None
    winner: Expr | None = None


class Return(Node):
    value: Expr | None


class Break(Node):
    pass


class Require(Node):
    condition: Expr
    reason: str | None


class Move(Node):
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
    # Of the target: `top`, `bottom`, or neither.
    end: str = ""


class Draw(Node):
    amount: Expr
    source: Expr
    target: Expr
    face_up: bool
    face_down: bool = False
    end: str = ""
    source_end: str = ""
    up_to: bool = False
    reshuffling: Expr | None = None


class Shuffle(Node):
    zone: Expr


class Sort(Node):
    """`sort ZONE`, or `sort PIECE in ZONE by KEYS`."""

    piece: Name | None
    zone: Expr
    keys: tuple[Key, ...]


class Swap(Node):
    one: Expr
    other: Expr


class PassOn(Node):
    source: Expr
    receiver: Expr
    clause: Clause | None


class Reset(Node):
    targets: tuple[Expr, ...]


class Roll(Node):
    target: Expr
    among: Expr | None


class Reveal(Node):
    subject: Expr
    audience: Expr | None
    face_up: bool = False


class Say(Node):
    parts: tuple[str | Expr, ...]
    template: str = field(compare=False)
    sources: tuple[str, ...] = field(compare=False)


class Ensure(Node):
    name: Name
    condition: Expr


class Tally(Node):
    metric: Name
    indices: tuple[Expr, ...]
    amount: Expr | None


class Mark(Node):
    edge: Name


class Pass(Node):
    pass


_Control = Let | If | For | While | RuleCall | Ask | Goto | Return | Break | Require | Pass
_Change = Assign | Move | Draw | Shuffle | Sort | Swap | PassOn | Reset | Roll
Statement = _Control | _Change | Reveal | Say | Ensure | Tally | Mark
Block = tuple[Statement, ...]


def asks_in(block: Sequence[Statement]) -> list[Ask]:
    """At any depth, in the order of the text."""
    found = (each for each in walk(block) if isinstance(each, Ask))
    return sorted(found, key=lambda each: (each.span.line, each.span.column))
