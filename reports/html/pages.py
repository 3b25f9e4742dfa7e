"""The FAQ, the report and the query sheet, each as one self-contained HTML page."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from reports.faqs.answers import Answer
from reports.faqs.documents import (
    as_edited,
    assumed_lines,
    facts,
    faq_title,
    preface,
    review_section,
    rules_in_force,
)
from reports.faqs.editions import Edition, Item
from reports.faqs.examples import barred_lines
from reports.faqs.frequencies import table_text
from reports.faqs.layouts import Document
from reports.faqs.reviews import editor_facts
from reports.html.charts import reading_row, variant_chart
from reports.html.checks import finding_cards, standing_words, verdict_rows
from reports.html.inlining import script_of, stylesheet
from reports.html.plays import Examples, Play
from reports.html.worths import worth_chart
from reports.languages.translator import Translator
from reports.output.escaping import terminal
from reports.queries.columns import Column
from reports.queries.sheets import Sheet
from reports.stories.words import Words
from reports.summaries.facts import telling
from reports.summaries.learning import learning_rows
from reports.summaries.quotes import name_of
from reports.summaries.verdict_grids import standing
from variants.report import GameReport

_FOLDER = Path(__file__).parent / "templates"


def render(template: str, *script_files: str, **parts: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: terminal(value) if type(value) is str else value,
    )
    style = stylesheet(_FOLDER / "page.css")
    script = "\n".join(script_of(_FOLDER / each) for each in script_files)
    return environment.get_template(template).render(
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **parts,
    )


def _example(examples: Examples, tr: Translator, answer: Answer) -> int | None:
    entry = answer.entry
    if not entry.steps:
        return None
    words, steps = Words(entry.game, tr), entry.steps + entry.aftermath
    plays = [Play("", entry.game, steps)]
    is_open = entry.origin == "ambiguity" and not entry.is_settled
    if other := next((each for each in entry.others if each.steps and is_open), None):
        title = words.sentence(words.reading(other.ambiguity, other.reading))
        ours = words.sentence(words.reading(other.ambiguity))
        plays = [Play(ours, entry.game, steps), Play(title, other.game, other.steps)]
    return examples.add(plays, notes=barred_lines(words, entry.barred))


def _render(edition: Edition, examples: Examples, **parts: object) -> str:
    """A report is not for the editor, and leaves out the state of each entry."""
    faq, words, tr = edition.faq, edition.words, edition.words.tr

    def entry(item: Item) -> tuple[object, ...]:
        answer, own = as_edited(item), [] if parts["report"] else editor_facts(words, item)
        return item.id, answer, [*facts(words, answer), *own], _example(examples, tr, answer)

    listed = [(title, list(map(entry, items))) for title, items in edition.sections]
    return render(
        "page.html",
        "stepper.js",
        "search.js",
        review=None if parts["report"] else review_section(edition),
        tr=tr,
        game=words.text(faq.game.title),
        in_force=rules_in_force(words, faq.spec),
        preface=preface(words, faq),
        sections=listed,
        questions=len(faq.entries),
        assumed=assumed_lines(words),
        data=Markup(examples.json()),
        **parts,
    )


def faq_page(edition: Edition) -> str:
    words = edition.words
    return _render(edition, Examples(words.tr), title=faq_title(words), report=None)


def document_page(document: Document) -> str:
    return render("document.html", "search.js", document=document, tr=document.tr)


def queries_page(sheet: Sheet) -> str:
    """Its button saves the answers as a CSV file, which is read back as a workbook is."""
    return render("queries.html", "queries.js", sheet=sheet, columns=Column) + "\n"


def report_page(report: GameReport, tr: Translator | None = None) -> str:
    tr = tr or Translator()
    faq, checks, examples = report.faq, report.checks, Examples(tr)
    words, (players, rows, held) = Words(faq.game, tr), verdict_rows(checks, tr)
    tally, judged = Counter(map(standing, checks.results)), report.readings
    parts = {
        "players": players,
        "rows": rows,
        "facts": words.tr("; ").join(held),
        "legend": {key: each for key, each in standing_words(tr).items() if tally[key]},
        "proved": tally["proved"] + tally["vacuous"],
        "verdicts": len(checks.results),
        "findings": finding_cards(checks, examples, tr),
        "seats": faq.game.players,
        "surveyed": [telling(words, each) for each in report.survey.facts],
        "hidden": [(each.name, learning_rows(words, each)) for each in report.survey.hidden],
        "readings": [reading_row(words, judged, each) for each in judged.judgements],
        "weighty": len(
            {
                each.ambiguity.name
                for each in judged.judgements
                if each.matters and not each.is_answered
            }
        ),
        "variants": [variant_chart(words, *each) for each in report.comparisons],
        "balance": worth_chart(words, report.balance),
        "table": table_text(words, faq.game.players, faq.agents),
        "games": f"{max((each.base.games for _, each in report.comparisons), default=0):,}",
    }
    title = tr("{game}: a report on the rules", game=words.text(faq.game.title))
    return _render(
        Edition(faq, tr),
        examples,
        title=title,
        report=parts,
        rulebook=report.rulebook,
        name_of=name_of,
    )
