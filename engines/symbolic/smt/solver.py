"""Asking Z3 whether some formulas can all be true."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal

import z3

from engines import work
from engines.symbolic.smt.encodings import BitVectors, Encoding, Integers
from engines.symbolic.smt.terms import Term, Terms, Value, support
from engines.symbolic.smt.traversal import Case, Evaluator, under

# In Z3's own units, which unlike a clock give the same answer on any machine. About 0.3 s.
_FIRST_TRY = 1_000_000
_GROWTH = 4
# A query is asked case by case only if that makes it so many times smaller.
_LEAST_SHRINKING = 4
_BULKY = 500
# Some of Z3's work goes uncounted, so a clock stands behind the limit, at 30 times the price.
_SLOWEST_UNITS_A_MILLISECOND = 100


@dataclass(frozen=True)
class Answer:
    """If `impossible`, `core` holds the suppositions that made it so."""

    status: Literal["possible", "impossible", "unknown"]
    core: tuple[Value, ...] = ()


class Solver:
    def __init__(self, terms: Terms, encodings: Sequence[type[Encoding]] = ()) -> None:
        self.terms = terms
        self.encodings = [each() for each in encodings or (Integers, BitVectors)]
        self.last_used: dict[object, Encoding] = {}
        self.case = cache(partial(Case, terms))
        # What cannot all be true at a pivot's value, so that a query that was cut short can go on.
        self.refuted_cases: dict[tuple[Term, int], list[set[Value]]] = {}

    def query(self, *facts: Value, topic: object = None) -> "Query":
        """Queries on one `topic` start with the encoding that last answered one."""
        query = Query(self, topic)
        query.add(facts)
        return query


class _Session:
    """One query's state in one encoding."""

    def __init__(self, encoding: Encoding, terms: Terms) -> None:
        self.encoding, self.terms = encoding, terms
        self.solver = encoding.solver()
        self.facts = self.bounded = 0
        self.flags: dict[Value, Any] = {}

    def _assert(self, ast: Any) -> None:
        z3.Z3_solver_assert(self.encoding.ref, self.solver.solver, ast)

    def _limit(self, units: int) -> int:
        allowance, timeout = self.terms.allowance, units // _SLOWEST_UNITS_A_MILLISECOND
        if allowance.budget.is_timed:
            timeout = int(min(timeout, 1 + 1000 * allowance.left))
        else:
            units = int(min(units, 1 + allowance.left * work.SECOND / work.SOLVING))
        # Z3's own handler would swallow a Ctrl-C that came as a query was ending.
        self.solver.set(rlimit=units, timeout=timeout, ctrl_c=False)
        return units

    def check(self, facts: Sequence[Value], supposed: Sequence[Value], units: int) -> Answer:
        encoding, ref, solver = self.encoding, self.encoding.ref, self.solver.solver
        unasserted, unflagged = facts[self.facts :], [s for s in supposed if s not in self.flags]
        self.facts = len(facts)
        for fact in unasserted:
            self._assert(encoding.formula(fact))
        for each in dict.fromkeys(unflagged):
            self.flags[each] = flag = encoding.flag(f"s{len(self.flags)}")
            self._assert(encoding.call(z3.Z3_mk_implies, flag, encoding.formula(each)))
        fresh = support(*unasserted, *unflagged) & ~self.bounded
        self.bounded |= fresh
        for variable in self.terms.variables_in(fresh):
            if not variable.is_truth:
                self._assert(encoding.range_of(variable))
        units = self._limit(units)
        flags = (z3.Ast * len(supposed))(*(self.flags[each] for each in supposed))
        result = z3.Z3_solver_check_assumptions(ref, solver, len(supposed), flags)
        used = int(self.solver.statistics().get_key_value("rlimit count"))
        units = units if result == z3.Z3_L_UNDEF else used - encoding.units_used
        work.meter.work += work.QUERY + work.SOLVING * units
        encoding.units_used = used
        if result != z3.Z3_L_FALSE:
            return Answer("possible" if result == z3.Z3_L_TRUE else "unknown")
        core = {flag.ast.value for flag in self.solver.unsat_core()} if supposed else set()
        return Answer("impossible", tuple(s for s in supposed if self.flags[s].value in core))


