"""The declarations that ask about a game, or vary it."""

from rulespec.provenance import Notes
from rulespec.syntax.nodes.declarations import (
    Context,
    Declaration,
    Define,
    Family,
    Regions,
    Subset,
    Variable,
    Zone,
)
from rulespec.syntax.nodes.expressions import Clause, Expr, Name, Text
from rulespec.syntax.nodes.statements import Block
from rulespec.syntax.nodes.tree import Node, node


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


# These share one namespace. Every other keyword has its own.
Global = Family | Regions | Subset | Zone | Variable | Define | Ambiguity
