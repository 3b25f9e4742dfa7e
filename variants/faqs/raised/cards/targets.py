"""Whom an effect may be aimed at, and what happens if there is nobody or nothing to choose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.uses import Card, Deed, Effects, Use, given
from variants.faqs.raised.cards.blocks import Block
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped


@dataclass(frozen=True)
class Oneself(Raised):
    """Whether the actor may be chosen, and then must be if a `shield` protects all the others."""

    kind = "oneself"
    deeds: tuple[Deed, ...]
    is_allowed: bool
    shield: Card | None


@dataclass(frozen=True)
class NoTarget(Raised):
    """An `ask … if able` is skipped. If it `is_whole`, the card does nothing else."""

    kind = "no_target"
    part = "cards"
    deeds: tuple[Deed, ...]
    wants_player: bool
    is_whole: bool
    shield: Card | None


def targets(effects: Effects, blocks: Sequence[Lead]) -> Iterator[Lead]:
    shields = {
        deed: each.card
        for each, *_ in blocks
        if isinstance(each, Block) and each.reach == "player"
        for deed in each.stopped
    }
    yield from _oneself(effects, shields)
    yield from _no_target(effects, shields)


def _oneself(effects: Effects, shields: dict[Deed, Card]) -> Iterator[Lead]:
    aimed = [use for use in effects.uses if use.singles([effects.game.seats])]
    verdicts = {
        deed: {_may_choose_self(effects, use) for use in uses}
        for deed, uses in grouped(aimed, lambda each: each.deed).items()
    }

    def answer(use: Use) -> tuple[bool | None, Card | None]:
        is_allowed, *others = verdicts[use.deed]
        is_forced = is_allowed and not (use.is_asked and effects.beside(use))
        return None if others else is_allowed, shields.get(use.deed) if is_forced else None

    for (is_allowed, shield), uses in grouped(aimed, answer).items():
        if is_allowed is not None:
            deeds = tuple(dict.fromkeys(each.deed for each in uses))
            spans = tuple(_spans_on(each, effects.game) for each in uses)
            subject = Oneself((deeds[0].name,), deeds, is_allowed, shield)
            yield Lead(subject, uses[0].site, spans)


def _spans_on(use: Use, game: ir.Game) -> Span:
    parameter, *_ = use.singles([game.seats])
    return next((n.span for n in use.requirements if n.reads(parameter)), use.action.procedure.span)


def _may_choose_self(effects: Effects, use: Use) -> bool | None:
    parameter, *others = use.singles([effects.game.seats])
    if others or list(parameter.type.values) != list(range(effects.game.players)):
        return None
    rests = {
        given(n.condition, parameter, use.actor) for n in use.requirements if n.reads(parameter)
    }
    if build.FALSE in rests:
        return False
    # Where no rule speaks of it, it may only have been overlooked.
    return True if rests == {build.TRUE} else None


def _no_target(effects: Effects, shields: dict[Deed, Card]) -> Iterator[Lead]:
    def answer(use: Use) -> tuple[bool, bool, Card | None] | None:
        span, entries = effects.game.phases[use.phase].span, effects.entries(use.phase)
        if not (entries and use.is_asked and use.action.parameters):
            return None
        is_whole = True
        for leading, entry in entries:
            gate = next((each for each in entry.tests if each.span == span), None)
            if not (gate and isinstance(gate.condition, ir.Fold)):
                return None
            own = [n for n in (leading.lines if leading else ()) if n.acts and n is not entry]
            if any(t.span == span and not t.is_exit for line in own for t in line.tests):
                return None
            cards = leading.cards if leading else {}
            is_whole &= bool(leading) and all(cards.get(n) != use.deed.card for n in own)
        wants_player = use.action.parameters[0].type.family == effects.game.seats
        is_of_others = wants_player and _may_choose_self(effects, use) is False
        return wants_player, is_whole, shields.get(use.deed) if is_of_others else None

    for found, uses in grouped(effects.uses, answer).items():
        if found:
            deeds = tuple(dict.fromkeys(each.deed for each in uses))
            sites = [n for u in uses for _, e in effects.entries(u.phase) for n in e.sites[-1:]]
            spans = tuple(effects.game.sites[each].span for each in sites)
            yield Lead(NoTarget((deeds[0].name,), deeds, *found), next(iter(sites), None), spans)
