"""Legal moves and steps."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import inf, prod

from engines import causes, work
from engines.chance import undecided, weight_of
from engines.expressions import Cells, Expressions, new_frame
from engines.facts import Shown
from engines.reference.guards import Guard
from engines.reference.peeks import Peeks
from engines.reference.refusals import first_refusal
from engines.reference.statements import Statements
from engines.reference.table import Table
from engines.standings import Standings
from engines.steps import Breach, Chance, Fault, Move, Odds, Refusal, State, Step, Told
from rulespec import ir
from rulespec.ir.probes import move_probes, state_probes


class TooManyEvents(Exception):
    pass


class Reference:
    """States are immutable, so one engine serves any number of plays.

    With `audit` off, steps neither count the conserved pieces nor try the spec's questions for
    faults, which are the slowest checks.
    """

    def __init__(
        self, game: ir.Game, *, audit: bool = True, expressions: Expressions | None = None
    ) -> None:
        self.game, self.audits = game, audit
        self._audited = [
            (supply, span, _count_cells(game, supply)) for supply, span in game.conserved if audit
        ]
        self._expressions = expressions or Expressions()
        self._statements = Statements(self._expressions)
        self.peeks = Peeks(game)
        self._invariants = [(ir.Check("invariant", each.name), each) for each in game.invariants]
        self._state_probes = state_probes(game) if audit else []
        self._move_probes = {
            key: move_probes(game, *key) for each in game.strategies for key in each.tests if audit
        }
        self._guards = {action: Guard(action, self._expressions) for action in game.actions}

    def __reduce__(self) -> tuple[object, ...]:
        """Its closures cannot be pickled, so it is made again."""
        return partial(Reference, audit=self.audits), (self.game,)

    def evaluate(self, function: ir.Function, state: Cells, arguments: Sequence[int] = ()) -> int:
        """May raise `Fault`."""
        return self._expressions.cached(function.value)(state, new_frame(function.slots, arguments))

    def holds(self, condition: ir.Function, state: Cells, arguments: Sequence[int] = ()) -> bool:
        """A question that faults is not known to hold. An audited step reports the fault."""
        try:
            return bool(self.evaluate(condition, state, arguments))
        except Fault:
            return False

    def may_hold(self, condition: ir.Function, state: Cells) -> bool:
        """For a test that says where a check applies, which a fault must not switch off."""
        return self.holds(condition, state) or self.fault_in(condition, state) is not None

    def fault_in(
        self, question: ir.Function, state: Cells, arguments: Sequence[int] = ()
    ) -> Fault | None:
        """It is placed at the question, since no step leads the reader to a define under it."""
        try:
            self.evaluate(question, state, arguments)
        except Fault as fault:
            return Fault(question.span, fault.cause)
        return None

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
        cause = causes.Stuck(Shown.one(self.game.seats, halt.actor))
        halt.breaches.append(Breach(ir.NEVER_STUCK, self.phase(state).span, cause))
        return halt

    def options(self, state: State) -> Sequence[Move | None] | Step:
        """What `step` may be given here, or else the `halt`. Nothing if the game is over."""
        if self.is_over(state):
            return []
        return [None] if self.is_automatic(state) else self.choices(state)

    def refusal(self, state: State, move: Move, *, openly: bool = False) -> Refusal | None:
        """None if it is legal, or `openly` if its player can see no reason. May raise `Fault`."""
        actor = self.actor(state)
        assert actor is not None
        return first_refusal(self.game, self.peeks, state, actor, move, openly=openly)

    def ranking(self, state: State) -> list[tuple[int, ...]]:
        """Each seat's keys. May raise `Fault`."""
        keys, seats = self.game.ranking, range(self.game.players)
        return [tuple(self.evaluate(key, state, (seat,)) for key in keys) for seat in seats]

    def standings(self, state: State) -> Standings:
        """As things stand. May raise `Fault`."""
        parts, seats = self.game.standing, range(self.game.players)
        rows = [tuple(self.evaluate(each, state, (seat,)) for each in parts) for seat in seats]
        return Standings(self.game, rows)

    def winners(self, state: State) -> list[int]:
        return self.standings(state).winners

    def start(self) -> Step:
        return self._run(Step("start", self.game.initial, ()), None, [], undecided)

    def given(self, opening: ir.Case | ir.Position, chance: Chance) -> Step:
        procedure = opening.given if isinstance(opening, ir.Case) else opening.procedure
        step = Step("given", self.game.initial, ())
        return self._run(step, procedure, new_frame(procedure.slots), chance)

    def picture(
        self, board: ir.Board, state: State, seat: int | None = None
    ) -> list[ir.Glyph | None]:
        """Each cell's glyph. One whose test reads what `seat` cannot see is passed over."""

        def shows(glyph: ir.Glyph, cell: int) -> bool:
            return self.holds(glyph.shows, state, (cell,)) and (
                seat is None or not self.peeks.unseen(glyph.shows, state, seat, (cell,))
            )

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
        for let in action.lets:
            frame[let.local.slot] = self._expressions.cached(let.value)(state, frame)
        step = Step("move", state, (), self.actor(state), move)
        return self._run(step, action.procedure, frame, chance)

    def outcomes(self, state: State, move: Move | None) -> Iterator[tuple[Fraction, Step]]:
        """The step under every sequence of chance outcomes, with its probability."""
        for step in each_outcome(lambda chance: self.step(state, move, chance)):
            yield probability(step), step

    def steps_from(
        self,
        state: State,
        *,
        most_events: float = inf,
        among: Callable[[int, list[Move]], list[Move]] | None = None,
    ) -> Iterator[Step]:
        """Every move under every outcome, or else the `halt`. There is none if the game is over.

        It raises `TooManyEvents` in a step with more chance events than `most_events`. `among` is
        given the actor and its legal moves, and picks those to make.
        """
        moves = self.options(state)
        if isinstance(moves, Step):
            yield moves
            return
        if among and (seat := self.actor(state)) is not None:
            moves = among(seat, [*filter(None, moves)])
        for move in moves:
            yield from each_outcome(partial(self.step, state, move), most_events)

    def _table(self, step: Step, chance: Chance) -> Table:
        return Table(self.game.players, step, chance)

    def _run(
        self, step: Step, procedure: ir.Procedure | None, frame: list[object], chance: Chance
    ) -> Step:
        work.meter.work += work.STEP + work.CELL * len(step.before)
        table = self._table(step, chance)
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
        if met := next(filter(None, self._question_faults(step)), None):
            step.breaches.append(Breach(ir.FAULTS, met.span, met.cause))
        return step

    def _question_faults(self, step: Step) -> Iterator[Fault | None]:
        """These violate `faults`, but play goes on, since a question is no part of it."""
        if move := step.move:
            for test in self._move_probes.get((step.before[ir.PHASE_CELL], move.action), ()):
                yield self.fault_in(test, step.before, move.arguments)
        for probe in self._state_probes:
            yield self.fault_in(probe, step.after)

    def _tell_ranking(self, step: Step, everyone: int) -> None:
        keys = self.game.standing
        for seat, values in enumerate(self.standings(step.after).rows):
            shown = tuple(Shown.one(key.family, n) for key, n in zip(keys, values, strict=True))
            player = Shown.one(self.game.seats, seat)
            step.events.append(Told("ranking", everyone, player, shown, keys[0].span))

    def _count_pieces(self, step: Step, table: Table) -> None:
        for supply, declared_at, places in self._audited:
            counts = [step.after[cells] for cells in places]
            totals = tuple(map(sum, zip([0] * len(supply.copies), *counts, strict=True)))
            if totals != supply.copies:
                kinds = enumerate(zip(totals, supply.copies, strict=True))
                wrong = ((Shown.one(supply.family, k), n, due) for k, (n, due) in kinds if n != due)
                span = table.made_or_destroyed.get(supply, declared_at)
                cause = causes.Miscount(tuple(wrong))
                check = ir.Check("conserve", supply.family.name)
                step.breaches.append(Breach(check, span, cause))

    def _check_invariants(self, step: Step) -> None:
        """Judges them all, and then raises the first fault that any of them met."""
        faults = []
        for check, invariant in self._invariants:
            try:
                if not self.evaluate(invariant, step.after):
                    step.breaches.append(Breach(check, invariant.span, causes.IsFalse()))
            except Fault as fault:
                step.breaches.append(Breach(check, fault.span, fault.cause))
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
    step.breaches.append(Breach(ir.FAULTS, fault.span, fault.cause))
    return step


def probability(step: Step) -> Fraction:
    weights = (weight_of(odds, value) for odds, value in step.outcomes)
    return Fraction(prod(weights), prod(odds.total for odds, _ in step.outcomes))


def each_outcome(run: Callable[[Chance], Step], most_events: float = inf) -> Iterator[Step]:
    """Calls `run` once for each sequence of chance outcomes, counting like an odometer."""
    taken: list[int] = []
    untried: list[Iterator[tuple[int, int]]] = []
    position = 0

    def chance(odds: Odds) -> int:
        nonlocal position
        if position == len(taken):
            if position >= most_events:
                raise TooManyEvents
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
