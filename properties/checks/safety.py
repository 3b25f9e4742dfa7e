"""The stages that decide `conserve`, `invariant`, `ensure`, `faults` and `never_stuck`."""

from collections.abc import Iterable

from engines.steps import Step
from properties.hunts import shrinking
from properties.hunts.breaches import findings, report
from properties.hunts.scripts import follow
from properties.hunts.simulation import MOST_MOVES
from properties.hunts.unrolling import Unrolling, plays_breaking
from properties.inquiry import Inquiry
from properties.proofs.obligations import Goal, Obligation
from properties.proofs.obstacles import missed_move, obstacle
from properties.proofs.safety import FAMILIES, goal, strategies_goal
from properties.verdicts import Finding
from rulespec.ir.probes import may_fault_in_strategies
from rulespec.plurals import counted

_BY_INDUCTION = "by induction over every step"
_DEEPEST_UNROLLING = 200
_SECONDS_FOR_STRATEGIES = 3
STRATEGIES_LEFT_OUT = (
    "The proof of `faults` leaves out the lines of the strategies, which were too hard for it."
    " No play was found in which one of them faults."
)


def check_start(inquiry: Inquiry) -> None:
    """Proofs speak only of the states that steps lead to, so this must come before them."""
    report(inquiry, [inquiry.engine.start()], "exhaustive")


class Induction:
    """Goals are kept from one effort to the next, and with them what was shown of each."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._goals: dict[tuple[str, bool, bool], Goal] = {}

    def goal(self, check: str, *, excusing: bool, thorough: bool) -> Goal:
        key = check, excusing, thorough and check == "never_stuck"
        if key not in self._goals:
            excuses = self._inquiry.standings[check].excuses if excusing else []
            self._goals[key] = goal(self._inquiry.prover, check, excuses, thorough=thorough)
        return self._goals[key]

    def prove(self, effort: int) -> None:
        inquiry = self._inquiry
        checks = inquiry.unsettled(*FAMILIES)
        for position, check in enumerate(checks):
            standing = inquiry.standings[check]
            inquiry.tried([check], "induction", "induction, which ran out of time")
            # Early checks prove helpers for the later ones, so they get more than an even share.
            with inquiry.spending(max(0.5, 1 / (len(checks) - position))):
                if standing.excuses and not standing.rest_proved:
                    standing.rest_proved = self._attempt(check, effort, excusing=True)
                may_hold = not standing.excused and (standing.rest_proved or not standing.excuses)
                if may_hold and self._attempt(check, effort, excusing=False):
                    inquiry.proved(check, "z3", _BY_INDUCTION)

    def _attempt(self, check: str, effort: int, *, excusing: bool) -> bool:
        inquiry, prover = self._inquiry, self._inquiry.prover
        failure = prover.prove(self.goal(check, excusing=excusing, thorough=effort > 1), effort)
        if failure:
            missed = check == "never_stuck" and missed_move(
                inquiry.engine, prover.symbolic, failure
            )
            inquiry.standings[check].obstacle = missed or obstacle(prover.symbolic.cells, failure)
            inquiry.tried([check], "induction", "induction, which failed")
        return failure is None and (check != "faults" or self._try_strategies(effort, excusing))

    def _try_strategies(self, effort: int, excusing: bool) -> bool:
        """Whether `faults` may be concluded, now that the rules are shown to meet none.

        A rule of thumb often rests on far subtler facts than the rules do. It is no part of the
        game, so one that is too hard is only searched, and a notice says so.
        """
        inquiry, standing = self._inquiry, self._inquiry.standings["faults"]
        wanted, earlier = None, standing.excused
        if not may_fault_in_strategies(inquiry.game):
            return True
        with inquiry.spending(0.3, at_most=_SECONDS_FOR_STRATEGIES):
            wanted = strategies_goal(inquiry.prover, standing.excuses if excusing else [])
            if not inquiry.prover.prove(wanted, effort):
                return True
        if not (effort or inquiry.samples.is_thinned):
            # A walk through every state comes next, and may leave out nothing.
            return False
        with inquiry.spending(0.3, at_most=_SECONDS_FOR_STRATEGIES):
            if wanted:
                self._seek("faults", wanted, _DEEPEST_UNROLLING)
        if standing.violation or standing.excused is not earlier:
            return False
        inquiry.notices.append(STRATEGIES_LEFT_OUT)
        return True

    def unroll(self, most_steps: int = _DEEPEST_UNROLLING) -> None:
        inquiry = self._inquiry
        checks = inquiry.unsettled(*FAMILIES)
        for position, check in enumerate(checks):
            with inquiry.spending(1 / (len(checks) - position)):
                self._unroll(check, most_steps)

    def _unroll(self, check: str, most_steps: int) -> None:
        standing = self._inquiry.standings[check]
        if standing.is_settled:
            return
        wanted = self.goal(check, excusing=bool(standing.excused), thorough=True)
        if check == "faults":
            more = strategies_goal(self._inquiry.prover, standing.excuses * bool(standing.excused))
            wanted = Goal(wanted.obligations + more.obligations, wanted.facts + more.facts)
        self._seek(check, wanted, most_steps)

    def _seek(self, check: str, wanted: Goal, most_steps: int) -> None:
        inquiry, negate = self._inquiry, self._inquiry.prover.terms.negate
        targets = [Obligation(phase, negate(formula)) for phase, formula in wanted.facts]
        targets += (each for each in wanted.obligations if not check.startswith("conserve:"))
        unrolling = Unrolling(inquiry.prover.symbolic)
        for script in plays_breaking(unrolling, targets, most_steps):
            if script is not None:
                report(inquiry, follow(inquiry.engine, script), "z3")
                return
            if unrolling.depth > 1:
                inquiry.tried([check], "unrolling", f"every play of up to {unrolling.depth} steps")


def walk(inquiry: Inquiry, most_steps: int) -> None:
    """Visits more of the reachable states. If that is all of them, the checks are decided."""
    graph = inquiry.graph
    for source, step in graph.grow() if graph.steps_taken < most_steps else ():
        inquiry.reached_sites.update(step.visits)
        for breach in step.breaches:
            if inquiry.is_news(Finding((step,), breach)):
                inquiry.found(Finding((*graph.play_to(source), step), breach), "exhaustive")
        if graph.steps_taken >= most_steps or not inquiry.has_time:
            break
    if not graph.is_complete:
        text = f"a walk through the nearest {len(graph.edges):,} states"
        inquiry.tried(inquiry.unsettled(*FAMILIES) if graph.edges else [], "walk", text)
        return
    for check in inquiry.unsettled(*FAMILIES):
        if inquiry.standings[check].excused:
            inquiry.standings[check].rest_proved = True
        else:
            inquiry.proved(check, "exhaustive", f"in all {len(graph.states):,} reachable states")


def hunt_with_hypothesis(inquiry: Inquiry, work: int = 20_000) -> None:
    def judge(steps: Iterable[Step]) -> Finding | None:
        wanted = (each for each in findings(steps) if each.breach.check in checks)
        return next(filter(inquiry.is_news, wanted), None)

    if checks := inquiry.unsettled(*FAMILIES):
        plays = shrinking.hunt(inquiry, judge, steps=MOST_MOVES // 4, work=work)
        inquiry.tried(
            checks if plays else [], "hypothesis", f"{counted(plays, 'play')} by Hypothesis"
        )
