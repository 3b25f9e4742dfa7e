"""What a spec asks about its game, lowered. None of it changes how the game is played."""

from dataclasses import dataclass, field
from typing import ClassVar

from rulespec.configuration import Configuration
from rulespec.diagnostics import Span
from rulespec.ir.checks import Check
from rulespec.ir.expressions import Function
from rulespec.ir.statements import Procedure
from rulespec.ir.storage import Array, Storage
from rulespec.ir.types import Type
from rulespec.provenance import Notes, Ruling, deciding


@dataclass(frozen=True)
class Option:
    name: str
    type: Type
    value: int
    notes: Notes


@dataclass(frozen=True)
class Reading:
    name: str
    text: str
    notes: Notes


@dataclass(frozen=True)
class Ambiguity:
    """It is judged under `context`, where it arises. Its `rulings` come oldest first."""

    name: str
    question: str
    readings: tuple[Reading, ...]
    chosen: int
    context: Configuration
    notes: Notes
    span: Span
    rulings: tuple[Ruling, ...] = field(default=(), hash=False)

    @property
    def default(self) -> Reading:
        """The one that was ruled, or else the first."""
        ruling = deciding(self.rulings)
        return next(each for each in self.readings if not ruling or each.name == ruling.reading)

    @property
    def is_settled(self) -> bool:
        """Whether a ruling names the reading in force."""
        return bool(deciding(self.rulings)) and self.readings[self.chosen] is self.default


@dataclass(frozen=True)
class Metric:
    """`value` at the end of a game; without one, the sum of its tallies.

    It is the entry `at` some indices of what was `declared`, which may have none.
    """

    name: str
    text: str
    value: Function | None
    declared: Array
    at: tuple[int, ...]


@dataclass(frozen=True)
class Edge:
    """Met after a step that leaves `condition` true, or that visits a site of this name."""

    name: str
    question: str
    condition: Function | None
    notes: Notes
    span: Span


@dataclass(frozen=True)
class Secret:
    """`watcher` is told of the instances that it `covers` only by what is `allowed`.

    Those are the spans of statements, and of actions for their open arguments.
    """

    name: str
    storage: Storage
    at: tuple[int, ...]
    watcher: int
    condition: Function | None
    span: Span
    left_out: tuple[tuple[int, ...], ...] = ()
    allowed: tuple[Span, ...] = ()

    def covers(self, storage: Storage, at: tuple[int, ...]) -> bool:
        """Whether the indices start with `at`, and with none of those `left_out`."""
        return (
            storage is self.storage
            and at[: len(self.at)] == self.at
            and not any(at[: len(each)] == each for each in self.left_out)
        )


@dataclass(frozen=True)
class Possibility:
    """From every reachable state where `binds` holds, some play reaches one where `goal` does.

    It never binds once the game is over. `bound` gives the value of each name after a `for`.
    """

    name: str
    goal: Function
    binds: Function
    bound: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Claim:
    """From any state where `start` holds, `player` can keep `goal` true by keeping to a strategy.

    `helpers` are facts for the proof to try. They are proved, never assumed.
    """

    player: int
    start: Function
    goal: Function
    helpers: tuple[Function, ...]
    span: Span


@dataclass(frozen=True)
class Strategy:
    """For (phase, action), a test that gives a move's priority. Other actions have 1.

    It allows the moves of the highest priority above 0. In a phase for which it has a list, a move
    that no line fits has `UNLISTED`, and the lines count upwards from the last.
    """

    UNLISTED: ClassVar[int] = 2

    name: str
    text: str
    tests: dict[tuple[int, int], Function]
    claim: Claim | None = None


@dataclass(frozen=True)
class SavedPlay:
    """A replay that the spec offers as a witness for a check. It is replayed, never trusted."""

    check: Check
    path: str
    span: Span


@dataclass(frozen=True)
class Position:
    """A state to start from: `procedure` is run on the declared state, as a case's `given` is."""

    name: str
    text: str
    procedure: Procedure
    span: Span


@dataclass(frozen=True)
class Known:
    check: Check
    reason: str
    context: Configuration
    situation: Function | None
    span: Span


@dataclass(frozen=True)
class Attempt:
    """`play` or `refuse`. For each phase with such an action: its index, and its arguments."""

    legal: bool
    name: str
    moves: dict[int, tuple[int, tuple[Function, ...]]]
    chance: tuple[str, ...]
    reason: str | None
    span: Span


@dataclass(frozen=True)
class Expectation:
    """`sides` are those of a plain comparison, so that a failure can show them."""

    condition: Function
    sides: tuple[Function, ...]
    span: Span


@dataclass(frozen=True)
class Case:
    name: str
    question: str
    given: Procedure
    chance: tuple[str, ...]
    script: tuple[Attempt | Expectation, ...]
    notes: Notes
    span: Span
