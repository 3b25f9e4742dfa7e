"""Arranging a guard so that each test is made as seldom as it can be, with the same faults."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from rulespec import ir, limits
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, may_skip, slots_read
from rulespec.ir.cost import work
from rulespec.ir.renaming import Renaming

# Bounds the code that is made of defines that call one another many times over.
_MOST_OPENED_CALLS = 16
_SLIGHT_WORK = 20


@dataclass(frozen=True)
class Limits:
    """Where the ends of a handful's `loops` are worked out.

    If it `is_counted`, its selections may pass the limit on moves, so no test may come earlier.
    """

    loops: tuple[ir.Loop, ...]
    is_counted: bool


@dataclass(frozen=True)
class Selections:
    """The loops of a handful, as one."""

    limits: Limits


Part = ir.Clause | Limits | Selections


def split(action: ir.Action) -> list[ir.Clause]:
    """The guard, with a test for each side of an `and`, also where a define holds it."""
    slots, opened = count(action.procedure.slots), count()

    def conjuncts(test: ir.Expr) -> Iterator[ir.Expr]:
        match test:
            case ir.Binary(op="and"):
                yield from conjuncts(test.left)
                yield from conjuncts(test.right)
            case ir.Not(operand=ir.Binary(op="or", left=left, right=right)):
                yield from conjuncts(build.negation(left))
                yield from conjuncts(build.negation(right))
            case ir.Call(function=ir.Function(value=ir.Binary(op="and") as value)) if (
                _are_at_hand(test.arguments) and next(opened) < _MOST_OPENED_CALLS
            ):
                rename = Renaming(
                    lambda name, low, high: ir.Local(low, high, next(slots), name),
                    dict(enumerate(test.arguments)),
                )
                yield from conjuncts(rename(value))
            case _:
                yield test

    return [
        each
        for clause in action.guard
        for each in (
            map(ir.When, conjuncts(clause.condition)) if isinstance(clause, ir.When) else [clause]
        )
    ]


def _are_at_hand(arguments: Sequence[ir.Expr]) -> bool:
    return any(isinstance(each, ir.Local) for each in arguments) and all(
        isinstance(each, ir.Const | ir.Local | ir.Load) and not may_fault(each)
        for each in arguments
    )


def grouped(action: ir.Action, guard: Sequence[ir.Clause]) -> list[Part]:
    """With the loops of each handful together."""
    handfuls = {
        each.locals[-1].slot: len(each.locals) for each in action.parameters if each.handful
    }
    most = {each.local.slot: each for each in action.guard if isinstance(each, ir.Loop)}
    parts: list[Part] = []
    for clause in guard:
        parts.append(clause)
        if isinstance(clause, ir.Loop) and (kinds := handfuls.get(clause.local.slot)):
            loops = tuple(each for each in parts[-kinds:] if isinstance(each, ir.Loop))
            so_far = (loop for slot, loop in most.items() if slot <= clause.local.slot)
            ends = Limits(loops, build.most_passes(so_far) > limits.MOVES_PER_ACTION)
            parts[-kinds:] = ends, Selections(ends)
    return parts


def may_fault_midway(parts: Sequence[Part]) -> bool:
    """Whether a fault can come after some moves were counted."""
    begun = [isinstance(each, ir.Loop | Selections) for each in parts]
    return True in begun and any(map(faults, parts[begun.index(True) + 1 :]))


def faults(part: Part) -> bool:
    if isinstance(part, Limits):
        return any(map(may_fault, part.loops))
    return not isinstance(part, Selections) and may_fault(part)


def slots_set(part: Part) -> set[int]:
    if isinstance(part, Selections):
        return {each.local.slot for each in part.limits.loops}
    return {part.local.slot} if isinstance(part, ir.Loop | ir.Let) else set()


def hoisted(parts: Sequence[Part]) -> list[Part]:
    """Each test and `let` goes before the loops that it does not read, and a test before a
    far costlier one."""
    placed: list[Part] = []
    for part in parts:
        place = len(placed)
        if isinstance(part, ir.When | ir.Let):
            read, is_risky = slots_read(part), may_fault(part)
            for position, earlier in reversed(list(enumerate(placed))):
                if read & slots_set(earlier) or not _may_pass(part, is_risky, earlier):
                    break
                if not isinstance(earlier, ir.When | ir.Let) or _is_cheaper(part, earlier):
                    place = position
        placed.insert(place, part)
    return placed


def _is_cheaper(part: ir.When | ir.Let, earlier: ir.When | ir.Let) -> bool:
    return isinstance(part, ir.When) and work(earlier) > 2 * work(part) + _SLIGHT_WORK


def _may_pass(part: ir.When | ir.Let, is_risky: bool, earlier: Part) -> bool:
    """No fault may be hidden by a test, and none may be met that a test was hiding."""
    is_counted = isinstance(earlier, Limits) and earlier.is_counted
    if isinstance(part, ir.When) and (is_counted or faults(earlier)):
        return False
    is_skipped = not isinstance(earlier, Limits | Selections) and may_skip(earlier)
    return not (is_risky and (is_counted or is_skipped))


def needed(parts: Sequence[Part]) -> list[Part]:
    """Without each `let` that only the action's effect reads, and each test that always holds."""
    kept: list[Part] = []
    read: set[int] = set()
    for part in reversed(parts):
        is_idle = isinstance(part, ir.When) and not may_skip(part)
        is_idle |= isinstance(part, ir.Let) and part.local.slot not in read
        if faults(part) or not is_idle:
            kept.append(part)
            if not isinstance(part, Selections):
                read |= slots_read(*(part.loops if isinstance(part, Limits) else [part]))
    return kept[::-1]


def shared(
    clauses: Sequence[ir.Clause], outer: set[int]
) -> tuple[list[ir.Clause], list[ir.Clause]]:
    """Those first clauses that read none of the `outer` locals, and what is left to do after them.

    They may come from behind a `!=`, which rules out too little to be worth waiting for.
    """
    own: list[ir.Clause] = []
    left: list[ir.Clause] = []
    is_behind = False
    for position, clause in enumerate(clauses):
        if not (slots_read(clause) & outer or (is_behind and may_fault(clause))):
            own.append(clause)
            left += [clause] * isinstance(clause, ir.Let)
        elif isinstance(clause, ir.When) and _is_weak(clause.condition):
            left.append(clause)
            is_behind = True
        else:
            return own, [*left, *clauses[position:]]
    return own, left


def _is_weak(test: ir.Expr) -> bool:
    return isinstance(test, ir.Binary) and test.op == "!=" and not may_fault(test)
