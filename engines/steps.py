"""The words that all engines share: states, moves, chance, and what one step did."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from engines.causes import Cause, FaultCause, RefusalCause
from engines.facts import Instance, Shown
from engines.messages import message
from rulespec import ir
from rulespec.diagnostics import Span

State = tuple[int, ...]


class Move(NamedTuple):
    """An action of the current phase, by index. A handful is one argument for each kind."""

    action: int
    arguments: tuple[int, ...]


class Odds(NamedTuple):
    """One chance event. With no `weights`, its `values` are equally likely."""

    family: ir.Family
    values: Sequence[int]
    weights: Sequence[int] | None
    total: int

    def at(self, ticket: int) -> int:
        """The value that holds `ticket`, out of `total` dealt in the order of the values."""
        if self.weights is None:
            return self.values[ticket]
        for value, weight in zip(self.values, self.weights, strict=True):
            ticket -= weight
            if ticket < 0:
                return value
        raise AssertionError("the ticket is beyond the total")

    def possible(self) -> Iterator[tuple[int, int]]:
        """Each value that can come up, with its weight."""
        if self.weights is None:
            return ((value, 1) for value in self.values)
        return (pair for pair in zip(self.values, self.weights, strict=True) if pair[1])


Chance = Callable[[Odds], int]


class Fault(Exception):
    """The rules asked for something impossible. It is a finding about them, and ends the play."""

    def __init__(self, span: Span, cause: FaultCause) -> None:
        super().__init__(span, cause)
        self.span, self.cause = span, cause

    @property
    def message(self) -> str:
        return message(self.cause)


class Breach(NamedTuple):
    """A check that a step shows to be violated."""

    check: ir.Check
    span: Span
    cause: Cause

    @property
    def message(self) -> str:
        return message(self.cause)


class Route(NamedTuple):
    """The two ends of a draw. In a shuffle they are the same."""

    source: Instance
    target: Instance

    @property
    def text(self) -> str:
        return f"{self.source.text} to {self.target.text}"


class Slots(NamedTuple):
    """Part of a row."""

    row: Instance
    first: int
    last: int

    @property
    def text(self) -> str:
        return f"{self.row.text}[{self.first}{f'..{self.last}' * (self.first != self.last)}]"


@dataclass(frozen=True)
class Revealed:
    """What a `reveal` of no single zone or variable worked out, and from what, for a story."""

    text: str
    expression: ir.Shown = field(compare=False)
    cells: State = field(compare=False)
    frame: tuple[Any, ...] = field(compare=False)


class Told(NamedTuple):
    """A value that reaches the seats in `audience`, one bit each.

    A ranking is `about` a seat, and shows each part of its `standing`. All else shows one thing.
    """

    channel: Literal["reveal", "draw", "roll", "ranking"]
    audience: int
    about: Instance | Slots | Route | Revealed | Shown
    shown: tuple[Shown, ...]
    span: Span

    @property
    def subject(self) -> str:
        return self.about.text

    @property
    def values(self) -> tuple[int, ...]:
        return tuple([value for each in self.shown for value in each.values])

    @property
    def text(self) -> str:
        return ", ".join([each.text for each in self.shown])


class Said(NamedTuple):
    """Narration. Its `template`, and what is `shown` in each pair of braces, allow translation."""

    parts: tuple[str | Shown, ...]
    span: Span
    template: str

    @property
    def shown(self) -> tuple[Shown, ...]:
        return tuple(part for part in self.parts if isinstance(part, Shown))

    @property
    def text(self) -> str:
        return "".join([part if isinstance(part, str) else part.text for part in self.parts])


class Refusal(NamedTuple):
    """Why a move is illegal. If `is_secret`, the reason rests on what the player cannot see."""

    cause: RefusalCause
    span: Span
    is_secret: bool = False

    @property
    def reason(self) -> str:
        return message(self.cause)

    @property
    def told(self) -> str:
        return "the rules do not allow it" if self.is_secret else self.reason


@dataclass
class Step:
    """One move or automatic phase, or one of three things that bound a play.

    `start` checks the declared state, and `given` runs a case's opening. `halt` is a state that
    play cannot leave: nobody can move, or working out who can do what is itself a fault. After a
    fault, `after` is the state at that moment, and no step follows.
    """

    kind: Literal["start", "given", "automatic", "move", "halt"]
    before: State
    after: State
    actor: int | None = None
    move: Move | None = None
    outcomes: list[tuple[Odds, int]] = field(default_factory=list)
    events: list[Told | Said] = field(default_factory=list)
    breaches: list[Breach] = field(default_factory=list)
    fault: Fault | None = None
    visits: list[int] = field(default_factory=list)
    tallies: list[tuple[int, int]] = field(default_factory=list)

    @property
    def ends_play(self) -> bool:
        return self.fault is not None or self.kind == "halt"

    @property
    def outcome_values(self) -> tuple[int, ...]:
        return tuple(value for _, value in self.outcomes)

    @property
    def narration(self) -> list[Said]:
        return [each for each in self.events if isinstance(each, Said)]

    @property
    def chance_events(self) -> list[Told]:
        """Who was told of each of the `outcomes`."""
        return [e for e in self.events if isinstance(e, Told) and e.channel in ("draw", "roll")]


def argument_values(action: ir.Action, move: Move) -> Iterator[tuple[ir.Parameter, State]]:
    for parameter in action.parameters:
        yield parameter, tuple(move.arguments[local.slot] for local in parameter.locals)


def action_of(game: ir.Game, state: State, move: Move) -> ir.Action:
    return game.phases[state[ir.PHASE_CELL]].actions[move.action]


def is_unseen(game: ir.Game, step: Step, seat: int | None) -> bool:
    """Whether it is another player's unseen move. With no seat, all is seen."""
    if step.move is None or seat in (None, step.actor):
        return False
    return action_of(game, step.before, step.move).unseen


def move_text(game: ir.Game, state: State, move: Move, *, hide_secrets: bool = False) -> str:
    """A move as a case would write it, such as `offer(p2, cow, [2 cow, crow])`."""
    action = action_of(game, state, move)
    shown = [
        "?" if parameter.secret and hide_secrets else argument_text(parameter, values)
        for parameter, values in argument_values(action, move)
    ]
    return call_text(action, shown)


def argument_text(parameter: ir.Parameter, values: State) -> str:
    family = parameter.type.family
    if parameter.handful:
        return f"[{family.handful_label(values) if any(values) else ''}]"
    return family.label(values[0])


def call_text(action: ir.Action, arguments: Sequence[str]) -> str:
    return f"{action.name}({', '.join(arguments)})" if arguments else action.name
