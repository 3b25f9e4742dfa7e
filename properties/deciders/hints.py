"""Saying so when a `measure` or a `given` faults. No verdict rests on one, so it is no breach."""

from collections.abc import Iterable
from pathlib import Path

from properties.checker import Checker
from properties.proofs.samples import Samples
from rulespec import ir
from rulespec.ir.analysis import may_fault

_STATES_A_PHASE = 200


def note_faults(checker: Checker, hints: Iterable[ir.Function], samples: Samples) -> None:
    for hint in filter(may_fault, hints):
        rows = (samples.of(phase)[:_STATES_A_PHASE] for phase in range(checker.game.over))
        faults = (checker.engine.fault_in(hint, state) for each in rows for state in each.tolist())
        if fault := next(filter(None, faults), None):
            place = f"{Path(hint.span.file).name}:{hint.span.line}"
            checker.misfits.append(
                f"The hint `{hint.span.text}` at {place} meets a fault in play, and cannot help a"
                f" proof there: {fault.message}."
            )
