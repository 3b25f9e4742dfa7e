"""Two cards whose meeting or order changes the result, and what several of one kind are worth."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from engines.expressions import Expressions, Frame
from engines.steps import Fault
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import play_code, reads_state, walk
from variants.faqs.effects.folding import parts, supposing
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.prose import Prose, sayings
from variants.faqs.effects.scripts import Line
from variants.faqs.effects.sorts import Sort, sort_of
from variants.faqs.effects.uses import Card, Deed, Effects, Use, counted_card, needed
from variants.faqs.raised.subjects import Raised

_MOST_COUNTED = 6


@dataclass(frozen=True)
class Meeting(Raised):
    """The deed is aimed at a player who holds `card`."""

    kind = "meeting"
    part = "cards"
    deed: Deed
    card: Card
    result: Prose


@dataclass(frozen=True)
class Order(Raised):
    """`card` changes what becomes of the `others`, but only if it is already in `zone`."""

    kind = "order"
    part = "cards"
    card: Card
    others: Sort
    zone: str


@dataclass(frozen=True)
class Worth(Raised):
    """The points for one, two and so on. If it `is_capped`, more add nothing."""

    kind = "worth"
    part = "cards"
    card: Card
    points: tuple[int, ...]
    is_capped: bool


def meetings(effects: Effects) -> Iterator[Lead]:
    for use, lines in effects.scripts:
        for line in lines:
            if isinstance(line.statement, ir.If):
                test = line.value(line.statement.condition)
                if use:
                    yield from _meeting(effects, use, line, test)
                yield from _order(effects, lines, line, test)


def _meeting(effects: Effects, use: Use, line: Line, test: ir.Expr) -> Iterator[Lead]:
    count, deed = needed(test), effects.deed_at(use, line)
    if not (count and (card := counted_card(count)) and deed.card) or line.tests:
        return
    is_aimed = any(count.of.indices == each.locals for each in use.singles([effects.game.seats]))
    then = [n for n in use.lines if [each.condition for each in n.tests] == [test]]
    is_held = is_aimed and count.of.zone.visibility == "private"
    earlier = use.lines[: use.lines.index(line)]
    is_as_dealt = not any(
        n.acts and (n.is_looped or isinstance(n.statement, ir.Draw)) for n in earlier
    )
    if is_held and is_as_dealt and (result := sayings(effects.game, then, use.actor)):
        site = then[0].sites[-1]
        subject = Meeting((deed.name, card.name), deed, card, result)
        yield Lead(subject, site, (effects.game.sites[site].span,))


def _order(effects: Effects, lines: list[Line], line: Line, test: ir.Expr) -> Iterator[Lead]:
    """A test that sends some kinds elsewhere, if a card that took the usual way came before."""
    marks = [each for each in parts(test) if isinstance(each, ir.Count) and counted_card(each)]
    if len(marks) != 1 or supposing(test, {marks[0]: build.ZERO}) != build.FALSE:
        return
    (mark,), span = marks, line.statement.span
    card = Card(mark.of.family, mark.kind.low)
    for other in lines:
        move = other.statement
        is_within = any(each.span == span for each in other.tests)
        if (
            is_within
            and isinstance(move, ir.Move)
            and move.target
            and move.target.zone is mark.of.zone
        ):
            moved, family = other.value(move.kind), card.family
            kinds = [
                kind
                for kind in family.type.values
                if supposing(test, {moved: build.const(kind)}) != build.FALSE
            ]
            others = sort_of(effects.game, family, kinds) if card.kind not in kinds else None
            if kinds and others and _times_counted(effects.game, card) == 1:
                site = line.sites[-1] if line.sites else None
                inner = (n.sites[-1] for n in lines if any(t.span == span for t in n.tests))
                spans = tuple(effects.game.sites[each].span for each in dict.fromkeys(inner))
                yield Lead(Order((card.name,), card, others, mark.of.zone.name), site, spans)
            return


def _times_counted(game: ir.Game, card: Card) -> int:
    code = (each for each in play_code(game) if each not in game.invariants)
    return sum(isinstance(each, ir.Count) and counted_card(each) == card for each in walk(code))


def worths(effects: Effects) -> Iterator[Lead]:
    """Kinds that score by their number, but not in proportion to it."""
    terms = list(_scoring_terms(effects))
    for term, line in terms:
        counts = {each for each in parts(term) if reads_state(each) and isinstance(each, ir.Count)}
        if len(counts) != 1 or (line and line.tests) or not (card := counted_card(*counts)):
            continue
        (count,) = counts
        most = min(_MOST_COUNTED, count.of.zone.supply.copies[card.kind])
        values = [supposing(term, {count: build.const(n)}) for n in range(count.high + 1)]
        points = [each.low for each in values if isinstance(each, ir.Const)]
        if len(points) < len(values) or len(points) <= most or points[0]:
            continue
        is_linear = all(each == n * points[1] for n, each in enumerate(points[: most + 1]))
        is_alone = _times_counted(effects.game, card) == 1
        if not is_linear and is_alone and _adds_nothing_else(effects.game, terms, term, count):
            last = points.index(points[-1])
            shown = tuple(points[1 : min(last, most) + 1])
            site = line.sites[-1] if line and line.sites else None
            spans = () if site is None else (effects.game.sites[site].span,)
            yield Lead(Worth((card.name,), card, shown, last < most), site, spans)


def _scoring_terms(effects: Effects) -> Iterator[tuple[ir.Expr, Line | None]]:
    """What is added to the variable that is the ranking's first key."""
    game = effects.game
    key = game.ranking[0].value if game.ranking and not game.lowest[0] else None
    for _, lines in effects.scripts if isinstance(key, ir.Load) else ():
        for line in lines:
            store = line.statement
            if (
                isinstance(store, ir.Store)
                and isinstance(key, ir.Load)
                and store.variable is key.variable
            ):
                yield from ((each, line) for each in _terms(line.value(store.value)))


def _terms(expr: ir.Expr) -> list[ir.Expr]:
    is_sum = isinstance(expr, ir.Binary) and expr.op == "+"
    return (
        [*_terms(expr.left), *_terms(expr.right)]
        if isinstance(expr, ir.Binary) and is_sum
        else [expr]
    )


def _adds_nothing_else(
    game: ir.Game, terms: list[tuple[ir.Expr, Line | None]], own: ir.Expr, count: ir.Count
) -> bool:
    """Whether one more of the kind leaves every other term as it was, at the start of a game."""
    zone, cells = count.of.zone, list(game.initial)
    for at in zone.instances():
        cells[zone.cell(at)] += 1
        cells[zone.cell(at) + zone.COUNTS + count.kind.low] += 1

    def values(state: list[int]) -> list[int]:
        frame = cast(Frame, defaultdict(int))
        return [Expressions().value(each)(state, frame) for each, _ in terms if each is not own]

    try:
        return values(cells) == values(list(game.initial))
    except (Fault, IndexError):
        return False
