"""What a `reveal` of an expression shows, in a reader's words."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from engines import views
from engines.expressions import Expressions
from engines.reference.peeks import TracedCells
from engines.steps import Fault, Revealed, Step, action_of
from reports.stories.words import Words, spaced
from rulespec import ir
from rulespec.ir.analysis import may_leave, play_code, rebuilt, unchecked, walk

# A name such as `n` tells a reader nothing.
_SHORTEST_NAME = 3


class _NoWording(Exception):
    pass


def subject_text(words: Words, revealed: Revealed, step: Step | None, seat: int | None) -> str:
    """Empty where it has no plain wording, or none without what `seat` cannot see."""
    try:
        return _Phrases(words, revealed, step, seat).whole()
    except (_NoWording, Fault):
        return ""


def revealed_names(game: ir.Game) -> Iterator[str]:
    """Those that these phrases may use, for a translator."""
    reveals = (each for each in walk(play_code(game)) if isinstance(each, ir.Reveal))
    for node in () if game.labels else walk([each.subject for each in reveals], into_calls=False):
        match node:
            case ir.Scalar(value=ir.Local(name=name)) if len(name) >= _SHORTEST_NAME:
                yield _plain(name)
            case ir.Lookup(table=ir.Table(name=name)) | ir.Call(function=ir.Function(name=name)):
                yield _plain(name)


def _plain(name: str) -> str:
    return spaced(name.rpartition(".")[2])


@lru_cache(maxsize=8)
def _counters(game: ir.Game) -> dict[int, ir.Local]:
    """By the identity of what a loop reveals on every pass: its counter, which all can count."""
    found: dict[int, ir.Local] = {}
    for loop in (each for each in walk(play_code(game)) if isinstance(each, ir.For)):
        match loop.clauses:
            case (ir.Loop(local=counter, first=ir.Const()),) if not may_leave(loop.body):
                shown = (n for n in loop.body if isinstance(n, ir.Reveal) and not n.audience)
                found |= {id(each.subject): counter for each in shown}
    return found


class _Phrases:
    def __init__(
        self, words: Words, revealed: Revealed, step: Step | None, seat: int | None
    ) -> None:
        self._words, self._revealed, self._seat = words, revealed, seat
        self._expressions = Expressions()
        # Only the move's own arguments are locals whose type and audience are known.
        self._arguments: dict[ir.Local, ir.Family] = {}
        if step and step.move:
            for each in action_of(words.game, step.before, step.move).parameters:
                if not each.handful and (not each.secret or seat in (None, step.actor)):
                    self._arguments[each.locals[0]] = each.type.family

    def whole(self) -> str:
        match _without_piles(self._revealed.expression):
            case ir.Handful(counts=(ir.Count(of=deck), *_)) if deck.zone.piles:
                return self._place(deck)
            case ir.Scalar(value=ir.Local(name=name)) if len(name) >= _SHORTEST_NAME:
                return self._name(name)
            case ir.Scalar(value=value):
                return self._phrase(value)
        raise _NoWording

    def _phrase(self, expr: ir.Expr) -> str:
        words, tr = self._words, self._words.tr
        match expr:
            case ir.Checked(value=inner):
                return self._phrase(inner)
            case ir.Load(variable=variable, indices=at):
                return words.storage(variable, [*map(self._value, at)])
            case ir.Size(of=zone):
                return tr("the size of {place}", place=self._place(zone))
            case ir.Count(of=zone, kind=kind):
                pieces = self._said(kind, zone.zone.supply.family, 2)
                return tr(
                    "the count of {pieces} in {place}", pieces=pieces, place=self._place(zone)
                )
            case ir.Piece(of=zone, position=at):
                position = self._said(at, ir.NUMBER)
                return tr("{thing}, place {place}", thing=self._place(zone), place=position)
            case ir.Lookup(table=table, indices=(index,)):
                name = self._name(table.name)
                thing = self._operand(index, table.indices[0].family)
                return tr("the {attribute} of {thing}", attribute=name, thing=thing)
            case ir.Pick(index=ir.Lookup(table=ir.Table(family=ir.NUMBER)) as which_define):
                return self._phrase(which_define)
            case ir.Call(function=function, arguments=arguments):
                name = self._name(function.name)
                which = words.listed(
                    self._argument(function, *each) for each in enumerate(arguments)
                )
                return tr("{thing} ({which})", thing=name, which=which) if which else name
            case ir.Binary(op="<", left=ir.Const(low=0), right=ir.Count(of=zone, kind=kind)):
                piece = self._said(kind, zone.zone.supply.family)
                return tr("whether {place} holds {piece}", place=self._place(zone), piece=piece)
            case ir.Not(operand=ir.Binary(op="<" | "<=") as test):
                op = "<=" if test.op == "<" else "<"
                return self._phrase(replace(test, op=op, left=test.right, right=test.left))
            case ir.Binary(op="==" | "!=" | "<" | "<=" as op, left=left, right=right):
                family = self._family(left) or self._family(right)
                sides = {"one": self._side(left, family), "other": self._side(right, family)}
                return {
                    "==": lambda: tr("whether {one} is {other}", **sides),
                    "!=": lambda: tr("whether {one} differs from {other}", **sides),
                    "<": lambda: tr("whether {one} is less than {other}", **sides),
                    "<=": lambda: tr("whether {one} is at most {other}", **sides),
                }[op]()
        raise _NoWording

    def _name(self, name: str) -> str:
        """In a spec with labels this is bookkeeping, which is not translated."""
        return _plain(name) if self._words.game.labels else self._words.text(_plain(name))

    def _argument(self, function: ir.Function, position: int, expr: ir.Expr) -> str:
        """A parameter keeps no type, but what it indexes does."""
        family = self._family(expr)
        for node in walk([function.value], into_calls=False):
            if isinstance(node, ir.Load | ir.Lookup | ir.ZoneRef):
                for index, type_ in zip(node.indices, _array(node).indices, strict=True):
                    if unchecked(index) == function.parameters[position]:
                        family = type_.family
        return self._said(expr, family) if family else "?"

    def _side(self, expr: ir.Expr, family: ir.Family | None) -> str:
        """A comparison shows only its result, so its sides are named, and not given."""
        is_given = isinstance(expr, ir.Const | ir.Local)
        return self._operand(expr, family) if is_given else self._phrase(expr)

    def _operand(self, expr: ir.Expr, family: ir.Family | None) -> str:
        family = family or self._family(expr)
        if family and not isinstance(unchecked(expr), ir.Piece) and self._is_seen(expr):
            return self._words.value(family, self._value(expr))
        return self._phrase(expr)

    def _family(self, expr: ir.Expr) -> ir.Family | None:
        match unchecked(expr):
            case ir.Load(variable=variable):
                return variable.type.family
            case (
                ir.Lookup(table=ir.Table(family=family))
                | ir.Call(function=ir.Function(family=family))
            ):
                return family
            case ir.Piece(of=zone):
                return zone.zone.supply.family
            case ir.Size() | ir.Count():
                return ir.NUMBER
            case ir.Local() as local:
                return self._arguments.get(local)
        return None

    def _place(self, zone: ir.ZoneRef) -> str:
        return self._words.storage(zone.zone, [*map(self._value, zone.indices)])

    def _said(self, expr: ir.Expr, family: ir.Family, amount: int = 1) -> str:
        return self._words.value(family, self._value(expr), amount) if self._is_seen(expr) else "?"

    def _value(self, expr: ir.Expr) -> int:
        if not self._is_seen(expr):
            raise _NoWording
        return self._expressions.value(expr)(self._revealed.cells, list(self._revealed.frame))

    def _is_seen(self, expr: ir.Expr) -> bool:
        if any(isinstance(n, ir.ZoneRef) and n.zone.piles for n in walk([expr], into_calls=False)):
            return False  # It stands for the whole deck here, but would read only a part.
        if self._seat is None:
            return True
        used = (each for each in walk([expr], into_calls=False) if isinstance(each, ir.Local))
        counter = _counters(self._words.game).get(id(self._revealed.expression))
        if not all(each in self._arguments or each == counter for each in used):
            return False
        cells = TracedCells(self._revealed.cells)
        self._expressions.value(expr)(cells, list(self._revealed.frame))
        # What a test would grant in the middle of a step is never seen.
        seen = views.visible_without_tests(self._words.game, self._revealed.cells, self._seat)
        return set(cells.read) <= seen


def _without_piles(part: Any) -> Any:
    """A deck's size or count is a sum over its parts, of which the first names it."""
    match made := rebuilt(part, _without_piles):
        case ir.Binary(op="+", right=ir.Size(of=pile) | ir.Count(of=pile)) if pile.zone.part_of:
            return made.left
    return made


def _array(node: ir.Load | ir.Lookup | ir.ZoneRef) -> ir.Array:
    if isinstance(node, ir.Load):
        return node.variable
    return node.table if isinstance(node, ir.Lookup) else node.zone
