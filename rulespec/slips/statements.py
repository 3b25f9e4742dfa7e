"""The slips in a rule, an action or a phase."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

from rulespec import ir
from rulespec.lint.reach import names_in
from rulespec.slips import wording
from rulespec.slips.expressions import Expressions, Found
from rulespec.slips.rules import Rules, base_name
from rulespec.slips.slip import Edit, Slip, exchanged, truth
from rulespec.syntax import nodes

_LONGEST_QUOTED = 72
_REASON = re.compile(r'\s+else\s+["“「].*|:$')
_OTHER_ASSIGNMENTS = {"+=": ("=", "-="), "-=": ("+=",), "=": ()}


def heading(node: nodes.Node) -> str:
    """A statement's first line, without the reason for a refusal."""
    text = node.span.text
    if isinstance(node, nodes.Require):
        return f"require {wording.written(node.condition)}"
    if isinstance(node, nodes.Ask):
        to = f" to {node.actions[0].name}" * (len(node.actions) == 1 + node.may_decline)
        return f"ask {wording.written(node.player)}{to}"
    if isinstance(node, nodes.For):
        return " ".join([_text(node.clause), *map(_text, node.keys[:1])])
    return _REASON.sub("", text).strip()


def _text(node: nodes.Node, tightness: int = -1) -> str:
    if isinstance(node, nodes.Clause):
        return f"for {wording.clause_text(node)}"
    if isinstance(node, nodes.Key):
        return f"by {wording.keys_text((node,))}"
    assert isinstance(node, nodes.Expr)
    return wording.written(node, tightness)


def slip_of(found: Found, line: nodes.Node, owner: nodes.Declaration) -> Slip:
    """It quotes the whole `line` if that is short, and else the part around what changes."""
    kind, node, new, _ = found
    edit = Edit(found.forms[0], "replace", found.forms[1])
    is_switchable = not (isinstance(edit.node, nodes.For) and nodes.asks_in([edit.node]))
    if new is None:
        is_whole = isinstance(line, nodes.Require) and line.condition is node
        words = heading(line) if is_whole else f"if {_text(node)}", ""
    else:
        words = _in_line(node, new, line) or _in_part(node, new, line)
    return Slip(kind, node.span, owner, *words, (edit,), is_switchable)


def _in_line(node: nodes.Node, new: nodes.Node, line: nodes.Node) -> tuple[str, str] | None:
    if isinstance(line, nodes.Phase | nodes.Ask) and node is getattr(
        line, "actor", getattr(line, "player", None)
    ):
        word = "by" if isinstance(line, nodes.Phase) else "ask"
        return f"{word} {_text(node)}", f"{word} {_text(new)}"
    if not (isinstance(line, nodes.Statement) and isinstance(node, nodes.Expr)):
        return None
    text, start = heading(line), node.span.column - line.span.column
    is_there = node.span.line == line.span.line and text[start:].startswith(old := _text(node))
    if not is_there or len(text) > _LONGEST_QUOTED or text.count("(") != text.count(")"):
        return None
    is_root = any(each is node for each in nodes.children(line))
    is_enclosed = text[start - 1] in "([" and text[start + len(old) :][:1] in (")", "]")
    changed = _text(new, -1 if is_root or is_enclosed else min(wording.level(node), 6))
    return text, text[:start] + changed + text[start + len(old) :]


