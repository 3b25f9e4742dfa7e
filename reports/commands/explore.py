"""What `explore` shows."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from properties.exploration import Exploration, Unexplorable
from reports.commands.listing import assumed_text, heading
from reports.output.documents import Json, ReplayFolder, game_json
from reports.output.tables import Cell, Table, paragraph, sections
from reports.stories.scores import has_scores, lowest_wins, spoken_sign
from reports.summaries.figures import label
from reports.summaries.violations import witness_text
from rulespec.plurals import counted
from variants.statistics.totals import ALL_LOSE, ALL_WIN, Figure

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


def exploration_csv(result: Exploration) -> Table:
    columns: dict[str, Iterable[Cell]] = {
        "seat": result.game.seats.labels,
        "expected_score": map(float, result.expected_score),
        "win_rate": map(float, result.win_rate),
        "information_sets": result.information_sets,
    }
    if result.game.has_common_results:
        columns["wins"] = map(float, result.wins)
    return Table([*columns], [*zip(*columns.values(), strict=True)])


def _seats_table(result: Exploration) -> Table:
    game = result.game
    columns: dict[str, Iterable[str]] = {"Seat": game.seats.labels}
    if has_scores(game):
        title = "Expected score" + " (lowest wins)" * lowest_wins(game)
        columns[title] = [_shown(spoken_sign(game) * each) for each in result.expected_score]
    if not game.is_cooperative:
        columns["Win rate"] = map(_shown, result.wins)
    columns["Information sets"] = [f"{each:,}" for each in result.information_sets]
    return Table([*columns], [*zip(*columns.values(), strict=True)], right=(len(columns) - 1,))


def _common_results(result: Exploration) -> dict[Figure, Fraction]:
    return {
        **{Figure("side_wins", side): wins for side, wins in result.side_wins.items()},
        **({ALL_WIN: result.wins[0]} if result.game.is_cooperative else {}),
        **({ALL_LOSE: result.all_lose} if result.game.loss else {}),
    }


def exploration_text(result: Exploration) -> str:
    common = [(label(result.game, f), _shown(each)) for f, each in _common_results(result).items()]
    return sections(
        heading(result.game),
        Table(("Result", "Chance"), common).text() if common else "",
        _seats_table(result).text(),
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
        **(_common_json(result) if result.game.has_common_results else {}),
    }


def _common_json(result: Exploration) -> Json:
    return {
        "wins": list(map(_exact, result.wins)),
        "side_wins": {side: _exact(wins) for side, wins in result.side_wins.items()},
        **{f.kind: _exact(each) for f, each in _common_results(result).items() if not f.name},
    }


def unexplorable_text(problem: Unexplorable, folder: ReplayFolder | None = None) -> str:
    hint = "`rulespec simulate` estimates the same figures."
    if problem.reason == "endless":
        hint += (
            "\n`rulespec solve GAME --agents random` works out the wins in spite of the loop, and"
            "\n`rulespec solve GAME` does so for best play."
        )
    is_limited = problem.reason == "too_large" and not problem.lacks_memory
    return sections(
        heading(problem.game),
        paragraph(f"{_OPENINGS[problem.reason]}: {problem.detail}."),
        witness_text(problem.game, problem.witness, folder) if problem.witness else "",
        hint + " --max-states raises the limit." * is_limited,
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
