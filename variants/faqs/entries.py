"""One question of a FAQ, as facts that running the rules gave. Reports put it into words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engines.play.loop import has_ended
from engines.reference import Reference
from engines.steps import Fault, Move, Step
from properties.refusals import Barred
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.provenance import Ruling
from variants.faqs.citations import Basis
from variants.faqs.raised.subjects import Raised
from variants.faqs.results import Act, Value
from variants.faqs.topics import Topic
from variants.grouping import grouped

Origin = Literal["case", "edge", "ambiguity", "check", "mined", "ruling"]


class Frequency(NamedTuple):
    """It came up in `hits` of so many `games`, each for so many `players`.

    `agents` are those who played, unless they are left to be the ones that were asked for.
    The same may have been counted among `trained` players too.
    """

    hits: int
    games: int
    players: int
    agents: tuple[str, ...] = ()
    trained: "Frequency | None" = None

    @property
    def share(self) -> float:
        return self.hits / self.games if self.games else 0


class Problem(NamedTuple):
    """A check that the rules violate, and the spec's own account of it, if any."""

    check: ir.Check
    reason: str | None


class Ruled(NamedTuple):
    """A question that no ambiguity asks, with its rulings."""

    question: str
    rulings: tuple[Ruling, ...]


@dataclass(frozen=True)
class OtherReading:
    """How the example goes under another reading: `steps`, and then perhaps a `barred` move.

    It `allows` a move that the entry's reading refuses. Its play may stop midway through the
    automatic phases, or at a choice that the entry's lacks, where a seat has this `next_move`.
    """

    ambiguity: ir.Ambiguity
    reading: ir.Reading
    game: ir.Game
    steps: tuple[Step, ...] = ()
    barred: tuple[Barred, ...] = ()
    frequency: Frequency | None = None
    is_same: bool = False
    allows: Barred | None = None
    is_midway: bool = False
    next_move: tuple[int, Move] | None = None


@dataclass(frozen=True)
class Entry:
    """`steps` are the example, and `aftermath` any steps that then end the game. Its last `loop`
    steps can repeat, and `barred` moves are refused. Two readings agree for `shared` steps.

    `says` are the lines of narration that belong to the subject itself. `outdated` means that the
    spec's own answer does not describe the rules in force. A higher `weight` is asked sooner.
    `cells` are those that an edge's condition read, and `grounds` those that each refusal did. With
    `counts_rule`, the frequency is that of the deciding rule, and not of this very situation.
    `values` are those that a case tests, and `acts` all that a branch does.
    """

    origin: Origin
    subject: Topic | ir.Case | ir.Ambiguity | Problem | Ruled | Raised
    game: ir.Game
    basis: Basis
    frequency: Frequency | None = None
    weight: float = 0
    steps: tuple[Step, ...] = ()
    aftermath: tuple[Step, ...] = ()
    loop: int = 0
    shared: int = 0
    barred: tuple[Barred, ...] = ()
    says: frozenset[Span] = frozenset()
    cells: frozenset[int] = frozenset()
    grounds: Mapping[Barred, set[int]] = field(default_factory=dict)
    values: tuple[Value, ...] = ()
    acts: tuple[Act, ...] = ()
    counts_rule: bool = False
    proved: bool = False
    outdated: bool = False
    others: tuple[OtherReading, ...] = ()

    @property
    def is_settled(self) -> bool:
        """Whether a ruling names the reading in force, so that no other is worth telling."""
        return isinstance(self.subject, ir.Ambiguity) and self.subject.is_settled

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        return self.subject.rulings if isinstance(self.subject, ir.Ambiguity | Ruled) else ()

    @property
    def written_question(self) -> str | None:
        """As the spec asks it, if it does."""
        if isinstance(self.subject, Topic):
            return self.subject.text if self.origin == "edge" else self.subject.notes.situation
        return None if isinstance(self.subject, Problem | Raised) else self.subject.question


def with_examples(entries: Iterable[Entry]) -> list[Entry]:
    """One for each subject: the first that has an example, or else the first."""
    alike = grouped(entries, lambda e: e.subject.key if isinstance(e.subject, Topic) else e.subject)
    return [max(each, key=lambda entry: bool(entry.steps)) for each in alike.values()]


def consequence(engine: Reference, step: Step) -> float:
    """How much a step changes, from 1 to 4: a point each for the table, the scores and the end."""
    changed = sum(was != now for was, now in zip(step.before, step.after, strict=True))
    try:
        rescored = engine.ranking(step.before) != engine.ranking(step.after)
    except Fault:
        rescored = False
    return 1 + changed / (changed + 8) + rescored + has_ended(engine, step)
