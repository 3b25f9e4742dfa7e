"""Each kind of result in each of its forms, for the Python API and the command line alike."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from properties.auditing.verdicts import Audit
from properties.exploration import Exploration
from properties.surveys import Survey
from properties.verdicts import CheckReport
from reports.asked.matching import Answers
from reports.catalogues.finding import translator
from reports.commands import (
    ambiguities,
    ambiguities_data,
    answers,
    audit,
    balance,
    check,
    compare,
    explore,
    proofread,
    rulebook,
    rulings,
    simulate,
    solve,
    study,
    survey,
    sweep,
    tournament,
)
from reports.languages.translator import Translator
from reports.output import console
from reports.output.documents import Json, json_text
from reports.output.printing import Output
from reports.output.tables import Table
from reports.queries.recording import Recorded
from rulespec import CrossReference
from rulespec.proofreading.findings import Proofreading
from variants import (
    Ambiguities,
    Balance,
    Comparison,
    Errata,
    Faq,
    Simulation,
    Solution,
    Study,
    Sweep,
    Tournament,
)
from variants.readings.effects import PlayedProofreading

if TYPE_CHECKING:
    from reports.publishing import Publication

Played = Ambiguities | Balance | Comparison | Simulation | Study | Sweep | Tournament
Result = (
    Played
    | Answers
    | Audit
    | Survey
    | CheckReport
    | CrossReference
    | Exploration
    | Errata
    | Faq
    | Proofreading
    | Recorded
    | Solution
)
T = TypeVar("T")


class _Forms(NamedTuple):
    """The text holds the `cautions`, which the other forms leave to standard error."""

    text: Callable[..., str]
    document: Callable[..., Json]
    table: Callable[..., Table] | None = None
    cautions: Callable[..., Iterable[str]] = lambda result: ()


_FORMS: dict[type, _Forms] = {
    Ambiguities: _Forms(
        ambiguities.ambiguities_text,
        ambiguities_data.ambiguities_json,
        ambiguities_data.ambiguities_csv,
        ambiguities.ambiguities_cautions,
    ),
    Answers: _Forms(answers.answers_text, answers.answers_json, answers.answers_csv),
    Survey: _Forms(survey.survey_text, survey.survey_json),
    Audit: _Forms(audit.audit_text, audit.audit_json, audit.audit_csv),
    Balance: _Forms(
        balance.balance_text, balance.balance_json, balance.balance_csv, balance.balance_cautions
    ),
    CheckReport: _Forms(check.check_text, check.check_json),
    Comparison: _Forms(
        compare.comparison_text,
        compare.comparison_json,
        compare.comparison_csv,
        compare.comparison_cautions,
    ),
    CrossReference: _Forms(rulebook.rulebook_text, rulebook.rulebook_json),
    Exploration: _Forms(explore.exploration_text, explore.exploration_json),
    Proofreading: _Forms(proofread.proofreading_text, proofread.proofreading_json),
    PlayedProofreading: _Forms(proofread.proofreading_text, proofread.proofreading_json),
    Recorded: _Forms(rulings.recorded_text, rulings.recorded_json),
    Simulation: _Forms(
        simulate.simulation_text,
        simulate.simulation_json,
        simulate.simulation_csv,
        simulate.cautions,
    ),
    Solution: _Forms(solve.solution_text, solve.solution_json),
    Study: _Forms(study.study_text, study.study_json, study.study_csv, study.study_cautions),
    Sweep: _Forms(sweep.sweep_text, sweep.sweep_json, sweep.sweep_csv, sweep.sweep_cautions),
    Tournament: _Forms(
        tournament.tournament_text,
        tournament.tournament_json,
        tournament.tournament_csv,
        tournament.tournament_cautions,
    ),
}


def show(result: Played, output: Output, tr: Translator | None = None) -> None:
    """`tr` is only for a result that can be in another language."""
    forms = _forms(result)
    if tr and forms.table:
        words, document = partial(forms.text, tr=tr), partial(forms.document, tr=tr)
        forms = _Forms(words, document, partial(forms.table, tr=tr), forms.cautions)
    console.note(result.notices)
    console.note(forms.cautions(result) if output.as_json or output.as_csv else ())
    # A study saves no replays.
    text = forms.text if isinstance(result, Study) else partial(forms.text, folder=output.folder)
    output.show(result, text, forms.document, forms.table)
    if (output.as_csv or output.csv_file) and result.partial:
        console.note(["interrupted, so these results are partial"])
    if output.as_csv and result.exit_code == 1:
        console.note(["something is violated; run again without --csv to see what"])


def as_text(result: Result, *, lang: str = "en", edition: str = "editors") -> str:
    """What its command prints; for a FAQ or errata, Markdown. It saves no replays."""
    if isinstance(result, Faq | Errata):
        return _published(result, lang, edition, lambda each: each.markdown())
    return _written(result, lang, _forms(result).text)


def as_json(result: Result, *, lang: str = "en", edition: str = "editors") -> dict[str, Any]:
    """The object that its command prints with `--json`."""
    if isinstance(result, Faq | Errata):
        document = _published(result, lang, edition, lambda each: each.json())
    else:
        document = _written(result, lang, _forms(result).document)
    return dict(json.loads(json_text(document)))


def as_html(faq: Faq | Errata, *, lang: str = "en", edition: str = "editors") -> str:
    """A FAQ, or errata, as one page that needs no other file."""
    if not isinstance(faq, Faq | Errata):
        raise TypeError(f"only a FAQ has a page, and this is a {type(faq).__name__}")
    return _published(faq, lang, edition, lambda each: each.html())


def _published(
    result: Faq | Errata, lang: str, edition: str, write: Callable[["Publication"], T]
) -> T:
    from reports.publishing import Publication

    publication = Publication(result, tr := translator(result.spec, lang), edition)
    written = write(publication)
    publication.warn()
    tr.note_fallbacks()
    return written


def _forms(result: Result) -> _Forms:
    if type(result) not in _FORMS:
        kinds = ", ".join(kind.__name__ for kind in (*_FORMS, Faq, Errata))
        raise TypeError(f"expected one of {kinds}, but this is a {type(result).__name__}")
    return _FORMS[type(result)]


def _written(result: Result, lang: str, write: Callable[..., T]) -> T:
    if isinstance(result, Ambiguities):
        written = write(result, tr := translator(result.spec, lang))
        tr.note_fallbacks()
        return written
    if lang != "en":
        raise ValueError("only a FAQ or ambiguities can be in another language")
    return write(result)
