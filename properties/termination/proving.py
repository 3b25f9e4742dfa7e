"""Finding or recalling a ranking, and handing it to the kernel."""

from functools import cached_property
from typing import Any

from engines.symbolic.smt.traversal import under
from properties.checker import Checker
from properties.kernel.proofs import Proof
from properties.kernel.termination import endings
from properties.kernel.termination.rankings import Choice, Ranking, Rankings, Rule
from properties.proofs.prover import RECALLED
from properties.termination.components import Component, StepEvaluator
from properties.termination.escapes.search import EscapeSearch
from properties.termination.ranking import RankingSearch
from properties.termination.samples import StepSamples
from rulespec import ir

WAITING = "no proof, since one would rest on `never_stuck` and `faults`, which are not both proved"


def halts(checker: Checker) -> list[Proof]:
    """What is proved of `never_stuck` and `faults`."""
    statuses = (checker.statuses[check] for check in (ir.NEVER_STUCK, ir.FAULTS))
    return [proof for each in statuses if (proof := each.proof or each.rest)]


class Proving:
    """`stopped` holds, for each check, the steps that the last search could not strike out."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._escapes: dict[Choice, EscapeSearch] = {}
        self.stopped: dict[ir.Check, Component] = {}

    @cached_property
    def kernel(self) -> Rankings:
        return Rankings(self._checker.prover.induction)

    @cached_property
    def evaluator(self) -> StepEvaluator:
        return StepEvaluator(self._checker.prover, self.kernel, StepSamples(self._checker))

    @cached_property
    def _search(self) -> RankingSearch:
        return RankingSearch(self.evaluator, self.kernel)

    @cached_property
    def size(self) -> int:
        """The terms in the formulas of all steps."""
        steps = self._checker.prover.symbolic.all_transitions()
        exits = (each for _, step in steps for each in step.exits.values())
        return len(under(term for each in exits for term in (each.when, *each.changes.values())))

    def find(
        self, check: ir.Check, choice: Choice, effort: int, *, is_partial: bool = False
    ) -> Ranking | Component:
        """Or else the steps that are left."""
        search, status = self._search, self._checker.statuses[check]
        left = whole = search.evaluator.whole(check, status.excuses if is_partial else [])
        if choice != "nothing" and choice not in self._escapes:
            self._escapes[choice] = EscapeSearch(search, self._checker.engine, choice)
        search.rules = []
        for start in search.starts(whole, effort) if choice == "nothing" else [whole]:
            if not (part := next(self._escapes.get(choice, search).remains(start, effort), None)):
                return Ranking(check, choice, search.rules[:], is_partial)
            left = part
        return left

    def prove(self, check: ir.Check, choice: Choice, effort: int, *, is_partial: bool) -> None:
        checker = self._checker
        checker.trying(check, "ranking", "a search for a measure")
        if isinstance(found := self.find(check, choice, effort, is_partial=is_partial), Ranking):
            self._hand_over(found, effort)
        else:
            self.stopped[check], cells = found, checker.prover.symbolic.cells
            checker.statuses[check].obstacle = found.obstacle(cells, may_choose=choice == "moves")
        checker.tried([check], "ranking", "a search for a measure, which found none")

    def is_shown(self, ranking: Ranking, effort: int) -> bool:
        goal = self.kernel.goal(ranking)
        return bool(goal and not self._checker.prover.prove(goal, effort))

    def _hand_over(self, ranking: Ranking, effort: int) -> None:
        checker = self._checker
        is_shown = self.is_shown(ranking, effort)
        if is_shown and checker.accept(endings.ranked(self.kernel, ranking, halts(checker))):
            self.keep(ranking.check, ranking)

    def keep(self, name: ir.Check, ranking: Ranking) -> None:
        self._checker.certificates.keep(name, self._checker.prover, ranking[1:])

    def kept(self, name: ir.Check, check: ir.Check) -> Ranking:
        """It raises if what was kept under that name is malformed."""
        choice, rules, is_partial = self._checker.certificates.recall(name, self._checker.prover)
        return Ranking(check, choice, [Rule(*frozen(each)) for each in rules], bool(is_partial))

    def recall(self, check: ir.Check) -> None:
        self._hand_over(self.kept(check, check), RECALLED)


def frozen(data: Any) -> Any:
    return tuple(map(frozen, data)) if isinstance(data, list) else data
