"""Writing a FAQ, errata, a report or a query sheet where it was asked for."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from shlex import quote

from reports.catalogues.finding import catalogues_of, translator
from reports.faqs import editing, reviews
from reports.faqs.documents import editors_document, editors_json
from reports.faqs.editions import Edition
from reports.faqs.errata import Sheet, errata_document, errata_json, errata_notices
from reports.faqs.layouts import Document, as_markdown
from reports.faqs.players import players_document, players_json
from reports.html.pages import document_page, faq_page, queries_page, report_page
from reports.languages.tags import ENGLISH, reads_alike, serving, usual_tag
from reports.languages.translator import Translator
from reports.output import console
from reports.output.documents import Json, json_text, save
from reports.output.printing import Output
from reports.queries.sheets import sheet_of
from reports.queries.workbooks import workbook
from reports.summaries.lapses import lapse_lines
from rulespec import Spec, load
from rulespec.catalogue import shipped
from rulespec.diagnostics import Span, error
from rulespec.plurals import counted
from variants import Ambiguities, Errata, Faq
from variants.faqs.edits import Edits, edits_path, read_edits
from variants.report import GameReport

FORMATS = (".md", ".html", ".docx")
EDITIONS = ("editors", "players")
_SPELLINGS = {".markdown": ".md", ".htm": ".html"}


def _format(file: Path | None, formats: tuple[str, ...]) -> str:
    suffix = file.suffix.lower() if file else formats[0]
    if (found := _SPELLINGS.get(suffix, suffix)) not in formats:
        hint = f"end the name in {' or '.join(formats)}"
        raise error("flag", Span(f"-o {file}"), "the name does not say what to write", hint)
    return found


class QuerySheet:
    """Made before the work starts, as a `Publisher` is. It is in English, and in that of `tr`.

    If that is English too, it is in the first other language that has a rulebook.
    """

    def __init__(self, spec: Spec, file: Path, tr: Translator) -> None:
        self._file, self._format = file, _format(file, (".xlsx", ".html"))
        self._refuse_to_overwrite()
        tags = filter(None, (usual_tag(each.name) for each in spec.rulebooks))
        other = next((each for each in tags if not reads_alike(each, ENGLISH)), None)
        self.tr = translator(spec, other) if other and tr.is_english else tr

    def _refuse_to_overwrite(self) -> None:
        if self._format == ".xlsx" and self._file.exists():
            cause = "this file is there already, and may hold answers"
            raise error("output", Span(f"-o {self._file}"), cause, "choose another name")

    def write(self, result: Ambiguities) -> None:
        notices: list[str] = []
        sheet = sheet_of(result, self.tr, notices)
        console.note(notices)
        if not sheet.rows:
            console.note([f"no question is left to ask, so {self._file} is not written"])
            return
        self._refuse_to_overwrite()
        save(self._file, workbook(sheet) if self._format == ".xlsx" else queries_page(sheet))
        console.warn(f"Wrote {self._file}, with {counted(len(sheet.rows), 'question')}.")


def save_queries(result: Ambiguities, file: str | PathLike[str], *, lang: str = ENGLISH) -> None:
    """Writes the query sheet for the publisher, as a .xlsx or a .html file."""
    sheet = QuerySheet(result.spec, Path(file), translator(result.spec, lang))
    sheet.write(result)
    sheet.tr.note_fallbacks()


class Publication:
    """One edition of a FAQ, or an errata sheet, in each of its forms."""

    def __init__(
        self, result: Faq | Errata, tr: Translator, edition: str, edits: Edits | None = None
    ) -> None:
        if edition not in EDITIONS:
            raise ValueError(f"the edition is 'editors' or 'players', and not {edition!r}")
        self._is_editors = edition == "editors"
        if isinstance(result, Faq):
            self.content: Edition | Sheet = Edition(result, tr, edits)
        else:
            has_own = serving(tr.tag, catalogues_of(result.old.spec))
            self.content = Sheet(result, tr, translator(result.old.spec, tr.tag) if has_own else tr)

    def _document(self) -> Document:
        if isinstance(self.content, Sheet):
            return errata_document(self.content)
        return (editors_document if self._is_editors else players_document)(self.content)

    def json(self) -> Json:
        if isinstance(self.content, Sheet):
            return errata_json(self.content)
        found = (editors_json if self._is_editors else players_json)(self.content)
        return found | {"review": reviews.review_json(self.content)}

    def markdown(self) -> str:
        return as_markdown(self._document())

    def html(self) -> str:
        if isinstance(self.content, Edition) and self._is_editors:
            return faq_page(self.content)
        return document_page(self._document())

    def save(self, file: Path) -> None:
        if (form := _format(file, FORMATS)) == ".docx":
            from reports.faqs.word_files import as_docx

            save(file, as_docx(self._document()))
        else:
            save(file, (self.html() if form == ".html" else self.markdown()) + "\n")

    def warn(self) -> None:
        """Of whatever calls for the editor."""
        if isinstance(self.content, Sheet):
            console.note(errata_notices(self.content))
        else:
            Output().warn(list(reviews.warnings(self.content)))
            console.note(reviews.notices(self.content))
            console.note(() if self._is_editors else reviews.cautions(self.content))


def _edits(spec: Spec, file: str | PathLike[str] | None, *, may_be_new: bool = False) -> Edits:
    """A new file starts from the one beside the spec, as for a shipped game."""
    if file and Path(file).suffix.lower() != ".toml":
        raise error(
            "flag", Span(f"--edits {file}"), "this is no TOML file's name", "end it in .toml"
        )
    is_there = file and (Path(file).exists() or not may_be_new)
    return read_edits(spec, Path(file) if file and is_there else None)


def _edits_target(spec: Spec) -> Path:
    """A shipped game's folder is not the user's."""
    return Path(edits_path(spec).name) if spec.name in shipped() else edits_path(spec)


def save_faq(
    result: Faq | Errata,
    file: str | PathLike[str],
    *,
    lang: str = ENGLISH,
    edition: str = "editors",
    edits: str | PathLike[str] | None = None,
) -> None:
    """Writes a FAQ or an errata sheet, as a .md, a .html or a .docx file."""
    tr = translator(result.spec, lang)
    publication = Publication(result, tr, edition, _edits(result.spec, edits))
    publication.save(Path(file))
    publication.warn()
    tr.note_fallbacks()


def update_faq(
    faq: Faq, *, approve: str | Sequence[str] = (), edits: str | PathLike[str] | None = None
) -> Path:
    """Starts or updates the editor's file, and approves these ids, or "all". Gives its path."""
    path = Path(edits or _edits_target(faq.spec))
    edition = Edition(faq, Translator(), _edits(faq.spec, path, may_be_new=True))
    count = editing.update(edition, path, [approve] if isinstance(approve, str) else approve)
    console.warn(
        f"Wrote {path}" + (f", and approved {count:,} of its entries." if approve else ".")
    )
    return path


