"""Playing a step again in the reference engine, with one thing changed in the middle of it."""

from collections import Counter
from typing import NamedTuple

from engines.expressions import Expressions, new_frame
from engines.facts import Shown
from engines.places import Place
from engines.reference.statements import Statements
from engines.reference.table import Table
from engines.steps import Fault, Step, action_of
from rulespec import ir
from rulespec.diagnostics import Span


class NotCompared(Exception):
    pass


class Change(NamedTuple):
    """`which` counts the step's assignments or its pieces put, or is a key of its luck."""

    what: str  # "assigned", "put", "outcome" or "kind drawn"
    which: object
    new: int


class Luck(NamedTuple):
    """One draw or roll. `variable` and `at` are a roll's, and `zones` a draw's."""

    odds: object
    outcome: int
    variable: ir.Variable | None
    at: tuple[int, ...]
    zones: tuple[Place, ...]


class Given(NamedTuple):
    """A value that a variable was given."""

    statement: ir.Store | ir.Roll
    at: tuple[int, ...]
    value: int


class Put(NamedTuple):
    """One piece, which left `source` and reached `target` as a `kind`."""

    span: Span
    source: Place | None
    nth_run: int | None
    target: Place
    kind: int
    marks: int
    statement: ir.Effect | None


class Run(Table):
    """A table that records what goes where, keeps to the `earlier` luck, and makes one change."""

    def __init__(self, players, step, chance, earlier, change, keep_draws):
        super().__init__(players, step, chance)
        self.luck, self.given, self.puts = {}, [], []
        self._earlier, self._change, self._keep_draws = earlier, change, keep_draws
        self._made, self.moving = Counter(), None
        self._chancing = self._key = self._drawn_as = self._turned_into = None
        self._source = self._nth_run = self._swapped = None

    def _changed(self, what, which, otherwise=None):
        change = self._change
        return change.new if change and change[:2] == (what, which) else otherwise

    def choose(self, odds):
        span, variable, at, zones = self._chancing
        self._made[self._chancing] += 1
        self._key = span, variable, at, zones, self._made[self._chancing]
        outcome = self._changed("outcome", self._key)
        if outcome is None:
            outcome = self._same_luck(odds, self._earlier.get(self._key))
        self.luck[self._key] = Luck(odds, outcome, variable, at, zones)
        return outcome

    def _same_luck(self, odds, before):
        if before is None:
            return self._chance(odds)
        if odds == before.odds:
            return before.outcome
        if not (before.zones and self._keep_draws):
            return self._chance(odds)
        if odds.weights[before.outcome]:
            return before.outcome
        gained = [kind for kind in odds.values if odds.weights[kind] > before.odds.weights[kind]]
        if not gained:
            raise NotCompared
        self._turned_into = before.outcome
        return gained[0]

    def about_to_roll(self, statement, at):
        self._chancing = statement.span, statement.variable, at, ()

    def gave(self, statement, at):
        cell = statement.variable.cell(at)
        self.cells[cell] = self._changed("assigned", len(self.given), self.cells[cell])
        self.given.append(Given(statement, at, self.cells[cell]))

    def _draw_one(self, counts, target, source, span):
        self._chancing, self._turned_into = (span, None, (), (source, target)), None
        kind = super()._draw_one(counts, target, source, span)
        self._drawn_as = self._changed("kind drawn", self._key, self._turned_into)
        if self._drawn_as is not None:
            told = self.step.events.pop()
            shown = Shown(target.zone.supply.family, "value", (self._drawn_as,))
            self.step.events.append(told._replace(shown=(shown,)))
        return kind

    def move(self, amount, kind, source, target, span):
        self._source, self._nth_run = source, None
        super().move(amount, kind, source, target, span)

    def move_run(self, row, start, length, target, span):
        self._made[span] += 1
        self._source, self._nth_run = row, self._made[span]
        super().move_run(row, start, length, target, span)

    def shuffle(self, row, span):
        self._source, self._nth_run = row, None
        super().shuffle(row, span)

    def swap_bags(self, one, other, span):
        self.moving = None
        if one == other:
            return
        held = {bag: list(bag.counts(self.cells)) for bag in (one, other)}
        for bag, counts in held.items():
            for kind, count in enumerate(counts):
                self._take(bag, kind, count, span)
        for source, target in ((one, other), (other, one)):
            self._source, self._nth_run = source, None
            for kind, count in enumerate(held[source]):
                self._put(target, kind, count, 0, span)

    def _put(self, target, kind, amount, marks, span):
        if target.zone.internal:  # Rows are swapped through a spare, which is no zone of the spec.
            self._swapped = self._source
            return super()._put(target, kind, amount, marks, span)
        source = self._swapped if self._source and self._source.zone.internal else self._source
        for _ in range(amount):
            arrives = kind if self._drawn_as is None else self._drawn_as
            arrives, self._drawn_as = self._changed("put", len(self.puts), arrives), None
            super()._put(target, arrives, 1, marks, span)
            self.puts.append(Put(span, source, self._nth_run, target, arrives, marks, self.moving))


class _Statements(Statements):
    def _statement(self, node):
        match node:
            case ir.For(body=(ir.Move() as forth, ir.Move())) if forth.span == node.span:
                # A swap of bags. It is compiled to move only the difference, but means all pieces.
                one, other = self._place(forth.source), self._place(forth.target)
                return lambda t, f: t.swap_bags(one(t.cells, f), other(t.cells, f), node.span)
            case ir.Move() | ir.MoveRun() | ir.Draw() | ir.Shuffle():
                execute = super()._statement(node)

                def move(run, frame):
                    run.moving = node
                    execute(run, frame)

                return move
            case ir.Store() | ir.Roll():
                execute, indices = super()._statement(node), self._values(node.indices)

                def give(run, frame):
                    at = tuple(indices(run.cells, frame))
                    if isinstance(node, ir.Roll):
                        run.about_to_roll(node, at)
                    execute(run, frame)
                    run.gave(node, at)

                return give
        return super()._statement(node)


class Reruns:
    def __init__(self, engine):
        self._engine = engine
        self._expressions = Expressions()
        self._statements = _Statements(self._expressions)

    def procedure(self, state, move):
        if move is None:
            return self._engine.phase(state).procedure
        return action_of(self._engine.game, state, move).procedure

    def play(self, state, move, chance, earlier=None, change=None, keep_draws=False):
        """The `Run`, or None if it faults or cannot keep its draws. Invariants are not judged."""
        engine, procedure = self._engine, self.procedure(state, move)
        step = Step("move" if move else "automatic", state, (), engine.actor(state), move)
        run = Run(engine.game.players, step, chance, earlier or {}, change, keep_draws)
        frame = new_frame(procedure.slots, move.arguments if move else ())
        try:
            for clause in action_of(engine.game, state, move).guard if move else ():
                if isinstance(clause, ir.Let):
                    frame[clause.local.slot] = self._expressions.cached(clause.value)(state, frame)
            self._statements.procedure(procedure)(run, frame)
            step.after = tuple(run.cells)
            if engine.is_over(step.after):
                engine.standings(step.after)
        except (Fault, NotCompared):
            return None
        return run
