"""What an editor is told of each entry's state, and of the editor's file."""

from collections import Counter
from collections.abc import Iterator

from reports.faqs.editions import Edition, Item
from reports.languages.translator import Translator
from reports.output.documents import Json
from reports.stories.words import Words
from rulespec.diagnostics import Diagnostic, did_you_mean, warning
from variants.faqs.revisions.reviews import Absence

_MOST_NAMED = 5
# No more warnings than this are shown, and a hint is slow to find.
_MOST_HINTS = 20
_REMOVAL = "remove it here; `--approve all` does so if you wrote nothing for it"


def state_text(words: Words, item: Item) -> str:
    tr, (state, causes, is_stale, _) = words.tr, item.status
    texts = {
        "new": tr("Not approved yet."),
        "extra": tr("Not approved: the approved edition's games did not turn it up."),
        "approved": tr("Approved."),
        "edited": tr("Rewritten since it was approved."),
        "changed": tr("No longer as approved."),
        "recheck": tr("Check it again."),
        "varied": tr("Written for other rules than these."),
    }
    unused = is_stale and (item.edit.question or item.edit.answer)
    parts = [texts[state], *(_cause(tr, each) for each in causes)]
    return words.sentences(*parts, tr("The rewrite is not used.") if unused else "")


def _cause(tr: Translator, cause: str) -> str:
    return {
        "fails": tr("Its example no longer holds."),
        "words": tr("The spec now words it differently."),
        "result": tr("Its result has changed."),
        "effects": tr("Something else in its example has changed."),
        "rules": tr("A rule that it rests on has changed."),
    }[cause]


def editor_facts(words: Words, item: Item) -> list[tuple[str, str]]:
    tr = words.tr
    writers = {
        "author": tr("The author wrote the answer."),
        "editor": tr("The editor wrote the answer."),
        "rulespec": tr("The answer was worked out by rulespec."),
    }
    reasons = {
        "hidden": tr("Left out, since the editor hid it."),
        "unprintable": tr("Left out, until someone writes an answer that can be printed."),
        "repeated": tr("Left out, since another entry asks the same."),
        "extra": tr("Left out, until it is approved."),
    }
    is_worded_apart = item.answer != item.found.answer and item.written_by != "editor"
    players = reasons[item.left_out] if item.left_out else item.answer * is_worded_apart
    original = words.sentences(item.found.question, item.found.answer) * item.is_rewritten
    found = [
        (tr("Id"), item.id),
        (
            tr.used("as an entry's state of approval", "State"),
            words.sentences(writers[item.written_by], state_text(words, item)),
        ),
        (tr("Before the rewrite"), original),
        (tr("For players"), players),
    ]
    return [each for each in found if each[1]]


def absences(edition: Edition, *kinds: Absence) -> list[str]:
    return [name for name, kind in edition.absent.items() if kind in kinds]


def review_json(edition: Edition) -> Json:
    """The ids in each state that calls for the editor."""
    found = {state: ids_in(edition, state) for state in ("new", "edited", "changed", "recheck")}
    file = None if edition.edits.text is None else str(edition.edits.path)
    absent: tuple[Absence, ...] = "gone", "unknown", "unmet"
    return {"file": file, **found, **{kind: absences(edition, kind) for kind in absent}}


def ids_in(edition: Edition, state: str) -> list[str]:
    """What players do not get calls for nobody, unless a change is what has cut it."""
    return [
        name
        for name, each in edition.items.items()
        if each.status.state == state
        and (not each.left_out or (each.status.is_stale and each.left_out == "unprintable"))
    ]


def needs_editor(edition: Edition) -> bool:
    return any(ids for key, ids in review_json(edition).items() if key not in ("file", "unmet"))


def warnings(edition: Edition) -> Iterator[Diagnostic]:
    """In English, as all diagnostics are."""
    edits, words = edition.edits, Words(edition.faq.game)
    yield from edits.warnings
    for name in (*ids_in(edition, "changed"), *ids_in(edition, "recheck")):
        cause = f"`{name}`: {state_text(words, edition.items[name])}"
        hint = f"read its answer, mend it if need be, and run again with `--approve {name}`"
        if edition.items[name].entry.outdated:
            hint = "mend the case or the rules; `rulespec check` tells how it fails"
        yield warning("faq-changed", edits.places[name], cause, hint)
    for name in absences(edition, "gone"):
        twin = edition.review.successor(name)
        hint = f"if it is now `{twin}`, change the id" if twin else _REMOVAL
        cause = f"`{name}` was approved, and is gone from the FAQ"
        yield warning("faq-gone", edits.places[name], cause, hint)
    for number, name in enumerate(absences(edition, "unknown")):
        known = [*edition.items, *sorted(edition.review.facts.written)]
        hint = did_you_mean(name, known, 0.75) if number < _MOST_HINTS else ""
        hint = hint or "the editor's edition gives each id; if the entry is gone, remove it here"
        yield warning("unknown-name", edits.places[name], f"there is no entry `{name}`", hint)


def notices(edition: Edition) -> Iterator[str]:
    items, new = edition.items.values(), ids_in(edition, "new")
    if new and any(each.approved is not None for each in edition.edits.entries.values()):
        yield f"new, and not approved yet: {_some(new)}"
    if edited := ids_in(edition, "edited"):
        yield f"rewritten since it was approved: {_some(edited)}"
    if blind := [each.id for each in items if each.is_rewritten and each.id in new]:
        yield f"until it is approved, nothing tells if a rewrite goes out of date: {_some(blind)}"
    varied = (each for each in items if each.status.state == "varied" and not each.edit.hide)
    if unused := [each.id for each in varied if each.edit.question or each.edit.answer]:
        yield f"these rules change what a rewrite rests on, so it is not used: {_some(unused)}"


def cautions(edition: Edition) -> Iterator[str]:
    """For the players' edition, which does not say who wrote what."""
    new = (edition.items[name] for name in ids_in(edition, "new"))
    if raised := [each.id for each in new if each.written_by == "rulespec"]:
        yield f"rulespec wrote these answers, so read them before you print: {_some(raised)}"


def _some(ids: list[str]) -> str:
    more = f", and {len(ids) - _MOST_NAMED:,} more" * (len(ids) > _MOST_NAMED)
    return ", ".join(ids[:_MOST_NAMED]) + more


def tally(edition: Edition) -> str:
    states = Counter(each.status.state for each in edition.printed.values())
    printed, total = states.total(), len(edition.items)
    listed = ", ".join(f"{state}: {count:,}" for state, count in states.items())
    return f"Players get {printed:,} of {total:,} entries" + (f" ({listed})." if listed else ".")
