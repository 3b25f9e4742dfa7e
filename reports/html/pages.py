"""The FAQ, the report and the query sheet, each as one self-contained HTML page."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from reports.faqs.answers import Answer, sections
from reports.faqs.documents import assumed_lines, facts, faq_title, preface, rules_in_force
from reports.faqs.examples import barred_lines
from reports.faqs.frequencies import table_text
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
from variants.faqs.gathering import Faq
from variants.report import GameReport

_FOLDER = Path(__file__).parent / "templates"


def render(template: str, script_file: str, **parts: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: terminal(value) if type(value) is str else value,
    )
    style, script = stylesheet(_FOLDER / "page.css"), script_of(_FOLDER / script_file)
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


def _render(faq: Faq, tr: Translator, examples: Examples, **parts: object) -> str:
    words = Words(faq.game, tr)
    listed = [
        (title, [(each, facts(words, each), _example(examples, tr, each)) for each in found])
        for title, found in sections(faq, tr)
    ]
    return render(
        "page.html",
        "stepper.js",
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


def faq_page(faq: Faq, tr: Translator | None = None) -> str:
    tr = tr or Translator()
    return _render(faq, tr, Examples(tr), title=faq_title(Words(faq.game, tr)), report=None)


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
        faq, tr, examples, title=title, report=parts, rulebook=report.rulebook, name_of=name_of
    )
