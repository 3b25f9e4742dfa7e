"""What went wrong in a play, for a reader who has no spec to look at, and in their language."""

from typing import assert_never

from engines import causes
from engines.facts import Shown
from engines.messages import message
from reports.stories.changes import positions
from reports.stories.words import Pieces, Words, spaced
from rulespec import ir


def account(words: Words, cause: causes.Cause) -> str:
    """A clause, with no capital and no full stop."""
    if isinstance(cause, causes.FaultCause):
        return _fault(words, cause)
    tr, shown = words.tr, words.shown
    match cause:
        case causes.IsFalse():
            return tr("it is false after the last step")
        case causes.Miscount(kinds):
            return tr("; ").join(
                tr(
                    "the count of {pieces} in the game is {count}, but should be {copies}",
                    pieces=words.value(kind.family, kind.values[0], 2),
                    count=count,
                    copies=copies,
                )
                for kind, count, copies in kinds
            )
        case causes.Stuck(seat):
            return tr("{player} has no legal move", player=shown(seat))
        case causes.SecretTold(seat, secret):
            names = {"player": shown(seat), "thing": words.instance(secret)}
            return tr("the last step tells {player} something about {thing}", **names)
        case causes.Leak(seat):
            who = shown(seat)
            return tr("the last step tells {player} something that should be hidden", player=who)
        case causes.Trap():
            return tr("whatever the players and chance do from here, the game cannot end")
        case causes.OutOfReach():
            return tr("whatever the players and chance do from here, that can no longer happen")
        case causes.DeadEnd(last):
            return tr("the game can no longer end: {reason}", reason=account(words, last))
        case causes.Repeats():
            return tr("the same position comes round again")
        case causes.StrategyFailed(seat, "goal"):
            return tr("{player} has kept to the plan, and yet it has failed", player=shown(seat))
        case causes.StrategyFailed(seat):
            return tr("{player} has no legal move that keeps to the plan", player=shown(seat))
        case causes.Peek(seat, read):
            names = {"player": shown(seat), "thing": words.instance(read)}
            return tr("the plan depends on {thing}, which {player} cannot see", **names)
        case causes.Unexpected() | causes.Refused() | causes.ScriptFailed():
            # A case fails in the spec's own terms, which only its author reads.
            tr.left_in_english(message(cause))
            return message(cause, words.term)
    assert_never(cause)


def _fault(words: Words, cause: causes.FaultCause) -> str:
    tr, place = words.tr, words.instance

    def some(kind: Shown, count: int) -> str:
        return words.pieces(kind.family, Pieces({kind.values[0]: count}))

    match cause:
        case causes.TooFew(zone, amount, held, Shown() as kind):
            names = {"pieces": some(kind, amount), "place": place(zone), "count": held}
            return tr("{pieces} must be taken from {place}, which has {count} of them", **names)
        case causes.TooFew(zone, amount, held):
            names = {"amount": amount, "place": place(zone), "count": held}
            return tr("{amount} must be drawn from {place}, which holds {count}", **names)
        case causes.TooMany(zone, held, kind, supply):
            names = {"place": place(zone), "pieces": some(kind, held), "count": supply}
            return tr("{place} would hold {pieces}, but the game has only {count}", **names)
        case causes.NoRoom(row, capacity):
            return tr("{place} has room for only {count}", place=place(row), count=capacity)
        case causes.NoPosition(row, held, first, last):
            names = {"place": place(row), "count": held, "position": positions(first, last)}
            return tr("{place} holds {count}, so there is nothing at position {position}", **names)
        case causes.NotInRow(name):
            return tr("{place} holds too few of that kind", place=_named(words, name))
        case causes.NegativeAmount(amount):
            return tr("the rules call for {amount} pieces", amount=amount)
        case causes.OutOfRange(ir.Quote(name), value) if name.isidentifier():
            is_none = value.family.labels and value.values == (ir.NONE,)
            return tr(
                "{thing} would be {value}, which the rules do not provide for",
                thing=_named(words, name),
                value=tr("none") if is_none else words.term(value),
            )
        case causes.OutOfRange():
            return tr("the rules call for a player, piece, place or number that is not there")
        case causes.NoCandidates():
            return tr("one must be picked, but there is nothing to pick from")
        case causes.DivisionByZero(number):
            return tr("{number} is divided by zero", number=number)
        case causes.LoopLimit(limit):
            return tr("a rule repeats more than {count} times", count=limit)
    assert_never(cause)


def _named(words: Words, name: str) -> str:
    """A zone or a variable in general, or else a local."""
    for each in (*words.game.zones, *words.game.variables):
        if each.name == name:
            return words.storage(each, ())
    return words.text(spaced(name))
