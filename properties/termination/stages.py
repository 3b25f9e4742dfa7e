"""The order of work on `terminates`, `terminates:NAME` and `can_end`."""

import random
from collections.abc import Callable, Iterator
from functools import cached_property
from math import inf
from time import monotonic

from properties.checks import hints, safety
from properties.hunts.scripts import follow
from properties.hunts.unrolling import Unrolling, plays_breaking
from properties.inquiry import Inquiry, Standing
from properties.proofs.obligations import Obligation
from properties.termination import hunts, traps
from properties.termination.components import Gauge, Part
from properties.termination.escapes import Escapes
from properties.termination.loops import Loops, condition_of
from properties.termination.obstacles import stopped_at
from properties.termination.ranking import Ranking
from properties.termination.samples import Strides
from properties.verdicts import Method

_FAMILIES = ("terminates", traps.CHECK)
_FIRST_HUNT_MOVES = 200_000
_LONG_HUNT_MOVES = 3_000_000
_FIRST_WALK_STEPS = 30_000
_LONG_WALK_STEPS = 1_500_000
_STATES_TO_STALL_IN = 60
_DEEPEST_UNROLLING = 12
_MOST_MEASURES_NAMED = 6
_SHARE_FOR_AN_ENDLESS_GAME = 1 / 12


def _sought(inquiry: Inquiry) -> list[Loops]:
    return [Loops(inquiry, check) for check in inquiry.unsettled("terminates")]


def hunt(inquiry: Inquiry) -> None:
    """Looks for violations, and tries no proof. It comes after the hunts for faults."""
    hunts.read_saved(inquiry, _sought(inquiry))
    if inquiry.unsettled(traps.CHECK):
        traps.report_halts(inquiry, hunts.STEPS_IN_A_TRAP)
    if inquiry.unsettled(*_FAMILIES):
        with inquiry.spending(0.3):
            _simulate(inquiry, _FIRST_HUNT_MOVES, 0)


def _simulate(inquiry: Inquiry, moves: int, first: int) -> None:
    games = hunts.simulate(inquiry, _sought(inquiry), moves, first)
    inquiry.tried(inquiry.unsettled(*_FAMILIES), "simulation", f"{games:,} simulated games")


def decide(inquiry: Inquiry) -> None:
    """It comes after `hunt`, and after `faults` and `never_stuck` are decided."""
    hints.note_faults(inquiry, inquiry.game.measures, inquiry.samples)
    proofs, is_small = _Proofs(inquiry), not inquiry.samples.is_thinned
    stages: list[tuple[float, Callable[[], None]]] = [
        (0.1, lambda: _follow_up(inquiry)),
        (0.2, lambda: _walk(inquiry, _FIRST_WALK_STEPS * is_small)),
        (0.6, lambda: proofs.prove(0)),
        (0.2, proofs.stall),
        (0.6, lambda: proofs.prove(1)),
        (0.2, lambda: _simulate(inquiry, _LONG_HUNT_MOVES, _FIRST_HUNT_MOVES)),
        (0.2, proofs.unroll),
        (0.5, lambda: proofs.prove(2)),
        (0.8, lambda: _walk(inquiry, _LONG_WALK_STEPS * is_small)),
    ]
    allowance = inquiry.budget * _SHARE_FOR_AN_ENDLESS_GAME
    for share, stage in stages:
        is_rationed, began = _is_side_issue(inquiry) and not is_small, monotonic()
        if (
            inquiry.unsettled(*_FAMILIES)
            and inquiry.has_time
            and (allowance > 0 or not is_rationed)
        ):
            with inquiry.spending(share, at_most=allowance if is_rationed else inf):
                stage()
        allowance -= (monotonic() - began) * is_rationed
        _infer(inquiry)


def _is_side_issue(inquiry: Inquiry) -> bool:
    """Whether all that is left is about a game that is known to be endless, among other checks.

    Those proofs seldom succeed late, so they get the whole budget only if they are asked for alone.
    """
    left = (inquiry.standings[check] for check in inquiry.unsettled("terminates"))
    is_endless = (
        inquiry.standings["terminates"].excused or inquiry.standings["terminates"].violation
    )
    families = {check.partition(":")[0] for check in inquiry.wanted}
    is_alone = families <= {*_FAMILIES, "never_stuck", "faults"}
    return bool(is_endless) and all(each.excused for each in left) and not is_alone


def _follow_up(inquiry: Inquiry) -> None:
    """A play that violates one check may violate another, or end in a trap."""
    if inquiry.unsettled(traps.CHECK):
        traps.report_halts(inquiry, hunts.STEPS_IN_A_TRAP)
    for check in (each for each in inquiry.standings if each.startswith("terminates")):
        for method, play in traps.plays_against(inquiry, check):
            for loops in _sought(inquiry):
                if found := loops.judge(play):
                    loops.report(found, method, shrink=False)
            if inquiry.unsettled(traps.CHECK):
                traps.search_from(inquiry, play, method, hunts.STEPS_IN_A_TRAP)


def _conclude(inquiry: Inquiry, check: str, method: Method, detail: str) -> None:
    """There is no violation but those that were found and excused."""
    if inquiry.standings[check].excused:
        inquiry.standings[check].rest_proved = True
    else:
        inquiry.proved(check, method, detail)


