"""Upper bounds on what lowered code takes to run: how much work, and how deep a stack."""

from collections.abc import Iterable
from typing import NamedTuple, assert_never
from weakref import WeakKeyDictionary

from rulespec import ir
from rulespec.ir.analysis import Code, children, is_sieve
from rulespec.ir.build import most_passes
from rulespec.ir.searches import most_paths

# A clause takes an engine about a third of the stack that an operator or a block does.
_CLAUSES_A_LEVEL = 3


class Cost(NamedTuple):
    work: int
    depth: int


_of_callees: WeakKeyDictionary[ir.Function | ir.Procedure, Cost] = WeakKeyDictionary()


def cost(code: Code) -> Cost:
    match code:
        case ir.Const() | ir.Local():
            return Cost(1, 1)
        case ir.Function() | ir.Procedure():
            if code not in _of_callees:
                _of_callees[code] = _total(children(code))
            return _of_callees[code]
        case ir.Fold():
            steps, depth = of_series(code.clauses, [code.value])
        case ir.Search():
            steps, depth = _of_search(code)
        case ir.Scan():
            steps, depth = _total(children(code))
            steps += code.routine.work
        case ir.For():
            steps, depth = of_series(code.clauses, code.body)
        case ir.Roll():
            steps, depth = of_series(code.clauses, [*code.indices, code.value, code.weight])
        case ir.While():
            steps, depth = _total(children(code))
            steps *= code.limit
        case ir.Draw():
            steps, depth = _total(children(code))
            steps += max(0, min(code.amount.high, code.source.zone.largest_size))
        case (
            (ir.Binary() | ir.Load() | ir.Lookup() | ir.ZoneRef() | ir.Size() | ir.Count())
            | (ir.Piece() | ir.Marked() | ir.Not() | ir.Pick() | ir.Within() | ir.Checked())
            | (ir.Old() | ir.Call() | ir.Clamped() | ir.UncheckedPiece() | ir.Loop() | ir.Let())
            | (ir.When() | ir.Store() | ir.If() | ir.Run() | ir.Goto() | ir.Move() | ir.MoveRun())
            | (ir.Shuffle() | ir.Scalar() | ir.Handful() | ir.Reveal() | ir.Show() | ir.Say())
            | (ir.Ensure() | ir.Tally() | ir.Visit())
        ):
            steps, depth = _total(children(code))
        case _:
            assert_never(code)
    return Cost(steps + 1, depth + 1)


def _of_search(search: ir.Search) -> Cost:
    graph = search.graph
    parts = (
        of_series([search.item], [search.open, search.length]),
        of_series([search.place], [search.passable]),
        of_series(search.starts, [search.start]),
        of_series(search.goals, [search.goal]),
    )
    steps = most_paths(graph) if search.op == "longest_path" else 2 * len(graph.links)
    return Cost(steps + sum(each.work for each in parts), 1 + max(each.depth for each in parts))


def work(*parts: Code) -> int:
    return _total(parts).work


def _total(parts: Iterable[Code]) -> Cost:
    costs = list(map(cost, parts))
    return Cost(sum(each.work for each in costs), max((each.depth for each in costs), default=0))


def of_series(clauses: Iterable[ir.Clause], body: Iterable[Code]) -> Cost:
    steps, depth, passes, number = 0, 0, 1, 0
    before, outside = None, 1
    for number, clause in enumerate(clauses):
        own = cost(clause)
        steps += (outside if is_sieve(before, clause) else passes) * own.work
        before, outside = clause, passes
        depth = max(depth, own.depth + number // _CLAUSES_A_LEVEL)
        passes *= most_passes([clause])
    inside = _total(body)
    return Cost(steps + passes * inside.work, max(depth, inside.depth + number // _CLAUSES_A_LEVEL))
