"""What each value in a step is worked out from, and so to whom it is the same in two plays.

Nothing here names a watcher, so one look serves every seat. No series is unrolled.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import assert_never

from engines import work
from rulespec import ir

MOST_INSTANCES = 64
_MOST_READS = 300_000


class Unreadable(Exception):
    """The code is too long, or of a shape that is not followed."""


@dataclass(eq=False, slots=True)
class Datum:
    """A value that is not a constant. Those that are worked out alike are one object.

    Two plays agree on it if they agree on all of one of its `ways`. They also do if the watcher is
    in an audience that was `told` it, and the tests under which it was told still hold.
    """

    ways: list[Sequence["Known"]] = field(default_factory=list)
    told: list[tuple["Audience", frozenset["Known"]]] = field(default_factory=list)
    op: Hashable = None
    parts: tuple["Known", ...] = ()
    is_public: bool = False
    number: int = field(default_factory=count().__next__)


Known = int | Datum
At = tuple[Known, ...]
# One bit a seat; the seat that a value names; or whoever always sees an instance.
Audience = int | Datum | tuple[ir.Storage, At]
Frame = dict[int, Known]


@dataclass(eq=False)
class Version:
    """A storage after one write, which was `at` these indices, or after two branches have met."""

    earlier: tuple["Version", ...] = ()
    causes: At = ()
    at: At | None = None
    read: dict[At, Known] = field(default_factory=dict)
    is_public: bool = False


Versions = dict[ir.Storage, Version]


def public() -> Datum:
    return Datum(is_public=True)


def seen_by(*audiences: Audience) -> Datum:
    return Datum(told=[(each, frozenset()) for each in audiences])


def seat(value: Known) -> Audience:
    return 1 << value if isinstance(value, int) else value


def is_public(value: Known) -> bool:
    return isinstance(value, int) or value.is_public


def _age(value: Known) -> int:
    return -1 if isinstance(value, int) else value.number


def bind(frame: Frame, local: ir.Local, value: Known) -> Frame:
    """A block has a frame of its own, so it could not pass on a change to an outer local."""
    if local.slot in frame:
        raise Unreadable
    return frame | {local.slot: value}


class Origins:
    """Reads expressions in a state where each watcher sees the same in both plays.

    `versions` is replaced, never changed. `entry` is what `old` reads.
    """

    def __init__(self, game: ir.Game) -> None:
        self.players, self.everybody = game.players, (1 << game.players) - 1
        # Spare zones and scratch variables hold nothing between steps.
        self.versions: Versions = {v: Version(is_public=v.is_scratch) for v in game.variables}
        self.versions |= {zone: Version(is_public=zone.internal) for zone in game.zones}
        self.entry = self.versions
        self._made: dict[Hashable, Datum] = {}
        self._calls: dict[Hashable, tuple[Versions, Known]] = {}
        self._depth = self._reads = 0

    def made(self, op: Hashable, *parts: Known) -> Datum:
        if (datum := self._made.get((op, parts))) is None:
            datum = Datum([parts], [], op, parts, all(map(is_public, parts)))
            self._made[op, parts] = datum
        return datum

    def negation(self, test: Known) -> Known:
        if isinstance(test, int):
            return int(not test)
        return test.parts[0] if test.op == "not" else self.made("not", test)

    def total(self, *values: Known) -> Known:
        """In one order, however the sum is bracketed."""
        sums = (v.parts if isinstance(v, Datum) and v.op == "+" else (v,) for v in values)
        parts = [part for each in sums for part in each]
        unknown = sorted((each for each in parts if isinstance(each, Datum)), key=_age)
        constant = sum(each for each in parts if isinstance(each, int))
        if not unknown or (len(unknown) == 1 and not constant):
            return unknown[0] if unknown else constant
        return self.made("+", constant, *unknown)

    def viewers(self, storage: ir.Storage, at: At) -> Audience:
        if storage.visibility == "private":
            return seat(at[0])
        if isinstance(storage.visibility, str):
            return self.everybody if storage.visibility == "public" else 0
        constants = [each for each in at if isinstance(each, int)]
        return storage.viewers(constants, self.players) if constants == [*at] else (storage, at)

    def read(self, storage: ir.Storage, at: At, version: Version | None = None) -> Known:
        """A variable's value, or all the pieces of a zone."""
        version = version or self.versions[storage]
        if at not in version.read:
            version.read[at] = self._read(storage, at, version)
        return version.read[at]

    def _read(self, storage: ir.Storage, at: At, version: Version) -> Known:
        self.count()
        pairs = zip(version.at or (), at, strict=False)
        if any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in pairs):
            return self.read(storage, at, version.earlier[0])
        if version.is_public or storage.visibility == "public":
            return self.made(version, *at)
        before = [self.read(storage, at, each) for each in version.earlier]
        if len(before) == 2 and before[0] == before[1]:
            return before[0]
        datum = Datum([(seen_by(self.viewers(storage, at)), *at)])
        if len(before) == 2:
            datum.ways.append((self.made("pick", *version.causes, *reversed(before)),))
        elif before:
            datum.ways.append((*version.causes, *at, *before))
        if not all(isinstance(each, int) for each in at) and storage.length <= MOST_INSTANCES:
            every = (self.read(storage, each, version) for each in storage.instances())
            datum.ways.append((*at, *every))
            masks = storage.visibility.items() if isinstance(storage.visibility, dict) else ()
            if masks and all(first >= 0 and mask >> first & 1 for (first, *_), mask in masks):
                datum.ways.append((seen_by(seat(at[0])), *at))
        return datum

    def write(self, storage: ir.Storage, at: At, value: Known) -> None:
        version = Version((self.versions[storage],), (*at, value), at, {at: value})
        self.versions = self.versions | {storage: version}

    def size(self, zone: ir.Storage, at: At) -> Known:
        return self.made(("size", self.versions[zone]), *at)

    def run(self, row: ir.Storage, at: At, start: Known, length: Known) -> Known:
        """Some of a row's pieces."""
        pieces = self.read(row, at)
        is_whole = (start, length) == (1, self.size(row, at))
        return pieces if is_whole else self.made("run", pieces, start, length)

    def count(self) -> None:
        work.meter.work += work.VISIT
        self._reads += 1
        if self._reads > _MOST_READS:
            raise Unreadable

    def values(self, exprs: Iterable[ir.Expr], frame: Frame) -> At:
        return tuple(self.value(each, frame) for each in exprs)

    def value(self, expr: ir.Expr, frame: Frame) -> Known:
        self.count()
        match expr:
            case ir.Const():
                return expr.value
            case ir.Local():
                if expr.slot not in frame:
                    raise Unreadable
                return frame[expr.slot]
            case ir.Load():
                return self.read(expr.variable, self.values(expr.indices, frame))
            case ir.Binary():
                return self._binary(expr, frame)
            case ir.Not():
                return self.negation(self.value(expr.operand, frame))
            case ir.Size() | ir.Count() | ir.Piece() | ir.Marked():
                return self._of_zone(expr, frame)
            case ir.Lookup(table=table):
                at = self.values(expr.indices, frame)
                constants = [each for each in at if isinstance(each, int)]
                is_fixed = constants == [*at]
                return (
                    table.values[table.position(constants)] if is_fixed else self.made(table, *at)
                )
            case ir.Pick():
                index = self.value(expr.index, frame)
                if isinstance(index, int):
                    return self.value(expr.options[index], frame)
                return self.made("pick", index, *self.values(expr.options, frame))
            case ir.Within(type=type_):
                if isinstance(value := self.value(expr.value, frame), int):
                    return int(value in type_)
                return self.made((type_.low, type_.high, type_.members), value)
            case ir.Checked():
                value = self.value(expr.value, frame)
                return value if isinstance(value, Datum) or value in expr.type else public()
            case ir.Old():
                now, self.versions = self.versions, self.entry
                value, self.versions = self.value(expr.value, frame), now
                return value
            case ir.Fold():
                return self._series(("fold", expr.op), expr.clauses, [expr.value], frame)
            case ir.Search():
                lists = (
                    self._series("items", [expr.item], [expr.open, expr.length], frame),
                    self._series("places", [expr.place], [expr.passable], frame),
                    self._series("places", expr.starts, [expr.start], frame),
                    self._series("places", expr.goals, [expr.goal], frame),
                )
                return self.made((expr.op, id(expr.graph), expr.word), *lists)
            case ir.Call():
                return self.call(expr.function, self.values(expr.arguments, frame))
            case ir.Clamped() | ir.UncheckedPiece() | ir.Scan():
                raise AssertionError("only the C generator makes these")
        assert_never(expr)

    def call(self, function: ir.Function, arguments: At) -> Known:
        key = function, arguments, self._depth
        if key not in self._calls or self._calls[key][0] is not self.versions:
            self._calls[key] = self.versions, self.value(function.value, dict(enumerate(arguments)))
        return self._calls[key][1]

    def _binary(self, expr: ir.Binary, frame: Frame) -> Known:
        op, left = expr.op, self.value(expr.left, frame)
        if op in ("and", "or") and isinstance(left, int):
            return self.value(expr.right, frame) if bool(left) == (op == "and") else left
        right = self.value(expr.right, frame)
        if isinstance(left, int) and isinstance(right, int):
            is_fault = op in ("//", "%") and not right
            return public() if is_fault else ir.OPERATORS[op](left, right)
        if (op, right) in (("and", 0), ("or", 1)):
            return right
        if op in ("==", "!="):
            equal = self.made("==", *sorted((left, right), key=_age))
            return equal if op == "==" else self.negation(equal)
        if op == "<":
            return self.negation(self.made("<=", right, left))
        return self.total(left, right) if op == "+" else self.made(op, left, right)

    def _of_zone(self, expr: ir.Size | ir.Count | ir.Piece | ir.Marked, frame: Frame) -> Known:
        zone, at = expr.of.zone, self.values(expr.of.indices, frame)
        match expr:
            case ir.Size():
                return self.size(zone, at)
            case ir.Count():
                return self.made("count", self.read(zone, at), self.value(expr.kind, frame))
            case ir.Piece():
                return self.made("run", self.read(zone, at), self.value(expr.position, frame), 1)
            case ir.Marked():
                return Datum([(*at, *self.values((expr.position, expr.bit), frame))])
        assert_never(expr)

    def _series(
        self, op: Hashable, clauses: Sequence[ir.Clause], values: Sequence[ir.Expr], frame: Frame
    ) -> Known:
        """A loop's local is named by its depth, so that a series read twice is one datum."""
        depth, parts, shape = self._depth, list[Known](), list[type]()
        for clause in clauses:
            shape.append(type(clause))
            if isinstance(clause, ir.Loop):
                self._depth += 1
                parts += *self.values((clause.first, clause.last), frame), self.made(self._depth)
                frame = frame | {clause.local.slot: parts[-1]}
            elif isinstance(clause, ir.Let):
                frame = frame | {clause.local.slot: self.value(clause.value, frame)}
            else:
                parts.append(self.value(clause.condition, frame))
        parts += self.values(values, frame)
        self._depth = depth
        return self.made((op, *shape), *parts)
