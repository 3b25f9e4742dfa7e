"""The internal variables in which a waiting effect keeps its locals, its loops and its place."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span, warning
from rulespec.ir import build
from rulespec.ir.analysis import walk
from rulespec.ir.renaming import free_locals
from rulespec.lowering.core import operands
from rulespec.lowering.core.program import Program
from rulespec.lowering.cutting.effects import OLD, Effect, Effects, Stop
from rulespec.lowering.cutting.secrecy import Level, Secrecy
from rulespec.syntax import nodes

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
        self._program, self._secrecy = program, Secrecy(program, effects)
        self._variables: dict[Hashable, ir.Variable] = {}
        self._names = {each.name for each in program.variables}
        self._families = {
            (each, part.slot): part.family
            for each in effects.found.values()
            for part in walk(each.body, into_calls=False)
            if isinstance(part, ir.Local) and part.family
        }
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
            id(loop): self._passes(each, loop)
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
        type_ = ir.number_range(local.low, local.high)
        family = self._families.get((stop.within, local.slot), ir.NUMBER)
        if family != ir.NUMBER:
            type_ = ir.Type(family.name, family, local.low, local.high)
        if local.name != OLD:
            hint = "work it out after the `ask`, or keep it in a variable that is secret too"
            self._warn(stop, self._secrecy.sources(stop, local), f"`{local.name}`", hint)
        return self._place(key, name, type_, level, procedure.span, at)

    def _warn(self, stop: Stop, sources: Iterable[ir.Storage], what: str, hint: str) -> None:
        """A `secret` is checked a step at a time, and the spec cannot name what is kept here."""
        names = {each.name.partition(".")[0] for each in sources}
        for secret in self._program.all(nodes.Secret, "secret"):
            subject, _ = operands.split_indices(secret.subject)
            if subject.span.text in names:
                check = ir.Check("secret", secret.name)
                cause = f"{what} comes from a secret, but `{check}` stops following it here"
                self._program.warnings.append(warning("no-effect", stop.run.span, cause, hint))

    def _one_of(self, name: str, stops: Sequence[Stop]) -> ir.Expr:
        if not stops:
            return build.ZERO
        for stop in stops if len(stops) > 1 else ():
            hint = "ask first, and test the secret afterwards"
            self._warn(stop, self._secrecy.deciding(stop), "the choice of this branch", hint)
        level = max(self._secrecy.of_place(each.within) for each in stops)
        numbers = ir.number_range(0, len(stops) - 1)
        return self._place(id(stops), f"{name}.from", numbers, level, stops[0].run.span)

    def _passes(self, effect: Effect, loop: ir.While) -> ir.Expr:
        name, level = f"{effect.procedure.name}.passes", self._secrecy.of_place(effect)
        return self._place(id(loop), name, ir.number_range(0, loop.limit), level, loop.span)

    def _place(
        self,
        key: Hashable,
        name: str,
        type_: ir.Type,
        level: Level,
        span: Span,
        at: Sequence[ir.Expr] = (),
    ) -> ir.Expr:
        program = self._program
        if type_.width == 1:
            return build.const(type_.low)
        if key not in self._variables:
            names = (name if n == 1 else f"{name}.{n}" for n in count(1))
            self._names.add(name := next(each for each in names if each not in self._names))
            indices = (program.seats.type,) * len(at)
            self._variables[key] = program.internal_variable(
                name, type_, span, indices, _VISIBILITIES[level], is_kept=True
            )
        return build.load(self._variables[key], at)
