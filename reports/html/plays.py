"""Plays as the data from which a page draws the table, step by step and from each seat."""

import json
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from engines.reference import Reference
from engines.silence import noticed
from engines.steps import State, Step
from reports.html.drawings import Drawer
from reports.languages.translator import Translator
from reports.stories.plays import step_summary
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
        self._parts: dict[str, int] = {}
        self._examples: list[dict[str, object]] = []
        self._words = cache(lambda game: Words(game, tr))
        self._drawer = cache(lambda game: Drawer(self._words(game), Reference(game)))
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
                    {
                        "title": play.title,
                        "kit": self._part(self._drawer(play.game).kit),
                        "views": [self._frames(play, skipped, s) for s in seats],
                    }
                    for play in plays
                ],
            }
        )
        return len(self._examples) - 1

    def _part(self, value: object) -> int:
        return self._parts.setdefault(_compact(value), len(self._parts))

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
        drawing = self._drawer(game).drawing(state, seat)
        return self._part([[*map(self._part, each)] for each in (drawing.spots, drawing.boards)])

    def json(self) -> str:
        """Safe inside a `script` element."""
        text = f'{{"parts":[{",".join(self._parts)}],"examples":{_compact(self._examples)}}}'
        return text.replace("<", "\\u003c")


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
