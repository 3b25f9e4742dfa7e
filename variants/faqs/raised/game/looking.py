"""May I look at this, and may I count that?

Who sees a zone is often the author's choice of a model, so an answer that no `source` speaks of
stands as our reading.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, NamedTuple

from engines.reference.peeks import is_mixed
from rulespec import ir
from rulespec.ir.analysis import play_code, traits, walk
from rulespec.provenance import Notes
from variants.faqs.effects.uses import Card
from variants.faqs.entries import Entry
from variants.faqs.raised.game.conditions import is_by_seat, is_told
from variants.faqs.raised.game.context import Context, sourced
from variants.faqs.raised.game.lines import Line, lines, read
from variants.faqs.raised.game.passing import owning_kind
from variants.faqs.raised.subjects import Raised

_LOOKING = r"\b(look\w*|inspect\w*|examin\w*|see|seen|check|secret)\b"
_OPEN = r"\b(look\w* (through|at|up)|inspect\w*|examin\w*|open to all)\b"
_FORBIDDEN = rf"\b(not|never|nobody|no one|cannot)\b.*{_OPEN}"
_SECRET = r"\b(secret\w*|hidden|unseen|face.down|blind\w*)\b"
_PILE = r"discard|spent|used|played|trash|grave|past"
# A longer list is no answer.
_MOST_LISTED = 4

Thing = ir.Variable | ir.Zone


class Occasions(NamedTuple):
    """The `kinds` whose own rules do something, and other `actions`. There may be `more`."""

    kinds: tuple[Card, ...] = ()
    actions: tuple[str, ...] = ()
    more: bool = False


@dataclass(frozen=True)
class OpenPiles(Raised):
    kind: ClassVar[str] = "look-open"
    part: ClassVar[str] = "knowledge"
    zones: tuple[ir.Zone, ...]


@dataclass(frozen=True)
class UnseenPiles(Raised):
    kind: ClassVar[str] = "look-unseen"
    part: ClassVar[str] = "knowledge"
    zones: tuple[ir.Zone, ...]


@dataclass(frozen=True)
class Held(Raised):
    """What only its owner sees, unless it `can_be_shown`. Some rules give one player a `look`."""

    kind: ClassVar[str] = "look-held"
    part: ClassVar[str] = "knowledge"
    things: tuple[Thing, ...]
    can_be_shown: bool
    look: Occasions


@dataclass(frozen=True)
class OwnUnseen(Raised):
    kind: ClassVar[str] = "look-own"
    part: ClassVar[str] = "knowledge"
    zone: ir.Zone


@dataclass(frozen=True)
class FaceDown(Raised):
    """When a player gets a `look` at what was laid there, it is `shown`, or is `moved` unseen."""

    kind: ClassVar[str] = "look"
    part: ClassVar[str] = "knowledge"
    zone: ir.Zone
    look: Occasions
    shown: Occasions
    moved: Occasions


@dataclass(frozen=True)
class Countable(Raised):
    kind: ClassVar[str] = "count"
    part: ClassVar[str] = "knowledge"
    zones: tuple[ir.Zone, ...]


def looking_entries(context: Context) -> Iterator[Entry]:
    table = _Table(context)
    for found in (table.held(), table.own(), table.face_down(), table.open(), table.unseen()):
        yield from found
    yield from table.countable()


def occasions(game: ir.Game, found: Sequence[Line]) -> Occasions:
    kinds, actions, more = dict[Card, None](), dict[str, None](), False
    for line in found:
        names = (line.phase.name, *(each.name for each in line.rules))
        if kind := next(filter(None, (owning_kind(game, name) for name in names)), None):
            kinds[kind] = None
        elif line.action and (("action", line.action.name) in game.labels or not game.labels):
            actions[line.action.name] = None
        else:
            more = True
    if len(actions) > _MOST_LISTED:
        return Occasions(more=True)
    return Occasions(tuple(kinds), tuple(actions), more)


def _shown(node: object) -> ir.Storage | None:
    """The zone or variable of which it shows the very pieces or value."""
    match node:
        case ir.Show(row=of) | ir.Reveal(subject=ir.ZoneRef() as of):
            return of.zone
        case ir.Reveal(subject=ir.Scalar(value=ir.Load(variable=variable))):
            return variable
    return None


def _tells_a_piece(node: object, zone: ir.Zone) -> bool:
    subject = node.subject if isinstance(node, ir.Reveal) else None
    return isinstance(subject, ir.Scalar) and subject.family == zone.supply.family


def _has_audience(line: Line) -> bool:
    return isinstance(line.node, ir.Show | ir.Reveal) and line.node.audience is not None


def _revealed(game: ir.Game) -> dict[str, set[int]]:
    """Where each zone or variable is shown, or something about it is told."""
    found = defaultdict(set)
    for line in lines(game, lambda node: isinstance(node, ir.Show | ir.Reveal)):
        for storage in read(line.node):
            found[storage.name].add(line.span.line)
    return found


class _Table:
    def __init__(self, context: Context) -> None:
        self._context, self._game = context, context.game
        game = context.game
        self._shows = [
            each for each in lines(game, lambda n: bool(_shown(n))) if not game.is_sight(each.span)
        ]
        self._moves = [
            (line, move.source.zone, move.target.zone)
            for line in lines(game, lambda n: isinstance(n, ir.Move | ir.MoveRun | ir.Draw))
            if isinstance(move := line.node, ir.Move | ir.MoveRun | ir.Draw)
            and move.source
            and move.target
        ]
        self._drawn_from = {
            source for line, source, _ in self._moves if isinstance(line.node, ir.Draw)
        }
        rests = {step.before for step in context.steps if step.kind == "move"}
        # A zone that is empty whenever somebody could ask is only a step of the bookkeeping.
        self._zones = [
            zone
            for zone in game.zones
            if is_told(game, zone)
            and is_mixed(zone.supply)
            and any(state[zone.cell(at)] for at in zone.instances() for state in rests)
        ]
        self._sighted = {each.storage for each in game.sights}
        self._revealed = cache(_revealed)

    def _is_new(self, thing: Thing, asking: str = _LOOKING) -> bool:
        name = self._context.naming("zone" if isinstance(thing, ir.Zone) else "var", thing.name)
        return not self._context.is_asked(asking, name)

    def _is_settled(self, thing: Thing) -> bool:
        """Whether only the rules that we tell of show it, and they do at each number of players."""
        return thing not in self._sighted and self._context.is_uniform(
            lambda each: self._revealed(each.game).get(thing.name)
        )

    def _is_told_in_full(self, zone: ir.Zone) -> bool:
        """Not if a rule gives a look at a single piece of it, which our words would miss."""
        parts = lines(self._game, lambda node: _is_reveal(node) and not _shown(node))
        is_glimpsed = any(zone in read(n.node) for n in parts if _tells_a_piece(n.node, zone))
        return self._is_settled(zone) and not is_glimpsed

    def _source(self, thing: Thing, pattern: str) -> Notes | None:
        """A sentence with the pattern, under its declaration or a rule that fills it."""
        declared = self._context.declarations.get(thing.name)
        filling = (line.sites[-1] for line, _, to in self._moves if to is thing and line.sites)
        return sourced([*filling, *filter(None, [declared])], pattern)

    def _entry(self, subject: Raised, things: Sequence[Thing], pattern: str) -> Entry:
        sources = [self._source(each, pattern) for each in things]
        cited = sources[0] if len({*sources}) == 1 and len(things) == 1 else None
        return self._context.entry(subject, things[0].span, cited, is_our_reading=not all(sources))

    def held(self) -> Iterator[Entry]:
        game = self._game
        variables = (each for each in game.variables if is_told(game, each))
        things: list[Thing] = [*self._zones, *variables]
        things = [each for each in things if each.visibility == "private" and self._is_new(each)]
        things = [*filter(self._is_settled, things)]
        if not (things and is_by_seat(game, things[0])):
            return
        told = [traits(n).inspects for n in walk(line.node for line in lines(game, _is_reveal))]
        shows = [each for each in self._shows if _shown(each.node) in things]
        can_be_shown = bool(shows) or any(each and each[0] in things for each in told)
        looks = (
            occasions(game, [*filter(_has_audience, shows)]) if len(things) == 1 else Occasions()
        )
        declared = [self._context.declarations[each.name].notes for each in things]
        subject, is_stated = (
            Held((), tuple(things), can_be_shown, looks),
            all(n.source for n in declared),
        )
        yield self._context.entry(
            subject, things[0].span, declared[0], is_our_reading=not is_stated
        )

    def own(self) -> Iterator[Entry]:
        everybody = (1 << self._game.players) - 1
        for zone in self._zones:
            if is_by_seat(self._game, zone) and zone not in self._sighted and self._is_new(zone):
                others = [everybody ^ 1 << seat for seat in range(self._game.players)]
                if zone.all_viewers(self._game.players) == others and others != [0]:
                    yield self._context.entry(OwnUnseen((zone.name,), zone), zone.span)

    def face_down(self) -> Iterator[Entry]:
        for zone in self._zones:
            laid = [m for m, of, to in self._moves if to is zone and of.visibility == "private"]
            if zone.visibility != "hidden" or not laid or zone in self._drawn_from:
                continue
            shows = [each for each in self._shows if _shown(each.node) is zone]
            shown = [each for each in shows if not _has_audience(each)]
            shown += (m for m, of, to in self._moves if of is zone and to.visibility == "public")
            showing = {each.action for each in (*shows, *shown)}
            moved = [
                line
                for line, of, to in self._moves
                if of is zone is to and line.action and line.action not in showing
            ]
            is_taken = any(
                of is zone and to.visibility not in ("public", "hidden")
                for _, of, to in self._moves
            )
            looks = occasions(self._game, [*filter(_has_audience, shows)])
            subject = FaceDown(
                (zone.name,),
                zone,
                looks._replace(more=looks.more or is_taken),
                occasions(self._game, shown),
                occasions(self._game, moved),
            )
            # What is never shown, and yet comes back into play, is only modelled as hidden.
            is_modelled = not (shows or shown) and any(of is zone for _, of, _ in self._moves)
            if self._is_new(zone) and self._is_told_in_full(zone) and not is_modelled:
                yield self._entry(subject, [zone], _SECRET)

    def open(self) -> Iterator[Entry]:
        """Nobody asks whether they may look at what is in play, but only at what is done with."""
        # An author who has ruled on one pile may well have meant the others.
        if self._context.is_asked(r"\b(look|go|search) through\b|\binspect"):
            return
        piles = [
            zone
            for zone in self._zones
            if zone.visibility == "public"
            and not zone.full
            and re.search(
                _PILE, " ".join((zone.name, *self._game.labels.get(("zone", zone.name), ())))
            )
            and self._is_new(zone)
            and not self._source(zone, _FORBIDDEN)
        ]
        stated = [each for each in piles if self._source(each, _OPEN)]
        if piles := (stated or piles)[:_MOST_LISTED]:
            yield self._entry(OpenPiles((), tuple(piles)), piles, _OPEN)

    def _unseen(self) -> list[ir.Zone]:
        """Decks, and what is dealt from them to nobody."""
        shown = {_shown(each.node) for each in self._shows}
        dealt = {to for line, _, to in self._moves if isinstance(line.node, ir.Draw)}
        put = {to for line, _, to in self._moves if not isinstance(line.node, ir.Draw)}
        return [
            zone
            for zone in self._zones
            if zone.visibility == "hidden"
            and zone not in shown
            and (zone in self._drawn_from or zone in dealt - put)
        ]

    def unseen(self) -> Iterator[Entry]:
        """That a deck is secret goes without saying, as it does not of what is set aside."""
        aside = [n for n in self._unseen() if n not in self._drawn_from and self._is_new(n)]
        aside = [*filter(self._is_told_in_full, aside)]
        if aside := aside[:_MOST_LISTED]:
            yield self._entry(UnseenPiles((), tuple(aside)), aside, _SECRET)

    def countable(self) -> Iterator[Entry]:
        """Only where the number is of use, since a rule turns on it."""
        tests = (n.condition for n in walk(play_code(self._game)) if isinstance(n, ir.If))
        picks = (n.phase for n in walk(play_code(self._game)) if isinstance(n, ir.Goto))
        counted = {
            n.of.zone for n in walk([*tests, *picks, *self._game.ranking]) if isinstance(n, ir.Size)
        }
        hands = [n for n in self._zones if n.visibility == "private" and is_by_seat(self._game, n)]
        hands = [n for n in hands if any(s.before[n.base] > 2 for s in self._context.steps)]
        decks = [each for each in self._unseen() if each in self._drawn_from]
        zones = [
            zone
            for zone in (*decks[:1], *hands[:1])
            if zone in counted
            and self._is_new(zone, r"\bcount\b|how many")
            and not self._source(zone, r"\bcount")
        ]
        if zones:
            yield self._context.entry(
                Countable((), tuple(zones)), zones[0].span, is_our_reading=True
            )


def _is_reveal(node: object) -> bool:
    return isinstance(node, ir.Reveal)
