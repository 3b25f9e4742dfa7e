"""Who may see what an effect keeps while it waits.

A value is public if it is worked out from public things, or has been revealed to all. If whether an
ask comes can depend on anything else, then nobody can be sure how far the effect has got, and all
that it keeps is hidden.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import Code, children, traits, walk
from rulespec.lowering.core.pauses import Pause
from rulespec.lowering.core.program import Program
from rulespec.lowering.cutting.effects import Effect, Effects, Stop


class Level(IntEnum):
    PUBLIC = 0
    CHOOSER = 1
    HIDDEN = 2


# What a value is worked out from, apart from public things: storages, and secret arguments.
_Sources = frozenset[ir.Storage | Level]
_NONE: _Sources = frozenset()


@dataclass
class _Known:
    """At one place: the sources of each local, by its slot, and what has been `shown` to all.

    The compiler's own `variables` have the sources of what they hold. Those of the `path` decide
    whether play comes here.
    """

    locals: dict[int, _Sources] = field(default_factory=dict)
    shown: list[Code] = field(default_factory=list)
    variables: dict[ir.Variable, _Sources] = field(default_factory=dict)
    path: _Sources = _NONE

    def copy(self) -> _Known:
        return _Known(dict(self.locals), list(self.shown), dict(self.variables), self.path)

    def under(self, test: Code) -> _Known:
        return replace(self.copy(), path=self.path | self.sources(test))

    def join(self, others: list[_Known]) -> None:
        for each in self.variables:
            self.variables[each] = _NONE.union(*(other.variables[each] for other in others))

    def sources(self, code: Code) -> _Sources:
        if code in self.shown:
            return _NONE
        if isinstance(code, ir.Local):
            return self.locals.get(code.slot, _NONE)
        if isinstance(code, ir.Load) and code.variable in self.variables:
            return self.variables[code.variable].union(*map(self.sources, code.indices))
        if isinstance(code, ir.Function):
            return _NONE.union(*map(_inspected, walk([code])))
        is_shown = isinstance(code, ir.Count | ir.Piece) and code.of in self.shown
        return (_NONE if is_shown else _inspected(code)).union(*map(self.sources, children(code)))

    def bind(self, let: ir.Let) -> None:
        self.locals[let.local.slot] = self.sources(let.value)

    def forget_changed_by(self, node: ir.Statement) -> None:
        if self.shown:
            written = {each for part in walk([node]) for each in traits(part).writes}
            self.shown = [
                n for n in self.shown if written.isdisjoint(traits(m).reads for m in walk([n]))
            ]


def _inspected(code: Code) -> _Sources:
    found = traits(code).inspects
    return frozenset(found[:1]) if found and found[0].visibility != "public" else _NONE


def _shown_to_all(node: ir.Statement) -> list[Code]:
    match node:
        case ir.Reveal(audience=None, subject=subject):
            return [subject] if isinstance(subject, ir.ZoneRef) else list(children(subject))
        case ir.Show(audience=None, row=row, start=start, length=length):
            if length == build.ONE:
                return [build.piece(row, start, node.span)]
            return [row] if (start, length) == (build.ONE, build.size(row)) else []
    return []


class _Scratch:
    """Follows sources through the variables of `return` and `break`."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._called = cache(self._after)

    def follow(self, node: ir.Statement, known: _Known) -> None:
        match node:
            case _ if not self._program.scratch:
                pass
            case ir.Store(variable=variable) if variable in self._program.scratch:
                known.variables[variable] = known.path | known.sources(node.value)
            case ir.If():
                arms = (node.then, node.otherwise)
                known.join([self._block(arm, known.under(node.condition)) for arm in arms])
            case ir.For() | ir.While():
                inside = known.copy()
                inside.forget_changed_by(node)
                for each in node.clauses if isinstance(node, ir.For) else [node.condition]:
                    if isinstance(each, ir.Let):
                        inside.bind(each)
                    else:
                        inside = inside.under(each)
                known.join([known, self._block(node.body, inside)])
            case ir.Run():
                given = tuple(map(known.sources, node.arguments))
                for variable, sources in self._called(node.rule, given).items():
                    known.variables[variable] |= known.path | sources

    def _block(self, block: ir.Block, known: _Known) -> _Known:
        for node in block:
            if isinstance(node, ir.Let):
                known.bind(node)
            self.follow(node, known)
            known.forget_changed_by(node)
            known.shown += _shown_to_all(node)
        return known

    def _after(
        self, rule: ir.Procedure, given: tuple[_Sources, ...]
    ) -> dict[ir.Variable, _Sources]:
        """Of those that it sets. Only an ask leaves the flag set."""
        known = _Known(dict(enumerate(given)), [], dict.fromkeys(self._program.scratch, _NONE))
        if isinstance(rule, Pause):
            ends = []
            for _, choice, body in rule.offers:
                secret = (n.slot for each in choice.parameters if each.secret for n in each.locals)
                ends.append(start := known.copy())
                start.locals |= dict.fromkeys(secret, frozenset([Level.HIDDEN]))
                self._block(body.body, start)
            known.join(ends)
        else:
            self._block(rule.body, known)
        written = {each for part in walk([rule]) for each in traits(part).writes}
        written -= set() if isinstance(rule, Pause) else {self._program.exit}
        return {each: found for each, found in known.variables.items() if each in written}


