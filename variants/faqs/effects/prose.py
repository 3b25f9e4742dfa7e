"""The spec's own sentences, where they can stand in an answer whatever the position."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import Code, live_sites, play_code, walk
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from variants.faqs.effects.scripts import Line
from variants.faqs.effects.uses import Card


class Passage(NamedTuple):
    """A text of the spec, or only the sentences with these `numbers`."""

    text: str
    numbers: tuple[int, ...] = ()


class Saying(NamedTuple):
    """A `say` whose every blank is a fixed kind, or else one player."""

    template: str
    blanks: tuple[tuple[str, Card | None], ...]
    is_of_actor: bool


Prose = tuple[Passage | Saying, ...]


def sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])", text) if each]  # noqa: RUF001


def is_named(game: ir.Game, card: Card, text: str) -> bool:
    keys = (f"{card.family.name}.{card.name}", card.name)
    labels = next(filter(None, (game.labels.get(("value", each)) for each in keys)), ())
    names = (re.escape(each) for each in labels or [card.name.replace("_", " ")] if each)
    return any(re.search(rf"(?<![a-z]){name}(e?s)?(?![a-z])", text, re.I) for name in names)


def saying(game: ir.Game, line: Line, actor: ir.Expr | None) -> Saying | None:
    if not isinstance(say := line.statement, ir.Say):
        return None
    blanks, players = list[tuple[str, Card | None]](), set[ir.Expr]()
    shown = (each for each in say.parts if not isinstance(each, str))
    for source, part in zip(say.sources, shown, strict=True):
        if not isinstance(part, ir.Scalar):
            return None
        value = line.value(part.value)
        if part.family == game.seats:
            players.add(value)
            blanks.append((source, None))
        elif isinstance(value, ir.Const):
            blanks.append((source, Card(part.family, value.value)))
        else:
            return None
    return Saying(say.template, tuple(blanks), actor in players) if len(players) <= 1 else None


def sayings(game: ir.Game, lines: Iterable[Line], actor: ir.Expr | None) -> Prose:
    return tuple(dict.fromkeys(filter(None, (saying(game, each, actor) for each in lines))))


class Sources:
    """A `source` tells of the plain rules. Under any others, only one for new code is believed."""

    def __init__(self, spec: Spec, game: ir.Game) -> None:
        self._spec, self._game = spec, game

    def of(self, notes: Notes, code: Iterable[Code], game: ir.Game) -> str:
        is_believed = self._plain_spans is None or self.is_new(code, game)
        return notes.source or "" if is_believed else ""

    def is_new(self, code: Iterable[Code], game: ir.Game) -> bool:
        """Whether it has a part that the plain rules lack."""
        visits = (each for each in walk(code, into_calls=False) if isinstance(each, ir.Visit))
        plain = self._plain_spans
        return plain is not None and any(game.sites[n.site].span not in plain for n in visits)

    def defines(self, game: ir.Game) -> Iterator[tuple[ir.Function, Notes]]:
        """Those that play reads, and that have a source."""
        declared = (each for each in self._spec.declarations if isinstance(each, nodes.Define))
        notes = {each.name: each.notes for each in declared if each.notes.source}
        for code in walk(play_code(game)) if notes and self._plain_spans is None else ():
            if isinstance(code, ir.Function) and code.name in notes:
                yield code, notes[code.name]

    @cached_property
    def _plain_spans(self) -> set[Span] | None:
        """Where the plain rules have live code. None if they are the rules in force."""
        chosen = self._game.configuration
        if not (chosen.variants or chosen.options or chosen.readings):
            return None
        counts = self._spec.player_counts()
        players = self._game.players if self._game.players in counts else counts[0]
        plain = self._spec.game(Configuration(players=players))
        return {plain.sites[each].span for each in live_sites(plain)}
