"""Texts in the reader's language, from gettext PO catalogues. A missing one stays in English."""

import re
from collections.abc import Iterator, Mapping
from gettext import c2py
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from reports import console
from rulespec import Spec
from rulespec.diagnostics import Span, error, suggest
from rulespec.syntax.files import read_text

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

ENGLISH = "en"
CREDITS = "translator-credits"
_SAME_LANGUAGE = {"zh-Hant": "zh-TW", "zh-Hant-TW": "zh-TW"}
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

    def __init__(self, tag: str = ENGLISH, catalogues: tuple["Catalog", ...] = ()) -> None:
        self.tag = tag
        self.missing: set[Key] = set()
        self._texts: dict[Key, tuple[tuple[str, ...], str]] = {
            (message.context, forms(message.id)[0]): (forms(message.string), each.plural_expr)
            for each in catalogues
            for message in translated(each)
        }
        self._plural_rules = {each.plural_expr: c2py(each.plural_expr) for each in catalogues}

    def __call__(self, text: str, /, **values: object) -> str:
        return fill(self.lookup(text), values)

    def plural(self, one: str, many: str, count: int, /, **values: object) -> str:
        return fill(self.lookup(one, many=many, count=count), {"count": f"{count:,}", **values})

    def lookup(self, text: str, context: str | None = None, many: str = "", count: int = 1) -> str:
        """The translation as it stands, with its placeholders unfilled."""
        if (context, text) in self._texts:
            texts, rule = self._texts[context, text]
            return texts[min(self._plural_rules[rule](count), len(texts) - 1)]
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
        if count := len(self.missing):
            texts = "1 text has" if count == 1 else f"{count:,} texts have"
            advice = f"`rulespec translate GAME --lang {self.tag}` writes the catalogue to fill in"
            console.note([f"{texts} no {self.tag} translation, and fell back to English; {advice}"])

    @property
    def is_english(self) -> bool:
        return self.tag.partition("-")[0] == ENGLISH


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (text or "",) if isinstance(text, str | None) else tuple(text)


def translated(catalogue: "Catalog") -> Iterator["Message"]:
    return (each for each in catalogue if each.id and not each.fuzzy and all(forms(each.string)))


def language_tag(given: str) -> str:
    """The usual spelling of a tag, such as `zh-TW` for `zh_tw`."""
    if given == ENGLISH:
        return given
    from babel import Locale, UnknownLocaleError
    from babel.core import parse_locale

    try:
        language, territory, script, *_ = parse_locale(given.replace("_", "-"), sep="-")
        tag = "-".join(filter(None, (language, script, territory)))
        tag = _SAME_LANGUAGE.get(tag, tag)
        Locale.parse(tag, sep="-")
    except (ValueError, UnknownLocaleError):
        shipped = [ENGLISH, *sorted(each.stem for each in LOCALES.glob("*.po"))]
        hint = suggest(given, shipped, otherwise="give a tag such as `zh-TW` or `de`")
        raise error("flag", Span(f"--lang {given}"), "this is not a language", hint) from None
    return tag


def catalogue_path(spec: Spec, tag: str) -> Path:
    """A game's catalogue lies beside its spec: `chess.de.po` for `chess.rules`."""
    return spec.path.with_suffix(f".{tag}.po")


def read_catalogue(path: Path) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    hint = "mend it in a PO editor, or write a new one with `rulespec translate`"
    try:
        catalogue = read_po(StringIO(read_text(path)), abort_invalid=True)
        c2py(catalogue.plural_expr)
    except (PoFileError, ValueError, LookupError, SyntaxError) as problem:
        line = problem.lineno + 1 if isinstance(problem, PoFileError) else 1
        cause = f"this is not a PO catalogue: {problem}"
        raise error("catalogue", Span(str(path), line, 1), cause, hint) from None
    for message in translated(catalogue):
        offered = set().union(*map(placeholders, forms(message.id)))
        if strays := sorted(set().union(*map(placeholders, forms(message.string))) - offered):
            cause = f"the translation has `{{{strays[0]}}}`, which the English text has not"
            hint = suggest(strays[0], sorted(offered), otherwise="leave the braces as they are")
            raise error("catalogue", Span(str(path), message.lineno or 1, 1), cause, hint)
    return catalogue


def translator(spec: Spec, language: str = ENGLISH) -> Translator:
    """`language` is a tag or a catalogue, which wins over the game's, as that does over ours."""
    given = [read_catalogue(Path(language))] if language.endswith(".po") else []
    if given and not given[0].locale_identifier:
        hint = 'add a line such as "Language: de\\n" to its header'
        raise error("catalogue", Span(language, 1, 1), "the catalogue names no language", hint)
    tag = language_tag(str(given[0].locale_identifier) if given else language)
    found = (each for each in (LOCALES / f"{tag}.po", catalogue_path(spec, tag)) if each.is_file())
    return Translator(tag, (*map(read_catalogue, found), *given))
