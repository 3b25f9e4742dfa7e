"""The declarations that make a game, and those that show it to readers."""

import re
from dataclasses import field

from rulespec.provenance import Notes
from rulespec.syntax.nodes.expressions import Clause, Expr, Name, Text
from rulespec.syntax.nodes.statements import Block
from rulespec.syntax.nodes.tree import Node, node

# Several of these may have one name.
REPEATABLE = ("known", "witness", "labels")
# In the text of a label.
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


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
    encoding: str | None = None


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
    label: str | None = None


@node
class EachKind(Member):
    """`N of each`: a kind for every combination of the attributes that have no default."""


@node
class Family(Declaration):
    """`enum`, `pieces` and `board`. With a `file`, the members are read from there."""

    attributes: tuple[Parameter, ...]
    members: tuple[Member, ...]
    file: Expr | None
    sheet: Expr | None = None
    encoding: Expr | None = None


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
