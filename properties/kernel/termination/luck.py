"""Whether endless play needs luck.

It does not if play can reach a closed set: states in each of which some move has all its outcomes
inside. With no such set, play stops with probability 1 whatever the players do.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from engines.chance import insisting
from engines.reference import Reference
from engines.steps import Move, State, Step
from engines.symbolic.smt.terms import Value
from engines.symbolic.smt.traversal import Evaluator, Substitution
from engines.work import Allowance
from properties.graphs.cycles import strong_components
from properties.graphs.states import StateGraph
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation
from properties.kernel.proofs import Proof
from properties.kernel.termination.endings import counted, may_halt
from properties.kernel.termination.escapes import given
from properties.kernel.termination.links import condition_of, of_the_state, scope
from properties.kernel.termination.rankings import Ranking, Rankings
from rulespec import ir

# For each phase of a closed set: the test that a state is in it, and the move to make there, or
# None if any will do.
Closed = Mapping[int, tuple[Value, Move | None]]
Policy = Callable[[State, Sequence[Move | None]], Move | None]


class Luck(NamedTuple):
    """The `proof` is of no check of the spec's, so that it can stand for no verdict."""

    is_needed: bool
    proof: Proof


def about(check: ir.Check) -> ir.Check:
    return ir.Check("needs_luck", check.subject)


def by_ranking(rankings: Rankings, ranking: Ranking) -> Luck | None:
    game, check = rankings.induction.symbolic.game, ranking.check
    if ranking.choice == "moves" or ranking.is_partial:
        return None
    if (lemmas := rankings.lemmas(ranking)) is None:
        return None
    return Luck(True, Proof(game, about(check), "z3", f"by {ranking.words}", lemmas))


def by_walk(graph: StateGraph, check: ir.Check, allowance: Allowance) -> Luck | None:
    """It drops each move with an outcome that lies on no cycle, until there is none."""
    if not (graph.is_from_start and graph.expanded):
        return None
    sources, targets, options = graph.sources, graph.targets, graph.options
    is_dropped = np.zeros(len(options), bool)
    leaves = (targets < 0) | ~counted(graph, check)[sources]
    while allowance.left:
        is_dropped[options[leaves]] = True
        kept = ~is_dropped[options]
        sources, targets, options = sources[kept], targets[kept], options[kept]
        labels = strong_components(sources, targets, len(graph.states))
        if not (leaves := labels[sources] != labels[targets]).any():
            proof = Proof(graph.engine.game, about(check), "exhaustive", "by a walk")
            return Luck(not len(sources), proof) if len(sources) or graph.is_complete else None
    return None


def by_policy(
    engine: Reference,
    check: ir.Check,
    play: Sequence[Step],
    choose: Policy,
    most_steps: int,
) -> Luck | None:
    """Whether the states that those choices lead to, from the end of the play, are closed."""
    first = play[-1].after
    condition, seen = condition_of(engine.game, check), {first}
    for state in (waiting := [first]):
        legal = engine.options(state)
        if isinstance(legal, Step) or not legal or (move := choose(state, legal)) not in legal:
            return None
        if condition and not engine.may_hold(condition, state):
            return None
        for _, step in islice(engine.outcomes(state, move), most_steps + 1):
            if step.fault or (most_steps := most_steps - 1) < 0:
                return None
            waiting += [step.after] * (step.after not in seen)
            seen.add(step.after)
    if _reached(engine, play) != first:
        return None
    return Luck(False, Proof(engine.game, about(check), "exhaustive", "by a way to play"))


def staying(induction: Induction, check: ir.Check, closed: Closed) -> Goal:
    """Each phase's move is legal, and leads back into the set."""
    terms, goal, counts = induction.terms, Goal(), scope(induction, check, [])
    tests = {p: terms.all(counts[p], of_the_state(induction, e[0])) for p, e in closed.items()}
    for phase, (_, move) in closed.items():
        transitions = induction.symbolic.transitions(phase)
        for step in [transitions[move.action]] if move else transitions:
            fits, arguments = given(terms, step.arguments, move.arguments) if move else (1, {})
            strays = [
                terms.all(when, terms.negate(induction.after(step, to)(tests.get(to, 0))))
                for to, (when, _) in step.exits.items()
            ]
            read = Substitution(terms, arguments)
            is_illegal = terms.negate(terms.all(fits, read(step.legal))) if move else 0
            premises = [*map(read, step.premises)]
            goal.obligations += [
                Obligation(phase, terms.all(tests[phase], is_illegal)),
                Obligation(phase, terms.all(tests[phase], read(terms.any(*strays))), premises),
            ]
    return goal


def by_induction(
    induction: Induction,
    check: ir.Check,
    play: Sequence[Step],
    closed: Closed,
    halts: Sequence[Proof],
) -> Luck | None:
    """The play must end inside the set. `halts` are the proofs of `never_stuck` and `faults`."""
    game, cells = induction.symbolic.game, induction.symbolic.cells
    state = _reached(Reference(game), play)
    if not (state and state[ir.PHASE_CELL] in closed) or may_halt(game, halts):
        return None
    phase = state[ir.PHASE_CELL]
    value = Evaluator(lambda unknown: cells.value_in(state, cells.addresses[unknown]))
    tests = scope(induction, check, [])[phase], of_the_state(induction, closed[phase][0])
    lemmas = induction.lemmas(staying(induction, check, closed))
    if lemmas is None or not all(map(value, tests)):
        return None
    lemmas += (lemma for each in halts for lemma in each.lemmas)
    return Luck(False, Proof(game, about(check), "z3", "by a way to play", lemmas))


def _reached(engine: Reference, play: Sequence[Step]) -> State | None:
    """Where its moves and outcomes lead, if they are legal. It takes a step at least."""
    step = engine.start()
    for each in play[1:]:
        legal = [] if step.fault else engine.options(step.after)
        if isinstance(legal, Step) or each.move not in legal:
            return None
        step = engine.step(step.after, each.move, insisting(each.outcome_values))
    return None if step.fault or len(play) < 2 else step.after
