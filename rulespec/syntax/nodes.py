"""The syntax tree. Spans are left out of equality, so equal text gives equal nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

from rulespec.diagnostics import Span
from rulespec.provenance import Notes

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    return dataclass(frozen=True)(cls)


@node
class Node:
    span: Span = field(compare=False, repr=False)


def children(parent: Node) -> list[Node]:
    found = []
    for value in vars(parent).values():
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += [part for part in value if isinstance(part, Node)]
    return found


def levels(roots: Sequence[Node]) -> Iterator[Sequence[Node]]:
    """`roots`, then all their children, and so on."""
    while roots:
        yield roots
        roots = [child for parent in roots for child in children(parent)]


def depth(root: Node) -> int:
    return sum(1 for _ in levels([root]))


def walk(roots: Sequence[Node]) -> list[Node]:
    return [each for level in levels(roots) for each in level]


# Expressions. A type is an expression too: a name, a range, or `T or none`.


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


# Statements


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


@node
class Draw(Statement):
    amount: Expr
    source: Expr
    target: Expr
    face_up: bool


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


# Declarations

# Several of these may have one name.
REPEATABLE = ("known", "witness", "labels")


@node
class Declaration(Node):
    """`keyword` and `name` identify a declaration; `span` is that of its name."""

    keyword: str
    name: str
    notes: Notes = field(default=Notes(), kw_only=True, compare=False)


@node
class Parameter(Node):
    name: str
    type: Expr
    secret: bool = False
    default: Expr | None = None
    # For an attribute such as `needs[Ingredient]`.
    index: Expr | None = None


@node
class Setting(Node):
    """`set NAME = value`, `set NAME.attribute = value` or `read NAME = reading`."""

    name: str
    value: Expr


@node
class Context(Node):
    """The `players`, `with` and `read` lines that name a configuration."""

    players: int | None = None
    variants: tuple[Name, ...] = ()
    settings: tuple[Setting, ...] = ()


@node
class Header(Declaration):
    """`rulespec`, `game`, `include` and `conserve`."""

    text: str = ""


@node
class Players(Declaration):
    fewest: int
    most: int


@node
class Member(Node):
    name: str
    copies: Expr | None = None
    attributes: tuple[Setting, ...] = ()
    assumed: str | None = None


@node
class Family(Declaration):
    """`enum`, `pieces` and `board`. With a `file`, the members are read from there."""

    attributes: tuple[Parameter, ...]
    members: tuple[Member, ...]
    file: Expr | None


@node
class Regions(Declaration):
    board: Name
    by: tuple[Name, ...]


@node
class Subset(Declaration):
    """`subset`, and `type`, which has all the values of what it names."""

    of: Expr
    members: tuple[Expr, ...]
    clause: Clause | None


@node
class Zone(Declaration):
    indices: tuple[Expr, ...]
    pieces: Name
    capacity: Expr | None
    visibility: str
    full: bool


@node
class Variable(Declaration):
    """`var`, `option` and `table`."""

    indices: tuple[Expr, ...]
    type: Expr
    value: Expr
    visibility: str


@node
class Define(Declaration):
    parameters: tuple[Parameter, ...]
    value: Expr


@node
class Rule(Declaration):
    """`rule` and `action`. A variant's action names its `phase`."""

    parameters: tuple[Parameter, ...]
    body: Block
    phase: Name | None = None


@node
class Phase(Declaration):
    """With `each`, `actor` names the seat whose go it is, and `body` runs after the last."""

    actor: Expr | None
    each: bool
    actions: tuple[Rule, ...]
    body: Block


@node
class Ranking(Declaration):
    player: Name
    keys: tuple[Expr, ...]


@node
class Question(Declaration):
    """`invariant`, `terminates`, `metric` and `edge`."""

    text: str
    value: Expr | None


@node
class Secret(Declaration):
    clauses: tuple[Clause, ...]
    subject: Expr
    watcher: Expr
    condition: Expr | None


@node
class Restriction(Node):
    action: Name
    parameters: tuple[Name, ...]
    condition: Expr


@node
class Claim(Node):
    player: Expr
    start: Expr
    goal: Expr
    helpers: tuple[Expr, ...]


@node
class Strategy(Declaration):
    text: str
    restrictions: tuple[Restriction, ...]
    claim: Claim | None
    bases: tuple[Name, ...]


@node
class Measure(Declaration):
    values: tuple[Expr, ...]


@node
class Witness(Declaration):
    """Its name is that of a check."""

    file: Text
    context: Context


@node
class Position(Declaration):
    text: str
    body: Block


@node
class Label(Node):
    what: str
    name: str
    texts: tuple[Text, ...]


@node
class Labels(Declaration):
    lines: tuple[Label, ...]


@node
class Glyph(Node):
    text: str
    legend: str
    condition: Expr | None


@node
class Picture(Declaration):
    """Its name is that of a board."""

    cell: Name
    glyphs: tuple[Glyph, ...]


@node
class Known(Declaration):
    check: str
    reason: str
    context: Context
    situation: Expr | None


@node
class Reading(Node):
    name: str
    text: str
    notes: Notes


@node
class Ambiguity(Declaration):
    question: str
    readings: tuple[Reading, ...]
    context: Context


@node
class Edit(Node):
    """`add`, `replace` or `remove`. A removal holds a bare `Declaration`."""

    verb: str
    declaration: Declaration


@node
class Variant(Declaration):
    text: str
    context: Context
    edits: tuple[Edit, ...]


@node
class Attempt(Node):
    """`play` or `refuse`."""

    legal: bool
    action: Name
    arguments: tuple[Expr, ...]
    chance: tuple[Expr, ...]
    reason: str | None


@node
class Expect(Node):
    condition: Expr


@node
class Case(Declaration):
    question: str
    context: Context
    given: Block
    chance: tuple[Expr, ...]
    script: tuple[Attempt | Expect, ...]
