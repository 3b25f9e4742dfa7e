"""What `tournament` shows."""

from math import isfinite

from reports.commands.listing import assumed_text, heading
from reports.commands.simulate import PARTIAL, simulation_json
from reports.output.documents import Json, ReplayFolder, game_json
from reports.output.tables import Table, listed, paragraph, sections
from reports.stories.scores import has_scores
from reports.summaries.figures import (
    as_displayed,
    bound_text,
    csv_headers,
    estimate_json,
    number,
    percent,
)
from reports.summaries.lapses import lapse_lines, lapses_json
from reports.summaries.violations import violations_text
from rulespec.plurals import counted
from variants import Estimate, Tournament
from variants.experiments.tournaments import Record
from variants.grouping import grouped
from variants.statistics.estimates import UNKNOWN
from variants.statistics.totals import Figure


def _name(agent: str) -> str:
    return agent.removeprefix("random+")


def summary(result: Tournament) -> str:
    best, *others = (each.agent for each in result.standings)
    if not result.standings[0].finished:
        return "No match has a finished game."
    beaten = [_name(each) for each in others if result.beats(best, each)]
    stronger = [_name(each) for each in others if result.beats(each, best)]
    level = [name for name in map(_name, others) if name not in (*beaten, *stronger)]
    if len(beaten) == len(others):
        return f"{_name(best)} beats {'every other entrant' if others[1:] else beaten[0]}."
    sentences = [f"{_name(best)} does best over all." if beaten else "No entrant is clearly best."]
    if stronger:
        sentences.append(f"{_name(best)} loses to {listed(stronger)}.")
    if level:
        sentences.append(f"These games cannot tell {_name(best)} from {listed(level)}.")
    if circle := result.circle:
        one, two, three = map(_name, circle)
        sentences.append(f"{one} beats {two}, which beats {three}, which beats {one}.")
    return " ".join(sentences)


def _standings(result: Tournament) -> Table:
    game, figure = result.game, Figure("mean_score", result.game.seats.labels[0])
    shows_wins = result.has_rivals or game.has_common_results
    columns = {"Entrant": [_name(each.agent) for each in result.standings]}
    if shows_wins:
        columns["Wins"] = [percent(each.wins) for each in result.standings]
    if has_scores(game):
        label, scores = as_displayed([game], figure, *(each.score for each in result.standings))
        columns["Score" + " (lowest wins)" * label.endswith(")")] = list(map(number, scores))
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def _matches_text(result: Tournament) -> str:
    agents, players = [each.agent for each in result.standings], result.game.players
    errors = (Estimate(0, e.low - e.value, e.high - e.value) for *_, e, _ in result.matches)
    widest = max(errors, key=lambda each: each.max_size if each.width > 0 else 0)

    def cell(agent: str, against: str) -> str:
        wins = result.match(agent, against).wins if agent != against else UNKNOWN
        return f"{wins.value:.1%}" if isfinite(wins.value) else ""

    rows = [(_name(agent), *(cell(agent, against) for against in agents)) for agent in agents]
    table = Table(("Wins against", *map(_name, agents)), rows, right=range(1, len(agents) + 1))
    others = "the other seat" if players == 2 else f"the other {players - 1}"
    even = "" if result.game.has_common_results else f" An even match gives {1 / players:.1%}."
    return f"{table.text()}\n" + paragraph(
        f"The row holds each seat in turn, and the column {others}.{even} Each figure is within"
        f" {bound_text(widest, share=True)} points either way."
    )


def tournament_cautions(result: Tournament) -> list[str]:
    lost = sum(each.games - each.finished for each in result.seatings)
    worst = max(result.seatings, key=lambda each: each.games - each.finished, default=None)
    lines = lapse_lines(result.lapses)
    if lost and worst:
        names = listed([*dict.fromkeys(map(_name, worst.agents))])
        left_out = f"The figures leave out {counted(lost, 'game')} with no result"
        lines.insert(0, f"{left_out}; the seating with the most had {names}.")
    return lines


def tournament_text(result: Tournament, folder: ReplayFolder | None = None) -> str:
    met = (each for run in result.seatings for each in run.violations)
    firsts = [each for each, *_ in grouped(met, lambda v: (v.name, v.is_failure)).values()]
    games = counted(sum(each.games for each in result.seatings), "game")
    how = [f"seed {each.seed}; {each.engine} engine" for each in result.seatings[:1]]
    return sections(
        PARTIAL if result.partial else "",
        heading(result.game),
        paragraph(summary(result)),
        violations_text(firsts, folder),
        _standings(result).text(),
        _matches_text(result) if result.has_rivals and result.standings[2:] else "",
        "\n".join(map(paragraph, tournament_cautions(result))),
        f"{'; '.join([games, *how])}. Intervals are at 95%.\n{assumed_text(result.game)}",
    )


def tournament_csv(result: Tournament) -> Table:
    """A row with nothing in `against` covers all of an agent's matches."""
    records = (*result.standings, *(result.matches if result.has_rivals else ()))
    rows = [(*each[:3], *each.wins, *each.score) for each in records]
    return Table(("agent", "against", "finished", *csv_headers("wins", "score")), rows)


def _record_json(record: Record) -> Json:
    return record._asdict() | {
        "wins": estimate_json(record.wins),
        "score": estimate_json(record.score),
    }


def tournament_json(result: Tournament) -> Json:
    return game_json(result.game) | {
        "summary": summary(result),
        "standings": list(map(_record_json, result.standings)),
        "matches": list(map(_record_json, result.matches)),
        "seatings": list(map(simulation_json, result.seatings)),
        "lapses": lapses_json(result.lapses),
        "partial": result.partial,
    }
