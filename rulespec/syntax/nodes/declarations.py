"""The declarations that make a game, and those that show it to readers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import field
from typing import TypeVar

from rulespec.diagnostics import clash
from rulespec.provenance import Notes, Quote
from rulespec.syntax.nodes.expressions import Clause, Expr, Key, Name, Text
from rulespec.syntax.nodes.statements import Block, asks_in
from rulespec.syntax.nodes.tree import Node

FAMILY_KEYWORDS = ("enum", "pieces", "board", "regions", "links")
TYPE_KEYWORDS = (*FAMILY_KEYWORDS, "subset", "type")
VALUE_KEYWORDS = ("zone", "var", "option", "table", "define", "ambiguity")
# Several of these may have one name.
REPEATABLE = ("known", "witness", "labels", "everybody", "rulebook", "ruling")
# In a rule or a define that belongs to kinds, the one that it is called on.
THIS = "this"
# The attributes that say where a link lies.
ENDS = ("from", "to")
# In the text of a label.
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


class Declaration(Node):
    """`keyword` and `name` identify a declaration; `span` is that of its name.

    One at the margin holds the `quotes` of all that stands under it.
    """

    keyword: str
    name: str
    notes: Notes = field(default=Notes(), kw_only=True, compare=False)
    quotes: tuple[Quote, ...] = field(default=(), kw_only=True, compare=False, hash=False)


class Parameter(Node):
    name: str
    type: Expr
    secret: bool = False
    default: Expr | None = None
    # For an attribute such as `needs[Ingredient]`.
    index: Expr | None = None
    # For an action's `card in hand[p] if TEST else "reason"`, whose `type` is what follows `in`.
    is_narrowed: bool = False
    condition: Expr | None = None
    reason: str | None = None


class Setting(Node):
    """`set NAME = value`, with `NAME.attribute` or `NAME[index]` too, or `read NAME = reading`."""

    name: str
    value: Expr
    indices: tuple[Expr, ...] = ()

    @property
    def declared(self) -> str:
        """The name without its indices."""
        return self.name.partition("[")[0]


class Context(Node):
    """The `players`, `with` and `read` lines that name a configuration."""

    players: int | None = None
    variants: tuple[Name, ...] = ()
    settings: tuple[Setting, ...] = ()


class Header(Declaration):
    """`rulespec`, `game`, `include` and `conserve`."""

    text: str = ""
    encoding: str | None = None


class Players(Declaration):
    fewest: int
    most: int


class Member(Node):
    name: str
    copies: Expr | None = None
    attributes: tuple[Setting, ...] = ()
    assumed: str | None = None
    label: str | None = None
    # The headings of the rules and defines that stand under it.
    own: tuple[Declaration, ...] = ()


class EachKind(Member):
    """`N of each`: a kind for every combination of the attributes that have no default."""


class Kind(Declaration):
    """A variant's `add KIND to TYPE`, or with nothing `added`, its `remove KIND from TYPE`."""

    family: Name
    added: Member | None
    after: Name | None


class Family(Declaration):
    """`enum`, `pieces`, `board` and `links`. With a `file`, the members are read from there.

    A board has a `layout`, and a file or a `size`. Links lie between `places`; if none is given,
    there is one for each pair of neighbours.
    """

    attributes: tuple[Parameter, ...]
    members: tuple[Member, ...]
    file: Expr | None
    sheet: Expr | None = None
    encoding: Expr | None = None
    layout: str = ""
    size: tuple[Expr, ...] = ()
    # Of a board that has a size: `rectangle`, `hexagon` or `triangle`.
    shape: str = field(default="", kw_only=True)
    places: Name | None = None
    changes: tuple[Kind, ...] = field(default=(), kw_only=True)


class LinkNamer:
    """Names links after their ends: `ash_elm`, and `ash_elm_2` for the next between those."""

    def __init__(self) -> None:
        self._named: Counter[str] = Counter()

    def __call__(self, one: str, other: str) -> str:
        self._named[name := f"{one}_{other}"] += 1
        return name if self._named[name] == 1 else f"{name}_{self._named[name]}"


