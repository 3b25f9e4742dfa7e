"""Writing the PO catalogue in which a translator fills in a game's texts."""

from pathlib import Path
from shlex import quote

from polib import POFile

from reports.catalogues.counting import counting_texts
from reports.catalogues.finding import catalogue_path, catalogues_of, language_tag
from reports.catalogues.merging import merge
from reports.catalogues.texts import Text, game_texts, own_texts
from reports.languages.contexts import general
from reports.languages.po_files import header, plural_forms
from reports.languages.tags import catalogues_in, is_same, reads_alike, serving
from reports.languages.translations import Translations, forms, key_of
from reports.languages.translator import CREDITS, LOCALES
from reports.output import console
from reports.output.documents import save
from rulespec import Spec, load
from rulespec.catalogue import shipped
from rulespec.diagnostics import Span, error


def translate(game: str, lang: str, file: Path | None) -> None:
    """Keeps what is translated already.

    A shipped game's folder is not the user's, so its catalogue goes in the current one.
    """
    spec, tag = load(game), language_tag(lang)
    usual = usual_path(spec, tag)
    file = file or (Path(usual.name) if spec.name in shipped() else usual)
    if file.suffix not in (".po", ".pot"):
        hint = "end the name in .po"
        raise error("flag", Span(f"-o {file}"), "a catalogue is a `.po` file", hint)
    if earlier := next(filter(Path.exists, (file, usual)), None):
        catalogue = _earlier(earlier, tag, is_replaced=earlier == file)
    else:
        catalogue = _blank(spec.game().title, tag)
    _complete_header(catalogue, tag)
    merge(catalogue, _texts(spec, tag, catalogue), plural_forms(catalogue, tag)[0])
    save(file, str(catalogue))
    written, total = Translations(file, tag), sum(not each.obsolete for each in catalogue)
    console.note(written.notes())
    left = total - len(written.texts)
    console.say(f"Wrote {file}, with {total:,} texts; still to translate: {left:,}.")
    if fuzzy := sum(each.fuzzy and not each.obsolete for each in catalogue):
        console.say(f"Of those, marked fuzzy, with an earlier translation to check: {fuzzy:,}.")
    if file.resolve() != usual.resolve():
        console.say(f"To use it, add: --lang {quote(str(file))}")


def _texts(spec: Spec, tag: str, catalogue: POFile) -> list[Text]:
    """Of our own that ship in that language, only those that a translator has bettered."""
    ours = serving(tag, catalogues_in(LOCALES))
    done = {key for each in ours for key in Translations(each, tag).texts}
    present = {key_of(each) for each in catalogue if any(forms(each)) and not each.obsolete}
    own = (
        each
        for each in own_texts()
        if each.text != CREDITS
        and (each[:2] not in done or {each[:2], (general(each.context), each.text)} & present)
    )
    # The languages that have measure words are among those with no plural.
    counting = counting_texts(spec) if plural_forms(catalogue, tag)[0] == 1 else ()
    return [*game_texts(spec), *counting, *sorted(own, key=lambda each: each[:2] in done)]


def usual_path(spec: Spec, tag: str) -> Path:
    """Where the game's catalogue for `tag` is, under any spelling of it, or else would be."""
    same = {path: own for path, own in catalogues_of(spec).items() if own and is_same(own, tag)}
    return [catalogue_path(spec, tag), *serving(tag, dict(same))][-1]


def _earlier(path: Path, tag: str, *, is_replaced: bool) -> POFile:
    found = Translations(path, tag)
    if found.language and not reads_alike(found.language, tag):
        cause = f"this is a catalogue for {found.language}, and not for {tag}"
        raise error("catalogue", Span(str(path)), cause, "name another file with -o")
    for guess in found.guesses:
        # If the guess is wrong, only the old bytes hold the translations.
        kept = path.with_name(f"{path.name}~") if is_replaced else path
        if is_replaced:
            save(kept, path.read_bytes())
        console.note([f"{guess.span}: {guess.cause}; if that is wrong, the original is {kept}"])
    return found.catalogue


def _blank(title: str, tag: str) -> POFile:
    catalogue = POFile(wrapwidth=100)
    catalogue.header = f"{title}, in {tag}."
    catalogue.metadata = {"Project-Id-Version": f"{title} 1"}
    return catalogue


def _complete_header(catalogue: POFile, tag: str) -> None:
    count, formula = plural_forms(catalogue, tag)
    ours = {
        "Language": header(catalogue, "Language") or tag.replace("-", "_"),
        "Plural-Forms": f"nplurals={count}; plural={formula};",
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=utf-8",
        "Content-Transfer-Encoding": "8bit",
    }
    replaced = set(map(str.lower, ours))
    kept = {key: text for key, text in catalogue.metadata.items() if key.lower() not in replaced}
    catalogue.metadata = kept | ours
