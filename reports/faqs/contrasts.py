"""How a FAQ's example goes under another reading."""

from collections.abc import Sequence
from typing import NamedTuple

from engines.steps import Move, Step
from properties.refusals import Barred
from reports.faqs.sentences import attempt_text, changed, narrated
from reports.stories.words import Words, capitalised
from rulespec import ir
from variants.faqs.entries import Entry, OtherReading

_MOST_LINES = 3


class Contrast(NamedTuple):
    """Once the two plays have parted: what is still told of both, and then of each alone."""

    both: list[str]
    ours: list[str]
    theirs: list[str]


def contrast(words: Words, entry: Entry, other: OtherReading) -> Contrast:
    their_words = Words(other.game, words.tr)
    if found := _in_refusals(words, their_words, entry, other):
        return found
    own_steps, their_steps = entry.steps[entry.shared :], other.steps[entry.shared :]
    if entry.origin not in ("case", "ambiguity"):
        own_steps, their_steps = own_steps[-1:], their_steps[-1:]
    both: list[str] = []
    for telling in (narrated, changed):
        ours = [line for step in own_steps for line in telling(words, step)]
        theirs = [line for step in their_steps for line in telling(their_words, step)]
        pairs = enumerate(zip(ours, theirs, strict=False))
        parted = next((n for n, (a, b) in pairs if a != b), min(len(ours), len(theirs)))
        both = ours[:parted] if telling is narrated else both
        ours, theirs = _apart(ours[parted:], theirs[parted:])
        if not theirs and other.next_move:
            return Contrast(both, ours, [_choice(their_words, other.steps[-1], *other.next_move)])
        if not theirs and their_steps and other.is_midway:
            settled = _settled(own_steps, their_steps)
            ours = [x for x in ours if any(x in telling(words, step) for step in settled)]
        if ours or theirs:
            return Contrast(both, ours, theirs)
    return Contrast(both, [], [])


def _apart(ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """What each has that the other lacks; or, if they differ in order alone, how each begins."""
    own, others = ([x for x in a if x not in b] for a, b in ((ours, theirs), (theirs, ours)))
    return (own[:_MOST_LINES], others[:_MOST_LINES]) if own or others else (ours[:2], theirs[:2])


def _settled(ours: Sequence[Step], theirs: Sequence[Step]) -> list[Step]:
    """Those of our steps whose counterparts cannot still be to come, where their play stops."""
    phases = {step.before[ir.PHASE_CELL] for step in theirs}
    return [step for step in ours[: len(theirs)] if step.before[ir.PHASE_CELL] in phases]


def _in_refusals(
    words: Words, their_words: Words, entry: Entry, other: OtherReading
) -> Contrast | None:
    if allowed := other.allows:
        return Contrast([], [attempt_text(words, allowed)], [_allowed(words, allowed)])
    for each in other.barred:
        is_played = any(step.move == each.move for step in entry.steps[entry.shared :])
        is_ours_too = any(each.refusal == ours.refusal for ours in entry.barred)
        if each.is_worded and is_played and not is_ours_too:
            return Contrast([], [_allowed(their_words, each)], [attempt_text(their_words, each)])
    return None


def _allowed(words: Words, barred: Barred) -> str:
    player, move = capitalised(words.seat(barred.seat)), words.move(barred.state, barred.move)
    return words.tr("{player} may {move}.", player=player, move=move)


def _choice(words: Words, last: Step, seat: int, move: Move) -> str:
    """A play may tell less than its rival merely because it has stopped for a choice."""
    player, text = capitalised(words.seat(seat)), words.move(last.after, move)
    return words.tr("{player} chooses next, and might {move}.", player=player, move=text)


def under(words: Words, other: OtherReading, found: Contrast, *, after_ours: bool) -> str:
    """The other side of a contrast. `after_ours` says that the reader has just had our side."""
    tr, reading = words.tr, words.reading(other.ambiguity, other.reading)
    if found.theirs:
        story = words.sentences(*found.theirs)
        return tr("Under the reading “{reading}”: {story}", reading=reading, story=story)
    if not found.ours:
        return tr(
            "Under the reading “{reading}”, the procedure differs, though not yet what is seen.",
            reading=reading,
        )
    if after_ours:
        return tr("Under the reading “{reading}”, that does not happen.", reading=reading)
    return tr(
        "Under the reading “{reading}”, this does not happen: {story}",
        reading=reading,
        story=found.ours[0],
    )
