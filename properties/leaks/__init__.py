"""Who learns what: the checks `no_leak` and `secret:NAME`."""

from collections.abc import Iterator

from properties.checker import Checker
from properties.leaks.context import Workshop
from properties.leaks.no_leak.stages import LeakStages
from properties.leaks.secrets.stages import SecretStages
from properties.leaks.stages import QUICK_HUNT, Stages
from rulespec import ir

__all__ = ["decide", "hunt"]


def hunt(checker: Checker) -> None:
    """Looks for violations, and tries no proof."""
    for share, stages in _each_check(checker):
        with checker.spending(share):
            stages.read_witnesses()
            stages.hunt(QUICK_HUNT)


def decide(checker: Checker) -> None:
    """It hunts for itself, where a proof fails, so `hunt` need not come first."""
    for share, stages in _each_check(checker):
        with checker.spending(share):
            stages.decide()


def _each_check(checker: Checker) -> Iterator[tuple[float, Stages]]:
    """The first builds the formulas for the others, so each may take over half of what is left."""
    workshop = Workshop(checker)
    checks = checker.unsettled("no_leak", "secret")
    for check in checks:
        share = 1.0 if check == checks[-1] else 0.7
        is_leak = check == ir.NO_LEAK
        yield share, LeakStages(workshop) if is_leak else SecretStages(workshop, check)
