"""Moves and states as plain Python values, by the names that the spec gives them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from engines import views
from engines.places import place
from engines.play.replays import value_named
from engines.steps import Move, State, action_of, argument_values, move_text
from rulespec import ir
from rulespec.diagnostics import suggest

Value = str | int | bool | None
UNSEEN = "?"

_CALL = re.compile(r"\s*([^\s(]+)\s*(?:\((.*)\))?\s*", re.DOTALL)
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])")
_COUNTED = re.compile(r"([0-9]{1,9})\s+(.+)")


class IllegalMove(ValueError):
    """A move or a chance outcome is not open now. The message says why."""


class NamedMove(str):
    """A move as a case writes it, such as `offer(p2, [2 cow, crow])`, and its parts."""

    action: str
    arguments: dict[str, Value | list[str]]


def plain(family: ir.Family, value: int) -> Value:
    if family == ir.TRUTH:
        return bool(value)
    if not family.labels:
        return value
    return None if value == ir.NONE else family.label(value)


def _pieces(family: ir.Family, counts: Sequence[int]) -> list[str]:
    return [family.label(kind) for kind, count in enumerate(counts) for _ in range(count)]


def named_move(game: ir.Game, state: State, move: Move) -> NamedMove:
    action, named = action_of(game, state, move), NamedMove(move_text(game, state, move))
    named.action, named.arguments = action.name, {}
    for parameter, values in argument_values(action, move):
        family = parameter.type.family
        value = _pieces(family, values) if parameter.handful else plain(family, values[0])
        named.arguments[parameter.name] = value
    return named


def move_named(phase: ir.Phase, text: str, keywords: Mapping[str, object]) -> Move:
    """The move need not be legal. Raises `IllegalMove` if the phase has nothing of the kind."""
    call, names = _CALL.fullmatch(text), [action.name for action in phase.actions]
    name, listed = call.groups("") if call else (text, "")
    if name not in names:
        raise IllegalMove(f"`{phase.name}` has no action `{name}`; {suggest(name, names)}")
    parameters = phase.actions[names.index(name)].parameters
    written = _COMMA_OUTSIDE_BRACKETS.split(listed) if listed.strip() else []
    wanted = [each.name for each in parameters]
    if len(written) > len(wanted) or set(keywords) != set(wanted[len(written) :]):
        raise IllegalMove(f"`{name}` takes {', '.join(wanted) or 'no arguments'}")
    given = {**dict(zip(wanted, written, strict=False)), **keywords}
    values = (value for each in parameters for value in _argument(each, given[each.name]))
    return Move(names.index(name), tuple(values))


def _argument(parameter: ir.Parameter, given: object) -> list[int]:
    if not parameter.handful:
        return [_value(parameter, given)]
    if isinstance(given, str):
        given = filter(str.strip, given.strip().removeprefix("[").removesuffix("]").split(","))
    if isinstance(given, Mapping):
        given = [f"{count} {kind}" for kind, count in given.items()]
    if not isinstance(given, Iterable):
        raise IllegalMove(f"`{parameter.name}` is a handful, so it takes a list of pieces")
    counts: Counter[int] = Counter()
    for piece in given:
        several = _COUNTED.fullmatch(str(piece).strip())
        counts[_value(parameter, several[2] if several else piece)] += (
            int(several[1]) if several else 1
        )
    return [counts[kind] for kind in parameter.type.values]


def _value(parameter: ir.Parameter, given: object) -> int:
    type_ = parameter.type
    name = "none" if given is None else given.strip() if isinstance(given, str) else given
    value = value_named(type_.family, name)
    if value is None or value not in type_:
        hint = suggest(str(name), type_.family.labels, otherwise=f"it is in {type_.name}")
        if value is not None:
            hint = f"it is in {type_.name}"
        raise IllegalMove(f"`{parameter.name}` cannot be `{name}`; {hint}")
    return value


def named_view(game: ir.Game, state: State, seat: int | None) -> dict[str, Any]:
    """Each variable and zone, with a dictionary for each index. With no seat, all is seen."""

    def held(storage: ir.Variable | ir.Zone, at: tuple[int, ...]) -> object:
        if len(at) < len(storage.indices):
            index = storage.indices[len(at)]
            return {plain(index.family, n): held(storage, (*at, n)) for n in index.values}
        if isinstance(storage, ir.Zone):
            where, label = place(storage, at), storage.supply.family.label
            kinds = views.pieces(game, state, where, seat).elements()
            laid = kinds if storage.capacity is None else views.row(game, state, where, seat)
            return [UNSEEN if kind is None else label(kind) for kind in laid]
        is_seen = views.sees(game, storage, at, seat)
        return plain(storage.type.family, state[storage.cell(at)]) if is_seen else UNSEEN

    return {each.name: held(each, ()) for each in game.storages if not each.internal}
