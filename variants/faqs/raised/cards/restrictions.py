"""What may not be chosen: kinds that are left out, how many may be taken, and stated limits."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from variants.faqs.effects.folding import conjuncts, is_alternative, parts, presence, supposing
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.sorts import Sort, cards, sort_of
from variants.faqs.effects.uses import (
    Card,
    Deed,
    Effects,
    Requirement,
    Use,
    counted_card,
    given,
    needed,
)
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped

_MOST_EXCLUDED = 3
_MOST_REASONS = 3
# No limit on a handful is sought above this.
_LARGEST_HANDFUL = 60

# A reason is written to follow a refusal. These tell which can also be read with no move in view.
_POINTS_AT_THE_MOVE = re.compile(r"\b(it|them|this|these|those|here|that(?! you))\b|\bthere$")
# A spec asks for things in one order so that each choice is one move.
_IS_BOOKKEEPING = re.compile(r"\bin \w+ order\b")
_STATE = re.compile(
    r"^(you (have|hold|are)|there (is|are)) no|^no [\w ]+ (is left|are left|has been)"
    r"|^(the|your|every) [\w ]+ (is|are) (empty|full)\b|^you have already"
)
_COMMAND = re.compile(r"^(choose|pick|keep|bet|bid|swap|match|follow|name|offer|take|pay|lead)\b")
_RULE = re.compile(
    rf"{_COMMAND.pattern}|^only |^an? (?!.*\b(is|are)\b)|\b(must|cannot|may not|may only|never)\b"
)
_HAS_ITS_CONDITION = re.compile(r"^with |\b(if|unless|when|while|until|before|after|or)\b")


@dataclass(frozen=True)
class Excluded(Raised):
    """Kinds that can never be chosen. If `is_named`, the choice is of a name and not of a piece."""

    kind = "excluded"
    deed: Deed
    cards: tuple[Card, ...]
    is_named: bool


@dataclass(frozen=True)
class Eligible(Raised):
    """Only one sort may be chosen; and `more`, while a `key` is in the actor's `zone`."""

    kind = "eligible"
    deed: Deed
    only: Sort
    more: Sort | None
    key: Card | None
    zone: str


@dataclass(frozen=True)
class HowMany(Raised):
    kind = "how_many"
    deed: Deed
    fewest: int
    most: int | None
    reason: str


class Reason(NamedTuple):
    """It tells of a `state` that bars the action, or is a `rule`; perhaps `while_in` a zone."""

    text: str
    mood: Literal["state", "rule"]
    while_in: str = ""


@dataclass(frozen=True)
class Limit(Raised):
    """`cause` is the card that asks for the deed, if one does."""

    kind = "limit"
    deeds: tuple[Deed, ...]
    cause: Card | None
    reasons: tuple[Reason, ...]


def choices(effects: Effects) -> Iterator[Lead]:
    """A question names only the deed, so its answer must hold of each such choice in it."""
    for uses in grouped(effects.uses, lambda each: each.deed).values():
        for family in effects.pieces:
            singles = [(use, each) for use in uses for each in use.singles([family])]
            yield from _agreed([next(_kinds(effects, *each), None) for each in singles])
        handfuls = [(use, each) for use in uses for each in use.action.parameters if each.handful]
        yield from _agreed([next(_how_many(*each), None) for each in handfuls])


def _agreed(found: list[Lead | None]) -> list[Lead]:
    answers = {each and replace(each.subject, names=()) for each in found}
    return [*filter(None, found)] if len(answers) == 1 else []


