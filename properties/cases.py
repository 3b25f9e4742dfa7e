"""Running a case under every chance outcome."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from engines import causes
from engines.chance import CannotComeUp, insisting
from engines.facts import Shown
from engines.messages import message
from engines.play.replays import outcome_named
from engines.reference import Reference
from engines.reference.engine import each_outcome
from engines.steps import Breach, Chance, Fault, Move, State, Step
from engines.work import UNLIMITED, Allowance, Budget
from rulespec import ir
from rulespec.diagnostics import Span

_Play = tuple[Step, ...]
# A state, and the fixed chance outcomes that are still to come.
_Position = tuple[State, tuple[str, ...]]
_Run = Callable[[Chance], Step]


@dataclass(frozen=True)
class CaseRun:
    """A failure and its play, or else one play that holds. Only `complete` tried every outcome.

    With `is_misfit`, what failed was the script's fixed luck, or the wording of a refusal.
    """

    complete: bool
    outcomes: int
    steps: _Play
    failure: Breach | None = None
    is_misfit: bool = False


class _Failed(Exception):
    def __init__(self, steps: _Play, span: Span, cause: causes.Cause) -> None:
        self.steps, self.span, self.cause = steps, span, cause


class _Misfit(_Failed):
    pass


class _OutOfTime(Exception):
    pass


def run_case(
    engine: Reference, case: ir.Case, budget: Budget = UNLIMITED, *, sample: Chance | None = None
) -> CaseRun:
    """With `sample`, follows only the outcomes that it picks."""
    runner = _Runner(engine, case, Allowance(budget), sample)
    try:
        plays = runner.run()
    except _Failed as failed:
        breach = Breach(ir.Check("case", case.name), failed.span, failed.cause)
        return CaseRun(False, runner.tried, failed.steps, breach, isinstance(failed, _Misfit))
    except _OutOfTime:
        return CaseRun(False, runner.tried, ())
    return CaseRun(sample is None, runner.tried, next(iter(plays.values()), ()))


class _Runner:
    def __init__(
        self, engine: Reference, case: ir.Case, allowance: Allowance, sample: Chance | None
    ) -> None:
        self.engine, self.case, self.allowance, self.sample = engine, case, allowance, sample
        self.tried = 0

    def run(self) -> dict[State, _Play]:
        """Plays that meet in one state are merged, which keeps many draws affordable."""
        case = self.case
        plays = self._advance([(partial(self.engine.given, case), ())], case.chance, case.span)
        for line in case.script:
            runs = []
            for state, steps in plays.items():
                try:
                    move = self._judge(line, state, steps)
                except Fault as fault:
                    raise _Failed(steps, fault.span, fault.cause) from None
                runs.append((partial(self.engine.step, state, move), steps))
            if isinstance(line, ir.Attempt) and line.legal:
                plays = self._advance(runs, line.chance, line.span)
        return plays

    def _advance(
        self, runs: Sequence[tuple[_Run, _Play]], fixed: tuple[str, ...], span: Span
    ) -> dict[State, _Play]:
        """Takes each step, and then the automatic phases after it."""
        waiting = [(run, steps, fixed) for run, steps in reversed(runs)]
        seen: set[_Position] = set()
        settled: dict[State, _Play] = {}
        while waiting:
            run, before, fixed = waiting.pop()
            for step in self._outcomes(run, before, fixed, span):
                steps, rest = (*before, step), fixed[len(step.outcomes) :]
                if step.fault:
                    raise _Failed(steps, step.fault.span, step.fault.cause)
                if not self.engine.is_automatic(step.after):
                    if rest:
                        raise _Misfit(steps, span, causes.ScriptFailed("outcome_left", rest[0]))
                    settled.setdefault(step.after, steps)
                elif self.sample or (step.after, rest) not in seen:
                    seen.add((step.after, rest))
                    waiting.append((partial(self.engine.step, step.after, None), steps, rest))
        if not settled:
            raise _Failed(steps, span, causes.ScriptFailed("endless"))
        return settled

    def _outcomes(
        self, run: _Run, before: _Play, fixed: tuple[str, ...], span: Span
    ) -> Iterator[Step]:
        def with_fixed(otherwise: Chance) -> Step:
            self.tried += 1
            if not self.allowance.left:
                raise _OutOfTime
            try:
                return run(insisting(fixed, otherwise, outcome_named))
            except CannotComeUp as outcome:
                cause = causes.ScriptFailed("outcome_impossible", str(outcome.item))
                raise _Misfit(before, span, cause) from None

        return iter([with_fixed(self.sample)]) if self.sample else each_outcome(with_fixed)

    def _judge(self, line: ir.Attempt | ir.Expectation, state: State, steps: _Play) -> Move | None:
        """Raises unless the line holds in this state; gives the move of a `play`."""
        engine = self.engine
        if isinstance(line, ir.Expectation):
            if not engine.evaluate(line.condition, state):
                raise _Failed(steps, line.span, self._explain(line, state))
            return None
        move, phase = None, state[ir.PHASE_CELL]
        cause: causes.RefusalCause | None = causes.NoSuchAction(None)
        if phase in line.moves:
            action, arguments = line.moves[phase]
            move = Move(action, tuple(engine.evaluate(each, state) for each in arguments))
            cause = refusal.cause if (refusal := engine.refusal(state, move)) else None
        elif not engine.is_over(state):
            cause = causes.NoSuchAction(engine.phase(state).name)
        if line.legal and cause:
            raise _Failed(steps, line.span, causes.Refused(cause))
        if not line.legal and not cause:
            raise _Failed(steps, line.span, causes.ScriptFailed("legal"))
        if cause and line.reason not in (None, message(cause)):
            raise _Misfit(steps, line.span, causes.Refused(cause, was_expected=True))
        return move

    def _explain(self, line: ir.Expectation, state: State) -> causes.Unexpected:
        found = {}
        for side in line.sides:
            with suppress(Fault):
                found[side.span.text] = Shown.one(side.family, self.engine.evaluate(side, state))
        return causes.Unexpected(tuple(found.items()))
