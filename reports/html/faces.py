"""What is drawn on each kind of piece."""

from collections.abc import Iterator, Sequence

from reports.output.documents import Json
from reports.stories.attributes import attribute_name
from reports.stories.words import Words
from rulespec import ir


def faces(words: Words, family: ir.Family, attributes: Sequence[ir.Table]) -> list[Json]:
    """For each kind: its `text`, its attributes as `lines`, and what decides its colour.

    Kinds of one suit have the same `shade`. `colour` is a name, which may be that of a colour.
    """
    named = (each for each in attributes if each.family.labels and each.family != ir.TRUTH)
    suits = next(named, None)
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
            "lines": [*_lines(words, family, kind, attributes, suits)],
        }
        for kind, stem in enumerate(stems)
    ]


def _lines(
    words: Words,
    of: ir.Family,
    kind: int,
    attributes: Sequence[ir.Table],
    suits: ir.Table | None,
) -> Iterator[tuple[str, str]]:
    """Each a name and a value. What is blank, or is in the kind's own name, is left off."""
    for table in attributes:
        value, family = table.values[kind], table.family
        is_blank = value == (ir.NONE if family.labels and family != ir.TRUTH else 0)
        if is_blank or f"_{family.label(value)}_" in f"_{of.label(kind)}_":
            continue
        if table is suits:
            yield words.value(family, value), ""
        else:
            name = words.tr.lookup(attribute_name(table), "attribute")
            yield name, "" if family == ir.TRUTH else words.value(family, value)
