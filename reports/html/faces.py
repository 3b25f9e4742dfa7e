"""What is drawn on each kind of piece, and on each place of a long array."""

from collections.abc import Iterator, Sequence

from reports.output.documents import Json
from reports.stories.attributes import attribute_name
from reports.stories.words import Words, capitalised
from rulespec import ir


def faces(words: Words, family: ir.Family, attributes: Sequence[ir.Table]) -> list[Json]:
    """For each kind: its `text`, its attributes as `lines`, and what decides its colour.

    Kinds of one suit have the same `shade`. `colour` is a name, which may be that of a colour.
    """
    suits = next(_named(attributes), None)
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


def sites(
    words: Words, family: ir.Family, values: Sequence[int], attributes: Sequence[ir.Table]
) -> list[Json]:
    """For each place: its attributes as `lines`, and as its `group` the first that some share."""
    shared = (each for each in _named(attributes) if len(set(each.values)) < len(each.values))
    groups = next(shared, None)
    printed = [each for each in attributes if each is not groups]

    def site(value: int) -> Json:
        if not 0 <= value < len(family.labels):
            return {"group": "", "lines": []}
        is_grouped = groups and groups.values[value] != ir.NONE
        group = words.value(groups.family, groups.values[value]) if groups and is_grouped else ""
        return {"group": capitalised(group), "lines": [*_lines(words, family, value, printed)]}

    return [*map(site, values)]


def _named(attributes: Sequence[ir.Table]) -> Iterator[ir.Table]:
    return (each for each in attributes if each.family.labels and each.family != ir.TRUTH)


def _lines(
    words: Words,
    of: ir.Family,
    kind: int,
    attributes: Sequence[ir.Table],
    suits: ir.Table | None = None,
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
