"""The game in which one player keeps to a strategy, as formulas."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from engines.symbolic.arithmetic import select
from engines.symbolic.cells import Cells, Changes
from engines.symbolic.engine import Reading, Symbolic
from engines.symbolic.expressions import Expressions, Frame
from engines.symbolic.terms import Value
from engines.symbolic.transitions import Transition
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import walk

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
    ) -> Reading:
        """A claim's conditions are read in every phase, and mostly come out the same."""
        if len(state) > 1:
            return super().evaluate(function, state, arguments)
        reader = _Sharing(self.cells, state, self._shared)
        value = reader.call(function, arguments)
        return Reading(value, self.terms.any(*(when for when, _ in reader.faults)))

    @property
    def origins(self) -> list[int | None]:
        """The declared state is one only if the claim binds there."""
        binds = self.holds(self.claim.start, self.state_at(None)) != 0
        return self.whole.origins[not binds :]

    def has_turn(self, state: Changes) -> Value:
        phase = state[ir.PHASE_CELL]
        assert isinstance(phase, int)
        actor = self.game.phases[phase].actor
        return (
            self.terms.equal(self.evaluate(actor, state).value, self.claim.player) if actor else 0
        )

    def _allows(self, action: ir.Action, state: Changes, arguments: Sequence[Value]) -> Value:
        if action not in self._tests or (has_turn := self.has_turn(state)) == 0:
            return 1
        return self.terms.implies(has_turn, self.holds(self._tests[action], state, arguments))

    def legality(self, action: ir.Action, state: Changes, arguments: Sequence[Value]) -> Reading:
        legal, faults = self.whole.legality(action, state, arguments)
        if legal != 0:
            legal = self.terms.all(legal, self._allows(action, state, arguments))
        return Reading(legal, faults)

    def transitions(self, origin: int | None) -> list[Transition]:
        if origin not in self._restricted:
            found = [self._restrict(origin, each) for each in self.whole.transitions(origin)]
            self._restricted[origin] = found
        return self._restricted[origin]

    def _restrict(self, origin: int | None, transition: Transition) -> Transition:
        state, allowed = self.state_at(origin), self.holds(self.claim.goal, self.state_at(origin))
        conditions = [allowed]
        if transition.action is not None:
            action = self.game.phases[transition.phase].actions[transition.action]
            conditions.append(self._allows(action, state, transition.arguments))
        premises = [*transition.premises, *(each for each in conditions if each != 1)]
        return replace(
            transition, premises=premises, exits={} if 0 in conditions else transition.exits
        )

    def peeks(self, origin: int | None, transition: Transition) -> Value:
        """True if, to judge a legal move of `transition`, the strategy reads what is hidden."""
        if transition.action is None:
            return 0
        action = self.game.phases[transition.phase].actions[transition.action]
        if action not in self._tests or _is_plainly_fair(self._tests[action], self.claim.player):
            return 0
        reader = _Peeking(self.cells, state := self.state_at(origin), self.claim.player)
        reader.call(self._tests[action], transition.arguments)
        peeked = self.terms.any(*(when for when, span in reader.faults if span is _PEEK))
        return self.terms.all(self.has_turn(state), transition.legal, peeked)


@lru_cache(4096)
def _reads_phase(function: ir.Function) -> bool:
    loads = (each for each in walk([function]) if isinstance(each, ir.Load))
    return any(each.variable.base == ir.PHASE_CELL for each in loads)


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


def _is_plainly_fair(test: ir.Function, seat: int) -> bool:
    for part in walk([test]):
        match part:
            case (
                ir.Load(variable=storage, indices=at)
                | ir.Count(of=ir.ZoneRef(storage, at))
                | ir.Piece(of=ir.ZoneRef(storage, at))
            ) if storage.visibility != "public":
                is_own = bool(at) and isinstance(at[0], ir.Const) and at[0].value == seat
                if not (is_own and storage.visibility == "private"):
                    return False
    return True


class _Peeking(Expressions):
    """Notes each read of what `seat` cannot see as if it were a fault, so with its conditions."""

    def __init__(self, cells: Cells, changes: Changes, seat: int) -> None:
        super().__init__(cells, changes)
        self._seat = seat

    def value(self, expr: ir.Expr, frame: Frame) -> Value:
        match expr:
            case ir.Load(variable=storage, indices=at) | ir.Count(of=ir.ZoneRef(storage, at)):
                self.fault_if(self.terms.negate(self._sees(storage, at, frame)), _PEEK)
            case ir.Piece(of=ir.ZoneRef(zone, at)):
                known = self.terms.any(self._sees(zone, at, frame), self._has_seen(expr, frame))
                self.fault_if(self.terms.negate(known), _PEEK)
        return super().value(expr, frame)

    def _sees(self, storage: ir.Storage, at: Sequence[ir.Expr], frame: Frame) -> Value:
        if storage.visibility == "private":
            return self.terms.equal(self.value(at[0], frame), self._seat)
        return int(storage.visibility == "public")

    def _has_seen(self, piece: ir.Piece, frame: Frame) -> Value:
        zone = piece.of.zone
        if not self.cells.mark_bits(zone):
            return 0
        spot = self.spot(zone, piece.of.indices, frame)
        slots = range(zone.capacity or 0)
        marks = [self.read(spot, self.cells.mark(zone, slot, self._seat)) for slot in slots]
        return select(self.terms, self.value(piece.position, frame), marks, 1)
