"""Texts in the reader's language, from gettext PO catalogues. A missing one stays in English."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reports.languages.tags import ENGLISH, catalogues_in, reads_alike, serving, usual_tag
from reports.output import console
from rulespec import Spec
from rulespec.catalogue import shipped
from rulespec.diagnostics import Span, error, suggest

if TYPE_CHECKING:
    from reports.languages.translations import Translations

CREDITS = "translator-credits"
LOCALES = Path(__file__).parent / "locales"
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")

# A text's context, such as `zone`, and the text itself.
Key = tuple[str | None, str]


def fill(template: str, values: Mapping[str, object]) -> str:
    """Not `str.format`, which would let a catalogue reach into the values."""

    def replacement(found: re.Match[str]) -> str:
        return found[0][0] if found[1] is None else str(values.get(found[1].strip(), found[0]))

    return PLACEHOLDER.sub(replacement, template)


def placeholders(template: str) -> set[str]:
    return {found[1].strip() for found in PLACEHOLDER.finditer(template) if found[1]}


class Translator:
    """Call it with a text of ours. `missing` gathers the texts that fell back to English."""

    def __init__(
        self,
        tag: str = ENGLISH,
        catalogues: Sequence["Translations"] = (),
        notes: Callable[[set[Key]], Iterable[str]] = lambda asked: (),
    ) -> None:
        """`notes` tells of the catalogues' faults, given the texts that were asked for."""
        self.tag = tag
        self.missing: set[Key] = set()
        self._asked: set[Key] = set()
        self._notes = notes
        self._texts = {
            key: (texts, each.plural_rule)
            for each in catalogues
            for key, texts in each.texts.items()
        }

    def __call__(self, text: str, /, **values: object) -> str:
        return fill(self.lookup(text), values)

    def plural(self, one: str, many: str, count: int, /, **values: object) -> str:
        return fill(self.lookup(one, many=many, count=count), {"count": f"{count:,}", **values})

    def lookup(self, text: str, context: str | None = None, many: str = "", count: int = 1) -> str:
        """The translation as it stands, with its placeholders unfilled."""
        self._asked.add((context, text))
        if (context, text) in self._texts:
            texts, rule = self._texts[context, text]
            return texts[min(rule(abs(count)), len(texts) - 1)]
        self.left_in_english(text, context)
        return many if many and count != 1 else text

    def left_in_english(self, text: str, context: str | None = None) -> None:
        if text and not self.is_english:
            self.missing.add((context, text))

    @property
    def credit(self) -> str:
        """Who made the translation, as its catalogue says."""
        return self._texts[None, CREDITS][0][0] if (None, CREDITS) in self._texts else ""

    def admit_fallbacks(self) -> None:
        """Tells what was not translated, and which translations could not be used."""
        console.note(self._notes(self._asked))
        if count := len(self.missing):
            texts = "1 text has" if count == 1 else f"{count:,} texts have"
            advice = f"`rulespec translate GAME --lang {self.tag}` writes the catalogue to fill in"
            console.note([f"{texts} no {self.tag} translation, and fell back to English; {advice}"])

    @property
    def is_english(self) -> bool:
        return self.tag.partition("-")[0] == ENGLISH


def language_tag(given: str) -> str:
    if tag := usual_tag(given):
        return tag
    ours = [ENGLISH, *sorted(each.stem for each in LOCALES.glob("*.po"))]
    hint = suggest(given, ours, otherwise="give a tag such as `zh-TW` or `de`, or a `.po` file")
    raise error("flag", Span(f"--lang {given}"), "this is not a language", hint)


def catalogue_path(spec: Spec, tag: str) -> Path:
    """A game's catalogue lies beside its spec: `chess.de.po` for `chess.rules`."""
    return spec.path.with_suffix(f".{tag}.po")


def catalogues_of(spec: Spec) -> dict[Path, str | None]:
    return catalogues_in(spec.path.parent, f"{spec.path.stem}.")


def translator(spec: Spec, language: str = ENGLISH) -> Translator:
    """`language` is a tag or a catalogue, which wins over the game's, as that does over ours."""
    if language == ENGLISH and not any(spec.path.parent.glob("*.en*.po")):
        return Translator()
    from reports.languages.translations import Translations

    given = [Path(language)] if language.lower().endswith(".po") else []
    tag = _language_of(given[0]) if given else language_tag(language)
    ours, games = serving(tag, catalogues_in(LOCALES)), serving(tag, catalogues_of(spec))
    unnamed = (each for each in (*ours, *games) if not (given and each.samefile(given[0])))
    found = [Translations(each, tag) for each in (*unnamed, *given)]
    packaged = [*ours, *(games if spec.name in shipped() else ())]
    users = [each for each in found if each.path not in packaged]
    if not (games or given or reads_alike(tag, ENGLISH)):
        return Translator(tag, found, lambda asked: [_absence(spec, tag)])
    return Translator(tag, found, partial(_notes, spec, tag, users))


def _language_of(path: Path) -> str:
    from reports.languages.po_files import language_of, read_po

    if tag := language_of(read_po(path)):
        return tag
    hint = 'add a line such as "Language: de\\n" to its header'
    raise error("catalogue", Span(str(path), 1, 1), "the catalogue names no language", hint)


def _absence(spec: Spec, tag: str) -> str:
    near = [*catalogues_of(spec), *serving(tag, catalogues_in(spec.path.parent))]
    others = f"; to use {' or '.join(map(str, near))}, give it to --lang" if near else ""
    return f"there is no catalogue {catalogue_path(spec, tag)}{others}"


def _notes(
    spec: Spec, tag: str, catalogues: Sequence["Translations"], asked: set[Key]
) -> Iterator[str]:
    if not catalogues:
        return
    from reports.languages.catalogues import game_texts, own_texts

    known = asked | {(each.context, each.text) for each in (*game_texts(spec), *own_texts())}
    for each in catalogues:
        if each.language and not reads_alike(each.language, tag):
            yield f"{each.path} is used for {tag}, though its header says {each.language}"
        yield from each.notes([key for key in each.texts if key not in known])
