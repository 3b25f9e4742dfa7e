"""What the questions of a spec read, so that `faults` can cover them. No play depends on it."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulespec.ir import build
from rulespec.ir import expressions as ir
from rulespec.ir.analysis import may_fault, rebuilt
from rulespec.ir.boards import Board
from rulespec.ir.game import CHECK_KINDS, Game
from rulespec.ir.types import NUMBER, Type


def state_probes(game: Game) -> list[ir.Function]:
    """Each faults in just the states in which one question is read and faults."""
    return [*question_probes(game), *claim_probes(game)]


def question_probes(game: Game) -> list[ir.Function]:
    return [*filter(may_fault, _question_probes(game))]


def claim_probes(game: Game) -> list[ir.Function]:
    claims = filter(None, (strategy.claim for strategy in game.strategies))
    pairs = ((each.start, _probe(each.goal, build.call(each.start, ()))) for each in claims)
    return [probe for pair in pairs for probe in pair if may_fault(probe)]


def move_probes(game: Game, phase: int, action: int) -> list[ir.Function]:
    """The `only if` tests that may fault. They are read for each legal move of the action."""
    tests = (strategy.tests.get((phase, action)) for strategy in game.strategies)
    return [test for test in tests if test and may_fault(test)]


def may_fault_in_strategies(game: Game) -> bool:
    tests = (test for strategy in game.strategies for test in strategy.tests.values())
    return any(map(may_fault, tests)) or bool(claim_probes(game))


def _question_probes(game: Game) -> Iterator[ir.Function]:
    phase = build.load(game.variables[0])
    is_over = build.binary("==", phase, build.const(game.over))
    goes_on = build.negation(is_over)
    has_actor = build.pick(phase, [*(build.const(bool(p.actor)) for p in game.phases), build.FALSE])
    yield from (_probe(ending, goes_on) for ending in game.endings)
    yield from (test for each in game.possibilities for test in (each.goal, each.binds))
    yield from (_probe(secret.condition, goes_on) for secret in game.secrets if secret.condition)
    yield from (_probe(metric.value, is_over) for metric in game.metrics if metric.value)
    yield from (edge.condition for edge in game.edges if edge.condition)
    for known in game.knowns:
        where = CHECK_KINDS[known.check.kind].situation
        if known.situation and where == "after":
            yield known.situation
        elif known.situation:
            yield _probe(known.situation, has_actor if where == "to_act" else goes_on)
    for board in game.boards:
        yield from _picture_probes(board)


def _picture_probes(board: Board) -> Iterator[ir.Function]:
    cells = board.family.type
    cell = ir.Local(cells.low, cells.high, 0, "cell")
    loop = ir.Loop(cell, build.const(cells.low), build.const(cells.high))
    is_blank: ir.Expr = build.TRUE
    for glyph in board.picture:
        if _may_fault_unguarded(glyph.shows.value):
            yield _probe(glyph.shows, is_blank, [loop])
        is_blank = build.binary("and", is_blank, build.negation(build.call(glyph.shows, [cell])))


def _may_fault_unguarded(test: ir.Expr) -> bool:
    """It sees through `c in Door and locked[c]`, since a picture is dear to read in every state."""
    match test:
        case ir.Call(function=function, arguments=arguments):
            return any(map(may_fault, arguments)) or _may_fault_unguarded(function.value)
        case ir.Binary(op="and", left=ir.Within(value=ir.Local() as cell, type=type_), right=rest):
            return may_fault(_unchecked(rest, cell, type_))
    return may_fault(test)


def _unchecked(code: Any, value: ir.Expr, type_: Type) -> Any:
    if isinstance(code, ir.Checked) and (code.value, code.type) == (value, type_):
        return value
    return rebuilt(code, lambda part: _unchecked(part, value, type_))


def _probe(question: ir.Function, where: ir.Expr, loops: Sequence[ir.Loop] = ()) -> ir.Function:
    value = build.conditional(where, build.call(question, [n.local for n in loops]), build.ZERO)
    if loops:
        value = build.fold("sum", loops, value, question.span)
    return ir.Function(question.name, (), len(loops), value, NUMBER, question.span)
