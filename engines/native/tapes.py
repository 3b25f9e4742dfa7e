"""Tapes: a play's moves and chance outcomes as numbers, as runtime/tapes.h has them."""

from collections.abc import Iterator, Sequence

from engines.native.codegen.moves import numbered_actions
from engines.native.codegen.unit import families_of
from engines.steps import Move, Step
from rulespec import ir

_MOVE, _OUTCOME = range(2)


def items_on(game: ir.Game, tape: Sequence[int]) -> Iterator[Move | int]:
    actions, at = numbered_actions(game), 0
    while at < len(tape):
        sort, _, value = tape[at : at + 3]
        at += 3
        if sort == _MOVE:
            _, number, action = actions[value]
            arguments = tuple(tape[at : at + len(action.procedure.parameters)])
            at += len(arguments)
            yield Move(number, arguments)
        else:
            yield value


def tape_of(game: ir.Game, steps: Sequence[Step]) -> Iterator[int]:
    numbers = {(phase, number): n for n, (phase, number, _) in enumerate(numbered_actions(game))}
    families = families_of(game)
    for step in steps:
        if step.move and step.actor is not None:
            action = numbers[step.before[ir.PHASE_CELL], step.move.action]
            yield from (_MOVE, step.actor, action, *step.move.arguments)
        for odds, value in step.outcomes:
            yield from (_OUTCOME, families.index(odds.family), value)
