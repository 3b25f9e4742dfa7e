"""Walking terms: evaluating them, substituting in them, and taking them apart."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from engines import work
from engines.symbolic.smt.counts import counted
from engines.symbolic.smt.terms import Term, Terms, Value, age, support


def under(roots: Iterable[Value], done: Container[Any] = (), mask: int = -1) -> list[Term]:
    """The terms under `roots` that read a variable of `mask`, each after its arguments.

    The walk stops at terms that are `done`.
    """
    found: set[Term] = set()
    waiting = list(roots)
    while waiting:
        term = waiting.pop()
        if isinstance(term, Term) and term.support & mask and not (term in found or term in done):
            found.add(term)
            waiting += term.args
    work.meter.work += work.VISIT * len(found)
    return sorted(found, key=age)


def conjuncts(terms: Terms, value: Value) -> list[Value]:
    """Formulas that together say the same as `value`. `a implies (b and c)` gives two."""
    if isinstance(value, int):
        return [] if value else [0]
    if value.op == "and":
        return [*dict.fromkeys(part for each in value.args for part in conjuncts(terms, each))]
    denied = value.args[0] if value.op == "not" else None
    if isinstance(denied, Term) and denied.op == "and":
        consequences = {each: terms.negate(each) for each in denied.args}
        joint = [e for e, c in consequences.items() if isinstance(c, Term) and c.op == "and"]
        if len(joint) == 1:
            premise = terms.all(*(each for each in denied.args if each is not joint[0]))
            parts = conjuncts(terms, consequences[joint[0]])
            return [terms.implies(premise, part) for part in parts]
    return [value]


class Evaluator:
    """Values of terms, given those of the variables: numbers, or NumPy columns with `where`."""

    def __init__(
        self,
        variable: Callable[[Term], Any],
        where: Callable[[Any, Any, Any], Any] = lambda test, a, b: a if test else b,
        widen: Callable[[Any], Any] = int,
    ) -> None:
        self._variable, self._where, self._widen = variable, where, widen
        self.known: dict[Term, Any] = {}

    def __call__(self, value: Value) -> Any:
        if isinstance(value, int):
            return value
        known = self.known
        if value not in known:
            for term in under([value], known):
                args = [each if isinstance(each, int) else known[each] for each in term.args]
                known[term] = self._apply(term, args)
        return known[value]

    def _apply(self, term: Term, args: list[Any]) -> Any:
        match term.op:
            case "var":
                return self._variable(term)
            case "sum":
                weights, total = term.data
                for weight, each in zip(weights, args, strict=True):
                    total = total + weight * self._widen(each)
                return total
            case "product":
                return self._widen(args[0]) * self._widen(args[1])
            case "quotient":
                return self._widen(args[0]) // self._where(args[1] < 1, 1, args[1])
            case "if":
                return self._where(*args)
            case "and":
                return reduce(lambda a, b: a & b, args)
            case "not":
                return args[0] == 0
            case "<=":
                return args[0] <= term.data
        return args[0] == term.data


class Substitution:
    """Puts values in place of variables. What it rebuilds forgets any `Terms.narrowed`."""

    def __init__(self, terms: Terms, values: Mapping[Term, Value], *, whole: bool = False) -> None:
        """With `whole` it rebuilds everything, so that the result means the same on any path."""
        self._terms = terms
        self._mask = -1 if whole else support(*values)
        self._done: dict[Term, Value] = dict(values)

    def __call__(self, value: Value) -> Value:
        if isinstance(value, int) or not value.support & self._mask:
            return value
        done = self._done
        for term in under([value], done, self._mask):
            args = [each if isinstance(each, int) else done.get(each, each) for each in term.args]
            done[term] = self._rebuild(term, args)
        return done[value]

    def _sum(self, weighted: list[tuple[int, Value]], constant: int) -> Value:
        return counted(self._terms, weighted, constant)

    def _rebuild(self, term: Term, args: list[Value]) -> Value:
        terms = self._terms
        match term.op:
            case "var":
                return term
            case "sum":
                return self._sum([*zip(term.data[0], args, strict=True)], term.data[1])
            case "product":
                return terms.product(*args)
            case "quotient":
                return terms.quotient(*args)
            case "if":
                return terms.choose(*args)
            case "and":
                return terms.all(*args)
            case "not":
                return terms.negate(*args)
            case "<=":
                return terms.at_most(args[0], term.data)
        return terms.equal(args[0], term.data)


class Case(Substitution):
    """Puts a number in place of one variable, and never enters what that switches off."""

    def __init__(self, terms: Terms, variable: Term, number: int) -> None:
        super().__init__(terms, {variable: number})

    def __call__(self, value: Value) -> Value:
        if isinstance(value, int) or not value.support & self._mask:
            return value
        if value not in self._done:
            work.meter.work += work.VISIT
            self._done[value] = self._simplified(value)
        return self._done[value]

    def _simplified(self, term: Term) -> Value:
        if term.op == "and" and any(self(e) == 0 for e in term.args if support(e) == self._mask):
            return 0
        if term.op == "if" and isinstance(test := self(term.args[0]), int):
            return self(term.args[1 if test else 2])
        return self._rebuild(term, [*map(self, term.args)])


class Plain(Substitution):
    """Restates a formula about the state for use as an invariant.

    It forgets any `Terms.narrowed`, and reads a sum of cells from the running sum that holds it.
    """

    def __init__(self, terms: Terms, sums: Mapping[Term, list[tuple[Value, list[Term]]]]) -> None:
        super().__init__(terms, {}, whole=True)
        self._sums = sums

    def _sum(self, weighted: list[tuple[int, Value]], constant: int) -> Value:
        weights: Counter[Value] = Counter()
        for weight, value in weighted:
            weights[value] += weight
        for weight, value in weighted:
            for total, parts in self._sums.get(value, ()) if isinstance(value, Term) else ():
                if all(weights[part] == weight for part in parts):
                    weights.subtract(dict.fromkeys(parts, weight))
                    weights[total] += weight
        return self._terms.linear(((n, value) for value, n in weights.items()), constant)


def touching(facts: Sequence[Value], *formulas: Value) -> list[Value]:
    """The facts that bear on these formulas, directly or through one other."""
    cone = support(*formulas)
    cone |= support(*(each for each in facts if support(each) & cone))
    return [each for each in facts if support(each) & cone]
