"""What `ambiguities` gives as CSV and as JSON."""

from reports.languages.translator import Translator
from reports.output.documents import Json, game_json, notes_json, rules_json
from reports.output.tables import Cell, Table
from reports.stories.words import Words
from reports.summaries.figures import csv_headers, estimate_json, estimates_json
from reports.summaries.lapses import lapses_json
from reports.summaries.proposals import learn_questions, origin_json, skilled_json
from reports.summaries.rulings import ruling_json
from reports.summaries.violations import violation_json
from variants import Ambiguities
from variants.readings.judgements import Judgement


def _seat(each: Judgement) -> str:
    return each.game.seats.label(each.seat)


def ambiguities_csv(result: Ambiguities, tr: Translator | None = None) -> Table:
    text = (words := Words(result.game, tr)).text
    learn_questions(words.tr, result.judgements)
    origins = ("origin", "place", "line", "change") * (result.tried is not None)
    ends = csv_headers("games_affected", "winner_changed", "win_rate_difference")
    is_common = any(each.game.has_common_results for each in result.judgements)
    rows: list[tuple[Cell, ...]] = [
        (
            *(each.ambiguity.name, each.reading.name, each.game.players, each.verdict),
            *(*each.games_affected, *each.winner_changed, *each.win_rate_difference),
            *(_seat(each), " ".join(broken.name for broken in each.breaks), each.games),
            *(text(each.ambiguity.question), text(each.ambiguity.notes.source)),
            *(each.unfinished, *each.games_parted, each.played, *each.unfinished_in_full),
            *(_wins_cells(each) if is_common else ()),
            *(str(origin_json(each)[key] or "") for key in origins),
        )
        for each in result.judgements
    ]
    headers = ("name", "reading", "players", "verdict", *ends, "seat", "breaks", "games")
    parted = ("unfinished", *csv_headers("games_parted"))
    in_full = ("games_played_in_full", "unfinished_by_default", "unfinished_by_reading")
    wins = ("wins_figure", *csv_headers("wins_difference")) * is_common
    return Table((*headers, "question", "source", *parted, *in_full, *wins, *origins), rows)


def _wins_cells(each: Judgement) -> tuple[Cell, ...]:
    return (each.wins_shift[0].key if each.wins_shift else None, *each.shift)


def _wins_json(each: Judgement) -> Json:
    if not each.wins_shift:
        return {}
    return {"wins_figure": each.wins_shift[0].key, "wins_difference": estimate_json(each.shift)}


def _judgement_json(words: Words, each: Judgement) -> Json:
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
        "question": words.text(each.ambiguity.question),
        "rulings": list(map(ruling_json, each.ambiguity.rulings)),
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
        "trained": skilled_json(each),
        **origin_json(each),
    }


def ambiguities_json(result: Ambiguities, tr: Translator | None = None) -> Json:
    words = Words(result.game, tr)
    learn_questions(words.tr, result.judgements)
    return game_json(result.game) | {
        "agents": list(result.agents),
        "seed": result.seed,
        "max_moves": result.max_moves,
        "lang": words.tr.tag,
        "partial": result.partial,
        "breaks_checked": result.checked,
        "lapses": lapses_json(result.peeks),
        "ambiguities": [_judgement_json(words, each) for each in result.judgements],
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
            {"name": each.ambiguity.name, "question": words.text(each.ambiguity.question)}
            | notes_json(each.ambiguity.notes)
            for each in result.questions
        ],
        "violations": list(map(violation_json, result.violations)),
    }
