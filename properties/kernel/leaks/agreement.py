"""When a term must have the same value in two copies of a step, as a test on one copy.

This follows the term's structure, as one would trace by hand what a value was worked out from.
It is enough for most rules, and leaves Z3 far less to do than two whole copies would.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import gcd
from typing import cast

from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import under
from properties.kernel.leaks.symbolic_views import Observable, SymbolicView


class Agreement:
    """The copies agree on each of the `tainted` unknowns if its test holds, and on all others."""

    def __init__(self, view: SymbolicView, tainted: Mapping[Term, Value]) -> None:
        self._terms, self._mask = view.terms, support(*tainted)
        self._known: dict[Hashable, Value] = {**tainted}  # type: ignore[dict-item]
        self._same: dict[Term, Value] = {}
        self._row_agrees: dict[int, Value] = {}
        self._pending: list[tuple[Value, Sequence[Value]]] = []
        unknowns = view.symbolic.cells.unknowns
        self._slots = [[(unknowns[s.kind], s.is_empty) for s in slots] for _, slots in view.rows]
        self._row_of = {
            unknowns[at]: row for row, (counts, _) in enumerate(view.rows) for at in counts
        }

    def _is_tainted(self, value: Value) -> bool:
        return isinstance(value, Term) and bool(value.support & self._mask)

    def same(self, value: Value) -> Value:
        """A test that is true only if the copies agree on `value`."""
        if not self._is_tainted(value):
            return 1
        while self._pending:
            self._propagate(*self._pending.pop(0))
        return self._worked_out(value)

    def hazards(self, observables: Iterable[Observable]) -> list[Value]:
        """Tests of which one is true wherever the copies may differ in sight."""
        terms = self._terms
        found = (
            terms.all(when, terms.negate(self.same(value)))
            for when, value in observables
            if when != 0 and self._is_tainted(value)
        )
        return [each for each in dict.fromkeys(found) if each != 0]

    def taint(self, unknowns: Iterable[Term], unless: Value) -> None:
        """Unknowns that nothing has yet been asked about may differ, `unless` this holds."""
        for unknown in unknowns if unless != 1 else ():
            self._known[unknown] = self._terms.all(self._known.get(unknown, 1), unless)
            self._mask |= unknown.support

    def learn(self, when: Value, values: Sequence[Value]) -> None:
        """From now on, the copies are known to agree on these `values` if `when` holds."""
        if when != 0:
            self._pending.append((when, values))

    def _key(self, term: Term) -> Hashable:
        """Sums agree or differ together if their tainted parts are in proportion."""
        if term.op != "sum":
            return term
        parts = [p for p in zip(term.data[0], term.args, strict=True) if self._is_tainted(p[1])]
        scale = gcd(*(weight for weight, _ in parts)) * (1 if parts[0][0] > 0 else -1)
        return tuple((weight // scale, atom) for weight, atom in parts)

    def _worked_out(self, value: Value) -> Value:
        for term in under([value], self._same, self._mask):
            known = self._known.get(self._key(term), 0)
            self._same[term] = 1 if known == 1 else self._terms.any(known, self._by_parts(term))
        return self._same.get(value, 1) if isinstance(value, Term) else 1

    def _by_parts(self, term: Term) -> Value:
        terms = self._terms
        if term.op == "var":
            return self._counted(self._row_of[term]) if term in self._row_of else 0
        parts = [self._same.get(each, 1) if isinstance(each, Term) else 1 for each in term.args]
        if all(each == 1 for each in parts):
            return 1
        if term.op == "if":
            return terms.all(parts[0], terms.choose(term.args[0], parts[1], parts[2]))
        if term.op == "and":
            pairs = zip(parts, term.args, strict=True)
            denied = (terms.all(same, terms.negate(each)) for same, each in pairs if same != 0)
            return terms.any(terms.all(*parts), *denied)
        if term.op == "sum":
            return terms.any(terms.all(*parts), self._under_one_test(term))
        return terms.all(*parts)

    def _under_one_test(self, total: Term) -> Value:
        """A handful leaves `hand[turn]` kind by kind, but its size may be all that is agreed on."""
        terms, pairs = self._terms, zip(total.data[0], total.args, strict=True)
        parts = [(weight, cast(Term, part)) for weight, part in pairs if self._is_tainted(part)]
        tests = {part.args[0] if part.op == "if" else None for _, part in parts}
        if len(parts) < 2 or len(tests) > 1 or (test := tests.pop()) is None:
            return 0
        sides = (terms.linear((weight, part.args[n]) for weight, part in parts) for n in (1, 2))
        return terms.all(self._worked_out(test), terms.choose(test, *map(self._worked_out, sides)))

    def _counted(self, row: int) -> Value:
        """A row's counts agree if all its slots do."""
        if row not in self._row_agrees:
            terms, known = self._terms, self._known
            slots = (terms.any(known.get(kind, 1), empty) for kind, empty in self._slots[row])
            self._row_agrees[row] = terms.all(*slots)
        return self._row_agrees[row]

    def _propagate(self, when: Value, values: Sequence[Value]) -> None:
        """Agreement on a term passes down to each part that alone decides it."""
        terms = self._terms
        reasons: dict[Value, list[Value]] = {value: [when] for value in values}
        learnt: dict[Hashable, Value] = {}
        for term in reversed(under(values, (), self._mask)):
            if term in reasons and (reason := terms.any(*reasons[term])) != 0:
                key = self._key(term)
                learnt[key] = terms.any(learnt.get(key, self._known.get(key, 0)), reason)
                for part, decides in self._deciding_parts(term):
                    reasons.setdefault(part, []).append(terms.all(reason, decides))
        if learnt:
            self._known |= learnt
            self._same, self._row_agrees = {}, {}

    def _deciding_parts(self, term: Term) -> list[tuple[Value, Value]]:
        terms = self._terms
        if term.op == "if":
            test, then, otherwise = term.args
            same = self._worked_out(test)
            return [(then, terms.all(same, test)), (otherwise, terms.all(same, terms.negate(test)))]
        tainted = [each for each in term.args if self._is_tainted(each)]
        if term.op not in ("not", "sum", "and") or len(tainted) != 1:
            return []
        others = (each for each in term.args if each is not tainted[0])
        return [(tainted[0], terms.all(*others) if term.op == "and" else 1)]
