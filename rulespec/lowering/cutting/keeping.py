"""The internal variables in which a waiting effect keeps its locals, its loops and its place."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.renaming import free_locals
from rulespec.lowering.core.program import Program
from rulespec.lowering.cutting.effects import Effects, Stop
from rulespec.lowering.cutting.secrecy import Level, Secrecy

_VISIBILITIES: tuple[ir.Visibility, ...] = ("public", "private", "hidden")


class Kept(NamedTuple):
    """`value` reads it back. It is a constant where there is only one that it can be."""

    local: ir.Local
    value: ir.Expr
    is_live: bool


def store(place: ir.Expr, value: ir.Expr, span: Span) -> list[ir.Statement]:
    return (
        [ir.Store(span, place.variable, place.indices, value)] if isinstance(place, ir.Load) else []
    )


def cleared(places: Iterable[ir.Expr], span: Span) -> list[ir.Statement]:
    """A private place is indexed by another, so it goes first."""
    loads = sorted((n for n in places if isinstance(n, ir.Load)), key=lambda n: not n.indices)
    return [line for n in loads for line in store(n, build.const(n.variable.initial), span)]


class Keeping:
    """Any values of these describe a stack that could be, so proofs need few facts about them.

    `returns` says which of its callers a procedure returns to, and `waiting` at which of its stops
    an ask waits. `passes` counts those of a `while`, by its `id`.
    """

    def __init__(self, program: Program, effects: Effects) -> None:
        self._program, self._secrecy = program, Secrecy(effects)
        self._variables: dict[Hashable, ir.Variable] = {}
        self._names = {each.name for each in program.variables}
        self.locals = {stop: self._locals(stop) for stop in effects.stops}
        self.asking: dict[str, list[Stop]] = {}
        for stop in effects.stops:
            if stop.pause:
                self.asking.setdefault(stop.pause.name, []).append(stop)
        self.waiting = {name: self._one_of(name, stops) for name, stops in self.asking.items()}
        self.returns = {
            procedure: self._one_of(procedure.name, each.callers)
            for procedure, each in effects.found.items()
        }
        self.passes = {
            id(loop): self._place(
                id(loop),
                f"{each.procedure.name}.passes",
                0,
                loop.limit,
                self._secrecy.of_place(each),
                loop.span,
            )
            for each in effects.found.values()
            for loop in each.loops
        }

    def all_cleared(self, span: Span) -> list[ir.Statement]:
        places = (
            build.load(each, [build.const(n) for n in at])
            for each in self._variables.values()
            for at in each.instances()
        )
        return cleared(places, span)

    def _locals(self, stop: Stop) -> list[Kept]:
        """A chooser comes before what is private to them."""
        effect, level = stop.within, self._secrecy.of_local
        needed = stop.live | (free_locals(stop.run.arguments) if stop.pause else {})
        seat: ir.Expr | None = None
        found = []
        if effect.chooser and any(level(stop, each) == Level.CHOOSER for each in needed.values()):
            needed.pop(effect.chooser.slot, None)
            found.append(Kept(effect.chooser, seat := self._local(stop, effect.chooser), True))
        return found + [
            Kept(n, self._local(stop, n, seat), n.slot in stop.live) for n in needed.values()
        ]

    def _local(self, stop: Stop, local: ir.Local, seat: ir.Expr | None = None) -> ir.Expr:
        level, procedure = self._secrecy.of_local(stop, local), stop.within.procedure
        key, name = (procedure, local.slot, level), f"{procedure.name}.{local.name}"
        at = [seat] if seat and level == Level.CHOOSER else []
        return self._place(key, name, local.low, local.high, level, procedure.span, at)

    def _one_of(self, name: str, stops: Sequence[Stop]) -> ir.Expr:
        if not stops:
            return build.ZERO
        level = max(self._secrecy.of_place(each.within) for each in stops)
        return self._place(id(stops), f"{name}.from", 0, len(stops) - 1, level, stops[0].run.span)

    def _place(
        self,
        key: Hashable,
        name: str,
        low: int,
        high: int,
        level: Level,
        span: Span,
        at: Sequence[ir.Expr] = (),
    ) -> ir.Expr:
        program = self._program
        if low == high:
            return build.const(low)
        if key not in self._variables:
            names = (name if n == 1 else f"{name}.{n}" for n in count(1))
            self._names.add(name := next(each for each in names if each not in self._names))
            shape = name, (program.seats.type,) * len(at), _VISIBILITIES[level], program.cell_count
            variable = ir.Variable(
                *shape, span, True, ir.number_range(low, high), low, is_kept=True
            )
            program.allocate(self._variables.setdefault(key, variable))
        return build.load(self._variables[key], at)
