"""The questions about the end: when it comes, who then wins, and what settles a tie."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import play_code, reads_seat, traits, walk
from rulespec.provenance import Notes
from variants.faqs.entries import Entry
from variants.faqs.raised.game.conditions import (
    Alternatives,
    Amount,
    alternatives,
    amount,
    is_by_seat,
    is_told,
    opened,
)
from variants.faqs.raised.game.context import Context
from variants.faqs.raised.game.endings import (
    Told,
    naming_winners,
    source_of,
    told_of,
    ways_to_end,
    winner_of,
)
from variants.faqs.raised.subjects import Raised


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
    found = ways_to_end(context)
    if found and context.is_uniform(lambda each: (ways_to_end(each) or [None])[0]):
        subject, line = found
        names_winners = subject.names_winners
        asked = r"\bhow (do|does) .* win\b" if names_winners else r"(when|how) does the game end"
        # The ranking's own sentence then tells every way at once.
        is_repeated = len(game.ranking) == 1 and game.ranking_notes.source and not names_winners
        says_who = all(re.search(r"\bwins?\b", way.sentence) for way in subject.ways)
        if not ((is_repeated and says_who) or context.is_asked(asked)):
            is_winner_told = says_who
            notes = source_of(context, line)
            yield context.entry(subject, line.span, notes)
    if not names_winners:
        yield from _results(context, is_winner_told=is_winner_told)
    yield from _losses(context)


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
    named = naming_winners(context.game) if context.game.winner else []
    return all(winner_of(line, named) is not None for line in context.jumps[context.game.over])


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
            if opened(key.left) == own and len(told := told_of(found)) == len(found):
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
    told = told_of(found)
    if found and context.is_uniform(lambda each: bool(tests(each.game))):
        is_whole = len(told) == len(found) and context.is_uniform(lambda each: tests(each.game))
        subject = Loss((), told) if is_whole else Loss((), sentence=sentence)
        answer = notes.answer if context.is_as_published and len(ways) == 1 else ""
        entry = context.entry(replace(subject, answer=answer or ""), ways[0][0].span, notes)
        survey = context.survey
        lost = [each for each in survey.topics if each.kind == "loss" and not each.is_worded]
        yield replace(entry, frequency=survey.often(*lost))
