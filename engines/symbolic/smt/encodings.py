"""Terms as Z3's integers, or as its bit-vectors. Each is far faster than the other somewhere.

This calls Z3's C interface, since its Python operators cost twenty times as much.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import z3

from engines import work
from engines.symbolic.smt.terms import Term, Value, bounds
from engines.symbolic.smt.traversal import under

Ast = Any


class Context(z3.Context):  # type: ignore[misc]
    def __del__(self, free: Callable[[Any], None] = z3.Z3_del_context) -> None:
        """It is marked dead before it is freed, which is slow, and not after, as Z3's own is.

        Ctrl-C or a thread's stop can land in between, and its models would then free it again.
        """
        handle, self.ctx = self.ref(), None
        if handle is not None:
            free(handle)


class Encoding(ABC):
    """Translations are remembered, so a step's formulas are built once for all its queries."""

    def __init__(self) -> None:
        self.context = Context()
        self.ref = self.context.ref()
        self.units_used = 0
        self._asts: dict[Value, Ast] = {0: self.call(z3.Z3_mk_false), 1: self.call(z3.Z3_mk_true)}
        self._ranges: dict[Term, Ast] = {}
        self._constants: dict[tuple[int, int], Ast] = {}
        self._bool = z3.BoolSort(self.context)

    def call(self, function: Any, *args: Any) -> Ast:
        """The result lives as long as the context."""
        work.meter.work += work.ENCODING
        ast = function(self.ref, *args)
        z3.Z3_inc_ref(self.ref, ast)
        return ast

    def _joined(self, function: Any, parts: Sequence[Ast]) -> Ast:
        if len(parts) == 1:
            return parts[0]
        return self.call(function, len(parts), (z3.Ast * len(parts))(*parts))

    def flag(self, name: str) -> Ast:
        return self._unknown(name, self._bool)

    def _unknown(self, name: str, sort: Any) -> Ast:
        return self.call(z3.Z3_mk_const, z3.Z3_mk_string_symbol(self.ref, name), sort.ast)

    def formula(self, value: Value) -> Ast:
        for term in under([value], self._asts):
            self._asts[term] = self._logic(term) if term.is_truth else self._number(term)
        return self._asts[value]

    def _logic(self, term: Term) -> Ast:
        if term.op in ("<=", "=="):
            return self._compare(term.op, term.args[0], term.data)
        args = [self._asts[each] for each in term.args]
        if term.op == "var":
            return self.flag(f"v{term.number}")
        if term.op == "and":
            return self._joined(z3.Z3_mk_and, args)
        return self.call(z3.Z3_mk_not if term.op == "not" else z3.Z3_mk_ite, *args)

    def range_of(self, variable: Term) -> Ast:
        if variable not in self._ranges:
            self.formula(variable)
            below = self.call(z3.Z3_mk_not, self._compare("<=", variable, variable.low - 1))
            ends = [below, self._compare("<=", variable, variable.high)]
            self._ranges[variable] = self._joined(z3.Z3_mk_and, ends)
        return self._ranges[variable]

    def value_in(self, model: Any, variable: Term) -> int:
        declaration = z3.Z3_get_app_decl(self.ref, self.formula(variable))
        ast = z3.Z3_model_get_const_interp(self.ref, model.model, declaration)
        if not ast:
            return variable.low
        if variable.is_truth:
            return int(z3.Z3_get_bool_value(self.ref, ast) == z3.Z3_L_TRUE)
        return self._decode(int(z3.Z3_get_numeral_string(self.ref, ast)), variable)

    def _decode(self, numeral: int, variable: Term) -> int:
        return numeral

    @abstractmethod
    def solver(self) -> Any: ...

    @abstractmethod
    def _number(self, term: Term) -> Ast: ...

    @abstractmethod
    def _compare(self, op: str, side: Value, limit: int) -> Ast: ...


