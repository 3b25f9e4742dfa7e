"""The declarations that ask about a game, or vary it."""

from rulespec.syntax.nodes.declarations import Context, Declaration
from rulespec.syntax.nodes.expressions import Clause, Expr, Name, Text
from rulespec.syntax.nodes.statements import Block
from rulespec.syntax.nodes.tree import Node


class MetricIndex(Node):
    variable: Name | None
    type: Expr


class Question(Declaration):
    """`invariant`, `terminates`, `metric` and `edge`."""

    text: str
    value: Expr | None
    indices: tuple[MetricIndex, ...] = ()


class Showing(Node):
    """The `lines` in these rules, actions or phases may show a secret. With none, any there may."""

    places: tuple[Name, ...]
    condition: Expr | None
    lines: Block


class Secret(Declaration):
    clauses: tuple[Clause, ...]
    subject: Expr
    watcher: Expr
    condition: Expr | None
    until_shown: bool = False
    showings: tuple[Showing, ...] = ()


class Possible(Declaration):
    clauses: tuple[Clause, ...]
    goal: Expr
    condition: Expr | None


class Restriction(Node):
    action: Name
    parameters: tuple[Name, ...]
    condition: Expr


class Preference(Node):
    action: Name
    arguments: tuple[Expr, ...]
    condition: Expr | None


class Claim(Node):
    player: Expr
    start: Expr
    goal: Expr
    helpers: tuple[Expr, ...]


class Strategy(Declaration):
    text: str
    restrictions: tuple[Restriction, ...]
    claim: Claim | None
    bases: tuple[Name, ...]
    preferences: tuple[Preference, ...]


class Measure(Declaration):
    values: tuple[Expr, ...]


class Witness(Declaration):
    """Its name is that of a check."""

    file: Text
    context: Context


class Position(Declaration):
    text: str
    body: Block


class Known(Declaration):
    reason: str
    context: Context
    situation: Expr | None


class Edit(Node):
    """`add`, `replace` or `remove`. A removal holds a bare `Declaration`.

    One that `is_implied` stands under a kind, and holds whether or not there is one to replace.
    """

    verb: str
    declaration: Declaration
    is_implied: bool = False


class Variant(Declaration):
    text: str
    context: Context
    edits: tuple[Edit, ...]


class Attempt(Node):
    """`play` or `refuse`."""

    legal: bool
    action: Name
    arguments: tuple[Expr, ...]
    chance: tuple[Expr, ...]
    reason: str | None


class Expect(Node):
    condition: Expr


class Case(Declaration):
    question: str
    context: Context
    given: Block
    chance: tuple[Expr, ...]
    script: tuple[Attempt | Expect, ...]
