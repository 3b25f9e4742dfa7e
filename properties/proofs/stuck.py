"""Moves that may be legal, for a proof that the player to act has one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, islice, product
from math import prod

from engines.symbolic.cells import Changes
from engines.symbolic.engine import Symbolic
from engines.symbolic.expressions import Expressions, Frame, new_frame
from engines.symbolic.smt.arithmetic import smaller
from engines.symbolic.smt.terms import Value, bounds
from properties.kernel.safety.stuck import Moves
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, slots_read, walk

_MOST_MOVES = 2000
_MOST_VALUES = 200
# Every selection of ten single pieces, since a sum or a run may need any one of them.
_MOST_HANDFULS = 1024
_LARGEST_HANDFUL = 8

_Arguments = tuple[Value, ...]


def likely_moves(symbolic: Symbolic, *, thorough: bool) -> Moves:
    """Unless `thorough`, it tries few handfuls."""
    return lambda action, state: islice(
        some_moves(symbolic, action, state, (), thorough), _MOST_MOVES
    )


def some_moves(
    symbolic: Symbolic, action: ir.Action, state: Changes, chosen: _Arguments, thorough: bool
) -> Iterator[_Arguments]:
    parameter = next((p for p in action.parameters if p.locals[0].slot == len(chosen)), None)
    if parameter is None:
        yield chosen
        return
    options: Iterator[_Arguments]
    if parameter.handful:
        frame = new_frame(action.procedure.slots, chosen)
        reader = Expressions(symbolic.cells, state)
        loops = (c for c in action.guard if isinstance(c, ir.Loop) and c.local in parameter.locals)
        held = [reader.value(loop.last, frame) for loop in loops]
        sizes = _sizes_asked(action, parameter, reader, frame)
        options = _handfuls(symbolic, held, sizes, thorough)
    else:
        options = ((value,) for value in _values(symbolic, parameter.type, state))
    for option in dict.fromkeys(options):
        yield from some_moves(symbolic, action, state, chosen + option, thorough)


def _values(symbolic: Symbolic, type_: ir.Type, state: Changes) -> Sequence[Value]:
    if type_.count <= (_MOST_VALUES if type_.family == ir.NUMBER else _MOST_MOVES):
        return type_.values
    read = Expressions(symbolic.cells, state).get
    alike = (v for v in symbolic.game.variables if v.type.family == type_.family)
    held = [read(variable.cell(at)) for variable in alike for at in variable.instances()]
    near = (symbolic.terms.add(value, step) for value in held[:20] for step in (0, 1, -1))
    ends = (type_.low, type_.low + 1, type_.high, *(n for n in (0, 1) if n in type_))
    choose, between = symbolic.terms.choose, symbolic.terms.between
    return [*ends, *(choose(between(type_.low, n, type_.high), n, type_.low) for n in near)]


def _sizes_asked(
    action: ir.Action, handful: ir.Parameter, reader: Expressions, frame: Frame
) -> Iterator[Value]:
    """What the guard compares the handful's size with, if that can be read before choosing it."""
    size, known = build.total(handful.locals), set(range(handful.locals[0].slot))

    def is_readable(expr: ir.Expr) -> bool:
        return slots_read(expr) <= known and not may_fault(expr)

    for clause in action.guard:
        if isinstance(clause, ir.Let) and is_readable(clause.value):
            frame[clause.local.slot] = reader.value(clause.value, frame)
            known.add(clause.local.slot)
        for part in walk([clause], into_calls=False):
            if isinstance(part, ir.Binary) and size in (sides := (part.left, part.right)):
                yield from (reader.value(each, frame) for each in sides if is_readable(each))


def _handfuls(
    symbolic: Symbolic, held: Sequence[Value], sizes: Iterable[Value], thorough: bool
) -> Iterator[_Arguments]:
    terms, kinds = symbolic.terms, range(len(held))
    most = [bounds(count)[1] for count in held]
    if prod(n + 1 for n in most) <= (_MOST_HANDFULS if thorough else 32):
        yield from product(*(range(n + 1) for n in most))
        return
    yield tuple(held)
    for size in range(3 if thorough and len(held) <= 12 else 2):
        for picked in combinations_with_replacement(kinds, size):
            yield tuple(picked.count(kind) for kind in kinds)
    for wanted in (*sizes, *(range(2, _LARGEST_HANDFUL + 1) if thorough else ())):
        # The first so many pieces, whatever they are.
        taken: list[Value] = []
        for count in held:
            taken.append(smaller(terms, count, terms.subtract(wanted, terms.add(*taken))))
        yield tuple(taken)
