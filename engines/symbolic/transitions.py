"""What one symbolic step is made of."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engines.symbolic.cells import Changes
from engines.symbolic.smt.terms import Value
from rulespec import ir
from rulespec.diagnostics import Span


class Risk(NamedTuple):
    """`check` is breached `when` this holds, and the first `after` of the `premises` do."""

    check: ir.Check
    when: Value
    span: Span
    after: int


class Outcome(NamedTuple):
    """A chance event: its `value`; or for several draws at once, the `counts` of each kind."""

    when: Value
    value: Value
    counts: tuple[Value, ...] = ()


class Event(NamedTuple):
    """Something told or said. `audience` is a truth for each seat.

    A row's `values` are padded with `ir.NONE`. Several draws at once have an `amount`, and their
    `values` count each kind. `about` are the indices of the zones or variable that `node` names,
    and then for a run of a row, where it starts.
    """

    channel: Literal["reveal", "draw", "roll", "ranking", "say"]
    when: Value
    audience: tuple[Value, ...]
    values: tuple[Value, ...]
    node: ir.Reveal | ir.Show | ir.Say | ir.Draw | ir.Shuffle | ir.Roll | None
    amount: Value | None = None
    about: tuple[tuple[ir.Storage, tuple[Value, ...]], ...] = ()


class Exit(NamedTuple):
    when: Value
    changes: Changes


@dataclass(eq=False)
class Transition:
    """One action, or one automatic phase, with unknown arguments and chance.

    A legal step that meets no fault satisfies all `premises`, and takes exactly one of the `exits`,
    which go by the next phase. Terms mean nothing after a fault.
    """

    phase: int
    action: int | None
    name: str
    actor: Value | None = None
    arguments: tuple[Value, ...] = ()
    legal: Value = 1
    premises: list[Value] = field(default_factory=list)
    # Those of them that were made in a loop that was spelt out. They are many, and seldom needed.
    case_premises: set[Value] = field(default_factory=set)
    risks: list[Risk] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    visits: list[tuple[int, Value, int]] = field(default_factory=list)
    exits: dict[int, Exit] = field(default_factory=dict)
    # The variables made for arguments and chance.
    inputs: int = 0
