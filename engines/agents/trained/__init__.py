"""`trained`: a small network that has learned the game by playing itself, in C alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engines.agents.base import Agent
from engines.agents.trained import tables
from rulespec import ir
from rulespec.diagnostics import Span, error

MIN_EFFORT, MAX_EFFORT = 0.001, 100_000


@dataclass(frozen=True)
class TrainedAgent(Agent):
    """`effort` is about the seconds of its training, whose luck comes from its own `seed`.

    With a `strategy`, it starts from the weights of one without, and is given a further share of
    the effort for `adjusting`. It has no `weights` until `engines.native.training` gives it some,
    and a `lesson` only while it learns.
    """

    name = "trained"
    argument = "EFFORT"
    headers = ("network.h", "views.h", "clues.h", "moves.h", "learning.h", "trained.h")
    observes = foresees = True

    effort: float = 10
    seed: int = 0
    adjusting: float = 0.25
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
        lesson = 0 if self.lesson is None else self.lesson.ctypes.data
        return [self.weights.ctypes.data, lesson]
