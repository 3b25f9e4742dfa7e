"""Plays as the data from which a page draws the table, step by step and from each seat."""

import json
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

from engines.reference import Reference
from engines.silence import noticed
from engines.steps import State, Step
from reports.html.boards import floor
from reports.languages.translator import Translator
from reports.stories.boards import LinkView, board_views
from reports.stories.plays import step_summary
from reports.stories.tabletop import storage_views
from reports.stories.words import Words
from rulespec import ir

# A page with every step of every example would run to many megabytes.
MOST_FRAMES = 8


class Play(NamedTuple):
    title: str
    game: ir.Game
    steps: Sequence[Step]


class Examples:
    """Consecutive frames and different views share most of their parts, which are stored once."""

    def __init__(self, tr: Translator) -> None:
        self._tr = tr
        self._parts: dict[Hashable, int] = {}
        self._examples: list[dict[str, object]] = []
        self._words = cache(lambda game: Words(game, tr))
        self._engine = cache(Reference)
        self._floor = cache(lambda game, view: self._part(floor(self._words(game), view)))
        self._table = cache(self._draw_table)

    def add(
        self, plays: Sequence[Play], *, notes: Sequence[str] = (), frames: int = MOST_FRAMES
    ) -> int:
        """Keeps so many `frames` at the end, which `notes` follow. Gives the example's number."""
        words = self._words(plays[0].game)
        seats = [None, *range(words.game.players)]
        skipped = max(min(len(play.steps) for play in plays) - frames, 1)
        self._examples.append(
            {
                "seats": [words.seat(seat) for seat in range(words.game.players)],
                "view": 0,
                "notes": list(notes),
                "plays": [
                    {"title": play.title, "views": [self._frames(play, skipped, s) for s in seats]}
                    for play in plays
                ],
            }
        )
        return len(self._examples) - 1

    def _part(self, value: Hashable) -> int:
        return self._parts.setdefault(value, len(self._parts))

    def _frames(self, play: Play, skipped: int, seat: int | None) -> list[tuple[int, int]]:
        words, tr = self._words(play.game), self._tr
        earlier, shown = play.steps[:skipped], play.steps[skipped:]
        moves = sum(step.kind == "move" for step in noticed(play.game, earlier, seat))
        opening = (
            tr.plural("After {count} move", "After {count} moves", moves)
            if moves
            else tr("The table at first")
        )
        frames = [(self._part((opening, (), ())), self._table(play.game, earlier[-1].after, seat))]
        for step in shown:
            told = step_summary(words, step, seat)
            text = self._part((told.headline, told.narration, told.details))
            frames.append((text, self._table(play.game, step.after, seat)))
        return frames

    def _draw_table(self, game: ir.Game, state: State, seat: int | None) -> int:
        words = self._words(game)
        boards = board_views(words, self._engine(game), state, seat)
        laid_out = tuple(
            (
                self._floor(game, each._replace(glyphs=(), legend=(), links=_unmarked(each.links))),
                self._part((*each.glyphs, *(link.glyph for link in each.links))),
                self._part(each.legend),
            )
            for each in boards
        )
        views = storage_views(words, state, seat)
        stored = tuple(self._part((v.name, v.owner, v.text, v.pieces)) for v in views)
        return self._part((stored, laid_out))

    def json(self) -> str:
        """Safe inside a `script` element."""
        data = {"parts": list(self._parts), "examples": self._examples}
        return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _unmarked(links: Sequence[LinkView]) -> tuple[LinkView, ...]:
    return tuple(each._replace(glyph="") for each in links)
