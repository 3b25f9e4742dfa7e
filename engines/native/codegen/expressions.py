"""Expressions as C. The cells are `c`, the play is `p`, and the local in slot N is `vN`.

A fault sets a flag and yields a harmless value, so the order of evaluation never shows.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import assert_never

from engines.native.codegen import heuristics
from engines.native.codegen.rewrites import Optimiser
from engines.native.codegen.searches import Search
from engines.native.codegen.unit import Unit, ensure_fits, listed, literal
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import is_sieve, may_skip, traits
from rulespec.ir.cost import work

_MACROS = {"==": "EQ", "!=": "NE", "<": "LT", "<=": "LE", "min": "least", "max": "most"}
_INT_LIMIT = 2**31 - 1


def local(of: ir.Local) -> str:
    return f"v{of.slot}".replace("-", "_")


def parameters(locals_: Sequence[ir.Local]) -> list[str]:
    return [f"num {local(each)}" for each in locals_]


class Expressions:
    def __init__(self, unit: Unit) -> None:
        self._unit, self.optimised = unit, Optimiser()
        self._functions: dict[ir.Function, str] = {}
        self._routines: dict[ir.Routine, str] = {}

    def call(self, function: ir.Function, arguments: Sequence[str] = ()) -> str:
        function = self.optimised(function)
        if function not in self._functions:
            body = f"return {self.value(function.value)};"
            name = self._functions[function] = self._unit.fresh("function")
            linkage = "INLINE" if work(function) <= heuristics.INLINED else "LOCAL"
            head = f"{linkage} {'bool' if function.family == ir.TRUTH else 'num'} {name}"
            self._unit.define(head, parameters(function.parameters), [body])
        return f"{self._functions[function]}({listed(('p', 'c', *arguments))})"

    def offset(self, array: ir.Array, at: Sequence[ir.Expr], start: int, width: int) -> str:
        """`start`, plus `width` for each instance before the one at `at`."""
        terms = []
        for index, type_, stride in zip(at, array.indices, array.strides, strict=True):
            step = stride * width
            if isinstance(index, ir.Const):
                start += (index.value - type_.low) * step
            else:
                above = f"({self.value(index)} - {literal(type_.low)})"
                terms.append(f"{above if type_.low else self.value(index)} * {step}")
        return " + ".join((str(start), *terms))

    def zone_start(self, of: ir.ZoneRef, skipped: int = 0) -> str:
        return self.offset(of.zone, of.indices, of.zone.base + skipped, of.zone.width)

    def value(self, expr: ir.Expr) -> str:
        """Safe to use as an operand without brackets."""
        ensure_fits(expr.low, expr.high)
        match expr:
            case ir.Const():
                return literal(expr.value)
            case ir.Local():
                return local(expr)
            case ir.Load(variable=variable):
                return f"c[{self.offset(variable, expr.indices, variable.base, 1)}]"
            case ir.Lookup(table=table):
                return f"{self._unit.table(table.values)}[{self.offset(table, expr.indices, 0, 1)}]"
            case ir.Size():
                return f"c[{self.zone_start(expr.of)}]"
            case ir.Count():
                return f"c[{self.zone_start(expr.of, ir.Zone.COUNTS)} + {self.value(expr.kind)}]"
            case ir.Piece():
                return self._in_slot(expr, expr.of.zone.slots_offset)
            case ir.Marked(of=ir.ZoneRef(zone)):
                marks = self._in_slot(expr, zone.marks_offset) if zone.has_marks else None
                marks = marks or f"({self._in_slot(expr, zone.slots_offset)} | -1)"
                return f"({marks} >> {self.value(expr.bit)} & 1)"
            case ir.Not():
                return f"(!{self.value(expr.operand)})"
            case ir.Binary():
                return self._binary(expr)
            case ir.Pick():
                return self._pick(expr)
            case ir.Within():
                return self._within(self.value(expr.value), expr.type)
            case ir.Checked():
                return self._checked(expr)
            case ir.UncheckedPiece():
                below = self.zone_start(expr.of, expr.of.zone.slots_offset - 1)
                slot = f"c[{below} + {self.value(expr.position)}]"
                is_noted = self._unit.features.foresees and expr.of.zone.has_marks
                return f"(*noted(p, &{slot}))" if is_noted else slot
            case ir.Clamped():
                return f"clamp({self.value(expr.value)}, {literal(expr.low)}, {literal(expr.high)})"
            case ir.Old():
                return f"({{ cell *c UNUSED = old.cells; {self.value(expr.value)}; }})"
            case ir.Fold():
                return self._fold(expr)
            case ir.Search():
                return Search(self._unit, expr, self.value, self.passes, self.sieve).text()
            case ir.Scan():
                return self._scan(expr)
            case ir.Call():
                return self.call(expr.function, [self.value(each) for each in expr.arguments])
        assert_never(expr)

    def _scan(self, scan: ir.Scan) -> str:
        if scan.bit is None:
            return self._routine(scan)
        filled, name = self._mask(scan)
        return f"({{ {filled} has_bit({name}, {self.value(scan.bit)}); }})"

    def _mask(self, scan: ir.Scan) -> tuple[str, str]:
        name = self._unit.fresh("mask")
        return f"Bits {name}[{scan.routine.words}]; {self._routine(scan, name)};", name

    def _routine(self, scan: ir.Scan, *mask: str) -> str:
        routine = scan.routine
        if routine not in self._routines:
            name = self._routines[routine] = self._unit.fresh("scan")
            linkage = "INLINE" if routine.work <= heuristics.INLINED else "LOCAL"
            taken = [
                *(f"const cell *at{n}" for n in range(len(scan.cells))),
                *(f"num a{n}" for n in range(len(scan.arguments))),
                *["Bits *mask"] * len(mask),
            ]
            self._unit.define(
                f"{linkage} {'void' if mask else 'num'} {name}", taken, [routine.body]
            )
        given = *(f"&{self.value(each)}" for each in scan.cells), *map(self.value, scan.arguments)
        return f"{self._routines[routine]}({listed(('p', 'c', *given, *mask))})"

    def _in_slot(self, expr: ir.Piece | ir.Marked, offset: int) -> str:
        return f"piece(p, c + {self.zone_start(expr.of)}, {offset}, {self.value(expr.position)})"

    def _binary(self, expr: ir.Binary) -> str:
        sides = expr.left, expr.right
        if expr.op in ("==", "!=", "<", "<="):
            # A comparison gives 0 or 1 whatever it is given.
            left, right = (self.value(e.value if isinstance(e, ir.Clamped) else e) for e in sides)
        else:
            left, right = map(self.value, sides)
        if expr.op in _MACROS:
            return f"{_MACROS[expr.op]}({left}, {right})"
        if expr.op in ("and", "or") and heuristics.is_cheap(expr.right):
            return f"{'both' if expr.op == 'and' else 'either'}({left}, {right})"
        if expr.op in ("and", "or"):
            return f"({left} {'&&' if expr.op == 'and' else '||'} {right})"
        if expr.op == "bit":
            return f"((num){left} >> {right} & 1)"
        if expr.op in ("+", "-", "*"):
            fits_int = max(-expr.low, expr.high) <= _INT_LIMIT
            return f"({'' if fits_int else '(num)'}{left} {expr.op} {right})"
        if expr.left.low >= 0 and expr.right.low > 0:
            type_ = f"uint{32 if max(expr.left.high, expr.right.high) <= _INT_LIMIT else 64}_t"
            return f"(num)(({type_}){left} {expr.op[0]} ({type_}){right})"
        name = "quotient" if expr.op == "//" else "modulo"
        return f"{name}(p, {left}, {right}, {literal(expr.low)})"

    def _pick(self, expr: ir.Pick) -> str:
        index = self.value(expr.index)
        if len(expr.options) > 2 and all(isinstance(each, ir.Const) for each in expr.options):
            return f"{self._unit.table([option.low for option in expr.options])}[(num){index}]"
        first, *others = (self.value(option) for option in expr.options)
        if len(others) == 1 and heuristics.is_cheap_to_blend(expr):
            at_hand = all(isinstance(each, ir.Const | ir.Local) for each in expr.options)
            return f"{'choose' if at_hand else 'blend'}({index}, {others[0]}, {first})"
        if len(others) == 1:
            return f"(NE({index}, 0) ? {others[0]} : {first})"
        result = self._unit.fresh("picked")
        cases = "".join(f"case {n}: {result} = {text}; break; " for n, text in enumerate(others, 1))
        switch = f"switch ((num){index}) {{ {cases}default: {result} = {first}; }}"
        return f"({{ num {result}; {switch} {result}; }})"

    def _within(self, value: str, type_: ir.Type) -> str:
        ends = f"{literal(type_.low)}, {literal(type_.high)}"
        if type_.members is None:
            return f"within({value}, {ends})"
        is_member = [int(each in type_) for each in range(type_.low, type_.high + 1)]
        return f"among({value}, {ends}, {self._unit.table(is_member)})"

    def _checked(self, expr: ir.Checked) -> str:
        value, type_, low = self.value(expr.value), expr.type, literal(expr.low)
        if type_.members is None:
            return f"checked(p, {value}, {low}, {literal(expr.high)})"
        held = self._unit.fresh("held")
        return (
            f"({{ num {held} = {value}; {self._within(held, type_)} ? {held} : fail(p, {low}); }})"
        )

    def passes(
        self, clauses: Sequence[ir.Clause], body: str, cost: int, budget: int = heuristics.UNROLLED
    ) -> str:
        """A block that runs `body`, which has that `cost`, once for each pass."""
        for position, clause in reversed(list(enumerate(clauses))):
            before, after = (None, *clauses)[position], (*clauses, None)[position + 1]
            if is_sieve(before, clause):
                continue
            if isinstance(clause, ir.Loop) and (sieve := self.sieve(clause, after)):
                filled, mask, words = sieve
                head = f"for (num word = 0, bit; (bit = take_bit({mask}, {words}, &word)) >= 0;)"
                named = f"num {local(clause.local)} UNUSED = bit + {self.value(clause.first)};"
                body = f"{filled}\n{head} {{\n{named}\n{body}\n}}"
            elif isinstance(clause, ir.When):
                body = f"if ({self.value(clause.condition)}) {{\n{body}\n}}"
            elif isinstance(clause, ir.Let):
                body = f"num {local(clause.local)} UNUSED = {self.value(clause.value)};\n{body}"
            else:
                name, times = local(clause.local), heuristics.unrolled_passes(clause, cost, budget)
                ends = f"{name} = {self.value(clause.first)}, last = {self.value(clause.last)}"
                loop = f"for (num {ends}; {name} <= last; {name}++)"
                head = f"UNROLL({times}) {loop} if (always())" if times > 1 else loop
                body = f"{head} {{\n{body}\n}}"
            cost = work(clause) + build.most_passes([clause]) * cost
        return f"{{\n{body}\n}}"

    def sieve(self, loop: ir.Loop, test: ir.Clause | None) -> tuple[str, str, int] | None:
        """If `test` is a mask of the loop's passes: C that fills it, its name, and its words."""
        if not is_sieve(loop, test):
            return None
        assert isinstance(test, ir.When) and isinstance(test.condition, ir.Scan)
        return *self._mask(test.condition), test.condition.routine.words

    def all_hold(self, tests: Sequence[ir.Expr]) -> str:
        """Every one is worked out."""
        return reduce(lambda a, b: f"both({a}, {b})", map(self.value, tests)) if tests else "1"

    def _fold(self, fold: ir.Fold) -> str:
        cost = 1 + work(fold.value)
        if fold.op in ("any", "all", "first") and not heuristics.is_cheap_to_finish(fold):
            return self._search(fold, cost)
        result, low, high = self._unit.fresh("r"), literal(fold.low), literal(fold.high)
        # Nothing lies beyond the bounds, so a fold of nothing fails its check.
        above, below = f"((num){high} + 1)", f"((num){low} - 1)"
        neutral = {"sum": "0", "any": "0", "all": "1", "max": below}.get(fold.op, above)
        may_be_empty = traits(fold).faults
        if (default := _default_of(fold)) is not None:
            fold, neutral = _as_filter(fold), literal(default)
        clauses, tests = heuristics.without_branches(fold.clauses, fold.value)
        holds, value = self.all_hold(tests), self.value(fold.value)
        combined = {
            "sum": f"{result} + blend({holds}, {value}, 0)",
            "any": f"either({result}, both({holds}, {value}))",
            "all": f"both({result}, either(!{holds}, {value}))",
            "min": f"least({result}, blend({holds}, {value}, {above}))",
            "max": f"most({result}, blend({holds}, {value}, {below}))",
            "first": f"blend(both({holds}, {result} == {above}), {value}, {result})",
        }[fold.op]
        if fold.op == "max" and _counts_up_to(fold.clauses, fold.value):
            combined = f"opaque(choose({holds}, {value}, {result}))"
        cost += work(*tests)
        passes = self.passes(clauses, f"{result} = {combined};", cost)
        settled = f"checked(p, {result}, {low}, {high})" if may_be_empty else result
        type_ = "bool" if fold.op in ("any", "all") else "num"
        return f"({{ {type_} {result} = {neutral}; {passes} {settled}; }})"

    def _search(self, fold: ir.Fold, cost: int) -> str:
        """A fold that stops once its result is known."""
        result, done = self._unit.fresh("r"), self._unit.fresh("done")
        value = self.value(fold.value)
        each, otherwise = {
            "any": (f"if ({value}) {{ {result} = 1; goto {done}; }}", "0"),
            "all": (f"if (!{value}) {{ {result} = 0; goto {done}; }}", "1"),
            "first": (f"{result} = {value}; goto {done};", f"fail(p, {literal(fold.low)})"),
        }[fold.op]
        passes = self.passes(fold.clauses, each, cost)
        ending = f"{result} = {otherwise}; {done}:; {result};"
        return f"({{ __label__ {done}; num {result}; {passes} {ending} }})"


def _counts_up_to(clauses: Sequence[ir.Clause], value: ir.Expr) -> bool:
    """Whether `value` rises from pass to pass, so that the last is the greatest."""
    return [each.local for each in clauses if isinstance(each, ir.Loop)] == [value]


def _default_of(fold: ir.Fold) -> int | None:
    """The 0 of `max(n if test else 0 for n in 1..9)`, which asks for the last `n` that passes."""
    match fold:
        case (
            ir.Fold(op="max", value=ir.Pick(options=(ir.Const(low=default), found)))
            | ir.Fold(op="max", value=ir.Pick(options=(found, ir.Const(low=default))))
        ):
            is_least = default <= found.low and not any(map(may_skip, fold.clauses))
            return default if is_least and _counts_up_to(fold.clauses, found) else None
    return None


def _as_filter(fold: ir.Fold) -> ir.Fold:
    assert isinstance(fold.value, ir.Pick)
    test, (otherwise, then) = fold.value.index, fold.value.options
    if not isinstance(otherwise, ir.Const):
        test, then = build.negation(test), otherwise
    return replace(fold, clauses=(*fold.clauses, ir.When(test)), value=then)