class Query:
    """Facts are added for good; suppositions hold for one `check`. Variables keep their bounds."""

    def __init__(self, solver: Solver, topic: object) -> None:
        self._solver, self._topic = solver, topic
        self._facts: dict[Value, None] = {}
        self._sessions: dict[Encoding, _Session] = {}
        self._last: _Session | None = None
        self._degree = 0

    def add(self, facts: Iterable[Value]) -> None:
        self._facts.update((self._solver.terms.truth(f), None) for f in facts if f != 1)

    def check(self, supposed: Iterable[Value] = (), *, patience: int = 2) -> Answer:
        """Each degree of `patience` allows four times the work. May raise `TooMuchWork`."""
        solver, facts, suppositions = self._solver, [*self._facts], [*supposed]
        if 0 in self._facts:
            return Answer("impossible")
        first = solver.last_used.get(self._topic)
        encodings = sorted(solver.encodings, key=lambda each: each is not first)
        if solver.refuted_cases and self._was_cut_short(suppositions):
            answer = self._by_cases(encodings[0], suppositions, _FIRST_TRY)
            if answer.status != "unknown":
                return answer
        for degree in range(min(self._degree, patience), patience + 1):
            for rank, encoding in enumerate(encodings):
                solver.terms.check_limits()
                if encoding not in self._sessions:
                    self._sessions[encoding] = _Session(encoding, solver.terms)
                self._last = self._sessions[encoding]
                units = _FIRST_TRY * _GROWTH**degree // (1 + rank)
                answer = self._last.check(facts, suppositions, units)
                if answer.status == "unknown":
                    # A solver that was cut short is not trusted to go on.
                    del self._sessions[encoding]
                    answer = answer if rank else self._by_cases(encoding, suppositions, units)
                if answer.status != "unknown":
                    solver.last_used[self._topic] = encoding
                    self._degree = degree
                    return answer
        solver.terms.check_limits()
        return Answer("unknown")

    def _by_cases(self, encoding: Encoding, supposed: Sequence[Value], units: int) -> Answer:
        """A query of its own for each value of a pivot, if it reads one."""
        terms, core = self._solver.terms, set[Value]()
        if not (pivots := terms.variables_in(terms.pivots & support(*self._facts))):
            return Answer("unknown")
        pivot, size, held = pivots[0], len(under(self._facts)), {*self._facts, *supposed}
        # An export needs its encoding, even if every case is recalled.
        self._last = _Session(encoding, terms)
        # These would be as large in every case, so they are first left out.
        bulky = {f for f in held if not support(f) & pivot.support and len(under([f])) > _BULKY}
        for number in range(pivot.low, pivot.high + 1):
            refuted = self._solver.refuted_cases.setdefault((pivot, number), [])
            case = self._solver.case(pivot, number)
            while not (used := next(filter(held.issuperset, refuted), None)):
                terms.check_limits()
                facts, more = ([f for f in n if f not in bulky] for n in (self._facts, supposed))
                known = [terms.equal(pivot, number), *map(case, facts)]
                if len(under(known)) * _LEAST_SHRINKING > size:
                    return Answer("unknown")
                self._last = _Session(encoding, terms)
                answer = self._last.check(known, [*map(case, more)], units)
                if answer.status == "impossible":
                    refuted.append({*facts, *(f for f in more if case(f) in answer.core)})
                elif not bulky or answer.status == "unknown":
                    return answer
                else:
                    bulky = set()
            core |= used
        return Answer("impossible", tuple(each for each in supposed if each in core))

    def _was_cut_short(self, supposed: Sequence[Value]) -> bool:
        """Whether some of its cases are refuted already."""
        held, earlier = {*self._facts, *supposed}, self._solver.refuted_cases.values()
        return any(held >= each for refuted in earlier for each in refuted)

    def model(self) -> Evaluator:
        """After `possible`: any term's value. A variable that was never mentioned is lowest."""
        session = self._last
        assert session
        model, mentioned = session.solver.model(), session.bounded

        def value(variable: Term) -> int:
            if not variable.support & mentioned:
                return variable.low
            return session.encoding.value_in(model, variable)

        return Evaluator(value)
