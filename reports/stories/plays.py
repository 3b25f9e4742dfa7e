"""A play, told as a short story in the game's own words."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from engines.silence import is_silent, noticed
from engines.steps import Step, action_of, is_unseen
from reports.stories.changes import changes, disclosures, narration
from reports.stories.results import result_lines
from reports.stories.words import Words, capitalised, place_in_spec
from rulespec import ir
from rulespec.diagnostics import Span

# An abridged story keeps so many steps at its end, and so many changes in each step.
LAST_STEPS = 6
_MOST_CHANGES = 10


@dataclass(frozen=True)
class StepSummary:
    """One step: who did what, what was said of it, and what was shown and changed."""

    headline: str
    narration: tuple[str, ...]
    details: tuple[str, ...]
    span: Span | None


def step_summary(words: Words, step: Step, seat: int | None = None) -> StepSummary:
    """As `seat` saw it. With no seat, all is seen."""
    headline, span = _headline(words, step, seat)
    said = [*narration(words, step), *result_lines(words, step)]
    details = [*disclosures(words, step, seat), *changes(words, step, seat)]
    return StepSummary(headline, tuple(said), tuple(details), span)


def _headline(words: Words, step: Step, seat: int | None) -> tuple[str, Span | None]:
    game, tr = words.game, words.tr
    if step.kind in ("start", "given"):
        return tr("The start") if step.kind == "start" else tr("The position is set up"), None
    phase = game.phases[step.before[ir.PHASE_CELL]]
    if step.actor is None:
        shown = words.shows("phase", phase.name)
        return capitalised(words.name("phase", phase.name)) if shown else tr("Then"), phase.span
    player = capitalised(words.seat(step.actor))
    if step.move is None:
        return tr("{player} cannot move", player=player), phase.span
    if seat is not None and is_silent(game, step, seat):
        return tr("{player} notices nothing", player=capitalised(words.seat(seat))), None
    if is_unseen(game, step, seat):
        return tr("{player} makes an unseen move", player=player), phase.span
    move = words.move(step.before, step.move, hide_secrets=seat not in (None, step.actor))
    span = action_of(game, step.before, step.move).procedure.span
    return tr("{player}: {move}", player=player, move=move), span


def summary_lines(
    words: Words, told: StepSummary, number: int, *, cite: bool, whole: bool
) -> list[str]:
    details = list(told.details)
    if not whole and len(details) > _MOST_CHANGES + 1:
        more = words.tr("and {count} more changes", count=len(details) - _MOST_CHANGES)
        details[_MOST_CHANGES:] = [more]
    where = f"  [{place_in_spec(told.span).rpartition('/')[2]}]" if cite and told.span else ""
    body = [*told.narration, *(f"- {line}" for line in details)]
    return [f"{number:>3}. {told.headline}{where}", *(f"     {line}" for line in body)]


def story(
    words: Words,
    steps: Sequence[Step],
    *,
    seat: int | None = None,
    last: int | None = None,
    first_number: int = 1,
    cite: bool = True,
    also: Collection[int] = (),
) -> list[str]:
    """The steps as numbered lines; with `last`, only so many at the end, and those in `also`.

    They need not start at the set-up. With `cite`, each names its line of the spec.
    """
    told = numbered(noticed(words.game, steps, seat), first_number)
    kept = {*told} if last is None else {*[*told][max(0, len(told) - last) :], *also}
    lines: list[str] = []
    for is_kept, run in groupby(told, kept.__contains__):
        # Leaving out a single step would save nothing.
        if len(numbers := [*run]) > 1 and not is_kept:
            gap = words.tr("{count} earlier steps", count=len(numbers))
            gap = words.tr("{count} other steps", count=len(numbers)) if lines else gap
            lines.append(f"     ({gap})")
            continue
        for number in numbers:
            summary = step_summary(words, told[number], seat)
            lines += summary_lines(words, summary, number, cite=cite, whole=last is None)
    return lines


def numbered(steps: Sequence[Step], first: int = 1) -> dict[int, Step]:
    """As a story numbers them."""
    return dict(enumerate((step for step in steps if step.kind != "start"), start=first))


def looping_story(
    words: Words, steps: Sequence[Step], loop: int, *, seat: int | None = None, whole: bool = False
) -> list[str]:
    """The stem, and then the last `loop` steps, if any, which end where they begin."""
    cut = len(steps) - loop
    stem, cycle = (noticed(words.game, part, seat) for part in (steps[:cut], steps[cut:]))
    if not cycle:
        return story(words, stem, seat=seat, last=None if whole else LAST_STEPS)
    first = len(numbered(stem)) + 1
    lines = story(words, stem, seat=seat, last=None if whole else 2)
    lines.append(loop_notice(words, len(cycle)))
    shown = None if whole else 2 * LAST_STEPS
    return lines + story(words, cycle, seat=seat, last=shown, first_number=first)


def loop_notice(words: Words, loop: int) -> str:
    return words.tr.plural(
        "The next step ends where it begins, so it can repeat for ever.",
        "The next {count} steps end where they begin, so they can repeat for ever.",
        loop,
    )
