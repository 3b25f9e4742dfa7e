"""Why a step faults, a move is refused, or a check is violated. `messages.py` words each."""

from typing import Literal

from engines.facts import Fact, Instance, Shown
from rulespec import ir


class TooFew(Fact):
    """With no `kind`, the pieces were to be drawn."""

    zone: Instance
    amount: int
    held: int
    kind: Shown | None = None


class TooMany(Fact):
    zone: Instance
    held: int
    kind: Shown
    supply: int


class NoRoom(Fact):
    row: Instance
    capacity: int


class NoPosition(Fact):
    row: Instance
    held: int
    first: int
    last: int


class NotInRow(Fact):
    name: str


class NegativeAmount(Fact):
    amount: int


class OutOfRange(Fact):
    what: ir.What
    value: Shown
    type: str


class NoCandidates(Fact):
    """With no `builtin`, it is a `roll`."""

    builtin: str | None = None


class DivisionByZero(Fact):
    dividend: int


class LoopLimit(Fact):
    limit: int


FaultCause = (
    TooFew | TooMany | NoRoom | NoPosition | NotInRow
    | NegativeAmount | OutOfRange | NoCandidates | DivisionByZero | LoopLimit
)  # fmt: skip


class Required(Fact):
    """A `require`, with the `reason` that the spec gives, if any."""

    reason: str | None
    code: str


class BadArgument(Fact):
    parameter: str
    value: Shown
    type: str


class PiecesMissing(Fact):
    pass


class NotThere(Fact):
    piece: Shown
    zone: Instance


class NoSuchAction(Fact):
    """With no `phase`, the game is over."""

    phase: str | None


RefusalCause = Required | BadArgument | PiecesMissing | NotThere | NoSuchAction


class IsFalse(Fact):
    pass


class Miscount(Fact):
    """Each kind that is amiss, how many there are, and how many there should be."""

    kinds: tuple[tuple[Shown, int, int], ...]


class Stuck(Fact):
    player: Shown


class DeadEnd(Fact):
    cause: Stuck | FaultCause


class Trap(Fact):
    states: int


class OutOfReach(Fact):
    """None of the `states` that can follow meets the goal, with those values `bound` to its names.

    It was lost by the step of that number, or 0 if it never was in reach, or None if not known.
    """

    bound: tuple[tuple[str, str], ...]
    states: int
    lost_by: int | None


class Repeats(Fact):
    """`needs` says whether it takes the players' help, and whether luck, once that is known."""

    needs: tuple[bool, bool] | None = None


class StrategyFailed(Fact):
    player: Shown
    how: Literal["goal", "no_move"]


class Peek(Fact):
    player: Shown
    read: Instance


ChannelKind = Literal[
    "told", "ranking", "which", "whether", "ending", "phase", "variable", "size", "marks",
    "open_pieces", "handed_pieces", "narration", "actor", "moves", "sight", "argument",
]  # fmt: skip
# A name, a value, or the parts of a narration. None is silence.
Part = str | Shown | tuple[str | Shown, ...] | None


class Channel(Fact):
    """How a difference reaches a player. The `parts` say of what, and what it is in each play."""

    kind: ChannelKind
    parts: tuple[Part, ...] = ()


class Leak(Fact):
    """`branch` is the name and line of one that only one of the plays takes."""

    player: Shown
    channel: Channel
    branch: tuple[str, int] | None = None


class SecretTold(Fact):
    player: Shown
    secret: Instance
    channel: Channel


class Unexpected(Fact):
    """A case's `expect` is false. Each side of it is given as written, with its value."""

    sides: tuple[tuple[str, Shown], ...]


class Refused(Fact):
    """With `was_expected`, the case expects a refusal, but for another reason."""

    cause: RefusalCause
    was_expected: bool = False


class ScriptFailed(Fact):
    how: Literal["legal", "endless", "outcome_left", "outcome_impossible"]
    outcome: str = ""


Cause = (
    FaultCause | IsFalse | Miscount | Stuck | DeadEnd | Trap | OutOfReach | Repeats
    | StrategyFailed | Peek | Leak | SecretTold | Unexpected | Refused | ScriptFailed
)  # fmt: skip
