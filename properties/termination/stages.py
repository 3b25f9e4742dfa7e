"""The order of work on `terminates`, `terminates:NAME` and `can_end`."""

import random
from collections.abc import Callable, Iterator
from functools import cached_property
from math import inf

from properties.checker import Checker, Status
from properties.checks import hints, safety
from properties.hunts.scripts import follow
from properties.hunts.unrolling import Unrolling, plays_breaking
from properties.proofs.obligations import Obligation
from properties.termination import hunts, traps
from properties.termination.components import Gauge, Part
from properties.termination.escapes import Escapes
from properties.termination.loops import Loops, condition_of
from properties.termination.obstacles import stopped_at
from properties.termination.ranking import Ranking
from properties.termination.samples import Strides
from properties.verdicts import Method
from rulespec import ir

_FAMILIES = ("terminates", "can_end")
_FIRST_HUNT_MOVES = 200_000
_LONG_HUNT_MOVES = 3_000_000
_FIRST_WALK_STEPS = 30_000
_LONG_WALK_STEPS = 1_500_000
_STATES_TO_STALL_IN = 60
_DEEPEST_UNROLLING = 12
_MOST_MEASURES_NAMED = 6
_SHARE_FOR_AN_ENDLESS_GAME = 1 / 12


def _sought(checker: Checker) -> list[Loops]:
    return [Loops(checker, check) for check in checker.unsettled("terminates")]


def hunt(checker: Checker) -> None:
    """Looks for violations, and tries no proof. It comes after the hunts for faults."""
    hunts.read_saved(checker, _sought(checker))
    if checker.unsettled("can_end"):
        traps.report_halts(checker, hunts.STEPS_IN_A_TRAP)
    if checker.unsettled(*_FAMILIES):
        with checker.spending(0.3):
            _simulate(checker, _FIRST_HUNT_MOVES, 0)


def _simulate(checker: Checker, moves: int, first: int) -> None:
    games = hunts.simulate(checker, _sought(checker), moves, first)
    checker.tried(checker.unsettled(*_FAMILIES), "simulation", f"{games:,} simulated games")


def decide(checker: Checker) -> None:
    """It comes after `hunt`, and after `faults` and `never_stuck` are decided."""
    hints.note_faults(checker, checker.game.measures, checker.samples)
    proofs, is_small = _Proofs(checker), not checker.samples.is_thinned
    stages: list[tuple[float, Callable[[], None]]] = [
        (0.1, lambda: _follow_up(checker)),
        (0.2, lambda: _walk(checker, _FIRST_WALK_STEPS * is_small)),
        (0.6, lambda: proofs.prove(0)),
        (0.2, proofs.stall),
        (0.6, lambda: proofs.prove(1)),
        (0.2, lambda: _simulate(checker, _LONG_HUNT_MOVES, _FIRST_HUNT_MOVES)),
        (0.2, proofs.unroll),
        (0.5, lambda: proofs.prove(2)),
        (0.8, lambda: _walk(checker, _LONG_WALK_STEPS * is_small)),
    ]
    allowance = checker.allowance.budget.seconds * _SHARE_FOR_AN_ENDLESS_GAME
    for share, stage in stages:
        is_rationed, began = _is_side_issue(checker) and not is_small, checker.allowance.spent
        if (
            checker.unsettled(*_FAMILIES)
            and checker.has_time
            and (allowance > 0 or not is_rationed)
        ):
            with checker.spending(share, at_most=allowance if is_rationed else inf):
                stage()
        allowance -= (checker.allowance.spent - began) * is_rationed
        _infer(checker)


def _is_side_issue(checker: Checker) -> bool:
    """Whether all that is left is about a game that is known to be endless, among other checks.

    Those proofs seldom succeed late, so they get the whole budget only if they are asked for alone.
    """
    left = (checker.statuses[check] for check in checker.unsettled("terminates"))
    is_endless = (
        checker.statuses[ir.TERMINATES].excused or checker.statuses[ir.TERMINATES].violation
    )
    families = {check.kind for check in checker.wanted}
    is_alone = families <= {*_FAMILIES, "never_stuck", "faults"}
    return bool(is_endless) and all(each.excused for each in left) and not is_alone


def _follow_up(checker: Checker) -> None:
    """A play that violates one check may violate another, or end in a trap."""
    if checker.unsettled("can_end"):
        traps.report_halts(checker, hunts.STEPS_IN_A_TRAP)
    for check in (each for each in checker.statuses if each.kind == "terminates"):
        for method, play in traps.plays_against(checker, check):
            for loops in _sought(checker):
                if found := loops.judge(play):
                    loops.report(found, method, shrink=False)
            if checker.unsettled("can_end"):
                traps.search_from(checker, play, method, hunts.STEPS_IN_A_TRAP)


def _conclude(checker: Checker, check: ir.Check, method: Method, detail: str) -> None:
    """There is no violation but those that were found and excused."""
    if checker.statuses[check].excused:
        checker.statuses[check].rest_proved = True
    else:
        checker.proved(check, method, detail)


