"""A FAQ cites no sentence that the rulebook lacks."""

from collections.abc import Sequence
from dataclasses import replace

from rulespec import Spec
from rulespec.plurals import counted
from variants.faqs.entries import Entry


def stale_quotes(spec: Spec, notices: list[str]) -> list[str]:
    if not spec.rulebooks:
        return []
    from rulespec.quotes.references import if_readable

    found = if_readable(spec, notices)
    return [each.text for each in found.stale] if found else []


def without_stale_quotes(spec: Spec, entries: Sequence[Entry], notices: list[str]) -> list[Entry]:
    stale = stale_quotes(spec, notices)

    def checked(entry: Entry) -> Entry:
        notes = entry.basis.notes
        if not any(each in (notes.source or "") for each in stale):
            return entry
        uncited = replace(notes, source=None, place=None)
        return replace(entry, basis=replace(entry.basis, notes=uncited))

    kept = list(map(checked, entries))
    if lost := sum(new is not old for new, old in zip(kept, entries, strict=True)):
        notices.append(
            f"The sentence behind {counted(lost, 'answer')} is no longer in the rulebook, and is "
            "not cited. `rulespec rulebook` lists such quotes."
        )
    return kept
