"""What `solve` shows."""

from collections.abc import Iterator
from math import ceil, floor, log10

from properties.solving.results import FirstChoice, FirstMove, Solution, Unsolvable
from reports.commands.listing import assumed_text, heading
from reports.output.documents import Json, game_json
from reports.output.tables import Table, listed, paragraph, sections
from reports.stories.scores import lowest_wins, spoken_sign
from rulespec.plurals import counted

_METHODS = {
    "backward_induction": "backward induction",
    "interval_iteration": "interval iteration",
    "sequence_form": "the sequence-form programme",
    "cfr_plus": "CFR+",
    "best_response": "a best response",
}
_REASONS = {
    "too_large": "The game is too large to solve",
    "three_rivals": (
        "Three or more rivals have no one best play, since each can choose whom to help"
    ),
    "no_single_value": (
        "The game has no single value, since one player's gain is not always the other's loss"
    ),
    "partners_with_secrets": (
        "Partners keep secrets from one another, and solving needs each side to think as one"
    ),
    "loops_with_secrets": "Play can go on for ever while players keep secrets, which is not solved",
    "never_ends": "No play ever ends, so there is nothing to play for",
    "broken": "The game has no value, since it matters what comes of a play that breaks down",
}
_LIMITS = {
    "states": "it has more than {:,} states that matter",
    "steps": "its states are joined by more than {:,} steps",
    "outcomes": "its moves and deals have more than {:,} outcomes",
    "histories": "players keep secrets, and play can unfold in more than {:,} ways",
    "memory": "its {:,} states so far fill the memory that is allowed",
    "work": "the bounds on its value close too slowly",
}
_MOST_ROWS, _FEWEST_MOVES, _MOST_NEVER = 16, 4, 20
# Values are shown to so many places, and moves that are made less often than this as never made.
_PLACES, _RARELY = 4, 0.005


def value_text(result: Solution, value: float, *, signed: bool = False) -> str:
    sign = "+" * signed
    if result.objective == "win":
        return f"{round(100 * value, _PLACES - 2) + 0.0:{sign}.{_PLACES - 2}f}" + "%" * (not signed)
    return f"{round(spoken_sign(result.game) * value, _PLACES) + 0.0:{sign}.{_PLACES}f}"


def value_title(result: Solution) -> str:
    if result.objective == "win":
        return "Wins"
    return "Score" + " (lowest wins)" * lowest_wins(result.game)


def _answer(result: Solution) -> str:
    game, values = result.game, result.value
    kinds = {agent.partition("+")[0].partition(":")[0] for agent in result.agents}
    lead = "With best play" if kinds == {"best"} else "With these agents"
    shown, labels = [value_text(result, each) for each in values], game.seats.labels
    if game.players == 1 or (len({*shown}) == 1 and game.is_cooperative):
        what = "the chance of winning" if result.objective == "win" else "the expected score"
        return f"{lead}, {what} is {shown[0]}."
    if result.objective == "score":
        parts = [f"{seat} {value}" for seat, value in zip(labels, shown, strict=True)]
        return f"{lead}, the expected scores are {listed(parts)}."
    # Any chance or mixed move on the way would leave some error.
    if not result.error and not game.has_common_results and game.players == 2:
        if values[0] == values[1]:
            return f"{lead}, the game is a draw."
        return f"{lead}, {labels[values.index(max(values))]} always wins."
    parts = [f"{seat} wins {value}" for seat, value in zip(labels, shown, strict=True)]
    return f"{lead}, {listed(parts)}."


def _seats_table(result: Solution) -> str:
    if len({*result.agents}) == 1:
        return ""
    values = (value_text(result, each) for each in result.value)
    rows = [*zip(result.game.seats.labels, result.agents, values, strict=True)]
    return Table(("Seat", "Agent", value_title(result)), rows, right=(2,)).text()


def _is_played(result: Solution, move: FirstMove) -> bool:
    return move.share >= _RARELY if result.has_secrets else move.share > 0


