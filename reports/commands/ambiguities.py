"""What `ambiguities` shows."""

import math
from collections import Counter
from collections.abc import Iterator

from reports.commands.listing import assumed_text, changes
from reports.commands.simulate import PARTIAL, agents_text
from reports.output.documents import Json, ReplayFolder, game_json, notes_json, rules_json
from reports.output.tables import Cell, Table, listed, paragraph, sections
from reports.stories.divergence import divergence_text
from reports.summaries.figures import csv_headers, estimate_json, estimates_json, number, percent
from reports.summaries.lapses import lapse_lines, lapses_json
from reports.summaries.violations import replay_line, violation_json, violations_text
from rulespec.plurals import counted
from variants import Ambiguities, Estimate
from variants.readings.judgements import Judgement
from variants.readings.pairs import Pair
from variants.statistics.totals import ALL_WIN

# Stories are long, so only those at the top of the ranking are told unasked.
_STORIES = 3
_QUESTIONS = 5
_VERDICTS = {
    "differs": ("changes the game", "change the game"),
    "same": ("is proved to change nothing", "are proved to change nothing"),
    "open": ("is open", "are open"),
    "unread": ("is read by no rule", "are read by no rule"),
}
_PROOFS = {
    "identical": "the rules come out identical",
    "exhaustive": "every state was visited",
    "z3": "Z3 proved it step by step",
}


def _name(each: Judgement) -> str:
    return f"{each.ambiguity.name}={each.reading.name}"


def _seat(each: Judgement) -> str:
    return each.game.seats.label(each.seat)


