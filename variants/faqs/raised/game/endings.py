"""Every way in which the game ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar, NamedTuple

from rulespec import ir
from rulespec.ir.analysis import traits
from rulespec.provenance import Notes
from variants.faqs.raised.game.conditions import (
    Alternatives,
    Condition,
    Reaches,
    alternatives,
    both,
    is_round,
    opened,
    seats_of,
)
from variants.faqs.raised.game.context import Context, sourced
from variants.faqs.raised.game.lines import Line, lines, live_phases, read, steps_of, written
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped

# A sentence that has none of these tells of something else that its rule does.
_OF_THE_END = (
    r"\bgame (then )?(ends|is over)|\bends? the game|\bwins?\b(?! (the|a) (?!game))|\bis the last\b"
    r"|\bone (more|last) (turn|round)|遊戲結束|游戏结束|獲勝|获胜"
)
# So many automatic phases may lie between the last test and the end.
_MOST_PHASES = 4

Told = tuple[tuple[Condition, ...], ...]


class Way(NamedTuple):
    """The spec's own `sentence`, or else the tests of which any one ends the game, if any.

    They are made `after_moves`, or only in these `actions`, or at that `step`: a rule or a phase.
    """

    sentence: str = ""
    tests: Told = ()
    after_moves: bool = False
    actions: tuple[str, ...] = ()
    step: tuple[str, str] | None = None
    last_round: int | None = None
    winner: int | None = None
    mover_wins: bool = False


@dataclass(frozen=True)
class Endings(Raised):
    """If it `names_winners`, each way is a way for some seat to win."""

    kind: ClassVar[str] = "ending"
    part: ClassVar[str] = "end"
    ways: tuple[Way, ...]
    names_winners: bool


def told_of(found: Alternatives) -> Told:
    def has_words(part: Condition | None) -> bool:
        return part is not None and not (isinstance(part, Reaches) and part.seat is not None)

    return tuple(tuple(filter(None, each)) for each in found if each and all(map(has_words, each)))


def _with_owner(game: ir.Game, alike: Sequence[Line], test: Condition | None) -> Condition | None:
    """A test of one player holds of "a player" only if no other's can change in the meantime."""
    if not isinstance(test, Reaches) or test.seat is None:
        return test
    storage, line = test.amount.storage, alike[0]
    chosen = [n for each in line.action.parameters for n in each.locals] if line.action else []
    is_looped = isinstance(test.seat, ir.Local) and test.seat not in chosen
    changes = (n.node for n in _changes(game, storage))
    if is_looped or all({*seats_of(storage, each)} == {test.seat} for each in changes):
        return test._replace(seat=None)
    actors = {each.phase.actor and opened(each.phase.actor.value) for each in alike}
    return test._replace(seat=None, whose="their") if actors == {test.seat} else test


def _changes(game: ir.Game, storage: ir.Storage) -> list[Line]:
    """After the deal."""
    found = lines(game, lambda node: storage in traits(node).writes)
    return [each for each in found if each.action or each.phase is not game.phases[0]]


def _deciding(line: Line) -> list[ir.Expr]:
    """The tests of the innermost rule that has any. Those further out say how it is reached."""
    depth = max((each.depth for each in line.tests), default=0)
    return [each.condition for each in line.tests if each.depth == depth]


def source_of(context: Context, line: Line) -> Notes | None:
    """Of a define that is the whole test, or else of a rule around it."""
    named = (each.function.name for each in _deciding(line) if isinstance(each, ir.Call))
    defines = filter(None, map(context.declarations.get, named))
    return sourced([*line.sites, *defines], _OF_THE_END)


def _last_choices(context: Context, number: int, further: int) -> Iterator[Line]:
    """The lines that lead there, followed back through phases that can lead nowhere else."""
    for line in context.jumps[number]:
        is_bound = not (line.tests or line.action or source_of(context, line))
        before = context.game.phases.index(line.phase)
        if is_bound and further and context.jumps[before]:
            yield from _last_choices(context, before, further - 1)
        else:
            yield line


def ways_to_end(context: Context) -> tuple[Endings, Line] | None:
    """None unless every way can be told."""
    game = context.game
    last = list(_last_choices(context, game.over, _MOST_PHASES))
    named = naming_winners(game)
    ways: list[Way] = []

    def place(line: Line) -> object:
        return line.span, str(_deciding(line)), winner_of(line, named)

    for alike in grouped(last, place).values():
        if not (found := _ways(context, alike, winner_of(alike[0], named))):
            return None
        ways += found
    if not ways or (len({*ways}) > 1 and any(each.last_round for each in ways)):
        return None
    winners = [winner_of(line, named) for line in last]
    names_winners = all(isinstance(each, ir.Const) for each in winners) and len({*winners}) > 1
    return Endings((), tuple(dict.fromkeys(ways)), names_winners), last[0]


