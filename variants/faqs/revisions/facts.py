"""The facts under each answer, as digests. No seed, language, line or comment is in them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import get_args

from rulespec import Configuration, InputError, Spec, ir, patches
from rulespec.provenance import Notes, Subject
from rulespec.syntax import nodes
from variants.faqs.entries import Entry
from variants.faqs.ids import digest, joined, topic_id, worded
from variants.faqs.raised.subjects import Raised, plain
from variants.faqs.revisions.outcomes import Outcome, outcome
from variants.faqs.revisions.outlines import STANDING, Outline, code_text, mentions
from variants.faqs.topics import Kind, Topic, declared_topics

# The author's `words`; the `result` that a case asserts, or that rulespec derived; a case's other
# `effects`; and the `rules` that decide it.
Digests = dict[str, str]
_LENGTH = 6
_OF_THE_END = ("tie", "loss", "winner")


def digests(**texts: object) -> Digests:
    tidy = {name: " ".join(str(text or "").split()) for name, text in texts.items()}
    return {name: digest(text, _LENGTH) for name, text in tidy.items() if text}


class Facts:
    """Under the rules of `configuration`, and for the fewest players that each answer allows."""

    def __init__(self, spec: Spec, configuration: Configuration) -> None:
        self.spec, self.outline = spec, Outline(spec, configuration)
        self._declarations = self.outline.patched.declarations
        self.cases = {
            joined("case", each.name): each
            for each in self._declarations
            if isinstance(each, nodes.Case) and each.notes.answer != ""
        }
        self.of_id = cache(self._of_id)

    def of(self, name: str, entry: Entry) -> Digests:
        result = plain(entry.subject) if isinstance(entry.subject, Raised) else ""
        return (self.of_id(name) or {}) | digests(result=result)

    def may_raise(self, name: str) -> bool:
        """Whether the spec could give this id, with another seed or under some variant."""
        kind, parts = _split(name)
        if name in self.written:
            return True
        is_named = all(each.isdigit() or each in self._names for each in parts)
        return kind in _unwritten_kinds() and (is_named or kind == "check")

    @cached_property
    def written(self) -> set[str]:
        """The ids of what the author asks, under any variant."""
        found = set()
        for each in nodes.walk([*self.spec.declarations, *self._declarations]):
            notes = [n for n in vars(each).values() if isinstance(n, Notes)]
            found |= {joined("situation", worded(n.situation)) for n in notes if n.situation}
            is_asked = getattr(each, "keyword", "") in ("case", "edge", "ambiguity", "ruling")
            if is_asked and isinstance(each, nodes.Declaration):
                is_test = each.keyword == "case" and each.notes.answer == ""
                found |= set() if is_test else {joined(each.keyword, each.name)}
        return found

    @cached_property
    def whole(self) -> str:
        """One digest of all the rules, and of which questions the author asks."""
        outline = self.outline
        parts = sorted(map(code_text, outline.rules)), outline.data, sorted(outline.values.items())
        return digest(str((parts, sorted(self.written))), _LENGTH)

    def outcome(self, case: nodes.Case) -> Outcome | None:
        """It may be another spec's. None if it needs what these rules lack."""
        configuration = replace(self.outline.configuration, players=case.context.players)
        with suppress(InputError):
            return outcome(*self.spec.borrowed(case, configuration))
        return None

    def _of_id(self, name: str) -> Digests | None:
        """None if these rules have no such question."""
        name, game = name.partition("--")[0], self.outline.game
        kind, parts = _split(name)
        if case := self.cases.get(name):
            return self._of_case(case)
        for each in game.ambiguities:
            if name == joined("ambiguity", each.name):
                reading = each.readings[each.chosen]
                words = each.question, reading.text, [n.answer for n in each.rulings if n.answer]
                rules = self.outline.text(self.outline.uses(each.name), is_deep=False)
                return digests(words=words, result=reading.name, rules=rules)
        if kind == "ruling":
            own = (n for n in patches.rulings(self._declarations) if joined(kind, n.name) == name)
            return digests(words=[(each.question, each.answer) for each in own]) or None
        if kind in ("case", "ambiguity"):
            return None
        if found := self._topics.get(name):
            return self._of_topic(*found)
        if kind == "check":
            known = [n for n in game.knowns if joined(kind, n.check.kind, n.check.subject) == name]
            return digests(words=[each.reason for each in known])
        return self._of_names(kind, parts) if kind in _unwritten_kinds() else None

    def _of_case(self, case: nodes.Case) -> Digests:
        found, last = self.outcome(case), [n for n in case.script if isinstance(n, nodes.Attempt)]
        tried = [n for each in last[-1:] for n in self.outline.named.get(each.action.name, ())]
        script = code_text((case.given, case.script))
        return digests(
            words=(case.question, case.notes.answer),
            result=(script, found and found.holds),
            effects=found and sorted(found.effects.items()),
            rules=self.outline.text(self._subjects(case.notes.about) or tried, is_deep=False),
        )

    def _subjects(self, about: Sequence[Subject]) -> list[nodes.Node]:
        outline, found = self.outline, list[nodes.Node]()
        for each in about:
            named = outline.named.get(each.name or each.kind, ())
            found += (n for n in named if n.keyword == each.kind)
            found += outline.uses(each.name) if each.kind == "ambiguity" else ()
        return found

    @cached_property
    def _topics(self) -> dict[str, tuple[ir.Game, Topic]]:
        found: dict[str, tuple[ir.Game, Topic]] = {}
        configuration = self.outline.configuration
        for players in self.spec.player_counts(configuration):
            with suppress(InputError):
                game = self.spec.game(replace(configuration, players=players))
                for each in (each for each in declared_topics(game) if each.is_worded):
                    found.setdefault(topic_id(each), (game, each))
        return found

    def _of_topic(self, game: ir.Game, topic: Topic) -> Digests:
        notes = topic.notes
        words = topic.text or worded(notes.situation or ""), notes.answer or notes.source
        code = [*self._code(game, topic), *self._subjects(notes.about)]
        return digests(words=words, rules=self.outline.text(code))

    def _code(self, game: ir.Game, topic: Topic) -> Iterator[nodes.Node]:
        outline = self.outline
        if topic.kind == "edge":
            yield from self._of_edge(topic)
        elif topic.kind == "site" and game.sites[min(topic.sites)].kind == "branch":
            for each in (n for n in outline.statements if isinstance(n, nodes.If)):
                for block in (n for n in (each.then, each.otherwise) if n):
                    yield from (each.condition, *block) if block[0].span == topic.span else ()
        else:
            here = (topic.span.file, topic.span.line)
            on_line = (n for n in outline.statements if (n.span.file, n.span.line) == here)
            yield from (each for each in on_line if isinstance(each, nodes.Declaration))

    def _of_edge(self, topic: Topic) -> Iterator[nodes.Node]:
        """The blocks that mark it; or its condition, and the rules of what that reads."""
        outline = self.outline
        for each in outline.statements:
            for block in (n for n in vars(each).values() if isinstance(n, tuple)):
                if any(isinstance(n, nodes.Mark) and n.edge.name == topic.name for n in block):
                    yield from [each.condition] if isinstance(each, nodes.If) else ()
                    yield from block
        for each in self._declarations:
            is_it = (each.keyword, each.name) == ("edge", topic.name)
            if is_it and isinstance(each, nodes.Question) and each.value:
                yield each.value
                stored = {n.name for n in outline.game.storages} & outline.reach([each.value])
                uses = [] if topic.notes.about else [outline.uses(n) for n in sorted(stored)]
                yield from min(uses, key=len, default=[])

    @cached_property
    def _names(self) -> dict[str, str]:
        """By how an id spells them."""
        outline, game = self.outline, self.outline.game
        names = {*outline.named, *outline.values, *mentions(outline.rules)}
        names |= {*game.phase_names.labels, *(n for each in outline.data for n in each[:2])}
        names |= {each.name for each in self.spec.variants}
        return {joined(n): n for each in names for n in (each, *each.split("."))}

    def _of_names(self, kind: str, parts: Sequence[str]) -> Digests:
        """Each declared name brings its own rules, and each kind of piece its data too."""
        outline, names, rest = self.outline, list[str](), list(parts)
        while rest:
            size = 2 if "-".join(rest[:2]) in self._names else 1
            names += filter(None, [self._names.get("-".join(rest[:size]))])
            rest = rest[size:]
        code = [
            each
            for name, found in sorted(outline.named.items())
            for each in found
            if (name in names or name.partition(".")[0] in names)
            and not isinstance(each, nodes.Family)
        ]
        code += (n for n in outline.rules if isinstance(n, STANDING) and kind in _OF_THE_END)
        data = [each for each in outline.data if each[0] in names]
        return digests(rules=(names, data, outline.text(code)))


def _split(name: str) -> tuple[str, list[str]]:
    """An id's kind, which may have a hyphen of its own, and its names."""
    kinds = (each for each in _unwritten_kinds() if f"{name}-".startswith(f"{each}-"))
    kind = max(kinds, key=len, default=name.partition("-")[0])
    return kind, name.removeprefix(kind).split("-")[1:]


def _unwritten_kinds() -> set[str]:
    """Of the questions that only play or analysis turns up."""
    kinds, waiting = {"check", *get_args(Kind)} - {"edge"}, Raised.__subclasses__()
    while waiting:
        kinds.add(getattr(each := waiting.pop(), "kind", ""))
        waiting += each.__subclasses__()
    return kinds