def _kinds(effects: Effects, use: Use, parameter: ir.Parameter) -> Iterator[Lead]:
    family, allowed = parameter.type.family, parameter.type.values
    allowed = [each for each in allowed if each != ir.NONE]
    sorting = [
        each
        for each in use.requirements
        if each.reads(parameter)
        and any(given(each.condition, parameter, n) == build.FALSE for n in allowed)
    ]
    condition = build.all_of(each.condition for each in sorting)
    rests = {kind: given(condition, parameter, kind) for kind in allowed}
    never = [n for n in family.type.values if rests.get(n, build.FALSE) == build.FALSE]
    spans = tuple(each.span for each in sorting) or (use.action.procedure.span,)
    names = (use.deed.name, parameter.name)
    if 0 < len(never) <= min(_MOST_EXCLUDED, len(family.labels) // 3):
        taken = [kind for each in (use, *effects.beside(use)) for kind in each.kinds_moved]
        is_moved = parameter.locals[0] in use.kinds_moved
        # Those pieces may be played in a way of their own.
        has_other_way = any(kind in taken for kind in map(build.const, never)) or any(
            each.singles([family]) for each in effects.beside(use)
        )
        if not (is_moved and has_other_way):
            excluded = Excluded(names, use.deed, cards(family, never), not is_moved)
            yield Lead(excluded, use.site, spans)
    elif any(each.reason for each in sorting):
        by_rest = grouped((n for n in allowed if n not in never), lambda each: rests[each])
        only = sort_of(effects.game, family, by_rest.pop(build.TRUE, []))
        if not (only and only.attribute) or len(by_rest) > 1:
            return
        more, key, zone = None, None, ""
        for rest, kinds in by_rest.items():
            count, more = needed(rest), sort_of(effects.game, family, kinds)
            key = counted_card(count) if count else None
            if not (count and key and more and count.of.indices == (use.actor,)):
                return
            zone = count.of.zone.name
        yield Lead(Eligible(names, use.deed, only, more, key, zone), use.site, spans)


def _how_many(use: Use, parameter: ir.Parameter) -> Iterator[Lead]:
    size = build.total(parameter.locals)
    tests = [each for each in use.requirements if each.reads(parameter)]
    condition = build.all_of(each.condition for each in tests)
    rests = [supposing(condition, {size: build.const(n)}) for n in range(_LARGEST_HANDFUL + 1)]
    sizes = [n for n, each in enumerate(rests) if each == build.TRUE]
    is_settled = all(isinstance(each, ir.Const) for each in rests)
    goes_without_saying = sizes == list(range(1, _LARGEST_HANDFUL + 1))
    if is_settled and sizes and not goes_without_saying and len(sizes) == sizes[-1] - sizes[0] + 1:
        most = sizes[-1] if sizes[-1] < _LARGEST_HANDFUL else None
        reasons = [each.reason for each in tests if _COMMAND.search(each.reason)]
        reason = reasons[0] if len(tests) == len(reasons) == 1 else ""
        spans = tuple(each.span for each in tests) or (use.action.procedure.span,)
        yield Lead(HowMany((use.deed.name,), use.deed, sizes[0], most, reason), use.site, spans)


def limits(effects: Effects, told: Collection[Span]) -> Iterator[Lead]:
    """The reasons of the requirements that are not `told` already."""

    def worded(use: Use) -> dict[Reason, Span]:
        everywhere = set.intersection(
            *({n.reason for n in each.requirements} for each in effects.namesakes(use))
        )
        own = (each for each in use.requirements if each.reason in everywhere)
        found = ((_reason(each), each.span) for each in own if each.span not in told)
        return {reason: span for reason, span in found if reason}

    seen: set[Reason] = set()
    for reasons, uses in grouped(effects.uses, lambda each: tuple(worded(each))).items():
        if reasons and not seen.issuperset(reasons):
            seen.update(reasons)
            deeds = tuple(
                dict.fromkeys(Deed(u.action.name) if u.is_asked else u.deed for u in uses)
            )
            cause = uses[0].deed.card if uses[0].is_asked and len(deeds) == 1 else None
            subject = Limit((deeds[0].action,), deeds[:2], cause, reasons[:_MOST_REASONS])
            yield Lead(subject, uses[0].site, tuple(n for u in uses for n in worded(u).values()))


def _reason(requirement: Requirement) -> Reason | None:
    text, tests = requirement.reason, conjuncts(requirement.condition)
    plain = text.lower()
    # That a piece must be there to be played goes without saying.
    if not tests or any(map(needed, tests)) or _POINTS_AT_THE_MOVE.search(plain):
        return None
    if _IS_BOOKKEEPING.search(plain) or ", so " in plain:
        return None
    is_sometimes, has_condition = any(map(is_alternative, tests)), _HAS_ITS_CONDITION.search(plain)
    if _STATE.search(plain):
        return None if is_sometimes else Reason(text, "state")
    if plain.startswith("you ") and not has_condition:
        amount, is_some = presence(requirement.condition) or (None, True)
        is_shared = isinstance(amount, ir.Size) and not amount.of.indices
        zone = amount.of.zone.name if isinstance(amount, ir.Size) and is_shared else ""
        return Reason(text, "rule", zone) if zone and not is_some else None
    if not _RULE.search(plain):
        return None
    # A third way to meet it is an exception, of which a flat statement does not tell.
    if not has_condition and any(len(conjuncts(build.negation(each))) > 2 for each in tests):
        return None
    is_general = plain.startswith(("a ", "an ", "only "))
    reads_move = any(isinstance(each, ir.Local) for each in parts(requirement.condition))
    is_whole = has_condition or is_general or (reads_move and not is_sometimes)
    return Reason(text, "rule") if is_whole else None
