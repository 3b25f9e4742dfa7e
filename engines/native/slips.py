"""Hunting among all the slips of one game, in one compiled library."""

import ctypes
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from engines.agents.uniform import RandomAgent
from engines.agents.weighted import WeightedAgent
from engines.native.builds import Builds
from engines.native.codegen import structs
from engines.native.codegen.unit import Features
from rulespec import ir

# Game number N has `AGENTS[N % 2]` in every seat.
AGENTS = WeightedAgent, RandomAgent
LONGEST_PLAY = 2000
_PARTINGS_KEPT = 8
# The earliest of several breaches is quicker to replay.
_BREACHES_WANTED = 6
_STEPS_A_TRY = 6
_FEATURES = Features(
    entry=f"{Features.entry} slips.h",
    notes=True,
    watch=True,
    audit=True,
    agents=AGENTS,
    follow=True,
)


class Lead(NamedTuple):
    """A step of the game with this number, where the start is step 0."""

    step: int
    game: int


class Leads(NamedTuple):
    """For one slip. Of so many `games`, some `parted` from the rules as written.

    `partings` are the first differing steps of a few, earliest first. `breaches` has the earliest
    for each check, where `terminates` stands for a state that came twice.
    """

    games: int
    parted: int
    partings: tuple[Lead, ...]
    breaches: dict[ir.Check, Lead]


class SlipHunt:
    """The `cell` of the `game` says which slip is made. It may raise `Unavailable`."""

    def __init__(self, game: ir.Game, cell: int, seed: int, notices: list[str]) -> None:
        self._game, self._cell, self._seed = game, cell, seed
        self._library = Builds(game, _FEATURES, notices).wait()

    def as_written(self, steps: int) -> dict[ir.Check, Lead]:
        """The breaches in so many steps with no slip."""
        return self._run({}, 0, (), steps, steps)[0].breaches

    def leads(
        self, places: Mapping[int, Collection[int]], decisive: Collection[ir.Check], tries: int
    ) -> dict[int, Leads]:
        """By slip, for those that stand at `places`, which are sites and then phases.

        Each is tried in up to so many steps, or until it has breached `decisive` checks.
        """
        slips = set(chain(*places.values()))
        found = (
            self._run(places, max(slips), decisive, _STEPS_A_TRY * tries, tries) if slips else []
        )
        return {each: found[each] for each in slips}

    def _run(
        self,
        places: Mapping[int, Collection[int]],
        count: int,
        decisive: Collection[ir.Check],
        steps: int,
        tries: int,
    ) -> list[Leads]:
        game, halt, rows = self._game, ctypes.c_int64(0), count + 1
        lists = [sorted(places.get(n, ())) for n in range(len(game.sites) + game.over + 1)]
        counts = {
            name: np.zeros(rows, np.int64)
            for name in ("games", "parted", "steps_onward", "breaches_met")
        }
        arrays = counts | {
            # One that stands nowhere has had all its tries.
            "tries": np.where(np.isin(np.arange(rows), [*chain(*lists)]), 0, tries).astype(
                np.int64
            ),
            "latest_parting": np.full(rows, ir.NONE, np.int64),
            "latest_try": np.full(rows, ir.NONE, np.int64),
            "place_starts": np.array([0, *accumulate(map(len, lists))], np.int64),
            "place_slips": np.array([*chain(*lists), 0], np.int64),
            "decisive": np.array([each in decisive for each in game.checks]),
            "partings": np.full((rows, _PARTINGS_KEPT, 2), ir.NONE, np.int32),
            "breaches": np.full((rows, len(game.checks), 2), ir.NONE, np.int32),
        }
        start = np.array(game.initial, np.int64)
        seats = (structs.Seat * game.players)(*[structs.Seat(ir.NONE)] * game.players)
        job = structs.Job(
            **structs.ALLOCATOR,
            halted=ctypes.addressof(halt),
            seed=self._seed % 2**64,
            seats=ctypes.addressof(seats),
            start=start.ctypes.data,
        )
        hunt = structs.Slips(
            job=ctypes.addressof(job),
            count=count,
            switch_cell=self._cell,
            loops_check=game.checks.index(ir.TERMINATES),
            most_steps=steps,
            most_tries=tries,
            most_steps_onward=tries,
            longest_play=LONGEST_PLAY,
            partings_kept=_PARTINGS_KEPT,
            breaches_wanted=_BREACHES_WANTED,
            **{name: each.ctypes.data for name, each in arrays.items()},
        )
        # This thread only waits, so that Ctrl-C reaches it.
        with ThreadPoolExecutor(1) as thread:
            try:
                thread.submit(self._library.hunt_slips, ctypes.byref(hunt)).result()
                if halt.value:
                    raise MemoryError
            finally:
                halt.value = 1
        return [
            Leads(
                int(arrays["games"][slip]),
                int(arrays["parted"][slip]),
                tuple(
                    sorted(
                        {Lead(step, n) for n, step in arrays["partings"][slip].tolist() if n >= 0}
                    )
                ),
                {
                    check: Lead(step, number)
                    for check, (number, step) in zip(
                        game.checks, arrays["breaches"][slip].tolist(), strict=True
                    )
                    if number >= 0
                },
            )
            for slip in range(rows)
        ]
