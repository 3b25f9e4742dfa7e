"""Saying, in the game's words, which steps a proof of ending could not account for."""

from engines.symbolic.cells import Cells
from properties.proofs.obstacles import obstacle
from properties.termination.components import Part
from properties.verdicts import Obstacle

_MOST_NAMED = 6


def _listed(names: list[str]) -> str:
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    return ", ".join(quoted[:_MOST_NAMED]) + " and others" * (len(quoted) > _MOST_NAMED)


def stopped_at(cells: Cells, part: Part, *, may_choose: bool) -> Obstacle:
    """With `may_choose`, it would be enough that some move and outcome made progress."""
    steps = _listed([link.transition.name for link in part.links])
    which = "some move and outcome always lowers" if may_choose else "they lower and never raise"
    advice = (
        f"Nothing was found to stop {steps} from going round for ever. Add a line such as"
        f" `measure progress: size(deck), actions_left`, with quantities that {which}."
    )
    if not part.failure:
        phases = [cells.game.phase_names.label(phase) for phase in sorted(part.phases)]
        return Obstacle(f"the phase{'s' * (len(phases) > 1)} {_listed(phases)}", {}, advice)
    quantity, failure = part.failure
    found = obstacle(cells, failure)
    trouble = f"The likeliest measure, {quantity.words}, could not be shown to serve here."
    return Obstacle(found.step, found.state, f"{advice} {trouble} {found.advice}")
