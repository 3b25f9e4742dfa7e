"""Expressions as C. The cells are `c`, the play is `p`, and the local in slot N is `vN`.

A fault sets a flag and yields a harmless value, so the order of evaluation never shows.
"""

from collections.abc import Sequence

from engines.native.unit import Unit, ensure_fits, listed, literal
from rulespec import ir

_MACROS = {"==": "EQ", "!=": "NE", "<": "LT", "<=": "LE", "min": "least", "max": "most"}
_INT_LIMIT = 2**31 - 1


def local(of: ir.Local) -> str:
    return f"v{of.slot}"


def parameters(locals_: Sequence[ir.Local]) -> list[str]:
    return [f"num {local(each)}" for each in locals_]


class Expressions:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._functions: dict[ir.Function, str] = {}

    def call(self, function: ir.Function, arguments: Sequence[str] = ()) -> str:
        if function not in self._functions:
            body = f"return {self.value(function.value)};"
            name = self._functions[function] = self._unit.fresh("function")
            head = f"static inline UNUSED num {name}"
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
            case ir.Old():
                return f"({{ cell *c UNUSED = old.cells; {self.value(expr.value)}; }})"
            case ir.Fold():
                return self._fold(expr)
            case ir.Call():
                return self.call(expr.function, [self.value(each) for each in expr.arguments])
        raise AssertionError(expr)

    def _in_slot(self, expr: ir.Piece | ir.Marked, offset: int) -> str:
        return f"piece(p, c + {self.zone_start(expr.of)}, {offset}, {self.value(expr.position)})"

    def _binary(self, expr: ir.Binary) -> str:
        left, right = self.value(expr.left), self.value(expr.right)
        if expr.op in _MACROS:
            return f"{_MACROS[expr.op]}({left}, {right})"
        if expr.op in ("and", "or"):
            return f"({left} {'&&' if expr.op == 'and' else '||'} {right})"
        if expr.op in ("+", "-", "*"):
            fits_int = max(-expr.low, expr.high) <= _INT_LIMIT
            return f"({'' if fits_int else '(num)'}{left} {expr.op} {right})"
        if expr.left.low >= 0 and expr.right.low > 0:
            return f"(num)((uint64_t){left} {expr.op[0]} (uint64_t){right})"
        name = "quotient" if expr.op == "//" else "modulo"
        return f"{name}(p, {left}, {right}, {literal(expr.low)})"

    def _pick(self, expr: ir.Pick) -> str:
        index = self.value(expr.index)
        if all(isinstance(option, ir.Const) for option in expr.options):
            return f"{self._unit.table([option.low for option in expr.options])}[(num){index}]"
        first, *others = (self.value(option) for option in expr.options)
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

    def passes(self, clauses: Sequence[ir.Clause], body: str) -> str:
        """A block that runs `body` once for each pass."""
        for clause in reversed(clauses):
            if isinstance(clause, ir.When):
                body = f"if ({self.value(clause.condition)}) {{\n{body}\n}}"
                continue
            name = local(clause.local)
            if isinstance(clause, ir.Let):
                body = f"num {name} UNUSED = {self.value(clause.value)};\n{body}"
                continue
            ends = f"{name} = {self.value(clause.first)}, last_{name} = {self.value(clause.last)}"
            body = f"for (num {ends}; {name} <= last_{name}; {name}++) {{\n{body}\n}}"
        return f"{{\n{body}\n}}"

    def _fold(self, fold: ir.Fold) -> str:
        value, result, done = (
            self.value(fold.value),
            self._unit.fresh("r"),
            self._unit.fresh("done"),
        )
        if fold.op == "sum":
            passes = self.passes(fold.clauses, f"{result} += {value};")
            return f"({{ num {result} = 0; {passes} {result}; }})"
        if fold.op in ("min", "max"):
            unset = literal(fold.high) + " + 1" if fold.op == "min" else literal(fold.low) + " - 1"
            passes = self.passes(fold.clauses, f"{result} = {_MACROS[fold.op]}({result}, {value});")
            settled = f"checked(p, {result}, {literal(fold.low)}, {literal(fold.high)})"
            return f"({{ num {result} = (num){unset}; {passes} {settled}; }})"
        each, otherwise = {
            "any": (f"if ({value}) {{ {result} = 1; goto {done}; }}", "0"),
            "all": (f"if (!{value}) {{ {result} = 0; goto {done}; }}", "1"),
            "first": (f"{result} = {value}; goto {done};", f"fail(p, {literal(fold.low)})"),
        }[fold.op]
        passes = self.passes(fold.clauses, each)
        ending = f"{result} = {otherwise}; {done}:; {result};"
        return f"({{ __label__ {done}; num {result}; {passes} {ending} }})"
