"""Formulas as a shared graph of bounded integers, simplified as they are built.

A truth is 0 or 1, and a constant is a plain `int`. Equal formulas are one object, so `is` shows
that a step leaves something alone.
"""

from collections.abc import Callable, Iterable
from math import gcd
from operator import attrgetter
from typing import Any, Literal

from engines import work
from rulespec.ir.bounds import bounds_of

Op = Literal["var", "sum", "product", "quotient", "if", "and", "not", "<=", "=="]

_MOST_BYTES = 1_500_000_000
# With Z3's copies of it, and without its `support`.
_BYTES_A_TERM = 700
# Merging long conjunctions would copy each path condition once for every branch.
_LONGEST_MERGED_CONJUNCTION = 8
# Tests are pushed into a tree of constants by recursion, which this keeps shallow.
_LARGEST_CONSTANT_TREE = 400
# Sums that are added to one another in a loop would otherwise double with each pass.
LONGEST_SPLIT_SUM = 20


class TooMuchWork(Exception):
    """The formulas have outgrown their memory or their allowance."""


class Term:
    """`support` has one bit for each variable under the term.

    `data` is a variable's name; a sum's coefficients and constant; the constant that a test
    compares with; or, for an `if` whose leaves are all constants, the size of that tree.
    """

    __slots__ = ("args", "data", "high", "is_truth", "low", "number", "op", "support")
    op: Op
    args: tuple["Value", ...]
    data: Any
    low: int
    high: int
    is_truth: bool
    number: int
    support: int

    def __bool__(self) -> bool:
        raise TypeError("a formula is neither true nor false until Z3 is asked")


Value = int | Term
age = attrgetter("number")


def bounds(value: Value) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value.low, value.high)


def support(*values: Value) -> int:
    found = 0
    for value in values:
        if isinstance(value, Term):
            found |= value.support
    return found


def _is_truth(value: Value) -> bool:
    return value in (0, 1) if isinstance(value, int) else value.is_truth


def _tree_size(value: Value) -> int:
    """0 unless it is a constant, or a tree of `if`s over constants."""
    return 1 if isinstance(value, int) else value.data if value.op == "if" else 0


def _parts(value: Value) -> tuple[dict[Term, int], int]:
    if isinstance(value, int):
        return {}, value
    if value.op != "sum":
        return {value: 1}, 0
    return dict(zip(value.args, value.data[0], strict=True)), value.data[1]  # type: ignore[arg-type]


