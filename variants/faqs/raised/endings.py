"""Every way in which the game ends, who then wins, and what settles a tie."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import ClassVar, NamedTuple

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import play_code, reads_seat, traits, walk
from rulespec.provenance import Notes
from variants.faqs.entries import Entry
from variants.faqs.raised.conditions import (
    Alternatives,
    Amount,
    Condition,
    Reaches,
    alternatives,
    amount,
    both,
    is_by_seat,
    is_round,
    is_told,
    opened,
    seats_of,
)
from variants.faqs.raised.context import Context, sourced
from variants.faqs.raised.lines import Line, lines, live_phases, read, steps_of, written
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


class Measure(NamedTuple):
    """The ranking's key of this `number`: by its label, `amount` or `name`, or a flag to lack."""

    number: int
    is_lowest: bool = False
    amount: Amount | None = None
    lacks: ir.Variable | None = None
    name: str = ""


@dataclass(frozen=True)
class Winner(Raised):
    """By the spec's `sentence`, by `keys`, or a side by its `tests` and otherwise the other."""

    kind: ClassVar[str] = "winner"
    part: ClassVar[str] = "end"
    sentence: str = ""
    keys: tuple[Measure, ...] = ()
    sides: tuple[int, ...] = ()
    tests: Told = ()


@dataclass(frozen=True)
class Ties(Raised):
    """The `keys` that break one, in order, or else the spec's `sentence`."""

    kind: ClassVar[str] = "tie"
    part: ClassVar[str] = "end"
    keys: tuple[Measure, ...] = ()
    sentence: str = ""


@dataclass(frozen=True)
class Loss(Raised):
    kind: ClassVar[str] = "loss"
    part: ClassVar[str] = "end"
    tests: Told = ()
    sentence: str = ""
    answer: str = ""


def ending_entries(context: Context) -> Iterator[Entry]:
    game, names_winners, is_winner_told = context.game, False, False
    found = _endings(context)
    if found and context.is_uniform(lambda each: (_endings(each) or [None])[0]):
        subject, line = found
        names_winners = subject.names_winners
        asked = r"\bhow (do|does) .* win\b" if names_winners else r"(when|how) does the game end"
        # The ranking's own sentence then tells every way at once.
        is_repeated = len(game.ranking) == 1 and game.ranking_notes.source and not names_winners
        says_who = all(re.search(r"\bwins?\b", way.sentence) for way in subject.ways)
        if not ((is_repeated and says_who) or context.is_asked(asked)):
            is_winner_told = says_who
            notes = _source(context, line)
            yield context.entry(subject, line.span, notes)
    if not names_winners:
        yield from _results(context, is_winner_told=is_winner_told)
    yield from _losses(context)


def _told(found: Alternatives) -> Told:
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


def _source(context: Context, line: Line) -> Notes | None:
    """Of a define that is the whole test, or else of a rule around it."""
    named = (each.function.name for each in _deciding(line) if isinstance(each, ir.Call))
    defines = filter(None, map(context.declarations.get, named))
    return sourced([*line.sites, *defines], _OF_THE_END)


def _last_choices(context: Context, number: int, further: int) -> Iterator[Line]:
    """The lines that lead there, followed back through phases that can lead nowhere else."""
    for line in context.jumps[number]:
        is_bound = not (line.tests or line.action or _source(context, line))
        before = context.game.phases.index(line.phase)
        if is_bound and further and context.jumps[before]:
            yield from _last_choices(context, before, further - 1)
        else:
            yield line


def _endings(context: Context) -> tuple[Endings, Line] | None:
    """None unless every way can be told."""
    game = context.game
    last = list(_last_choices(context, game.over, _MOST_PHASES))
    named = _naming_winners(game)
    ways: list[Way] = []

    def place(line: Line) -> object:
        return line.span, str(_deciding(line)), _winner_of(line, named)

    for alike in grouped(last, place).values():
        if not (found := _ways(context, alike, _winner_of(alike[0], named))):
            return None
        ways += found
    if not ways or (len({*ways}) > 1 and any(each.last_round for each in ways)):
        return None
    winners = [_winner_of(line, named) for line in last]
    names_winners = all(isinstance(each, ir.Const) for each in winners) and len({*winners}) > 1
    return Endings((), tuple(dict.fromkeys(ways)), names_winners), last[0]


def _naming_winners(game: ir.Game) -> list[Line]:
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


def _winner_of(end: Line, named: Sequence[Line]) -> ir.Expr | None:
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
    notes = _source(context, line) if context.is_as_published else None
    said = [Way(notes.source or "")] if notes else []
    if last_round := _last_round(context, found):
        return [Way(last_round=last_round)]
    found = [tuple(_with_owner(game, alike, part) for part in each) for each in found]
    told = _told(found)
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


def _measures(game: ir.Game) -> list[Measure | None]:
    return [_measure(game, n + 1) for n in range(len(game.ranking))]


def _measure(game: ir.Game, number: int) -> Measure | None:
    key, is_lowest = game.ranking[number - 1], game.lowest[number - 1]
    # Several may meet a first key that is only true or false, so none is "the player with" it.
    if ("key", str(number)) in game.labels and (number > 1 or key.family != ir.TRUTH):
        return Measure(number)
    value = opened(key.value)
    if isinstance(value, ir.Binary) and value.op == "-" and value.left == build.ZERO:
        value, is_lowest = opened(value.right), not is_lowest
    match value:
        case ir.Not(operand=ir.Load(variable=flag, indices=indices)) if not is_lowest:
            is_own = is_by_seat(game, flag) and indices == key.parameters and is_told(game, flag)
            return Measure(number, lacks=flag) if is_own else None
    found = amount(game, value)
    is_own = found is not None and found.at == (None,) and _is_of(key.parameters[0], value)
    if found and is_own:
        return None if _is_verdict(game, found.storage) else Measure(number, is_lowest, found)
    name = score_name(key)
    return Measure(number, game.lowest[number - 1], name=name) if name else None


