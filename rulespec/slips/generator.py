"""Every slip in the rules of one configuration. Checks, cases and metrics get none."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rulespec import ir
from rulespec.configuration import Configuration
from rulespec.diagnostics import Span, error
from rulespec.lint.reach import names_in
from rulespec.slips import wording
from rulespec.slips.rules import Rules
from rulespec.slips.slip import Edit, Slip, truth
from rulespec.slips.statements import Statements
from rulespec.spec import BASE, Spec
from rulespec.syntax import nodes


def slips_of(spec: Spec, configuration: Configuration = BASE) -> list[Slip]:
    """In the order of the text. A few may not compile, or may stand where a constant hides them.

    A variant that comes from a file of its own gets none.
    """
    rules = Rules(spec, configuration)
    own = set(map(id, nodes.walk([n for n in spec.declarations if not isinstance(n, nodes.Case)])))
    found = [n for n in _Generator(rules).slips() if all(id(e.node) in own for e in n.edits)]
    files = [*dict.fromkeys([str(spec.path), *(each.span.file for each in found)])]
    found.sort(key=lambda n: (files.index(n.span.file), n.span.line, n.span.column))
    seen: Counter[str] = Counter()
    for at, each in enumerate(found):
        found[at] = replace(each, repeat=seen[each.name])
        seen[each.name] += 1
    return found


def slip_named(spec: Spec, configuration: Configuration, name: str, asked_at: Span) -> Slip:
    for each in slips_of(spec, replace(configuration, players=None)):
        if each.name == name:
            return each
    hint = "the spec may have changed since this was saved"
    raise error("replay", asked_at, f"the rules have no place for the slip {name}", hint)


class _Generator:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        declared = rules.declarations
        live = [n for n in nodes.with_actions(declared) if n.span in rules.live]
        played: list[nodes.Node] = [
            n for n in declared if n.keyword in ("ranking", "side", "everybody")
        ]
        for each in (*live, *(n for n in declared if isinstance(n, nodes.Phase) and n.actor)):
            if isinstance(each, nodes.Rule | nodes.Phase):
                played += rules.effective(each.body)
                played += (
                    n for n in nodes.children(each) if isinstance(n, nodes.Expr | nodes.Parameter)
                )
        shapes = [
            n for n in declared if n.keyword in (*nodes.TYPE_KEYWORDS, "zone", "var", "table")
        ]
        self._read = rules.with_defines(rules.names([*played, *shapes]))
        parts = nodes.walk(declared)
        fixed: list[nodes.Node] = [*shapes, *(n.limit for n in parts if isinstance(n, nodes.While))]
        fixed += (n.type for n in parts if isinstance(n, nodes.Parameter) and not n.is_narrowed)
        fixed += (n for n in parts if isinstance(n, nodes.Setting))
        self._constants = rules.with_defines(names_in(nodes.walk(fixed)))

    def slips(self) -> Iterator[Slip]:
        for declared in self._rules.declarations:
            match declared:
                case nodes.Phase():
                    yield from self._phase(declared)
                case nodes.Rule() if declared.span in self._rules.live:
                    own = Statements(self._rules, declared)
                    yield from own.of_block(
                        declared.body, own.bound(own.players, declared.parameters)
                    )
                case nodes.Define() if nodes.called(declared) in self._read:
                    is_free = declared.name not in self._constants
                    slips = self._value(declared, declared.value, *declared.parameters)
                    yield from (replace(each, is_switchable=is_free) for each in slips)
                case nodes.Ranking():
                    yield from self._ranking(declared)
                case nodes.Side():
                    yield from self._value(declared, declared.value, declared.player)
                case nodes.Loss():
                    yield from self._value(declared, declared.condition)
                case nodes.Zone() | nodes.Variable():
                    yield from self._storage(declared)

    def _value(
        self, owner: nodes.Declaration, value: nodes.Expr, *names: nodes.Name | nodes.Parameter
    ) -> list[Slip]:
        own = Statements(self._rules, owner)
        return own.of_value(owner, value, own.bound(own.players, names))

    def _phase(self, phase: nodes.Phase) -> Iterator[Slip]:
        rules, own = self._rules, Statements(self._rules, phase)
        actions = [each for each in phase.actions if each.span in rules.live]
        if not actions and phase.span not in rules.live:
            return
        seat = [phase.actor] if phase.each and isinstance(phase.actor, nodes.Name) else []
        if phase.actor and not phase.each:
            yield from own.of_value(phase, phase.actor, own.players)
        if phase.condition:
            yield from own.of_value(phase, phase.condition, own.players)
        for action in actions:
            inside = Statements(rules, action)
            players = inside.bound(inside.players, seat)
            slips = inside.of_action(action, players, rivals=len(actions) - 1)
            yield from (replace(each, phase=phase.name) for each in slips)
        yield from own.of_block(phase.body, own.players)

    def _storage(self, declared: nodes.Zone | nodes.Variable) -> Iterator[Slip]:
        if declared.name not in self._read:
            return
        name = f"{declared.keyword} {declared.name}"
        if declared.keyword in ("zone", "var") and (seen := declared.visibility) != "public":
            edit = Edit(declared, "replace", replace(declared, visibility="public"))
            words = f"{name}, {seen if isinstance(seen, str) else 'seen by ...'}", f"{name}, public"
            yield Slip("public", declared.span, declared, *words, (edit,), is_switchable=False)
        # A table is data, as attributes are, and nobody mistakes a first value of 0.
        if not isinstance(declared, nodes.Variable) or declared.keyword == "table":
            return
        if declared.keyword == "option" or declared.value != nodes.Number(declared.span, 0):
            for slip in self._value(declared, declared.value):
                before, after = (f"{declared.name} = {n}" for n in (slip.before, slip.after))
                yield replace(slip, before=before, after=after, is_switchable=False)

    def _ranking(self, declared: nodes.Ranking) -> Iterator[Slip]:
        """A later key shows only in who wins, so a change of its value can stand for any change."""
        keys, families = declared.keys, [each.family for each in self._rules.games[0].ranking]

        def slip(old: tuple[nodes.Key, ...], new: tuple[nodes.Key, ...], *edits: Edit) -> Slip:
            before, after = (f"by {wording.keys_text(n)}" if n else "" for n in (old, new))
            is_switchable = isinstance(edits[0].node, nodes.Expr)
            return Slip("ranking", old[0].span, declared, before, after, edits, is_switchable)

        for at, (key, family) in enumerate(zip(keys, families, strict=True)):
            value, turned = key.value, replace(key, end="" if key.end == "lowest" else "lowest")
            if at and family in (ir.NUMBER, ir.TRUTH):
                is_number = family == ir.NUMBER
                opposite = nodes.Unary(value.span, "-" if is_number else "not", value)
                level = nodes.Number(value.span, 0) if is_number else truth(value.span, False)
                yield slip((key,), (turned,), Edit(value, "replace", opposite))
                yield slip((key,), (), Edit(value, "replace", level))
            else:
                yield slip((key,), (turned,), Edit(key, "replace", turned))
            yield from self._value(declared, value, declared.player)
        for at, (one, other) in enumerate(pairwise(keys[1:]), 1):
            are_alike = (families[at], one.end) == (families[at + 1], other.end)
            first, second = (one.value, other.value) if are_alike else (one, other)
            edits = Edit(first, "replace", second), Edit(second, "replace", first)
            yield slip((one, other), (other, one), *edits)
