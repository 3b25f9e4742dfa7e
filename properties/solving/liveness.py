"""What the result of a game can still depend on: a backward analysis of strong liveness.

A statement is needed if it leaves the step, or writes something live. Only what a needed statement
reads is live, so a counter that feeds nothing but itself, a metric or narration is dead.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple, assert_never

from rulespec import ir
from rulespec.ir.analysis import Code, children, play_code, traits, walk

# A loop that fills an array is followed pass by pass, up to so many with the loops around it.
_MOST_PASSES = 64


class _Slot(NamedTuple):
    number: int


# An index that can be recognised when it comes again. None is any other.
_Index = int | _Slot | ir.Variable | None
_Element = tuple[ir.Variable, tuple[_Index, ...]]


@dataclass(frozen=True)
class _Live:
    """Cells and locals, a bit each, and elements of arrays such as `die[turn]`."""

    cells: int = 0
    slots: int = 0
    elements: frozenset[_Element] = frozenset()

    def __or__(self, other: "_Live") -> "_Live":
        elements = self.elements | other.elements
        return _Live(self.cells | other.cells, self.slots | other.slots, elements)

    @property
    def possible_cells(self) -> int:
        return reduce(or_, (_cells_of(variable) for variable, _ in self.elements), self.cells)

    def before(self, changes: Mapping[_Index, _Index]) -> "_Live":
        """As it stands before each of these locals and variables is given that value."""
        gone = sum(1 << each.number for each in changes if isinstance(each, _Slot))
        moved = (_element(v, tuple(changes.get(n, n) for n in at)) for v, at in self.elements)
        return _union(moved) | _Live(self.cells, self.slots & ~gone)


def _union(parts: Iterable[_Live]) -> _Live:
    return reduce(or_, parts, _Live())


def _cells_of(storage: ir.Storage) -> int:
    return (1 << storage.length * storage.width) - 1 << storage.base


def _index(expr: ir.Expr) -> _Index:
    match expr:
        case ir.Const(value=value):
            return value
        case ir.Local(slot=slot):
            return _Slot(slot)
        case ir.Load(variable=variable, indices=()) if variable.base != ir.PHASE_CELL:
            return variable
        case ir.Checked(value=inner):
            return _index(inner)
    return None


def _cell(variable: ir.Variable, at: Sequence[_Index]) -> int:
    """Its bit, or 0 unless every index is a number."""
    pairs = zip(at, variable.indices, strict=True)
    numbers = [n for n, type_ in pairs if isinstance(n, int) and n in type_]
    return 1 << variable.cell(numbers) if len(numbers) == len(at) else 0


def _element(variable: ir.Variable, at: tuple[_Index, ...]) -> _Live:
    if None in at:
        return _Live(_cells_of(variable))
    cell = _cell(variable, at)
    return _Live(cell) if cell else _Live(elements=frozenset([(variable, at)]))


class Liveness:
    """`tests` are asked wherever a player acts, besides what the rules themselves ask."""

    def __init__(self, game: ir.Game, tests: Iterable[tuple[int, ir.Function]] = ()) -> None:
        self._game = game
        self._needed: set[int] = set()
        self._read: dict[int, _Live] = {}
        self._called: dict[tuple[ir.Procedure, _Live], _Live] = {}
        self._always = _Live(1 << ir.PHASE_CELL | _looked_back_at(game))
        self._live = [self._always] * game.over + [self._always | self._asked(game.standing)]
        for phase, test in tests:
            self._live[phase] |= self._asked([test])
        settled = None
        while settled != (settled := (len(self._needed), [*self._live])):
            self._called.clear()
            for number in reversed(range(game.over)):
                self._live[number] |= self._phase(game.phases[number], self._live[number])

    def is_needed(self, node: ir.Statement | ir.Expr) -> bool:
        """Of a statement, or of an argument to a rule."""
        return id(node) in self._needed

    def dead_cells(self) -> list[list[int]]:
        """For each phase, and for the end."""
        cells = range(self._game.cell_count)
        masks = (each.possible_cells for each in self._live)
        return [[cell for cell in cells if not mask >> cell & 1] for mask in masks]

    def _asked(self, functions: Iterable[ir.Function]) -> _Live:
        return _Live(self._reads(*(each.value for each in functions)).possible_cells)

    def _phase(self, phase: ir.Phase, again: _Live) -> _Live:
        live = self._asked(filter(None, [phase.actor]))
        if phase.procedure:
            live |= self._block(phase.procedure.body, again, {})
        for action in phase.actions:
            live |= self._clauses(action.guard, self._block(action.procedure.body, again, {}))
        return _Live(live.cells, 0, live.elements)

    def _reads(self, *parts: Code) -> _Live:
        for part in parts:
            if id(part) not in self._read:
                self._read[id(part)] = self._expression(part)
        return _union(self._read[id(part)] for part in parts)

    def _expression(self, code: Code) -> _Live:
        match code:
            case ir.Local(slot=slot):
                return _Live(slots=1 << slot)
            case ir.Load(variable=variable, indices=at):
                return _element(variable, tuple(map(_index, at))) | self._reads(*at)
            case ir.ZoneRef(zone=zone, indices=at):
                return _Live(_cells_of(zone)) | self._reads(*at)
            case ir.Call(function=function, arguments=arguments):
                inner = self._reads(function.value).before(_given(function.parameters, arguments))
                return _Live(inner.cells, 0, inner.elements) | self._reads(*arguments)
        parts = [*children(code)]
        bound = (each.local for each in parts if isinstance(each, ir.Loop | ir.Let))
        return self._reads(*parts).before({_Slot(each.slot): None for each in bound})

    def _clauses(self, clauses: Sequence[ir.Clause], live: _Live) -> _Live:
        for clause in reversed(clauses):
            if isinstance(clause, ir.Let):
                live = self._statement(clause, live, {})
            elif isinstance(clause, ir.Loop):
                live = live.before({_Slot(clause.local.slot): None})
                live |= self._reads(clause.first, clause.last)
            else:
                live |= self._reads(clause.condition)
        return live

    def _needs(self, node: ir.Statement, is_needed: object) -> bool:
        """What is needed in one call of a rule is kept in all, so there too its reads are live."""
        if is_needed:
            self._needed.add(id(node))
        return self.is_needed(node)

    def _holds_needed(self, node: ir.Statement) -> bool:
        inner = (each for block in traits(node).runs for each in block)
        return self._needs(node, any(map(self.is_needed, inner)))

    def _block(self, block: ir.Block, live: _Live, passes: Mapping[ir.Local, int]) -> _Live:
        """`passes` gives the values of the locals of loops that are followed pass by pass."""
        for node in reversed(block):
            live = self._statement(node, live, passes) | self._always
        return live

    def _statement(self, node: ir.Statement, live: _Live, passes: Mapping[ir.Local, int]) -> _Live:
        match node:
            case ir.Let(local=local, value=value):
                if self._needs(node, live.slots >> local.slot & 1):
                    return live.before({_Slot(local.slot): _index(value)}) | self._reads(value)
            case ir.Store() | ir.Roll():
                return self._assignment(node, live, passes)
            case ir.Move() | ir.MoveRun() | ir.Draw() | ir.Shuffle() | ir.Show():
                return self._moving(node, live)
            case ir.Goto(phase=phase):
                self._needs(node, True)
                return _union(self._live[max(0, phase.low) : phase.high + 1]) | self._reads(phase)
            case ir.If():
                branches = [self._block(each, live, passes) for each in traits(node).runs]
                if self._holds_needed(node):
                    return _union(branches) | self._reads(node.condition)
            case ir.For() | ir.While():
                return self._loop(node, live, passes)
            case ir.Run():
                return self._run(node, live)
            case ir.Reveal() | ir.Say() | ir.Ensure() | ir.Tally() | ir.Visit():
                pass
            case _:
                assert_never(node)
        return live

    def _assignment(
        self, node: ir.Store | ir.Roll, live: _Live, passes: Mapping[ir.Local, int]
    ) -> _Live:
        variable, at = node.variable, tuple(map(_index, node.indices))
        fixed: dict[_Index, int] = {_Slot(local.slot): value for local, value in passes.items()}
        cell = _cell(variable, [fixed.get(each, each) for each in at])
        if not self._needs(node, live.possible_cells & (cell or _cells_of(variable))):
            return live
        left = _Live(live.cells & ~cell, live.slots, live.elements - {(variable, at)})
        read = self._reads(node.value)
        if isinstance(node, ir.Roll):
            read = self._clauses(node.clauses, read | self._reads(node.weight))
        return left.before({variable: None}) | read | self._reads(*node.indices)

    def _moving(
        self, node: ir.Move | ir.MoveRun | ir.Draw | ir.Shuffle | ir.Show, live: _Live
    ) -> _Live:
        if not self._needs(node, any(live.cells & _cells_of(each) for each in traits(node).writes)):
            return live
        # Pieces can be put in a zone that is forgotten, as long as it is then empty.
        target = getattr(node, "target", None)
        if not target or target.zone.full or target is getattr(node, "source", None):
            return live | self._reads(*children(node))
        others = (each for each in children(node) if each is not target)
        return live | self._reads(*others, *target.indices)

    def _loop(self, node: ir.For | ir.While, live: _Live, passes: Mapping[ir.Local, int]) -> _Live:
        if isinstance(node, ir.For) and (local := _filling(node, passes)):
            for value in range(local.high, local.low - 1, -1):
                live = self._block(node.body, live, {**passes, local: value})
                live = live.before({_Slot(local.slot): value})
            self._holds_needed(node)
            return live
        settled = None
        while settled != live:
            settled, body = live, self._block(node.body, live, passes)
            if not self._holds_needed(node):
                break
            if isinstance(node, ir.While):
                live |= body | self._reads(node.condition)
            else:
                live |= self._clauses(node.clauses, body)
        return live

    def _run(self, node: ir.Run, live: _Live) -> _Live:
        rule = node.rule
        ours = {each for each in live.elements if any(isinstance(n, _Slot) for n in each[1])}
        if ours:
            written = {each for code in walk([rule]) for each in traits(code).writes}
            ours = {(v, at) for v, at in ours if written.isdisjoint([v, *at])}
        shared = _Live(live.cells, 0, live.elements - ours)
        shared = shared.before(dict.fromkeys(map(_Slot, range(live.slots.bit_length()))))
        if (rule, shared) not in self._called:
            self._called[rule, shared] = self._block(rule.body, shared, {})
        if not self._holds_needed(node):
            return live
        inner = self._called[rule, shared]
        pairs = zip(rule.parameters, node.arguments, strict=True)
        used = [argument for local, argument in pairs if inner.slots >> local.slot & 1]
        self._needed.update(map(id, used))
        outer = inner.before(_given(rule.parameters, node.arguments))
        kept = _Live(outer.cells, live.slots, outer.elements | ours)
        return kept | self._reads(*used)


def _given(parameters: Sequence[ir.Local], arguments: Sequence[ir.Expr]) -> dict[_Index, _Index]:
    return {_Slot(p.slot): _index(a) for p, a in zip(parameters, arguments, strict=True)}


def _filling(loop: ir.For, passes: Mapping[ir.Local, int]) -> ir.Local | None:
    """The local of a short loop that surely takes each of its values, and writes to an array."""
    match loop.clauses:
        case [ir.Loop(local, ir.Const(value=first), ir.Const(value=last))]:
            total = last - first + 1
            for each in passes:
                total *= each.high - each.low + 1
            inside = walk(loop.body, into_calls=False)
            fills = any(isinstance(each, ir.Store | ir.Roll) and each.indices for each in inside)
            if fills and (first, last) == (local.low, local.high) and 0 < total <= _MOST_PASSES:
                return local
    return None


def _looked_back_at(game: ir.Game) -> int:
    """What `old` reads in play is live throughout. In an `ensure` it is no part of play."""
    code = [*walk(play_code(game))]
    ensures = (each for each in code if isinstance(each, ir.Ensure))
    checked = {id(each) for each in walk(ensures, into_calls=False)}
    olds = (each for each in code if isinstance(each, ir.Old) and id(each) not in checked)
    return reduce(or_, (_cells_of(read) for each in walk(olds) if (read := traits(each).reads)), 0)
