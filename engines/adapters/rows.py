"""The games of a batch, kept in arrays that `runtime/learners.h` steps."""

import ctypes
from dataclasses import dataclass
from time import thread_time
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.adapters.encoding import Encoding
from engines.native.codegen.structs import Learners
from engines.stepping.library import Library
from engines.stepping.play import Violation
from engines.steps import State
from rulespec import ir

# A row passes over a game in which nobody has a move, but not over more than so many at once.
MOST_SKIPPED = 1000

_REWARDS = ("win", "common win", "score", "margin")
_HEADING = 4


@dataclass(frozen=True, eq=False)
class Turns:
    """A row for each game. The first three are of the turn to come, which may be in a new game."""

    observations: NDArray[np.float32]
    action_masks: NDArray[np.bool_]
    actors: NDArray[np.int64]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    violations: dict[int, list[Violation]]

    @staticmethod
    def blank(encoding: Encoding, size: int) -> "Turns":
        return Turns(
            observations=np.empty((size, len(encoding.features)), np.float32),
            action_masks=np.zeros((size, max(1, encoding.numbering.size)), np.bool_),
            actors=np.empty(size, np.int64),
            rewards=np.zeros((size, encoding.game.players), np.float32),
            terminated=np.zeros(size, np.bool_),
            truncated=np.zeros(size, np.bool_),
            violations={},
        )


class Row(NamedTuple):
    """One game in play, by its number. `prefix` starts a move of several numbers."""

    state: State
    luck: int
    game: int
    moves_made: int = 0
    prefix: tuple[int, ...] = ()


class NativeRows:
    def __init__(self, encoding: Encoding, library: Library, size: int) -> None:
        game, numbering = encoding.game, encoding.numbering
        self._library = library
        self._cells = np.zeros((size, game.cell_count), library.cell)
        self._rows = np.zeros((size, _HEADING + numbering.longest), np.uint64)
        self._stepped = np.zeros(size, np.bool_)
        features, chosen_at = len(encoding.features), np.zeros(numbering.size, np.int64)
        chosen_at[numbering.parts] = range(features - len(numbering.parts), features)
        whole_moves = np.full((numbering.size, 1 + library.arity), ir.NONE, np.int64)
        for number, phase, move in numbering.whole_moves():
            whole_moves[number] = library.numbers_of(phase, move)
        # C holds only their addresses.
        self._arrays: dict[str, NDArray[Any]] = {
            **{name: np.array(table, np.int64) for name, table in numbering.tables().items()},
            "whole_moves": whole_moves,
            "chosen_at": chosen_at,
            "start": np.array(game.initial, library.cell),
            "sights": library.sights,
            "shown": library.shown,
            "cells": self._cells,
            "rows": self._rows,
            "stepped": self._stepped,
        }
        is_common = encoding.reward == "win" and game.has_common_results
        self._batch = Learners(
            **{name: array.ctypes.data for name, array in self._arrays.items()},
            size=size,
            row_width=self._rows.shape[1],
            numbers=max(1, numbering.size),
            features=features,
            max_moves=min(encoding.max_moves, 2**62),
            most_skipped=MOST_SKIPPED,
            reward=_REWARDS.index("common win" if is_common else encoding.reward),
            worst=int(encoding.score_bounds[0]),
        )

    def __getitem__(self, index: int) -> Row:
        luck, game, moves_made, length, *room = self._rows[index].tolist()
        return Row(tuple(self._cells[index].tolist()), luck, game, moves_made, tuple(room[:length]))

    def __setitem__(self, index: int, row: Row) -> None:
        numbers = row.luck, row.game, row.moves_made, len(row.prefix), *row.prefix
        self._cells[index] = row.state
        self._rows[index, : len(numbers)] = np.array(numbers, np.uint64)

    def step(self, actions: NDArray[np.int64] | None, seed: int, turns: Turns) -> list[int]:
        """With no `actions`, it begins each row's game. Gives the rows that it left to Python."""
        batch, builds, began = self._batch, self._library.builds, thread_time()
        batch.point_at(turns)
        batch.seed, batch.actions = seed % 2**64, None if actions is None else actions.ctypes.data
        self._stepped[:] = False
        builds.wait().step_batch(self._library.job, ctypes.byref(batch))
        builds.spend(thread_time() - began)
        left: list[int] = np.flatnonzero(~self._stepped).tolist()
        return left
