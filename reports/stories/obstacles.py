"""Where a proof stopped, and what its author might do about it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, assert_never

from properties.verdicts import Location, MissedMove, NoInvariant, NoMeasure, NoOpening, Obstacle
from reports.output.tables import paragraph

_MOST_NAMED = 6


def obstacle_json(obstacle: Obstacle) -> dict[str, Any]:
    state = {name: " or ".join(values) for name, values in obstacle.state}
    return {"step": _step(obstacle.location), "state": state, "advice": advice(obstacle)}


def obstacle_lines(obstacle: Obstacle) -> list[str]:
    lines = [paragraph(f"The proof stops at: {_step(obstacle.location)}", indent="  ")]
    if state := "; ".join(f"{name} = {' or '.join(values)}" for name, values in obstacle.state):
        lines += ["  From this state, which play may never reach:", paragraph(state, indent="    ")]
    return [*lines, paragraph(f"Hint: {advice(obstacle)}", indent="  ")]


def _listed(names: Sequence[str]) -> str:
    quoted = ", ".join(f"`{name}`" for name in names[:_MOST_NAMED])
    return quoted + " and others" * (len(names) > _MOST_NAMED)


def _step(where: Location) -> str:
    if not where.phases:
        return "the strategy's `from` condition"
    step = f"the phase{'s' * (len(where.phases) > 1)} {_listed(where.phases)}"
    if where.action:
        step = f"the action `{where.action}` in {step}"
    if where.span:
        step += f", at line {where.span.line} of {Path(where.span.file).name}"
    if where.watcher:
        step += f", as {where.watcher} sees it"
    return "the choice of a move in " * where.is_choice + step


def advice(obstacle: Obstacle) -> str:
    difficulty, watcher = obstacle.difficulty, obstacle.location.watcher
    match difficulty:
        case "too_hard":
            return "Z3 gave up on this step. Split it into smaller phases, or narrow its types."
        case "may_happen":
            return "This may really happen, though no play was found to show it."
        case "told_apart":
            return (
                f"Two such states look the same to {watcher} before this, but not after it."
                f" If {watcher} always knows these values by then, `reveal` them again here, which"
                " tells nothing new. If play cannot reach one of the states, add an invariant that"
                " rules it out."
            )
        case NoInvariant(example, is_for_strategy):
            play, line, opening = (
                ("play by the strategy", "a line to the strategy", "given")
                if is_for_strategy
                else ("play", "an invariant", "invariant helper:")
            )
            return (
                f"If {play} cannot reach this state, add {line} that rules it out and says why"
                + (
                    f", such as `{opening} {example}`, which no sampled state breaks."
                    if example
                    else ". To deny just these values would only move the proof on to others."
                )
            )
        case MissedMove(action, move):
            return (
                f"`{action}` has too many moves for the proof to try them all, and it missed"
                f" `{move}`, which is legal in the state where it stopped. Split the choice into"
                " smaller ones, or narrow its types."
            )
        case NoMeasure(steps, may_choose, likeliest):
            how = (
                "some move and outcome always lowers"
                if may_choose
                else "they lower and never raise"
            )
            text = (
                f"Nothing was found to stop {_listed(steps)} from going round for ever. Add a line"
                " such as `measure progress: size(deck), actions_left`, with quantities that"
                f" {how}."
            )
            if not likeliest:
                return text
            trouble = f"The likeliest measure, {likeliest[0]}, could not be shown to serve here."
            return f"{text} {trouble} {advice(Obstacle(obstacle.location, likeliest[1]))}"
        case NoOpening(check):
            return (
                "No play was found that reaches it, so the claim may be empty. Save one, and"
                f' name it in a line `witness {check} "opening.json"`.'
            )
    assert_never(difficulty)