def _walk(checker: Checker, most_steps: int) -> None:
    graph = checker.graph
    safety.walk(checker, most_steps)
    if not graph.edges and not graph.is_complete:
        return
    for loops in _sought(checker):
        hunts.read_graph(checker, loops)
    if checker.unsettled("can_end"):
        traps.report_halts(checker, hunts.STEPS_IN_A_TRAP)
        traps.report_traps(checker, graph, "exhaustive")
    for check in checker.unsettled(*_FAMILIES):
        if graph.is_complete:
            _conclude(
                checker, check, "exhaustive", f"in all {len(graph.states):,} reachable states"
            )
        else:
            checker.tried(
                [check], "walk", f"a walk through the nearest {len(graph.edges):,} states"
            )


def _is_accounted_for(status: Status) -> bool:
    """It is proved, or else a `known` excuses every violation."""
    return status.is_settled and not status.violation


def _has_no_other_halts(checker: Checker) -> bool:
    """Whether a game with no trap that loops would settle `can_end`."""
    halts = [checker.statuses[check] for check in (ir.NEVER_STUCK, ir.FAULTS)]
    if checker.statuses[ir.CAN_END].excused:
        return all(map(_is_accounted_for, halts))
    return all(each.proof for each in halts)


def _infer(checker: Checker) -> None:
    if not (proof := checker.statuses[ir.TERMINATES].proof):
        return
    for check in checker.unsettled("terminates"):
        checker.proved(check, proof[0], "since every play is finite")
    if checker.unsettled("can_end"):
        if _has_no_other_halts(checker):
            detail = "since every play is finite, and none gets stuck or meets a fault"
            _conclude(checker, ir.CAN_END, proof[0], detail)
        else:
            checker.tried([ir.CAN_END], "ranking", _WAITING)


_WAITING = "no proof, since one would rest on `never_stuck` and `faults`, which are not both proved"


class _Proofs:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._stopped: dict[ir.Check, Part] = {}

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(Gauge(self._checker.prover, Strides(self._checker)))

    @cached_property
    def _escapes(self) -> Escapes:
        return Escapes(self._ranking)

    def prove(self, effort: int) -> None:
        checker = self._checker
        for check in checker.unsettled(*_FAMILIES):
            # One that is violated anyway gets one short try at ruling out other violations.
            is_violated = bool(checker.statuses[check].excused)
            if check in (left := checker.unsettled(*_FAMILIES)) and not (is_violated and effort):
                with checker.spending(0.1 if is_violated else 1 if check == left[-1] else 0.7):
                    (self._can_end if check == ir.CAN_END else self._terminates)(check, effort)
                _infer(checker)

    def _attempt(self, check: ir.Check, remains: Iterator[Part]) -> str | None:
        """If nothing remains, the measures in words."""
        checker, ranking = self._checker, self._ranking
        checker.tried([check], "ranking", "a search for a measure, which ran out of time")
        ranking.used.clear()
        if part := next(remains, None):
            self._stopped[check] = part
            cells, may_choose = checker.prover.symbolic.cells, check == ir.CAN_END
            checker.statuses[check].obstacle = stopped_at(cells, part, may_choose=may_choose)
            checker.tried([check], "ranking", "a search for a measure, which found none")
            return None
        named = [*ranking.used][:_MOST_MEASURES_NAMED]
        more = " and more" * (len(ranking.used) > len(named))
        return f"a measure made of {', '.join(named)}{more}" if named else "the order of the phases"

    def _terminates(self, check: ir.Check, effort: int) -> None:
        checker, status, ranking = self._checker, self._checker.statuses[check], self._ranking
        avoided = status.excuses if status.excused else []
        whole = ranking.gauge.whole(condition_of(checker.game, check), avoided)
        for part in filter(None, (ranking.loosened(whole, effort), whole)):
            if words := self._attempt(check, ranking.remains(part, effort)):
                _conclude(checker, check, "z3", f"by {words}")
                return

    def _can_end(self, check: ir.Check, effort: int) -> None:
        checker = self._checker
        if not (_has_no_other_halts(checker) and checker.statuses[ir.FAULTS].proof):
            checker.tried([check], "ranking", _WAITING)
            return
        whole = self._ranking.gauge.whole(None, [])
        if words := self._attempt(check, self._escapes.remains(whole, effort)):
            _conclude(checker, check, "z3", f"since some move and outcome gains ground, by {words}")

    def stall(self) -> None:
        checker = self._checker
        for loops in _sought(checker):
            part = self._stopped.get(loops.check)
            phases = part.phases if part else {*range(checker.game.over)}
            hunts.stall_anywhere(checker, loops, phases, _STATES_TO_STALL_IN)
        _follow_up(checker)

    def unroll(self) -> None:
        """Z3 finds plays to the steps that no measure accounts for, and a search goes on."""
        checker, rng = self._checker, random.Random(self._checker.seed)
        for loops in _sought(checker):
            if not (part := self._stopped.get(loops.check)):
                continue
            targets = [
                Obligation(link.arc[0], link.when, link.transition.premises, link.transition)
                for link in part.links
            ]
            unrolling = Unrolling(checker.prover.symbolic)
            for script in plays_breaking(unrolling, targets, _DEEPEST_UNROLLING):
                if script:
                    play = [step for step in follow(checker.engine, script) if not step.ends_play]
                    if found := loops.judge(play):
                        loops.report(found, "z3")
                    elif play and not checker.engine.is_over(play[-1].after):
                        hunts.stall(checker, loops, play, rng)
                if loops.is_settled:
                    break
        _follow_up(checker)
