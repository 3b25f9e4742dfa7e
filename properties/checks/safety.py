"""The stages that decide `conserve`, `invariant`, `ensure`, `faults` and `never_stuck`."""

from collections.abc import Iterable

from engines.steps import Step
from properties.checker import Checker
from properties.hunts import shrinking
from properties.hunts.breaches import findings, report
from properties.hunts.scripts import follow
from properties.hunts.simulation import MOST_MOVES
from properties.hunts.unrolling import Unrolling, plays_breaking
from properties.proofs.obligations import Goal, Obligation
from properties.proofs.obstacles import missed_move, obstacle
from properties.proofs.safety import FAMILIES, goal, strategies_goal
from properties.verdicts import Finding
from rulespec import ir
from rulespec.ir.probes import may_fault_in_strategies
from rulespec.plurals import counted

_BY_INDUCTION = "by induction over every step"
_DEEPEST_UNROLLING = 200
_SECONDS_FOR_STRATEGIES = 3
STRATEGIES_LEFT_OUT = (
    "The proof of `faults` leaves out the lines of the strategies, which were too hard for it."
    " No play was found in which one of them faults."
)


def check_start(checker: Checker) -> None:
    """Proofs speak only of the states that steps lead to, so this must come before them."""
    report(checker, [checker.engine.start()], "exhaustive")


class Induction:
    """Goals are kept from one effort to the next, and with them what was shown of each."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._goals: dict[tuple[ir.Check, bool, bool], Goal] = {}

    def goal(self, check: ir.Check, *, excusing: bool, thorough: bool) -> Goal:
        key = check, excusing, thorough and check == ir.NEVER_STUCK
        if key not in self._goals:
            excuses = self._checker.statuses[check].excuses if excusing else []
            self._goals[key] = goal(self._checker.prover, check, excuses, thorough=thorough)
        return self._goals[key]

    def prove(self, effort: int) -> None:
        checker = self._checker
        checks = checker.unsettled(*FAMILIES)
        for position, check in enumerate(checks):
            status = checker.statuses[check]
            checker.tried([check], "induction", "induction, which ran out of time")
            # Early checks prove helpers for the later ones, so they get more than an even share.
            with checker.spending(max(0.5, 1 / (len(checks) - position))):
                if status.excuses and not status.rest_proved:
                    status.rest_proved = self._attempt(check, effort, excusing=True)
                may_hold = not status.excused and (status.rest_proved or not status.excuses)
                if may_hold and self._attempt(check, effort, excusing=False):
                    checker.proved(check, "z3", _BY_INDUCTION)

    def _attempt(self, check: ir.Check, effort: int, *, excusing: bool) -> bool:
        checker, prover = self._checker, self._checker.prover
        failure = prover.prove(self.goal(check, excusing=excusing, thorough=effort > 1), effort)
        if failure:
            missed = check == ir.NEVER_STUCK and missed_move(
                checker.engine, prover.symbolic, failure
            )
            checker.statuses[check].obstacle = missed or obstacle(prover.symbolic.cells, failure)
            checker.tried([check], "induction", "induction, which failed")
        return failure is None and (check != ir.FAULTS or self._try_strategies(effort, excusing))

    def _try_strategies(self, effort: int, excusing: bool) -> bool:
        """Whether `faults` may be concluded, now that the rules are shown to meet none.

        A rule of thumb often rests on far subtler facts than the rules do. It is no part of the
        game, so one that is too hard is only searched, and a notice says so.
        """
        checker, status = self._checker, self._checker.statuses[ir.FAULTS]
        wanted, earlier = None, status.excused
        if not may_fault_in_strategies(checker.game):
            return True
        with checker.spending(0.3, at_most=_SECONDS_FOR_STRATEGIES):
            wanted = strategies_goal(checker.prover, status.excuses if excusing else [])
            if not checker.prover.prove(wanted, effort):
                return True
        if not (effort or checker.samples.is_thinned):
            # A walk through every state comes next, and may leave out nothing.
            return False
        with checker.spending(0.3, at_most=_SECONDS_FOR_STRATEGIES):
            if wanted:
                self._seek(ir.FAULTS, wanted, _DEEPEST_UNROLLING)
        if status.violation or status.excused is not earlier:
            return False
        checker.notices.append(STRATEGIES_LEFT_OUT)
        return True

    def unroll(self, most_steps: int = _DEEPEST_UNROLLING) -> None:
        checker = self._checker
        checks = checker.unsettled(*FAMILIES)
        for position, check in enumerate(checks):
            with checker.spending(1 / (len(checks) - position)):
                self._unroll(check, most_steps)

    def _unroll(self, check: ir.Check, most_steps: int) -> None:
        status = self._checker.statuses[check]
        if status.is_settled:
            return
        wanted = self.goal(check, excusing=bool(status.excused), thorough=True)
        if check == ir.FAULTS:
            more = strategies_goal(self._checker.prover, status.excuses * bool(status.excused))
            wanted = Goal(wanted.obligations + more.obligations, wanted.facts + more.facts)
        self._seek(check, wanted, most_steps)

    def _seek(self, check: ir.Check, wanted: Goal, most_steps: int) -> None:
        checker, negate = self._checker, self._checker.prover.terms.negate
        targets = [Obligation(phase, negate(formula)) for phase, formula in wanted.facts]
        targets += (each for each in wanted.obligations if check.kind != "conserve")
        unrolling = Unrolling(checker.prover.symbolic)
        for script in plays_breaking(unrolling, targets, most_steps):
            if script is not None:
                report(checker, follow(checker.engine, script), "z3")
                return
            if unrolling.depth > 1:
                checker.tried([check], "unrolling", f"every play of up to {unrolling.depth} steps")


def walk(checker: Checker, most_steps: int) -> None:
    """Visits more of the reachable states. If that is all of them, the checks are decided."""
    graph = checker.graph
    for source, step in graph.grow(most_steps):
        checker.reached_sites.update(step.visits)
        for breach in step.breaches:
            if checker.is_news(Finding((step,), breach)):
                checker.found(Finding((*graph.play_to(source), step), breach), "exhaustive")
        if not checker.has_time:
            break
    if not graph.is_complete:
        text = f"a walk through the nearest {len(graph.edges):,} states"
        checker.tried(checker.unsettled(*FAMILIES) if graph.edges else [], "walk", text)
        return
    for check in checker.unsettled(*FAMILIES):
        if checker.statuses[check].excused:
            checker.statuses[check].rest_proved = True
        else:
            checker.proved(check, "exhaustive", f"in all {len(graph.states):,} reachable states")


def hunt_with_hypothesis(checker: Checker, work: int = 20_000) -> None:
    def judge(steps: Iterable[Step]) -> Finding | None:
        wanted = (each for each in findings(steps) if each.breach.check in checks)
        return next(filter(checker.is_news, wanted), None)

    if checks := checker.unsettled(*FAMILIES):
        plays = shrinking.hunt(checker, judge, steps=MOST_MOVES // 4, work=work)
        checker.tried(
            checks if plays else [], "hypothesis", f"{counted(plays, 'play')} by Hypothesis"
        )
