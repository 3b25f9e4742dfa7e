"""What a kind of agent says about itself. All else about it follows from this."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from engines.chance import Stream
from engines.steps import Move, State, Step
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import reads_seat

# Picks one of the moves. The state is the whole of it, so a fair agent reads only its view.
Policy = Callable[[State, list[Move]], Move]


class Seat(NamedTuple):
    """Where an agent sits in one game. `steps` is the play so far, and grows as it goes on."""

    game: ir.Game
    number: int
    seed: int
    game_number: int
    steps: Sequence[Step]

    def stream(self) -> Stream:
        return Stream(self.seed, self.game_number, 1 + self.number)


@dataclass(frozen=True)
class Agent:
    """With a `strategy`, it picks among the moves that this allows, unless there are none.

    A kind of agent has a `policy` in Python, `headers` in C, or both, which must then agree.
    """

    name: ClassVar[str]
    # What may follow the name and a colon, as help shows it.
    argument: ClassVar[str] = ""
    # Files beside its module. They define `NAME_agent`, an `Agent` of native/runtime/agents.h.
    headers: ClassVar[tuple[str, ...]] = ()
    # Whether its C is told of every step, those of a saved opening included.
    observes: ClassVar[bool] = False
    # Whether its C tries moves, and reads the state in the middle of them. It must observe too.
    foresees: ClassVar[bool] = False
    # Whether a move costs it far more than a step. Fewer games are then played by default.
    is_slow: ClassVar[bool] = False

    strategy: str | None = None

    @classmethod
    def parse(cls, argument: str, span: Span) -> Self:
        """For a kind that takes an `argument`. `label` must write it back."""
        raise NotImplementedError

    @property
    def label(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.label + (f"+{self.strategy}" if self.strategy else "")

    def objection(self, game: ir.Game) -> str | None:
        """Why it cannot play this game, if it cannot."""
        return None

    def policy(self, seat: Seat) -> Policy:
        """Called once for each game."""
        raise NotImplementedError

    @property
    def needs_compiler(self) -> bool:
        return type(self).policy is Agent.policy

    @classmethod
    def constants(cls, game: ir.Game) -> dict[str, int]:
        """The macros that its headers read."""
        return {}

    @classmethod
    def definitions(cls, game: ir.Game) -> Iterable[str]:
        """C that comes before its headers. No text of the spec may be in it."""
        return ()

    def parameters(self, game: ir.Game) -> Sequence[int]:
        """What its C finds in its seat, which can change with no new compilation."""
        return ()


def is_one_team(game: ir.Game) -> bool:
    """A ranking that is the same for every seat makes a team too, though none is declared."""
    is_level = game.players == 1 or not (game.winner or any(map(reads_seat, game.ranking)))
    return is_level or game.is_cooperative
