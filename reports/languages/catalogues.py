"""Writing the PO catalogue in which a translator fills in a game's texts."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment
from jinja2 import nodes as jinja
from polib import POEntry, POFile

from reports.languages.po_files import header, plural_forms
from reports.languages.tags import catalogues_in, is_same, reads_alike, serving
from reports.languages.translations import Translations, forms, key_of
from reports.languages.translator import CREDITS, LOCALES, Key, catalogue_path, catalogues_of
from reports.output import console
from reports.output.documents import save
from reports.stories.reveals import revealed_names
from reports.stories.words import is_coordinate, spaced, value_texts
from rulespec import InputError, Spec, ir
from rulespec.diagnostics import Span, error
from rulespec.ir.analysis import live_sites, play_code, walk
from rulespec.provenance import Notes
from rulespec.syntax import nodes

_TEXT_FIELDS = ("text", "question", "reason", "template")
_NOTE_FIELDS = ("source", "place", "wording", "answer", "assumed", "situation")


class Text(NamedTuple):
    """`many` is a plural form, and `remark` tells the translator what the text is."""

    context: str | None
    text: str
    many: str | None = None
    remark: str = ""


def own_texts() -> Iterator[Text]:
    """Those of rulespec itself, from its source."""
    yield Text(None, CREDITS, remark="a sentence for the foot of the page: who translated it")
    for name, texts in _calls():
        if texts and name in ("tr", "plural"):
            yield Text(None, texts[0], texts[1] if len(texts) > 1 else None)


def _calls() -> Iterator[tuple[str, list[str]]]:
    """Babel's own extractors pass over calls in f-strings, and methods in templates."""
    for path in sorted(LOCALES.parents[1].rglob("*.py")):
        calls = (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call))
        for call in sorted(calls, key=lambda each: (each.lineno, each.col_offset)):
            texts = [str(each.value) for each in call.args if isinstance(each, ast.Constant)]
            yield ast.unparse(call.func).rpartition(".")[2], texts
    for path in sorted(LOCALES.parents[1].rglob("*.html")):
        for found in Environment().parse(path.read_text("utf-8")).find_all(jinja.Call):
            name = getattr(found.node, "attr", None) or getattr(found.node, "name", "")
            yield str(name), [each.value for each in found.args if isinstance(each, jinja.Const)]


def game_texts(spec: Spec) -> Iterator[Text]:
    """Under every variant. A name without a label is translated as it is shown."""
    games = [spec.game()]
    for heading in spec.variants:
        with suppress(InputError):
            games.append(spec.game(heading.context))
    yield Text(None, games[0].title, remark="title")
    for game in games:
        yield from _names(game)
        yield from (Text(None, each, remark="revealed") for each in revealed_names(game))
        yield from (Text(None, each.reason, remark="assumed") for each in game.assumptions)
    for declared in spec.declarations:
        yield from _written(declared, getattr(declared, "keyword", ""))


def _written(part: object, within: str) -> Iterator[Text]:
    if isinstance(part, Notes):
        texts = ((field, getattr(part, field)) for field in _NOTE_FIELDS)
        yield from (Text(None, text, remark=field) for field, text in texts if text)
    elif isinstance(part, tuple | list):
        yield from (text for each in part for text in _written(each, within))
    elif is_dataclass(part) and not isinstance(part, Span):
        if isinstance(part, nodes.Case):
            # With an empty answer it is a test, which readers never see.
            shown = (Text(None, part.question, remark="case"), *_written(part.notes, within))
            yield from shown if part.notes.answer != "" else ()
            return
        if isinstance(part, nodes.Glyph):
            yield from [Text(None, part.legend, remark="on a board")] if part.legend else ()
            return
        for field, value in vars(part).items():
            if isinstance(value, str) and value and field in _TEXT_FIELDS:
                yield Text(None, value, remark=_REMARKS.get(field, within))
            else:
                yield from _written(value, within)


_REMARKS = {"reason": "reason", "template": "narration"}


def _names(game: ir.Game) -> Iterator[Text]:
    in_play = (game.sites[number] for number in live_sites(game))
    named = [
        *(("zone", each.name) for each in game.zones if not each.internal),
        *(("var", each.name) for each in game.variables if not each.internal),
        *(("phase", each.name) for each in game.phases),
        *((site.kind, site.name) for site in in_play if site.kind == "rule"),
        *(("action", action.name) for phase in game.phases for action in phase.actions),
        *(("option", each.name) for each in game.options),
        *(("check", check.subject) for check in game.checks if check.subject),
        *(key for key in game.labels if key[0] in ("key", "rule")),
    ]
    for kind, name in named:
        texts = game.labels.get((kind, name), [spaced(name)])
        yield from (Text(kind, text, remark=f"{kind} {name}") for text in texts if text)
    for family in _families(game):
        for label in family.labels:
            if texts := value_texts(game, family, label):
                yield Text("value", texts[0], texts[1] if len(texts) > 1 else None, family.name)
            elif not is_coordinate(label):
                yield Text("value", spaced(label), remark=family.name)