class Regions(Declaration):
    board: Name
    by: tuple[Name, ...]


class Subset(Declaration):
    """`subset`, and `type`, which has all the values of what it names."""

    of: Expr
    members: tuple[Expr, ...]
    clause: Clause | None


class SeenBy(Node):
    """`seen by WHO [if CONDITION]`. `names` are those of the indices that have one."""

    names: tuple[Name | None, ...]
    who: Expr
    condition: Expr | None


class Zone(Declaration):
    indices: tuple[Expr, ...]
    pieces: Name
    capacity: Expr | None
    visibility: str | SeenBy
    full: bool


class Variable(Declaration):
    """`var`, `option` and `table`."""

    indices: tuple[Expr, ...]
    type: Expr
    value: Expr
    visibility: str | SeenBy


class Reading(Node):
    name: str
    text: str
    notes: Notes


class Ambiguity(Declaration):
    question: str
    readings: tuple[Reading, ...]
    context: Context


class Ruling(Declaration):
    """Its name is that of an ambiguity, unless it has a `question` of its own."""

    question: str
    reading: Name | None
    author: str
    date: str


class NoRule(Node):
    text: str
    is_heading: bool
    reason: str


class Rulebook(Declaration):
    """Its name is its language."""

    file: Text
    encoding: str | None
    marks: tuple[NoRule, ...]


class Define(Declaration):
    parameters: tuple[Parameter, ...]
    value: Expr


class Rule(Declaration):
    """`rule` and `action`. A variant's action names its `phase`."""

    parameters: tuple[Parameter, ...]
    body: Block
    phase: Name | None = None
    unseen: bool = False
    # How many calls of a rule may be under way at once, if it may call itself.
    depth: Expr | None = None


class Phase(Declaration):
    """With `each`, `actor` names the seat whose go it is, and `body` runs after the last.

    `by all` is `each` too, and `is_simultaneous`; its `condition` says who chooses.
    """

    actor: Expr | None
    each: bool
    actions: tuple[Rule, ...]
    body: Block
    is_simultaneous: bool = False
    condition: Expr | None = None

    @property
    def then_name(self) -> str:
        """That of the automatic phase that carries out the choices of all."""
        return f"{self.name}.then"


class Ranking(Declaration):
    player: Name
    keys: tuple[Key, ...]


class Side(Declaration):
    player: Name
    value: Expr


class Loss(Declaration):
    """`everybody loses if`."""

    condition: Expr


class Label(Node):
    what: str
    name: str
    texts: tuple[Text, ...]


class Labels(Declaration):
    lines: tuple[Label, ...]


class Glyph(Node):
    text: str
    legend: str
    condition: Expr | None


class Picture(Declaration):
    """Its name is that of a board."""

    cell: Name
    glyphs: tuple[Glyph, ...]


# These share one namespace. Every other keyword has its own.
Global = Family | Regions | Subset | Zone | Variable | Define | Ambiguity
Named = Name | Declaration | Parameter | Setting | Label
N = TypeVar("N", bound=Named)


def by_name(given: Iterable[N], what: str = "") -> dict[str, N]:
    """A name that stands twice is an error."""
    found: dict[str, N] = {}
    for each in given:
        if found.setdefault(each.name, each) is not each:
            raise clash(f"{what} `{each.name}`".lstrip(), each.span, found[each.name].span)
    return found


def called(declared: Declaration) -> str:
    """The name that its uses write: `play`, for `guard.play`."""
    return declared.name.rpartition(".")[2]


def with_actions(declarations: Iterable[Declaration]) -> Iterator[Declaration]:
    for each in declarations:
        yield each
        if isinstance(each, Phase):
            yield from with_actions(each.actions)
        if isinstance(each, Phase | Rule):
            yield from (action for ask in asks_in(each.body) for action in ask.actions)
