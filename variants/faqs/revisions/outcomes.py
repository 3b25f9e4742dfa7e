"""What comes of a case, by name, so that two editions of the rules can be compared on it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from engines.chance import Stream
from engines.facts import Shown
from engines.places import declared_places
from engines.reference import Reference
from engines.steps import Fault, Move, State
from engines.work import Budget
from properties.cases import CaseRun, run_case
from properties.refusals import Barred, barred
from rulespec import ir

_BUDGET = Budget(1)
# What comes out alike under so many runs of luck is taken not to depend on it.
_TRIES = 6


class Attempted(NamedTuple):
    """A move of the script, in the `state` where it is tried."""

    state: State
    move: Move
    barred: Barred | None


class Expected(NamedTuple):
    """`values` are those of the sides of its comparison that are not constant, as written."""

    holds: bool
    values: tuple[tuple[str, Shown], ...]


@dataclass(frozen=True)
class Outcome:
    """`lines` has what came of each line of the script, up to the first move that was refused.

    `effects` say by how much each number and each zone changed, and what else became what.
    """

    game: ir.Game
    holds: bool
    lines: tuple[Attempted | Expected | None, ...]
    effects: dict[str, str]
    last: State | None


def outcome(game: ir.Game, case: ir.Case) -> Outcome:
    engine = Reference(game)
    # A failed expectation must not hide what follows it.
    moves = tuple(line for line in case.script if isinstance(line, ir.Attempt) and line.legal)
    fixed = len(case.chance) + sum(len(line.chance) for line in moves)

    def played(seed: int) -> CaseRun:
        return run_case(engine, replace(case, script=moves), _BUDGET, sample=Stream(seed).chance)

    first = played(0)
    is_lucky = sum(len(step.outcomes) for step in first.steps) > fixed
    runs = [first, *map(played, range(1, _TRIES if is_lucky else 1))]
    effects, *others = (dict(_effects(game, run, by_kind=not is_lucky)) for run in runs)
    sure = {name: n for name, n in effects.items() if all(e.get(name) == n for e in others)}
    lines = [tuple(_lines(engine, case, run)) for run in runs]
    holds = [not run.failure and _holds(case, each) for run, each in zip(runs, lines, strict=True)]
    shown = holds.index(all(holds))
    last = runs[shown].steps[-1].after if runs[shown].steps else None
    return Outcome(game, all(holds), lines[shown], sure, last)


def verdict(line: Attempted | Expected | None) -> bool:
    """Whether the move is allowed, or the expectation met."""
    return line is not None and (line.holds if isinstance(line, Expected) else not line.barred)


def _holds(case: ir.Case, lines: tuple[Attempted | Expected | None, ...]) -> bool:
    wanted = [not isinstance(line, ir.Attempt) or line.legal for line in case.script]
    return list(map(verdict, lines)) == wanted


def _lines(engine: Reference, case: ir.Case, run: CaseRun) -> Iterator[Attempted | Expected | None]:
    """None for a move that the phase lacks, and for a line that faults."""
    rests = [s.after for s in run.steps if not (s.fault or engine.is_automatic(s.after))]
    for line in case.script:
        if not rests:
            return
        found = None
        with suppress(Fault):
            found = _line(engine, line, rests[0])
        yield found
        rests = rests[isinstance(line, ir.Attempt) and line.legal :]


def _line(
    engine: Reference, line: ir.Attempt | ir.Expectation, state: State
) -> Attempted | Expected | None:
    if isinstance(line, ir.Expectation):
        sides = (each for each in line.sides if not isinstance(each.value, ir.Const))
        values = ((n.span.text, Shown.one(n.family, engine.evaluate(n, state))) for n in sides)
        return Expected(engine.holds(line.condition, state), tuple(values))
    if (phase := state[ir.PHASE_CELL]) not in line.moves:
        return None
    action, arguments = line.moves[phase]
    move = Move(action, tuple(engine.evaluate(each, state) for each in arguments))
    return Attempted(state, move, barred(engine, state, move))


def _effects(game: ir.Game, run: CaseRun, *, by_kind: bool) -> Iterator[tuple[str, str]]:
    """From the scene that the case sets, and without what the labels hide as bookkeeping."""
    if not run.steps:
        return
    first, last = run.steps[0].after, run.steps[-1].after
    for place in declared_places(game):
        if game.labels.get(("zone", place.zone.name)) != ("",):
            was, now = (
                [*map(sum, zip(*(n.counts(s) for n in place.parts), strict=True))]
                for s in (first, last)
            )
            kinds = zip(place.zone.supply.family.labels, was, now, strict=True)
            moved = sorted(f"{kind} {b - a:+}" for kind, a, b in kinds if a != b)
            if moved if by_kind else sum(now) != sum(was):
                yield place.label, " ".join(moved) if by_kind else f"{sum(now) - sum(was):+}"
    for variable in game.variables:
        if not variable.internal and game.labels.get(("var", variable.name)) != ("",):
            for at in variable.instances():
                a, b, family = (
                    first[variable.cell(at)],
                    last[variable.cell(at)],
                    variable.type.family,
                )
                if a != b:
                    yield variable.label(at), family.label(b) if family.labels else f"{b - a:+}"
    if last[ir.PHASE_CELL] == game.over:
        with suppress(Fault):
            yield "", str(Reference(game).standings(last).winners)
