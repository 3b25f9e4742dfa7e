"""Which steps a proof of ending could not account for."""

from dataclasses import replace

from engines.symbolic.cells import Cells
from properties.proofs.obstacles import obstacle
from properties.termination.components import Component
from properties.verdicts import Location, NoMeasure, Obstacle


def stopped_at(cells: Cells, component: Component, *, may_choose: bool) -> Obstacle:
    """With `may_choose`, it would be enough that some move and outcome made progress."""
    steps = tuple(dict.fromkeys(link.transition.name for link in component.links))
    if not component.failure:
        phases = tuple(map(cells.game.phase_names.label, sorted(component.phases)))
        return Obstacle(Location(phases), NoMeasure(steps, may_choose))
    quantity, failure = component.failure
    found = obstacle(cells, failure)
    likeliest = quantity.words, found.difficulty
    return replace(found, difficulty=NoMeasure(steps, may_choose, likeliest))
