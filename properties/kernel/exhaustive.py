"""Proofs by trying everything on the reference engine."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING

from engines.reference import Reference
from engines.steps import State
from engines.work import Budget
from properties.cases import CaseRun, run_case
from properties.kernel.proofs import Proof, excuses
from rulespec import ir

if TYPE_CHECKING:
    from properties.graphs.states import StateGraph


def are_excused(engine: Reference, check: ir.Check, states: Iterable[State]) -> bool:
    situations = excuses(engine.game, check)
    return all(any(engine.holds(each, state) for each in situations) for state in states)


def walk_proof(graph: "StateGraph", check: ir.Check) -> Proof | None:
    """For a check that one state or one step can violate."""
    engine, game, kind = graph.engine, graph.engine.game, ir.CHECK_KINDS[check.kind]
    if not (graph.is_complete and graph.is_from_start and engine.audits):
        return None
    if kind.is_audited:
        steps = (step for _, step in graph.breaching(check))
        broken = (step.before if kind.situation == "before" else step.after for step in steps)
    elif kind.condition:
        failures = (~graph.holds(kind.condition(game, check.subject))).nonzero()[0]
        broken = (graph.states[each] for each in failures.tolist())
    else:
        return None
    first = [*islice(broken, 1)]
    if not are_excused(engine, check, chain(first, broken)):
        return None
    detail = f"in all {len(graph.states):,} reachable states"
    return Proof(game, check, "exhaustive", detail, is_partial=bool(first))


def case_proof(engine: Reference, case: ir.Case, budget: Budget) -> tuple[CaseRun, Proof | None]:
    run = run_case(engine, case, budget)
    check, detail = ir.Check("case", case.name), "under every chance outcome"
    return run, Proof(engine.game, check, "exhaustive", detail) if run.complete else None
