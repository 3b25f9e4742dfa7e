"""May I lie about it? A claim is an open argument that is later tested against a secret."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from engines.steps import action_of
from rulespec import ir
from rulespec.ir.analysis import Code, play_code, slots_read, traits, walk
from variants.faqs.entries import Entry
from variants.faqs.raised.game.conditions import is_by_seat, is_told, opened
from variants.faqs.raised.game.context import Context, sourced
from variants.faqs.raised.game.lines import Line, lines, live_phases, steps_of, written
from variants.faqs.raised.game.looking import Occasions, occasions
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped

_LYING = r"\b(lie|bluff|truth\w*|be true|false\w*)\b"


@dataclass(frozen=True)
class MayLie(Raised):
    """What the `action` names need not match the `secret`, but these `limits` are on it."""

    kind: ClassVar[str] = "lie"
    part: ClassVar[str] = "knowledge"
    action: str
    secret: ir.Variable | ir.Zone
    limits: tuple[str, ...]


@dataclass(frozen=True)
class NumberIsOpen(Raised):
    """The pieces of the `action` are secret, but all see how many go to the `zone`."""

    kind: ClassVar[str] = "lie-number"
    part: ClassVar[str] = "knowledge"
    action: str
    zone: ir.Zone


@dataclass(frozen=True)
class Truthful(Raised):
    """On these `occasions`, everybody is told a fact about this `thing` of a player's."""

    kind: ClassVar[str] = "truth"
    part: ClassVar[str] = "knowledge"
    thing: ir.Variable | ir.Zone
    occasions: Occasions


def claim_entries(context: Context) -> Iterator[Entry]:
    yield from _claims(context)
    yield from _facts_told(context)


def _secrets(*roots: Code) -> list[ir.Variable | ir.Zone]:
    seen = (found[0] for each in walk(roots) if (found := traits(each).inspects))
    return [
        n
        for n in dict.fromkeys(seen)
        if isinstance(n, ir.Variable | ir.Zone) and n.visibility != "public"
    ]


def _tested_against(game: ir.Game, claim: ir.Variable) -> Iterator[ir.Variable | ir.Zone]:
    """The secrets of which a rule counts what the variable names."""
    named = ir.Load(claim.type.low, claim.type.high, claim, ())
    for each in walk(play_code(game)):
        if isinstance(each, ir.Count) and opened(each.kind) == named:
            yield from _secrets(each)
        elif isinstance(each, ir.Call) and named in map(opened, each.arguments):
            yield from _secrets(each.function)


def _claims(context: Context) -> Iterator[Entry]:
    game, done = context.game, set[str]()
    for line in lines(game, lambda n: isinstance(n, ir.Store) and not n.indices):
        action, store = line.action, line.node
        assert isinstance(store, ir.Store)
        claim, value = store.variable, opened(store.value)
        if not action or action.name in done or claim.type.family == game.seats:
            continue
        is_said = any(each.locals == (value,) and not each.secret for each in action.parameters)
        if not (is_said and is_told(game, claim) and claim.visibility == "public"):
            continue
        secret = next((n for n in _tested_against(game, claim) if is_told(game, n)), None)
        assert isinstance(value, ir.Local)
        limits = _limits(action, value)
        if not secret or not _can_be_false(context, line, secret, bool(limits)):
            continue
        if not _is_limited_alike(context, action.name):
            continue
        done.add(action.name)
        notes, names = sourced(line.sites), (action.name,)
        if all(limits) and not context.is_asked(_LYING, r"^(?!.*\bnumber\b)"):
            subject = MayLie(names, action.name, secret, tuple(filter(None, limits)))
            yield context.entry(subject, line.span, notes)
        is_many = any(each.handful and each.secret for each in action.parameters)
        has_number = any(
            n.type.family == ir.NUMBER for each in game.actions for n in each.parameters
        )
        is_laid = isinstance(secret, ir.Zone) and secret in written(action.procedure)
        if (
            is_many
            and is_laid
            and not has_number
            and not context.is_asked(r"number|how many", "claim", or_doubted=True)
        ):
            assert isinstance(secret, ir.Zone)
            yield context.entry(
                NumberIsOpen(names, action.name, secret), line.span, is_our_reading=True
            )


def _is_limited_alike(context: Context, name: str) -> bool:
    """Whether the action has the same limits in each phase, and for each number of players."""
    games = map(context.games.game, context.games.counts)
    actions = [n for game in games for _, n, _ in steps_of(live_phases(game)) if n]
    found = {
        tuple(
            tuple(_limits(action, said)) for each in action.parameters for said in each.locals[:1]
        )
        for action in actions
        if action.name == name
    }
    return len(found) == 1


def _limits(action: ir.Action, said: ir.Local) -> list[str | None]:
    """The reasons of the `require`s that tie the argument to something secret."""
    named, secret = {said.slot}, {n.slot for p in action.parameters if p.secret for n in p.locals}
    found = []
    for clause in action.guard:
        slots = slots_read(clause)
        is_named, is_secret = bool(slots & named), bool(slots & secret or _secrets(clause))
        if isinstance(clause, ir.Let):
            named |= {clause.local.slot} if is_named else set()
            secret |= {clause.local.slot} if is_secret else set()
        elif isinstance(clause, ir.When) and is_named and is_secret and not clause.condition.low:
            # What needs the same as an earlier one, or else something more, adds nothing to it.
            is_implied = (
                isinstance(test := clause.condition, ir.Binary)
                and test.op == "or"
                and any(isinstance(n, ir.When) and n.condition == test.left for n in action.guard)
            )
            found += [] if is_implied else [clause.reason]
    return found


def _can_be_false(context: Context, line: Line, secret: ir.Storage, is_limited: bool) -> bool:
    """By a play in which it was, unless no `require` could make it true."""
    assert line.action and isinstance(line.node, ir.Store)
    if not is_limited and secret not in written(line.action.procedure):
        return True
    claim = line.node.variable
    if (
        not isinstance(secret, ir.Zone)
        or secret.indices
        or claim.type.family != secret.supply.family
    ):
        return False
    return any(
        step.after[secret.base]
        and not step.after[secret.base + secret.COUNTS + step.after[claim.base]]
        for step in context.steps
        if step.move and action_of(context.game, step.before, step.move) is line.action
    )


def _is_fact(node: object) -> bool:
    """A `reveal` to all of something worked out, and not of a very piece or value."""
    match node:
        case ir.Reveal(subject=ir.Scalar(value=value), audience=None):
            return not isinstance(value, ir.Load | ir.Piece)
    return False


def _facts_told(context: Context) -> Iterator[Entry]:
    """As when a guess at a hand is answered, or a clue is given: the rules allow only the truth."""
    game = context.game
    told = [
        (thing, line)
        for line in lines(game, _is_fact)
        for thing in _secrets(line.node)
        if line.action and is_by_seat(game, thing) and is_told(game, thing)
    ]
    for thing, own in [*grouped(told, lambda each: each[0]).items()][:1]:
        found = occasions(game, [line for _, line in own])
        is_new = not context.is_asked(_LYING, context.naming("zone", thing.name))
        if is_new and (found.kinds or found.actions):
            yield context.entry(Truthful((), thing, found), own[0][1].span)
