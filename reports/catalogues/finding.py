"""Finding the catalogues for a game and a language."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reports.languages.contexts import general
from reports.languages.tags import ENGLISH, catalogues_in, reads_alike, serving, usual_tag
from reports.languages.translator import CREDITS, LOCALES, Key, Translator
from rulespec import Spec
from rulespec.catalogue import shipped
from rulespec.diagnostics import Span, error, suggest

if TYPE_CHECKING:
    from reports.languages.translations import Translations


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
    givers = _givers(found)
    texts = {key: (each.texts[key], each.plural_rule) for key, each in givers.items()}
    used = {each.path for key, each in givers.items() if key != (None, CREDITS)}
    used |= {each.path for each in users}
    credits = [each.credit for each in found if each.credit and each.path in used]
    # A shipped game's credit speaks for our own texts too.
    credit = " ".join(dict.fromkeys(credits[::-1] if users else credits[-1:]))
    built_in = {key for key, each in givers.items() if each.path in ours}
    if not (games or given or reads_alike(tag, ENGLISH)):
        return Translator(tag, texts, lambda asked: [_absence(spec, tag)], credit, built_in)
    return Translator(tag, texts, partial(_notes, spec, tag, users), credit, built_in)


def _givers(catalogues: Sequence["Translations"]) -> dict[Key, "Translations"]:
    """The last that has each text, be it for that place or for all."""
    givers: dict[Key, Translations] = {}
    for each in catalogues:
        kept = {key: by for key, by in givers.items() if _for_all(key) not in each.texts}
        givers = kept | dict.fromkeys(each.texts, each)
    return givers


def _for_all(key: Key) -> Key:
    return general(key[0]), key[1]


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
    from reports.catalogues.counting import counting_texts
    from reports.catalogues.texts import game_texts, own_texts

    texts = [*game_texts(spec), *counting_texts(spec), *own_texts()]
    texts += [each.member for each in texts if each.member]
    known = asked | {(each.context, each.text) for each in texts}
    known |= set(map(_for_all, known))
    for each in catalogues:
        if each.language and not reads_alike(each.language, tag):
            yield f"{each.path} is used for {tag}, though its header says {each.language}"
        yield from each.notes([key for key in each.texts if key not in known])
