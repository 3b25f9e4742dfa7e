"""Writing a FAQ or a report where it was asked for."""

from pathlib import Path

from reports.catalogues.finding import translator
from reports.faqs.documents import faq_json, faq_markdown
from reports.html.pages import faq_page, report_page
from reports.output import console
from reports.output.documents import json_text, save
from reports.summaries.lapses import lapse_lines
from rulespec import load
from rulespec.diagnostics import Span, error
from variants import Faq
from variants.report import GameReport

_SPELLINGS = {".markdown": ".md", ".htm": ".html"}


class Publisher:
    """Made before the work starts, so that a wrong name or language costs no waiting."""

    def __init__(self, game: str, lang: str, file: Path | None, formats: tuple[str, ...]) -> None:
        self._tr, self._file = translator(load(game), lang), file
        suffix = file.suffix.lower() if file else formats[0]
        self._format = _SPELLINGS.get(suffix, suffix)
        if self._format not in formats:
            hint = f"end the name in {' or '.join(formats)}"
            raise error("flag", Span(f"-o {file}"), "the name does not say what to write", hint)

    def faq(self, faq: Faq, *, as_json: bool = False) -> int:
        """Gives the exit code. JSON goes to standard output, beside any file."""
        console.note(lapse_lines(faq.lapses))
        if self._format == ".html":
            self._save(faq_page(faq, self._tr))
        elif self._file:
            self._save(faq_markdown(faq, self._tr))
        if as_json:
            console.say(json_text(faq_json(faq, self._tr)))
        elif not self._file:
            console.say(faq_markdown(faq, self._tr), encoding="utf-8")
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
