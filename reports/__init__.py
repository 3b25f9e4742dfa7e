"""Results as text, JSON, pages and tests."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = [
    "Proofreading",
    "as_html",
    "as_json",
    "as_tests",
    "as_text",
    "find_answers",
    "proofread",
    "record_rulings",
    "save_faq",
    "save_queries",
    "serve",
    "update_faq",
]

if TYPE_CHECKING:
    from reports.asked.matching import find_answers
    from reports.proofreading.files import Proofreading, proofread
    from reports.publishing import save_faq, save_queries, update_faq
    from reports.queries.recording import record_rulings
    from reports.results import as_html, as_json, as_text
    from reports.testing import as_tests
    from reports.workbench.server import serve
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        as_html="results",
        as_json="results",
        as_tests="testing",
        as_text="results",
        find_answers="asked.matching",
        record_rulings="queries.recording",
        save_faq="publishing",
        save_queries="publishing",
        serve="workbench.server",
        update_faq="publishing",
        proofread="proofreading.files",
        Proofreading="proofreading.files",
    )
