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


@dataclass
class _Known:
    """At one place: the level of each local that is not public, and what has been `shown`."""

    levels: dict[int, Level] = field(default_factory=dict)
    shown: list[Code] = field(default_factory=list)

    def copy(self) -> _Known:
        return _Known(dict(self.levels), list(self.shown))

    def level(self, code: Code) -> Level:
        if code in self.shown:
            return Level.PUBLIC
        if isinstance(code, ir.Local):
            return self.levels.get(code.slot, Level.PUBLIC)
        if isinstance(code, ir.Function):
            return Level.HIDDEN if any(map(_looks_in_secret, walk([code]))) else Level.PUBLIC
        is_shown = isinstance(code, ir.Count | ir.Piece) and code.of in self.shown
        if _looks_in_secret(code) and not is_shown:
            return Level.HIDDEN
        return max(map(self.level, children(code)), default=Level.PUBLIC)

    def bind(self, let: ir.Let) -> None:
        self.levels[let.local.slot] = self.level(let.value)

    def forget_changed_by(self, node: ir.Statement) -> None:
        if self.shown:
            written = {each for part in walk([node]) for each in traits(part).writes}
            self.shown = [
                n for n in self.shown if written.isdisjoint(traits(m).reads for m in walk([n]))
            ]


def _looks_in_secret(code: Code) -> bool:
    inspected = traits(code).inspects
    return inspected is not None and inspected[0].visibility != "public"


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
        return max(self.of_place(stop.within), self._known[stop].level(local))

    def _enter(self, effect: Effect) -> None:
        known = _Known(dict.fromkeys((each.slot for each in effect.secret), Level.CHOOSER))
        for stop in effect.callers:
            for slot, given in enumerate(stop.run.arguments):
                if self._known[stop].level(given):
                    known.levels[slot] = Level.HIDDEN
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
                is_secret = is_secret or bool(known.level(node.condition))
                for arm in (node.then, node.otherwise):
                    self._block(effect, arm, known.copy(), is_secret=is_secret)
            case ir.For(clauses=(loop,)):
                is_secret = is_secret or bool(known.level(loop))
                known.forget_changed_by(node)
                self._block(effect, node.body, known, is_secret=is_secret)
            case ir.While():
                known.forget_changed_by(node)
                is_secret = is_secret or bool(known.level(node.condition))
                self._block(effect, node.body, known, is_secret=is_secret)
            case _:
                self._known[stop := effect.stops[id(node)]] = known
                # Everybody sees who is asked.
                known.shown += stop.run.arguments[:1] if stop.pause else ()
                if is_secret:
                    self._lost.add(effect)
