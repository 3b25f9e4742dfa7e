"""The proofs of `terminates` and `can_end`: by a ranking, by a walk, or from other proofs."""

from collections.abc import Sequence

import numpy as np

from engines.steps import Step
from properties.graphs import cycles
from properties.graphs.states import StateGraph
from properties.graphs.walkers.base import Mask, Numbers
from properties.kernel.proofs import Proof, excuses
from properties.kernel.termination.links import condition_of
from properties.kernel.termination.rankings import Ranking, Rankings
from rulespec import ir


def _is_whole(proof: Proof | None, game: ir.Game, check: ir.Check) -> bool:
    return bool(proof and proof.game is game and proof.check == check and not proof.is_partial)


def ranked(rankings: Rankings, ranking: Ranking, halts: Sequence[Proof] = ()) -> Proof | None:
    """`halts` are the proofs of `never_stuck` and `faults`, on which one of `can_end` rests."""
    game, check = rankings.induction.symbolic.game, ranking.check
    if (lemmas := rankings.lemmas(ranking)) is None:
        return None
    if check.kind == "terminates" and ranking.choice == "nothing":
        detail = f"by {ranking.words}"
        return Proof(game, check, "z3", detail, lemmas, is_partial=ranking.is_partial)
    if check != ir.CAN_END or ranking.is_partial or not _covers(game, halts, ir.NEVER_STUCK):
        return None
    if not any(_is_whole(each, game, ir.FAULTS) for each in halts):
        return None
    detail = f"since some move and outcome gains ground, by {ranking.words}"
    lemmas += (lemma for each in halts for lemma in each.lemmas)
    return Proof(game, check, "z3", detail, lemmas, is_partial=may_halt(game, halts))


def inferred(finite: Proof, check: ir.Check, halts: Sequence[Proof] = ()) -> Proof | None:
    """From the proof that every play is `finite`."""
    game, detail = finite.game, "since every play is finite"
    if not _is_whole(finite, game, ir.TERMINATES):
        return None
    if check.kind == "terminates":
        return Proof(game, check, finite.method, detail, finite.lemmas)
    if check != ir.CAN_END or not all(_covers(game, halts, e) for e in (ir.NEVER_STUCK, ir.FAULTS)):
        return None
    detail += ", and none gets stuck or meets a fault"
    lemmas = (lemma for each in (finite, *halts) for lemma in each.lemmas)
    return Proof(game, check, finite.method, detail, lemmas, is_partial=may_halt(game, halts))


def _covers(game: ir.Game, proofs: Sequence[Proof], check: ir.Check) -> bool:
    """Whether any violation of the check is one that a `known` excuses."""
    is_expected = any(known.check == check and not known.situation for known in game.knowns)
    return is_expected or any(each.game is game and each.check == check for each in proofs)


def may_halt(game: ir.Game, proofs: Sequence[Proof]) -> bool:
    return not all(any(_is_whole(p, game, c) for p in proofs) for c in (ir.NEVER_STUCK, ir.FAULTS))


def counted(graph: StateGraph, check: ir.Check) -> Mask:
    """The states that the check speaks of."""
    condition = condition_of(graph.engine.game, check)
    return graph.may_hold(condition) if condition else np.ones(len(graph.states), bool)


def walked(graph: StateGraph, check: ir.Check) -> Proof | None:
    game = graph.engine.game
    if not (graph.is_complete and graph.is_from_start and len(graph.states)):
        return None
    if check == ir.CAN_END:
        is_partial = bool(traps := cycles.traps(graph))
        if not all(_is_excused(graph, trap) for trap in traps):
            return None
    elif check.kind == "terminates":
        allowed = cycles.circling(graph, counted(graph, check))
        if is_partial := bool(allowed.any()):
            for situation in excuses(game, check):
                allowed &= ~graph.holds(situation)
            if cycles.circling(graph, allowed).any():
                return None
    else:
        return None
    detail = f"in all {len(graph.states):,} reachable states"
    return Proof(game, check, "exhaustive", detail, is_partial=is_partial)


def _is_excused(graph: StateGraph, trap: Numbers) -> bool:
    """A dead end is excused by the `known` of its halt or its fault, too."""
    engine, checks, first = graph.engine, [ir.CAN_END], int(trap[0])
    edges = graph.edges_from(first)
    if all(edge.target is None for edge in edges):
        last = graph.step(first, 0) if edges else engine.choices(graph.states[first])
        assert isinstance(last, Step)
        checks.append(ir.FAULTS if last.fault else ir.NEVER_STUCK)
    situations = (known.situation for known in engine.game.knowns if known.check in checks)
    return any(not each or graph.holds(each, trap).any() for each in situations)
