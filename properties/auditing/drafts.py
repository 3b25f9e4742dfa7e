"""Drafting the case that would catch a missed slip."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import prod
from typing import NamedTuple

from engines.chance import first_outcome, preferring
from engines.reference import Reference
from engines.steps import Fault, Move, State, Step
from engines.work import Budget
from properties.auditing import positions
from properties.auditing.differences import Slipped
from properties.case_texts import INDENT, move_text, script_lines, turns_of
from properties.cases import run_case
from rulespec import InputError, Spec, ir, patches

_MOST_OUTCOMES, _MOST_AUTOMATIC_STEPS, _STARTS_TRIED = 200, 60, 3
_LONGEST_FROM_THE_SET_UP = 12
_VERIFYING = Budget(0.3)


class _Script(NamedTuple):
    """Each of the `turns` is a step, and the automatic ones after it. The first is the `given`."""

    turns: list[list[Step]]
    ending: str


def _settled(engine: Reference, first: Step, luck: Iterator[int]) -> list[Step]:
    steps = [first]
    while not steps[-1].fault and engine.is_automatic(steps[-1].after):
        if len(steps) > _MOST_AUTOMATIC_STEPS:
            break
        steps.append(engine.step(steps[-1].after, None, preferring(luck, first_outcome)))
    return steps


class _Drafter:
    """It replays the rest of a play from some position, until a case could tell the two apart."""

    def __init__(self, slipped: Slipped, rest: Sequence[Step]) -> None:
        self._slipped = slipped
        self._turns = turns_of(rest)

    def script(self, position: positions.Position) -> _Script | None:
        games, engines = self._slipped.games, self._slipped.engines
        turns: list[list[Step]] = []
        try:
            states = [position.state(each) for each in games]
            for turn in self._turns:
                moves: list[Move | None] = [turn[0].move if turns else None] * 2
                if turns:
                    if states[0][ir.PHASE_CELL] != turn[0].before[ir.PHASE_CELL]:
                        return None
                    if not moves[0] or engines[0].refusal(states[0], moves[0]):
                        return None
                plays = []
                for side, (engine, state) in enumerate(zip(engines, states, strict=True)):
                    luck = iter([value for step in turn for value in step.outcome_values])
                    first = Step("given", state, state)
                    if move := moves[side]:
                        first = engine.step(state, move, preferring(luck, first_outcome))
                    plays.append(_settled(engine, first, luck))
                turns.append(plays[0])
                states = [play[-1].after for play in plays]
                if plays[0][-1].fault or engines[0].is_automatic(states[0]):
                    return None
                if plays[1][-1].fault:
                    return None
                if ending := self._ending(states[0], states[1]):
                    # A smaller position must not need a longer script.
                    del self._turns[len(turns) :]
                    return _Script(turns, ending)
        except Fault:
            pass
        return None

    def _ending(self, ours: State, theirs: State) -> str | None:
        """The line of a case that holds in the first state alone."""
        slipped = self._slipped
        game, engine = slipped.games[0], slipped.engines[0]
        if expected := positions.expectation(game, ours, theirs, slipped.unlike((ours, theirs))):
            return f"expect {expected}"
        if found := slipped.in_results((ours, theirs)):
            return f"expect {positions.equation(found.subject, found.sides[0])}"
        if ours[ir.PHASE_CELL] != theirs[ir.PHASE_CELL] or engine.is_over(ours):
            return None
        if not (found := slipped.in_choices((ours, theirs))):
            return None
        if found.kind == "view":
            return f"expect actor == {found.sides[0]}"
        if move := found.only[1]:
            return f"refuse {move_text(slipped.games[1], theirs, move)}"
        return found.only[0] and f"play {move_text(game, ours, found.only[0])}"


def _text(
    spec: Spec, game: ir.Game, position: positions.Position, script: _Script, is_fixed: bool
) -> str:
    is_usual = game.players == spec.player_counts(game.configuration)[0]
    lines = script_lines(game, position.lines(game), script.turns, is_fixed=is_fixed)
    return "\n".join(INDENT + each for each in (*lines[is_usual:], script.ending))


def _is_sound(specs: Sequence[Spec], game: ir.Game, text: str) -> bool:
    """Whether it holds as written, under every outcome, and fails with the slip."""
    with suppress(InputError):
        for spec, should_hold in zip(specs, (True, False), strict=True):
            own, case = spec.drafted(f'case draft "":\n{text}\n', game.configuration)
            run = run_case(Reference(own, audit=False), case, _VERIFYING)
            if not (run.complete if should_hold else run.failure):
                return False
        return True
    return False


def draft(
    specs: Sequence[Spec], slipped: Slipped, play: Sequence[Step], differs_at: int
) -> str | None:
    """The lines under a case's first. `play` is as written, and goes on past the parting."""
    game = slipped.games[0]
    declared = patches.apply(specs[0].declarations, game.configuration).declarations
    phases = sum(each.keyword == "phase" for each in declared)
    starts = (
        n for n in range(differs_at, 0, -1) if positions.can_be_given(game, play[n].before, phases)
    )
    tried = [*islice(starts, _STARTS_TRIED)]
    is_short = sum(bool(step.move) for step in play[:differs_at]) <= _LONGEST_FROM_THE_SET_UP
    for start in dict.fromkeys(tried + [1] * is_short):
        drafter = _Drafter(slipped, [each for each in play[start:] if each.kind != "halt"])
        position = positions.smallest(game, play[start].before, drafter.script)
        if not position or not (script := drafter.script(position)):
            continue
        events = (odds for turn in script.turns for step in turn for odds, _ in step.outcomes)
        is_wide = (
            prod(len([*islice(each.possible(), _MOST_OUTCOMES)]) for each in events)
            >= _MOST_OUTCOMES
        )
        texts = (_text(specs[0], game, position, script, is_fixed) for is_fixed in (is_wide, True))
        if sound := next((n for n in dict.fromkeys(texts) if _is_sound(specs, game, n)), None):
            return sound
    return None
