"""Telling whether two pieces of lowered code, or two games, are the same program."""

from collections.abc import Hashable
from dataclasses import fields

from engines.readings.alignment import is_aligned
from rulespec import ir
from rulespec.ir.analysis import Code, children, may_fault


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
        return phases, each.standing, each.lowest, risky_invariants(each)

    is_set_up_alike = is_aligned(game, other) and game.initial == other.initial
    return is_set_up_alike and Fingerprints().alike(program(game), program(other))
