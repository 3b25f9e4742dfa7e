"""A game's steps as formulas."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from engines.steps import Move
from engines.symbolic.cells import Cells, Changes
from engines.symbolic.expressions import Evaluation, Expressions, Frame, new_frame
from engines.symbolic.paths import Paths
from engines.symbolic.pieces import Pieces
from engines.symbolic.smt.solver import Solver
from engines.symbolic.smt.terms import Terms, TooMuchWork, Value
from engines.symbolic.statements import Statements
from engines.symbolic.transitions import Transition
from rulespec import ir


@contextmanager
def _limiting_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise TooMuchWork from None


class Symbolic:
    """With `tells`, steps also give all that players are told, and who has seen each piece."""

    _cells_type = Cells

    def __init__(self, game: ir.Game, *, tells: bool = False, single_draws: bool = False) -> None:
        # Checks and questions are those of the `declared` game, whose steps these may subdivide.
        self.game = self.declared = game
        self.terms = Terms()
        self.cells = self._cells_type(game, self.terms, marks=tells)
        self.solver = Solver(self.terms)
        self.tells, self._single_draws = tells, single_draws
        self._transitions: dict[int | None, list[Transition]] = {}
        self._guard_reader: Expressions | None = None

    @property
    def origins(self) -> list[int | None]:
        """Where a step can begin: in the declared state, which is None, or later in a phase."""
        return [None, *range(self.game.over)]

    def state_at(self, origin: int | None) -> Changes:
        return (
            self.cells.constants(self.game.initial) if origin is None else {ir.PHASE_CELL: origin}
        )

    def evaluate(
        self, function: ir.Function, state: Changes, arguments: Sequence[Value] = ()
    ) -> Evaluation:
        expressions = Expressions(self.cells, state)
        return expressions.result(expressions.call(function, arguments))

    def holds(
        self, condition: ir.Function, state: Changes, arguments: Sequence[Value] = ()
    ) -> Value:
        """A question that faults is not known to hold."""
        value, faults = self.evaluate(condition, state, arguments)
        return self.terms.all(self.terms.negate(faults), value)

    def may_hold(self, condition: ir.Function, state: Changes) -> Value:
        """For a test that says where a check applies, which a fault must not switch off."""
        value, faults = self.evaluate(condition, state)
        return self.terms.any(faults, value)

    def legality(self, action: ir.Action, state: Changes, arguments: Sequence[Value]) -> Evaluation:
        """Whether the move with these arguments is legal."""
        # Moves share one reader, so that a define which ignores the arguments is built once.
        if self._guard_reader is None or self._guard_reader.changes != state:
            self._guard_reader = Expressions(self.cells, dict(state))
        self._guard_reader.faults, frame = [], new_frame(action.procedure.slots, arguments)
        return self._guard_reader.result(_guard(self._guard_reader, action, frame))

    def transitions(self, origin: int | None) -> list[Transition]:
        """May raise `TooMuchWork`."""
        if origin not in self._transitions:
            phase = self.game.phases[origin or 0]
            actions = range(len(phase.actions)) if phase.actor else [None]
            self._transitions[origin] = [
                self._run(origin, each, self.state_at(origin), self._statements) for each in actions
            ]
        return self._transitions[origin]

    def all_transitions(self) -> Iterator[tuple[int | None, Transition]]:
        return ((origin, each) for origin in self.origins for each in self.transitions(origin))

    def _statements(self, paths: Paths) -> Statements:
        pieces = Pieces(paths, single_draws=self._single_draws)
        return Statements(paths, pieces, tells=self.tells, spells_out=not self.tells)

    @_limiting_depth()
    def _run(
        self,
        origin: int | None,
        number: int | None,
        state: Changes,
        statements: Callable[[Paths], Statements],
    ) -> Transition:
        phase = self.game.phases[origin or 0]
        action = None if number is None else phase.actions[number]
        transition = Transition(origin or 0, number, (action or phase).name)
        paths = Paths(self.cells, state, transition)
        procedure = action.procedure if action else phase.procedure
        assert procedure
        unknown = (paths.input(each.name, each.low, each.high) for each in procedure.parameters)
        transition.arguments = tuple(unknown)
        frame = new_frame(procedure.slots, transition.arguments)
        if action and phase.actor:
            transition.actor = paths.call(phase.actor, ())
            transition.legal = _guard(paths, action, frame)
            paths.settle()
            paths.suppose(transition.legal)
        if transition.legal != 0:
            statements(paths).procedure(procedure, frame)
            paths.leave(transition.phase)
        return transition


def _guard(expressions: Expressions, action: ir.Action, frame: Frame) -> Value:
    """Whether the guard makes the pass whose arguments are in `frame`."""
    terms = expressions.terms
    passed: list[Value] = []

    def read(expr: ir.Expr) -> Value:
        return expressions.provided(lambda: terms.all(*passed), expr, frame)

    for clause in action.guard:
        if isinstance(clause, ir.Let):
            frame[clause.local.slot] = read(clause.value)
        elif isinstance(clause, ir.When):
            passed.append(read(clause.condition))
        else:
            chosen = frame[clause.local.slot]
            passed.append(terms.between(read(clause.first), chosen, read(clause.last)))
        if passed and passed[-1] == 0:
            break
    return terms.all(*passed)


def concrete(
    transition: Transition, model: Callable[[Value], int]
) -> tuple[Move | None, list[int]]:
    """The move and the chance outcomes that a model gives this step."""
    outcomes: list[int] = []
    for each in transition.outcomes:
        if model(each.when):
            several = [kind for kind, count in enumerate(each.counts) for _ in range(model(count))]
            outcomes += several if each.counts else [int(model(each.value))]
    if transition.action is None:
        return None, outcomes
    return Move(transition.action, tuple(int(model(a)) for a in transition.arguments)), outcomes
