"""Simulated games that met a fault or left a player stuck, as findings with a replay."""

from collections.abc import Iterator

from engines.play import replays
from engines.reference import Reference
from engines.simulation.simulator import Ending, Simulator
from engines.steps import Step
from properties.verdicts import Finding, Result, Witness
from rulespec import Spec, ir
from variants.runs.starts import Start
from variants.runs.tasks import Arm
from variants.statistics.totals import Totals

_CHECKS = {Ending.FAULT: ir.FAULTS, Ending.STUCK: ir.NEVER_STUCK}


def violations_met(spec: Spec, arm: Arm, start: Start, totals: Totals) -> Iterator[Result]:
    """For each kind, the shortest game that no `known` excuses, or else the shortest."""
    for ending, check in _CHECKS.items():
        if not (examples := totals.examples.get(ending)):
            continue
        simulator = Simulator(*arm, games=1)
        excused: list[tuple[list[Step], str | None]] = []
        for example in examples:
            steps = simulator.steps(example.number)
            excused.append((steps, _excuse(Reference(arm.game), check, steps[-1])))
            if excused[-1][1] is None:
                break
        steps, known = excused[-1 if excused[-1][1] is None else 0]
        met = totals.endings[ending]
        detail = f"met in {met:,} of {totals.games:,} simulated games"
        witness = _witness(spec, arm, start, steps, check)
        yield Result(
            check, arm.game, "violated", "simulation", detail, known, witness=witness, games_met=met
        )


def _excuse(engine: Reference, check: ir.Check, step: Step) -> str | None:
    for known in engine.game.knowns:
        if known.check == check and (
            known.situation is None or engine.holds(known.situation, step.before)
        ):
            return known.reason
    return None


def _witness(spec: Spec, arm: Arm, start: Start, steps: list[Step], check: ir.Check) -> Witness:
    whole = start.whole_play(steps)
    saved = replays.record(
        spec, arm.game, whole, check=check, case=start.case, position=start.position
    )
    (replayed,) = replays.replay(saved, spec=spec).plays
    breach = next(each for each in replayed[-1].breaches if each.check == check)
    return Witness(Finding(tuple(replayed), breach), saved)
