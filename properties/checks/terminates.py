"""`terminates` and `terminates:NAME`: no play goes on for ever, or stays where a test holds."""

from properties.checker import Checker
from properties.deciders.termination import TerminationKind
from properties.kernel.termination.links import condition_of
from properties.termination.proving import Proving
from rulespec import ir


class Terminates(TerminationKind):
    def premises(self, game: ir.Game, check: ir.Check) -> list[ir.Function]:
        return [condition] if (condition := condition_of(game, check)) else []

    def prove(self, checker: Checker, check: ir.Check, effort: int) -> None:
        is_partial = bool(checker.statuses[check].avoided)
        checker.once(Proving).prove(check, "nothing", effort, is_partial=is_partial)


KIND = Terminates()
