"""A closer and dearer reading of one step, for a game in which the plain one leaves doubts."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from properties.kernel.leaks.origins import MOST_INSTANCES, At, Datum, Frame, Known, is_public
from properties.kernel.leaks.reading import Step
from rulespec import ir


class _Telling(NamedTuple):
    """A reveal of these `values`, once the tests in `path` are passed."""

    node: ir.Reveal
    values: At
    path: At


class CloseStep(Step):
    """It reads a short series item by item, and a value with the test that guards it.

    It also sees that to make a reveal only if some test holds is to reveal that test.
    """

    def __init__(self, game: ir.Game) -> None:
        super().__init__(game)
        self._tellings: list[_Telling] = []
        self._loops = 0

    def may_stay_known(self, storage: ir.Storage) -> bool:
        return storage.visibility != "public" and storage.length <= MOST_INSTANCES

    def repeat(self, written: Sequence[ir.Storage], ends: At, run: Callable[[], None]) -> None:
        self._loops += 1
        super().repeat(written, ends, run)
        self._loops -= 1

    def made(self, op: Hashable, *parts: Known) -> Datum:
        datum = super().made(op, *parts)
        if op in ("and", "or", "pick") and not datum.is_public and len(datum.ways) == 1:
            test, *options = parts
            if op != "pick":
                datum.ways.append(
                    [self.given(test if op == "and" else self.negation(test), *options)]
                )
            elif len(options) == 2:
                datum.ways.append([*map(self.given, (self.negation(test), test), options)])
        return datum

    def value(self, expr: ir.Expr, frame: Frame) -> Known:
        value = super().value(expr, frame)
        if self._depth or not isinstance(expr, ir.Fold) or is_public(value):
            return value
        assert isinstance(value, Datum)
        if len(value.ways) == 1 and (items := self._items(expr.clauses, expr.value, frame)):
            value.ways.append(items)
        return value

    def _items(self, clauses: Sequence[ir.Clause], item: ir.Expr, frame: Frame) -> At:
        """What a series is made from, or nothing if it is long."""
        if not clauses:
            return (self.value(item, frame),)
        clause, rest = clauses[0], clauses[1:]
        if isinstance(clause, ir.Let):
            return self._items(
                rest, item, frame | {clause.local.slot: self.value(clause.value, frame)}
            )
        if isinstance(clause, ir.When):
            if (test := self.value(clause.condition, frame)) == 0:
                return (0,)
            return tuple(self.given(test, each) for each in self._items(rest, item, frame))
        first, last = self.values((clause.first, clause.last), frame)
        if not (isinstance(first, int) and isinstance(last, int) and last - first < self.players):
            return ()
        found = [
            self._items(rest, item, frame | {clause.local.slot: n}) for n in range(first, last + 1)
        ]
        return tuple(each for items in found for each in items) if all(found) else ()

    def _statement(self, node: ir.Effect, frame: Frame) -> None:
        if isinstance(node, ir.Reveal | ir.Show):
            values = self._revealed(node, frame) if isinstance(node, ir.Reveal) else ()
            if any(self._may_pass_for(each, node, values) for each in self._tellings):
                self.is_clear = False
        if isinstance(node, ir.Draw) and node.target.zone.capacity:
            self._draw_onto_row(node, frame)
        else:
            super()._statement(node, frame)

    def _draw_onto_row(self, node: ir.Draw, frame: Frame) -> None:
        """Whoever knew the row, and learns the one piece on top, knows it again."""
        row, is_one = self._place(node.target, frame), self.value(node.amount, frame) == 1
        below = self.read(*row)
        super()._statement(node, frame)
        if is_one and node.source.zone is not node.target.zone:
            whole = self.read(*row)
            assert isinstance(whole, Datum)
            whole.ways.append((below, self.run(*row, self.size(*row), 1)))

    def _reveal(self, node: ir.Reveal, frame: Frame) -> None:
        """If only one play makes it, that is excused, unless a later one may read the same."""
        path, (to, audience) = self.path or (), self._audience(node, frame)
        if not (self._loops or self._game.sights or self.agree(audience, path)):
            self.path = path[:-1]
            if self.agree(audience, (*self.path, to)):
                self._tellings.append(_Telling(node, self._revealed(node, frame), self.path))
                self.learn(audience, path[-1])
            self.path = path
        super()._reveal(node, frame)

    def _may_pass_for(self, earlier: _Telling, node: ir.Reveal | ir.Show, values: At) -> bool:
        if _name(node) != _name(earlier.node):
            return False
        if any(self.negation(test) in earlier.path for test in self.path or ()):
            return False
        pairs = zip(values, earlier.values, strict=True) if node is earlier.node else ()
        return not any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in pairs)


def _name(node: ir.Reveal | ir.Show) -> str:
    """How the watcher is told what it is of, up to the first index."""
    if isinstance(node, ir.Show):
        return node.row.zone.name
    match node.subject:
        case ir.ZoneRef(named) | ir.Scalar(ir.Load(variable=named)):
            return named.name
    return node.text.partition("[")[0]
