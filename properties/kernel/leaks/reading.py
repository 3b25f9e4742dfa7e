"""Steps that cannot leak, as reading their code shows, for every watcher and with no formula.

After each statement, two plays that looked alike still agree on every size and on all that the
watcher sees, and both have told the same things by the same statements. If they differ in a reveal,
a draw or a roll, that is excused, so from there on they are taken to agree on it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple, assert_never

from engines.symbolic.statements import moving_each_kind, takes_all
from properties.kernel.leaks.knowledge import Knowledge
from properties.kernel.leaks.origins import (
    At,
    Audience,
    Datum,
    Frame,
    Known,
    Origins,
    Unreadable,
    bind,
    public,
    seat,
    seen_by,
)
from rulespec import ir
from rulespec.ir.analysis import swapped_bags, traits, walk

_MOST_UNROLLED = 64

_Place = tuple[ir.Storage, At]


class StepReading(NamedTuple):
    """Whether a step `is_clear` of leaks, and the phases that it may lead to."""

    is_clear: bool
    exits: Sequence[int]


class Reading:
    def __init__(self, game: ir.Game) -> None:
        self.game = game
        self.step, self.is_menu_clear = cache(self._step), cache(self._is_menu_clear)

    def steps(self) -> Iterator[tuple[int | None, int | None]]:
        """The origin and action of each that a play may take."""
        origins: list[int | None] = [None]
        for origin in origins:
            phase = self.game.phases[origin or 0]
            for action in range(len(phase.actions)) if phase.actor else [None]:
                yield origin, action
                exits = self.step(origin or 0, action).exits
                origins += (n for n in exits if n not in (*origins, self.game.over))

    def _step(self, phase: int, action: int | None) -> StepReading:
        with suppress(Unreadable, RecursionError):
            return Step(self.game).followed(phase, action)
        return StepReading(False, range(self.game.over + 1))

    def _is_menu_clear(self, phase: int) -> bool:
        return phase == self.game.over or shows_only_the_known(
            Knowledge(self.game), self.game.phases[phase]
        )


def shows_only_the_known(known: Knowledge, phase: ir.Phase) -> bool:
    """Whether all know who is to act, and that player knows what decides their legal moves."""
    if not phase.actor:
        return True
    with suppress(Unreadable, RecursionError):
        known.need(known.everybody, actor := known.call(phase.actor, ()))
        return known.is_clear and all(_knows(known, seat(actor), each) for each in phase.actions)
    return False


def _knows(known: Knowledge, actor: Audience, action: ir.Action) -> bool:
    """Which moves are legal: all at once, or else for each seat that they may be aimed at."""
    parameters = action.procedure.parameters

    def knows(fixed: Frame) -> bool:
        read = _guard(known, action, {each.slot: public() for each in parameters} | fixed)
        made = takewhile(lambda each: each != (True, 0), read)
        return known.agree(actor, [value for _, value in made])

    aims = (each for each in parameters if (each.low, each.high) == (0, known.players - 1))
    return knows({}) or any(all(knows({n.slot: p}) for p in range(known.players)) for n in aims)


def _guard(origins: Origins, action: ir.Action, frame: Frame) -> Iterator[tuple[bool, Known]]:
    """What it reads, and whether that is a test. Its `let`s go into the frame."""
    for clause in action.guard:
        if isinstance(clause, ir.Let):
            frame[clause.local.slot] = origins.value(clause.value, frame)
        elif isinstance(clause, ir.When):
            yield True, origins.value(clause.condition, frame)
        else:
            yield from ((False, end) for end in origins.values((clause.first, clause.last), frame))


class Step(Knowledge):
    def __init__(self, game: ir.Game) -> None:
        super().__init__(game)
        self._game, self._exits = game, dict[int, None]()

    def followed(self, number: int, which: int | None) -> StepReading:
        phase, frame = self._game.phases[number], Frame()
        action = None if which is None else phase.actions[which]
        if action and phase.actor:
            self.is_clear = not action.unseen
            self.learn(self.everybody, actor := self.call(phase.actor, ()))
            for parameter in action.parameters:
                for local in parameter.locals:
                    frame[local.slot] = seen_by(seat(actor)) if parameter.secret else public()
            for is_test, value in _guard(self, action, frame):
                if is_test:
                    self.suppose(value)
        procedure = action.procedure if action else phase.procedure
        assert procedure
        self._block(procedure.body, frame)
        if self.path is not None:
            self._leave([number])
        return StepReading(self.is_clear, [*self._exits])

    def _leave(self, phases: Sequence[int]) -> None:
        self._exits |= dict.fromkeys(phases)
        self.path = None

    def _block(self, block: ir.Block, frame: Frame) -> None:
        for statement in block:
            if self.path is None:
                return
            if isinstance(statement, ir.Let):
                frame = bind(frame, statement.local, self.value(statement.value, frame))
            # What a `seen by` reveals is compared before all else, so it is always excused.
            elif not (isinstance(statement, ir.For) and self._game.is_sight(statement.span)):
                self._statement(statement, frame)

    def _place(self, of: ir.ZoneRef, frame: Frame) -> _Place:
        return of.zone, self.values(of.indices, frame)

    def _statement(self, node: ir.Effect, frame: Frame) -> None:
        value, place = partial(self.value, frame=frame), partial(self._place, frame=frame)
        self.count()
        match node:
            case ir.Store() | ir.Roll():
                viewers = self.viewers(node.variable, at := self.values(node.indices, frame))
                new = value(node.value) if isinstance(node, ir.Store) else seen_by(viewers)
                self.need(viewers, *at, new)
                self.write(node.variable, at, new)
            case ir.If():
                blocks = (partial(self._block, each, frame) for each in (node.then, node.otherwise))
                self.branch(value(node.condition), *blocks)
            case ir.For():
                if not self._in_bulk(node, frame):
                    self._passes(node, node.clauses, frame)
            case ir.While():
                body = partial(self._block, node.body, frame)
                self.repeat(_written(node), (), lambda: self.branch(value(node.condition), body))
            case ir.Run():
                arguments = self.values(node.arguments, frame)
                outer, self.entry = self.entry, self.versions
                self._block(node.rule.body, dict(enumerate(arguments)))
                self.entry = outer
            case ir.Goto():
                self.need(self.everybody, to := value(node.phase))
                anywhere = range(max(0, node.phase.low), min(node.phase.high, self._game.over) + 1)
                self._leave([to] if isinstance(to, int) else anywhere)
            case ir.Move():
                ends = [place(each) for each in (node.source, node.target) if each]
                self._carry(ends, value(node.kind), value(node.amount))
            case ir.MoveRun():
                ends = [place(each) for each in (node.source, node.target) if each]
                run = value(node.start), value(node.length)
                self._carry(ends, self.run(*ends[0], *run), *run)
            case ir.Draw():
                ends = [place(node.source), place(node.target)]
                self._carry(ends, seen_by(*(self.viewers(*n) for n in ends)), value(node.amount))
            case ir.Shuffle():
                self._carry([row := place(node.row)], seen_by(self.viewers(*row)))
            case ir.Show():
                row, run = place(node.row), (value(node.start), value(node.length))
                to, audience = self._audience(node, frame)
                self.need(self.everybody, *row[1], *run, to)
                self.learn(audience, self.run(*row, *run))
            case ir.Reveal():
                self._reveal(node, frame)
            case ir.Say():
                shown = (part for part in node.parts if not isinstance(part, str))
                self.need(self.everybody, *(v for each in shown for v in self._shown(each, frame)))
            case ir.Ensure() | ir.Tally() | ir.Visit():
                pass
            case _:
                assert_never(node)

    def _audience(self, node: ir.Reveal | ir.Show, frame: Frame) -> tuple[Known, Audience]:
        """The value that names it, and who is told."""
        if node.audience is None:
            return 0, self.everybody
        return (to := self.value(node.audience, frame)), seat(to)

    def _shown(self, shown: ir.Shown, frame: Frame) -> At:
        if isinstance(shown, ir.ZoneRef):
            return (self.read(*self._place(shown, frame)),)
        return self.values(shown.counts if isinstance(shown, ir.Handful) else [shown.value], frame)

    def _reveal(self, node: ir.Reveal, frame: Frame) -> None:
        to, audience = self._audience(node, frame)
        self.need(audience, to)
        self.learn(audience, *self._revealed(node, frame))

    def _revealed(self, node: ir.Reveal, frame: Frame) -> At:
        """Which zone or variable it is of is told too."""
        match node.subject:
            case ir.ZoneRef(indices=at) | ir.Scalar(ir.Load(indices=at)):
                return *self._shown(node.subject, frame), *self.values(at, frame)
        return self._shown(node.subject, frame)

    def _carry(self, ends: Sequence[_Place], pieces: Known, *amounts: Known) -> None:
        """Whoever sees one of the ends must know the `pieces`, and everybody how many they are."""
        for zone, at in ends:
            self.need(self.everybody, *at, *amounts)
            self.need(viewers := self.viewers(zone, at), pieces)
            self.write(zone, at, Datum([(seen_by(viewers),), (self.read(zone, at), pieces)]))

    def _in_bulk(self, loop: ir.For, frame: Frame) -> bool:
        """Whether it moves a whole bag or a handful, where only the total has to be public."""
        if bags := swapped_bags(loop):
            ends = [self._place(each, frame) for each in bags]
            for end, pieces in zip(ends, [self.read(*each) for each in ends[::-1]], strict=True):
                self._carry([end], pieces)
                self.write(*end, pieces)
            return True
        if not (move := moving_each_kind(loop)):
            return False
        refs = [each for each in (move.source, move.target) if each]
        if takes_all(move, loop.clauses):
            source, target = (self._place(each, frame) for each in refs)
            self._carry([source], pieces := self.read(*source))
            self.write(*source, 0)
            self._carry([target], pieces)
        elif counts := self.values(_handful(move, loop.clauses), frame):
            ends = [self._place(each, frame) for each in refs]
            self._carry(ends, self.made("handful", *counts), self.total(*counts))
        else:
            return False
        return True

    def _passes(self, loop: ir.For, clauses: Sequence[ir.Clause], frame: Frame) -> None:
        if self.path is None or not clauses:
            self._block(loop.body, frame)
            return
        clause, rest = clauses[0], partial(self._passes, loop, clauses[1:])
        if isinstance(clause, ir.When):
            self.branch(self.value(clause.condition, frame), partial(rest, frame))
        elif isinstance(clause, ir.Let):
            rest(bind(frame, clause.local, self.value(clause.value, frame)))
        elif values := self._unrolled(
            loop, ends := self.values((clause.first, clause.last), frame)
        ):
            for each in values:
                rest(bind(frame, clause.local, each))
        else:
            self.repeat(_written(loop), ends, partial(rest, bind(frame, clause.local, public())))

    def _unrolled(self, loop: ir.For, ends: At) -> Sequence[int]:
        """What a pass reveals is known after the loop only if each pass is read by itself."""
        first, last = ends
        if not (isinstance(first, int) and isinstance(last, int)):
            return ()
        tells = (isinstance(each, ir.Reveal | ir.Show) for each in walk([loop]))
        is_worth = last - first < self.players or (last - first < _MOST_UNROLLED and any(tells))
        return range(first, last + 1) if is_worth else ()


def _written(loop: ir.For | ir.While) -> list[ir.Storage]:
    return [*dict.fromkeys(each for part in walk([loop]) for each in traits(part).writes)]


def _handful(move: ir.Move, clauses: Sequence[ir.Clause]) -> Sequence[ir.Expr]:
    """The counts, if the loop moves that many of each kind."""
    match clauses:
        case ir.Loop(kind, ir.Const(low=0), ir.Const(low=last)), ir.Let(amount, ir.Pick() as of), _:
            if (of.index, move.kind, move.amount, len(of.options)) == (
                kind,
                kind,
                amount,
                last + 1,
            ):
                is_fixed = all(isinstance(each, ir.Local | ir.Const) for each in of.options)
                return of.options if is_fixed else ()
    return ()
