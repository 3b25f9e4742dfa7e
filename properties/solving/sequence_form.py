"""The sequence-form linear programme (Koller, Megiddo and von Stengel, 1994)."""

from typing import Any

import numpy as np

from properties.solving.arenas import Floats
from properties.solving.treeplexes import Treeplex


def sequence_form(ours: Treeplex, theirs: Treeplex, gains: Any) -> Floats | None:
    """A plan that is sure of the most. `gains` has a row for each of our sequences.

    None if the programme's solver fails.
    """
    from scipy.optimize import linprog
    from scipy.sparse import coo_array, hstack

    own, other = _flow(ours), _flow(theirs)
    # After the plan comes what it is sure of in all, and in each of their sets.
    aim, totals = np.zeros(ours.length + other.shape[0]), np.zeros(own.shape[0])
    aim[ours.length], totals[0] = -1, 1
    found = linprog(
        aim,
        A_ub=hstack([-gains.T, other.T]),
        b_ub=np.zeros(theirs.length),
        A_eq=hstack([own, coo_array((own.shape[0], other.shape[0]))]),
        b_eq=totals,
        bounds=[(0, None)] * ours.length + [(None, None)] * other.shape[0],
    )
    return np.maximum(found.x[: ours.length], 0) if found.success else None


def _flow(treeplex: Treeplex) -> Any:
    """A row for the empty sequence, and one for each set: its sequences less the one before it."""
    from scipy.sparse import coo_array

    sets = 1 + np.arange(len(treeplex.parents))
    rows = np.concatenate([[0], sets.repeat(treeplex.sizes), sets])
    columns = np.append(np.arange(treeplex.length), treeplex.parents)
    return coo_array((np.append(np.ones(treeplex.length), -np.ones(len(sets))), (rows, columns)))
