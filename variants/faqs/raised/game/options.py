"""The variants that have a source, and so are more than the author's experiments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from rulespec.provenance import Notes
from rulespec.syntax import nodes
from variants.faqs.entries import Entry
from variants.faqs.raised.game.context import Context
from variants.faqs.raised.subjects import Raised


@dataclass(frozen=True)
class Variant(Raised):
    kind: ClassVar[str] = "variant"
    part: ClassVar[str] = "setup"
    text: str
    notes: Notes


def variant_entries(context: Context) -> Iterator[Entry]:
    for each in context.games.spec.variants:
        is_in_force = each.name in context.game.configuration.variants
        if each.notes.source and each.text and not (is_in_force or _only_reads(context, each.name)):
            opening = re.escape(" ".join(each.text.split()[:2]))
            if not context.is_asked("variant", opening):
                subject = Variant((each.name,), each.text, each.notes)
                yield context.entry(subject, each.span, each.notes)


def _only_reads(context: Context, name: str) -> bool:
    """One that only picks readings is another view of the same rules, and has their entries."""
    doubts = {each.name for each in context.game.ambiguities}
    return any(
        not (each.edits or each.context.variants)
        and {n.name for n in each.context.settings} <= doubts
        for each in context.games.spec.declarations
        if isinstance(each, nodes.Variant) and each.name == name
    )
