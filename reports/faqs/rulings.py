"""How rulings answer a question of the FAQ."""

from collections.abc import Iterator

from reports.stories.words import Words
from reports.summaries.rulings import current, signature
from rulespec import ir
from rulespec.provenance import Ruling
from variants.faqs.entries import Entry


def answering(entry: Entry) -> Ruling | None:
    """None if a flag or a variant has set the ruled reading aside."""
    ruling = current(entry.rulings)
    is_overruled = (
        ruling and ruling.reading and entry.origin == "ambiguity" and not entry.is_settled
    )
    return None if is_overruled else ruling


def outdates_wording(entry: Entry) -> bool:
    """An ambiguity's `wording` was written for its first reading, which a ruling may not share."""
    is_confirmed = entry.is_settled and not getattr(entry.subject, "chosen", 0)
    return bool(answering(entry)) and not is_confirmed


def ruled_answer(words: Words, entry: Entry, ruling: Ruling) -> str:
    """Words that name no reading are never taken to confirm ours."""
    said = words.sentence(words.answer(ruling))
    if not isinstance(ambiguity := entry.subject, ir.Ambiguity):
        return said
    ours = words.sentence(words.reading(ambiguity))
    if entry.is_settled:
        return words.sentences(ours, said)
    kept = words.tr("The examples here still follow our reading: {reading}", reading=ours)
    return words.sentences(words.tr("“{answer}”", answer=said), kept)


def other_answers(words: Words, entry: Entry) -> Iterator[str]:
    """The words of other rulings, and a ruling that has been set aside."""
    main, shown = answering(entry), current(entry.rulings)
    told = {main.answer if main else ""}
    for each in reversed(entry.rulings):
        said = words.answer(each)
        if each is shown and not main and isinstance(entry.subject, ir.Ambiguity):
            reading = words.sentence(words.reading(entry.subject, entry.subject.default))
            said = words.sentences(reading, said)
        elif each.reading or each.answer in told:
            continue
        told.add(each.answer)
        yield words.tr("{thing} ({which})", thing=said, which=signature(words.tr, each))
