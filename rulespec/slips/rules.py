"""The rules in force: which lines run, and what they read and change."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulespec import ir, patches
from rulespec.configuration import Configuration
from rulespec.lint.reach import names_in
from rulespec.lint.switched_off import sites_in_play
from rulespec.spec import Spec
from rulespec.symbols.table import SymbolType
from rulespec.syntax import nodes

_WATCHING = (nodes.Say, nodes.Ensure, nodes.Tally, nodes.Mark, nodes.Pass)


class Footprint(NamedTuple):
    """By name. A zone is only read where the pieces in it decide what happens."""

    reads: set[str]
    writes: set[str]
    fills: set[str]
    takes: set[str]


def base_name(node: nodes.Expr | None) -> str:
    """Of the variable or zone in `hand[p]` or `top(pile)`."""
    while isinstance(node, nodes.Index | nodes.Call):
        node = node.base if isinstance(node, nodes.Index) else next(iter(node.arguments), None)
    return node.name if isinstance(node, nodes.Name) else ""


class Rules:
    """Under one configuration, at each of its player counts."""

    def __init__(self, spec: Spec, configuration: Configuration) -> None:
        asked = configuration.players
        counts = spec.player_counts(configuration) if asked is None else [asked]
        self.games = [spec.game(replace(configuration, players=n)) for n in counts]
        self.declarations = patches.apply(spec.declarations, configuration).declarations
        self.ambiguities = {each.name for each in self.games[0].ambiguities}
        self.live = {
            game.sites[number].span
            for game in self.games
            for number in sites_in_play(game, spec.declarations)
            if game.sites[number].kind not in ("ensure", "edge")
        }
        self.types: dict[object, SymbolType] = {}
        for symbol in spec.symbols(self.games[-1].configuration):
            # A variable with an index, or a define with a parameter, is no value by itself.
            written = [*symbol.declarations.values()]
            takes_more = any(getattr(n, "indices", getattr(n, "parameters", ())) for n in written)
            if symbol.kind in ("local", "parameter", "var", "define", "option") and not takes_more:
                self.types |= dict.fromkeys((*symbol.declarations, *symbol.uses), symbol.type)
        self.storages = {each.name: each for each in self.games[0].storages if not each.internal}
        self.rules: dict[str, list[nodes.Rule]] = defaultdict(list)
        self.defines: dict[str, list[nodes.Define]] = defaultdict(list)
        for each in self.declarations:
            if isinstance(each, nodes.Rule):
                self.rules[nodes.called(each)].append(each)
            elif isinstance(each, nodes.Define):
                self.defines[nodes.called(each)].append(each)

    def is_player(self, named: nodes.Node) -> bool:
        found = self.types.get(named.span)
        return isinstance(found, ir.Type) and found.family.name == "Player"

    def is_answer(self, node: nodes.Node) -> bool:
        """Whether it calls a rule for its answer, which must stand alone."""
        node = node.operand if isinstance(node, nodes.Unary) else node
        name = node.callee if isinstance(node, nodes.Call) else node
        is_rule = isinstance(name, nodes.Name) and name.name in self.rules
        return is_rule and name.span not in self.types and name.span.text not in self.defines

    def meant(self, node: nodes.Statement) -> nodes.Statement:
        """A word such as `end` is a call only if the spec has a rule of that name."""
        if isinstance(node, nodes.RuleCall) and node.rule.name not in self.rules:
            return node.as_keyword or node
        return node

    def branches(self, node: nodes.If) -> list[nodes.Block]:
        """Those that play can enter."""
        is_elif = len(node.otherwise) == 1 and isinstance(node.otherwise[0], nodes.If)
        blocks = [each for each in (node.then, node.otherwise) if each]
        return [n for n in blocks if n[0].span in self.live or (is_elif and n is node.otherwise)]

    def effective(self, block: Sequence[nodes.Statement]) -> list[nodes.Statement]:
        """Without what only narrates, checks or counts, and the `let`s that serve only that."""
        found: list[nodes.Statement] = []
        for node in reversed(block):
            if isinstance(node, nodes.Let):
                counts = node.name.name in self.names(found) or self.is_answer(node.value)
            elif isinstance(node, nodes.If):
                counts = any(map(self.effective, self.branches(node)))
                counts |= self.is_answer(node.condition)
            elif isinstance(node, nodes.For | nodes.While):
                counts = bool(self.effective(node.body))
            else:
                counts = not isinstance(self.meant(node), _WATCHING)
            found += [node] * counts
        return found[::-1]

    def names(self, roots: Sequence[nodes.Node]) -> set[str]:
        """Those that play reads or calls there."""
        found, waiting = set(), [*roots]
        while waiting:
            if isinstance(node := waiting.pop(), nodes.Name):
                found.add(node.name)
            elif isinstance(node, nodes.If):
                if inside := [n for block in self.branches(node) for n in self.effective(block)]:
                    waiting += inside
                waiting += [node.condition] * bool(inside or self.is_answer(node.condition))
            elif not isinstance(node, _WATCHING):
                waiting += nodes.children(node)
        return found

    def with_defines(self, names: Iterable[str]) -> set[str]:
        """With all that the defines among them read."""
        found, new = set[str](), set(names)
        while new:
            found |= new
            defined = [each.value for name in new for each in self.defines.get(name, ())]
            new = names_in(nodes.walk(defined)) - found
        return found

    def footprint(self, root: nodes.Statement) -> Footprint:
        reads, writes, fills, takes = found = Footprint(set(), set(), set(), set())
        entered, waiting = set[str](), [root]
        while waiting:
            node = waiting.pop()
            parts, changed = nodes.children(node), _changed(node)
            writes.update(map(base_name, changed))
            if isinstance(node, nodes.Move | nodes.Draw):
                fills.update(map(base_name, filter(None, [node.target])))
                takes.update(map(base_name, filter(None, [node.source])))
            if _is_blind(node):
                indices = (n.index for n in nodes.walk(changed) if isinstance(n, nodes.Index))
                parts = [*(n for n in parts if not any(n is each for each in changed)), *indices]
            for part in parts:
                if isinstance(part, nodes.Statement):
                    waiting += [part] * (not isinstance(part, _WATCHING))
                    continue
                reads |= (named := self.names([part]))
                for name in (named & self.rules.keys()) - entered:
                    entered.add(name)
                    waiting += (n for each in self.rules[name] for n in self.effective(each.body))
        return found._replace(reads=self.with_defines(reads))

    def leaves(self, block: Sequence[nodes.Statement], without: object = None) -> bool:
        """Whether every path ends in `goto` or `end`, even `without` one statement."""

        def whole(lines: Sequence[nodes.Statement], within: tuple[str, ...]) -> bool:
            return any(one(each, within) for each in lines if each is not without)

        def one(node: nodes.Statement, within: tuple[str, ...]) -> bool:
            if isinstance(node, nodes.If):
                return whole(node.then, within) and whole(node.otherwise, within)
            if isinstance(node, nodes.Ask):
                skips = node.may_decline or node.if_able
                bodies = [each.body for each in node.actions if each.body]
                return all(whole(each, within) for each in bodies + [node.otherwise] * skips)
            if isinstance(node, nodes.RuleCall) and (name := node.rule.name) in self.rules:
                return name in within or all(
                    whole(n.body, (*within, name)) for n in self.rules[name]
                )
            return isinstance(self.meant(node), nodes.Goto)

        return whole(block, ())


def _changed(node: nodes.Statement) -> list[nodes.Expr]:
    match node:
        case nodes.Assign() | nodes.Roll():
            return [node.target]
        case nodes.Move() | nodes.Draw():
            return [each for each in (node.source, node.target) if each]
        case nodes.Reset():
            return [*node.targets]
        case nodes.Swap():
            return [node.one, node.other]
        case nodes.Shuffle() | nodes.Sort():
            return [node.zone]
        case nodes.PassOn():
            return [node.source]
    return []


def _is_blind(node: nodes.Statement) -> bool:
    """Whether it does the same whatever is in the things that it changes, short of a fault."""
    if isinstance(node, nodes.Move):
        return node.what != "all" and node.what != "top" and node.source is not node.piece
    if isinstance(node, nodes.Draw):
        return not (node.up_to or node.reshuffling)
    return isinstance(node, nodes.Assign | nodes.Roll | nodes.Reset)
