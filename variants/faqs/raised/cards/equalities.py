"""What happens when the two things that a rule compares are equal."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import walk
from variants.faqs.effects.folding import folded, parts
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.scripts import Line
from variants.faqs.effects.uses import Deed, Effects, Use, given
from variants.faqs.raised.subjects import Raised

_COMPARISONS = ("<", "<=", "==", "!=")
Level = Literal["nothing", "lower", "higher"]


@dataclass(frozen=True)
class Standoff(Raised):
    """The actor is level with another: `nothing` comes of it, or it is as if lower or higher."""

    kind = "standoff"
    part = "cards"
    deed: Deed
    counts_as: Level


@dataclass(frozen=True)
class SharedPoints(Raised):
    """Those who are tied on a define or on the size of a zone split the points, rounding down."""

    kind = "shared_points"
    measure: str
    is_zone: bool


def standoffs(effects: Effects) -> Iterator[Lead]:
    seats = effects.game.seats
    for use in effects.uses:
        acting = [each for each in use.lines if each.acts]
        tests = {id(t.condition): t.condition for line in acting for t in line.tests}
        pairs = {pair for t in tests.values() for n in parts(t) if (pair := _rivals(use, n, seats))}
        if len(pairs) == 1 and (found := _standoff(acting, *pairs.pop())):
            level, line = found
            deed, site = effects.deed_at(use, line), use.site
            spans = (use.action.procedure.span, *(effects.game.sites[n].span for n in line.sites))
            yield Lead(Standoff((deed.name,), deed, level), site, spans)


def _rivals(use: Use, test: ir.Expr, seats: ir.Family) -> tuple[ir.Expr, ir.Expr] | None:
    """The same number of the actor and of a chosen player, if these are what it compares."""
    if isinstance(test, ir.Binary) and test.op in _COMPARISONS:
        for own, other in ((test.left, test.right), (test.right, test.left)):
            for parameter in use.singles([seats]) if _is_number(own) and own != other else ():
                if given(other, parameter, use.actor) == own:
                    return own, other
    return None


def _is_number(expr: ir.Expr) -> bool:
    match expr:
        case ir.Call():
            return expr.function.family == ir.NUMBER
        case ir.Load():
            return expr.variable.type.family == ir.NUMBER
    return isinstance(expr, ir.Size | ir.Count)


def _standoff(lines: list[Line], own: ir.Expr, other: ir.Expr) -> tuple[Level, Line] | None:
    def reached(lead: int) -> set[Line]:
        def supposal(part: ir.Expr) -> ir.Expr | None:
            if isinstance(part, ir.Binary) and part.op in _COMPARISONS:
                sign = {(own, other): lead, (other, own): -lead}.get((part.left, part.right))
                return None if sign is None else build.const(ir.OPERATORS[part.op](sign, 0))
            return None

        rests = {n: [folded(t.condition, {}, supposal) for t in n.tests] for n in lines}
        return {line for line, rest in rests.items() if build.FALSE not in rest}

    lower, level, higher = map(reached, (-1, 0, 1))
    if not (
        decided := [
            each for each in lines if (each in lower) != (each in higher) or each in lower - level
        ]
    ):
        return None
    if level in (lower, higher):
        return "lower" if level == lower else "higher", decided[0]
    return ("nothing", decided[0]) if level <= lower & higher else None


def shared_points(effects: Effects) -> Iterator[Lead]:
    for _, lines in effects.scripts:
        for line in lines:
            if isinstance(store := line.statement, ir.Store):
                for part in parts(line.value(store.value)):
                    if subject := _split(part):
                        spans = tuple(effects.game.sites[each].span for each in line.sites[-1:])
                        yield Lead(subject, line.sites[-1] if line.sites else None, spans)


def _split(expr: ir.Expr) -> SharedPoints | None:
    if isinstance(expr, ir.Binary) and expr.op == "//" and expr.left.low >= 0:
        ties = [n for n in parts(expr.right) if isinstance(n, ir.Fold) and n.builtin == "tied"]
        for part in walk(ties[:1], into_calls=False):
            if isinstance(part, ir.Call):
                return SharedPoints((part.function.name,), part.function.name, False)
            if isinstance(part, ir.Size):
                return SharedPoints((part.of.zone.name,), part.of.zone.name, True)
    return None
