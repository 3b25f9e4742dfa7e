"""The kinds of fact. Texts in them are code, as a spec would write it."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from engines.facts import Fact
from engines.steps import State, Step
from properties.verdicts import Verdict
from rulespec import ir
from rulespec.diagnostics import Span


class Uncounted(Fact):
    """So many `games` end with something in `names`, which no key reads, though `scored` counts.

    `upsets` are those in which the winners change if each player is given what is left of theirs.
    """

    kind: ClassVar = "uncounted"
    names: tuple[str, ...]
    scored: str
    games: int
    most: int
    upsets: int | None


class TieBreak(Fact):
    """Of the games that `came` to this key with a tie for the lead, it `settled` so many."""

    key: str
    is_lowest: bool
    came: int
    settled: int


class Ties(Fact):
    """With no `score`, the spec has no ranking. `left` are the games whose win is shared."""

    kind: ClassVar = "ties"
    score: str
    level: int
    breaks: tuple[TieBreak, ...]
    left: int


class IdleKey(Fact):
    """It parts nobody in the games that `came` to it."""

    kind: ClassVar = "idle_key"
    key: str
    came: int


class FixedSeat(Fact):
    kind: ClassVar = "fixed"
    seat: int
    wins: bool


class FixedByDeal(Fact):
    """A player cannot lose if `holding` is true of them before the first choice.

    A proof covers the states where `opening` is true, as it was at each sampled first choice.
    In a game that names no winner, to lose is to end with an empty `zone`.
    """

    kind: ClassVar = "fixed"
    holding: str
    player: str
    zone: str
    opening: str


class NoChoiceMatters(Fact):
    """Each of so many `deals` always has one result. With none, nobody ever has a choice."""

    kind: ClassVar = "fixed"
    deals: int


class NeverLegal(Fact):
    kind: ClassVar = "never_legal"
    action: str
    phase: str


class IdleMove(Fact):
    """The `move` can leave `names` as they were. If it `is_void`, it changes nothing at all."""

    kind: ClassVar = "idle_move"
    move: str
    names: tuple[str, ...]
    is_void: bool


class Conserved(Fact):
    """A sum that keeps its `total`, but in the phases `apart`; or with none, a type of pieces."""

    kind: ClassVar = "conserved"
    subject: str
    total: int | None = None
    is_for_each: bool = False
    apart: tuple[str, ...] = ()


Subject = (
    Uncounted | Ties | IdleKey | FixedSeat | FixedByDeal | NoChoiceMatters
    | NeverLegal | IdleMove | Conserved
)  # fmt: skip
# `read` is from the rules' text and `shown` by a play, so both are certain. `sampled` is only what
# no simulated game went against.
Basis = Literal["proved", "read", "shown", "sampled"]


class Line(Fact):
    """One to paste, which declares this `check`. It `states` the fact, or else forbids it.

    It stands at the margin, unless it is for an `action`: then `above` a line of that, or last.
    """

    text: str
    check: ir.Check
    states: bool
    action: Span | None = None
    above: Span | None = None


class Found(Fact):
    """It rests on so many `games`. `verdict` is that of the line's check, where it is known."""

    subject: Subject
    span: Span
    basis: Basis
    games: int
    line: Line | None
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Draft:
    """A fact whose line is yet to be tried. The heaviest is told first.

    A line that forbids must fail in the state or step `against`, and in no step that is `sound`;
    if not, it is tried in its `other_places`. One that states is put to the prover with its
    `companions`. A fact that `needs_proof` is too weak to tell without one.
    """

    found: Found
    weight: int
    against: State | Step | None = None
    sound: tuple[Step, ...] = ()
    other_places: tuple[Line, ...] = ()
    companions: tuple[Line, ...] = ()
    needs_proof: bool = False
