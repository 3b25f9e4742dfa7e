"""Legal moves and steps."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import prod

from engines import views
from engines.reference.expressions import Cells, Expressions, new_frame
from engines.reference.guards import Guard
from engines.reference.refusals import Refusals, Watched
from engines.reference.statements import Statements
from engines.reference.table import Table
from engines.steps import Breach, Chance, Fault, Move, Odds, Refusal, State, Step, Told
from rulespec import ir


def no_chance(odds: Odds) -> int:
    raise AssertionError("this step has no chance events")


class Reference:
    """States are immutable, so one engine serves any number of plays.

    With `audit` off, steps do not count the conserved pieces, which is the slowest check.
    """

    def __init__(self, game: ir.Game, *, audit: bool = True) -> None:
        self.game = game
        self._audited = [
            (supply, span, _count_cells(game, supply)) for supply, span in game.conserved if audit
        ]
        self._expressions = Expressions()
        self._statements = Statements(self._expressions)
        self._refusals = Refusals(game, self._expressions)
        self._guards = {
            action: Guard(action, self._expressions)
            for phase in game.phases
            for action in phase.actions
        }

    def evaluate(self, function: ir.Function, state: Cells, arguments: Sequence[int] = ()) -> int:
        """May raise `Fault`."""
        return self._expressions.function(function)(state, new_frame(function.slots, arguments))

    def holds(self, condition: ir.Function, state: Cells, arguments: Sequence[int] = ()) -> bool:
        """For questions about a play, in which a fault only means no."""
        try:
            return bool(self.evaluate(condition, state, arguments))
        except Fault:
            return False

    def is_over(self, state: State) -> bool:
        return state[ir.PHASE_CELL] == self.game.over

    def phase(self, state: State) -> ir.Phase:
        return self.game.phases[state[ir.PHASE_CELL]]

    def is_automatic(self, state: State) -> bool:
        return not self.is_over(state) and self.phase(state).actor is None

    def actor(self, state: State) -> int | None:
        """The seat to act, if any. May raise `Fault`."""
        by = None if self.is_over(state) else self.phase(state).actor
        return self.evaluate(by, state) if by else None

    def moves(self, state: State) -> list[Move]:
        """The legal moves: by action, then by arguments, each rising. May raise `Fault`."""
        if self.actor(state) is None:
            return []
        return [
            Move(number, arguments)
            for number, action in enumerate(self.phase(state).actions)
            for arguments in self._guards[action].legal(state)
        ]

    def choices(self, state: State) -> list[Move] | Step:
        """For a state in which a player acts: the legal moves, or else the `halt`."""
        halt = Step("halt", state, state)
        try:
            halt.actor = self.actor(state)
            if moves := self.moves(state):
                return moves
        except Fault as fault:
            return _with_fault(halt, fault)
        assert halt.actor is not None
        message = f"{self.game.seats.label(halt.actor)} has no legal move"
        halt.breaches.append(Breach("never_stuck", self.phase(state).span, message))
        return halt

    def refusal(self, state: State, move: Move) -> Refusal | None:
        """None if the move is legal. May raise `Fault`."""
        actor = self.actor(state)
        assert actor is not None
        return self._refusals.refusal(state, actor, move)

    def ranking(self, state: State) -> list[tuple[int, ...]]:
        """Each seat's keys. May raise `Fault`."""
        keys, seats = self.game.ranking, range(self.game.players)
        return [tuple(self.evaluate(key, state, (seat,)) for key in keys) for seat in seats]

    def winners(self, state: State) -> list[int]:
        keys = self.ranking(state)
        return [seat for seat, own in enumerate(keys) if own == max(keys)]

    def start(self) -> Step:
        return self._run(Step("start", self.game.initial, ()), None, [], no_chance)

    def given(self, opening: ir.Case | ir.Position, chance: Chance) -> Step:
        procedure = opening.given if isinstance(opening, ir.Case) else opening.procedure
        step = Step("given", self.game.initial, ())
        return self._run(step, procedure, new_frame(procedure.slots), chance)

    def picture(
        self, board: ir.Board, state: State, seat: int | None = None
    ) -> list[ir.Glyph | None]:
        """Each cell's glyph. One whose test reads what `seat` cannot see is passed over."""
        seen = set(range(len(state))) if seat is None else views.visible(self.game, state, seat)

        def shows(glyph: ir.Glyph, cell: int) -> bool:
            cells = Watched(state)
            return self.holds(glyph.shows, cells, (cell,)) and cells.read <= seen

        return [
            next((glyph for glyph in board.picture if shows(glyph, cell)), None)
            for cell in board.family.type.values
        ]

    def step(self, state: State, move: Move | None, chance: Chance) -> Step:
        """Runs the automatic phase, or plays `move`, which must be legal."""
        phase = self.phase(state)
        if move is None:
            assert phase.procedure
            frame = new_frame(phase.procedure.slots)
            return self._run(Step("automatic", state, ()), phase.procedure, frame, chance)
        action = phase.actions[move.action]
        frame = new_frame(action.procedure.slots, move.arguments)
        for clause in action.guard:
            if isinstance(clause, ir.Let):
                frame[clause.local.slot] = self._expressions.cached(clause.value)(state, frame)
        step = Step("move", state, (), self.actor(state), move)
        return self._run(step, action.procedure, frame, chance)

    def outcomes(self, state: State, move: Move | None) -> Iterator[tuple[Fraction, Step]]:
        """The step under every sequence of chance outcomes, with its probability."""
        for step in each_outcome(lambda chance: self.step(state, move, chance)):
            yield probability(step), step

    def steps_from(self, state: State) -> Iterator[Step]:
        """Every move under every outcome, or else the `halt`. There is none if the game is over."""
        if self.is_over(state):
            return
        moves = [None] if self.is_automatic(state) else self.choices(state)
        if isinstance(moves, Step):
            yield moves
            return
        for move in moves:
            yield from each_outcome(partial(self.step, state, move))

    def _run(
        self, step: Step, procedure: ir.Procedure | None, frame: list[object], chance: Chance
    ) -> Step:
        table = Table(self.game.players, step, chance)
        try:
            try:
                if procedure:
                    self._statements.procedure(procedure)(table, frame)
            finally:
                step.after = tuple(table.cells)
            if self.is_over(step.after):
                self._tell_ranking(step, table.everyone)
            self._count_pieces(step, table)
            self._check_invariants(step)
        except Fault as fault:
            return _with_fault(step, fault)
        return step

    def _tell_ranking(self, step: Step, everyone: int) -> None:
        keys = self.game.ranking
        for seat, values in enumerate(self.ranking(step.after)):
            text = ", ".join(key.family.label(n) for key, n in zip(keys, values, strict=True))
            subject = self.game.seats.label(seat)
            step.events.append(Told("ranking", everyone, subject, values, text, keys[0].span))

    def _count_pieces(self, step: Step, table: Table) -> None:
        for supply, declared_at, places in self._audited:
            counts = [step.after[cells] for cells in places]
            totals = tuple(map(sum, zip([0] * len(supply.copies), *counts, strict=True)))
            if totals != supply.copies:
                wrong = [
                    f"{total} {kind} where {copies} should be"
                    for kind, total, copies in zip(
                        supply.family.labels, totals, supply.copies, strict=True
                    )
                    if total != copies
                ]
                span = table.made_or_destroyed.get(supply, declared_at)
                message = f"the zones hold {', and '.join(wrong)}"
                step.breaches.append(Breach(f"conserve:{supply.family.name}", span, message))

    def _check_invariants(self, step: Step) -> None:
        """Judges them all, and then raises the first fault that any of them met."""
        faults = []
        for invariant in self.game.invariants:
            check = f"invariant:{invariant.name}"
            try:
                if not self.evaluate(invariant, step.after):
                    step.breaches.append(Breach(check, invariant.span, "it is false here"))
            except Fault as fault:
                step.breaches.append(Breach(check, fault.span, fault.message))
                faults.append(fault)
        if faults:
            raise faults[0]


