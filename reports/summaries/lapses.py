"""What a reader must know of a metric, an edge or a strategy before trusting a figure."""

from collections.abc import Iterable

from properties.lapses import Lapse
from reports.output.documents import Json
from reports.stories.words import place_in_spec
from rulespec.plurals import counted

_SENTENCES = {
    "metric_fault": (
        "The metric `{name}` met a fault in {games}, which its figures leave out"
        " ({place}: {detail})."
    ),
    "edge_fault": (
        "The test of the edge `{name}` met a fault in {games}, and counted as false there"
        " ({place}: {detail})."
    ),
    "strategy_fault": (
        "A test of the strategy `{name}` met a fault in {games}, and counted as false there"
        " ({place}: {detail})."
    ),
    "no_move": (
        "The strategy `{name}` allowed no move at some turn of {games}, so its agent picked among"
        " all the legal moves, such as `{detail}` ({place}). The figures are not those of the"
        " strategy alone."
    ),
    "peek": (
        "The strategy `{name}` reads `{detail}`, which its player cannot see ({place}). No real"
        " player could follow it."
    ),
}


def lapse_lines(lapses: Iterable[Lapse], where: str = "") -> list[str]:
    """`where` says of which games, if there are several sets."""
    lines = (
        _SENTENCES[each.kind].format(
            name=each.name,
            games=counted(each.games or 0, "game"),
            place=place_in_spec(each.span),
            detail=each.detail,
        )
        for each in lapses
    )
    return [f"{where}: {line[0].lower()}{line[1:]}" if where else line for line in lines]


def lapses_json(lapses: Iterable[Lapse]) -> list[Json]:
    return [
        {"kind": kind, "name": name, "games": games, "place": place_in_spec(span), "detail": detail}
        for kind, name, games, span, detail in lapses
    ]
