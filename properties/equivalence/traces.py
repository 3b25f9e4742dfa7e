"""One symbolic step, with all that a second reading would have to match."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from engines.symbolic.engine import Symbolic
from engines.symbolic.expressions import Frame, new_frame
from engines.symbolic.paths import Paths
from engines.symbolic.pieces import Pieces
from engines.symbolic.smt.terms import TooMuchWork, Value, support
from engines.symbolic.statements import Statements
from engines.symbolic.transitions import Transition
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import traits

_MOST_FACES = 1000


class Observable(NamedTuple):
    """A chance event with its odds and outcome, or a telling with its audience and values."""

    when: Value
    values: tuple[Value, ...]


class Trace(NamedTuple):
    """`observables` are in order, under keys that say what sort each is and where it comes from."""

    transition: Transition
    observables: dict[Hashable, Observable]


class Tracer:
    """Traces of one step share its arguments, and the outcomes of like chance events.

    Events are alike if they stand at one place in the spec; or, `by_order`, if they come as the
    same in a count. A wrong match only makes a proof fail, since odds and outcomes are compared.
    """

    def __init__(self, symbolic: Symbolic, origin: int | None, *, by_order: bool) -> None:
        self.symbolic, self.origin, self.by_order = symbolic, origin, by_order
        self.shared: dict[Hashable, Value] = {}

    def trace(
        self,
        procedure: ir.Procedure,
        guard: Sequence[ir.Clause] = (),
        action: int | None = None,
        arguments: Sequence[Value] = (),
    ) -> Trace:
        """Takes it that the move is legal."""
        transition = Transition(self.origin or 0, action, procedure.name)
        transition.arguments, transition.inputs = tuple(arguments), support(*arguments)
        paths = _Paths(self, transition)
        frame = new_frame(procedure.slots, arguments)
        for clause in guard:
            if isinstance(clause, ir.Let):
                frame[clause.local.slot] = paths.value(clause.value, frame)
        _Statements(paths).procedure(procedure, frame)
        paths.leave(transition.phase)
        return Trace(transition, paths.observables)


class _Paths(Paths):
    def __init__(self, tracer: Tracer, transition: Transition) -> None:
        symbolic = tracer.symbolic
        super().__init__(symbolic.cells, symbolic.state_at(tracer.origin), transition)
        self.observables: dict[Hashable, Observable] = {}
        self.places: list[Span] = []
        self.odds: tuple[Hashable, Callable[[], Sequence[Value]]] | None = None
        self._tracer = tracer
        self._counts: Counter[Hashable] = Counter()

    def _key(self, sort: Hashable) -> Hashable:
        key = sort if self._tracer.by_order else (sort, *self.places)
        self._counts[key] += 1
        return key, self._counts[key]

    def observe(self, sort: Hashable, when: Value, values: Sequence[Value]) -> None:
        self.observables[self._key((sort, len(values)))] = Observable(when, tuple(values))

    def input(self, name: str, low: int, high: int) -> Value:
        if not self.odds:
            return super().input(name, low, high)
        shared, key = self._tracer.shared, self._key((name, low, high))
        if key not in shared:
            shared[key] = super().input(name, low, high)
        return shared[key]

    def chance(self, value: Value, possible: Value, counts: Sequence[Value] = ()) -> None:
        assert self.odds and not counts, "each chance event is a single one, whose odds are known"
        super().chance(value, possible)
        self.observe(self.odds[0], self.path, (value, *self.odds[1]()))


class _Statements(Statements):
    def __init__(self, paths: _Paths) -> None:
        super().__init__(paths, Pieces(paths, single_draws=True), tells=True)
        self._traced = paths

    def _statement(self, node: ir.Statement, frame: Frame) -> None:
        paths, events = self._traced, self._traced.transition.events
        if isinstance(node, ir.Let) or not (isinstance(node, ir.Run) or traits(node).tells):
            super()._statement(node, frame)
            return
        earlier = len(events)
        paths.places.append(node.span)
        if isinstance(node, ir.Draw | ir.Shuffle | ir.Roll):
            paths.odds = self._odds(node, frame)
        super()._statement(node, frame)
        paths.odds = None
        for event in () if isinstance(node, ir.Run) else events[earlier:]:
            heard = self._terms.all(event.when, self._terms.any(*event.audience))
            paths.observe(("told", event.channel), heard, (*event.audience, *event.values))
        paths.places.pop()

    def _odds(
        self, node: ir.Draw | ir.Shuffle | ir.Roll, frame: Frame
    ) -> tuple[Hashable, Callable[[], Sequence[Value]]]:
        """The sort of event, and what fixes its odds at the moment of each outcome."""
        paths, terms = self._traced, self._terms
        if not isinstance(node, ir.Roll):
            source = node.source if isinstance(node, ir.Draw) else node.row
            place = paths.place(source.zone, source.indices, frame)
            sort = type(node).__name__, source.zone.supply.family
            return sort, lambda: self._pieces.counts(place)
        type_ = node.variable.type
        if not node.clauses:
            return (type_.family, type_.low, type_.high, type_.members), tuple
        if type_.count > _MOST_FACES:
            raise TooMuchWork
        weights: list[Value] = [0] * type_.count
        for made, face, weight in self._faces(node, frame):
            for at, value in enumerate(type_.values):
                counts = terms.all(made, terms.equal(face, value))
                weights[at] = terms.add(weights[at], terms.choose(counts, weight, 0))
        return (type_.family, tuple(type_.values)), lambda: weights