def _share(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "?"
    return "<0.1%" if 0 < estimate.value < 0.001 else f"{estimate.value:.1%}"


def _winner_share(each: Judgement) -> str:
    """Games that cannot be followed may have other winners too."""
    is_least = each.games_parted.value > 0 and math.isfinite(each.winner_changed.value)
    return f"{each.winner_changed.value:.1%}+" if is_least else _share(each.winner_changed)


def _winners(changed: Estimate, parted: Estimate) -> str:
    if math.isnan(changed.value):
        return "; none of those can be followed to the end, so their winners cannot be compared"
    if not parted.value:
        return f" and changes the winner of {percent(changed)}"
    return (
        f" and changes the winner of at least {percent(changed)}, since {_share(parted)} cannot be"
        " followed to the end"
    )


def _whose(each: Judgement) -> str:
    if not each.wins_shift:
        return _seat(each)
    figure, _ = each.wins_shift
    return figure.name or ("all win" if figure == ALL_WIN else "all lose")


def _shift(each: Judgement) -> str:
    if math.isnan((change := each.shift).value):
        return "?"
    return f"{_whose(each)} {100 * change.value:+.1f}" if change.min_size >= 0.001 else "-"


def ambiguities_table(result: Ambiguities) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for each in result.judgements:
        shares = _share(each.games_affected), _winner_share(each), _shift(each)
        figures = ("", "", "") if each.verdict in ("same", "unread") else shares
        breaks = ", ".join(broken.name for broken in each.breaks)
        rows.append((_name(each), each.game.players, each.verdict, *figures, breaks))
    headers = ("Reading", "Players", "Verdict", "Affected", "Winner", "Win rate", "Breaks")
    return Table(headers, rows, right=(1, 3, 4, 5))


def ambiguities_csv(result: Ambiguities) -> Table:
    ends = csv_headers("games_affected", "winner_changed", "win_rate_difference")
    is_common = any(each.game.has_common_results for each in result.judgements)
    rows: list[tuple[Cell, ...]] = [
        (
            *(each.ambiguity.name, each.reading.name, each.game.players, each.verdict),
            *(*each.games_affected, *each.winner_changed, *each.win_rate_difference),
            *(_seat(each), " ".join(broken.name for broken in each.breaks), each.games),
            *(each.ambiguity.question, each.ambiguity.notes.source),
            *(each.unfinished, *each.games_parted, each.played, *each.unfinished_in_full),
            *(_wins_cells(each) if is_common else ()),
        )
        for each in result.judgements
    ]
    headers = ("name", "reading", "players", "verdict", *ends, "seat", "breaks", "games")
    parted = ("unfinished", *csv_headers("games_parted"))
    in_full = ("games_played_in_full", "unfinished_by_default", "unfinished_by_reading")
    wins = ("wins_figure", *csv_headers("wins_difference")) * is_common
    return Table((*headers, "question", "source", *parted, *in_full, *wins), rows)


def _wins_cells(each: Judgement) -> tuple[Cell, ...]:
    return (each.wins_shift[0].key if each.wins_shift else None, *each.shift)


def _summary(result: Ambiguities) -> str:
    tally = Counter[str](each.verdict for each in result.judgements)
    parts = [
        counted(tally[verdict], *words) for verdict, words in _VERDICTS.items() if tally[verdict]
    ]
    return f"Of {counted(tally.total(), 'other reading')}, {listed(parts)}."


def _unread(each: Judgement) -> str:
    return (
        "No rule reads it, as against the reading in force, so nothing is known of what it changes."
        f" Test it where it applies, as in `if {each.ambiguity.name} == {each.reading.name}:`. If"
        " only a variant reads it, give the ambiguity a `with` line."
    )


def _effects(each: Judgement) -> Iterator[str]:
    if games := each.games - each.unfinished:
        yield (
            f"Of {counted(games, 'game')} with {counted(each.game.players, 'player')}, it affects "
            f"{percent(each.games_affected)}{_winners(each.winner_changed, each.games_parted)}."
        )
    if each.games_affected.value == 0:
        yield "A longer search found where they part."
    if math.isfinite(each.shift.value):
        points, whose = number(each.shift, share=True, signed=True), _whose(each)
        rate = f"{whose}'s win rate"
        if each.wins_shift:
            rate = (
                f"the wins for {whose}" if each.wins_shift[0].name else f"the chance that {whose}"
            )
        yield f"Played in full, it moves {rate} by {points} points."


def _cautions(each: Judgement) -> Iterator[str]:
    if each.unfinished:
        yield f"The shares leave out {counted(each.unfinished, 'game')} that did not finish."
    if any(each.unfinished_in_full):
        ours, theirs = each.unfinished_in_full
        yield (
            f"Of {counted(each.played, 'game')} played in full, the win rates leave out {ours:,} "
            f"that did not finish under the default, and {theirs:,} under this reading."
        )
    yield from lapse_lines(each.lapses)


def ambiguities_cautions(result: Ambiguities) -> Iterator[str]:
    for each in result.judgements:
        lines = [_unread(each)] if each.verdict == "unread" else _cautions(each)
        yield from (f"{_name(each)}: {line}" for line in lines)
    yield from lapse_lines(result.peeks)


def _facts(result: Ambiguities, each: Judgement) -> Iterator[str]:
    asked = changes(result.game.configuration)
    if arises := [part for part in changes(each.game.configuration) if part not in asked]:
        yield f"Judged where it arises: {', '.join(arises)}."
    for method in dict.fromkeys(each.proofs.values()):
        counts = [n for n, used in each.proofs.items() if used == method]
        players = f"{listed([*map(str, counts)])} player{'s' * (counts != [1])}"
        yield f"The same game for {players}: {_PROOFS[method]}."
    if each.verdict == "open":
        tried = counted(each.games + each.hunted, "game")
        yield f"No difference in {tried}, but no proof that there is none."
    if each.verdict == "unread":
        yield _unread(each)
    if each.verdict in ("open", "unread") and each.reading.notes.inert:
        yield f"The spec says: {each.reading.notes.inert}."
    if each.verdict == "differs":
        yield from _effects(each)
    yield from _cautions(each)
    for broken in each.breaks:
        why = f": {broken.witness.finding.breach.message}" if broken.witness else ""
        yield f"It breaks {broken.name}{why}. So it is probably not what the rules mean."


def _entry(result: Ambiguities, rank: int, each: Judgement, folder: ReplayFolder | None) -> str:
    lines = [
        paragraph(f"{_name(each)}: {each.ambiguity.question}", lead=f"{rank}. ", indent="   "),
        *(
            paragraph(f"{reading.name}: {reading.text}", lead="   - ", indent="     ")
            for reading in (each.default, each.reading)
        ),
        paragraph(" ".join(_facts(result, each)), indent="   "),
    ]
    if each.divergence:
        if rank <= _STORIES:
            lines.append(divergence_text(each.divergence, (each.default.name, each.reading.name)))
        lines.append(f"   {replay_line(folder, each.divergence.replay, _name(each))}")
    for broken in each.breaks:
        if broken.witness:
            line = replay_line(folder, broken.witness.replay, broken.name, called=broken.name)
            lines.append(f"   {line}")
    return "\n".join(line for line in lines if line.strip())


def _pair(pair: Pair, folder: ReplayFolder | None) -> str:
    one, other = pair.alternative.choice, pair.partner.choice
    players, sampled = pair.divergence.games[0].players, pair.sampled
    text = (
        f"{one} matters only together with {other}. For {players} players it then affects "
        f"{percent(sampled.games_affected)} of games"
        f"{_winners(sampled.winners_changed, sampled.games_parted)}."
    )
    opening = replay_line(folder, pair.divergence.replay, f"{one} {other}")
    return f"{paragraph(text)}\n   {opening}".rstrip()


def _questions(result: Ambiguities) -> str:
    if all(each.verdict == "unread" for each in result.judgements):
        return ""
    if not result.questions:
        return "No sound reading changed enough games to be worth a question to the publisher."
    lines = ["Questions worth sending to the publisher"]
    for rank, each in enumerate(result.questions[:_QUESTIONS], start=1):
        notes = each.ambiguity.notes
        lines.append(paragraph(each.ambiguity.question, lead=f"{rank}. ", indent="   "))
        if notes.source:
            place = f" ({notes.place})" if notes.place else ""
            lines.append(paragraph(f'Source{place}: "{notes.source}"', indent="   "))
    if rest := [each.ambiguity.name for each in result.questions[_QUESTIONS:]]:
        lines.append(paragraph(f"If you may ask more: {', '.join(rest)}."))
    return "\n".join(lines)


def ambiguities_text(result: Ambiguities, folder: ReplayFolder | None = None) -> str:
    title = ", ".join([result.game.title, *changes(result.game.configuration)])
    if not result.judgements:
        return PARTIAL if result.partial else f"{title}: there are no readings to judge."
    whom = "a seat, a side or all" if any(e.wins_shift for e in result.judgements) else "a seat"
    legend = (
        "Affected: games in which the moves, odds, views or ranking ever differ from the default "
        "reading's. Winner: games that end with other winners, on the same moves and luck; "
        "+ if some cannot be followed that far, and ? if none that differ can. "
        f"Win rate: the largest shift for {whom}, in points, where it is clear of chance."
    )
    more = len([each for each in result.judgements[_STORIES:] if each.divergence])
    games = (game for each in result.judgements for game in (each.game, each.other))
    method = f"Agents {agents_text(result.agents)}; seed {result.seed}. Intervals are at 95%."
    unchecked = "" if result.checked else " Breaks are only those met in simulation."
    return sections(
        PARTIAL if result.partial else "",
        paragraph(f"{title}. {_summary(result)}"),
        violations_text(result.violations, folder, "Under the default readings, the game"),
        ambiguities_table(result).text(),
        paragraph(legend + " --only NAME tells any one's story." * bool(more)),
        *(_entry(result, *each, folder) for each in enumerate(result.judgements, start=1)),
        *map(paragraph, lapse_lines(result.peeks)),
        *(_pair(each, folder) for each in result.pairs),
        f"{paragraph(method + unchecked)}\n{assumed_text(*games)}",
        _questions(result),
    )


def _wins_json(each: Judgement) -> Json:
    if not each.wins_shift:
        return {}
    return {"wins_figure": each.wins_shift[0].key, "wins_difference": estimate_json(each.shift)}


def _judgement_json(each: Judgement) -> Json:
    return {
        "name": each.ambiguity.name,
        "reading": each.reading.name,
        "players": each.game.players,
        "verdict": each.verdict,
        "games_affected": estimate_json(each.games_affected),
        "winner_changed": estimate_json(each.winner_changed),
        "win_rate_difference": estimate_json(each.win_rate_difference),
        "breaks": [broken.name for broken in each.breaks],
        "replay": each.divergence and each.divergence.replay,
        "default": each.default.name,
        "question": each.ambiguity.question,
        **rules_json(each.game.configuration),
        "seat": _seat(each),
        **_wins_json(each),
        "win_rate_difference_by_seat": estimates_json(each.win_rate_differences),
        "games_parted": estimate_json(each.games_parted),
        "games": each.games,
        "unfinished": each.unfinished,
        "games_played_in_full": each.played,
        "unfinished_in_full": list(each.unfinished_in_full),
        "lapses": lapses_json(each.lapses),
        "same_for_players": [{"players": n, "method": method} for n, method in each.proofs.items()],
        "violations": list(map(violation_json, each.breaks)),
        "assumed": game_json(each.other)["assumed"],
    }


def ambiguities_json(result: Ambiguities) -> Json:
    return game_json(result.game) | {
        "agents": list(result.agents),
        "seed": result.seed,
        "max_moves": result.max_moves,
        "partial": result.partial,
        "breaks_checked": result.checked,
        "lapses": lapses_json(result.peeks),
        "ambiguities": list(map(_judgement_json, result.judgements)),
        "pairs": [
            {
                "readings": [str(pair.alternative.choice), str(pair.partner.choice)],
                "players": pair.divergence.games[0].players,
                "games_affected": estimate_json(pair.sampled.games_affected),
                "winner_changed": estimate_json(pair.sampled.winners_changed),
                "games_parted": estimate_json(pair.sampled.games_parted),
                "replay": pair.divergence.replay,
            }
            for pair in result.pairs
        ],
        "questions": [
            {"name": each.ambiguity.name, "question": each.ambiguity.question}
            | notes_json(each.ambiguity.notes)
            for each in result.questions
        ],
        "violations": list(map(violation_json, result.violations)),
    }
