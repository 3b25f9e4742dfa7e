"""What an entry that has no true `answer` is answered by: a value, or what its branch does."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Literal, NamedTuple

from engines.expressions import Expressions, new_frame
from engines.facts import Shown
from engines.steps import Fault, State
from properties.cases import CaseRun
from rulespec import ir
from rulespec.ir.analysis import reads_state, walk
from variants.faqs.effects.folding import conjuncts


class Value(NamedTuple):
    """What a define, a variable or the size of a zone comes to, `at` its arguments."""

    kind: Literal["define", "var", "zone"]
    name: str
    at: tuple[Shown, ...]
    number: int


class Act(NamedTuple):
    """A draw from the first of `zones`, a move of all from it to the second, or the end."""

    kind: Literal["draw", "move_all", "end"]
    zones: tuple[str, ...] = ()


def deciding_values(case: ir.Case, run: CaseRun) -> tuple[Value, ...]:
    """The numbers that it expects after its last move; if it fails there, those that now differ."""
    closing = takewhile(lambda n: not (isinstance(n, ir.Attempt) and n.legal), case.script[::-1])
    tests = [each for each in closing if isinstance(each, ir.Expectation)][::-1]
    if not run.steps or (run.failure and run.failure.span not in [each.span for each in tests]):
        return ()
    found = list[Value]()
    for each in tests:
        with suppress(Fault):
            found += _values(each.condition, run.steps[-1].after, is_outdated=bool(run.failure))
    return tuple(found)


def _values(test: ir.Function, state: State, *, is_outdated: bool) -> Iterator[Value]:
    def value(expr: ir.Expr) -> int:
        return Expressions().value(expr)(state, new_frame(test.slots))

    for each in conjuncts(test.value):
        if isinstance(each, ir.Binary) and each.op == "==" and not (is_outdated and value(each)):
            read = [side for side in (each.left, each.right) if reads_state(side)]
            if len(read) == 1 and (named := _named(read[0])):
                kind, name, families, at = named
                if all(families):
                    shown = (Shown.one(f, value(n)) for f, n in zip(families, at, strict=True) if f)
                    yield Value(kind, name, tuple(shown), value(read[0]))


def _named(
    expr: ir.Expr,
) -> (
    tuple[Literal["define", "var", "zone"], str, list[ir.Family | None], tuple[ir.Expr, ...]] | None
):
    match expr:
        case ir.Call(function=define) if define.family == ir.NUMBER:
            read = (n for n in walk([define.value], into_calls=False) if isinstance(n, ir.Local))
            known = {each.slot: each.family for each in read if each.family}
            families = [known.get(each.slot) for each in define.parameters]
            return "define", define.name, families, expr.arguments
        case ir.Load(variable=variable) if variable.type.family == ir.NUMBER:
            return "var", variable.name, [each.family for each in variable.indices], expr.indices
        case ir.Size(of=of):
            return "zone", of.zone.name, [each.family for each in of.zone.indices], of.indices
    return None


def acts(game: ir.Game, block: ir.Block) -> tuple[Act, ...]:
    """All that the block does, or nothing if any of it is harder to tell."""
    found = []
    for statement in block:
        match statement:
            case ir.Visit() | ir.Say() | ir.Tally() | ir.Let() | ir.Ensure():
                continue
            case ir.Draw():
                found.append(Act("draw", (statement.source.zone.name,)))
            case ir.For(
                clauses=(ir.Loop(), ir.Let(value=ir.Count()), ir.When()),
                body=(ir.Move(source=source, target=target) as move,),
            ) if source and target and statement.span == move.span:
                found.append(Act("move_all", (source.zone.name, target.zone.name)))
            case ir.Goto(phase=ir.Const(low=phase)) if phase == game.over:
                found.append(Act("end"))
            case _:
                return ()
    return tuple(found)
