"""What a designer reads from best play: its first moves, and the moves that it never makes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines import views
from engines.steps import move_text
from properties.graphs.arrays import Integers, runs
from properties.graphs.walkers.base import Mask
from properties.solving.arenas import Arena, Bounds, Floats
from properties.solving.profiles import Profile
from properties.solving.results import FirstChoice, FirstMove
from rulespec import ir

_MOST_SITUATIONS = 6
# Before the first choice, play may loop. It is followed until this is left, or this work is done.
_NEGLIGIBLE, _MOST_WORK, _ROUND_WORK = 1e-9, 50_000_000, 5_000
# As a share of the spread of results, the widest bounds that still count as a move's value.
_KNOWN = 1e-4


def first_choices(
    game: ir.Game, profile: Profile, best: Sequence[int], bounds_for: Callable[[int], Bounds]
) -> tuple[tuple[FirstChoice, ...], int]:
    """The likeliest, and how many there are."""
    arena, states = profile.arena, profile.walked.graph.states
    chances = _first_met(arena)
    # A move that wins outright may be all that is left of a choice. A set-up is no move.
    if not chances.any() and len(states[0]) == game.cell_count:
        chances[0] = arena.actors[0] in best and arena.counts[0] > 0
    nodes = np.flatnonzero(chances)
    _, sets = np.unique(profile.sets[nodes], return_inverse=True)
    totals = np.bincount(sets, chances[nodes])
    likeliest = (-totals.round(12)).argsort(kind="stable")[:_MOST_SITUATIONS]
    groups = [nodes[sets == each] for each in likeliest]
    seats = [int(arena.actors[each[0]]) for each in groups]
    worth = {seat: Bounds(*map(arena.expected, bounds_for(seat))) for seat in {*seats}}
    seen = [
        views.describe(game, states[arena.states[each[0]]], seat)
        for each, seat in zip(groups, seats, strict=True)
    ]
    found = []
    for group, seat, view in zip(groups, seats, seen, strict=True):
        others = [other for other, theirs in zip(seen, seats, strict=True) if theirs == seat]
        sees = {
            name: text for name, text in view.items() if any(o.get(name) != text for o in others)
        }
        moves = _moves(game, profile, group, chances[group], worth[seat])
        found.append(FirstChoice(seat, float(chances[group].sum()), sees, moves))
    return tuple(found), len(totals)


def _first_met(arena: Arena) -> Floats:
    """For each position, the chance that it is the first with several options."""
    found, nodes, work = np.zeros(len(arena)), np.zeros(1, int), 0
    chances: NDArray[Any] = np.ones(1)
    while len(nodes) and work < _MOST_WORK and chances.sum() > _NEGLIGIBLE:
        picks = arena.counts[nodes] > 1
        found[nodes[picks]] += chances[picks]
        edges, degrees = runs(arena.edges, nodes[~picks])
        nodes, places = np.unique(arena.targets[edges], return_inverse=True)
        chances = np.bincount(places, chances[~picks].repeat(degrees) * arena.odds[edges])
        work += _ROUND_WORK + 10 * len(edges)
    return found


def _moves(
    game: ir.Game, profile: Profile, nodes: Integers, chances: Floats, worth: Bounds
) -> tuple[FirstMove, ...]:
    arena, stakes = profile.arena, profile.walked.stakes
    options = runs(arena.firsts, nodes)[0].reshape(len(nodes), -1)
    low, high = (chances / chances.sum() @ each[options] for each in worth)
    is_known, shares = high - low <= _KNOWN * stakes.spread, profile.weights[options[0]]
    if not profile.tree:
        # A move that is as good, but may go round in a circle, is not the agent's, but is best.
        is_best = (shares > 0) | (is_known & profile.may_be_best[options[0]])
        shares = is_best / is_best.sum()
    return tuple(
        FirstMove(
            _text(game, profile, arena.moves[options[0, n]]),
            stakes.sign * float(low[n] + high[n]) / 2 if is_known[n] else None,
            float(shares[n]),
        )
        for n in np.lexsort((-(low / stakes.spread).round(9), -shares.round(9)))
    )


def _text(game: ir.Game, profile: Profile, number: int) -> str:
    phase, move = profile.walked.moves[number]
    assert move
    return move_text(game, (phase,), move)


def never_made(game: ir.Game, profile: Profile, seats: Sequence[int]) -> tuple[str, ...]:
    """By these seats. An action stands for all its moves, if best play makes none of them."""
    arena, moves = profile.arena, profile.walked.moves
    is_theirs = (arena.reached(profile.may_be_best) & np.isin(arena.actors, seats))[arena.owners]

    def named(options: Mask) -> dict[str, str]:
        """Each move's action, by its text. Several phases may have the same."""
        numbers = np.flatnonzero(np.bincount(arena.moves[options])).tolist()
        return {
            move_text(game, (phase,), move): actions[move.action].name
            for phase, move in sorted(moves[n] for n in numbers)
            if move and move.action < len(actions := game.phases[phase].actions)
        }

    made = named(is_theirs & profile.may_be_best)
    used, unmade = {*made.values()}, (e for e in named(is_theirs).items() if e[0] not in made)
    return tuple(dict.fromkeys(text if action in used else action for text, action in unmade))
