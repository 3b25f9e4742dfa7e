"""Writing a FAQ, a report or a catalogue where it was asked for."""

from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from reports.catalogues.finding import language_tag, translator
from reports.output import console
from reports.output.documents import json_text, save
from rulespec import catalogue, load
from rulespec.diagnostics import Span, error

if TYPE_CHECKING:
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

    def faq(self, faq: "Faq", *, as_json: bool = False) -> int:
        """Gives the exit code. JSON goes to standard output, beside any file."""
        from reports.faqs.documents import faq_json, faq_markdown
        from reports.summaries.lapses import lapse_lines

        console.note(lapse_lines(faq.lapses))
        if self._format == ".html":
            from reports.html.pages import faq_page

            self._save(faq_page(faq, self._tr))
        elif self._file:
            self._save(faq_markdown(faq, self._tr))
        if as_json:
            console.say(json_text(faq_json(faq, self._tr)))
        elif not self._file:
            console.say(faq_markdown(faq, self._tr), encoding="utf-8")
        return self._conclude(faq)

    def report(self, report: "GameReport") -> int:
        from reports.html.pages import report_page
        from reports.summaries.lapses import lapse_lines

        console.note(lapse_lines(report.lapses))
        self._save(report_page(report, self._tr))
        return self._conclude(report)

    def _save(self, text: str) -> None:
        assert self._file
        save(self._file, text + "\n")
        console.warn(f"Wrote {self._file}.")

    def _conclude(self, result: "Faq | GameReport") -> int:
        broken = ["the rules break down in play; `rulespec check` tells how"] * result.exit_code
        console.note([*result.notices, *broken])
        self._tr.admit_fallbacks()
        return result.exit_code


def template(game: str, lang: str, file: Path | None) -> None:
    """A shipped game's folder is not the user's, so its catalogue goes in the current one."""
    from reports.catalogues.writing import home, write_catalogue

    spec, tag = load(game), language_tag(lang)
    usual = home(spec, tag)
    file = file or (Path(usual.name) if spec.name in catalogue.shipped() else usual)
    left, total = write_catalogue(spec, tag, file)
    console.say(f"Wrote {file}, with {total:,} texts; still to translate: {left:,}.")
    if file.resolve() != usual.resolve():
        console.say(f"To use it, add: --lang {quote(str(file))}")
