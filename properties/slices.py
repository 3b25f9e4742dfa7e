"""The steps of a play that its violation rests on."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from engines import causes
from engines.reference.origins import Change, Origins
from engines.steps import Step
from properties.verdicts import Finding
from rulespec import ir
from rulespec.ir.probes import state_probes

# A cell that changes in so many of the steps would lead back through them all. One that names a
# player is most likely whose turn it is, which nearly every line reads.
_BUSY_SHARE, _BUSY_SHARE_OF_A_SEAT = 0.7, 0.15
_LONGEST_PLAY = 5000


def causing_steps(game: ir.Game, finding: Finding, most: int) -> list[int]:
    """By position: those that changed what the faulty line read, then what those read, and so on.

    The last step is left out.
    """
    steps, cause = finding.steps, finding.breach.cause
    if finding.twin or finding.loop or not 1 < len(steps) <= _LONGEST_PLAY:
        return []
    found = [cause.lost_by] if isinstance(cause, causes.OutOfReach) and cause.lost_by else []
    layer, seen = _read(game, finding), set[Change]()
    busy = _busy_cells(game, steps)
    while layer and len(found) <= most:
        onward: list[Change] = []
        for change in layer:
            if change not in seen and change.cell not in busy:
                seen.add(change)
                found += [change.step] * (change.step not in found)
                # What a step reads of its own work is as near as the step itself.
                layer += (each for each in change.read if each.step == change.step)
                onward += change.read
        layer = onward
    return sorted([each for each in found if each < len(steps) - 1][:most])


def _busy_cells(game: ir.Game, steps: Sequence[Step]) -> set[int]:
    pairs = (enumerate(zip(step.before, step.after, strict=True)) for step in steps)
    changes = Counter(cell for each in pairs for cell, (was, now) in each if was != now)
    seats = {
        each.base for each in game.variables if each.type.family == game.seats and not each.indices
    }
    return {ir.PHASE_CELL} | {
        cell
        for cell, count in changes.items()
        if count > max(2, len(steps) * (_BUSY_SHARE_OF_A_SEAT if cell in seats else _BUSY_SHARE))
    }


def _read(game: ir.Game, finding: Finding) -> list[Change]:
    origins, breach = Origins(game, finding.steps), finding.breach
    if read := origins.read_at(breach.span):
        return read
    if isinstance(breach.cause, causes.OutOfReach):
        return []
    named = (f for f in game.invariants if ir.Check("invariant", f.name) == breach.check)
    claims = (e.claim for e in game.strategies if ir.Check("strategy", e.name) == breach.check)
    placed = (f for f in (*game.invariants, *state_probes(game)) if f.span == breach.span)
    if question := next(iter([*named, *(each.goal for each in claims if each), *placed]), None):
        return origins.read_by(partial(origins.evaluate, question))
    if origins.is_over(finding.steps[-1].after):
        return origins.read_by(origins.standings) if finding.steps[-1].fault else []
    is_halt = finding.steps[-1].kind == "halt" or isinstance(breach.cause, causes.Trap)
    return origins.read_by(origins.moves) if is_halt else []
