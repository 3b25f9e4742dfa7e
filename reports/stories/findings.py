"""A violated check, told as the story of a play and of what goes wrong in its last step."""

from collections.abc import Sequence

from engines.messages import message
from engines.reference import Reference
from engines.steps import Breach, State, Step, action_of
from properties.refusals import barred_moves
from properties.slices import causing_steps
from properties.verdicts import Finding
from reports.stories.breaches import account
from reports.stories.leaks import leak_lines, twin_story
from reports.stories.plays import LAST_STEPS, looping_story, numbered, story
from reports.stories.tabletop import table_lines
from reports.stories.words import Words, place_in_spec

_SHORT_TABLE_LINES, _MOST_TABLE_LINES = 15, 40
_MOST_CAUSES, _FEWEST_LAST_STEPS = 5, 2


def finding_lines(words: Words, finding: Finding) -> list[str]:
    engine, steps = Reference(words.game), finding.steps
    if finding.twin:
        plays = [steps, finding.twin]
        lines = [*twin_story(words, plays, watcher=finding.watcher), ""]
        if finding.watcher is not None:
            lines += leak_lines(words, engine, plays, finding.watcher)
    else:
        lines = [*_story(words, finding), "", *_table(words, engine, steps)]
    lines += breach_lines(words, engine, finding.breach, steps[-1] if steps else None)
    return [*lines, f"Hint: {finding.hint}"] if finding.hint else lines


def _story(words: Words, finding: Finding) -> list[str]:
    """Of a long play, the last steps give way to those that the violation rests on."""
    told = numbered(finding.steps)
    is_long = len(told) > LAST_STEPS + 1
    if not (is_long and (numbers := causing_numbers(words, finding, _MOST_CAUSES))):
        return looping_story(words, finding.steps, finding.loop)
    last = max(_FEWEST_LAST_STEPS, LAST_STEPS - len(numbers))
    lines = story(words, finding.steps, last=last, also=numbers)
    named = words.joined([*map(str, numbers)])
    return [
        *lines,
        "",
        f"What goes wrong rests most directly on step{'s' * (len(numbers) > 1)} {named}.",
    ]


def causing_numbers(words: Words, finding: Finding, most: int) -> list[int]:
    """As a story numbers them."""
    is_opened = bool(finding.steps) and finding.steps[0].kind != "start"
    return [each + is_opened for each in causing_steps(words.game, finding, most)]


def _table(words: Words, engine: Reference, steps: Sequence[Step]) -> list[str]:
    lines = table_lines(words, engine, steps[-1].after) if steps else []
    if len(lines) > _SHORT_TABLE_LINES:
        lines = table_lines(words, engine, steps[-1].after, brief=True)
        lines.append("(Other variables are as at the start.)")
    if len(lines) > _MOST_TABLE_LINES:
        lines[_MOST_TABLE_LINES:] = ["... (the replay shows it all)"]
    return ["The table is then:", *(f"  {line}" for line in lines), ""] if lines else []


def breach_lines(words: Words, engine: Reference, breach: Breach, step: Step | None) -> list[str]:
    """The engine's own message is the more exact, but it is only to be had in English."""
    why = message(breach.cause, words.term) if words.tr.is_english else account(words, breach.cause)
    lines = [f"{place_in_spec(breach.span)}: {why}"]
    if quoted := breach.span.line_text.strip():
        lines.append(f"    {quoted}")
    if step and step.kind == "halt" and not step.fault:
        lines += [f"  - {line}" for line in _refusal_lines(words, engine, step.before)]
    return lines


def _refusal_lines(words: Words, engine: Reference, state: State) -> list[str]:
    """For each action, why some of its moves are refused."""
    reasons: dict[str, dict[str, None]] = {}
    for _, _, move, refusal in barred_moves(engine, state):
        action = words.name("action", action_of(words.game, state, move).name)
        reasons.setdefault(action, {})[words.refusal(refusal)] = None
    return [
        words.tr("To {action}: {reasons}", action=action, reasons=words.tr("; ").join(each))
        for action, each in reasons.items()
    ]
