"""Finding states from which no end can be reached.

Neither a fault nor a player who cannot move is an end. A play is shown as far as the bottom of the
trap: the halt, the fault that every move meets, or the states among which play then goes round.
"""

from collections.abc import Iterable, Sequence

from engines import causes
from engines.play.loop import has_ended
from engines.steps import Breach, Step
from properties.checker import Checker
from properties.graphs import cycles
from properties.graphs.states import StateGraph
from properties.graphs.walkers.base import Numbers
from properties.hunts.scripts import shrunk
from properties.verdicts import Finding, Method
from rulespec import ir

STEPS_IN_A_TRAP = 3000
_STEPS_TO_SHORTEN, _SECONDS_TO_SHORTEN = 4000, 1.5


def _way_into(checker: Checker, graph: StateGraph, trap: Numbers) -> Finding:
    """If a `known` holds anywhere in the trap, the play goes there."""
    engine, excuses = checker.engine, checker.statuses[ir.CAN_END].excuses
    excused = (trap[graph.holds(each, trap)] for each in excuses)
    number = int(min((each[0] for each in excused if len(each)), default=trap[0]))
    steps, edges, state = graph.play_to(number), graph.edges_from(number), graph.states[number]
    if any(edge.target is not None for edge in edges):
        breach = Breach(ir.CAN_END, engine.phase(state).span, causes.Trap(len(trap)))
        return Finding(tuple(steps), breach)
    last = graph.step(number, 0) if edges else engine.choices(state)
    assert isinstance(last, Step)
    return _dead_end([*steps, last])


def _dead_end(steps: Sequence[Step]) -> Finding:
    last = steps[-1].fault or steps[-1].breaches[-1]
    assert isinstance(last.cause, causes.Stuck | causes.FaultCause)
    return Finding(tuple(steps), Breach(ir.CAN_END, last.span, causes.DeadEnd(last.cause)))


def report_traps(checker: Checker, graph: StateGraph, method: Method) -> None:
    for count, trap in enumerate(cycles.traps(graph)):
        if checker.statuses[ir.CAN_END].is_settled or (count and not checker.has_time):
            break
        if checker.is_new(finding := _way_into(checker, graph, trap)):
            if graph is not checker.graph and not finding.steps[-1].ends_play:
                with checker.spending(1, at_most=_SECONDS_TO_SHORTEN):
                    finding = _shortened(checker, finding, graph, trap)
            checker.found(finding, method)


def _shortened(checker: Checker, finding: Finding, graph: StateGraph, trap: Numbers) -> Finding:
    """A shorter play into this trap, or into another that is no larger."""
    engine, is_alike = checker.engine, checker.alike(finding)
    work = 2 * int((graph.starts[trap + 1] - graph.starts[trap]).sum()) + 2
    left = _STEPS_TO_SHORTEN
    phases = {engine.phase(graph.states[number]) for number in trap}

    def judge(play: Iterable[Step]) -> Finding | None:
        nonlocal left
        if left <= 0 or not checker.has_time:
            return None
        steps = [*play]
        if has_ended(engine, steps[-1]) or engine.phase(steps[-1].after) not in phases:
            return None
        onward = StateGraph(engine, steps).grown(work)
        left -= onward.steps_taken
        found = (_way_into(checker, onward, each) for each in cycles.traps(onward))
        return next((e for e in found if is_alike(e) and len(e.steps) <= len(steps)), None)

    return shrunk(engine, finding, judge)


def search_from(checker: Checker, opening: Sequence[Step], method: Method, steps: int) -> None:
    """Walks on from the end of a play, for so many `steps`."""
    if not checker.statuses[ir.CAN_END].is_settled:
        for _ in (graph := StateGraph(checker.engine, opening)).legs(steps):
            if graph.expanded and not checker.has_time:
                break
        report_traps(checker, graph, method)


def plays_against(checker: Checker, check: ir.Check) -> list[tuple[Method, tuple[Step, ...]]]:
    status = checker.statuses[check]
    shown = (each for each in (status.violation, status.excused) if each)
    return [(each[0], each[1].finding.steps) for each in shown]


def report_halts(checker: Checker) -> None:
    """A play that `never_stuck` or `faults` has found may be a trap as well."""
    for check in (ir.NEVER_STUCK, ir.FAULTS) if checker.unsettled("can_end") else ():
        for method, play in plays_against(checker, check):
            if not play[-1].ends_play:
                search_from(checker, play, method, STEPS_IN_A_TRAP)
            elif play[-1].kind not in ("halt", "start"):
                search_from(checker, play[:-1], method, STEPS_IN_A_TRAP)
            elif checker.is_new(finding := _dead_end(play)):
                checker.found(finding, method)
