"""The example of a FAQ entry, in a few lines of prose."""

from collections.abc import Iterator, Sequence

from engines.steps import Step, action_of
from properties.entries import Alternative, Entry
from properties.refusals import Barred
from reports.questions import attempt_text
from reports.stories import beat
from reports.tabletop import Spot, spots
from reports.words import Words, capitalised

_MOST_STEPS = 4
_MOST_LINES = 4
# A zone with more pieces than this is scenery, such as a deck.
_MOST_PIECES = 6


def _told(words: Words, entry: Entry) -> list[Step]:
    """The steps that a player would notice: from the last such move on, or for a case all."""
    steps = [step for step in entry.steps if step.kind not in ("start", "given")]
    if entry.loop:
        return steps[-entry.loop :][:_MOST_STEPS]
    if entry.shared and not entry.barred and entry.steps[entry.shared :]:
        return list(entry.steps[entry.shared :][:_MOST_STEPS])
    if entry.shared:
        steps = [step for step in entry.steps[: entry.shared] if step.kind != "start"]

    def is_noticed(step: Step) -> bool:
        told = beat(words, step)
        return step.kind == "halt" or bool(told.narration or (step.move and told.details))

    noticed: list[Step] = []
    for step in reversed(steps):
        if is_noticed(step) or (step.move and (step is steps[-1] or entry.origin != "case")):
            noticed.insert(0, step)
            is_cause = entry.origin != "case" and step.move and is_noticed(step)
            if is_cause or len(noticed) == _MOST_STEPS:
                break
    told = noticed or ([] if entry.barred else steps[-1:])
    return [*told, *filter(is_noticed, entry.aftermath)]


def setting(words: Words, entry: Entry) -> str:
    """How many play and how far the game has come, and what lies on the table that matters."""
    if not entry.steps:
        return ""
    tr, told = words.tr, _told(words, entry)
    opening = [tr.plural("{count} player", "{count} players", entry.game.players)]
    start = next((n for n, s in enumerate(entry.steps) if told and s is told[0]), len(entry.steps))
    moves = sum(step.kind == "move" for step in entry.steps[:start])
    if entry.origin != "case" and moves:
        opening.append(tr.plural("after {count} move", "after {count} moves", moves))
    scene = (tr("{name}: {text}", name=s.name, text=s.text) for s in _scene(words, entry, told))
    return words.sentences(*map(words.sentence, (words.listed(opening), *scene)))


def _scene(words: Words, entry: Entry, told: list[Step]) -> list[Spot]:
    """What a case lays out and then changes, or what a player has whose first move is refused."""
    if entry.origin != "case" and (told or not entry.barred):
        return []
    state = (
        told[0].before
        if told
        else (entry.barred[0].state if entry.barred else entry.steps[-1].after)
    )
    initial, final = (spots(words, each) for each in (entry.game.initial, entry.steps[-1].after))
    laid = [
        spot
        for spot in spots(words, state)
        if spot not in initial and 0 < sum(chip.copies for chip in spot.chips or ()) <= _MOST_PIECES
    ]
    seats = {each.seat for each in entry.barred} or set(range(entry.game.players))
    changed = [spot for spot in laid if spot not in final]
    return (changed or [spot for spot in laid if spot.owner in seats])[:_MOST_LINES]


def example_lines(words: Words, entry: Entry) -> Iterator[str]:
    for step in _told(words, entry):
        told = beat(words, step)
        lines = told.narration[-2 * _MOST_LINES :] or told.details[:_MOST_LINES]
        headline = "" if lines and _goes_without_saying(words, step, lines[0]) else told.headline
        yield words.sentences(*map(words.sentence, (headline, *lines)))
    yield from barred_lines(words, entry.barred)
    if entry.loop:
        yield loop_text(words, entry.loop)
    if entry.origin == "ambiguity" and entry.steps:
        other = entry.alternatives[0]
        reading = words.text(other.reading.text)
        opening = words.tr("Under the reading “{reading}”, it goes otherwise.", reading=reading)
        yield words.sentences(opening, *otherwise(words, entry, other))


def loop_text(words: Words, steps: int) -> str:
    return words.tr.plural(
        "After {count} step the table is as it was, so this can repeat for ever.",
        "After {count} steps the table is as it was, so this can repeat for ever.",
        steps,
    )


def _goes_without_saying(words: Words, step: Step, first_line: str) -> bool:
    """Narration that names the player tells the move too, unless that was made in secret."""
    if step.actor is None or step.move is None:
        return step.actor is None
    action = action_of(words.game, step.before, step.move)
    is_named = first_line.startswith(capitalised(words.seat(step.actor)))
    return is_named and not any(each.secret for each in action.parameters)


def barred_lines(words: Words, refused: Sequence[Barred]) -> list[str]:
    return [attempt_text(words, each) for each in refused if each.is_worded][:_MOST_LINES]


def otherwise(words: Words, entry: Entry, other: Alternative) -> list[str]:
    """What happens in the example under the other reading, and not under ours."""
    theirs = Words(other.game, words.tr)
    ours_barred, others_barred = ([b.move for b in each.barred] for each in (entry, other))
    fresh = [each for each in other.barred if each.move not in ours_barred]
    if entry.barred and not set(ours_barred) & set(others_barred) and (entry.shared or not fresh):
        return [words.tr("That move is allowed.")]
    if fresh:
        return barred_lines(theirs, fresh[-1:])
    start = max(entry.shared - 1, 0)
    beats = [
        [beat(w, step) for step in each.steps[start:]]
        for w, each in ((words, entry), (theirs, other))
    ]
    ours, others = ([line for told in each for line in told.narration] for each in beats)
    if new := [line for line in others if line not in ours]:
        return new[:_MOST_LINES]
    if lacking := [line for line in ours if line not in others]:
        return [words.tr("This part is left out: “{story}”", story=lacking[0])]
    if reordered := [line for own, line in zip(ours, others, strict=False) if line != own]:
        return reordered[:2]
    ours, others = ([line for told in each for line in told.details] for each in beats)
    return [words.sentence(line) for line in others if line not in ours][:_MOST_LINES]
