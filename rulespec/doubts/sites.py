"""The lines of the rules in which a doubt can stand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rulespec.configuration import Configuration
from rulespec.diagnostics import Span
from rulespec.doubts.questions import RESULT, Phrase
from rulespec.doubts.sentences import Cues, Sentences
from rulespec.doubts.writing import Writer
from rulespec.lint.reach import names_in
from rulespec.slips.generator import slips_of
from rulespec.slips.rules import Rules
from rulespec.spec import Spec
from rulespec.syntax import nodes


@dataclass(frozen=True)
class Doubt:
    """`topic` is one of the `QUESTIONS`. `change` says what `write` does, in the spec's words.

    It `is_cued` if its `sentence` has a word that leaves it open.
    """

    topic: str
    name: str
    span: Span
    change: str
    write: Callable[[Writer], None]
    blanks: dict[str, Phrase] = field(default_factory=dict)
    sentence: Cues | None = None
    is_cued: bool = False


class Sites:
    """`lines` has each statement that play runs, and each value that it reads, with its owner."""

    def __init__(self, spec: Spec, configuration: Configuration, sentences: Sentences) -> None:
        self.rules, self.sentences = Rules(spec, configuration), sentences
        self.game, declared = self.rules.games[0], self.rules.declarations
        self.slips = slips_of(spec, configuration)
        self.ranking = next((n for n in declared if isinstance(n, nodes.Ranking)), None)
        self.lines: list[tuple[nodes.Declaration, nodes.Statement | nodes.Expr]] = []
        played = {id(each.owner) for each in self.slips if each.is_switchable}
        for each in nodes.with_actions(declared):
            if isinstance(each, nodes.Define) and id(each) in played:
                self.lines.append((each, each.value))
            elif isinstance(each, nodes.Ranking):
                self.lines += ((each, key.value) for key in each.keys)
            elif isinstance(each, nodes.Rule | nodes.Phase) and each.span in self.rules.live:
                self.lines += ((each, line) for line in self._statements(each.body))

    def _statements(self, block: nodes.Block) -> Iterator[nodes.Statement]:
        for each in self.rules.effective(block):
            yield each
            if isinstance(each, nodes.If):
                yield from (n for b in self.rules.branches(each) for n in self._statements(b))
            elif isinstance(each, nodes.For | nodes.While):
                yield from self._statements(each.body)

    def values(self) -> Iterator[tuple[nodes.Declaration, nodes.Node, nodes.Node]]:
        """Each part of each line's own expressions, after its owner and its line."""
        for owner, line in self.lines:
            own = [n for n in nodes.children(line) if isinstance(n, nodes.Expr | nodes.Clause)]
            roots = [line] if isinstance(line, nodes.Expr) else own
            yield from ((owner, line, each) for each in nodes.walk(roots))

    def is_declared(self, *parts: nodes.Node) -> bool:
        """Whether an ambiguity is read there already, or chooses whether play goes there."""
        return self._reads(*parts) or any(id(each) in self._chosen for each in parts)

    def _reads(self, *parts: nodes.Node) -> bool:
        return bool(names_in(nodes.walk(parts)) & self.rules.ambiguities)

    @cached_property
    def _chosen(self) -> set[int]:
        parts = nodes.walk(self.rules.declarations)
        tests = (each for each in parts if isinstance(each, nodes.If | nodes.Conditional))
        return set(map(id, nodes.walk([n for n in tests if self._reads(n.condition)])))

    def defined(self, node: nodes.Expr) -> nodes.Define | None:
        name = node.callee if isinstance(node, nodes.Call) else node
        found = self.rules.defines.get(name.name, ()) if isinstance(name, nodes.Name) else ()
        return found[0] if len(found) == 1 else None

    def number(self, node: nodes.Expr) -> int | None:
        """As it is written there, or in the option that it names."""
        options = (n for n in self.rules.declarations if isinstance(n, nodes.Variable))
        values = {each.name: each.value for each in options if each.keyword == "option"}
        found = values.get(node.name) if isinstance(node, nodes.Name) else node
        return found.value if isinstance(found, nodes.Number) else None

    def called(self, kind: str, name: str) -> Phrase:
        """As stories call it."""
        if kind == "ranking":
            return Phrase(RESULT)
        label, *_ = self.game.labels.get((kind, name), ("",))
        plain = name.replace("_", " ").replace(".", " ").strip()
        return Phrase(label or plain, "code" if kind == "define" else kind)

    def sentence(self, spans: Sequence[Span], *cues: str) -> tuple[Cues | None, bool]:
        """The one with such a cue, if there is one; and whether there is."""
        found = [each for span in spans for each in self.sentences.behind(span)]
        cued = next((each for each in found if each.doubts & {*cues}), None)
        return cued or next(iter(found), None), bool(cued)