def _in_part(node: nodes.Node, new: nodes.Node, line: nodes.Node) -> tuple[str, str]:
    shown = node
    for part in reversed(nodes.walk([line])):
        holds = isinstance(part, nodes.Expr) and any(n is shown for n in nodes.children(part))
        is_bare = isinstance(shown, nodes.Number | nodes.Name)
        if holds and (is_bare or len(_text(part)) <= _LONGEST_QUOTED * 2 // 3):
            shown = part
    return _text(shown), _text(exchanged(shown, {id(node): new}))


class Statements:
    """Those of one declaration, which is their `owner`."""

    def __init__(self, rules: Rules, owner: nodes.Declaration) -> None:
        self._rules, self._owner = rules, owner
        parts = nodes.walk([owner])
        shared = {n.name for n in rules.declarations if n.keyword in ("var", "define")}
        named = (n for n in parts if isinstance(n, nodes.Name) and rules.is_player(n))
        self.players = [*dict.fromkeys(n.name for n in named if n.name in shared)]
        self._named = names_in(parts)
        self._shown = {
            wording.written(n.subject)
            for n in parts
            if isinstance(n, nodes.Reveal) and not n.audience
        }

    def bound(
        self, players: Sequence[str], names: Iterable[nodes.Name | nodes.Parameter]
    ) -> list[str]:
        players = [*players]
        for each in names:
            others = [name for name in players if name != each.name]
            players = [each.name] * self._rules.is_player(each) + others
        return players

    def of_value(self, line: nodes.Node, value: nodes.Expr, players: Sequence[str]) -> list[Slip]:
        return self._slips(line, Expressions(self._rules, players, line).of(value))

    def _slips(self, line: nodes.Node, found: Iterable[Found]) -> list[Slip]:
        return [slip_of(each, line, self._owner) for each in found]

    def _slip(self, kind: str, before: str, after: str, *edits: Edit, fixed: bool = False) -> Slip:
        return Slip(kind, edits[-1].node.span, self._owner, before, after, edits, not fixed)

    def of_action(
        self, action: nodes.Rule, players: Sequence[str], *, rivals: int
    ) -> Iterator[Slip]:
        """`rivals` counts the other actions that its player may pick from."""
        if rivals and action.body:
            never = nodes.Require(action.span, truth(action.span, False), None)
            slip = self._slip(
                "must", f"action {action.name}", "", Edit(action.body[0], "before", never)
            )
            yield replace(slip, span=action.span)
        if action.unseen:
            edit = Edit(action, "replace", replace(action, unseen=False))
            words = f"action {action.name}"
            yield self._slip("public", f"unseen {words}", words, edit, fixed=True)
        for each in action.parameters:
            players = self.bound(players, [each])
            if each.secret and not action.unseen:
                edit = Edit(each, "replace", replace(each, secret=False))
                yield self._slip("public", f"secret {each.name}", each.name, edit, fixed=True)
            line = Expressions(self._rules, [n for n in players if n != each.name], each)
            yield from self._slips(each, line.test(each.condition))
            if isinstance(each.type, nodes.Range):
                # The ends of a type must be constants.
                slips = self._slips(each, line.of(each.type))
                yield from (replace(n, is_switchable=each.is_narrowed) for n in slips)
        yield from self.of_block(action.body, players)

    def of_block(
        self, block: nodes.Block, players: Sequence[str], *, is_all_of: bool = False
    ) -> Iterator[Slip]:
        """If it `is_all_of` a statement, to drop its only line is to drop that."""
        lines = self._rules.effective(block)
        for node in block:
            if any(node is each for each in lines):
                yield from self._dropped(node) if len(lines) > 1 or not is_all_of else ()
                yield from self._statement(self._rules.meant(node), players)
            if isinstance(node, nodes.Let):
                players = self.bound(players, [node.name])
        effects = [
            n for n in lines if not isinstance(self._rules.meant(n), nodes.Let | nodes.Require)
        ]
        for first, second in pairwise(effects):
            places = [at for at, each in enumerate(block) if each is first or each is second]
            lets = (n for n in block[places[0] : places[1]] if isinstance(n, nodes.Let))
            if not {each.name.name for each in lets} & names_in(nodes.walk([second])):
                yield from self._swapped(first, second)

    def _dropped(self, node: nodes.Statement) -> Iterator[Slip]:
        rules = self._rules
        meant = rules.meant(node)
        is_answer = isinstance(meant, nodes.Return) and meant.value
        if is_answer or isinstance(meant, nodes.Let | nodes.Require):
            return
        automatic = (n for n in rules.declarations if isinstance(n, nodes.Phase) and not n.actor)
        if not rules.leaves([node]) or all(rules.leaves(each.body, node) for each in automatic):
            has_block = isinstance(node, nodes.If | nodes.For | nodes.While | nodes.Ask)
            words = heading(node) + ": ..." * has_block
            yield self._slip("statement", words, "", Edit(node, "drop", node))

    def _swapped(self, first: nodes.Statement, second: nodes.Statement) -> Iterator[Slip]:
        jumps = isinstance(
            self._rules.meant(second), nodes.Return | nodes.Break
        ) or self._rules.leaves([second])
        kinds = {type(first), type(second)}
        if jumps or nodes.asks_in([second]) or kinds == {nodes.Reveal, nodes.If}:
            return
        one, other = map(self._rules.footprint, (first, second))
        if one.writes & other.reads or other.writes & one.reads or one.fills & other.takes:
            words = heading(first), heading(second)
            edits = Edit(second, "drop", second), Edit(first, "before", second)
            yield self._slip("order", "; ".join(words), "; ".join(words[::-1]), *edits)

    def _statement(self, node: nodes.Statement, players: Sequence[str]) -> Iterator[Slip]:
        line = Expressions(self._rules, players, node)
        match node:
            case nodes.If():
                test = line.of if node.otherwise else line.test
                yield from self._slips(node, test(node.condition))
                for each in self._rules.branches(node):
                    yield from self.of_block(each, players, is_all_of=not node.otherwise)
            case nodes.For():
                parts = (n for each in (node.clause, *node.keys) for n in line.of(each))
                yield from self._slips(node, parts)
                inside = self.bound(players, [node.clause.variable])
                yield from self.of_block(node.body, inside, is_all_of=True)
            case nodes.While():
                yield from self._slips(node, line.of(node.condition))
                yield from self.of_block(node.body, players)
            case nodes.Require():
                yield from self._slips(node, line.test(node.condition))
            case nodes.Ask():
                yield from self._slips(node, line.of(node.player))
                yield from self._ask(node, players)
            case nodes.Let():
                yield from self._slips(node, line.of(node.value))
            case nodes.RuleCall():
                yield from self._slips(node, (n for each in node.arguments for n in line.of(each)))
            case _:
                parts = (n for each in _parts(node) for n in line.afresh().of(each))
                yield from self._slips(node, (n for n in parts if _is_telling(n, node)))
                yield from self._effect(node)

    def _ask(self, node: nodes.Ask, players: Sequence[str]) -> Iterator[Slip]:
        offered = node.actions[: -1 if node.may_decline else None]
        name = heading(node)
        if node.may_decline:
            forced = replace(node, actions=offered, may_decline=False, if_able=True)
            edit = Edit(node, "replace", forced)
            yield self._slip("must", f"{name} or decline", f"{name} if able", edit, fixed=True)
        elif len(offered) == 1:
            decline = nodes.Rule(node.span, "action", "decline", (), ())
            edit = Edit(
                node, "replace", replace(node, actions=(*offered, decline), may_decline=True)
            )
            yield self._slip("must", name, f"{name} or decline", edit, fixed=True)
        for action in offered:
            yield from self.of_action(action, players, rivals=len(offered) - 1)
        yield from self.of_block(node.otherwise, players)

    def _effect(self, node: nodes.Statement) -> Iterator[Slip]:
        text = heading(node)

        def instead(kind: str, after: str, **fields: Any) -> Slip:
            return self._slip(kind, text, after, Edit(node, "replace", replace(node, **fields)))

        if isinstance(node, nodes.Assign) and not self._rules.is_answer(node.value):
            for op in _OTHER_ASSIGNMENTS[node.op]:
                yield instead("arithmetic", text.replace(node.op, op, 1), op=op)
        if isinstance(node, nodes.Reveal) and node.audience:
            yield instead("reveal", f"reveal {wording.written(node.subject)}", audience=None)
        if isinstance(node, nodes.Draw) and node.up_to:
            yield instead("condition", re.sub(r"up\s+to\s+", "", text, count=1), up_to=False)
        if isinstance(node, nodes.Move | nodes.Draw):
            for field in ("source", "target"):
                for other in self._other_zones(node, field):
                    old = getattr(node, field)
                    words = _in_line(old, other, node) or (_text(old), _text(other))
                    edit = Edit(node, "replace", exchanged(node, {id(old): other}))
                    yield self._slip("zone", *words, edit)
            source = self._whole(node.source)
            if not (isinstance(node, nodes.Draw) and source and source.visibility == "hidden"):
                yield from self._revealed(node, node.source, "before")
        if isinstance(node, nodes.Move | nodes.Draw | nodes.Assign | nodes.Roll):
            yield from self._revealed(node, node.target, "after")

    def _whole(self, node: nodes.Expr | None) -> ir.Variable | ir.Zone | None:
        """What it is one instance of, if it is."""
        given = 0
        while isinstance(node, nodes.Index):
            node, given = node.base, given + 1
        found = self._rules.storages.get(node.name) if isinstance(node, nodes.Name) else None
        return found if found and len(found.indices) == given else None

    def _other_zones(self, node: nodes.Move | nodes.Draw, field: str) -> Iterator[nodes.Expr]:
        """The likeliest with the same indices, and for a target also the likeliest with none."""
        old = getattr(node, field)
        if not isinstance(zone := self._whole(old), ir.Zone) or node.end or node.face_up:
            return
        if isinstance(node, nodes.Draw) and (node.source_end or node.reshuffling):
            return
        alike = [
            each
            for each in self._rules.storages.values()
            if isinstance(each, ir.Zone) and each.supply is zone.supply and not each.part_of
            if (each.capacity is None) == (zone.capacity is None)
            if each.name not in map(base_name, (node.source, node.target))
        ]
        alike.sort(
            key=lambda n: (n.name not in self._named, n.visibility != zone.visibility, n.full)
        )
        name = next(n for n in nodes.walk([old]) if getattr(n, "name", "") == zone.name)
        if same := next((each for each in alike if each.indices == zone.indices), None):
            yield exchanged(old, {id(name): nodes.Name(name.span, same.name)})
        plain = next((each for each in alike if not each.indices), None)
        if plain and zone.indices and (field == "target" or not same):
            yield nodes.Name(old.span, plain.name)

    def _revealed(
        self, node: nodes.Statement, what: nodes.Expr | None, when: Literal["before", "after"]
    ) -> Iterator[Slip]:
        """Once in a declaration, and not of what it shows to everybody anyway."""
        if not (what and (whole := self._whole(what))) or whole.visibility == "public":
            return
        if (text := wording.written(what)) not in self._shown:
            self._shown.add(text)
            # With its neighbour's own span, a secret that allows that line would allow this too.
            edit = Edit(node, when, nodes.Reveal(replace(node.span, length=0), what, None))
            yield self._slip("reveal", "", f"reveal {text}", edit)


def _is_telling(found: Found, line: nodes.Statement) -> bool:
    """Not if it only drops the line, writes what is no variable, or reveals the same."""
    match line:
        case nodes.Move() | nodes.Draw() if found.node is line.amount:
            return found.new != nodes.Number(line.span, 0)
        case nodes.Assign() | nodes.Roll():
            return found.node is not line.target
        case nodes.Reveal():
            return found.node is not line.subject or found.kind != "negation"
    return not isinstance(line, nodes.Reset) or all(found.node is not n for n in line.targets)


def _parts(node: nodes.Statement) -> Iterable[nodes.Node]:
    """The source of `move pile[2] to B` is its piece too."""
    return {id(each): each for each in nodes.children(node)}.values()
