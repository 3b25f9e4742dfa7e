"""Moves and states as plain Python values, by the names that the spec gives them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from engines import views
from engines.places import Place, place
from engines.steps import Move, State, argument_text, call_text
from rulespec import ir
from rulespec.diagnostics import suggest

Value = str | int | bool | None
UNSEEN = "?"
# What is worked out about a move is remembered, for so many moves.
MOVES_KEPT = 2**15

_CALL = re.compile(r"\s*([^\s(]+)\s*(?:\((.*)\))?\s*", re.DOTALL)
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])")
_COUNTED = re.compile(r"([0-9]{1,9})\s+(.+)")


class IllegalMove(ValueError):
    """A move or a chance outcome is not open now. The message says why."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(f"{cause}; {hint}" if hint else cause)
        self.cause, self.hint = cause, hint


class NamedMove(str):
    """A move as a case writes it, such as `offer(p2, [2 cow, crow])`, and its parts."""

    action: str
    _arguments: "list[_Argument]"

    @property
    def arguments(self) -> dict[str, Value | list[str]]:
        """Made afresh, since all the plays of a game share the move."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, _, value in self._arguments
        }


class _Argument(NamedTuple):
    name: str
    text: str
    value: Value | tuple[str, ...]


class Listing(tuple[Move, ...]):
    """The moves of a turn. Turns with the same moves may share one, which is then named once."""

    names: tuple[NamedMove, ...] = ()


class MoveNames:
    """From the moves of one phase to their texts, and back."""

    def __init__(self, phase: ir.Phase) -> None:
        self._actions = phase.actions
        self._named = lru_cache(MOVES_KEPT)(self._name)
        self._argument = lru_cache(MOVES_KEPT)(self._name_argument)
        self._parsed = lru_cache(MOVES_KEPT)(partial(parse_move, phase, keywords={}))

    def named(self, moves: Listing) -> list[NamedMove]:
        if not moves.names:
            moves.names = tuple(map(self._named, moves))
        return list(moves.names)

    def meant(self, text: str, moves: Listing) -> Move:
        """As `parse_move`. A text that was just listed needs no parsing."""
        try:
            return moves[moves.names.index(text)]
        except ValueError:
            pass
        return self._parsed(text)

    def _name(self, move: Move) -> NamedMove:
        action, arguments, at = self._actions[move.action], [], 0
        for number, parameter in enumerate(action.parameters):
            values = move.arguments[at : (at := at + len(parameter.locals))]
            arguments.append(self._argument(move.action, number, values))
        named = NamedMove(call_text(action, [each.text for each in arguments]))
        named.action, named._arguments = action.name, arguments
        return named

    def _name_argument(self, action: int, number: int, values: State) -> _Argument:
        parameter = self._actions[action].parameters[number]
        family = parameter.type.family
        value = (*pieces_named(family, values),) if parameter.handful else plain(family, values[0])
        return _Argument(parameter.name, argument_text(parameter, values), value)


def plain(family: ir.Family, value: int) -> Value:
    if family == ir.TRUTH:
        return bool(value)
    if not family.labels:
        return value
    return None if value == ir.NONE else family.label(value)


def name_text(name: object) -> str:
    return str(name).lower() if isinstance(name, bool) else str(name)


def value_named(family: ir.Family, name: object) -> int | None:
    text = name_text(name)
    if text in family.labels:
        return family.labels.index(text)
    if family.labels:
        return ir.NONE if text == "none" else None
    return int(text) if text.isascii() and text.removeprefix("-").isdigit() else None


def pieces_named(family: ir.Family, counts: Sequence[int]) -> list[str]:
    return [family.label(kind) for kind, count in enumerate(counts) for _ in range(count)]


def parse_move(phase: ir.Phase, text: str, keywords: Mapping[str, object]) -> Move:
    call = _CALL.fullmatch(text)
    name, listed = call.groups("") if call else (text, "")
    written = _COMMA_OUTSIDE_BRACKETS.split(listed) if listed.strip() else []
    return move_named(phase, name, written, keywords, _typed_argument)


def move_named(
    phase: ir.Phase,
    name: str,
    positional: Sequence[object],
    keywords: Mapping[str, object],
    read: Callable[[ir.Parameter, object], Counter[int] | int],
) -> Move:
    """The move need not be legal. Raises `IllegalMove` if the phase has nothing of the kind."""
    names = [action.name for action in phase.actions]
    if name not in names:
        raise IllegalMove(f"`{phase.name}` has no action `{name}`", suggest(name, names))
    parameters = phase.actions[names.index(name)].parameters
    wanted = [each.name for each in parameters]
    if len(positional) > len(wanted) or set(keywords) != set(wanted[len(positional) :]):
        raise IllegalMove(f"`{name}` takes {', '.join(wanted) or 'no arguments'}")
    given = {**dict(zip(wanted, positional, strict=False)), **keywords}
    values: list[int] = []
    for each in parameters:
        found = read(each, given[each.name])
        values += [found] if isinstance(found, int) else [found[n] for n in each.type.values]
    return Move(names.index(name), tuple(values))


def _typed_argument(parameter: ir.Parameter, given: object) -> Counter[int] | int:
    def value(name: object) -> int:
        name = "none" if name is None else name.strip() if isinstance(name, str) else name
        return argument_named(parameter, name)

    if not parameter.handful:
        return value(given)
    if isinstance(given, str):
        given = filter(str.strip, given.strip().removeprefix("[").removesuffix("]").split(","))
    if isinstance(given, Mapping):
        given = [f"{count} {kind}" for kind, count in given.items()]
    if not isinstance(given, Iterable):
        raise IllegalMove(f"`{parameter.name}` is a handful, so it takes a list of pieces")
    counts: Counter[int] = Counter()
    for piece in given:
        several = _COUNTED.fullmatch(str(piece).strip())
        counts[value(several[2] if several else piece)] += int(several[1]) if several else 1
    return counts


def argument_named(parameter: ir.Parameter, name: object) -> int:
    type_ = parameter.type
    value, hint = value_named(type_.family, name), f"it is in {type_.name}"
    if value is None:
        hint = suggest(str(name), type_.family.labels, otherwise=hint)
    if value is None or value not in type_:
        raise IllegalMove(f"`{parameter.name}` cannot be `{name}`", hint)
    return value


def named_view(game: ir.Game, state: State, seat: int | None) -> dict[str, Any]:
    """Each variable and zone, with a dictionary for each index. With no seat, all is seen."""

    def upwards(whole: Place, part: Place) -> Iterable[int | None]:
        if part.zone.capacity is None:
            return views.own_pieces(game, state, part, seat).elements()
        return views.row(game, state, part, seat)[:: -1 if part.zone is whole.zone.bottom else 1]

    def held(storage: ir.Variable | ir.Zone, at: tuple[int, ...]) -> object:
        if len(at) < len(storage.indices):
            index = storage.indices[len(at)]
            return {plain(index.family, n): held(storage, (*at, n)) for n in index.values}
        if isinstance(storage, ir.Zone):
            where, label = place(storage, at), storage.supply.family.label
            laid = (kind for part in where.parts[::-1] for kind in upwards(where, part))
            return [UNSEEN if kind is None else label(kind) for kind in laid]
        is_seen = views.sees(game, state, storage, at, seat)
        return plain(storage.type.family, state[storage.cell(at)]) if is_seen else UNSEEN

    declared: list[ir.Variable | ir.Zone] = [
        *game.variables,
        *(each for each in game.zones if not each.part_of),
    ]
    return {each.name: held(each, ()) for each in declared if not each.internal}
