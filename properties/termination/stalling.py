"""Searching for a way to keep play going, whatever chance does."""

from collections.abc import Sequence
from functools import partial
from operator import ne

from engines.chance import first_outcome
from engines.reference import Reference
from engines.steps import Move, State
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import TooMuchWork, Value, support
from engines.symbolic.smt.traversal import Substitution
from engines.symbolic.transitions import Transition
from properties.checker import Checker
from properties.graphs.sizes import branching
from properties.kernel.termination import luck
from properties.kernel.termination.endings import may_halt
from properties.kernel.termination.escapes import given
from properties.termination.proving import halts
from properties.verdicts import Finding
from rulespec import ir

Moves = dict[int, Move | None]

_MOVES_TRIED = 12


def by_policy(checker: Checker, lasso: Finding, steps: int) -> luck.Luck | None:
    """The players keep to the loop's own moves, or else to those that change the table least.

    It takes so many `steps` besides the loop's.
    """
    engine, cycle = checker.engine, lasso.steps[-lasso.loop :]
    if any(branching(step) > steps for step in cycle):
        return None
    moves = {step.before: step.move for step in cycle}
    usual = {(step.before[ir.PHASE_CELL], step.move) for step in cycle}

    def as_in_the_loop(state: State, legal: Sequence[Move | None]) -> Move | None:
        alike = (move for move in legal if (state[ir.PHASE_CELL], move) in usual)
        return moves[state] if state in moves else next(alike, legal[0])

    play = lasso.steps[: max(2, len(lasso.steps) - lasso.loop)]
    for choose in (as_in_the_loop, partial(_quietest, engine, play[-1].after)):
        timely = partial(_in_time, checker, choose)
        if found := luck.by_policy(engine, lasso.breach.check, play, timely, lasso.loop + steps):
            return found
    return None


def _in_time(
    checker: Checker, choose: luck.Policy, state: State, legal: Sequence[Move | None]
) -> Move | None:
    """A loop with no choice in it is followed to its end, however long."""
    if len(legal) > 1 and not checker.has_time:
        raise TooMuchWork
    return choose(state, legal)


def _quietest(
    engine: Reference, anchor: State, state: State, legal: Sequence[Move | None]
) -> Move | None:
    def noise(move: Move | None) -> tuple[bool, bool, int]:
        step = engine.step(state, move, first_outcome)
        is_last = step.ends_play or engine.is_over(step.after)
        return is_last, bool(step.outcomes), sum(map(ne, step.after, anchor))

    return min([*legal[:_MOVES_TRIED], legal[-1]], key=noise) if len(legal) > 1 else legal[0]


def by_induction(checker: Checker, lasso: Finding) -> luck.Luck | None:
    """With one move or any in each phase, what those moves leave alone stays as it is."""
    if may_halt(checker.game, proofs := halts(checker)):
        return None
    prover, check = checker.prover, lasso.breach.check
    made = {step.before[ir.PHASE_CELL]: step.move for step in lasso.steps[-lasso.loop :]}
    plain = {phase: move for phase, move in made.items() if not (move and move.arguments)}
    for moves in (made, _completed(prover.symbolic, plain, [*made])):
        steady = _steady(prover.symbolic, moves, lasso)
        closed = {phase: (steady, move) for phase, move in moves.items()}
        if not prover.prove(luck.staying(prover.induction, check, closed), 0):
            return luck.by_induction(prover.induction, check, lasso.steps, closed, proofs)
    return None


def _steps(symbolic: Symbolic, phase: int, move: Move | None) -> list[Transition]:
    return [e for e in symbolic.transitions(phase) if not move or e.action == move.action]


def _completed(symbolic: Symbolic, known: Moves, phases: list[int]) -> Moves:
    """In each other phase that play can reach, a move that is always legal and harmless, or any."""
    moves, over = dict(known), symbolic.game.over
    for phase in phases:
        harmless = (
            Move(each.action, ())
            for each in symbolic.transitions(phase)
            if each.action is not None and not each.arguments
            if each.legal == 1 and over not in each.exits
        )
        steps = _steps(symbolic, phase, moves.setdefault(phase, next(harmless, None)))
        phases += sorted({target for each in steps for target in each.exits} - {over, *phases})
    return moves


def _steady(symbolic: Symbolic, moves: Moves, lasso: Finding) -> Value:
    """That the cells which matter, and which those moves leave alone, are as in the loop."""
    terms, cells, changed = symbolic.terms, symbolic.cells, 0
    read = 0 if lasso.breach.check == ir.TERMINATES else cells.mask
    for phase, move in moves.items():
        for step in _steps(symbolic, phase, move):
            arguments = given(terms, step.arguments, move.arguments)[1] if move else {}
            made = Substitution(terms, arguments)
            read |= support(step.legal, *(made(each.when) for each in step.exits.values()))
            for target in moves.keys() & step.exits.keys():
                renaming = cells.renaming(step.exits[target].changes)
                changed |= support(*(old for old, new in renaming.items() if made(new) is not old))
    steady, state = terms.variables_in(read & cells.mask & ~changed), lasso.steps[-1].after
    return terms.all(*(terms.equal(e, cells.value_in(state, cells.addresses[e])) for e in steady))
