"""Choosing one of many legal moves at a terminal, and saying why another is not among them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import groupby
from typing import NamedTuple

from engines.reference import Reference
from engines.steps import Fault, Move, State, action_of
from properties.refusals import Barred, barred, barred_moves
from reports.words import Words, spaced
from rulespec import ir

# Beyond this many moves, a player picks an action and then each of its arguments.
_LONGEST_MENU = 20


class Option(NamedTuple):
    text: str
    moves: list[Move]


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


def why_not(words: Words, engine: Reference, state: State, asked: str) -> list[str]:
    """`asked` may name an action, and values for its arguments. No secret is given away."""
    tr, text = words.tr, f" {spaced(asked).casefold().rstrip('?？')} "  # noqa: RUF001
    here = engine.phase(state).actions
    everywhere = [action for phase in words.game.phases for action in phase.actions]
    name = _action_named(words, here, text) or _action_named(words, everywhere, text)
    if name is None and text.split() not in ([], ["can't", "i"]):
        names = words.listed(words.name("action", each.name) for each in here)
        return [tr("No such move is known. Ask about one of these: {moves}.", moves=names)]
    names_here = [each.name for each in here]
    if name and name not in names_here:
        return [
            tr("You cannot {action} at this point of the game.", action=words.name("action", name))
        ]
    if name and (move := _move_named(words, here, names_here.index(name), text)):
        with suppress(Fault):
            found = barred(engine, state, move)
            return [
                _line(words, found)
                if found
                else tr("You can {move}.", move=words.move(state, move))
            ]
    refusals = [b for b in barred_moves(engine, state) if name in (None, names_here[b.move.action])]
    return [_line(words, each) for each in refusals] or [tr("No rule stands in your way.")]


def _line(words: Words, found: Barred) -> str:
    return words.tr(
        "You cannot {move}: {reason}.",
        move=words.move(found.state, found.move),
        reason=words.refusal(found.refusal, as_told=True),
    )


def _action_named(words: Words, actions: Sequence[ir.Action], text: str) -> str | None:
    names = {
        spelling.casefold(): each.name
        for each in actions
        for spelling in (spaced(each.name), words.name("action", each.name))
    }
    said = [each for each in names if f" {each} " in text or (not each.isascii() and each in text)]
    near = (each for word in text.split() for each in get_close_matches(word, names, 1, 0.75))
    return names.get(max(said, key=len, default=None) or next(near, ""))


def _move_named(words: Words, actions: Sequence[ir.Action], number: int, text: str) -> Move | None:
    """Reads the arguments in order, passing over other words. None unless all are there."""
    rest, arguments = text.replace(",", " ").split(), []
    for parameter in actions[number].parameters:
        family, values = parameter.type.family, parameter.type.values
        if family.labels:
            spellings = {spaced(family.label(v)): v for v in values}
            spellings |= {words.value(family, v, n).casefold(): v for v in values for n in (1, 2)}
        else:
            spellings = {word: int(word) for word in rest if re.fullmatch(r"-?[0-9]{1,18}", word)}
        found: list[int] = []
        while rest and (parameter.handful or not found):
            length = next((n for n in (3, 2, 1) if " ".join(rest[:n]) in spellings), 0)
            found += [spellings[" ".join(rest[:length])]] if length else []
            del rest[: length or 1]
        if not found:
            return None
        arguments += [found.count(kind) for kind in values] if parameter.handful else found
    return Move(number, tuple(arguments))