class Secrecy:
    def __init__(self, program: Program, effects: Effects) -> None:
        self._effects, self._scratch = effects, _Scratch(program)
        # The moves of a phase `by all` are shown before anything reads them.
        self._own = [*program.scratch]
        for about, _ in program.simultaneous:
            self._own += (each.variable for each in about.records if not each.parameter.secret)
            self._own += [about.which] if about.which else []
        self._known: dict[Stop, _Known] = {}
        self._lost: set[Effect] = set()
        ordered = list(effects.found.values())
        for effect in reversed(ordered):
            self._enter(effect)
        for effect in ordered:
            if effect in self._lost:
                self._lost.update(stop.within for stop in effect.callers)
        for effect in reversed(ordered):
            if any(stop.within in self._lost for stop in effect.callers):
                self._lost.add(effect)

    def of_place(self, effect: Effect) -> Level:
        return Level.HIDDEN if effect in self._lost else Level.PUBLIC

    def of_local(self, stop: Stop, local: ir.Local) -> Level:
        sources = self._known[stop].sources(local)
        levels = (each if isinstance(each, Level) else Level.HIDDEN for each in sources)
        return max([self.of_place(stop.within), *levels])

    def sources(self, stop: Stop, local: ir.Local) -> list[ir.Storage]:
        return [each for each in self._known[stop].sources(local) if isinstance(each, ir.Storage)]

    def deciding(self, stop: Stop) -> list[ir.Storage]:
        return [each for each in self._known[stop].path if isinstance(each, ir.Storage)]

    def _enter(self, effect: Effect) -> None:
        known = _Known({each.slot: frozenset([Level.CHOOSER]) for each in effect.secret})
        known.variables = dict.fromkeys(self._own, _NONE)
        for stop in effect.callers:
            for slot, given in enumerate(stop.run.arguments):
                if passed := self._known[stop].sources(given):
                    # Whoever chose it there is not the chooser here.
                    known.locals[slot] = known.locals.get(slot, _NONE) | passed | {Level.HIDDEN}
        for let in effect.lets:
            known.bind(let)
        self._block(effect, effect.body, known)

    def _block(self, effect: Effect, block: ir.Block, known: _Known) -> None:
        for node in block:
            if isinstance(node, ir.Let):
                known.bind(node)
            elif self._effects.may_stop([node]):
                self._stopping(effect, node, known.copy())
            self._scratch.follow(node, known)
            known.forget_changed_by(node)
            known.shown += _shown_to_all(node)

    def _stopping(self, effect: Effect, node: ir.Statement, known: _Known) -> None:
        match node:
            case ir.If():
                for arm in (node.then, node.otherwise):
                    self._block(effect, arm, known.under(node.condition))
            case ir.For(clauses=(loop,)):
                known = known.under(loop)
                known.forget_changed_by(node)
                self._scratch.follow(node, known)
                self._block(effect, node.body, known)
            case ir.While():
                known.forget_changed_by(node)
                self._scratch.follow(node, known)
                self._block(effect, node.body, known.under(node.condition))
            case _:
                self._known[stop := effect.stops[id(node)]] = known
                # Everybody sees who is asked.
                known.shown += stop.run.arguments[:1] if stop.pause else ()
                if known.path or effect.is_unseen:
                    self._lost.add(effect)
