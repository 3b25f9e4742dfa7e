"""Numbers for moves and chance outcomes, which depend only on the game and never on its state."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import prod

from engines.play.names import MOVES_KEPT
from engines.steps import Move, argument_values
from rulespec import ir, limits
from rulespec.diagnostics import error
from rulespec.ir.analysis import play_code, traits, walk
from rulespec.ir.build import most_passes

# Learners keep a mask and an output for every number, so no one choice may take too many.
_MOST_WHOLE = 4096
_BASE = 1024


class Numbering:
    """A move is encoded as one number, or if its action is large or takes a handful, as several.

    Those are the action and then each argument. A handful is its pieces in the order of their
    kinds, and then a stop. An argument with very many values is digits, the highest first.
    """

    def __init__(self, game: ir.Game) -> None:
        self.size, self.longest = 0, 1
        self._game = game
        self._starts: dict[tuple[ir.Action, str], int] = {}
        self.parts: list[int] = []
        self.encode = lru_cache(MOVES_KEPT)(self._encode)
        for action in game.actions:
            if _is_whole(action):
                self._reserve(action, "", prod(each.type.count for each in action.parameters))
                continue
            first = self.size
            self._reserve(action, "", 1)
            for each in action.parameters:
                size = each.type.count + 1 if each.handful else sum(_digit_sizes(each.type))
                self._reserve(action, each.name, size)
            self.parts += range(first, self.size)
            self.longest = max(self.longest, 1 + sum(map(self._length, action.parameters)))

    def __reduce__(self) -> tuple[object, ...]:
        return numbering_of, (self._game,)

    def _reserve(self, action: ir.Action, parameter: str, size: int) -> None:
        self._starts[action, parameter] = self.size
        self.size += size

    def _length(self, parameter: ir.Parameter) -> int:
        if not parameter.handful:
            return len(_digit_sizes(parameter.type))
        supply = next(s for s in self._game.supplies if s.family == parameter.type.family)
        return sum(supply.ceilings) + 1

    def _encode(self, phase: int, move: Move) -> tuple[int, ...]:
        action = self._game.phases[phase].actions[move.action]
        if not _is_whole(action):
            return tuple(number for number, _ in self.worded_parts(phase, move))
        number = 0
        for parameter, (value,) in argument_values(action, move):
            number = number * parameter.type.count + parameter.type.values.index(value)
        return (self._starts[action, ""] + number,)

    def worded_parts(self, phase: int, move: Move) -> Iterator[tuple[int, str]]:
        """For a move of several numbers: each, and what it says."""
        action = self._game.phases[phase].actions[move.action]
        yield self._starts[action, ""], f"{action.name}(...)"
        for parameter, values in argument_values(action, move):
            name, type_ = parameter.name, parameter.type
            start = self._starts[action, name]
            if parameter.handful:
                for kind, count in enumerate(values):
                    yield from [(start + kind, f"{name} += {type_.family.label(kind)}")] * count
                yield start + len(values), f"no more {name}"
                continue
            position, sizes = type_.values.index(values[0]), _digit_sizes(type_)
            for at, size in enumerate(sizes, start=1):
                unit = prod(sizes[at:])
                low = type_.family.label(type_.values[position - position % unit])
                yield start + position // unit % size, f"{name} {'=' if unit == 1 else '>='} {low}"
                start += size

    def whole_moves(self) -> Iterator[tuple[int, int, Move]]:
        """Each number that is a move by itself, with the move's phase, and the move."""
        for phase, each in enumerate(self._game.phases):
            for own, action in enumerate(each.actions):
                if _is_whole(action):
                    every = product(*(parameter.type.values for parameter in action.parameters))
                    for number, arguments in enumerate(every, self._starts[action, ""]):
                        yield number, phase, Move(own, arguments)

    def tables(self) -> dict[str, list[int]]:
        """The numbering as `runtime/learners.h` reads it."""
        actions, parameters, members = list[int](), list[tuple[int, ...]](), list[int]()
        for action in self._game.actions:
            first = self._starts[action, ""]
            actions += first, _is_whole(action), len(parameters), len(action.parameters)
            for each in action.parameters:
                type_, start = each.type, self._starts.get((action, each.name), ir.NONE)
                values = type_.count, type_.low, len(members) if type_.members else ir.NONE
                base = prod(_digit_sizes(type_)[1:])
                parameters.append((start, each.locals[0].slot, each.handful, *values, base))
                members += type_.members or ()
        flat = [number for each in parameters for number in each]
        return {"action_numbers": actions, "parameter_numbers": flat, "members": members}


@lru_cache(maxsize=32)
def numbering_of(game: ir.Game) -> Numbering:
    return Numbering(game)


def _is_whole(action: ir.Action) -> bool:
    if any(each.handful for each in action.parameters):
        return False
    return prod(each.type.count for each in action.parameters) <= _MOST_WHOLE


def _digit_sizes(type_: ir.Type) -> list[int]:
    """Two digits are enough, since the compiler allows an action a million moves."""
    return [type_.count] if type_.count <= _MOST_WHOLE else [-(-type_.count // _BASE), _BASE]


def most_outcomes(game: ir.Game) -> int:
    """An outcome's number is its position among the values of its `Odds`. 0 if there is no luck."""
    most = 0
    for code in walk(play_code(game)):
        source = traits(code).chance
        if isinstance(source, ir.Zone):
            most = max(most, source.kinds)
        elif isinstance(source, ir.Variable):
            count = source.type.count
            if isinstance(code, ir.Roll) and code.clauses:
                count = min(count, most_passes(code.clauses))
            if count > limits.MOVES_PER_ACTION:
                cause = f"`{source.name}` is rolled among too many values to list"
                raise error("limit", source.span, cause, "roll it as several smaller dice")
            most = max(most, count)
    return most
