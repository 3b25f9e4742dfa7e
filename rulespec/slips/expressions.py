"""The slips in an expression."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulespec.lint.reach import names_in
from rulespec.slips.rules import Rules
from rulespec.slips.slip import exchanged, truth
from rulespec.syntax import nodes

_LOOSENED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_NEGATED = {"==": "!=", "!=": "==", "in": "not in", "not in": "in"}
_OPPOSITES = {"any": "all", "min": "max", "highest": "lowest", "and": "or", "+": "-"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
# Nobody writes these with the same player on both sides.
_PAIRING = nodes.Comparison | nodes.Items | nodes.Swap | nodes.Reveal


class Found(NamedTuple):
    """With no `new`, the node is a test that is dropped.

    No test in play can choose between two clauses or keys, so a `whole` around one is changed.
    """

    kind: str
    node: nodes.Node
    new: nodes.Node | None
    whole: nodes.Node | None = None

    @property
    def forms(self) -> tuple[nodes.Node, nodes.Node]:
        new = self.new or truth(self.node.span, True)
        if self.whole:
            return self.whole, exchanged(self.whole, {id(self.node): new})
        return self.node, new


class Expressions:
    """Those of one line. `players` are the names of players that are in scope, nearest first."""

    def __init__(self, rules: Rules, players: Sequence[str], whole: nodes.Node) -> None:
        self._rules, self._players, self._whole = rules, players, whole
        self._mistaken: set[str] = set()
        self._beside = names_in(nodes.walk([whole])) if isinstance(whole, _PAIRING) else set()

    def of(self, node: nodes.Node | None, *, steps: Sequence[int] = (1, -1)) -> Iterator[Found]:
        """A number that stands there is changed by each of `steps`."""
        rules = self._rules
        if node is None or (isinstance(node, nodes.Comparison) and self._is_reading(node)):
            return
        outer = self._beside
        if isinstance(node, _PAIRING):
            self._beside = outer | names_in(nodes.walk([node]))
        match node:
            case nodes.Comprehension():
                self._mistaken |= {each.variable.name for each in node.clauses}
                yield from self._each(nodes.children(node))
            case nodes.Unary() if rules.is_answer(node):
                yield from self.of(node.operand)
            case nodes.Number():
                values = (node.value + step for step in steps)
                yield from (Found("number", node, replace(node, value=n)) for n in values if n >= 0)
            case nodes.Name():
                yield from self._player(node)
            case nodes.Comparison():
                yield from self._comparison(node)
            case nodes.Range():
                yield from self.of(node.low, steps=[1])
                yield from self.of(node.high, steps=[-1])
            case nodes.Call():
                yield from self._call(node)
            case nodes.Clause():
                yield from self._clause(node)
            case nodes.Key():
                end = "" if node.end == "lowest" else "lowest"
                yield Found("quantifier", node, replace(node, end=end), self._whole)
                yield from self.of(node.value)
            case nodes.Attribute():
                yield from self._each([node.base, *node.arguments])
            case nodes.Entry():
                yield from self.of(node.value)
            case _:
                yield from self._operator(node)
                yield from self._each(nodes.children(node))
        self._beside = outer

    def test(self, node: nodes.Expr | None) -> Iterator[Found]:
        """One that could be left out."""
        if node and not self._rules.is_answer(node) and not self._is_reading(node):
            yield Found("condition", node, None)
        yield from self.of(node)

    def afresh(self) -> "Expressions":
        """A player's name is mistaken once in a line, or else once in each such part."""
        return Expressions(self._rules, self._players, self._whole)

    def _each(self, parts: Sequence[nodes.Node]) -> Iterator[Found]:
        return (found for part in parts for found in self.of(part))

    def _is_reading(self, node: nodes.Node) -> bool:
        """Choosing another reading is no slip."""
        sides = node.operands if isinstance(node, nodes.Comparison) else ()
        return bool(names_in([*sides]) & self._rules.ambiguities)

    def _player(self, node: nodes.Name) -> Iterator[Found]:
        """The nearest other name, but not one that it is compared with; or else a neighbour."""
        rules, name = self._rules, node.name
        if not rules.is_player(node) or name in self._mistaken or rules.games[-1].players == 1:
            return
        self._mistaken.add(name)
        if other := next((n for n in self._players if n != name and n not in self._beside), None):
            yield Found("player", node, replace(node, name=other))
        elif name in rules.storages:
            yield Found("player", node, nodes.Call(node.span, replace(node, name="next"), (node,)))

    def _operator(self, node: nodes.Node) -> Iterator[Found]:
        if isinstance(node, nodes.Unary) and node.op == "not":
            yield Found("negation", node, node.operand)
        if not isinstance(node, nodes.Binary) or node.op not in _OPPOSITES:
            return
        opposite, sides = replace(node, op=_OPPOSITES[node.op]), (node.left, node.right)
        if node.op in "+-":
            yield Found("arithmetic", node, opposite)
            return
        if not any(map(self._is_reading, sides)):
            yield Found("connective", node, opposite)
        for dropped, kept in (sides, sides[::-1]):
            is_link = isinstance(dropped, nodes.Binary) and dropped.op == node.op
            if not (is_link or self._is_reading(dropped)):
                yield Found("condition", node, kept)

    def _comparison(self, node: nodes.Comparison) -> Iterator[Found]:
        steps: dict[int, Sequence[int]] = {}
        for at, op in enumerate(node.ops):
            left, right = node.operands[at : at + 2]
            others = [("comparison", _LOOSENED[op])] if op in _LOOSENED else []
            others += [("negation", _NEGATED[op])] if op in _NEGATED else []
            if op == "==" and isinstance(right, nodes.Number) and right.value:
                others.append(("comparison", ">="))
            for kind, other in others:
                ops = (*node.ops[:at], other, *node.ops[at + 1 :])
                yield Found(kind, node, replace(node, ops=ops))
            if op in _LOOSENED:
                # The other step would give the same test as the other operator does.
                step = 1 if op in (">", "<=") else -1
                steps |= {id(right): [step], id(left): [-step]}
        for each in node.operands:
            yield from self.of(each, steps=steps.get(id(each), (1, -1)))

    def _call(self, node: nodes.Call) -> Iterator[Found]:
        name, outer = node.callee.name, self._whole
        if name not in self._rules.defines and not self._rules.is_answer(node):
            if name in _OPPOSITES:
                callee = replace(node.callee, name=_OPPOSITES[name])
                yield Found("quantifier", node, replace(node, callee=callee))
            elif name in ("next", "previous") and len(node.arguments) == 1:
                is_seat = self._rules.is_player(node.arguments[0])
                yield Found("player" if is_seat else "number", node, node.arguments[0])
        self._whole = node
        yield from self._each([*node.arguments, *filter(None, [node.through])])
        self._whole = outer

    def _clause(self, node: nodes.Clause) -> Iterator[Found]:
        if node.start:
            other = replace(node, includes_start=not node.includes_start)
            yield Found("player", node, other, self._whole)
        yield from self._each([node.domain, *filter(None, [node.start])])
        yield from self.test(node.condition)
