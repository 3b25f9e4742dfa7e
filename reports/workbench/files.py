"""The page's own files. No other is ever served."""

from pathlib import Path

from babel import Locale
from jinja2 import Environment, StrictUndefined

from reports import html
from reports.languages.tags import usual_tag
from reports.workbench.table import Table

_PAGE = Path(__file__).parent / "page"
_SHARED = Path(html.__file__).parent / "templates" / "table"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

ASSETS = {
    prefix + each.name: (each, _TYPES[each.suffix])
    for prefix, folder in (("", _PAGE), ("table/", _SHARED))
    for each in folder.iterdir()
    if each.suffix in _TYPES
}


def _language_name(lang: str) -> str:
    if not (tag := usual_tag(lang)):
        return Path(lang).name
    return Locale.parse(tag, sep="-").get_display_name() or tag


def index_page(table: Table) -> str:
    """It holds the page's own texts, and none of the game's."""
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    template = environment.from_string((_PAGE / "index.html").read_text("utf-8"))
    languages = [(each, _language_name(each)) for each in table.folder.languages()]
    return template.render(tr=table.tr, lang=table.lang, languages=languages)
