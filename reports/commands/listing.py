"""What `list GAME` shows: its variants, ambiguities and options."""

from collections.abc import Iterator
from typing import NamedTuple

from reports.commands.shipped import player_range
from reports.languages.translator import Translator
from reports.output.documents import Json, game_json, notes_json
from reports.output.tables import Table, listed, paragraph, sections
from rulespec import Configuration, Spec, ir
from rulespec.plurals import counted


class Listing(NamedTuple):
    spec: Spec
    game: ir.Game


def _value(option: ir.Option) -> str:
    return option.type.family.label(option.value)


def heading(game: ir.Game) -> str:
    """The game and its configuration, as the first line of a result."""
    return ", ".join([game.title, counted(game.players, "player"), *changes(game.configuration)])


def changes(configuration: Configuration) -> list[str]:
    variants = [f"with {listed(configuration.variants)}"] if configuration.variants else []
    return [*variants, *map(str, configuration.readings + configuration.options)]


def assumed_text(*games: ir.Game, tr: Translator | None = None) -> str:
    tr = tr or Translator()
    subjects = dict.fromkeys(each.subject for game in games for each in game.assumptions)
    if not subjects:
        return tr("No assumed data.")
    names = "; ".join(subjects)
    return paragraph(tr("Rests on assumed data: {names}. `rulespec list` says why.", names=names))


def _metrics(game: ir.Game) -> dict[str, str]:
    """As they are declared, such as `bought[Player][Card]`."""
    shapes = {each.declared: each.text for each in game.metrics}
    return {s.name + "".join(f"[{i.name}]" for i in s.indices): text for s, text in shapes.items()}


def _entries(listing: Listing) -> Iterator[tuple[str, str, str, str]]:
    spec, game = listing
    yield from (("variant", each.name, "", each.text) for each in spec.variants)
    for each in game.ambiguities:
        yield "ambiguity", each.name, each.readings[each.chosen].name, each.question
        yield from (("reading", each.name, r.name, r.text) for r in each.readings)
    yield from (("option", each.name, _value(each), each.type.name) for each in game.options)
    yield from (("strategy", each.name, "", each.text) for each in game.strategies)
    yield from (("position", each.name, "", each.text) for each in game.positions)
    yield from (("metric", name, "", text) for name, text in _metrics(game).items())
    yield from (("assumed", each.subject, "", each.reason) for each in game.assumptions)


def listing_table(listing: Listing) -> Table:
    return Table(("kind", "name", "value", "text"), list(_entries(listing)))


def listing_text(listing: Listing) -> str:
    spec, game = listing
    entries = list(_entries(listing))

    def table(kind: str, *headers: str) -> str:
        rows = [(name, text) for each, name, _, text in entries if each == kind]
        return Table(headers, rows).text(wrap_last=True) if rows else ""

    options = [(each.name, _value(each), each.type.name) for each in game.options]
    counts = spec.player_counts(game.configuration)
    assumed = (
        paragraph(f"{each.subject}: {each.reason}", lead="- ", indent="  ")
        for each in game.assumptions
    )
    return sections(
        f"{game.title}, for {player_range(counts)} player{'s' * (counts[-1] > 1)}",
        table("variant", "Variant (--with)", "Changes"),
        _ambiguities_table(game).text(wrap_last=True) if game.ambiguities else "",
        Table(("Option (--set)", "Value", "Type"), options).text() if options else "",
        table("strategy", "Strategy (--agents random+NAME)", "Plan"),
        table("position", "Position (--from)", "Situation"),
        table("metric", "Metric", "Measures"),
        "\n".join(["Assumed data", *assumed]) if game.assumptions else "",
    )


def _ambiguities_table(game: ir.Game) -> Table:
    rows = []
    for each in game.ambiguities:
        arises = " ".join(each.context.flags)
        rows.append((each.name, each.question + (f" (Arises under {arises})" if arises else "")))
        for number, reading in enumerate(each.readings):
            rows.append((f"= {reading.name}{' *' * (number == each.chosen)}", reading.text))
    return Table(("Ambiguity (--read)", "Question and readings; * is the one in force"), rows)


def listing_json(listing: Listing) -> Json:
    spec, game = listing
    return game_json(game) | {
        "player_counts": list(spec.player_counts(game.configuration)),
        "variants": [
            {"name": v.name, "text": v.text, **notes_json(v.notes)} for v in spec.variants
        ],
        "ambiguities": [
            {
                "name": each.name,
                "question": each.question,
                "chosen": each.readings[each.chosen].name,
                "arises_under": list(each.context.flags),
                "readings": [
                    {"name": r.name, "text": r.text, **notes_json(r.notes)} for r in each.readings
                ],
                **notes_json(each.notes),
            }
            for each in game.ambiguities
        ],
        "options": [
            {"name": each.name, "type": each.type.name, "value": _value(each)}
            | notes_json(each.notes)
            for each in game.options
        ],
        "strategies": [{"name": each.name, "text": each.text} for each in game.strategies],
        "positions": [{"name": each.name, "text": each.text} for each in game.positions],
        "metrics": [{"name": name, "text": text} for name, text in _metrics(game).items()],
        "checks": list(check_names(spec, game)),
    }


def check_names(spec: Spec, game: ir.Game) -> tuple[str, ...]:
    return (
        *map(str, game.checks),
        *(f"case:{each.name}" for each in spec.cases(game.configuration)),
    )
