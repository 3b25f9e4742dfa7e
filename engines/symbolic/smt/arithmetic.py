"""The language's operators on terms. They stay linear where they can, which Z3 needs."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import or_

from engines.symbolic.smt.counts import counted, is_restated
from engines.symbolic.smt.terms import Terms, Value, bounds, given
from rulespec import ir

# A factor or divisor with no more values than this is split into a case for each.
_MOST_CASES = 32


def select(terms: Terms, index: Value, options: Sequence[Value], first: int = 0) -> Value:
    """`options[index - first]`. An index beyond either end takes the option at that end."""
    if isinstance(index, int):
        return options[min(max(index - first, 0), len(options) - 1)]
    if (key := ("select", index, first, *options)) not in terms.answers:
        terms.answers[key] = _selected(terms, index, options, first)
    return terms.answers[key]


def _selected(terms: Terms, index: Value, options: Sequence[Value], first: int) -> Value:
    def at(position: int) -> Value:
        return options[min(max(position - first, 0), len(options) - 1)]

    def among(low: int, high: int) -> Value:
        if low == high:
            return at(low)
        middle = (low + high) // 2
        below, above = among(low, middle), among(middle + 1, high)
        return below if below == above else terms.choose(terms.at_most(index, middle), below, above)

    if (mapped := terms.on_leaves(index, at)) is not None:
        return mapped
    last = first + len(options) - 1
    low, high = (min(max(end, first), last) for end in bounds(index))
    return among(low, high)


def first_of(terms: Terms, cases: Sequence[tuple[Value, Value]]) -> Value:
    """The value of the first case whose test holds, or else of the last."""
    result = given(*cases[-1]) if cases else 0
    for test, value in reversed(cases[:-1]):
        result = terms.choose(test, value, result)
    return result


def overwritten(terms: Terms, cases: Sequence[tuple[Value, Value]], old: Value) -> Value:
    """The value of the one case that holds, or else `old`. One `if`, if all write alike."""
    news: set[Value] = set()

    @cache
    def writes(value: Value) -> Value:
        if value == old:
            return 0
        if isinstance(value, int) or value.op != "if":
            news.add(value)
            return 1
        return terms.choose(value.args[0], *map(writes, value.args[1:]))

    when = [terms.all(test, writes(value)) for test, value in cases]
    if len(news) == 1:
        return terms.choose(terms.any(*when), news.pop(), old)
    return first_of(terms, [*cases, (1, old)])


def cases_of(terms: Terms, value: Value, low: int, high: int) -> list[tuple[Value, int]]:
    """Each number in `low..high` that `value` may be, with the test that it is."""
    least, most = bounds(value)
    tests = ((terms.equal(value, n), n) for n in range(max(low, least), min(high, most) + 1))
    return [(test, n) for test, n in tests if test != 0]


def within(terms: Terms, value: Value, type_: ir.Type) -> Value:
    if type_.members is None:
        return terms.between(type_.low, value, type_.high)
    return terms.any(*(terms.equal(value, member) for member in type_.members))


def _width(value: Value) -> int:
    low, high = bounds(value)
    return high - low + 1


def multiply(terms: Terms, left: Value, right: Value) -> Value:
    narrow, wide = sorted((left, right), key=_width)
    if _width(narrow) > _MOST_CASES:
        return terms.product(left, right)
    low, high = bounds(narrow)
    return select(terms, narrow, [terms.product(n, wide) for n in range(low, high + 1)], low)


def divide(terms: Terms, dividend: Value, divisor: Value) -> tuple[Value, Value]:
    """The quotient and remainder, as in Python. With a divisor of zero they may be anything."""
    low, high = bounds(divisor)
    if isinstance(divisor, int):
        return _by_constant(terms, dividend, divisor or 1)
    if _width(divisor) <= _MOST_CASES:
        each = [_by_constant(terms, dividend, n or 1) for n in range(low, high + 1)]
        quotients, remainders = zip(*each, strict=True)
        return select(terms, divisor, quotients, low), select(terms, divisor, remainders, low)
    flipped = terms.quotient(terms.subtract(0, dividend), terms.subtract(0, divisor))
    quotient = terms.choose(terms.less(divisor, 0), flipped, terms.quotient(dividend, divisor))
    remainder = terms.subtract(dividend, terms.product(quotient, divisor))
    return quotient, terms.narrowed(remainder, min(0, low + 1), max(0, high - 1))


def _by_constant(terms: Terms, dividend: Value, divisor: int) -> tuple[Value, Value]:
    if divisor < 0:
        quotient, remainder = _by_constant(terms, terms.subtract(0, dividend), -divisor)
        return quotient, terms.subtract(0, remainder)
    low, high = bounds(dividend)
    if high // divisor - low // divisor == 1:
        wraps = terms.at_most(high // divisor * divisor, dividend)
        quotient = terms.add(low // divisor, wraps)
    else:
        quotient = terms.quotient(dividend, divisor)
    remainder = terms.linear(((1, dividend), (-divisor, quotient)))
    return quotient, terms.narrowed(remainder, 0, divisor - 1)


def smaller(terms: Terms, left: Value, right: Value) -> Value:
    low, high = map(min, bounds(left), bounds(right))
    return terms.narrowed(terms.choose(terms.at_most(left, right), left, right), low, high)


def larger(terms: Terms, left: Value, right: Value) -> Value:
    low, high = map(max, bounds(left), bounds(right))
    return terms.narrowed(terms.choose(terms.at_most(left, right), right, left), low, high)


def _bit(terms: Terms, bits: Value, position: Value) -> Value:
    """A sum of truths, each with bits of its own, is taken apart with no division."""
    if not isinstance(position, int):
        low, high = (max(0, end) for end in bounds(position))
        return select(terms, position, [_bit(terms, bits, n) for n in range(low, high + 1)], low)
    if not isinstance(bits, int) and bits.op == "sum":
        weights, parts = [*bits.data[0], bits.data[1]], [*bits.args, 1]
        are_apart = min(weights) >= 0 and sum(weights) == reduce(or_, weights)
        if are_apart and all(isinstance(each, int) or each.is_truth for each in parts):
            return next((x for n, x in zip(weights, parts, strict=True) if n >> position & 1), 0)
    return divide(terms, divide(terms, bits, 1 << position)[0], 2)[1]


_OPERATORS: dict[str, Callable[[Terms, Value, Value], Value]] = {
    "+": Terms.add,
    "-": Terms.subtract,
    "*": multiply,
    "//": lambda terms, left, right: divide(terms, left, right)[0],
    "%": lambda terms, left, right: divide(terms, left, right)[1],
    "min": smaller,
    "max": larger,
    "==": Terms.equal,
    "!=": lambda terms, left, right: terms.negate(terms.equal(left, right)),
    "<": Terms.less,
    "<=": Terms.at_most,
    "bit": _bit,
}


def operate(terms: Terms, op: str, left: Value, right: Value) -> Value:
    if op == "+" and is_restated(terms, left) and is_restated(terms, right):
        return counted(terms, [(1, left), (1, right)])
    return _OPERATORS[op](terms, left, right)
