"""On whose word an answer stands."""

from collections.abc import Iterator
from typing import Literal

from reports.faqs.rulings import answering
from reports.languages.translator import Translator
from reports.summaries.rulings import current, signature
from rulespec import ir
from rulespec.provenance import Notes, Ruling
from variants.faqs.entries import Entry
from variants.faqs.raised.game.options import Variant
from variants.faqs.topics import Topic

Standing = Literal["ruled", "designer", "stated", "derived", "reading"]


def standing(entry: Entry) -> Standing:
    """Only the author knows that a sentence decides a question, and says so by putting it there.

    An answer is `derived` if it is only what the rules do, and a `reading` if they were in doubt.
    """
    if ruling_behind(entry):
        return "ruled"
    own = _own_notes(entry)
    if entry.outdated:
        return "derived"
    if own.source and own.authority == "designer" and not own.assumed:
        return "designer"
    is_ours = (own if own.source else entry.basis.notes).authority == "house" or own.assumed
    if is_ours or entry.origin == "ambiguity" or entry.others or _doubts(entry, settled=False):
        return "reading"
    return "stated" if own.source and entry.basis.notes.source else "derived"


def ruling_behind(entry: Entry) -> Ruling | None:
    """Its own, or that which settled what it is about."""
    is_open = entry.outdated or entry.others or _doubts(entry, settled=False)
    behind = (current(each.rulings) for each in _doubts(entry, settled=True) if not is_open)
    return answering(entry) or next(behind, None)


def _doubts(entry: Entry, *, settled: bool) -> list[ir.Ambiguity]:
    about = getattr(entry.subject, "notes", entry.basis.notes).about
    named = {each.name for each in about if each.kind == "ambiguity"}
    return [e for e in entry.game.ambiguities if e.name in named and e.is_settled == settled]


def _own_notes(entry: Entry) -> Notes:
    """Those written for this very question. An ambiguity's own sentence is the one in doubt."""
    match entry.subject:
        case ir.Ambiguity(readings=readings, chosen=chosen):
            return readings[chosen].notes
        case ir.Case(notes=notes) | Topic(notes=notes, is_worded=True) if not notes.is_borrowed:
            return notes
        case Variant(notes=notes):
            return notes
    return Notes()


def standings(tr: Translator, entry: Entry) -> Iterator[tuple[str, str]]:
    """Each with its key in JSON, where `stated` and `reading` each cover two standings."""
    found = standing(entry)
    if ruling := ruling_behind(entry):
        yield "ruled", signature(tr, ruling)
    elif found == "designer":
        yield "stated", tr("stated by the designer")
    elif found == "stated":
        yield "stated", tr("stated by the source")
    elif found == "reading":
        yield "reading", tr("our reading")
    elif entry.origin != "check" or not entry.proved:
        yield "reading", tr("worked out from the rules")
    if entry.origin == "ambiguity" and entry.others and all(each.is_same for each in entry.others):
        yield "proved", tr("proved to make no difference")
    if entry.proved and entry.origin == "check":
        yield "proved", tr("proved by the example")
    elif entry.proved:
        yield "proved", tr("proved for every outcome of the example")
    if entry.basis.assumed:
        yield "assumed", tr("rests on assumed data")
