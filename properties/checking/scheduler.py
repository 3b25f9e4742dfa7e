"""The order of work on one configuration: cheap and likely first, while the budget lasts."""

from collections.abc import Callable

from properties import leaks, strategies, termination
from properties.checker import Checker
from properties.checks import safety, vacuity
from properties.hunts import simulation, witnesses
from properties.proofs.safety import FAMILIES
from rulespec import ir

_FIRST_HUNT_MOVES = 400_000
_LONG_HUNT_MOVES = 20_000_000
_FIRST_WALK_STEPS = 30_000
_LONG_WALK_STEPS = 1_500_000
# A game too large to sample whole is walked only this far, for its shortest plays.
_TOKEN_WALK_STEPS = 5000
# Unrolling takes all the time that it is given, and must not hold up a proof that comes after it.
_BRIEF_UNROLLING_SECONDS = 5


def hunt(checker: Checker) -> None:
    """Looks for violations, and tries no proof."""
    _first_hunts(checker)
    checker.stage = "hunting for leaks"
    leaks.hunt(checker)
    checker.stage = "playing the strategies"
    strategies.hunt(checker)


def _first_hunts(checker: Checker) -> None:
    checker.stage = "checking the invariants at the start"
    safety.check_start(checker)
    checker.stage = "replaying the witnesses"
    witnesses.replay_witnesses(checker)
    checker.stage = "compiling and playing simulated games"
    with checker.spending(0.3):
        simulation.hunt(checker, _FIRST_HUNT_MOVES)
    termination.hunt(checker)


def decide(checker: Checker) -> None:
    if ir.CAN_END in checker.wanted:
        checker.wanted |= {ir.TERMINATES, ir.NEVER_STUCK, ir.FAULTS}
    _first_hunts(checker)
    with checker.spending(0.2):
        if checker.unsettled():
            simulation.sample(checker)
    checker.stage = "deciding the invariants, faults and stuck players"
    with checker.spending(
        0.6 if len(checker.unsettled()) > len(checker.unsettled(*FAMILIES)) else 1
    ):
        _decide_safety(checker)
    checker.stage = "deciding leaks and secrets"
    with checker.spending(0.6 if checker.unsettled("terminates", "can_end", "strategy") else 1):
        leaks.decide(checker)
    checker.stage = "deciding whether play ends"
    termination.decide(checker)
    checker.stage = "deciding the strategies"
    strategies.decide(checker)
    checker.stage = "looking for vacuous checks"
    vacuity.flag(checker)


def _decide_safety(checker: Checker) -> None:
    induction, is_small = safety.Induction(checker), not checker.samples.is_thinned

    def unroll_briefly() -> None:
        with checker.spending(1, at_most=_BRIEF_UNROLLING_SECONDS):
            induction.unroll()

    stages: list[tuple[float, Callable[[], None]]] = [
        (0.4, lambda: induction.prove(0)),
        (0.2, lambda: safety.walk(checker, _FIRST_WALK_STEPS * is_small)),
        (0.5, lambda: induction.prove(1)),
        (0.1, lambda: safety.hunt_with_hypothesis(checker)),
        (0.2, unroll_briefly),
        (0.2, lambda: simulation.hunt(checker, _LONG_HUNT_MOVES)),
        (0.5, lambda: induction.prove(2)),
        (0.3, induction.unroll),
        (0.8, lambda: safety.walk(checker, _LONG_WALK_STEPS if is_small else _TOKEN_WALK_STEPS)),
    ]
    for share, stage in stages:
        if checker.unsettled(*FAMILIES) and checker.has_time:
            with checker.spending(share):
                stage()
