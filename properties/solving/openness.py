"""Whether some seats always know the state of a sliced game, so that no secret matters.

Each test is enough alone. Both rest on induction: a seat that knows a state, and can tell where a
step from it has led, knows the next.
"""

from collections.abc import Collection

import numpy as np

from engines import views
from properties.graphs.arrays import Rows, changes
from properties.graphs.states import StateGraph
from rulespec import ir
from rulespec.ir.analysis import play_code, traits, walk


def is_plainly_open(game: ir.Game, seats: Collection[int]) -> bool:
    """They see every move and every outcome of chance. A deck may still be face down."""

    def viewers(storage: ir.Storage) -> set[int]:
        masks = [storage.viewers(at, game.players) for at in storage.instances()]
        return {seat for seat in seats if all(mask >> seat & 1 for mask in masks)}

    chancy = (traits(each).writes for each in walk(play_code(game)) if traits(each).chance)
    if any(set().union(*map(viewers, written)) != {*seats} for written in chancy):
        return False
    return not seats or game.players == 1 or not any(map(_is_secret, game.actions))


def is_open_so_far(graph: StateGraph, seats: Collection[int]) -> bool:
    """Of the steps out of a state that look alike to one of them, all lead to the same state."""
    game, sources, targets = graph.engine.game, graph.sources, graph.targets
    if not len(targets):
        return True
    phases, options = graph.column(ir.PHASE_CELL)[sources], graph.options
    actions = np.array([each.move.action if each.move else -1 for each in graph.every_label])
    actions = actions[graph.labels]
    is_secret, is_unseen = np.zeros((2, len(targets)), bool)
    for number, phase in enumerate(game.phases):
        for position, action in enumerate(phase.actions):
            if _is_secret(action):
                marked = is_unseen if action.unseen else is_secret
                marked |= (phases == number) & (actions == position)
    for seat in seats:
        is_theirs = graph.actors[sources] != seat
        # A seat may not even know that such a step was taken.
        if (is_unseen & is_theirs).any():
            return False
        seen = Rows(len(graph.states))
        for cell in views.visible_without_tests(game, (0,) * game.cell_count, seat):
            seen.add(graph.column(cell))
        if (view := seen.numbers()).max() + 1 == len(view):
            continue
        heard = np.where(is_secret & is_theirs, len(targets) + sources, options).astype(np.int64)
        keys = heard * (len(view) + 1) + np.append(view, len(view))[targets]
        order = keys.argsort()
        if not np.isin(changes(targets[order]), changes(keys[order])).all():
            return False
    return True


def _is_secret(action: ir.Action) -> bool:
    return action.unseen or any(each.secret for each in action.parameters)
