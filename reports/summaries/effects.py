"""What a changed rule does, in a sentence or two."""

from collections.abc import Iterator, Sequence

from engines.play.replays import Replay
from properties.verdicts import Result
from reports.output.documents import Json, ReplayFolder
from reports.output.tables import paragraph
from reports.stories.checks import check_statement
from reports.stories.words import Words, capitalised, place_in_spec
from reports.summaries.figures import estimate_json
from reports.summaries.proposals import origin_json, skilled_json
from reports.summaries.violations import replay_line
from variants import Estimate
from variants.readings.judgements import Judgement

_BROKEN = {
    "terminates": "play can go on for ever",
    "can_end": "play can reach a position from which it cannot end",
    "never_stuck": "a player can be left with no legal move",
    "faults": "the rules can ask for the impossible",
}


def _share(estimate: Estimate) -> str:
    value = estimate.value
    return "under 0.1%" if 0 < value < 0.001 else f"{value:.1%}" if value < 0.1 else f"{value:.0%}"


def _broken(each: Judgement, result: Result) -> str:
    kind = result.check.kind
    if kind == "faults" and result.witness:
        return f"{_BROKEN[kind]} ({result.witness.finding.breach.message})"
    if kind in _BROKEN and not result.check.subject:
        return _BROKEN[kind]
    return f'the check "{check_statement(Words(each.other), result.check)}" fails'


def _play(each: Judgement, agents: Sequence[str]) -> Iterator[str]:
    figures, skilled = each.figures, each.skilled
    players = "trained" if skilled else " and ".join(dict.fromkeys(agents))
    games = f"of {players} players' games"
    if each.games == each.unfinished:
        yield "play differs"
    elif figures.winner_changed.value > 0:
        least = "at least " * (figures.games_parted.value > 0)
        yield f"the winner changes in {least}{_share(figures.winner_changed)} {games}"
    elif each.diverted > 0:
        yield f"play takes another course in {_share(figures.games_parted)} {games}"
    elif figures.games_affected.value > 0:
        yield f"it comes up in {_share(figures.games_affected)} {games}"
        yield from ["no winner was seen to change"] * (
            not each.breaks and not each.weight and not each.effect
        )
    else:
        yield f"play can differ, but did so in none {games}"
    if figures.shift.min_size > 0:
        yield f"a chance of winning moves by {100 * abs(figures.shift.value):.1f} points"
    if skilled and skilled.moves_scores:
        change = skilled.score_difference.value
        yield f"a seat's mean score {'rises' if change > 0 else 'falls'} by {abs(change):.1f}"


def effect_text(each: Judgement, agents: Sequence[str]) -> str:
    parts = [_broken(each, result) for result in each.breaks]
    if each.verdict == "differs":
        parts += _play(each, agents)
    elif each.verdict == "same":
        parts.append("it is proved to change no play")
    else:
        parts.append("no game was found in which it matters")
    return capitalised("; ".join(parts)) + "."


def _replay(each: Judgement) -> Replay | None:
    """Of a broken check, or else of where the two rules part."""
    broken = (result.witness.replay for result in each.breaks if result.witness)
    return next(broken, each.divergence.replay if each.divergence else None)


def effect_lines(
    each: Judgement, agents: Sequence[str], indent: str, folder: ReplayFolder | None
) -> Iterator[str]:
    rule = f"the spec's reading {each.choice}"
    if each.proposal:
        rule = f"{each.proposal.change}, at {place_in_spec(each.proposal.span)}"
    for text in (f"Effect: {effect_text(each, agents)}", f"Played as: {rule}."):
        yield paragraph(text, indent=f"{indent}  ", lead=indent)
    if (replay := _replay(each)) and (line := replay_line(folder, replay, each.choice)):
        yield indent + line


def effect_json(each: Judgement | None, agents: Sequence[str]) -> Json:
    if not each:
        return {"effect": None, "rule": None}
    origin = origin_json(each)
    return {
        "effect": effect_text(each, agents),
        "rule": {
            **{key: origin[key] for key in ("place", "line", "change")},
            "reading": None if each.proposal else each.choice,
            "players": each.game.players,
            "verdict": each.verdict,
            "breaks": [result.name for result in each.breaks],
            "games_affected": estimate_json(each.games_affected),
            "winner_changed": estimate_json(each.winner_changed),
            "trained": skilled_json(each),
            "replay": _replay(each),
        },
    }
