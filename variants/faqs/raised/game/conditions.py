"""Values and tests of the rules that are simple enough to be told in words."""

from itertools import product
from typing import Literal, NamedTuple

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import Code, walk
from variants.faqs.raised.game.lines import substituted

# A sentence with more alternatives than this is no answer.
_MOST_ALTERNATIVES = 4

Sense = Literal["exactly", "at_least", "at_most"]


class Amount(NamedTuple):
    """A variable, or how many pieces a zone has: all, of one `kind`, or in an `attribute`'s total.

    In `at`, None is a player, or with `is_any` whichever index.
    """

    storage: ir.Variable | ir.Zone
    at: tuple[int | None, ...]
    kind: int | None = None
    attribute: str = ""
    is_any: bool = False


class Reaches(NamedTuple):
    """Of any player's, each one's, the mover's, or only that of a `seat` that has no words yet."""

    amount: Amount
    sense: Sense
    number: int
    whose: Literal["any", "each", "their"] = "any"
    seat: ir.Expr | None = None


class OneIsLeft(NamedTuple):
    """All players but one have this flag."""

    flag: ir.Variable


Condition = Reaches | OneIsLeft
# Any one of them will do, and each needs all its parts. None cannot be told.
Alternatives = list[tuple[Condition | None, ...]]


def opened(expr: ir.Expr) -> ir.Expr:
    """Past any range check or define."""
    match expr:
        case ir.Checked():
            return opened(expr.value)
        case ir.Call(function=function, arguments=arguments):
            given = dict(zip(function.parameters, arguments, strict=True))
            return opened(substituted(function.value, given))
    return expr


def amount(game: ir.Game, expr: ir.Expr) -> Amount | None:
    match opened(expr):
        case ir.Load(variable=variable, indices=indices) if variable.type.family == ir.NUMBER:
            return _placed(game, variable, indices)
        case ir.Size(of=of):
            return _placed(game, of.zone, of.indices)
        case ir.Count(of=of, kind=ir.Const(low=kind)) if found := _placed(
            game, of.zone, of.indices
        ):
            return found._replace(kind=kind)
        case ir.Binary(op="+", left=left, right=ir.Size(of=of) | ir.Count(of=of)) if (
            of.zone.part_of
        ):
            return amount(game, left)
        case ir.Fold(op="sum") as fold:
            return _total(game, fold)
        case (
            ir.Fold(op="max", clauses=(ir.Loop() as loop, ir.Let(local, ir.Load() as load))) as fold
        ):
            variable = load.variable
            is_entry = fold.value == local and load.indices == (loop.local,)
            if is_entry and _runs_through(loop, variable.indices[0].count):
                return Amount(variable, (None,), is_any=True) if is_told(game, variable) else None
    return None


def _runs_through(loop: ir.Loop, count: int) -> bool:
    ends = loop.first, loop.last
    return all(isinstance(each, ir.Const) for each in ends) and build.most_passes([loop]) == count


def _total(game: ir.Game, fold: ir.Fold) -> Amount | None:
    """Of `sum(c.value for c in zone)` or `sum(c.value * zone[c] for c in Card)`."""
    match fold.clauses, fold.value:
        case (ir.Loop() as loop, ir.Let(local, held), ir.When(test)), ir.Binary(
            op="*", left=worth, right=copies
        ) if copies == local and test == build.binary("<", build.ZERO, local):
            pass
        case (ir.Loop() as loop,), ir.Binary(op="*", left=worth, right=held):
            pass
        case _:
            return None
    if not (isinstance(worth, ir.Lookup) and isinstance(held, ir.Count)):
        return None
    is_whole = worth.indices == (held.kind,) == (loop.local,)
    found = _placed(game, held.of.zone, held.of.indices)
    if found and is_whole and _runs_through(loop, held.of.zone.kinds):
        return found._replace(attribute=worth.table.name.rpartition(".")[2])
    return None


def is_told(game: ir.Game, storage: ir.Storage) -> bool:
    """Whether players know of it, as they do not of bookkeeping."""
    kind = "zone" if isinstance(storage, ir.Zone) else "var"
    is_part = isinstance(storage, ir.Zone) and bool(storage.part_of)
    return not (storage.internal or is_part or game.labels.get((kind, storage.name)) == ("",))


