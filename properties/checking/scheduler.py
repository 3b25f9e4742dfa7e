"""The order of work on one configuration: cheap and likely first, while the budget lasts."""

from collections.abc import Callable

from properties import leaks, strategies, termination
from properties.checks import safety, vacuity
from properties.hunts import simulation, witnesses
from properties.inquiry import Inquiry
from properties.proofs.safety import FAMILIES

_FIRST_HUNT_MOVES = 400_000
_LONG_HUNT_MOVES = 20_000_000
_FIRST_WALK_STEPS = 30_000
_LONG_WALK_STEPS = 1_500_000
# A game too large to sample whole is walked only this far, for its shortest plays.
_TOKEN_WALK_STEPS = 5000
# Unrolling takes all the time that it is given, and must not hold up a proof that comes after it.
_BRIEF_UNROLLING_SECONDS = 5


def hunt(inquiry: Inquiry) -> None:
    """Looks for violations, and tries no proof."""
    _first_hunts(inquiry)
    inquiry.stage = "hunting for leaks"
    leaks.hunt(inquiry)
    inquiry.stage = "playing the strategies"
    strategies.hunt(inquiry)


def _first_hunts(inquiry: Inquiry) -> None:
    inquiry.stage = "checking the invariants at the start"
    safety.check_start(inquiry)
    inquiry.stage = "replaying the witnesses"
    witnesses.replay_witnesses(inquiry)
    inquiry.stage = "compiling and playing simulated games"
    with inquiry.spending(0.3):
        simulation.hunt(inquiry, _FIRST_HUNT_MOVES)
    termination.hunt(inquiry)


def decide(inquiry: Inquiry) -> None:
    if "can_end" in inquiry.wanted:
        inquiry.wanted |= {"terminates", "never_stuck", "faults"}
    _first_hunts(inquiry)
    with inquiry.spending(0.2):
        if inquiry.unsettled():
            simulation.sample(inquiry)
    inquiry.stage = "deciding the invariants, faults and stuck players"
    with inquiry.spending(
        0.6 if len(inquiry.unsettled()) > len(inquiry.unsettled(*FAMILIES)) else 1
    ):
        _decide_safety(inquiry)
    inquiry.stage = "deciding leaks and secrets"
    with inquiry.spending(0.6 if inquiry.unsettled("terminates", "can_end", "strategy") else 1):
        leaks.decide(inquiry)
    inquiry.stage = "deciding whether play ends"
    termination.decide(inquiry)
    inquiry.stage = "deciding the strategies"
    strategies.decide(inquiry)
    inquiry.stage = "looking for vacuous checks"
    vacuity.flag(inquiry)


def _decide_safety(inquiry: Inquiry) -> None:
    induction, is_small = safety.Induction(inquiry), not inquiry.samples.is_thinned

    def unroll_briefly() -> None:
        with inquiry.spending(1, at_most=_BRIEF_UNROLLING_SECONDS):
            induction.unroll()

    stages: list[tuple[float, Callable[[], None]]] = [
        (0.4, lambda: induction.prove(0)),
        (0.2, lambda: safety.walk(inquiry, _FIRST_WALK_STEPS * is_small)),
        (0.5, lambda: induction.prove(1)),
        (0.1, lambda: safety.hunt_with_hypothesis(inquiry)),
        (0.2, unroll_briefly),
        (0.2, lambda: simulation.hunt(inquiry, _LONG_HUNT_MOVES)),
        (0.5, lambda: induction.prove(2)),
        (0.3, induction.unroll),
        (0.8, lambda: safety.walk(inquiry, _LONG_WALK_STEPS if is_small else _TOKEN_WALK_STEPS)),
    ]
    for share, stage in stages:
        if inquiry.unsettled(*FAMILIES) and inquiry.has_time:
            with inquiry.spending(share):
                stage()
