"""Following a list of moves and outcomes as far as the rules allow, and shortening it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from engines.reference import Reference
from engines.steps import Move, Odds, Step
from properties.verdicts import Finding
from rulespec import ir

# Judges a play, which it need not read to the end.
Judge = Callable[[Iterable[Step]], Finding | None]

_LONGEST_AUTOMATIC_RUN = 200
_STEPS_TO_SHRINK = 6000


class Line(NamedTuple):
    phase: int
    move: Move | None
    outcomes: Sequence[int]


def script_of(steps: Iterable[Step]) -> list[Line]:
    played = (step for step in steps if step.kind in ("move", "automatic"))
    return [Line(s.before[ir.PHASE_CELL], s.move, [n for _, n in s.outcomes]) for s in played]


def follow(
    engine: Reference, script: Sequence[Line], opening: Sequence[Step] = ()
) -> Iterator[Step]:
    """A real play, which goes on from `opening`. It skips the lines that do not fit.

    Where an outcome cannot come up, or none is given, it takes the first that can.
    """
    steps = opening or [engine.start()]
    yield from steps
    step, lines, unscripted = steps[-1], [*reversed(script)], 0
    while not (step.ends_play or engine.is_over(step.after)):
        state = step.after
        line = Line(state[ir.PHASE_CELL], None, ())
        if not engine.is_automatic(state):
            if isinstance(legal := engine.choices(state), Step):
                yield legal
                return
            while lines and (lines[-1].phase != line.phase or lines[-1].move not in legal):
                lines.pop()
            if not lines:
                return
        if lines and lines[-1].phase == line.phase:
            line = lines.pop()
        elif (unscripted := unscripted + 1) > _LONGEST_AUTOMATIC_RUN:
            return
        yield (step := engine.step(state, line.move, _preferring(line.outcomes)))


def _preferring(outcomes: Sequence[int]) -> Callable[[Odds], int]:
    wanted = iter(outcomes)

    def chance(odds: Odds) -> int:
        value = next(wanted, odds.at(0))
        if value not in odds.values or (
            odds.weights and not odds.weights[odds.values.index(value)]
        ):
            return odds.at(0)
        return value

    return chance


def shrunk(engine: Reference, finding: Finding, judge: Judge) -> Finding:
    """Leaves out stretches of the play, long ones first, while `judge` still finds a violation."""
    spent = 0

    def counted(steps: Iterable[Step], kept: int, most: int) -> Iterator[Step]:
        nonlocal spent
        for number, step in zip(range(most), steps, strict=False):
            spent += number >= kept
            yield step

    length = len(finding.steps) // 2
    while length and spent < _STEPS_TO_SHRINK:
        script = script_of(finding.steps)
        start = len(script) - length
        while start >= 0 and spent < _STEPS_TO_SHRINK:
            opening, most = finding.steps[: start + 1], len(finding.steps) - 1
            rest = script[start + length :]
            if shorter := judge(counted(follow(engine, rest, opening), len(opening), most)):
                finding, script = shorter, script_of(shorter.steps)
            start = min(start - max(1, length // 4), len(script) - length)
        length = length * 2 // 3 if length > 12 else length - 1
    return finding