def is_by_seat(game: ir.Game, storage: ir.Storage) -> bool:
    return [each.family for each in storage.indices] == [game.seats]


def _placed(
    game: ir.Game, storage: ir.Variable | ir.Zone, indices: tuple[ir.Expr, ...]
) -> Amount | None:
    at = tuple(n.value if isinstance(n, ir.Const) else None for n in map(opened, indices))
    is_plain = None not in at or is_by_seat(game, storage)
    return Amount(storage, at) if is_plain and is_told(game, storage) else None


def alternatives(game: ir.Game, expr: ir.Expr, *, holds: bool = True) -> Alternatives:
    match expr := opened(expr):
        case ir.Const():
            return [()] if bool(expr.value) == holds else []
        case ir.Not():
            return alternatives(game, expr.operand, holds=not holds)
        case ir.Binary(op="and" | "or" as op, left=left, right=right):
            one, other = (alternatives(game, each, holds=holds) for each in (left, right))
            found = one + other if (op == "or") == holds else both(one, other)
            return found if len(found) <= _MOST_ALTERNATIVES else [(None,)]
    return [(_condition(game, expr, holds),)]


def both(one: Alternatives, other: Alternatives) -> Alternatives:
    found = [tuple(dict.fromkeys(a + b)) for a, b in product(one, other)]
    return found if len(found) <= _MOST_ALTERNATIVES else [(None,)]


def _condition(game: ir.Game, expr: ir.Expr, holds: bool) -> Condition | None:
    match expr:
        case ir.Fold(op="all" | "any" as op, clauses=(ir.Loop() as loop,), value=value):
            found = _condition(game, opened(value), holds)
            if not (isinstance(found, Reaches) and found.amount.at == (None,)):
                return None
            if not (_runs_through(loop, game.players) and found.seat == loop.local):
                return None
            return found._replace(whose="each" if (op == "all") == holds else "any", seat=None)
        case ir.Binary(op="==" | "!=" | "<" | "<=") if compared := _compared(expr, holds):
            value, sense, number = compared
            if found_amount := amount(game, value):
                is_least = found_amount.is_any and (sense == "at_most" or number < value.high)
                if is_least and sense != "at_least":
                    return None
                is_of_one = None in found_amount.at and not found_amount.is_any
                seat = seats_of(found_amount.storage, opened(value))[0] if is_of_one else None
                return Reaches(found_amount, sense, number, seat=seat)
            if number == 1 and sense != "at_least":
                return _one_is_left(game, value)
    return None


def seats_of(storage: ir.Storage, code: Code) -> list[ir.Expr]:
    """Whose instances of it the code names."""
    return [
        opened(each.indices[0])
        for each in walk([code])
        if (isinstance(each, ir.ZoneRef) and each.zone is storage)
        or (isinstance(each, ir.Load | ir.Store | ir.Roll) and each.variable is storage)
    ]


def _compared(test: ir.Binary, holds: bool) -> tuple[ir.Expr, Sense, int] | None:
    left, right = opened(test.left), opened(test.right)
    value, bound = (right, left) if isinstance(left, ir.Const) else (left, right)
    if not isinstance(bound, ir.Const):
        return None
    if test.op in ("==", "!="):
        return (value, "exactly", bound.value) if holds == (test.op == "==") else None
    is_strict, is_upper = (test.op == "<") == holds, (value is left) == holds
    number = bound.value + is_strict * (-1 if is_upper else 1)
    if number == (value.low if is_upper else value.high):
        return value, "exactly", number
    return value, "at_most" if is_upper else "at_least", number


def _one_is_left(game: ir.Game, count: ir.Expr) -> OneIsLeft | None:
    match count:
        case ir.Fold(op="sum", clauses=(ir.Loop() as loop,), value=ir.Not(operand=ir.Load() as of)):
            is_flag = is_by_seat(game, of.variable) and of.indices == (loop.local,)
            if is_flag and is_told(game, of.variable) and _runs_through(loop, game.players):
                return OneIsLeft(of.variable)
    return None


def is_round(game: ir.Game, variable: ir.Storage) -> bool:
    is_number = isinstance(variable, ir.Variable) and variable.type.family == ir.NUMBER
    names = variable.name, *game.labels.get(("var", variable.name), ())
    return is_number and not variable.indices and bool({"round", "the round"} & {*names})
