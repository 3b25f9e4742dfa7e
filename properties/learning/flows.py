"""Following each hidden thing through the code of every step, to the lines that show it.

A `reveal` or a move of pieces is always listed. Narration, a copy or a branch is listed only where
the reading behind `no_leak` cannot tell that it repeats what has just been shown.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import assert_never

from properties.kernel.leaks import origins
from properties.kernel.leaks.reading import Reading, Step
from properties.learning.taints import CLEAN, Frame, Taint, Taints, at_most, name_of
from properties.learning.ways import EVERYBODY, Extent, How, Way
from properties.learning.wording import Wording
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import children, slots_read, traits, walk

# The tests that decide whether a line runs.
_Tests = frozenset[tuple[Span, Taint]]


class _Doubts(Step):
    """Notes each line at which a player may learn more than was revealed or drawn."""

    def __init__(self, game: ir.Game) -> None:
        super().__init__(game)
        self.lines, self._within = set[Span](), list[Span]()

    def _statement(self, node: ir.Effect, frame: origins.Frame) -> None:
        self._within.append(node.span)
        super()._statement(node, frame)
        self._within.pop()

    def need(self, audience: origins.Audience, *values: origins.Known) -> None:
        if not self.agree(audience, (*(self.path or ()), *values)):
            self.lines.update(self._within[-1:])


def _doubtful_lines(game: ir.Game, phase: int, action: int | None) -> set[Span] | None:
    """None if the step cannot be read, so that all are."""
    with suppress(origins.Unreadable, RecursionError):
        (doubts := _Doubts(game)).followed(phase, action)
        return doubts.lines
    return None


class Flows(Taints):
    """`ways` gives the steps in which each is met. The compiler's own storages carry their taint
    from step to step, so all steps are read again until those are settled.
    """

    def __init__(self, game: ir.Game, wording: Wording, sites: set[int]) -> None:
        super().__init__()
        self._game, self._wording, self._sites = game, wording, sites
        self.ways: dict[str, dict[Way, dict[str, None]]] = defaultdict(dict)
        self.onward: dict[str, dict[str, None]] = defaultdict(dict)
        self.arguments: dict[str, Span] = {}
        self._lets: dict[ir.Expr, ir.Expr] = {}
        # What the lines above this one have shown to everybody: values, and zones with no index.
        self._revealed: list[ir.Expr | str] = []
        self._entered: set[object] = set()
        self._shown_by_all = {each.span for each in game.simultaneous}
        steps = [
            (number, action, _doubtful_lines(game, number, action))
            for number, phase in enumerate(game.phases)
            for action in (range(len(phase.actions)) if phase.actor else [None])
        ]
        self._reading, before = Reading(game), None
        while before != self._carried:
            before = {**self._carried}
            for number, action, self._doubtful in steps:
                self._called.clear()
                self._entered.clear()
                self._step(number, action)
        self._when = ""
        for part in game.standing:
            self._note(self._hint([part.value], {}), EVERYBODY, "ranking", part.span)

    def _note(self, taint: Taint, by: str | None, how: How, span: Span, into: str = "") -> None:
        for name, extent in sorted(taint):
            if by and not any(other == name and more > extent for other, more in taint):
                way = Way(by, how, extent, span, (), self._wording.tests.get(span, ""), into)
                self.ways[name].setdefault(way, {}).update({self._when: None} if self._when else {})

    def _step(self, number: int, which: int | None) -> None:
        phase = self._game.phases[number]
        if which is None:
            assert phase.procedure
            self._when = phase.name.removesuffix(".then")
            self._block(phase.procedure.body, {}, _Tests())
            return
        action = phase.actions[which]
        visits = (each.site for each in action.procedure.body if isinstance(each, ir.Visit))
        if next(visits, None) not in {None, *self._sites}:
            return
        assert phase.actor
        self._when = phase.name
        self._note(self._hint([phase.actor.value], {}), EVERYBODY, "actor", phase.span)
        self._when = action.name
        self._block(action.procedure.body, self._guard(number, which), _Tests())

    def _guard(self, number: int, which: int) -> Frame:
        """Notes what the move itself tells, and gives the frame in which its body runs."""
        phase = self._game.phases[number]
        action, parameters = phase.actions[which], phase.actions[which].parameters
        together = next((each for each in self._game.simultaneous if each.phase == number), None)
        if together:
            parameters = tuple(n.parameter for n in together.records if n.action == which)
        frame = {
            local.slot: self._argument(action, each) if each.secret else CLEAN
            for each in parameters
            for local in each.locals
        }
        secret, named = {slot for slot in frame if frame[slot]}, {*frame}
        for clause in action.guard:
            read = slots_read(clause)
            if isinstance(clause, ir.Let):
                frame[clause.local.slot] = self._value(clause.value, frame)
                secret |= {clause.local.slot} if read & secret else set()
                named |= {clause.local.slot} if read & named else set()
                continue
            span = (isinstance(clause, ir.When) and clause.span) or action.procedure.span
            taint = self._hint(children(clause), {n: frame[n] for n in frame.keys() - secret})
            if not (read & secret or (action.unseen and not together)):
                self._note(taint, EVERYBODY, "argument" if read & named else "legal", span)
            if not (self._reading.is_menu_clear(number) or _reads_only_own(clause, phase)):
                self._note(taint, self._wording.actor(phase), "menu", span)
        return frame

    def _argument(self, action: ir.Action, parameter: ir.Parameter) -> Taint:
        """A secret one is some pieces of the hidden zone that it is chosen from, if any."""
        zones = (
            part.of.zone
            for clause in action.guard
            for part in walk([clause], into_calls=False)
            if isinstance(part, ir.Count)
            and (clause.local if isinstance(clause, ir.Loop) else part.kind) in parameter.locals
        )
        if taint := at_most(Extent.PIECES, *map(self._stored, zones)):
            return taint
        self.arguments.setdefault(name := f"{action.name}({parameter.name})", action.procedure.span)
        return frozenset({(name, Extent.WHOLE)})

    def _block(self, block: ir.Block, frame: Frame, tests: _Tests) -> None:
        frame, revealed = {**frame}, len(self._revealed)
        for each in block:
            if isinstance(each, ir.Let):
                frame[each.local.slot] = self._value(each.value, frame)
                self._lets[each.local] = each.value
            elif isinstance(each, ir.Visit) and each.site not in self._sites:
                break
            elif not self._game.is_sight(each.span):
                self._statement(each, frame, tests)
        del self._revealed[revealed:]

    def _statement(self, node: ir.Effect, frame: Frame, tests: _Tests) -> None:
        span = node.span
        match node:
            case ir.If() | ir.While():
                if node.condition not in self._revealed:
                    tests |= {(span, self._hint([node.condition], frame))}
                for block in traits(node).runs:
                    self._block(block, frame, tests)
            case ir.For():
                frame = {**frame}
                for clause in node.clauses:
                    if isinstance(clause, ir.Let):
                        frame[clause.local.slot] = self._value(clause.value, frame)
                    else:
                        tests |= {(span, self._hint([clause], frame))}
                self._block(node.body, frame, tests)
            case ir.Run():
                given = tuple(self._value(each, frame) for each in node.arguments)
                tests = frozenset(each for each in tests if each[1])
                if (key := (node.rule, given, tests, *self._revealed)) not in self._entered:
                    self._entered.add(key)
                    self._block(node.rule.body, dict(enumerate(given)), tests)
            case ir.Store() | ir.Roll():
                self._write(node, frame, tests)
            case ir.Move() | ir.MoveRun() | ir.Draw():
                self._move(node, frame, tests)
            case ir.Reveal() | ir.Show():
                self._reveal(node, frame, tests)
            case ir.Say() | ir.Goto() | ir.Shuffle():
                read = (self._value(each, frame) for each in children(node))
                if isinstance(node, ir.Say):
                    self._implied(CLEAN.union(*read), EVERYBODY, "say", span, tests)
                else:
                    parts = node.row.indices if isinstance(node, ir.Shuffle) else [node.phase]
                    self._implied(self._hint(parts, frame), EVERYBODY, "branch", span, tests)
            case ir.Ensure() | ir.Tally() | ir.Visit():
                pass
            case _:
                assert_never(node)

    def _implied(self, taint: Taint, by: str | None, how: How, span: Span, tests: _Tests) -> None:
        def new(taint: Taint) -> Taint:
            return frozenset(each for each in taint if each[0] not in self._revealed)

        if self._doubtful is None or span in self._doubtful:
            self._note(new(taint), by, how, span)
            for place, tested in sorted(tests, key=lambda each: each[0].line):
                self._note(new(tested), by, "branch", place)

    def _pass_on(self, taint: Taint, storage: ir.Storage) -> None:
        if storage.name in self._revealed:
            self._revealed[self._revealed.index(storage.name)] = ""
        if storage.internal and name_of(storage) == storage.name:
            self._carried[storage] = self._carried.get(storage, CLEAN) | taint
        elif storage.visibility != "public":
            for name, _ in sorted(taint):
                self.onward[name][name_of(storage)] = None

    def _write(self, node: ir.Store | ir.Roll, frame: Frame, tests: _Tests) -> None:
        variable, span = node.variable, node.span
        by = self._wording.viewer(span, variable, node.indices)
        taint = self._value(node.value, frame) | self._hint(node.indices, frame)
        if isinstance(node, ir.Roll):
            self._note(odds := self._hint(node.clauses, frame), by, "copy", span)
            taint |= odds
        if not variable.internal or variable.visibility == "public":
            self._implied(taint, by, "copy", span, tests)
        is_clearing = variable.internal and node.value == ir.Const(*[variable.initial] * 2)
        self._pass_on(taint.union(*(tested for _, tested in tests if not is_clearing)), variable)

    def _move(self, node: ir.Move | ir.MoveRun | ir.Draw, frame: Frame, tests: _Tests) -> None:
        source, target, span = node.source, node.target, node.span
        pieces = at_most(Extent.PIECES, self._stored(source.zone)) if source else CLEAN
        if target and not (source and _has_same_viewers(source, target)):
            by = self._wording.viewer(span, target.zone, [*map(self._held, target.indices)])
            self._note(pieces, by, "move", span, name_of(target.zone))
        if target:
            self._pass_on(pieces, target.zone)
        ends = [index for end in (source, target) if end for index in end.indices]
        operands = (each for each in children(node) if not isinstance(each, ir.ZoneRef))
        moved = {name for name, _ in pieces}
        deciding = frozenset(n for n in self._hint([*ends, *operands], frame) if n[0] not in moved)
        # The loop over kinds that `move all` becomes is no branch of the spec's.
        tests = frozenset(each for each in tests if each[0] != span)
        self._implied(deciding, EVERYBODY, "branch", span, tests)

    def _held(self, seat: ir.Expr) -> ir.Expr:
        """What the compiler put in a local of its own."""
        return (
            self._lets.get(seat, seat) if isinstance(seat, ir.Local) and not seat.family else seat
        )

    def _reveal(self, node: ir.Reveal | ir.Show, frame: Frame, tests: _Tests) -> None:
        span, by = node.span, self._wording.audience(node.span, node.audience)
        taint = self._value(node.subject if isinstance(node, ir.Reveal) else node.row, frame)
        if isinstance(node, ir.Show) and not _is_whole_row(node):
            taint = at_most(Extent.PIECES, taint)
        # What the compiler shows for these is listed as the move that the spec writes.
        if not (span in self._shown_by_all or self._wording.is_passing(span)):
            self._note(taint, by, "reveal", span)
        match node:
            case ir.Reveal(subject=ir.Scalar(value=value), audience=None):
                self._revealed.append(value)
            case ir.Reveal(subject=ir.ZoneRef(zone=zone, indices=()), audience=None):
                self._revealed.append(zone.name)
        told = self._hint(filter(None, [node.audience]), frame)
        self._note(told, by, "branch", span)
        self._implied(CLEAN, by, "branch", span, tests)


def _is_whole_row(node: ir.Show) -> bool:
    return node.start == ir.Const(1, 1) and isinstance(node.length, ir.Size)


def _has_same_viewers(one: ir.ZoneRef, other: ir.ZoneRef) -> bool:
    is_private = one.zone.visibility == other.zone.visibility == "private"
    return one == other or (is_private and one.indices[0] == other.indices[0])


def _reads_only_own(clause: ir.Clause, phase: ir.Phase) -> bool:
    def is_own(storage: ir.Storage, at: Sequence[ir.Expr]) -> bool:
        is_actor = storage.visibility == "private" and phase.actor and at[0] == phase.actor.value
        return bool(is_actor) or storage.visibility == "public"

    return all(is_own(*read) for each in walk([clause]) if (read := traits(each).inspects))
