"""Asking Z3, and remembering what it has refuted, so that no query is paid for twice."""

from collections.abc import Callable, Iterable

from engines.symbolic.smt.solver import Answer, Query, Solver
from engines.symbolic.smt.terms import Term, Value
from engines.symbolic.smt.traversal import Substitution
from properties.kernel.proofs import Lemma

# In variables.
_NARROWEST_BLURRED = 6


class Queries:
    """Its methods may raise `TooMuchWork`."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._refuted: dict[Value, list[Lemma]] = {}
        self._blurred: dict[Value, Value] = {}

    def blurred(self, bad: Value) -> Value:
        """With an unknown truth for each wide test in its arithmetic. To refute it refutes `bad`.

        A bound on a score need not ask who has the majority, and Z3 is slow to see that.
        """
        if bad not in self._blurred:
            terms = self._solver.terms
            unknowns = {test: terms.variable("blurred", 0, 1) for test in _wide_tests(bad)}
            self._blurred[bad] = Substitution(terms, unknowns)(bad)
        return self._blurred[bad]

    def query(self, bad: Value, *given: Value, topic: object = None) -> Query:
        """For search. If it turns out impossible, `refute` need not ask again."""
        query = _Remembered(self._solver, topic, bad, self._refuted.setdefault(bad, []))
        query.add((bad, *given))
        return query

    def recall(self, bad: Value, is_given: Callable[[Value], bool]) -> Lemma | None:
        """An earlier refutation from formulas that are given. `bad`, or its blur, comes first."""
        forms = dict.fromkeys((bad, self._blurred.get(bad, bad)))
        for lemma in (each for form in forms for each in reversed(self._refuted.get(form, ()))):
            if all(map(is_given, lemma.formulas[1:])):
                return Lemma("", lemma.formulas, lemma.encoding)
        return None

    def refute(
        self, bad: Value, given: Iterable[Value], *, topic: object = None, patience: int = 2
    ) -> Lemma | None:
        """None unless `bad` cannot be true together with all that is `given`."""
        held = dict.fromkeys(given)
        if not (lemma := self.recall(bad, held.__contains__)):
            self.query(bad, *held, topic=topic).check(patience=patience)
        return lemma or self.recall(bad, held.__contains__)


class _Remembered(Query):
    def __init__(self, solver: Solver, topic: object, bad: Value, refuted: list[Lemma]) -> None:
        super().__init__(solver, topic)
        self._added, self._refuted = {bad: None}, refuted

    def add(self, facts: Iterable[Value]) -> None:
        self._added |= (new := dict.fromkeys(each for each in facts if each != 1))
        super().add(new)

    def check(self, supposed: Iterable[Value] = (), *, patience: int = 2) -> Answer:
        answer = super().check(supposed, patience=patience)
        if answer.status == "impossible":
            encoding = self._last.encoding if self._last else None
            self._refuted.append(Lemma("", (*self._added, *answer.core), encoding))
        return answer


def _wide_tests(formula: Value) -> list[Term]:
    """The outermost that lie under another test."""

    def tests_under(roots: Iterable[Value], narrowest: int) -> list[Term]:
        found, waiting, seen = [], [*roots], set()
        while waiting:
            if isinstance(term := waiting.pop(), Term) and term not in seen:
                seen.add(term)
                if term.op not in ("<=", "=="):
                    waiting += term.args
                elif term.support.bit_count() >= narrowest:
                    found.append(term)
        return found

    return tests_under((test.args[0] for test in tests_under([formula], 0)), _NARROWEST_BLURRED)


def plainly_refutes(fact: Value, bad: Value) -> bool:
    """Whether `fact` denies some of the conjuncts of `bad`, which takes no query to see."""
    if isinstance(fact, int) or isinstance(bad, int):
        return 0 in (fact, bad)
    parts = {bad, *_conjuncts(bad)}
    if fact.op == "not":
        return fact.args[0] in parts or parts.issuperset(_conjuncts(fact.args[0]))
    return any(isinstance(p, Term) and p.op == "not" and p.args[0] is fact for p in parts)


def _conjuncts(value: Value) -> tuple[Value, ...]:
    return value.args if isinstance(value, Term) and value.op == "and" else (value,)
