"""The game in which one player keeps to a strategy, as formulas."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from engines.reference.peeks import compares_a_count, is_mixed
from engines.symbolic.cells import Cells, Changes
from engines.symbolic.engine import Symbolic
from engines.symbolic.expressions import Evaluation, Expressions, Frame, Place
from engines.symbolic.smt.arithmetic import operate, select
from engines.symbolic.smt.terms import Value
from engines.symbolic.transitions import Transition
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import may_fault, traits, walk

_Calls = dict[object, tuple[Value, list[tuple[Value, Span]]]]
_PEEK = Span("")


class Restricted(Symbolic):
    """It shares its terms with `whole`. No step leaves a state where the goal is already lost."""

    def __init__(self, whole: Symbolic, strategy: ir.Strategy) -> None:
        assert strategy.claim
        vars(self).update(vars(whole))
        self.whole, self.claim = whole, strategy.claim
        phases = self.game.phases
        self._tests = {phases[p].actions[a]: test for (p, a), test in strategy.tests.items()}
        self._restricted: dict[int | None, list[Transition]] = {}
        self._shared: _Calls = {}

    def evaluate(
        self, function: ir.Function, state: Changes, arguments: Sequence[Value] = ()
    ) -> Evaluation:
        """A claim's conditions are read in every phase, and mostly come out the same."""
        if len(state) > 1:
            return super().evaluate(function, state, arguments)
        reader = _Sharing(self.cells, state, self._shared)
        return reader.result(reader.call(function, arguments))

    @property
    def origins(self) -> list[int | None]:
        """The declared state is one only if the claim binds there."""
        binds = self.may_hold(self.claim.start, self.state_at(None)) != 0
        return self.whole.origins[not binds :]

    def kept(self, state: Changes) -> Value:
        unreadable = self.evaluate(self.claim.start, state).faults
        return self.terms.all(self.terms.negate(unreadable), self.holds(self.claim.goal, state))

    def has_turn(self, state: Changes) -> Value:
        phase = state[ir.PHASE_CELL]
        assert isinstance(phase, int)
        if not (actor := self.game.phases[phase].actor):
            return 0
        return self.terms.equal(self.evaluate(actor, state).value, self.claim.player)

    def _allows(self, action: ir.Action, state: Changes, arguments: Sequence[Value]) -> Value:
        if action not in self._tests or (has_turn := self.has_turn(state)) == 0:
            return 1
        return self.terms.implies(has_turn, self.holds(self._tests[action], state, arguments))

    def legality(self, action: ir.Action, state: Changes, arguments: Sequence[Value]) -> Evaluation:
        legal, faults = self.whole.legality(action, state, arguments)
        if legal != 0:
            legal = self.terms.all(legal, self._allows(action, state, arguments))
        return Evaluation(legal, faults)

    def transitions(self, origin: int | None) -> list[Transition]:
        if origin not in self._restricted:
            found = [self._restrict(origin, each) for each in self.whole.transitions(origin)]
            self._restricted[origin] = found
        return self._restricted[origin]

    def _restrict(self, origin: int | None, transition: Transition) -> Transition:
        conditions = [self.kept(state := self.state_at(origin))]
        if transition.action is not None:
            action = self.game.phases[transition.phase].actions[transition.action]
            conditions.append(self._allows(action, state, transition.arguments))
        premises = [*transition.premises, *(each for each in conditions if each != 1)]
        exits = {} if 0 in conditions else transition.exits
        return replace(transition, premises=premises, exits=exits)

    def misreads(self, origin: int | None, transition: Transition) -> Value:
        """True if, to judge a legal move of `transition`, the strategy faults or peeks."""
        if transition.action is None:
            return 0
        action = self.game.phases[transition.phase].actions[transition.action]
        if action not in self._tests or _is_plainly_fine(self._tests[action], self.claim.player):
            return 0
        reader = _Peeking(self.cells, state := self.state_at(origin), self.claim.player)
        misread = reader.result(reader.call(self._tests[action], transition.arguments)).faults
        return self.terms.all(self.has_turn(state), transition.legal, misread)


@lru_cache(4096)
def _reads_phase(function: ir.Function) -> bool:
    read = (traits(part).reads for part in walk([function]))
    return any(each and each.base == ir.PHASE_CELL for each in read)


