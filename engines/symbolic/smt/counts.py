"""Counts over the cells of an array, said so that Z3 sees at once what a write does to them.

Asked whether `count(stone[c] == none)` falls by one when `stone[i]` is set, Z3 would try the
values of all the other cells in turn. So a count is put as that of the old cells, plus a change
that is chosen by `i`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, cast

from engines.symbolic.smt.terms import Term, Terms, Value, bounds, support

_FEWEST_COUNTED = 4
_FEWEST_CASES = 13
_MOST_CHOICES = 16
_MOST_JOINED = 6
_FEWEST_READ = 50


class _Cell(NamedTuple):
    """`test` was made of a choice among values, of which `old` belongs to this cell alone."""

    weight: int
    test: Term
    old: Term

    def holds(self, terms: Terms, value: Value) -> Value:
        """The test, were that its value."""
        if self.test.op not in ("<=", "=="):
            return value
        side, tested = self.test.args[0], _tested(self.test)
        if isinstance(side, Term) and side is not tested:
            parts = (value if each is tested else each for each in side.args)
            value = terms.linear(zip(side.data[0], parts, strict=True), side.data[1])
        return (terms.at_most if self.test.op == "<=" else terms.equal)(value, self.test.data)

    def change(self, terms: Terms, before: Value, after: Value) -> Value:
        """Said by two truths, since Z3 can learn that each is false, but not that two are equal."""
        was, now = self.holds(terms, before), self.holds(terms, after)
        gains, loses = terms.all(now, terms.negate(was)), terms.all(was, terms.negate(now))
        return terms.linear(((self.weight, gains), (-self.weight, loses)))


class _Write(NamedTuple):
    """Where an index passes the `test`, the cell of these counted `cells` gets a `new` value."""

    test: Term
    cells: list[_Cell]
    previous: Value
    new: Value


def counted(terms: Terms, weighted: Sequence[tuple[int, Value]], constant: int = 0) -> Value:
    """The same as `Terms.linear`."""
    plain = ((n, terms.answers.get(("plain", value), value)) for n, value in weighted)
    total = terms.linear(plain if len(weighted) <= _MOST_JOINED else weighted, constant)
    if isinstance(total, int) or total.op != "sum" or len(total.args) < _FEWEST_COUNTED:
        return total
    weights, constant = Counter[Term](), total.data[1]
    for weight, atom in zip(total.data[0], total.args, strict=True):
        if isinstance(atom, Term) and atom.op == "not":
            weight, atom, constant = -weight, atom.args[0], constant + weight
        weights[cast(Term, atom)] += weight
    parts = [*_written(terms, weights), *_cases(terms, weights)]
    if not parts:
        return total
    rest = terms.linear(((n, atom) for atom, n in weights.items()), constant)
    restated = terms.narrowed(terms.add(rest, *parts), total.low, total.high)
    if sum(_is_scattered(_tested(cast(Term, each))) for each in total.args) >= _FEWEST_CASES:
        terms.answers["plain", restated] = total
    return restated


def is_restated(terms: Terms, value: Value) -> bool:
    """Whether it counts scattered writes. What one such count gains, another may lose."""
    return isinstance(value, Term) and ("plain", value) in terms.answers


def _is_scattered(value: Value) -> bool:
    """Whether it is a cell that is written on a condition of its own, and not by its index."""
    if isinstance(value, int) or value.op != "if":
        return False
    return cast(Term, value.args[0]).op == "and"


def _cases(terms: Terms, weights: Counter[Term]) -> list[Value]:
    """Takes out many tests of one index for equality, of which at most one holds."""
    by_side: dict[Value, list[Term]] = defaultdict(list)
    for test in weights:
        if test.op == "==":
            by_side[test.args[0]].append(test)
    many = (tests for tests in by_side.values() if len(tests) >= _FEWEST_CASES)
    return [_one_of(terms, [(test, weights.pop(test)) for test in tests]) for tests in many]


def _one_of(terms: Terms, cases: Sequence[tuple[Value, Value]]) -> Value:
    """The sum of the values whose tests hold, given that no two do."""
    found: Value = 0
    for test, value in cases:
        found = terms.choose(test, value, found)
    return found


def _written(terms: Terms, weights: Counter[Term]) -> list[Value]:
    """Takes out the tests of cells that may have been written."""
    leaves = {test: _leaves(_tested(test)) for test in weights if test.is_truth}
    # One cell may be tested for several values.
    by_cell = {_tested(test): each for test, each in leaves.items()}
    uses = Counter(leaf for each in by_cell.values() for leaf in each)
    owned = {test: [leaf for leaf in each if uses[leaf] == 1] for test, each in leaves.items()}
    tests = [test for test, own in owned.items() if len(own) == 1]
    if len(tests) < _FEWEST_COUNTED:
        return []
    cells = [_Cell(weights.pop(test), test, owned[test][0]) for test in tests]
    before = [terms.product(cell.weight, cell.holds(terms, cell.old)) for cell in cells]
    return [*before, _change(terms, [(cell, _tested(cell.test)) for cell in cells])]


def _tested(test: Term) -> Value:
    """The cell, which may be compared with a variable."""
    side = test.args[0] if test.op in ("<=", "==") else test
    if test.op == "==" and isinstance(side, Term) and side.op == "sum" and len(side.args) == 2:
        older, newer = cast(tuple[Term, Term], side.args)
        return newer if older.op == "var" and _is_scattered(newer) else side
    return side


def _leaves(value: Value) -> set[Term]:
    """The variables that a few `if`s choose among, or that a truth was set over."""
    if isinstance(value, Term) and value.op == "and" and len(value.args) == 2:
        return {each for each in value.args if isinstance(each, Term) and _is_literal(each)}
    found: set[Term] = set()
    choices = [value] if isinstance(value, Term) and value.op == "if" else []
    for choice in choices:
        if len(choices) > _MOST_CHOICES:
            return set()
        for side in choice.args[1:]:
            if isinstance(side, Term) and side.op == "if":
                choices.append(side)
            elif isinstance(side, Term) and side.op == "var":
                found.add(side)
    return found


def _is_literal(truth: Value) -> bool:
    if isinstance(truth, int):
        return False
    return _is_literal(truth.args[0]) if truth.op == "not" else truth.op == "var"


def _step(
    terms: Terms, tests: Sequence[_Cell], writes: Value, before: Value, after: Value
) -> Value:
    """What one write adds over all the tests of its cell, by truths that Z3 can learn are false."""
    sides = ((1, after), (-1, before))
    gain = terms.linear((n * e.weight, e.holds(terms, value)) for e in tests for n, value in sides)
    rises, falls = (terms.all(writes, terms.less(*pair)) for pair in ((0, gain), (gain, 0)))
    if max(map(abs, bounds(gain))) <= 1:
        return terms.subtract(rises, falls)
    return terms.choose(terms.any(rises, falls), gain, 0)


def _at_index(terms: Terms, index: Value, writes: list[_Write]) -> Value:
    """On a large board, by the very term that reads the cell, so Z3 need not try each index."""
    low, high = bounds(index)
    if len(writes) >= _FEWEST_READ and len(writes) == high - low + 1:
        *others, last = sorted(writes, key=lambda each: each.test.data)

        def gain(write: _Write, before: Value) -> Value:
            return terms.add(*(cell.change(terms, before, write.new) for cell in write.cells))

        read = last.previous
        for each in reversed(others):
            read = terms.choose(each.test, each.previous, read)
        if all(gain(each, read) == gain(last, read) for each in others):
            return gain(last, read)
    changes = (
        (test, terms.add(*(cell.change(terms, previous, new) for cell in cells)))
        for test, cells, previous, new in writes
    )
    return _one_of(terms, [*changes])


def _change(terms: Terms, cells: Sequence[tuple[_Cell, Value]]) -> Value:
    """How much the count differs from that of the old cells, if each has the value beside it."""
    parts: list[Value] = []
    by_test: dict[Value, list[tuple[_Cell, Term]]] = defaultdict(list)
    for cell, value in cells:
        if isinstance(value, Term) and value.op == "if":
            by_test[value.args[0]].append((cell, value))
        elif value is not cell.old:
            parts.append(cell.change(terms, cell.old, value))
    earlier: list[tuple[_Cell, Value]] = []
    by_index: dict[Value, list[_Write]] = defaultdict(list)
    alone = {test for test, group in by_test.items() if len({n for _, n in group}) == 1}
    scattered = {test for test in alone if _is_scattered(by_test[test][0][1])}
    for test, group in by_test.items():
        if test in scattered and len(scattered) >= _FEWEST_CASES:
            (cell, value), writes = group[0], test
            _, new, previous = value.args
            if not support(previous) & cell.old.support:
                writes, new, previous = terms.negate(test), previous, new
            parts.append(_step(terms, [cell for cell, _ in group], writes, previous, new))
            earlier += ((cell, previous) for cell, _ in group)
        elif test in alone and isinstance(test, Term) and test.op == "==":
            _, new, previous = group[0][1].args
            by_index[test.args[0]].append(_Write(test, [cell for cell, _ in group], previous, new))
            earlier += ((cell, previous) for cell, _ in group)
        else:
            sides = (_change(terms, [(c, value.args[n]) for c, value in group]) for n in (1, 2))
            parts.append(terms.choose(test, *sides))
    parts += (_at_index(terms, *each) for each in by_index.items())
    return terms.add(*parts, _change(terms, earlier) if earlier else 0)
