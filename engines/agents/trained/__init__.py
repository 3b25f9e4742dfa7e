"""`trained`: a small network that has learned the game by playing itself, in C alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engines.agents.base import Agent
from engines.agents.trained import tables
from rulespec import ir
from rulespec.diagnostics import Span, error

MIN_EFFORT, MAX_EFFORT = 0.001, 100_000


class Ban(NamedTuple):
    """The moves of an `action`, or those that name a `kind` of piece, or those that do both.

    A kind is the name of its type and then its own.
    """

    action: str | None = None
    kind: tuple[str, str] | None = None

    def tests(self, game: ir.Game) -> Iterator[tuple[int, int, int]]:
        """An action's number, and perhaps a slot with its value. No value means any but 0."""
        for number, action in enumerate(game.actions):
            if self.action not in (None, action.name):
                continue
            if not self.kind:
                yield number, ir.NONE, ir.NONE
                continue
            slot, (family, label) = 0, self.kind
            for each in action.parameters:
                if each.type.family.name == family and label in each.type.family.labels:
                    kind = each.type.family.numbers[label]
                    yield (number, slot + kind, ir.NONE) if each.handful else (number, slot, kind)
                slot += len(each.locals)


@dataclass(frozen=True)
class TrainedAgent(Agent):
    """`effort` is about the seconds of its training, whose luck comes from its own `seed`.

    It makes no move that it must do `without`, unless it has no other. It has no `weights` until
    `engines.native.training` gives it some, and a `lesson` only while it learns.
    """

    name = "trained"
    argument = "EFFORT"
    headers = ("network.h", "views.h", "clues.h", "moves.h", "learning.h", "trained.h")
    observes = foresees = True

    effort: float = 10
    seed: int = 0
    without: tuple[Ban, ...] = ()
    weights: NDArray[np.float32] | None = field(default=None, compare=False, repr=False)
    lesson: NDArray[np.int64] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def parse(cls, argument: str, span: Span) -> Self:
        is_number = re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,3})?", argument)
        if not is_number or not MIN_EFFORT <= float(argument) <= MAX_EFFORT:
            cause = f"the effort must be a number from {MIN_EFFORT} to {MAX_EFFORT:,}"
            raise error("flag", span, cause, "write `trained:30` to train for about 30 seconds")
        return cls(effort=float(argument))

    @property
    def label(self) -> str:
        return f"{self.name}:{self.effort:.10g}"

    @classmethod
    def constants(cls, game: ir.Game) -> dict[str, int]:
        return tables.constants_of(game)

    @classmethod
    def definitions(cls, game: ir.Game) -> Iterator[str]:
        return tables.definitions_of(game)

    def parameters(self, game: ir.Game) -> Sequence[int]:
        assert self.weights is not None and self.weights.shape == tables.shape_of(game)
        tests = [test for ban in self.without for test in ban.tests(game)]
        lesson = 0 if self.lesson is None else self.lesson.ctypes.data
        return [self.weights.ctypes.data, lesson, len(tests), *chain.from_iterable(tests)]
