"""Following every path through a step at once: branching, merging and leaving."""

from collections.abc import Callable, Sequence

from engines.symbolic.cells import Cells, Changes
from engines.symbolic.expressions import Expressions, Place
from engines.symbolic.smt.arithmetic import cases_of, overwritten, select
from engines.symbolic.smt.terms import Value, bounds, support
from engines.symbolic.transitions import Exit, Outcome, Risk, Transition
from rulespec import ir
from rulespec.diagnostics import Span


class Paths(Expressions):
    """`path` is the test that play is here: it has taken these branches, and has not left."""

    def __init__(self, cells: Cells, changes: Changes, transition: Transition) -> None:
        super().__init__(cells, changes)
        self.transition = transition
        self.path: Value = 1

    def input(self, name: str, low: int, high: int) -> Value:
        unknown = self.terms.variable(name, low, high)
        self.transition.inputs |= support(unknown)
        return unknown

    def any_of(self, name: str, type_: ir.Type) -> Value:
        if type_.members is None:
            return self.input(name, type_.low, type_.high)
        return select(self.terms, self.input(name, 0, type_.count - 1), type_.members)

    def suppose(self, fact: Value) -> None:
        if (premise := self.terms.implies(self.path, fact)) != 1:
            self.transition.premises.append(premise)

    def risk(self, check: ir.Check, condition: Value, span: Span) -> None:
        if (when := self.terms.all(self.path, condition)) != 0:
            self.transition.risks.append(Risk(check, when, span, len(self.transition.premises)))

    def settle(self, *also: ir.Check) -> None:
        """Records the faults met since last time, as breaches of `faults` and of `also`."""
        met, self.faults = dict(self.faults), []
        for condition, span in met.items():
            for check in (ir.FAULTS, *also):
                self.risk(check, condition, span)
            self.suppose(self.terms.negate(condition))

    def chance(self, value: Value, possible: Value, counts: Sequence[Value] = ()) -> None:
        self.settle()
        self.suppose(possible)
        self.transition.outcomes.append(Outcome(self.path, value, tuple(counts)))

    def viewers(self, *places: Place | None) -> tuple[Value, ...]:
        """For each seat, whether it sees one of these."""
        any_, seats = self.terms.any, range(self.cells.game.players)
        return tuple(any_(*(self.sees(s, seat) for s in places if s)) for seat in seats)

    def branch(
        self, test: Value, then: Callable[[], None], otherwise: Callable[[], None] = lambda: None
    ) -> None:
        self.settle()
        terms, path, changes = self.terms, self.path, self.changes
        ways = terms.all(path, test), terms.all(path, terms.negate(test))
        if 0 in ways:
            if path != 0:
                (otherwise if ways[0] == 0 else then)()
                self.settle()
            return
        ends = []
        for self.path, run in zip(ways, (then, otherwise), strict=True):
            self.switch_to(dict(changes))
            run()
            self.settle()
            ends.append(Exit(self.path, self.changes))
        ours, theirs = ends
        nobody_left = (ours.when, theirs.when) == ways
        self.path = path if nobody_left else terms.any(ours.when, theirs.when)
        if ours.when == 0 or theirs.when == 0:
            self.switch_to((theirs if ours.when == 0 else ours).changes)
        else:
            self.switch_to(self._merged(test, ours.changes, theirs.changes))

    def split(self, unknown: Value, run: Callable[[int], None]) -> None:
        """A branch for each of its values. None of them may leave."""
        self.settle()
        terms, path, changes = self.terms, self.path, self.changes
        terms.pivots |= support(unknown) & self.transition.inputs
        written: dict[int, list[tuple[Value, Value]]] = {}
        earlier = len(self.transition.premises)
        for test, value in cases_of(terms, unknown, *bounds(unknown)):
            self.path = terms.all(path, test)
            self.switch_to(dict(changes))
            if self.path != 0:
                run(value)
                self.settle()
            for address, new in self.changes.items():
                if new != changes.get(address, self.cells.unknowns.get(address)):
                    written.setdefault(address, []).append((test, new))
        self.transition.case_premises.update(self.transition.premises[earlier:])
        self.path = path
        self.switch_to(dict(changes))
        for address, cases in written.items():
            self.put(address, overwritten(terms, cases, self.get(address)))

    def _merged(self, test: Value, then: Changes, otherwise: Changes) -> Changes:
        unknowns, merged = self.cells.unknowns, otherwise | then
        for address in merged:
            ours, theirs = then.get(address), otherwise.get(address)
            if ours != theirs:
                ours, theirs = (unknowns[address] if v is None else v for v in (ours, theirs))
                merged[address] = self.terms.choose(test, ours, theirs)
        return merged

    def leave(self, phase: Value) -> None:
        self.settle()
        terms, exits = self.terms, self.transition.exits
        for test, number in cases_of(terms, phase, 0, self.cells.game.over):
            if (when := terms.all(self.path, test)) == 0:
                continue
            changes = self.changes | {ir.PHASE_CELL: number}
            if earlier := exits.get(number):
                changes = self._merged(earlier.when, earlier.changes, changes)
                when = terms.any(earlier.when, when)
            exits[number] = Exit(when, changes)
        self.path = 0
