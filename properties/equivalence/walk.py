"""Proving that two readings are the same game, or finding the shortest play on which they part."""

from collections.abc import Hashable, Iterator
from dataclasses import fields
from functools import partial
from itertools import islice
from typing import NamedTuple

from engines.readings.alignment import is_aligned
from engines.readings.differences import Readings
from engines.readings.following import counterpart
from engines.reference.engine import each_outcome
from engines.steps import State, Step
from properties.exploration import GUESS_MARGIN, branching
from properties.graphs import walk as walks
from rulespec import ir
from rulespec.ir.analysis import Code, children, may_fault

_Pair = tuple[State, State]


class Fingerprints:
    """Numbers for code, equal only if it does the same. Names, narration and questions drop out."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._callees: dict[ir.Function | ir.Procedure, int] = {}

    def of(self, part: object) -> Hashable:
        match part:
            case tuple():
                return tuple(self.of(each) for each in part if not _is_idle(each))
            case ir.Function() | ir.Procedure():
                if part not in self._callees:
                    body = part.value if isinstance(part, ir.Function) else part.body
                    self._callees[part] = self._number(self.of((part.parameters, body)))
                return "call", self._callees[part]
            case ir.Action():
                return self.of((part.guard, part.procedure))
            case ir.Local():
                return "local", part.slot
            case ir.When():
                return "when", self.of(part.condition)
            case ir.Node():
                own = (self.of(getattr(part, f.name)) for f in fields(part) if f.compare)
                return "node", self._number((type(part), *own))
            case ir.Table():
                return part.indices, part.values
            case ir.Variable():
                return part.base, part.type
            case ir.Zone():
                return part.base, part.capacity, part.supply.copies
        assert isinstance(part, Hashable)
        return part

    def alike(self, one: object, other: object) -> bool:
        return self.of(one) == self.of(other)

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))


def _is_idle(part: object) -> bool:
    """Whether it can change neither a state, nor what anyone is told, nor whether play goes on."""
    if isinstance(part, ir.If) and not may_fault(part.condition):
        return all(map(_is_idle, (*part.then, *part.otherwise)))
    watches = isinstance(part, ir.Say | ir.Ensure | ir.Tally | ir.Visit)
    return watches and isinstance(part, Code) and not any(map(may_fault, children(part)))


def risky_invariants(game: ir.Game) -> tuple[ir.Function, ...]:
    """A false invariant lets play go on, but one that faults ends it."""
    return tuple(filter(may_fault, game.invariants))


def are_identical(game: ir.Game, other: ir.Game) -> bool:
    """Whether they are lowered to the same program."""

    def program(each: ir.Game) -> tuple[object, ...]:
        phases = tuple((phase.actor, phase.procedure, phase.actions) for phase in each.phases)
        return phases, each.ranking, risky_invariants(each)

    is_set_up_alike = is_aligned(game, other) and game.initial == other.initial
    return is_set_up_alike and Fingerprints().alike(program(game), program(other))


class Match(NamedTuple):
    """With neither a proof nor a `parting` play of the first reading, nothing was shown."""

    is_proved: bool = False
    parting: list[Step] | None = None


class Walk(NamedTuple):
    """`parting` is a shortest play of the first reading on which the second differs.

    With none, and `complete`, the readings are the same.
    """

    complete: bool
    states: int
    parting: list[Step] | None = None


def walk_in_step(readings: Readings, *, most_steps: int) -> Walk:
    """Breadth first over pairs of states, which may differ where nobody sees."""
    engine, other = readings.engines
    first = engine.start()
    if readings.in_step(first, other.start()):
        return Walk(False, 1, [first])
    roots = [] if first.ends_play else [(first.after, readings.games[1].initial)]
    walk = walks.Walk(roots, partial(_steps, readings))
    for source, (step, differs), _ in walk.grow(most_steps + 1):
        if differs:
            path = (islice(_steps(readings, pair), at, None) for pair, at in walk.path_to(source))
            return Walk(False, 1, [first, *(next(each)[0][0] for each in path), step])
        if branching(step) > (most_steps + 1 - walk.steps_taken) * GUESS_MARGIN:
            break
    return Walk(walk.is_complete, len(walk.nodes))


def _steps(readings: Readings, pair: _Pair) -> Iterator[tuple[tuple[Step, bool], _Pair | None]]:
    """Each step of the first reading, and whether the second's differs."""
    engine, other = readings.engines
    if engine.is_over(pair[0]):
        return
    differs = readings.in_choices(pair) is not None
    moves = engine.options(pair[0])
    if isinstance(moves, Step):
        yield from [((moves, True), None)] * differs
        return
    legal = [] if differs else other.moves(pair[1])
    for move in moves:
        for ours in each_outcome(partial(engine.step, pair[0], move)):
            if differs:
                yield (ours, True), None
                return
            theirs = counterpart(readings, ours, pair[1], readings.their_move(ours, pair[1], legal))
            after = None if ours.ends_play else (ours.after, theirs.after)
            yield (ours, readings.in_step(ours, theirs) is not None), after
