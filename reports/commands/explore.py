"""What `explore` shows."""

from decimal import Decimal
from fractions import Fraction

from properties.exploration import Exploration, Unexplorable
from reports.commands.listing import assumed_text, heading
from reports.output.documents import Json, ReplayFolder, game_json
from reports.output.tables import Table, paragraph, sections
from reports.stories.scores import lowest_wins, spoken_sign
from reports.summaries.violations import witness_text
from rulespec.plurals import counted

_LONGEST_FRACTION = 24
_OPENINGS = {
    "too_large": "The game is too large to explore",
    "endless": "The game is endless",
    "broken": "The game has no exact figures, since a play breaks down",
}


def _exact(value: Fraction) -> str:
    # Python refuses to print an integer of more than 4,300 digits, unless it is a Decimal.
    top, bottom = map(Decimal, value.as_integer_ratio())
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"


def _shown(value: Fraction) -> str:
    exact = _exact(value)
    if value.denominator == 1:
        return exact
    rounded = f"{Decimal(value.numerator) / value.denominator:.4f}"
    return f"{exact} ({rounded})" if len(exact) <= _LONGEST_FRACTION else f"about {rounded}"


def _seats(result: Exploration) -> list[tuple[str, Fraction, Fraction, int]]:
    seats = map(result.game.seats.label, range(result.game.players))
    columns = result.expected_score, result.win_rate, result.information_sets
    return list(zip(seats, *columns, strict=True))


def exploration_csv(result: Exploration) -> Table:
    rows = [(seat, float(score), float(wins), sets) for seat, score, wins, sets in _seats(result)]
    return Table(("seat", "expected_score", "win_rate", "information_sets"), rows)


def exploration_text(result: Exploration) -> str:
    sign, title = spoken_sign(result.game), " (lowest wins)" * lowest_wins(result.game)
    rows = [(p, _shown(sign * key), _shown(wins), f"{n:,}") for p, key, wins, n in _seats(result)]
    headers = "Seat", f"Expected score{title}", "Win rate", "Information sets"
    return sections(
        heading(result.game),
        Table(headers, rows, right=(3,)).text(),
        paragraph(
            f"{counted(result.plays, 'play')} through {counted(result.states, 'state')}. "
            f"Expected moves: {_shown(result.expected_moves)}."
        ),
        f"Exact, for random agents. {assumed_text(result.game)}",
    )


def exploration_json(result: Exploration) -> Json:
    return game_json(result.game) | {
        "plays": result.plays,
        "expected_score": list(map(_exact, result.expected_score)),
        "information_sets": list(result.information_sets),
        "win_rate": list(map(_exact, result.win_rate)),
        "expected_moves": _exact(result.expected_moves),
        "states": result.states,
    }


def unexplorable_text(problem: Unexplorable, folder: ReplayFolder | None = None) -> str:
    hint = "`rulespec simulate` estimates the same figures."
    return sections(
        heading(problem.game),
        paragraph(f"{_OPENINGS[problem.reason]}: {problem.detail}."),
        witness_text(problem.game, problem.witness, folder) if problem.witness else "",
        hint + " --max-states raises the limit." * (problem.reason == "too_large"),
    )


def unexplorable_json(problem: Unexplorable) -> Json:
    return game_json(problem.game) | {
        "plays": None,
        "expected_score": None,
        "information_sets": None,
        "reason": problem.reason,
        "detail": problem.detail,
        "replay": problem.witness and problem.witness.replay,
    }
