"""Texts in the reader's language, from gettext PO catalogues. A missing one stays in English."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path

from reports.languages.contexts import general, is_answer, is_use
from reports.languages.tags import ENGLISH
from reports.output import console

CREDITS = "translator-credits"
LOCALES = Path(__file__).parent / "locales"
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_STOPS = tuple("。，；：？")  # noqa: RUF001

# A text's context, such as `zone`, and the text itself.
Key = tuple[str | None, str]
# A text's plural forms, and which of them a count takes.
Forms = tuple[tuple[str, ...], Callable[[int], int]]


def fill(template: str, values: Mapping[str, object]) -> str:
    """Not `str.format`, which would let a catalogue reach into the values."""

    def replacement(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]
        value = str(values.get(found[1].strip(), found[0]))
        # A translator cannot tell that a reason or a situation will be given its stop.
        is_stopped = template.startswith(_STOPS, found.end())
        return value.removesuffix(_STOPS[0]) if is_stopped else value

    return PLACEHOLDER.sub(replacement, template)


def placeholders(template: str) -> set[str]:
    return {found[1].strip() for found in PLACEHOLDER.finditer(template) if found[1]}


def _agreed(texts: Mapping[Key, Forms]) -> dict[Key, Forms | None]:
    """For a text asked for without its place: the translation that all its places give."""
    found: dict[Key, Forms | None] = {}
    for (context, text), own in texts.items():
        if (key := (general(context), text)) not in texts and not is_use(context):
            first = found.setdefault(key, own)
            found[key] = first if first and first[0] == own[0] else None
    return found


class Translator:
    """Call it with a text of ours. `missing` gathers the texts that fell back to English."""

    def __init__(
        self,
        tag: str = ENGLISH,
        texts: Mapping[Key, Forms] | None = None,
        notes: Callable[[set[Key]], Iterable[str]] = lambda asked: (),
        credit: str = "",
        built_in: Container[Key] = (),
    ) -> None:
        """`notes` tells of the catalogues' faults, given the texts that were asked for.

        `credit` says who made the translation. Texts that are `built_in` come with rulespec, and
        were not written for a game's questions.
        """
        self.tag, self.credit = tag, credit
        self.missing: set[Key] = set()
        self._asked: set[Key] = set()
        self._notes, self._built_in = notes, built_in
        self._texts = dict(texts or {})
        self._agreed = _agreed(self._texts)

    def __call__(self, text: str, /, **values: object) -> str:
        return fill(self.lookup(text), values)

    def used(self, use: str, text: str, /, **values: object) -> str:
        """A text of ours that is too short to translate without its `use`, which starts "as"."""
        return fill(self.lookup(text, use), values)

    def plural(self, one: str, many: str, count: int, /, **values: object) -> str:
        return fill(self.lookup(one, many=many, count=count), {"count": f"{count:,}", **values})

    def lookup(self, text: str, context: str | None = None, many: str = "", count: int = 1) -> str:
        """The translation as it stands, with its placeholders unfilled."""
        self._asked.add((context, text))
        if found := self._find(text, context):
            texts, rule = found
            return texts[min(rule(abs(count)), len(texts) - 1)]
        self.left_in_english(text, context)
        return many if many and count != 1 else text

    def has(self, text: str, context: str | None = None) -> bool:
        return self._find(text, context) is not None

    def _find(self, text: str, context: str | None) -> Forms | None:
        own, for_all = (context, text), (general(context), text)
        if is_answer(context) and for_all in self._built_in:
            return self._texts.get(own)
        return self._texts.get(own) or self._texts.get(for_all) or self._agreed.get(own)

    def learn(self, text: str, translation: str) -> None:
        """For a text that we put together, unless the catalogue has it."""
        self._texts.setdefault((None, text), ((translation,), lambda count: 0))

    def left_in_english(self, text: str, context: str | None = None) -> None:
        if text and not self.is_english:
            self.missing.add((context, text))

    def note_fallbacks(self) -> None:
        """Tells what was not translated, and which translations could not be used."""
        console.note(self._notes(self._asked))
        if count := len(self.missing):
            texts = "1 text has" if count == 1 else f"{count:,} texts have"
            advice = f"`rulespec translate GAME --lang {self.tag}` writes the catalogue to fill in"
            console.note([f"{texts} no {self.tag} translation, and fell back to English; {advice}"])

    @property
    def is_english(self) -> bool:
        return self.tag.partition("-")[0] == ENGLISH
