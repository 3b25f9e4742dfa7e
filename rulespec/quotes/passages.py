"""A sentence of a rulebook, with what a spec says of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from rulespec.diagnostics import Span
from rulespec.provenance import Quote

if TYPE_CHECKING:
    from rulespec.rulebooks.sentences import Sentence

_ROLES = {"case": "case", "ambiguity": "question", "edge": "question", "ruling": "question"}


def role(quote: Quote) -> str:
    """Whether it stands in a `rule`, a `case` or a `question`."""
    return next((_ROLES[each.kind] for each in quote.parts if each.kind in _ROLES), "rule")


@dataclass(eq=False)
class Passage:
    """`quotes` are of this very sentence, and its `partners` say it in the other languages.

    `tested_by` names the cases that are `about` what quotes it. `mark` is why it is no rule.
    """

    file: str
    lang: str
    sentence: Sentence
    heading: str
    quotes: list[Quote] = field(default_factory=list)
    tested_by: list[str] = field(default_factory=list)
    mark: str | None = None
    partners: list[Passage] = field(default_factory=list, repr=False)

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def line(self) -> int:
        return self.sentence.line

    def _quotes(self, wanted: str) -> list[Quote]:
        found = (quote for each in (self, *self.partners) for quote in each.quotes)
        return [each for each in dict.fromkeys(found) if role(each) == wanted]

    @property
    def rules(self) -> list[Quote]:
        """Where it is encoded, in whichever language it is quoted."""
        return self._quotes("rule")

    @property
    def questions(self) -> list[Quote]:
        return self._quotes("question")

    @property
    def cases(self) -> list[str]:
        own = (n.name for each in self._quotes("case") for n in each.parts if n.kind == "case")
        about = (name for each in (self, *self.partners) for name in each.tested_by)
        return list(dict.fromkeys([*own, *about]))

    @property
    def status(self) -> Literal["tested", "untested", "no_rule", "to_do"]:
        if self.rules:
            return "tested" if self.cases else "untested"
        is_marked = any(each.mark is not None for each in (self, *self.partners))
        return "no_rule" if is_marked else "to_do"


@dataclass(frozen=True)
class Miss:
    """A quote that is in no sentence, with the nearest; or in several, with those."""

    text: str
    span: Span
    near: tuple[Passage, ...]
