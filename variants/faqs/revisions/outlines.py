"""The rules as written, apart from their lines, comments and narration."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property

from rulespec import Configuration, Spec, ir, patches
from rulespec.syntax import nodes
from variants.grouping import grouped

# These change no play.
IDLE = (nodes.Say, nodes.Ensure, nodes.Tally, nodes.Mark)
_TEXTS = ("reason", "label", "assumed", "text", "question", "own", "file", "sheet", "encoding")
_DATA = (nodes.Family, nodes.Regions, nodes.Subset, nodes.Zone, nodes.Variable, nodes.Define)
_PLAY = (nodes.Rule, nodes.Phase, nodes.Ranking, nodes.Side, nodes.Loss)
STANDING = (nodes.Ranking, nodes.Side, nodes.Loss)


def code_text(part: object) -> str:
    """An empty field leaves no trace, so that a new one in the syntax voids no approval."""
    if isinstance(part, tuple):
        return " ".join(filter(None, map(code_text, part)))
    if isinstance(part, IDLE):
        return ""
    if not isinstance(part, nodes.Node):
        return str(part)
    own = ((f.name, getattr(part, f.name)) for f in fields(part) if f.compare)
    texts = {name: code_text(value) for name, value in own if value and name not in _TEXTS}
    if isinstance(part, nodes.If) and not (texts.get("then") or texts.get("otherwise")):
        return ""
    return f"{type(part).__name__}({' '.join(f'{n}:{t}' for n, t in texts.items() if t)})"


def acting(roots: Iterable[nodes.Node]) -> Iterator[nodes.Node]:
    """In the order of the text."""
    for each in roots:
        if not isinstance(each, IDLE):
            yield each
            if not isinstance(each, nodes.Family):
                yield from acting(nodes.children(each))


def mentions(roots: Iterable[nodes.Node]) -> list[str]:
    return list(dict.fromkeys(n.name for n in acting(roots) if isinstance(n, nodes.Name)))


class Outline:
    """Of the rules in `configuration`, whatever its number of players."""

    def __init__(self, spec: Spec, configuration: Configuration) -> None:
        self.spec, self.configuration = spec, replace(configuration, players=None)
        self.patched = patches.apply(spec.declarations, self.configuration)
        self.game = spec.game(self.configuration)
        self.rules = [each for each in self.patched.declarations if isinstance(each, _DATA + _PLAY)]
        every = list(nodes.with_actions(self.rules))
        self.named = grouped(every, lambda each: each.name or each.keyword)
        self._called = grouped(
            (each for each in every if each.keyword not in ("phase", "action")), nodes.called
        )

    def reach(self, roots: Iterable[nodes.Node], *, into_rules: bool = True) -> set[str]:
        """The names that they mention, and those that these rest on. No `goto` is followed."""
        found, waiting = set[str](), mentions(roots)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                for each in self._called.get(name, ()):
                    found.add(each.name)
                    waiting += mentions([each]) if into_rules or each.keyword != "rule" else ()
        return found

    def text(self, roots: Sequence[nodes.Node], *, is_deep: bool = True) -> str:
        """With all that they rest on. Unless it `is_deep`, without other rules and card data."""
        lines = [code_text(tuple(roots))]
        for name in sorted(self.reach(roots, into_rules=is_deep)):
            kinds = (nodes.Define, nodes.Subset, *([nodes.Rule] if is_deep else []))
            lines += (code_text(n) for n in self._called.get(name, ()) if isinstance(n, kinds))
            lines += self.values.get(name, ())
            lines += self.columns.get(name, ()) if is_deep else ()
        return "\n".join(lines)

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """Of each option, table and ambiguity."""
        found = {n.name: [n.type.family.label(n.value)] for n in self.game.options}
        found |= {n.name: [n.readings[n.chosen].name] for n in self.game.ambiguities}
        for each in (n for n in self.rules if isinstance(n, nodes.Variable)):
            if each.keyword == "table" or "players" in mentions([each.value]):
                found.setdefault(each.name, []).append(code_text(each.value))
        for name, settings in sorted(self.patched.settings.items()):
            if settings[0].indices:
                found.setdefault(settings[0].declared, []).append(name + code_text(settings[0]))
        return found

    def attributes(self, players: int | None = None) -> list[ir.Table]:
        configuration = replace(self.configuration, players=players)
        families = (each for each in self.rules if isinstance(each, nodes.Family))
        return [table for each in families for table in self.spec.attributes(each, configuration)]

    @cached_property
    def data(self) -> list[tuple[str, str, str]]:
        """Each kind, with an attribute and its value."""
        found = [
            (kind, "copies", str(copies))
            for supply in self.game.supplies
            for kind, copies in zip(supply.family.labels, supply.copies, strict=True)
        ]
        for table in self.attributes():
            name, kinds = table.name.partition(".")[2], table.indices[0].family.labels
            found += (
                (n, name, table.family.label(v)) for n, v in zip(kinds, table.values, strict=True)
            )
        return sorted(found)

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        by_attribute = grouped(self.data, lambda each: each[1])
        return {name: list(map(" ".join, rows)) for name, rows in by_attribute.items()}

    @cached_property
    def statements(self) -> list[nodes.Node]:
        """Every part of what is played, and of each define."""
        return list(acting(each for each in self.rules if isinstance(each, (*_PLAY, nodes.Define))))

    def uses(self, name: str) -> list[nodes.Node]:
        """The innermost statements, or else the declarations, that mention it."""
        return self._uses.get(name, [])

    @cached_property
    def _uses(self) -> dict[str, list[nodes.Node]]:
        found: dict[str, list[nodes.Node]] = {}
        for each in (n for n in self.statements if isinstance(n, _WHOLE)):
            own = (n for n in nodes.children(each) if not isinstance(n, _WHOLE))
            for name in mentions(own):
                found.setdefault(name, []).append(each)
        return found


_WHOLE = nodes.Statement | nodes.Declaration
