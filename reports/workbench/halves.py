"""A move that is half chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from engines.steps import Move, State
from reports.terminal.move_parser import Arguments
from reports.workbench.handles import Meaning
from rulespec import ir


@dataclass(frozen=True, eq=False)
class Half:
    """An action with some arguments `named`, and the `moves` that agree with them.

    A handful is `growing` until no more can be added to it, or the person has had enough.
    """

    action: ir.Action
    moves: Sequence[Move]
    named: Arguments = field(default_factory=dict)
    growing: frozenset[str] = frozenset()

    @cached_property
    def parameters(self) -> dict[str, ir.Parameter]:
        return {each.name: each for each in self.action.parameters}

    def cut(self, name: str) -> slice:
        """Where a move keeps that argument."""
        slots = self.parameters[name].locals
        return slice(slots[0].slot, slots[-1].slot + 1)

    @cached_property
    def values(self) -> dict[str, list[State]]:
        """Those that each parameter may still take."""
        arguments = [each.arguments for each in self.moves]
        return {n: sorted(set(map(itemgetter(self.cut(n)), arguments))) for n in self.parameters}

    @cached_property
    def _most(self) -> dict[str, State]:
        handfuls = (name for name, each in self.parameters.items() if each.handful)
        return {n: tuple(map(max, zip(*self.values[n], strict=True))) for n in handfuls}

    @cached_property
    def _combinations(self) -> dict[tuple[int, ...], set[object]]:
        return {}

    def is_open(self, name: str) -> bool:
        return name not in self.named or name in self.growing

    @cached_property
    def unsettled(self) -> list[str]:
        """The parameters that leave a choice, with a handful that is being gathered first."""
        names = (n for n in self.parameters if self.is_open(n))
        left = (n for n in names if len(self.values[n]) > 1 or n in self.growing)
        return sorted(left, key=lambda name: name not in self.growing)

    def first_fitting(self, meanings: Sequence[Meaning]) -> Meaning | None:
        """One that names something new, and contradicts nothing."""
        for meaning in meanings:
            new = {name: value for name, value in meaning.items() if self.is_open(name)}
            if new and all(n in new or self.named[n] == (v,) for n, v in meaning.items()):
                return new
        return None

    def naming(self, meaning: Meaning) -> Arguments:
        named = dict(self.named)
        for name, value in meaning.items():
            if (parameter := self.parameters[name]).handful:
                counts = named.get(name, (0,) * len(parameter.locals))
                kinds = zip(parameter.type.values, counts, strict=True)
                named[name] = tuple(count + (kind == value) for kind, count in kinds)
            else:
                named[name] = (value,)
        return named

    def allows(self, meaning: Meaning) -> bool:
        if not self.moves or any(v not in self.parameters[n].type for n, v in meaning.items()):
            return False
        if any(self.parameters[name].handful for name in meaning):
            if len(meaning) > 1:
                return bool(self.given(meaning).moves)
            ((name, kind),) = meaning.items()
            at = self.parameters[name].type.values.index(kind)
            return self.naming(meaning)[name][at] <= self._most[name][at]
        slots = tuple(self.cut(name).start for name in meaning)
        if slots not in self._combinations:
            self._combinations[slots] = set(map(itemgetter(*slots), (n for _, n in self.moves)))
        values = tuple(meaning.values())
        return (values if len(values) > 1 else values[0]) in self._combinations[slots]

    def given(self, meaning: Meaning) -> "Half":
        named, moves, growing = self.naming(meaning), self.moves, set(self.growing)
        for name, value in meaning.items():
            parameter, at = self.parameters[name], self.cut(name).start
            if parameter.handful:
                kind = parameter.type.values.index(value)
                moves = [each for each in moves if each.arguments[at + kind] >= named[name][kind]]
                growing.add(name)
            else:
                moves = [each for each in moves if each.arguments[at] == value]
        can_grow = (n for n in growing if any(m.arguments[self.cut(n)] != named[n] for m in moves))
        return Half(self.action, moves, named, frozenset(can_grow))

    def enough(self) -> "Half | None":
        """With no more in the handful that is being asked for, if that is a legal one."""
        name = next(iter(self.unsettled), None)
        if name is None or not self.parameters[name].handful:
            return None
        held, cut = self.named.get(name, (0,) * len(self.parameters[name].locals)), self.cut(name)
        moves = [each for each in self.moves if each.arguments[cut] == held]
        half = Half(self.action, moves, self.named | {name: held}, self.growing - {name})
        return half if moves else None