def _families(game: ir.Game) -> list[ir.Family]:
    found = [
        game.seats,
        *(each.family for each in game.supplies),
        *(each.type.family for each in game.variables),
        *(index.family for each in (*game.zones, *game.variables) for index in each.indices),
        *(p.type.family for f in game.phases for action in f.actions for p in action.parameters),
        *(each.family for each in walk(play_code(game)) if isinstance(each, ir.Scalar)),
        *(table.family for board in game.boards for table in board.attributes.values()),
    ]
    return [each for each in dict.fromkeys(found) if each not in (ir.TRUTH, game.phase_names)]


def write_catalogue(spec: Spec | None, tag: str, path: Path) -> tuple[int, int]:
    """Keeps what is translated already. Gives how many texts are left to do, and of how many.

    Our own texts are included unless we ship them in that language. With no `spec`, only they are.
    """
    if path.suffix not in (".po", ".pot"):
        raise error(
            "flag", Span(f"-o {path}"), "a catalogue is a `.po` file", "end the name in .po"
        )
    ours = serving(tag, catalogues_in(LOCALES)) if spec else ()
    done = {key for each in ours for key in Translations(each, tag).texts}
    own = (each for each in own_texts() if (each.context, each.text) not in done)
    texts = [*(game_texts(spec) if spec else ()), *own]
    earlier = next(
        (each for each in (path, spec and home(spec, tag)) if each and each.exists()), None
    )
    title = spec.game().title if spec else "rulespec"
    catalogue = (
        _earlier(earlier, tag, is_replaced=earlier == path) if earlier else _blank(title, tag)
    )
    _complete_header(catalogue, tag)
    # A translator may have bettered one of our texts that ship.
    present = {key_of(each) for each in catalogue if any(forms(each)) and not each.obsolete}
    texts += (each for each in own_texts() if each[:2] in done & present) if done & present else ()
    _update(catalogue, texts, plural_forms(catalogue, tag)[0])
    save(path, str(catalogue))
    written = Translations(path, tag)
    console.note(written.notes())
    total = sum(not each.obsolete for each in catalogue)
    return total - len(written.texts), total


def home(spec: Spec, tag: str) -> Path:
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


def _update(catalogue: POFile, texts: Iterable[Text], form_count: int) -> None:
    """A translation whose text has gone is kept as obsolete, and returns when the text does."""
    entries = _without_duplicates(catalogue)
    wanted: dict[Key, list[Text]] = {}
    for each in texts:
        wanted.setdefault((each.context, each.text), []).append(each)
    catalogue.clear()
    for (context, text), uses in wanted.items():
        entry = entries.pop((context, text), None) or POEntry(msgctxt=context, msgid=text)
        entry.obsolete = False
        entry.comment = "\n".join(dict.fromkeys(each.remark for each in uses if each.remark))
        _set_plural(entry, next((each.many for each in uses if each.many), ""), form_count)
        catalogue.append(entry)
    for entry in entries.values():
        entry.obsolete = True
        catalogue.extend([entry] if any(forms(entry)) or entry.tcomment else [])


def _without_duplicates(catalogue: POFile) -> dict[Key, POEntry]:
    """gettext refuses two entries for one text, so the others become comments on the best."""
    entries: dict[Key, POEntry] = {}
    ranked = sorted(catalogue, key=lambda e: (not any(forms(e)), bool(e.obsolete), e.fuzzy))
    for entry in (each for each in ranked if each.msgid):
        best = entries.setdefault(key_of(entry), entry)
        if best is not entry:
            _remark(best, [entry.tcomment, *_set_aside(forms(entry), forms(best))])
    return entries


def _set_plural(entry: POEntry, many: str, form_count: int) -> None:
    old, count = forms(entry), form_count if many else 1
    new = (*old, *[""] * count)[:count]
    if many != entry.msgid_plural and any(old) and not entry.fuzzy:
        entry.flags.append("fuzzy")
    _remark(entry, _set_aside(old, new))
    entry.msgid_plural = many
    entry.msgstr, entry.msgstr_plural = ("", dict(enumerate(new))) if many else (new[0], {})


def _set_aside(texts: Iterable[str], kept: tuple[str, ...]) -> list[str]:
    return [f"Also translated as: {each}" for each in texts if each and each not in kept]


def _remark(entry: POEntry, remarks: Iterable[str]) -> None:
    entry.tcomment = "\n".join(dict.fromkeys(filter(None, [entry.tcomment, *remarks])))
