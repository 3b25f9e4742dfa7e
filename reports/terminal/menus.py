"""Choosing one of many legal moves at a terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from engines.steps import Move, State, action_of
from reports.stories.words import Words, capitalised
from rulespec import ir

# Beyond this many moves, a player picks an action and then each of its arguments.
_LONGEST_MENU = 20


class Option(NamedTuple):
    text: str
    moves: list[Move]


def menu_heading(words: Words, state: State, seat: int) -> str:
    """Who is to choose, and what about."""
    phase = words.game.phases[state[ir.PHASE_CELL]].name
    heading = words.tr("{player} to choose", player=capitalised(words.seat(seat)))
    named = [words.name("phase", phase)] if words.shows("phase", phase) else []
    which = words.listed([*named, *words.about(state)])
    return words.tr("{thing} ({which})", thing=heading, which=which) if which else heading


def menu(words: Words, state: State, moves: Sequence[Move]) -> list[Option]:
    if len(moves) <= _LONGEST_MENU:
        return [Option(words.move(state, move), [move]) for move in moves]
    groups = [list(each) for _, each in groupby(moves, key=lambda move: move.action)]
    action, fixed = action_of(words.game, state, moves[0]), 0
    while len(groups) == 1:
        fixed += 1
        width = sum(len(each.locals) for each in action.parameters[:fixed])
        by_start: dict[tuple[int, ...], list[Move]] = {}
        for move in moves:
            by_start.setdefault(move.arguments[:width], []).append(move)
        groups = list(by_start.values())
    return [Option(_partly(words, state, group, fixed), group) for group in groups]


def _partly(words: Words, state: State, moves: list[Move], fixed: int) -> str:
    if len(moves) == 1:
        return words.move(state, moves[0])
    if fixed:
        return words.move(state, moves[0], chosen=fixed)
    return words.name("action", action_of(words.game, state, moves[0]).name) + " …"