def naming_winners(game: ir.Game) -> list[Line]:
    """The lines that set the one variable which says who has won."""
    judged = read(game.winner or game.ranking[0])
    if len(judged) > 1 or not (game.winner or _is_equal_to_seat(game.ranking[0])):
        return []
    return lines(game, lambda node: isinstance(node, ir.Store) and node.variable in judged)


def _is_equal_to_seat(key: ir.Function) -> bool:
    match opened(key.value):
        case ir.Pick(index=test, options=(ir.Const(low=lost), ir.Const(low=won))) if won > lost:
            pass
        case test:
            pass
    sides = (test.left, test.right) if isinstance(test, ir.Binary) and test.op == "==" else ()
    return key.parameters[0] in sides and any(isinstance(each, ir.Load) for each in sides)


def winner_of(end: Line, named: Sequence[Line]) -> ir.Expr | None:
    for each in named:
        is_beside = (each.phase, each.action, each.sites) == (end.phase, end.action, end.sites)
        if is_beside and each.tests == end.tests and isinstance(each.node, ir.Store):
            return opened(each.node.value)
    return None


def _ways(context: Context, alike: Sequence[Line], winner: ir.Expr | None) -> list[Way]:
    game, line = context.game, alike[0]
    tests = _deciding(line)
    always: Alternatives = [()]
    found = reduce(both, (alternatives(game, each) for each in tests), always)
    notes = source_of(context, line) if context.is_as_published else None
    said = [Way(notes.source or "")] if notes else []
    if last_round := _last_round(context, found):
        return [Way(last_round=last_round)]
    found = [tuple(_with_owner(game, alike, part) for part in each) for each in found]
    told = told_of(found)
    is_whole = len(told) == len(found) or (not tests and line.action is not None)
    if said and not (told and len(found) > 1):
        return said
    if not (is_whole or said):
        return []
    actions = tuple(dict.fromkeys(each.action.name for each in alike if each.action))
    actor, phases = line.phase.actor, {each.phase for each in alike}
    step = ("phase", line.phase.name) if len(phases) == 1 and not actions else None
    # A rule that is run only now and then makes its test only then.
    is_seldom = all(len(_deciding(each)) < len(each.tests) for each in alike)
    if is_seldom and tests:
        step = ("rule", line.rules[-1].name) if line.rules else None
    is_in_moves = all(each.action for each in alike) and not (is_seldom and tests)
    after_moves = is_in_moves and bool(told) and _follows_every_move(game, alike, told)
    if not is_in_moves and any(map(_is_of_mover, told)):
        return []
    way = Way(
        tests=told,
        after_moves=after_moves,
        actions=actions if is_in_moves and not after_moves else (),
        step=None if step and game.labels.get(step) == ("",) else step,
        winner=winner.value if isinstance(winner, ir.Const) else None,
        mover_wins=actor is not None and winner == actor.value,
    )
    return [way] if is_whole else [way, *said]


def _last_round(context: Context, found: Alternatives) -> int | None:
    """If the end needs the last round that the counter allows, then that round ends the game."""
    for each in found[0] if len(found) == 1 else ():
        counter = each.amount.storage if isinstance(each, Reaches) else None
        if isinstance(counter, ir.Variable) and is_round(context.game, counter):
            assert isinstance(each, Reaches)
            is_last = each.sense != "at_most" and each.number == counter.type.high
            is_played = counter.initial == 1 and _is_counted_after(context, counter)
            return each.number if is_last and is_played else None
    return None


def _is_counted_after(context: Context, counter: ir.Variable) -> bool:
    """Whether it goes up only once it has been tested. If not, its last value is never played."""

    def is_tested(line: Line) -> bool:
        return counter in read(*(each.condition for each in line.tests))

    return all(
        is_tested(line) or all(map(is_tested, context.jumps[context.game.phases.index(line.phase)]))
        for line in _changes(context.game, counter)
    )


def _is_of_mover(tests: Sequence[Condition]) -> bool:
    return any(isinstance(each, Reaches) and each.whose == "their" for each in tests)


def _follows_every_move(game: ir.Game, alike: Sequence[Line], tests: Told) -> bool:
    """Whether no move can meet the tests and leave the game going."""
    tested = {
        n.amount.storage if isinstance(n, Reaches) else n.flag for each in tests for n in each
    }
    checking = {each.action for each in alike}
    unchecked = {n.action for each in tested for n in _changes(game, each)} - checking
    moves = {action for _, action, _ in steps_of(live_phases(game)) if action}
    is_missed = (unchecked and moves != checking) or any(map(_is_of_mover, tests))
    return not (is_missed or any(tested & written(*each.later) for each in alike))
