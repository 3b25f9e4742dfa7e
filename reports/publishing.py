"""Writing a FAQ, a report or a query sheet where it was asked for."""

from os import PathLike
from pathlib import Path

from reports.catalogues.finding import translator
from reports.faqs.documents import faq_json, faq_markdown, players_markdown
from reports.html.pages import faq_page, queries_page, report_page
from reports.languages.tags import ENGLISH, reads_alike, usual_tag
from reports.languages.translator import Translator
from reports.output import console
from reports.output.documents import json_text, save
from reports.queries.sheets import sheet_of
from reports.queries.workbooks import workbook
from reports.summaries.lapses import lapse_lines
from rulespec import Spec, load
from rulespec.diagnostics import Span, error
from rulespec.plurals import counted
from variants import Ambiguities, Faq
from variants.report import GameReport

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


class Publisher:
    """Made before the work starts, so that a wrong name or language costs no waiting."""

    def __init__(self, game: str, lang: str, file: Path | None, formats: tuple[str, ...]) -> None:
        self._tr, self._file = translator(load(game), lang), file
        self._format = _format(file, formats)

    def faq(self, faq: Faq, *, as_json: bool = False, edition: str = "editors") -> int:
        """Gives the exit code. JSON goes to standard output, beside any file."""
        markdown = players_markdown if edition == "players" else faq_markdown
        console.note(lapse_lines(faq.lapses))
        if self._format == ".html":
            self._save(faq_page(faq, self._tr))
        elif self._file:
            self._save(markdown(faq, self._tr))
        if as_json:
            console.say(json_text(faq_json(faq, self._tr)))
        elif not self._file:
            console.say(markdown(faq, self._tr), encoding="utf-8")
        return self._conclude(faq)

    def report(self, report: GameReport) -> int:
        console.note(lapse_lines(report.lapses))
        self._save(report_page(report, self._tr))
        return self._conclude(report)

    def _save(self, text: str) -> None:
        assert self._file
        save(self._file, text + "\n")
        console.warn(f"Wrote {self._file}.")

    def _conclude(self, result: Faq | GameReport) -> int:
        broken = ["the rules break down in play; `rulespec check` tells how"] * result.exit_code
        console.note([*result.notices, *broken])
        self._tr.note_fallbacks()
        return result.exit_code
