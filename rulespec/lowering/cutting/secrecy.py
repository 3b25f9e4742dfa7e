"""Who may see what an effect keeps while it waits.

A value is public if it is worked out from public things, or has been revealed to all. If whether an
ask comes can depend on anything else, then nobody can be sure how far the effect has got, and all
that it keeps is hidden.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import Code, children, traits, walk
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
    """At one place: the sources of each local, by its slot, and what has been `shown` to all."""

    locals: dict[int, _Sources] = field(default_factory=dict)
    shown: list[Code] = field(default_factory=list)

    def copy(self) -> _Known:
        return _Known(dict(self.locals), list(self.shown))

    def sources(self, code: Code) -> _Sources:
        if code in self.shown:
            return _NONE
        if isinstance(code, ir.Local):
            return self.locals.get(code.slot, _NONE)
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


class Secrecy:
    def __init__(self, effects: Effects) -> None:
        self._effects = effects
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

    def _enter(self, effect: Effect) -> None:
        known = _Known({each.slot: frozenset([Level.CHOOSER]) for each in effect.secret})
        for stop in effect.callers:
            for slot, given in enumerate(stop.run.arguments):
                if passed := self._known[stop].sources(given):
                    # Whoever chose it there is not the chooser here.
                    known.locals[slot] = known.locals.get(slot, _NONE) | passed | {Level.HIDDEN}
        for let in effect.lets:
            known.bind(let)
        self._block(effect, effect.body, known, is_secret=effect.is_unseen)

    def _block(self, effect: Effect, block: ir.Block, known: _Known, *, is_secret: bool) -> None:
        for node in block:
            if isinstance(node, ir.Let):
                known.bind(node)
            elif self._effects.may_stop([node]):
                self._stopping(effect, node, known.copy(), is_secret=is_secret)
            known.forget_changed_by(node)
            known.shown += _shown_to_all(node)

    def _stopping(
        self, effect: Effect, node: ir.Statement, known: _Known, *, is_secret: bool
    ) -> None:
        match node:
            case ir.If():
                is_secret = is_secret or bool(known.sources(node.condition))
                for arm in (node.then, node.otherwise):
                    self._block(effect, arm, known.copy(), is_secret=is_secret)
            case ir.For(clauses=(loop,)):
                is_secret = is_secret or bool(known.sources(loop))
                known.forget_changed_by(node)
                self._block(effect, node.body, known, is_secret=is_secret)
            case ir.While():
                known.forget_changed_by(node)
                is_secret = is_secret or bool(known.sources(node.condition))
                self._block(effect, node.body, known, is_secret=is_secret)
            case _:
                self._known[stop := effect.stops[id(node)]] = known
                # Everybody sees who is asked.
                known.shown += stop.run.arguments[:1] if stop.pause else ()
                if is_secret:
                    self._lost.add(effect)
