"""Searching for a way to keep play going, whatever chance does."""

from collections.abc import Sequence
from functools import partial
from operator import ne

from engines.chance import first_outcome
from engines.reference import Reference
from engines.steps import Move, State
from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Substitution
from properties.checker import Checker
from properties.graphs.sizes import branching
from properties.kernel.termination import luck
from properties.kernel.termination.escapes import given
from properties.verdicts import Finding
from rulespec import ir

_STEPS_AROUND_A_LOOP = 2500
_MOVES_TRIED = 12


def by_policy(checker: Checker, lasso: Finding) -> luck.Luck | None:
    """The players keep to the loop's own moves, or else to those that change the table least."""
    engine, cycle = checker.engine, lasso.steps[-lasso.loop :]
    if any(branching(step) > _STEPS_AROUND_A_LOOP for step in cycle):
        return None
    moves = {step.before: step.move for step in cycle}
    usual = {(step.before[ir.PHASE_CELL], step.move) for step in cycle}

    def as_in_the_loop(state: State, legal: Sequence[Move | None]) -> Move | None:
        alike = (move for move in legal if (state[ir.PHASE_CELL], move) in usual)
        return moves[state] if state in moves else next(alike, legal[0])

    play = lasso.steps[: max(2, len(lasso.steps) - lasso.loop)]
    for choose in (as_in_the_loop, partial(_quietest, engine, play[-1].after)):
        most = lasso.loop + _STEPS_AROUND_A_LOOP
        if found := checker.has_time and luck.by_policy(
            engine, lasso.breach.check, play, choose, most
        ):
            return found
    return None


def _quietest(
    engine: Reference, anchor: State, state: State, legal: Sequence[Move | None]
) -> Move | None:
    def noise(move: Move | None) -> tuple[bool, bool, int]:
        step = engine.step(state, move, first_outcome)
        is_last = step.ends_play or engine.is_over(step.after)
        return is_last, bool(step.outcomes), sum(map(ne, step.after, anchor))

    return min([*legal[:_MOVES_TRIED], legal[-1]], key=noise) if len(legal) > 1 else legal[0]


def by_induction(checker: Checker, lasso: Finding) -> luck.Luck | None:
    """With one move for each of the loop's phases, what those moves leave alone stays as it is."""
    if not (faults := checker.statuses[ir.FAULTS].proof):
        return None
    prover, check, state = checker.prover, lasso.breach.check, lasso.steps[-1].after
    terms, cells = prover.terms, prover.symbolic.cells
    moves = {step.before[ir.PHASE_CELL]: step.move for step in lasso.steps[-lasso.loop :]}
    changed = read = 0
    for phase, move in moves.items():
        transition = prover.symbolic.transitions(phase)[move.action if move else 0]
        arguments = given(terms, transition.arguments, move.arguments if move else ())[1]
        made = Substitution(terms, arguments)
        read |= support(transition.legal, *(made(each.when) for each in transition.exits.values()))
        for target in moves.keys() & transition.exits.keys():
            renaming = cells.renaming(transition.exits[target].changes)
            changed |= support(*(old for old, new in renaming.items() if made(new) is not old))

    def as_now(cell: Term) -> Value:
        return terms.equal(cell, cells.value_in(state, cells.addresses[cell]))

    read = read if check == ir.TERMINATES else cells.mask
    steady = terms.all(*map(as_now, terms.variables_in(read & cells.mask & ~changed)))
    closed = {phase: (steady, move) for phase, move in moves.items()}
    if prover.prove(luck.staying(prover.induction, check, closed), 0):
        return None
    return luck.by_induction(prover.induction, check, lasso.steps, closed, faults)