class _Sharing(Expressions):
    """For states that are unknown but for their phase."""

    def __init__(self, cells: Cells, changes: Changes, shared: _Calls) -> None:
        super().__init__(cells, changes)
        self._shared = shared

    def call(self, function: ir.Function, arguments: Sequence[Value]) -> Value:
        key = function, *arguments, self.changes[ir.PHASE_CELL] if _reads_phase(function) else None
        if key not in self._shared:
            earlier = len(self.faults)
            self._shared[key] = super().call(function, arguments), self.faults[earlier:]
            del self.faults[earlier:]
        value, faults = self._shared[key]
        self.faults += faults
        return value


def _is_plainly_fine(test: ir.Function, seat: int) -> bool:
    for storage, at in filter(None, (traits(part).inspects for part in walk([test]))):
        is_own = storage.visibility == "private" and at[0] == ir.Const(seat, seat)
        if not (is_own or storage.visibility == "public"):
            return False
    return not may_fault(test)


class _Peeking(Expressions):
    """Notes each read of what `seat` cannot see as if it were a fault, so with its conditions."""

    def __init__(self, cells: Cells, changes: Changes, seat: int) -> None:
        super().__init__(cells, changes)
        self._seat = seat

    def value(self, expr: ir.Expr, frame: Frame) -> Value:
        terms = self.terms
        if compares_a_count(expr):
            return self._compared(expr, frame)
        match expr:
            case ir.Count():
                value, fewest, most = self._side(expr, frame)
                self._peek_unless(terms.equal(fewest, most))
                return value
            case ir.Piece(of=ir.ZoneRef(zone, at)) if zone.has_marks:
                place = self.place(zone, at, frame)
                position = self.value(expr.position, frame)
                has_seen = select(terms, position, self._seen(place, zone), 1)
                self._peek_unless(terms.any(self._sees(place), has_seen))
            case _ if (inspected := traits(expr).inspects) and not isinstance(expr, ir.Piece):
                self._peek_unless(self._sees(self.place(*inspected, frame)))
        return super().value(expr, frame)

    def _peek_unless(self, is_known: Value) -> None:
        self.fault_if(self.terms.negate(is_known), _PEEK)

    def _sees(self, place: Place) -> Value:
        storage = place.storage
        if isinstance(storage, ir.Zone) and not is_mixed(storage.supply):
            return 1
        found = [self.sees(place, self._seat)]
        for sight in (each for each in self.cells.game.sights if each.storage is storage):
            reader = Expressions(self.cells, self.changes)
            holds, faults = reader.result(reader.call(sight.test, (*place.at, self._seat)))
            found.append(self.terms.all(holds, self.terms.negate(faults)))
        return self.terms.any(*found)

    def _seen(self, place: Place, zone: ir.Zone) -> list[Value]:
        slots = range(zone.capacity or 0) if zone.has_marks else ()
        return [self.read(place, self.cells.mark(zone, slot, self._seat)) for slot in slots]

    def _side(self, expr: ir.Expr, frame: Frame) -> tuple[Value, Value, Value]:
        """Its value, and the least and the most that it may be, for all that the seat sees."""
        if not isinstance(expr, ir.Count):
            value = self.value(expr, frame)
            return value, value, value
        terms, zone = self.terms, expr.of.zone
        place, kind = self.place(zone, expr.of.indices, frame), self.value(expr.kind, frame)
        value = self.count(place, zone, kind)
        seen = self._seen(place, zone)
        alike = (
            terms.equal(self.read(place, zone.slots_offset + n), kind) for n in range(len(seen))
        )
        fewest = terms.add(*map(terms.all, seen, alike))
        most = terms.add(fewest, terms.subtract(self.read(place), terms.add(*seen)))
        is_absent = select(terms, kind, [int(not copies) for copies in zone.supply.copies])
        is_known = terms.any(self._sees(place), is_absent)
        return value, terms.choose(is_known, value, fewest), terms.choose(is_known, value, most)

    def _compared(self, expr: ir.Binary, frame: Frame) -> Value:
        terms = self.terms
        left, low, high = self._side(expr.left, frame)
        right, other_low, other_high = self._side(expr.right, frame)
        if expr.op in ("<", "<="):
            always = operate(terms, expr.op, high, other_low)
            never = terms.negate(operate(terms, expr.op, low, other_high))
        else:
            always = terms.all(terms.equal(low, high), terms.equal(other_low, other_high))
            never = terms.any(terms.less(high, other_low), terms.less(other_high, low))
        self._peek_unless(terms.any(always, never))
        return operate(terms, expr.op, left, right)
