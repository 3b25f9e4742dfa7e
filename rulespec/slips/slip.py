"""One slip, and the spec that has it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from rulespec.diagnostics import Span
from rulespec.spec import Spec
from rulespec.syntax import nodes

KINDS = {
    "number": "a number off by one",
    "comparison": "`<` for `<=`, or at least for exactly",
    "negation": "a `not` lost or gained",
    "connective": "`and` for `or`",
    "quantifier": "`any` for `all`, or the least for the most",
    "arithmetic": "`+` for `-`, or `=` for `+=`",
    "condition": "a dropped `require`, test, or part of one",
    "statement": "a dropped statement",
    "must": "a may made a must, or a must made a may",
    "order": "two effects in the other order",
    "player": "the wrong player",
    "zone": "the wrong zone",
    "ranking": "a key of the ranking dropped, reversed or moved",
    "reveal": "a reveal to everybody, added or widened",
    "public": "a zone, variable or move made public",
}
# These show somebody more, and leave the moves and their effects alone.
SIGHT_KINDS = ("reveal", "public")


class Edit(NamedTuple):
    """`new` stands in place of `node`, or before or after that statement, or `node` never runs."""

    node: nodes.Node
    how: Literal["replace", "before", "after", "drop"]
    new: nodes.Node


@dataclass(frozen=True, eq=False)
class Slip:
    """`before` and `after` are in the spec's own words. One is empty if a line comes or goes.

    `owner` is the rule, action or other declaration that it stands in. `repeat` tells apart those
    that read alike there. If it `is_switchable`, a test in play can choose between the two forms.
    """

    kind: str
    span: Span
    owner: nodes.Declaration
    before: str
    after: str
    edits: tuple[Edit, ...]
    is_switchable: bool = True
    repeat: int = 0
    # For one in an action, that action's.
    phase: str = ""

    @property
    def within(self) -> str:
        owner = self.owner
        return (
            owner.keyword
            if owner.keyword == owner.name
            else f"{owner.keyword} {owner.name}".strip()
        )

    @property
    def change(self) -> str:
        if self.before and self.after:
            return f"`{self.after}` for `{self.before}`"
        return f"`{self.before}` dropped" if self.before else f"`{self.after}` added"

    @property
    def name(self) -> str:
        """It finds the slip again, wherever its line has moved."""
        return f"{self.within}: {self.change}" + f" ({self.repeat + 1})" * bool(self.repeat)

    def made_in(self, spec: Spec) -> Spec:
        """As if the author had written it so. `spec` is the one that it was found in."""
        edits = {id(each.node): each for each in self.edits}

        def change(node: nodes.Node, inner: Any) -> Sequence[nodes.Node]:
            if not (edit := edits.get(id(node))):
                return [inner]
            if edit.how == "drop":
                # Its asks and `ensure`s stay declared, so both games name and number all alike.
                return [nodes.If(node.span, truth(node.span, False), (inner,), ())]
            forms = {"before": [edit.new, inner], "after": [inner, edit.new]}
            return forms.get(edit.how, [edit.new])

        return Spec(spec.name, spec.path, [*rewritten(spec.declarations, change)])


def truth(span: Span, value: bool) -> nodes.Expr:
    """A spec's own name may hide `true`."""
    return nodes.Comparison(span, ("==" if value else "!=",), (nodes.Number(span, 0),) * 2)


def rewritten(
    roots: Iterable[Any], change: Callable[[nodes.Node, Any], Sequence[nodes.Node]]
) -> tuple[Any, ...]:
    """`change` is given each node and its rewritten copy, and gives what stands in its place."""

    # The source of `move pile[2] to B` is its piece too, and must stay so.
    done: dict[int, Sequence[Any]] = {}

    def forms(node: object) -> Sequence[Any]:
        if not isinstance(node, nodes.Node) or isinstance(node, nodes.Case):
            return [node]
        if id(node) not in done:
            changed: dict[str, Any] = {}
            for name, old in vars(node).items():
                if isinstance(old, nodes.Node) and (new := forms(old)[0]) is not old:
                    changed[name] = new
                elif isinstance(old, tuple) and [*map(id, items := every(old))] != [*map(id, old)]:
                    changed[name] = items
            done[id(node)] = change(node, replace(node, **changed) if changed else node)
        return done[id(node)]

    def every(parts: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(form for each in parts for form in forms(each))

    return every(roots)


def exchanged(root: Any, parts: Mapping[int, nodes.Node]) -> Any:
    """`root`, with other nodes for those that have these ids."""
    return rewritten([root], lambda node, inner: [parts.get(id(node), inner)])[0]
