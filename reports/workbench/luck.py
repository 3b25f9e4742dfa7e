"""Fixing a roll or a draw: the step is made again, with another outcome."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from engines.chance import Stream, preferring
from engines.facts import Instance
from engines.reference import Reference
from engines.steps import Odds, Route, Step, Told
from engines.views import always_sees
from reports.output.documents import Json
from reports.stories.words import Words, capitalised
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import play_code, reads_hidden, slots_read, walk

_MOST_OUTCOMES = 1000


@lru_cache(maxsize=8)
def _open_rolls(game: ir.Game) -> set[Span]:
    """Those whose odds anybody can work out. A local from outside a roll may hold a secret."""

    def is_open(roll: ir.Roll) -> bool:
        parts = (*roll.clauses, roll.value, roll.weight)
        own = {each.local.slot for each in walk(parts) if isinstance(each, ir.Loop | ir.Let)}
        return not roll.clauses or (not reads_hidden(parts) and slots_read(*parts) <= own)

    rolls = [each for each in walk(play_code(game)) if isinstance(each, ir.Roll)]
    return {each.span for each in rolls} - {each.span for each in rolls if not is_open(each)}


def _knows_odds(game: ir.Game, told: Told, seat: int) -> bool:
    if not told.audience >> seat & 1:
        return False
    if not isinstance(told.about, Route):
        return told.span in _open_rolls(game)
    source = told.about.source
    zones = (each for each in game.zones if each.name == source.name)
    return any(always_sees(game, each, source.at, seat) for each in zones)


def fixable(game: ir.Game, step: Step, seat: int | None) -> list[int]:
    """Which of its outcomes. A seat may not fix one whose odds it cannot see."""
    events = enumerate(step.chance_events)
    return [n for n, told in events if seat is None or _knows_odds(game, told, seat)]


def events_of(words: Words, steps: Sequence[Step], seat: int | None) -> Iterator[Json]:
    """Those that can be fixed, in order."""
    for step in steps:
        events = step.chance_events
        for number in fixable(words.game, step, seat):
            odds, value = step.outcomes[number]
            yield {
                "name": capitalised(_subject(words, events[number])),
                "value": value,
                "options": [(words.value(odds.family, n), n) for n in _outcomes(odds, value)],
            }


def _subject(words: Words, told: Told) -> str:
    if isinstance(told.about, Route):
        source, target = map(words.instance, told.about)
        return words.tr("From {source} to {target}", source=source, target=target)
    assert isinstance(told.about, Instance)
    return words.instance(told.about)


def _outcomes(odds: Odds, value: int) -> list[int]:
    return sorted({value, *(each for each, _ in islice(odds.possible(), _MOST_OUTCOMES))})


def fixed(
    engine: Reference,
    steps: Sequence[Step],
    opening: ir.Case | ir.Position | None,
    seat: int | None,
    changes: Mapping[int, int],
) -> list[Step] | None:
    """The steps again, with `changes` to the events by their places in `events_of`.

    Other outcomes stay where they can. None if one of the changes cannot come up.
    """
    places = [(n, at) for n, step in enumerate(steps) for at in fixable(engine.game, step, seat)]
    if not changes or not all(each in range(len(places)) for each in changes):
        return None
    wanted, state = {places[n]: value for n, value in changes.items()}, steps[0].before
    made: list[Step] = []
    for number, step in enumerate(steps[: max(wanted)[0] + 1]):
        if state[ir.PHASE_CELL] != step.before[ir.PHASE_CELL] or (made and made[-1].ends_play):
            return None
        script = [wanted.get((number, at), each) for at, each in enumerate(step.outcome_values)]
        chance = preferring(script, Stream(sum(state), number).chance)
        if step.kind == "given" and opening:
            made.append(engine.given(opening, chance))
        elif step.kind in ("move", "automatic") and (state == step.before or not step.move):
            made.append(engine.step(state, step.move, chance))
        else:
            return None
        state = made[-1].after
    came_up = (made[n].outcome_values[at : at + 1] == (each,) for (n, at), each in wanted.items())
    return made if all(came_up) else None
