"""Who ruled what, and when."""

from collections.abc import Sequence

from reports.languages.translator import Translator
from reports.output.documents import Json
from reports.stories.words import place_in_spec
from rulespec.provenance import Ruling, deciding


def current(rulings: Sequence[Ruling]) -> Ruling | None:
    """The one that decides the reading, or else the newest."""
    return deciding(rulings) or next(reversed(rulings), None)


def signature(tr: Translator, ruling: Ruling) -> str:
    if ruling.author and ruling.date:
        return tr("ruled by {author} on {date}", author=ruling.author, date=ruling.date)
    if ruling.author:
        return tr("ruled by {author}", author=ruling.author)
    return tr("ruled on {date}", date=ruling.date) if ruling.date else tr("settled by a ruling")


def ruling_json(ruling: Ruling) -> Json:
    return {
        "name": ruling.name,
        "reading": ruling.reading or None,
        "answer": ruling.answer or None,
        "by": ruling.author or None,
        "on": ruling.date or None,
        "place": place_in_spec(ruling.span),
    }
