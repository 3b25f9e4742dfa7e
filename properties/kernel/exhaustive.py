"""Proofs by trying everything on the reference engine."""

from collections.abc import Iterable

from engines.reference import Reference
from engines.steps import State
from engines.work import Budget
from properties.cases import CaseRun, run_case
from properties.graphs.states import StateGraph
from properties.kernel.proofs import Proof, excuses
from rulespec import ir


def are_excused(engine: Reference, check: ir.Check, states: Iterable[State]) -> bool:
    situations = excuses(engine.game, check)
    return all(any(engine.holds(each, state) for each in situations) for state in states)


def walk_proof(graph: StateGraph, check: ir.Check) -> Proof | None:
    """For a check that one state or one step can violate."""
    engine, game, kind = graph.engine, graph.engine.game, ir.CHECK_KINDS[check.kind]
    if not (graph.is_complete and graph.is_from_start and engine.audits):
        return None
    if kind.is_audited:
        steps = graph.breaches.get(check, ())
        broken = [before if kind.situation == "before" else after for before, after in steps]
    elif kind.condition:
        condition = kind.condition(game, check.subject)
        broken = [state for state in graph.states if not engine.holds(condition, state)]
    else:
        return None
    if not are_excused(engine, check, broken):
        return None
    detail = f"in all {len(graph.states):,} reachable states"
    return Proof(game, check, "exhaustive", detail, is_partial=bool(broken))


def case_proof(engine: Reference, case: ir.Case, budget: Budget) -> tuple[CaseRun, Proof | None]:
    run = run_case(engine, case, budget)
    check, detail = ir.Check("case", case.name), "under every chance outcome"
    return run, Proof(engine.game, check, "exhaustive", detail) if run.complete else None