class Publisher:
    """Made before the work starts, so that a wrong name, language or file costs no waiting."""

    def __init__(
        self,
        game: str,
        lang: str,
        file: Path | None,
        formats: tuple[str, ...] = FORMATS,
        *,
        edits: Path | None = None,
        updates: bool = False,
    ) -> None:
        spec = load(game)
        self._tr, self._file, self._updates = translator(spec, lang), file, updates
        _format(file, formats)
        self._edits_file = edits or (_edits_target(spec) if updates else None)
        self._edits = _edits(spec, self._edits_file, may_be_new=updates)

    @property
    def shows_readings(self) -> bool:
        """Whether the editor gives players the example of an ambiguity, which has to be found."""
        edits = self._edits.entries.items()
        return any(each.example for name, each in edits if name.startswith("ambiguity-"))

    def faq(
        self,
        faq: Faq,
        *,
        as_json: bool = False,
        edition: str = "editors",
        approve: Sequence[str] = (),
        strict: bool = False,
    ) -> int:
        """Gives the exit code."""
        console.note(lapse_lines(faq.lapses))
        if self._updates:
            path = update_faq(faq, approve=approve, edits=self._edits_file)
            self._edits = read_edits(faq.spec, path)
            if faq.spec.name in shipped():
                console.note([f"to use it, add: --edits {quote(str(path))}"])
        publication = Publication(faq, self._tr, edition, self._edits)
        found = publication.content
        assert isinstance(found, Edition)
        if self._updates and not (self._file or as_json):
            console.say(reviews.tally(found))
            publication.warn()
        else:
            self._publish(publication, as_json)
        if is_refused := strict and reviews.needs_editor(found):
            console.note([f"--strict: not all is as approved. {reviews.tally(found)}"])
        return max(self._conclude(faq), int(is_refused))

    def errata(self, errata: Errata, *, as_json: bool = False) -> int:
        self._publish(Publication(errata, self._tr, "players"), as_json)
        return self._conclude(errata.new)

    def report(self, report: GameReport) -> int:
        console.note(lapse_lines(report.lapses))
        assert self._file
        save(self._file, report_page(report, self._tr) + "\n")
        console.warn(f"Wrote {self._file}.")
        return self._conclude(report)

    def _publish(self, publication: Publication, as_json: bool) -> None:
        """JSON goes to standard output, beside any file."""
        if self._file:
            publication.save(self._file)
            console.warn(f"Wrote {self._file}.")
        if as_json:
            console.say(json_text(publication.json()))
        elif not self._file:
            console.say(publication.markdown(), encoding="utf-8")
        publication.warn()

    def _conclude(self, result: Faq | GameReport) -> int:
        broken = ["the rules break down in play; `rulespec check` tells how"] * result.exit_code
        console.note([*result.notices, *broken])
        self._tr.note_fallbacks()
        return result.exit_code
