"""Formulas as JSON over named cells, so that they outlive an edit that renumbers the cells."""

from collections import Counter
from typing import Any
from zlib import crc32

from engines.symbolic.cells import Cells
from engines.symbolic.smt.terms import Term, Value, bounds
from engines.symbolic.smt.traversal import under

Json = Any

_MOST_BITS = 1024
# What reading data of the wrong shape may raise.
MALFORMED = LookupError, TypeError, ValueError, AttributeError, ArithmeticError


class Formulas:
    """Packed data has a table of `terms`, each after its arguments, and refers to its rows."""

    def __init__(self, cells: Cells) -> None:
        self._terms, met = cells.terms, Counter[str]()
        self._cells: dict[str, Value] = {}
        for address, label in cells.labels.items():
            # The third slot of a row, and its count of a kind called 3, have one label.
            self._cells[label + "'" * met[label]] = cells.unknowns[address]
            met[label] += 1
        self._names = {cell: name for name, cell in self._cells.items() if isinstance(cell, Term)}
        self._prints: dict[Term, int] = {}

    def pack(self, data: object) -> Json:
        """`data` is made of lists, dictionaries, texts, numbers and terms about the state."""
        table: list[Json] = []
        rows: dict[Value, int] = {}

        def row(value: Value) -> int:
            if isinstance(value, int) and value not in rows:
                rows[value] = len(table)
                table.append(["number", value])
            for term in under([value], rows):
                arguments = [rows[each] if each in rows else row(each) for each in term.args]
                rows[term] = len(table)
                table.append([term.op, self._detail(term), *arguments])
            return rows[value]

        def packed(part: object) -> Json:
            if isinstance(part, Term):
                return {"term": row(part)}
            if isinstance(part, dict):
                return {"fields": {key: packed(each) for key, each in part.items()}}
            return [*map(packed, part)] if isinstance(part, list | tuple) else part

        return {"data": packed(data), "terms": table}

    def _detail(self, term: Term) -> Json:
        if term.op == "var":
            return self._names.get(term)
        if term.op == "sum":
            return [*term.data[0], term.data[1]]
        return term.data if term.op in ("<=", "==") else None

    def unpack(self, packed: Json, *, is_lenient: bool = False) -> Json:
        """A term that reads a cell which is gone is malformed, or if it `is_lenient`, None."""
        made: list[Value | None] = []
        for op, detail, *rows in packed["terms"]:
            arguments = [each for row in rows if (each := made[row]) is not None]
            made.append(self._term(op, detail, arguments) if len(arguments) == len(rows) else None)
            if (term := made[-1]) is not None and max(map(abs, bounds(term))) >> _MOST_BITS:
                raise ValueError("a number is too large")

        def unpacked(part: Json) -> Json:
            if not isinstance(part, dict):
                return [*map(unpacked, part)] if isinstance(part, list) else part
            if "fields" in part:
                return {key: unpacked(each) for key, each in part["fields"].items()}
            if made[part["term"]] is None and not is_lenient:
                raise LookupError("a cell is gone")
            return made[part["term"]]

        return unpacked(packed["data"])

    def _term(self, op: str, detail: Json, arguments: list[Value]) -> Value | None:
        terms = self._terms
        match op, detail, arguments:
            case "number", int(), []:
                return int(detail)
            case "var", _, []:
                return self._cells.get(detail)
            case "sum", [*weights, int(constant)], _ if all(type(n) is int for n in weights):
                return terms.linear(zip(weights, arguments, strict=True), constant)
            case "product", _, [left, right]:
                return terms.product(left, right)
            case "quotient", _, [left, right]:
                return terms.quotient(left, right)
            case "if", _, [test, then, otherwise]:
                return terms.choose(test, then, otherwise)
            case "and", _, _:
                return terms.all(*arguments)
            case "not", _, [value]:
                return terms.negate(value)
            case "<=", int(), [value]:
                return terms.at_most(value, detail)
            case "==", int(), [value]:
                return terms.equal(value, detail)
        raise ValueError("no such term")

    def fingerprint(self, value: Value) -> int:
        """Most often the same for the same formula in another run, and different for another."""
        prints = self._prints
        for term in under([value], prints):
            parts = [each if isinstance(each, int) else prints[each] for each in term.args]
            if term.op == "var":
                name = self._names.get(term) or term.data.partition("#")[0]
                parts = [crc32(name.encode(errors="replace"))]
            elif term.op == "sum":
                parts = [*sorted(map(hash, zip(term.data[0], parts, strict=True))), term.data[1]]
            elif term.op == "and":
                parts.sort()
            elif term.op in ("<=", "=="):
                parts.append(term.data)
            prints[term] = hash((crc32(term.op.encode()), *parts))
        return value if isinstance(value, int) else prints[value]
