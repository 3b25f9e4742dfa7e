"""How a FAQ's example goes under another reading."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from engines.reference import Reference
from engines.steps import Fault, Step
from properties.refusals import Barred
from reports.faqs.sentences import attempt_text, changed, narrated
from reports.stories.words import Words, capitalised
from rulespec import ir
from variants.faqs.entries import Alternative, Entry

_MOST_LINES = 3


class Contrast(NamedTuple):
    """Once the two plays have parted: what is still told of both, and then of each alone."""

    both: list[str]
    ours: list[str]
    theirs: list[str]


def contrast(words: Words, entry: Entry, other: Alternative) -> Contrast:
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
        if not theirs and (choice := _pending(their_words, other.steps, entry.steps)):
            return Contrast(both, ours, [choice])
        if not theirs:
            settled = _settled(other.game, own_steps, their_steps)
            ours = [x for x in ours if any(x in telling(words, step) for step in settled)]
        if ours or theirs:
            return Contrast(both, ours, theirs)
    return Contrast(both, [], [])


def _apart(ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """What each has that the other lacks; or, if they differ in order alone, how each begins."""
    own, others = ([x for x in a if x not in b] for a, b in ((ours, theirs), (theirs, ours)))
    return (own[:_MOST_LINES], others[:_MOST_LINES]) if own or others else (ours[:2], theirs[:2])


def _settled(game: ir.Game, ours: Sequence[Step], theirs: Sequence[Step]) -> list[Step]:
    """Those of our steps whose counterparts cannot still be to come, where their play stops."""
    if not theirs or theirs[-1].ends_play or not Reference(game).is_automatic(theirs[-1].after):
        return list(ours)
    phases = {step.before[ir.PHASE_CELL] for step in theirs}
    return [step for step in ours[: len(theirs)] if step.before[ir.PHASE_CELL] in phases]


def _in_refusals(
    words: Words, their_words: Words, entry: Entry, other: Alternative
) -> Contrast | None:
    for each in entry.barred:
        if _is_allowed(other, each):
            return Contrast([], [attempt_text(words, each)], [_allowed(words, each)])
    for each in other.barred:
        is_played = any(step.move == each.move for step in entry.steps[entry.shared :])
        is_ours_too = any(each.refusal == ours.refusal for ours in entry.barred)
        if each.is_worded and is_played and not is_ours_too:
            return Contrast([], [_allowed(their_words, each)], [attempt_text(their_words, each)])
    return None


def _is_allowed(other: Alternative, barred: Barred) -> bool:
    with suppress(Fault):
        is_reached = any(step.after == barred.state for step in other.steps)
        return is_reached and not Reference(other.game).refusal(barred.state, barred.move)
    return False


def _allowed(words: Words, barred: Barred) -> str:
    player, move = capitalised(words.seat(barred.seat)), words.move(barred.state, barred.move)
    return words.tr("{player} may {move}.", player=player, move=move)


def _pending(words: Words, steps: Sequence[Step], rival: Sequence[Step]) -> str:
    """A play may tell less than its rival merely because it has stopped for a choice."""
    if not steps or steps[-1].ends_play:
        return ""
    engine, state = Reference(words.game), steps[-1].after
    if engine.is_over(state) or engine.is_automatic(state):
        return ""
    if any(step.after[ir.PHASE_CELL] == state[ir.PHASE_CELL] for step in rival[len(steps) - 1 :]):
        return ""
    with suppress(Fault):
        for move in engine.moves(state)[:1]:
            return words.tr(
                "{player} chooses next, and might {move}.",
                player=capitalised(words.seat(engine.actor(state) or 0)),
                move=words.move(state, move),
            )
    return ""


def under(words: Words, other: Alternative, found: Contrast, *, after_ours: bool) -> str:
    """The other side of a contrast. `after_ours` says that the reader has just had our side."""
    tr, reading = words.tr, words.text(other.reading.text)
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
