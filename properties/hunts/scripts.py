"""Following a list of moves and outcomes as far as the rules allow, and shortening it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from engines.chance import first_outcome, preferring
from engines.play.loop import Turn, play_on
from engines.reference import Reference
from engines.steps import Move, Step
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
    return [Line(s.before[ir.PHASE_CELL], s.move, s.outcome_values) for s in played]


def follow(
    engine: Reference, script: Sequence[Line], opening: Sequence[Step] = ()
) -> Iterator[Step]:
    """A real play, which goes on from `opening`. It skips the lines that do not fit.

    Where an outcome cannot come up, or none is given, it takes the first that can.
    """
    steps = opening or [engine.start()]
    lines, unscripted = [*reversed(script)], 0

    def take(turn: Turn) -> Step | None:
        nonlocal unscripted
        line = Line(turn.state[ir.PHASE_CELL], None, ())
        if turn.moves:
            while lines and (lines[-1].phase != line.phase or lines[-1].move not in turn.moves):
                lines.pop()
        if lines and lines[-1].phase == line.phase:
            line = lines.pop()
        elif turn.moves or (unscripted := unscripted + 1) > _LONGEST_AUTOMATIC_RUN:
            return None
        return engine.step(turn.state, line.move, preferring(line.outcomes, first_outcome))

    yield from steps
    yield from play_on(engine, steps, take, max_moves=len(script) + 1)


def stretches(
    size: Callable[[], int], length: int, may_go_shorter: Callable[[], bool] = lambda: True
) -> Iterator[tuple[int, int]]:
    """The start and length of each stretch to leave out of a script, whose `size` may fall."""
    while length and may_go_shorter():
        start = size() - length
        while start >= 0:
            yield start, length
            start = min(start - max(1, length // 4), size() - length)
        length = length * 2 // 3 if length > 12 else length - 1


def shrunk(engine: Reference, finding: Finding, judge: Judge) -> Finding:
    """Leaves out stretches of the play, long ones first, while `judge` still finds a violation."""
    spent, script = 0, script_of(finding.steps)

    def counted(steps: Iterable[Step], kept: int, most: int) -> Iterator[Step]:
        nonlocal spent
        for number, step in zip(range(most), steps, strict=False):
            spent += number >= kept
            yield step

    def size() -> int:
        return len(script)

    for start, length in stretches(size, len(finding.steps) // 2):
        if spent >= _STEPS_TO_SHRINK:
            break
        opening, most = finding.steps[: start + 1], len(finding.steps) - 1
        play = follow(engine, script[start + length :], opening)
        if shorter := judge(counted(play, len(opening), most)):
            finding, script = shorter, script_of(shorter.steps)
    return finding