class Integers(Encoding):
    def __init__(self) -> None:
        super().__init__()
        self._sort = z3.IntSort(self.context)
        self._numbers: dict[Term, Ast] = {}

    def solver(self) -> Any:
        return z3.SimpleSolver(ctx=self.context)

    def _operand(self, value: Value, weight: int = 1) -> Ast:
        if isinstance(value, int):
            if (value, 0) not in self._constants:
                self._constants[value, 0] = self.call(z3.Z3_mk_numeral, str(value), self._sort.ast)
            return self._constants[value, 0]
        ast = self._as_number(value) if value.is_truth else self._asts[value]
        return ast if weight == 1 else self._joined(z3.Z3_mk_mul, [self._operand(weight), ast])

    def _as_number(self, truth: Term) -> Ast:
        """One number for a truth, whatever its weight or sign, so that sums of them cancel."""
        if truth not in self._numbers:
            if truth.op == "not":
                parts = [self._operand(1), self._operand(truth.args[0], -1)]
                self._numbers[truth] = self._joined(z3.Z3_mk_add, parts)
            else:
                ends = self._operand(1), self._operand(0)
                self._numbers[truth] = self.call(z3.Z3_mk_ite, self._asts[truth], *ends)
        return self._numbers[truth]

    def _number(self, term: Term) -> Ast:
        match term.op:
            case "var":
                return self._unknown(f"v{term.number}", self._sort)
            case "sum":
                weights, constant = term.data
                parts = [*map(self._operand, term.args, weights)]
                return self._joined(
                    z3.Z3_mk_add, parts + [self._operand(constant)] * bool(constant)
                )
            case "product":
                return self._joined(z3.Z3_mk_mul, [*map(self._operand, term.args)])
            case "quotient":
                # Z3 rounds down, as Python does, since the divisor is positive.
                return self.call(z3.Z3_mk_div, *map(self._operand, term.args))
        test, *sides = term.args
        return self.call(z3.Z3_mk_ite, self._asts[test], *map(self._operand, sides))

    def _compare(self, op: str, side: Value, limit: int) -> Ast:
        function = z3.Z3_mk_le if op == "<=" else z3.Z3_mk_eq
        return self.call(function, self._operand(side), self._operand(limit))


def _bits(*values: Value) -> int:
    """The width that holds each of them, in two's complement."""
    return 1 + max((end if end >= 0 else ~end).bit_length() for v in values for end in bounds(v))


class BitVectors(Encoding):
    """Each term is just wide enough for its bounds. A sum may wrap on its way to the result."""

    def __init__(self) -> None:
        super().__init__()
        self._resized: dict[tuple[Term, int], Ast] = {}

    def solver(self) -> Any:
        return z3.SolverFor("QF_FD", ctx=self.context)

    def _decode(self, numeral: int, variable: Term) -> int:
        width = _bits(variable)
        return numeral - (numeral >> width - 1 << width)

    def _operand(self, value: Value, width: int) -> Ast:
        if isinstance(value, int):
            if (value, width) not in self._constants:
                sort, digits = z3.BitVecSort(width, self.context), str(value % (1 << width))
                self._constants[value, width] = self.call(z3.Z3_mk_numeral, digits, sort.ast)
            return self._constants[value, width]
        if (value, width) not in self._resized:
            ast = self._asts[value]
            if value.is_truth:
                ast = self.call(z3.Z3_mk_ite, ast, self._operand(1, width), self._operand(0, width))
            else:
                ast = self._resize(ast, _bits(value), width)
            self._resized[value, width] = ast
        return self._resized[value, width]

    def _resize(self, ast: Ast, width: int, wanted: int) -> Ast:
        if wanted < width:
            return self.call(z3.Z3_mk_extract, wanted - 1, 0, ast)
        return self.call(z3.Z3_mk_sign_ext, wanted - width, ast) if wanted > width else ast

    def _number(self, term: Term) -> Ast:
        width = _bits(term)
        match term.op:
            case "var":
                return self._unknown(f"v{term.number}", z3.BitVecSort(width, self.context))
            case "sum":
                total = self._operand(term.data[1], width)
                for weight, each in zip(term.data[0], term.args, strict=True):
                    part = self._operand(each, width)
                    if abs(weight) != 1:
                        part = self.call(z3.Z3_mk_bvmul, self._operand(abs(weight), width), part)
                    total = self.call(z3.Z3_mk_bvadd if weight > 0 else z3.Z3_mk_bvsub, total, part)
                return total
            case "product":
                return self.call(z3.Z3_mk_bvmul, *(self._operand(a, width) for a in term.args))
            case "quotient":
                wide = _bits(*term.args) + 1
                dividend, divisor = (self._operand(each, wide) for each in term.args)
                remainder = self.call(z3.Z3_mk_bvsmod, dividend, divisor)
                exact = self.call(z3.Z3_mk_bvsub, dividend, remainder)
                return self._resize(self.call(z3.Z3_mk_bvsdiv, exact, divisor), wide, width)
        test, *sides = term.args
        return self.call(z3.Z3_mk_ite, self._asts[test], *(self._operand(s, width) for s in sides))

    def _compare(self, op: str, side: Value, limit: int) -> Ast:
        other: Value = limit
        if isinstance(side, Term) and side.op == "sum" and (side.data, limit) == (((1, -1), 0), 0):
            side, other = side.args
        width = _bits(side, other)
        function = z3.Z3_mk_bvsle if op == "<=" else z3.Z3_mk_eq
        return self.call(function, self._operand(side, width), self._operand(other, width))