class Terms:
    """Makes terms. Building stops with `TooMuchWork` when its `allowance` is spent."""

    def __init__(self) -> None:
        self.variables: list[Term] = []
        self.allowance = work.Allowance(work.UNLIMITED)
        self._made: dict[object, Term] = {}
        # The variables with whose values some formulas were built one by one.
        self.pivots = 0
        # What a question that is often repeated was answered with.
        self.answers: dict[tuple[object, ...], Value] = {}

    def check_limits(self) -> None:
        size = len(self._made) * (_BYTES_A_TERM + len(self.variables) // 8)
        if size > _MOST_BYTES or not self.allowance.left:
            raise TooMuchWork

    def _make(self, op: Op, args: tuple[Value, ...], data: Any, low: int, high: int) -> Term:
        work.meter.work += work.TERM
        key = (op, args, data, low, high)
        if (term := self._made.get(key)) is not None:
            return term
        if not len(self._made) & 1023:
            self.check_limits()
        term = Term()
        term.op, term.args, term.data, term.low, term.high = op, args, data, low, high
        term.number, term.support = len(self._made), support(*args)
        term.is_truth = op in ("and", "not", "<=", "==") or (
            op == "if" and _is_truth(args[1]) and _is_truth(args[2])
        )
        self._made[key] = term
        return term

    def variable(self, name: str, low: int, high: int) -> Value:
        """A new unknown, whatever its name."""
        if low >= high:
            return low
        term = self._make("var", (), f"{name}#{len(self.variables)}", low, high)
        term.support, term.is_truth = 1 << len(self.variables), (low, high) == (0, 1)
        self.variables.append(term)
        return term

    def copies(self, mask: int) -> dict[Term, Value]:
        """A new variable like each one of `mask`."""
        return {v: self.variable(v.data, v.low, v.high) for v in self.variables_in(mask)}

    def variables_in(self, mask: int) -> list[Term]:
        return [self.variables[n] for n, bit in enumerate(bin(mask)[:1:-1]) if bit == "1"]

    def linear(
        self,
        weighted: Iterable[tuple[int, Value]],
        constant: int = 0,
        within: tuple[int, int] | None = None,
    ) -> Value:
        """It is `narrowed` to lie `within` those bounds."""
        atoms: dict[Term, int] = {}
        low = high = constant
        for weight, value in weighted:
            least, most = bounds(value) if weight > 0 else bounds(value)[::-1]
            low, high = low + weight * least, high + weight * most
            if isinstance(value, int):
                constant += weight * value
            elif value.op != "sum":
                atoms[value] = atoms.get(value, 0) + weight
            elif weight == 1 and not atoms:
                atoms, constant = _parts(value)[0], constant + value.data[1]
            else:
                constant += weight * value.data[1]
                for atom, coefficient in _parts(value)[0].items():
                    atoms[atom] = atoms.get(atom, 0) + weight * coefficient
        if within and (high < within[0] or low > within[1]):
            return within[0]
        known = (max(low, within[0]), min(high, within[1])) if within else (low, high)
        return self._sum(atoms, constant, known)

    def _sum(self, atoms: dict[Term, int], constant: int, known: tuple[int, int] | None) -> Value:
        kept = sorted([atom for atom, n in atoms.items() if n], key=age)
        weights = tuple([atoms[atom] for atom in kept])
        low = high = constant
        for weight, atom in zip(weights, kept, strict=True):
            low += weight * (atom.low if weight > 0 else atom.high)
            high += weight * (atom.high if weight > 0 else atom.low)
        if known:
            low, high = max(low, known[0]), min(high, known[1])
        if low >= high:
            return low
        if weights == (1,) and not constant and (low, high) == bounds(kept[0]):
            return kept[0]
        return self._make("sum", tuple(kept), (weights, constant), low, high)

    def narrowed(self, value: Value, low: int, high: int) -> Value:
        """`value`, which lies in `low..high` wherever it matters: on its path, short of a fault.

        Elsewhere the result may be anything.
        """
        least, most = bounds(value)
        if low <= least and most <= high:
            return value
        return low if most < low or least > high else self._sum(*_parts(value), (low, high))

    def add(self, *values: Value) -> Value:
        return self.linear((1, value) for value in values)

    def subtract(self, left: Value, right: Value) -> Value:
        return self.linear(((1, left), (-1, right)))

    def product(self, left: Value, right: Value) -> Value:
        """Leaves a true product in the formula; `arithmetic.multiply` avoids one if it can."""
        if isinstance(left, int):
            return self.linear([(left, right)])
        if isinstance(right, int):
            return self.linear([(right, left)])
        low, high = bounds_of("*", bounds(left), bounds(right))
        return self._make("product", (left, right), None, low, high)

    def quotient(self, dividend: Value, divisor: Value) -> Value:
        """Rounds down. A divisor below 1 counts as 1, so that the result is always defined."""
        if bounds(divisor)[0] < 1:
            divisor = self.narrowed(
                self.choose(self.at_most(divisor, 0), 1, divisor), 1, max(1, bounds(divisor)[1])
            )
        low, high = bounds_of("//", bounds(dividend), bounds(divisor))
        if low == high or divisor == 1:
            return low if low == high else dividend
        return self._make("quotient", (dividend, divisor), None, low, high)

    def truth(self, value: Value) -> Value:
        return value if _is_truth(value) else self.negate(self.equal(value, 0))

    def negate(self, value: Value) -> Value:
        if isinstance(value, int):
            return int(not value)
        if not value.is_truth:
            return self.equal(value, 0)
        return value.args[0] if value.op == "not" else self._make("not", (value,), None, 0, 1)

    def all(self, *values: Value) -> Value:
        kept: dict[Term, None] = {}
        for value in map(self.truth, values):
            if isinstance(value, int):
                if not value:
                    return 0
            elif value.op == "and" and len(value.args) <= _LONGEST_MERGED_CONJUNCTION:
                kept.update(dict.fromkeys(value.args))  # type: ignore[arg-type]
            else:
                kept[value] = None
        if len(kept) < 2:
            return next(iter(kept), 1)
        if any(term.op == "not" and term.args[0] in kept for term in kept):
            return 0
        return self._make("and", tuple(sorted(kept, key=age)), None, 0, 1)

    def any(self, *values: Value) -> Value:
        return self.negate(self.all(*map(self.negate, values)))

    def implies(self, premise: Value, conclusion: Value) -> Value:
        return self.negate(self.all(premise, self.negate(conclusion)))

    def choose(self, test: Value, then: Value, otherwise: Value) -> Value:
        test = self.truth(test)
        if isinstance(test, int) or then == otherwise:
            return otherwise if test == 0 else then
        if test.op == "not":
            return self.choose(test.args[0], otherwise, then)
        then, otherwise = given(test, then), given(test, otherwise, holds=False)
        if _is_truth(then) and _is_truth(otherwise):
            if isinstance(then, int):
                return self.any(test, otherwise) if then else self.all(self.negate(test), otherwise)
            if isinstance(otherwise, int):
                return self.implies(test, then) if otherwise else self.all(test, then)
        if then == otherwise:
            return then
        (low, high), (least, most) = bounds(then), bounds(otherwise)
        low, high = min(low, least), max(high, most)
        (ours, our_constant), (theirs, their_constant) = _parts(then), _parts(otherwise)
        if shared := dict(ours.items() & theirs.items()):
            # `x + (1 if c else 0)` lets a later subtraction cancel `x`.
            parts, constant = [], their_constant
            for when, atoms in ((test, ours), (self.negate(test), theirs)):
                parts += self._each_if(when, {a: n for a, n in atoms.items() if a not in shared})
            added, constant = _parts(
                self.linear([*parts, (our_constant - constant, test)], constant)
            )
            shared |= {atom: n + shared.get(atom, 0) for atom, n in added.items()}
            return self._sum(shared, constant, (low, high))
        sizes = _tree_size(then), _tree_size(otherwise)
        size = sum(sizes) if all(sizes) and sum(sizes) <= _LARGEST_CONSTANT_TREE else 0
        return self._make("if", (test, then, otherwise), size, low, high)

    def _each_if(self, test: Value, atoms: dict[Term, int]) -> list[tuple[int, Value]]:
        if len(atoms) > LONGEST_SPLIT_SUM:
            sign = 1 if atoms[min(atoms, key=age)] > 0 else -1
            whole = self._sum({atom: sign * n for atom, n in atoms.items()}, 0, None)
            return [(sign, self.choose(test, whole, 0))]
        return [(n, self.choose(test, atom, 0)) for atom, n in atoms.items()]

    def only_if(self, test: Value, value: Value) -> Value:
        """`value if test else 0`, part by part, so that a gain cancels the matching loss."""
        if isinstance(test := self.truth(test), int):
            return value if test else 0
        (atoms, constant), (low, high) = _parts(value), bounds(value)
        parts = [*self._each_if(test, atoms), (constant, test)]
        return self.linear(parts, within=(min(0, low), max(0, high)))

    def on_leaves(self, tree: Value, change: Callable[[int], Value]) -> Value | None:
        """A tree of constants with each leaf changed; None for any other value."""

        def walk(node: Value) -> Value:
            if isinstance(node, int):
                return change(node)
            return self.choose(node.args[0], walk(node.args[1]), walk(node.args[2]))

        return walk(tree) if _tree_size(tree) else None

    def at_most(self, left: Value, right: Value) -> Value:
        if isinstance(left, int) and isinstance(right, int):
            return int(left <= right)
        if (key := ("<=", left, right)) not in self.answers:
            self.answers[key] = self._at_most(left, right)
        return self.answers[key]

    def _at_most(self, left: Value, right: Value) -> Value:
        difference = self.subtract(left, right)
        low, high = bounds(difference)
        if high <= 0 or low > 0:
            return int(high <= 0)
        side, scale, constant = self._normalised(difference)
        if scale > 0:
            return self._test("<=", side, -constant // scale)
        return self.negate(self._test("<=", side, (constant - 1) // -scale))

    def less(self, left: Value, right: Value) -> Value:
        return self.negate(self.at_most(right, left))

    def between(self, low: Value, value: Value, high: Value) -> Value:
        return self.all(self.at_most(low, value), self.at_most(value, high))

    def equal(self, left: Value, right: Value) -> Value:
        if left == right or (isinstance(left, int) and isinstance(right, int)):
            return int(left == right)
        if (key := ("==", left, right)) not in self.answers:
            self.answers[key] = self._equal(left, right)
        return self.answers[key]

    def _equal(self, left: Value, right: Value) -> Value:
        if _is_truth(left) and _is_truth(right):
            return self.choose(left, right, self.negate(right))
        difference = self.subtract(left, right)
        low, high = bounds(difference)
        if low > 0 or high < 0 or low == high:
            return int(low == high == 0)
        side, scale, constant = self._normalised(difference)
        return 0 if constant % scale else self._test("==", side, -constant // scale)

    def _normalised(self, value: Value) -> tuple[Value, int, int]:
        """`value` as `side * scale + constant`, so that like tests share their `side`."""
        atoms, constant = _parts(value)
        scale = gcd(*atoms.values()) * (1 if next(iter(atoms.values())) > 0 else -1)
        return self._sum({atom: n // scale for atom, n in atoms.items()}, 0, None), scale, constant

    def _test(self, op: Literal["<=", "=="], side: Value, limit: int) -> Value:
        low, high = bounds(side)
        if isinstance(side, int) or not low <= limit <= high - (op == "<="):
            return int(high <= limit if op == "<=" else side == limit)
        if side.is_truth:
            return side if limit else self.negate(side)
        if not _tree_size(side):
            return self._make(op, (side,), limit, 0, 1)
        if (key := ("leaves", op, side, limit)) not in self.answers:
            test, *sides = side.args
            self.answers[key] = self.choose(test, *(self._test(op, each, limit) for each in sides))
        return self.answers[key]


def given(test: Value, value: Value, *, holds: bool = True) -> Value:
    """`value`, simplified a little by knowing whether `test` holds."""
    if isinstance(value, Term):
        if value is test:
            return int(holds)
        if value.op == "if" and value.args[0] is test:
            return value.args[1 if holds else 2]
    return value
