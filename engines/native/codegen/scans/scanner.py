"""The pass that puts scans in place of loops, wherever they cost less."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any, TypeVar

from engines.native.codegen.heuristics import MOST_UNROLLED_PASSES, fixed_passes
from engines.native.codegen.scans.folds import Folds
from engines.native.codegen.scans.layouts import steps_of
from engines.native.codegen.scans.masks import Unfit
from engines.native.codegen.scans.operations import Shared
from engines.native.codegen.scans.values import position, width
from engines.native.codegen.substitution import substituted
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, reads_state, rebuilt, slots_read, walk
from rulespec.ir.cost import work
from rulespec.ir.renaming import free_locals

T = TypeVar("T")

# Steps of `Lanes`, each of about 30 microseconds: for one try, and for a whole game.
_STEPS_A_TRY = 15_000
_STEPS_A_GAME = 50_000
_FEWEST_PASSES = 3
# A shorter loop of a fold is unrolled, which beats a branch for each bit of a mask.
_LONG_LOOP = MOST_UNROLLED_PASSES + 1
# A loop's `work` is its worst case, so a scan must be well under it, and cheap for each pass too.
_GAIN = 1.5
_WORK_A_PASS = 24
# Code that costs more is worth a copy for each of its constant arguments, or a look at all cells.
_COSTLY = 200
_MOST_COPIES = 8
_LONGEST_COPIED = 120
_MOST_PLACES = 128


class Scanner:
    def __init__(self) -> None:
        self._functions: dict[tuple[ir.Function, tuple[ir.Const | None, ...]], ir.Function] = {}
        self._steps, self._shared = _STEPS_A_GAME, Shared()
        self._folds = Folds(self._shared, self)
        self.finished: set[ir.Function] = set()

    def __call__(self, part: Any) -> Any:
        match part:
            case ir.Const() | ir.Local() | ir.Scan():
                return part
            case ir.Function():
                return self._function(part, ())
            case ir.Call():
                return self._call(part)
            case ir.Fold():
                return self._fold(part)
            case ir.Search():
                return self._flooded(part) or rebuilt(part, self)
            case ir.For() if ir.When(build.FALSE) in part.clauses[:1]:
                return replace(part, clauses=(), body=())
            case ir.For() if _is_a_search(part) and (copies := self._copies(part, work(part))):
                return replace(part, clauses=(), body=tuple(copies))
            case ir.If():
                then, otherwise = self(part.then), self(part.otherwise)
                return ir.If(part.span, self._everywhere(part.condition), then, otherwise)
        return rebuilt(part, self)

    def _tried(self, make: Callable[..., T], *parts: object) -> T | None:
        """A try may begin within another, for an argument of its scan."""
        before, given = self._shared.steps_left, min(self._steps, _STEPS_A_TRY)
        self._shared.steps_left = given
        try:
            return make(*parts)
        except Unfit:
            return None
        finally:
            self._steps -= given - self._shared.steps_left
            self._shared.steps_left = before

    def _function(self, function: ir.Function, fixed: tuple[ir.Const | None, ...]) -> ir.Function:
        if function in self.finished:
            return function
        if (function, fixed) not in self._functions:
            known = {p.slot: n for p, n in zip(function.parameters, fixed, strict=False) if n}
            value = self._everywhere(
                substituted(function.value, known) if known else function.value
            )
            self._functions[function, fixed] = replace(function, value=value)
            self.finished.add(self._functions[function, fixed])
        return self._functions[function, fixed]

    def _call(self, call: ir.Call) -> ir.Expr:
        function = self._function(call.function, ())
        fixed = tuple(each if isinstance(each, ir.Const) else None for each in call.arguments)
        if any(fixed) and work(function) > _COSTLY and self._steps > 0:
            self._steps -= sum(1 for _ in walk([call.function.value], into_calls=False))
            if 2 * work(copy := self._function(call.function, fixed)) < work(function):
                function = copy
        return replace(call, function=function, arguments=self(call.arguments))

    def _fold(self, fold: ir.Fold) -> ir.Expr:
        start = next((n for n, c in enumerate(fold.clauses) if isinstance(c, ir.Loop)), None)
        if start is None:
            return replace(fold, clauses=self(fold.clauses), value=self(fold.value))
        if start:
            loops = replace(fold, clauses=fold.clauses[start:])
            return replace(fold, clauses=self(fold.clauses[:start]), value=self._fold(loops))
        clauses = self.sifted(
            fold.clauses, fewest=_LONG_LOOP, may_stop=fold.op in ("any", "all", "first")
        )
        best: ir.Expr = replace(fold, clauses=clauses, value=self(fold.value))
        loops = _flattened(fold)
        found = None
        if build.most_passes(loops.clauses) >= _FEWEST_PASSES:
            found = self._tried(self._folds.scan, loops)
        if not (found and _is_cheap(found, loops.clauses)):
            found = self._unrolled(loops, work(best))
        return found if found and _GAIN * work(found) < work(best) else best

    def _unrolled(self, fold: ir.Fold, limit: int) -> ir.Expr | None:
        join = {"any": build.any_of, "all": build.all_of, "sum": build.total}.get(fold.op)
        terms = self._copies(fold, limit) if join else []
        return _bounded(join(terms), fold) if join and terms else None

    def _copies(self, whole: ir.Fold | ir.For, limit: int) -> list[Any]:
        """One for each pass of a short outer loop, if that halves the work, or else none.

        A loop over directions thus gives each inner one constants to shift by.
        """
        loop, copies = next(iter(whole.clauses), None), []
        passes = fixed_passes(loop) if isinstance(loop, ir.Loop) else 0
        if not (isinstance(loop, ir.Loop) and passes <= _MOST_COPIES and limit > passes * _COSTLY):
            return []
        inner = replace(whole, clauses=whole.clauses[1:])
        for value in range(loop.first.low, loop.first.low + passes):
            if self._steps <= 0:
                return []
            self._steps -= sum(1 for _ in walk([whole], into_calls=False))
            copies.append(self(substituted(inner, {loop.local.slot: build.const(value)})))
            if 2 * work(*copies) * passes > limit * len(copies):
                return []
        return copies

    def sifted(
        self, clauses: Sequence[ir.Clause], *, fewest: int = _FEWEST_PASSES, may_stop: bool
    ) -> tuple[ir.Clause, ...]:
        """As many as can be of the tests after each loop of `fewest` passes become one mask.

        If the loops `may_stop` before their last pass, no test that can fault does.
        """
        plain = [*map(self, clauses)]
        for start, loop in reversed(list(enumerate(clauses))):
            if not isinstance(loop, ir.Loop) or fixed_passes(loop) < fewest:
                continue
            bit = build.binary("-", loop.local, loop.first)
            for stop in _ends_of_tests(clauses, start):
                some = clauses[start:stop]
                scan = self._tried(self._folds.sieve, some, bit)
                if not scan or (may_stop and may_fault(scan)) or not _is_cheap(scan, some):
                    continue
                lets = [each for each in plain[start + 1 : stop] if isinstance(each, ir.Let)]
                if fixed_passes(loop) < _LONG_LOOP and _is_redone(lets, clauses[stop:]):
                    break
                if _GAIN * work(scan) < build.most_passes(some) * work(*plain[start + 1 : stop]):
                    plain[start + 1 : stop] = [ir.When(replace(scan, sifts=True)), *lets]
                    break
        return tuple(plain)

    def _flooded(self, search: ir.Search) -> ir.Search | None:
        """With a mask of the open places, a group grows by all its neighbours at once."""
        is_local = not any(isinstance(each, ir.Loop) for each in search.starts)
        if search.op not in ("connected", "group") or not steps_of(search.graph):
            return None
        if is_local and search.graph.places > _MOST_PLACES:
            return None
        clauses = search.item, ir.When(search.open)
        scan = self._tried(self._folds.sieve, clauses, search.item.local)
        if not scan or not _is_cheap(scan, clauses):
            return None
        starts, start = self._places(search.place, search.starts, search.start)
        goals, goal = self._places(search.place, search.goals, search.goal)
        is_open = replace(scan, sifts=True)
        return replace(search, open=is_open, starts=starts, start=start, goals=goals, goal=goal)

    def _places(
        self, every: ir.Loop, clauses: tuple[ir.Clause, ...], place: ir.Expr
    ) -> tuple[tuple[ir.Clause, ...], ir.Expr]:
        is_known = not any(reads_state(each) or may_fault(each) for each in (*clauses, place))
        are_many = is_known and build.most_passes(clauses) > 1
        if are_many and (scan := self._tried(self._folds.places, every, clauses, place)):
            return (every, ir.When(replace(scan, sifts=True))), every.local
        return self(clauses), self(place)

    def _everywhere(self, expr: ir.Expr) -> ir.Expr:
        """A costly test of one place may be cheaper made of every place at once, with no branch."""
        best: ir.Expr = self(expr)
        if (expr.low, expr.high) != (0, 1) or work(best) <= _COSTLY or not reads_state(expr):
            return best
        widest = sorted(free_locals([expr]).values(), key=width, reverse=True)[:2]
        for places in (widest[:1], *permutations(widest, 2)):
            loops = [
                ir.Loop(each, build.const(each.low), build.const(each.high)) for each in places
            ]
            if not 3 * _FEWEST_PASSES <= build.most_passes(loops) <= _MOST_PLACES:
                continue
            scan = self._tried(self._folds.sieve, [*loops, ir.When(expr)], position(places))
            if scan and not may_fault(scan) and work(scan) <= min(_COSTLY, work(best) / _GAIN):
                return scan
        return best


def _is_cheap(scan: ir.Expr, clauses: Sequence[ir.Clause]) -> bool:
    own = sum(
        each.routine.work for each in walk([scan], into_calls=False) if isinstance(each, ir.Scan)
    )
    return own <= _WORK_A_PASS * (2 + build.most_passes(clauses))


def _is_a_search(loop: ir.For) -> bool:
    """Whether it is short code around a costly fold that reads its local, and may repay copies."""
    own = {each.local.slot for each in loop.clauses[:1] if isinstance(each, ir.Loop)}
    parts = list(walk(loop.body, into_calls=False))
    folds = (each for each in parts if isinstance(each, ir.Fold | ir.Call))
    return len(parts) <= _LONGEST_COPIED and any(
        work(each) > _MOST_COPIES * _COSTLY and own & slots_read(each) for each in folds
    )


def _is_redone(lets: Sequence[ir.Let], later: Sequence[ir.Clause]) -> bool:
    """Whether the tests that a mask leaves over must work out again what cost it most."""
    read = slots_read(*later)
    return any(each.local.slot in read and work(each) > _WORK_A_PASS for each in lets)


def _ends_of_tests(clauses: Sequence[ir.Clause], start: int) -> list[int]:
    """Where each test ends, from the last before the next loop back to the first."""
    ends: list[int] = []
    for stop, clause in enumerate(clauses[start + 1 :], start + 2):
        if isinstance(clause, ir.Loop):
            break
        if isinstance(clause, ir.When):
            ends.insert(0, stop)
    return ends


def _flattened(fold: ir.Fold) -> ir.Fold:
    """`any(any(test for y in B) for x in A)` is one fold of two loops."""
    inner = fold.value
    if isinstance(inner, ir.Fold) and inner.op == fold.op and fold.op in ("any", "all", "sum"):
        return _flattened(replace(fold, clauses=fold.clauses + inner.clauses, value=inner.value))
    return fold


def _bounded(value: ir.Expr, like: ir.Expr) -> ir.Expr:
    is_inside = like.low <= value.low and value.high <= like.high
    return value if is_inside else ir.Clamped(like.low, like.high, value)