def score_name(key: ir.Function) -> str:
    """Of the define that it calls, if that says what is counted, as `points` and `boxes` do."""
    call = key.value
    is_own = isinstance(call, ir.Call) and call.arguments == key.parameters
    name = call.function.name if isinstance(call, ir.Call) and key.family == ir.NUMBER else ""
    return name if is_own and re.search(r"([^su]s|score|total)$", name) else ""


def _is_verdict(game: ir.Game, storage: ir.Storage) -> bool:
    """Whether it is only set to constants, and so notes a result that is decided elsewhere."""
    changes = (each for each in walk(play_code(game)) if storage in traits(each).writes)
    return all(isinstance(n, ir.Store) and isinstance(n.value, ir.Const) for n in changes)


def _is_of(seat: ir.Local, value: ir.Expr) -> bool:
    places = (n for n in walk([value]) if isinstance(n, ir.ZoneRef | ir.Load))
    return all(each.indices == (seat,) for each in places)


def _is_always_named(context: Context) -> bool:
    """Whether each `end` names the winner, so that the ranking never decides."""
    named = _naming_winners(context.game) if context.game.winner else []
    return all(_winner_of(line, named) is not None for line in context.jumps[context.game.over])


def _results(context: Context, *, is_winner_told: bool) -> Iterator[Entry]:
    game, notes = context.game, context.game.ranking_notes
    if game.is_cooperative or game.players == 1 or not any(map(reads_seat, game.ranking)):
        return
    sentence = (notes.source or "") if context.is_as_published else ""
    span, keys = game.ranking[0].span, _measures(game)
    is_named = any(_is_always_named(context.with_players(n)) for n in context.games.counts)
    if is_named and not (sentence and len(keys) == 1):
        return
    # A flag only says who is in the running, so the key after it is no tie-break.
    main = 2 if len(keys) > 1 and keys[0] and keys[0].lacks else 1
    leading, breaking = (tuple(filter(None, part)) for part in (keys[:main], keys[main:]))
    if not context.is_uniform(lambda each: _measures(each.game)):
        return
    if len(keys) == 1 and sentence:
        winner: Winner | None = Winner((), sentence)
    elif len(leading) == main:
        winner = Winner((), keys=leading)
    else:
        is_sure = context.is_uniform(lambda each: _winning_side(each.game))
        winner = Winner((), sentence) if sentence else _winning_side(game) if is_sure else None
    is_repeated = is_winner_told and len(keys) == 1 and keys[0] and keys[0].lacks and not sentence
    if (
        winner
        and not is_repeated
        and not context.is_asked(r"^(who wins|how do (i|you) win)( the game)?\?")
    ):
        yield context.entry(winner, span, notes)
    ties = [each for each in context.survey.topics if each.kind == "tie"]
    is_answered = any(each.key in context.answered for each in ties)
    if is_named or is_answered or context.is_asked(r"who wins.*\b(tie|tied|level)\b") or not ties:
        return
    frequency = context.survey.often(*ties[main - 1 :])
    # Nobody would know what it is to be level in a key that is only true or false.
    is_plain = bool(keys[0]) or game.ranking[0].family != ir.TRUTH
    if is_plain and len(breaking) == len(keys) - main and (breaking or frequency.hits):
        subject = Ties((), breaking)
    elif sentence and len(keys) > main and winner != Winner((), sentence):
        subject = Ties((), sentence=sentence)
    else:
        return
    yield replace(context.entry(subject, span, notes), frequency=frequency)


def _winning_side(game: ir.Game) -> Winner | None:
    """For `ranking p by side_of(p) == (one if test else other)`."""
    key = opened(game.ranking[0].value)
    if not (game.sides and isinstance(key, ir.Binary) and key.op == "==") or game.lowest[0]:
        return None
    own = opened(build.call(game.sides.of, game.ranking[0].parameters))
    match opened(key.right):
        case ir.Pick(index=test, options=(ir.Const(low=other), ir.Const(low=one))):
            found = alternatives(game, test)
            if opened(key.left) == own and len(told := _told(found)) == len(found):
                return Winner((), sides=(one, other), tests=told)
    return None


def _losses(context: Context) -> Iterator[Entry]:
    """One that has a `situation` is the author's own question."""
    game = context.game
    ways = [(test, notes) for test, notes in game.ways_to_lose if not notes.situation]
    if not ways or context.is_asked(r"everybody lose|\ball lose"):
        return

    def tests(game: ir.Game) -> Alternatives:
        own = (test for test, notes in game.ways_to_lose if not notes.situation)
        return [each for test in own for each in alternatives(game, test.value)]

    found = tests(game)
    notes = next((each for _, each in ways if each.answer or each.source), Notes())
    sentence = (notes.source or "") if context.is_as_published else ""
    told = _told(found)
    if found and context.is_uniform(lambda each: bool(tests(each.game))):
        is_whole = len(told) == len(found) and context.is_uniform(lambda each: tests(each.game))
        subject = Loss((), told) if is_whole else Loss((), sentence=sentence)
        answer = notes.answer if context.is_as_published and len(ways) == 1 else ""
        entry = context.entry(replace(subject, answer=answer or ""), ways[0][0].span, notes)
        survey = context.survey
        lost = [each for each in survey.topics if each.kind == "loss" and not each.is_worded]
        yield replace(entry, frequency=survey.often(*lost))
