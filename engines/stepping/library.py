"""Steps and views from a compiled game, through `runtime/waits.h` and `runtime/learners.h`."""

import ctypes
from array import array
from functools import cached_property, lru_cache
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from engines import views
from engines.native.builds import Builds
from engines.native.codegen.moves import numbered_actions
from engines.native.codegen.structs import ALLOCATOR, Job
from engines.native.codegen.unit import Features, families_of
from engines.places import named_cells
from engines.play.names import MOVES_KEPT, Listing
from engines.stepping.waits import Due, Wait
from engines.steps import Move, Odds, State
from rulespec import ir
from rulespec.ir.analysis import play_code, walk

FEATURES = Features(entry="waits.h learners.h", follow=True)

_FOR_MOVE, _FOR_CHANCE, _ENDED, _TROUBLED = range(4)
# So many listings are remembered, of at most so many bytes each.
_LISTINGS_KEPT, _LONGEST_KEPT = 4096, 4096
_ASKED, _ANSWER = Struct("Q3q"), Struct("Q6q")
_ADDRESS, _BYTES = ctypes.c_void_p, ctypes.c_char_p
# C answers with a `bytes` of its own making, so plays in several threads share no buffer.
_MAKE_BYTES = ctypes.cast(ctypes.pythonapi.PyBytes_FromStringAndSize, _ADDRESS)
_NextWait = ctypes.PYFUNCTYPE(ctypes.py_object, _ADDRESS, _ADDRESS, _BYTES, _BYTES)
_See = ctypes.PYFUNCTYPE(None, _BYTES, ctypes.c_int64, _ADDRESS, _ADDRESS, _ADDRESS)


class Library:
    """One of the `builds` must be ready."""

    def __init__(self, game: ir.Game, builds: Builds) -> None:
        self._game, self.builds = game, builds
        compiled = builds.wait()
        self._next_wait, self._see = _NextWait(("next_wait", compiled)), _See(("see", compiled))
        self.cell = np.dtype(f"i{compiled.cell_size()}")
        self._cells = Struct(f"{game.cell_count}{self.cell.char}")
        self._halted = ctypes.c_int64()
        self._job = Job(**ALLOCATOR, halted=ctypes.addressof(self._halted))
        self.job = _ADDRESS(ctypes.addressof(self._job))
        self._actions, self._families = numbered_actions(game), families_of(game)
        self._numbers = {(phase, own): n for n, (phase, own, _) in enumerate(self._actions)}
        self.arity = max([1, *(len(each.procedure.parameters) for each in game.actions)])
        self._listed = Struct(f"{1 + self.arity}{np.dtype(f'i{compiled.argument_size()}').char}")
        self._listing = lru_cache(_LISTINGS_KEPT)(self._read_listing)
        self._move = lru_cache(MOVES_KEPT)(self._read_move)
        self._written = lru_cache(MOVES_KEPT)(self._write_move)
        self._may_weigh_nothing = any(
            isinstance(code, ir.Roll) and code.clauses and code.weight.low < 1
            for code in walk(play_code(game))
        )

    def unpacked(self, state: bytes) -> State:
        return self._cells.unpack(state)

    def next_wait(self, due: Due, phase: int) -> Wait | None:
        """None if play breaks down or meets a limit, of which the reference engine must tell."""
        state, move, outcomes, luck, run = due
        cells = state if isinstance(state, bytes) else self._cells.pack(*state)
        asked = _ASKED.pack(luck or 0, luck is None, run, len(outcomes))
        asked += self._written(phase, move)
        if outcomes:
            asked += array("q", outcomes).tobytes()
        answer = self._next_wait(self.job, _MAKE_BYTES, cells, asked)
        counter, sort, phase, actor, run, made, used = _ANSWER.unpack_from(answer)
        if sort == _TROUBLED:
            return None
        end, steps = _ANSWER.size + self._cells.size, None if made else ()
        cells, rest = answer[_ANSWER.size : end], answer[end:]
        if sort == _FOR_CHANCE:
            due = Due(cells, None if made else move, outcomes[used:], None, run)
            odds = self._odds(rest)
            return odds and Wait(due, phase, steps, odds=odds)
        due = Due(cells, None, (), None if luck is None else counter, run)
        if sort == _ENDED:
            return Wait(due, phase, steps, is_over=True)
        moves = self._listing(rest) if len(rest) <= _LONGEST_KEPT else self._read_listing(rest)
        return Wait(due, phase, steps, actor, moves)

    def numbers_of(self, phase: int, move: Move | None) -> list[int]:
        """A move as C takes it: its action, and as many arguments as any action has."""
        numbers = [self._numbers[phase, move.action], *move.arguments] if move else [ir.NONE]
        return numbers + [0] * (1 + self.arity - len(numbers))

    def _write_move(self, phase: int, move: Move | None) -> bytes:
        return array("q", self.numbers_of(phase, move)).tobytes()

    def _read_listing(self, written: bytes) -> Listing:
        return Listing(map(self._move, self._listed.iter_unpack(written)))

    def _read_move(self, numbers: tuple[int, ...]) -> Move:
        _, own, action = self._actions[numbers[0]]
        return Move(own, numbers[1 : 1 + len(action.procedure.parameters)])

    def _odds(self, written: bytes) -> Odds | None:
        numbers = array("q", written).tolist()
        (number, low, count, total, is_draw), pairs = numbers[:5], numbers[5:]
        family, values, weights = self._families[number], pairs[::2], pairs[1::2]
        if is_draw or not pairs:
            return Odds(family, range(low, low + count), weights or None, total)
        if self._may_weigh_nothing and 0 in weights:
            # A candidate that weighs nothing has a place in the odds, and C cannot tell it from
            # a value that is no candidate.
            return None
        candidates = [value for value, weight in zip(values, weights, strict=True) if weight]
        return Odds(family, candidates, [*filter(None, weights)], total)

    @cached_property
    def sights(self) -> NDArray[np.signedinteger]:
        """For each seat, all bits set in the cells that it sees in every state."""
        game = self._game
        masks = np.zeros((game.players, game.cell_count), self.cell)
        for seat, mask in enumerate(masks):
            mask[[*views.visible_without_tests(game, (0,) * game.cell_count, seat)]] = -1
        return masks

    @cached_property
    def shown(self) -> NDArray[np.int64]:
        """The `Shown` of `runtime/learners.h`."""
        cells = sorted((cell.number, cell.is_public) for cell in named_cells(self._game))
        secrets = [number for number, is_public in cells if not is_public]
        return np.array([len(cells), len(secrets), *(n for n, _ in cells), *secrets], np.int64)

    def view(self, state: bytes, seat: int) -> NDArray[np.float32]:
        """Each cell, or 0 if it is unseen, and then for each secret one whether it is seen."""
        seen = np.empty(len(self.shown) - 2, np.float32)
        self._see(state, seat, self.sights.ctypes.data, self.shown.ctypes.data, seen.ctypes.data)
        return seen
