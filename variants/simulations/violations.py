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
        simulator, engine = Simulator(*arm, games=1), Reference(arm.game)
        plays = (simulator.steps(example.number) for example in examples)
        steps = next((each for each in plays if _known(engine, check, each[-1]) is None), None)
        steps = steps or simulator.steps(examples[0].number)
        known = _known(engine, check, steps[-1])
        met = totals.endings[ending]
        detail = f"met in {met:,} of {totals.games:,} simulated games"
        witness = _witness(spec, arm, start, steps, check)
        yield Result(
            check, arm.game, "violated", "simulation", detail, known, witness=witness, games_met=met
        )


def _known(engine: Reference, check: ir.Check, step: Step) -> str | None:
    for known in engine.game.knowns:
        if known.check == check and (
            known.situation is None or engine.holds(known.situation, step.before)
        ):
            return known.reason
    return None


def _witness(spec: Spec, arm: Arm, start: Start, steps: list[Step], check: ir.Check) -> Witness:
    whole = [*start.steps, *steps[1:]] if start.steps else steps
    saved = replays.record(
        spec, arm.game, whole, check=check, case=start.case, position=start.position
    )
    (replayed,) = replays.replay(saved, spec=spec).plays
    breach = next(each for each in replayed[-1].breaches if each.check == check)
    return Witness(Finding(tuple(replayed), breach), saved)