def _walk(inquiry: Inquiry, most_steps: int) -> None:
    graph = inquiry.graph
    safety.walk(inquiry, most_steps)
    if not graph.edges and not graph.is_complete:
        return
    for loops in _sought(inquiry):
        hunts.read_graph(inquiry, loops)
    if inquiry.unsettled(traps.CHECK):
        traps.report_halts(inquiry, hunts.STEPS_IN_A_TRAP)
        traps.report_traps(inquiry, graph, "exhaustive")
    for check in inquiry.unsettled(*_FAMILIES):
        if graph.is_complete:
            _conclude(
                inquiry, check, "exhaustive", f"in all {len(graph.states):,} reachable states"
            )
        else:
            inquiry.tried(
                [check], "walk", f"a walk through the nearest {len(graph.edges):,} states"
            )


def _is_accounted_for(standing: Standing) -> bool:
    """It is proved, or else a `known` excuses every violation."""
    return standing.is_settled and not standing.violation


def _has_no_other_halts(inquiry: Inquiry) -> bool:
    """Whether a game with no trap that loops would settle `can_end`."""
    halts = [inquiry.standings[check] for check in ("never_stuck", "faults")]
    if inquiry.standings[traps.CHECK].excused:
        return all(map(_is_accounted_for, halts))
    return all(each.proof for each in halts)


def _infer(inquiry: Inquiry) -> None:
    if not (proof := inquiry.standings["terminates"].proof):
        return
    for check in inquiry.unsettled("terminates"):
        inquiry.proved(check, proof[0], "since every play is finite")
    if inquiry.unsettled(traps.CHECK):
        if _has_no_other_halts(inquiry):
            detail = "since every play is finite, and none gets stuck or meets a fault"
            _conclude(inquiry, traps.CHECK, proof[0], detail)
        else:
            inquiry.tried([traps.CHECK], "ranking", _WAITING)


_WAITING = "no proof, since one would rest on `never_stuck` and `faults`, which are not both proved"


class _Proofs:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._stopped: dict[str, Part] = {}

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(Gauge(self._inquiry.prover, Strides(self._inquiry)))

    @cached_property
    def _escapes(self) -> Escapes:
        return Escapes(self._ranking)

    def prove(self, effort: int) -> None:
        inquiry = self._inquiry
        for check in inquiry.unsettled(*_FAMILIES):
            # One that is violated anyway gets one short try at ruling out other violations.
            is_violated = bool(inquiry.standings[check].excused)
            if check in (left := inquiry.unsettled(*_FAMILIES)) and not (is_violated and effort):
                with inquiry.spending(0.1 if is_violated else 1 if check == left[-1] else 0.7):
                    (self._can_end if check == traps.CHECK else self._terminates)(check, effort)
                _infer(inquiry)

    def _attempt(self, check: str, remains: Iterator[Part]) -> str | None:
        """If nothing remains, the measures in words."""
        inquiry, ranking = self._inquiry, self._ranking
        inquiry.tried([check], "ranking", "a search for a measure, which ran out of time")
        ranking.used.clear()
        if part := next(remains, None):
            self._stopped[check] = part
            cells, may_choose = inquiry.prover.symbolic.cells, check == traps.CHECK
            inquiry.standings[check].obstacle = stopped_at(cells, part, may_choose=may_choose)
            inquiry.tried([check], "ranking", "a search for a measure, which found none")
            return None
        named = [*ranking.used][:_MOST_MEASURES_NAMED]
        more = " and more" * (len(ranking.used) > len(named))
        return f"a measure made of {', '.join(named)}{more}" if named else "the order of the phases"

    def _terminates(self, check: str, effort: int) -> None:
        inquiry, standing, ranking = self._inquiry, self._inquiry.standings[check], self._ranking
        avoided = standing.excuses if standing.excused else []
        whole = ranking.gauge.whole(condition_of(inquiry.game, check), avoided)
        for part in filter(None, (ranking.loosened(whole, effort), whole)):
            if words := self._attempt(check, ranking.remains(part, effort)):
                _conclude(inquiry, check, "z3", f"by {words}")
                return

    def _can_end(self, check: str, effort: int) -> None:
        inquiry = self._inquiry
        if not (_has_no_other_halts(inquiry) and inquiry.standings["faults"].proof):
            inquiry.tried([check], "ranking", _WAITING)
            return
        whole = self._ranking.gauge.whole(None, [])
        if words := self._attempt(check, self._escapes.remains(whole, effort)):
            _conclude(inquiry, check, "z3", f"since some move and outcome gains ground, by {words}")

    def stall(self) -> None:
        inquiry = self._inquiry
        for loops in _sought(inquiry):
            part = self._stopped.get(loops.check)
            phases = part.phases if part else {*range(inquiry.game.over)}
            hunts.stall_anywhere(inquiry, loops, phases, _STATES_TO_STALL_IN)
        _follow_up(inquiry)

    def unroll(self) -> None:
        """Z3 finds plays to the steps that no measure accounts for, and a search goes on."""
        inquiry, rng = self._inquiry, random.Random(self._inquiry.seed)
        for loops in _sought(inquiry):
            if not (part := self._stopped.get(loops.check)):
                continue
            targets = [
                Obligation(link.arc[0], link.when, link.transition.premises, link.transition)
                for link in part.links
            ]
            unrolling = Unrolling(inquiry.prover.symbolic)
            for script in plays_breaking(unrolling, targets, _DEEPEST_UNROLLING):
                if script:
                    play = [step for step in follow(inquiry.engine, script) if not step.ends_play]
                    if found := loops.judge(play):
                        loops.report(found, "z3")
                    elif play and not inquiry.engine.is_over(play[-1].after):
                        hunts.stall(inquiry, loops, play, rng)
                if loops.is_settled:
                    break
        _follow_up(inquiry)
