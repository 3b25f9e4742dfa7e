"""How the `best` seats play, and the bounds that this proves."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from properties.graphs.arrays import Integers
from properties.graphs.information import Information
from properties.graphs.walkers.base import Mask
from properties.solving.arenas import Arena, Bounds, Floats
from properties.solving.backward_induction import backward_induction, layers
from properties.solving.best_response import best_response
from properties.solving.cfr_plus import cfr_plus
from properties.solving.interval_iteration import interval_iteration
from properties.solving.results import Method
from properties.solving.sequence_form import sequence_form
from properties.solving.treeplexes import Treeplex
from properties.solving.trees import Tree
from properties.solving.walks import Walked

# As shares of the spread of results: options this close are equally good, and CFR+ stops here.
_TIE, _CLOSE_ENOUGH = 1e-9, 1e-5
# Beyond so many sequences in all, CFR+ is quicker than the programme.
MOST_SEQUENCES = 6_000
# The sequences and ends that CFR+ may read in all.
_MOST_CFR_WORK = 1_500_000_000
_ITERATIONS_TO_A_TEST = 20
# An average plan gives a little weight to every move.
_RARELY = 1e-3

Progress = Callable[[int, int], None]


@dataclass(frozen=True, kw_only=True)
class Profile:
    """The `leader` gets between `low` and `high`. Each option is played by its share in `weights`.

    `bounds` are the leader's in each position, and the seats that pick cannot tell apart those with
    the same number in `sets`. Best play takes no option but those that `may_be_best`.
    """

    walked: Walked
    arena: Arena
    order: list[Integers] | None
    method: Method
    leader: int
    low: float
    high: float
    weights: Floats
    bounds: Bounds
    sets: Integers
    may_be_best: Mask
    tree: Tree | None = None

    @cached_property
    def _followed(self) -> Arena:
        return self.arena.following(self.weights)

    def bounds_for(self, seat: int) -> Bounds:
        """What a seat gets from each position on, if all play as this says."""
        arena, ends = self._followed, self.walked.ends(seat, self.arena.states)
        anyone, endless = np.ones(len(arena), bool), self.walked.stakes.endless[seat]
        if self.order:
            return backward_induction(arena, self.order, anyone, ends)
        return interval_iteration(arena, anyone, ends, endless).bounds


def open_profile(walked: Walked) -> Profile:
    """Where the seats that pick always know the state."""
    arena, stakes = walked.arena, walked.stakes
    order = layers(arena)
    ours, *_ = stakes.sides(walked.pickers, loops=not order) or [[0]]
    maximises, ends, owners = np.isin(arena.actors, ours), walked.ends(ours[0]), arena.owners
    if order:
        bounds = backward_induction(arena, order, maximises, ends)
    else:
        bounds, choices, parts = interval_iteration(arena, maximises, ends, stakes.endless[ours[0]])
    # Each in the terms of the side that picks.
    is_ours, low, high = maximises[owners], arena.expected(bounds.low), arena.expected(bounds.high)
    due = np.where(maximises, bounds.low, -bounds.high)[owners] - _TIE * stakes.spread
    is_played = np.where(is_ours, low, -high) >= due
    may_be_best = np.where(is_ours, high, -low) >= due
    if not order:
        is_inside = parts[arena.targets] == parts.repeat(np.diff(arena.edges))
        may_circle = np.logical_or.reduceat(is_inside, arena.starts[:-1])
        is_played &= ~may_circle | (due <= np.where(is_ours, 1, -1) * stakes.endless[ours[0]])
        is_played[choices[arena.counts > 0]] = True
    return Profile(
        walked=walked,
        arena=arena,
        order=order,
        method="backward_induction" if order else "interval_iteration",
        leader=ours[0],
        low=float(bounds.low[0]),
        high=float(bounds.high[0]),
        weights=arena.evenly(is_played),
        bounds=bounds,
        sets=arena.states,
        may_be_best=may_be_best,
    )


def secret_profile(walked: Walked, progress: Progress | None) -> Profile:
    """However the plans were found, the bounds are what a best response to each of them gets."""
    from scipy.sparse import csr_array

    teams = [*walked.stakes.sides(walked.pickers), [], []][:2]
    tree, information = Tree(walked), Information(walked.graph, lambda _: None)
    arena, (ours, theirs) = tree.arena, (tree.side(information, each) for each in teams)
    leader, stops = (teams[0] or [0])[0], np.flatnonzero(arena.counts == 0)
    sides, ends = (ours.treeplex, theirs.treeplex), walked.ends(leader, arena.states[stops])
    cells, shape = (ours.last[stops], theirs.last[stops]), (sides[0].length, sides[1].length)
    worst, best = (csr_array((each * tree.chances[stops], cells), shape=shape) for each in ends)
    # Each side plans for the worst that an unknown end can bring it.
    duel = _Duel(sides, (worst, -best.T.tocsr()), walked.stakes.spread)
    method, plans = duel.plans(progress)
    weights, sets = np.ones(len(arena.moves)), np.maximum(ours.sets * 2, theirs.sets * 2 + 1)
    for n, side in enumerate((ours, theirs)):
        # Where its own plan never leads, a side still needs a sound move.
        _, answer = best_response(sides[n], duel.gains[n] @ duel.exact(1 - n, plans))
        weights[side.options] = sides[n].behaviour(plans[n], answer)[side.sequences]
    rounding = (
        (len(stops) + 8 * len(tree.layers)) * np.finfo(float).eps * float(abs(np.array(ends)).max())
    )
    low, high = duel.bounds(plans)
    profile = Profile(
        walked=walked,
        arena=arena,
        order=tree.layers,
        method=method,
        leader=leader,
        low=low - rounding,
        high=high + rounding,
        weights=weights,
        bounds=ends,
        sets=sets,
        may_be_best=weights > _RARELY,
        tree=tree,
    )
    return replace(profile, bounds=profile.bounds_for(leader))


@dataclass(frozen=True)
class _Duel:
    """Each side's `gains` have a row for each of its own sequences."""

    sides: tuple[Treeplex, Treeplex]
    gains: tuple[Any, Any]
    spread: float

    def exact(self, side: int, plans: tuple[Floats, Floats]) -> Floats:
        """A true plan, from weights that may be only nearly in proportion to one."""
        return self.sides[side].plan(self.sides[side].behaviour(plans[side]))

    def bounds(self, plans: tuple[Floats, Floats]) -> tuple[float, float]:
        low, high = (
            best_response(self.sides[1 - n], -self.gains[n].T @ self.exact(n, plans))[0]
            for n in range(2)
        )
        return -low, high

    def plans(self, progress: Progress | None) -> tuple[Method, tuple[Floats, Floats]]:
        (ours, theirs), (first, second) = self.sides, self.gains
        if not theirs.levels:
            return "best_response", (
                ours.plan(best_response(ours, first @ np.ones(1))[1]),
                np.ones(1),
            )
        if ours.length + theirs.length <= MOST_SEQUENCES:
            one, other = sequence_form(ours, theirs, first), sequence_form(theirs, ours, second)
            if one is not None and other is not None:
                return "sequence_form", (one, other)
        cost = 2 * first.nnz + 10 * (ours.length + theirs.length) + 10_000 * len(ours.levels)
        most = _MOST_CFR_WORK // cost + _ITERATIONS_TO_A_TEST
        for done, plans in enumerate(islice(cfr_plus(self.sides, self.gains), most), 1):
            if done % _ITERATIONS_TO_A_TEST == 0:
                low, high = self.bounds(plans)
                if high - low <= 2 * _CLOSE_ENOUGH * self.spread:
                    break
                if progress:
                    progress(done, most)
        return "cfr_plus", plans