def _count_cells(game: ir.Game, supply: ir.Supply) -> list[slice]:
    """Where each instance of each zone of `supply` keeps its counts."""
    zones = [zone for zone in game.zones if zone.supply is supply]
    starts = [zone.cell(at) + zone.COUNTS for zone in zones for at in zone.instances()]
    return [slice(start, start + len(supply.copies)) for start in starts]


def _with_fault(step: Step, fault: Fault) -> Step:
    step.fault = fault
    step.breaches.append(Breach("faults", fault.span, fault.message))
    return step


def probability(step: Step) -> Fraction:
    weights = (
        odds.weights[odds.values.index(value)] if odds.weights else 1
        for odds, value in step.outcomes
    )
    return Fraction(prod(weights), prod(odds.total for odds, _ in step.outcomes))


def each_outcome(run: Callable[[Chance], Step]) -> Iterator[Step]:
    """Calls `run` once for each sequence of chance outcomes, counting like an odometer."""
    taken: list[int] = []
    untried: list[Iterator[tuple[int, int]]] = []
    position = 0

    def chance(odds: Odds) -> int:
        nonlocal position
        if position == len(taken):
            untried.append(odds.possible())
            taken.append(next(untried[-1])[0])
        position += 1
        return taken[position - 1]

    while True:
        position = 0
        yield run(chance)
        while untried and (following := next(untried[-1], None)) is None:
            del untried[-1], taken[-1]
        if not untried:
            return
        assert following
        taken[-1] = following[0]
