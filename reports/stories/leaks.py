"""Two plays side by side, and what a player can learn from the difference between them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from engines.reference import Reference
from engines.silence import is_silent, noticed
from engines.steps import Fault, State, Step, Told
from engines.views import events_for
from reports.output.escaping import one_line
from reports.stories.changes import narration, told_text
from reports.stories.plays import LAST_STEPS, numbered, step_summary, summary_lines
from reports.stories.tabletop import storage_views
from reports.stories.words import Words
from rulespec import ir

_COLUMN = 47
_MOST_DIFFERENCES = 4

# How a difference reaches a player, and what it is in each play.
Difference = tuple[str, str, str]


def side_by_side(headers: Sequence[str], rows: Sequence[Sequence[Sequence[str]]]) -> list[str]:
    """Each row holds the lines for the left, and those for the right."""
    from wcwidth import wcswidth

    def wrapped(lines: Sequence[str]) -> list[str]:
        return [piece for line in lines for piece in _wrap(one_line(line))]

    lines = []
    for row in [[[header, "-" * _COLUMN] for header in headers], *rows]:
        for left, right in zip_longest(*map(wrapped, row), fillvalue=""):
            lines.append(f"{left}{' ' * (_COLUMN - wcswidth(left))} | {right}".rstrip())
    return lines


def _wrap(line: str) -> list[str]:
    from wcwidth import wrap

    return list(wrap(line, _COLUMN, subsequent_indent=" " * 7)) or [""]


def twin_story(
    words: Words,
    plays: Sequence[Sequence[Step]],
    *,
    seat: int | None = None,
    watcher: int | None = None,
    whole: bool = False,
) -> list[str]:
    """Unless `whole`, only the last steps are told, and the first few in which the plays differ.

    A step that is silent to the `watcher` has a row to itself.
    """

    def told(number: int, step: Step) -> list[str]:
        return summary_lines(
            words, step_summary(words, step, seat), number, cite=False, whole=whole
        )

    pairs = [*_abreast(words.game, [noticed(words.game, play, seat) for play in plays], watcher)]
    differing = [n for n, (a, b) in enumerate(pairs) if _choices(a) != _choices(b)]
    kept = {*differing[:2], *range(len(pairs) - LAST_STEPS // 2, len(pairs))}
    rows: list[list[list[str]]] = []
    for number, pair in enumerate(pairs):
        if whole or number in kept or len(pairs) <= LAST_STEPS:
            rows.append([told(*each) if each else [] for each in pair])
        elif number == 0 or number - 1 in kept:
            rows.append([["     ..."]] * 2)
    return side_by_side([words.tr("One play"), words.tr("Another")], rows)


def _abreast(
    game: ir.Game, plays: Sequence[Sequence[Step]], watcher: int | None
) -> Iterator[list[tuple[int, Step] | None]]:
    left = [[*numbered(play).items()][::-1] for play in plays]
    while any(left):
        silent = [bool(each) and is_silent(game, each[-1][1], watcher) for each in left]
        goes = silent if any(silent) else map(bool, left)
        yield [each.pop() if its else None for each, its in zip(left, goes, strict=True)]


def _choices(told: tuple[int, Step] | None) -> object:
    return told and (told[1].move, told[1].outcome_values)


def differences(
    words: Words, engine: Reference, steps: Sequence[Step], seat: int
) -> list[Difference]:
    """What `seat` can tell apart in the last steps of two plays."""
    tr = words.tr

    def told(step: Step) -> list[str]:
        events = [each for each in events_for(step, seat) if isinstance(each, Told)]
        return [told_text(words, each) or each.text for each in events]

    def phase(step: Step) -> list[str]:
        return [words.value(words.game.phase_names, step.after[ir.PHASE_CELL])]

    channels = [
        (tr("What they are shown"), told),
        (tr("What is announced"), lambda step: narration(words, step)),
        (tr("What comes next"), phase),
        (tr("Who is to act"), lambda step: _actor(words, engine, step.after)),
    ]
    found = [_apart(words, name, *map(read, steps)) for name, read in channels]
    one, other = (
        {s.name: s.text for s in storage_views(words, step.after, seat)} for step in steps
    )
    for name in one | other:
        found.append(_apart(words, name, *([t[name]] if name in t else [] for t in (one, other))))
    if not any(found):
        moves = (_own_moves(words, engine, step.after, seat) for step in steps)
        found.append(_apart(words, tr("Their own legal moves"), *moves))
    return list(filter(None, found))[:_MOST_DIFFERENCES]


def _apart(words: Words, channel: str, one: list[str], other: list[str]) -> Difference | None:
    if one == other:
        return None
    only = [[each for each in a if each not in b] for a, b in ((one, other), (other, one))]
    left, right = (
        words.tr("; ").join(each[:_MOST_DIFFERENCES]) or words.tr("nothing of the kind")
        for each in (only if any(only) else (one, other))
    )
    return channel, left, right


def _actor(words: Words, engine: Reference, state: State) -> list[str]:
    with suppress(Fault):
        if (actor := engine.actor(state)) is not None:
            return [words.seat(actor)]
    return []


def _own_moves(words: Words, engine: Reference, state: State, seat: int) -> list[str]:
    with suppress(Fault):
        if engine.actor(state) == seat:
            return [words.move(state, move) for move in engine.moves(state)]
    return []


def leak_lines(
    words: Words, engine: Reference, plays: Sequence[Sequence[Step]], watcher: int
) -> list[str]:
    """Who learns what, and through which channel."""
    tr, player = words.tr, words.seat(watcher)
    lines = [tr("The plays look the same to {player} until their last step.", player=player)]
    for channel, one, other in differences(words, engine, [play[-1] for play in plays], watcher):
        text = tr("in one play, {one}; in the other, {other}", one=one, other=other)
        lines.append(tr("{name}: {text}", name=channel, text=text))
    return lines
