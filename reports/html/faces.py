"""What is drawn on each kind of piece."""

from collections.abc import Mapping

from reports.output.documents import Json
from reports.stories.words import Words, spaced
from rulespec import ir

_MOST_LINES = 5


def faces(words: Words, family: ir.Family, attributes: Mapping[str, ir.Table]) -> list[Json]:
    """For each kind: its `text`, its attributes as `lines`, and what decides its colour.

    Kinds of one suit have the same `shade`. `colour` is a name, which may be that of a colour.
    """
    named = (each for each in attributes.values() if each.family.labels and each.family != ir.TRUTH)
    suits = next((each for each in named if len(set(each.values)) > 1), None)
    stems = [label.rstrip("0123456789_") for label in family.labels]
    if suits:
        stems = [suits.family.label(each) for each in suits.values]
    elif len(set(stems)) == 1:
        stems = [*family.labels]
    shades = {stem: n for n, stem in enumerate(dict.fromkeys(stems))}
    return [
        {
            "text": words.value(family, kind),
            "shade": shades[stem],
            "colour": stem,
            "lines": _lines(words, kind, attributes),
        }
        for kind, stem in enumerate(stems)
    ]


def _lines(words: Words, kind: int, attributes: Mapping[str, ir.Table]) -> list[tuple[str, str]]:
    """A name and a number, or one word. What is blank, or the same on all kinds, is left off."""
    lines = []
    for name, table in attributes.items():
        value, family = table.values[kind], table.family
        if len(set(table.values)) == 1 or (
            value == (0 if family == ir.TRUTH else ir.NONE) and family.labels
        ):
            continue
        if family == ir.TRUTH:
            lines.append((words.tr.lookup(spaced(name), "attribute"), ""))
        elif family.labels:
            lines.append((words.value(family, value), ""))
        elif value:
            lines.append((words.tr.lookup(spaced(name), "attribute"), str(value)))
    return lines[:_MOST_LINES]
