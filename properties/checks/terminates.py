"""`terminates` and `terminates:NAME`: no play goes on for ever, or stays where a test holds."""

from properties.checker import Checker
from properties.deciders.termination import TerminationDecider, TerminationKind
from properties.termination.loops import condition_of
from properties.verdicts import Method
from rulespec import ir


class Terminates(TerminationKind):
    def premises(self, game: ir.Game, check: ir.Check) -> list[ir.Function]:
        return [condition] if (condition := condition_of(game, check)) else []

    def prove(self, decider: TerminationDecider, check: ir.Check, effort: int) -> None:
        checker, ranking = decider.checker, decider.ranking
        avoided = checker.statuses[check].avoided
        whole = ranking.evaluator.whole(condition_of(checker.game, check), avoided)
        for component in filter(None, (ranking.loosened(whole, effort), whole)):
            if words := decider.attempt(check, ranking.remains(component, effort)):
                checker.conclude(check, "z3", f"by {words}")
                return

    def infer(self, checker: Checker, check: ir.Check, method: Method) -> None:
        checker.proved(check, method, "since every play is finite")


KIND = Terminates()