def _first_rows(result: Solution, choice: FirstChoice) -> Iterator[tuple[str, str, str]]:
    shown = max(_FEWEST_MOVES, _MOST_ROWS // len(result.first_choices))
    shown += len(choice.moves) == shown + 1
    for each in choice.moves[:shown]:
        value = "not known" if each.value is None else value_text(result, each.value)
        played = f"{each.share:.0%} of the time" if result.has_secrets else "best"
        yield each.move, value, played * _is_played(result, each)
    if rest := choice.moves[shown:]:
        count = sum(_is_played(result, each) for each in rest)
        yield f"{len(rest):,} more", "", f"{count:,} of them" * bool(count)


def _first_text(result: Solution) -> str:
    choices, labels = result.first_choices, result.game.seats.labels
    if not choices:
        return ""
    titles = ("First move", value_title(result), "Played")
    if result.situations == 1:
        rows = [*_first_rows(result, choices[0])]
        return Table(
            (f"{labels[choices[0].seat]}'s first move", *titles[1:]), rows, right=(1,)
        ).text()
    table = []
    for choice in choices:
        sees = ", ".join(f"{name}: {text}" for name, text in choice.sees.items())
        situation = labels[choice.seat] + f", with {sees}" * bool(sees), f"{choice.chance:.1%}"
        for number, row in enumerate(_first_rows(result, choice)):
            table.append((*(("", "") if number else situation), *row))
    text = Table(("Situation", "Chance", *titles), table, right=(1, 3)).text()
    more = result.situations - len(choices)
    return text + f"\nAnd {counted(more, 'other situation')}, none likelier." * bool(more)


def _never_text(result: Solution) -> str:
    if not (never := result.never_made):
        return ""
    more = len(never) - _MOST_NEVER
    names = [*never[:_MOST_NEVER], f"{more:,} more"] if more > 1 else never
    which = "This best play" if result.has_secrets else "Best play"
    return paragraph(f"{which} never makes these moves, though it could: {listed(names)}.")


def _error_text(result: Solution) -> str:
    """Rounded up, so that it stays true."""
    error = result.error * (100 if result.objective == "win" else 1)
    if not error:
        return "The values are exact."
    places = min(6, -floor(log10(error)))
    bound = f"{ceil(error * 10**places) / 10**places:.{max(0, places)}f}"
    return (
        f"The error is at most {bound}{' points' * (result.objective == 'win')}, before rounding."
    )


def solution_cautions(result: Solution) -> Iterator[str]:
    if result.start:
        yield f"Play starts from {result.start}. All know how that was set up, face down or not."
    if breach := result.breakdown:
        yield (
            f"Some play breaks down at {breach.span}: {breach.message}. The values hold whatever "
            "comes of that, but see `rulespec check`."
        )


def _notes(result: Solution) -> Iterator[str]:
    yield f"Solved by {_METHODS[result.method]}, over {counted(result.states, 'state')}."
    yield _error_text(result)
    if result.has_secrets and result.method != "best_response":
        yield "Other mixtures of moves may be as good."
    if result.objective == "win" and not result.game.is_cooperative and result.game.players > 1:
        yield "A shared win is split."
    if result.endless:
        worth = listed([*dict.fromkeys(value_text(result, each) for each in result.endless)])
        yield f"A play that never ends counts as {worth}."


def solution_text(result: Solution) -> str:
    return sections(
        heading(result.game),
        paragraph(_answer(result)),
        _seats_table(result),
        _first_text(result),
        _never_text(result),
        "\n".join(map(paragraph, solution_cautions(result))),
        f"{paragraph(' '.join(_notes(result)))}\n{assumed_text(result.game)}",
    )


def solution_csv(result: Solution) -> Table:
    seats = zip(result.game.seats.labels, result.agents, result.value, strict=True)
    return Table(("seat", "agent", "value", "error"), [(*each, result.error) for each in seats])


def _value_json(result: Solution) -> Json:
    return {
        "value": list(result.value),
        "error": result.error,
        "method": result.method,
        "states": result.states,
    }


def solution_json(result: Solution) -> Json:
    breach = result.breakdown
    choices = [
        {
            "seat": result.game.seats.labels[each.seat],
            "chance": each.chance,
            "sees": each.sees,
            "moves": [{"move": m.move, "value": m.value, "share": m.share} for m in each.moves],
        }
        for each in result.first_choices
    ]
    return game_json(result.game) | {
        **_value_json(result),
        "objective": result.objective,
        "agents": list(result.agents),
        "from": result.start,
        "first_moves": choices,
        "situations": result.situations,
        "never_made": list(result.never_made),
        "endless": result.endless and list(result.endless),
        "breakdown": breach and {"message": breach.message, "place": str(breach.span)},
    }


def _changes(base: Solution, variant: Solution) -> list[float]:
    """By seat. One that the errors could account for is none."""
    changes = (after - before for before, after in zip(base.value, variant.value, strict=True))
    return [each * (abs(each) > base.error + variant.error) for each in changes]


def change_sentence(base: Solution, variant: Solution) -> str:
    """Of the seat that gains most, or else loses least. Nothing if it does not change."""
    changes, what = _changes(base, variant), "wins" if base.objective == "win" else "score"
    seat = changes.index(max(changes))
    before, after = (value_text(each, each.value[seat]) for each in (base, variant))
    whose = f"{base.game.seats.labels[seat]}'s {what}"
    if before == after:
        return ""
    return f"With best play, {whose} go{'es' * (what == 'score')} from {before} to {after}."


def change_text(base: Solution, variant: Solution) -> str:
    rows = [
        (
            f"{label} wins" if base.objective == "win" else f"{label}'s score",
            *(value_text(each, each.value[seat]) for each in (base, variant)),
            value_text(base, _changes(base, variant)[seat], signed=True),
        )
        for seat, label in enumerate(base.game.seats.labels)
    ]
    table = Table(("With best play", "Base", "Variant", "Difference"), rows, right=(1, 2, 3))
    worse = max(base, variant, key=lambda each: each.error)
    return f"{table.text()}\n{paragraph('Both games are solved. ' + _error_text(worse))}"


def change_json(base: Solution, variant: Solution) -> Json:
    return {
        "objective": base.objective,
        "base": _value_json(base),
        "variant": _value_json(variant),
        "difference": {
            "value": [b - a for a, b in zip(base.value, variant.value, strict=True)],
            "error": base.error + variant.error,
        },
    }


def _detail(problem: Unsolvable) -> str:
    more = _LIMITS[problem.limit].format(problem.many) if problem.limit else ""
    if breach := problem.breakdown:
        more = f"at {breach.span}, {breach.message}"
    return _REASONS[problem.reason] + f": {more}" * bool(more) + "."


def _hints(problem: Unsolvable) -> Iterator[str]:
    if problem.reason in ("broken", "never_ends"):
        yield "`rulespec check` shows a play that goes wrong."
        return
    yield "`rulespec simulate GAME --agents trained` estimates what strong players get."
    if problem.reason != "too_large":
        others = ",random" * (problem.game.players - 1)
        is_answerable = problem.reason != "loops_with_secrets"
        yield f"--agents best{others} solves it for one seat." * is_answerable
    elif problem.limit != "work":
        yield "A smaller game (--set), a later start (--from) or a higher --max-states may do."


def unsolvable_text(problem: Unsolvable) -> str:
    hints = "\n".join(map(paragraph, filter(None, _hints(problem))))
    return sections(heading(problem.game), paragraph(_detail(problem)), hints)


def unsolvable_json(problem: Unsolvable) -> Json:
    return game_json(problem.game) | {
        "value": None,
        "error": None,
        "method": None,
        "states": problem.states,
        "reason": problem.reason,
        "detail": _detail(problem),
        "hint": " ".join(filter(None, _hints(problem))),
    }
