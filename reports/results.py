"""Any result of the Python API, as the command line would show it."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from properties.exploration import Exploration
from properties.verdicts import CheckReport
from reports.commands import ambiguities, check, compare, explore, simulate, study, sweep
from reports.faqs import documents
from reports.languages.translator import translator
from reports.output.documents import json_text
from variants import Ambiguities, Comparison, Faq, Simulation, Study, Sweep

Result = Ambiguities | CheckReport | Comparison | Exploration | Faq | Simulation | Study | Sweep

T = TypeVar("T")
_Forms = tuple[Callable[..., str], Callable[..., dict[str, object]]]

_FORMS: dict[type, _Forms] = {
    Ambiguities: (ambiguities.ambiguities_text, ambiguities.ambiguities_json),
    CheckReport: (check.check_text, check.check_json),
    Comparison: (compare.comparison_text, compare.comparison_json),
    Exploration: (explore.exploration_text, explore.exploration_json),
    Faq: (documents.faq_markdown, documents.faq_json),
    Simulation: (simulate.simulation_text, simulate.simulation_json),
    Study: (study.study_text, study.study_json),
    Sweep: (sweep.sweep_text, sweep.sweep_json),
}


def as_text(result: Result, *, lang: str = "en") -> str:
    """What its command prints; for a FAQ, Markdown. It saves no replays."""
    return _written(result, lang, _forms(result)[0])


def as_json(result: Result, *, lang: str = "en") -> dict[str, Any]:
    """The object that its command prints with `--json`."""
    document: dict[str, Any] = json.loads(json_text(_written(result, lang, _forms(result)[1])))
    return document


def as_html(faq: Faq, *, lang: str = "en") -> str:
    """A FAQ as one page that needs no other file."""
    from reports.html.pages import faq_page

    if not isinstance(faq, Faq):
        raise TypeError(f"only a FAQ has a page, and this is a {type(faq).__name__}")
    return _written(faq, lang, faq_page)


def _forms(result: Result) -> _Forms:
    if type(result) not in _FORMS:
        kinds = ", ".join(kind.__name__ for kind in _FORMS)
        raise TypeError(f"expected one of {kinds}, but this is a {type(result).__name__}")
    return _FORMS[type(result)]


def _written(result: Result, lang: str, write: Callable[..., T]) -> T:
    if isinstance(result, Faq):
        written = write(result, tr := translator(result.spec, lang))
        tr.admit_fallbacks()
        return written
    if lang != "en":
        raise ValueError("only a FAQ can be in another language")
    return write(result)
