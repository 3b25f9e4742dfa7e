"""Questions about lowered code that need no state to answer."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, assert_never
from weakref import WeakKeyDictionary

from rulespec import ir

Code = ir.AnyNode | ir.Function | ir.Procedure
_CODE: Any = (ir.Node, ir.Function, ir.Procedure)

_reads_state: WeakKeyDictionary[ir.Function, bool] = WeakKeyDictionary()
_may_fault: WeakKeyDictionary[ir.Function, bool] = WeakKeyDictionary()


class Traits(NamedTuple):
    """What a node does itself, apart from what its children do.

    A zone is read by the `ZoneRef` that names it. An expression `inspects` the instance whose
    value or kinds it gives, which unlike sizes and marks may be hidden. `chance` is what is drawn
    from or rolled. What a node `tells` leaves out narration.
    """

    reads: ir.Storage | None = None
    inspects: tuple[ir.Storage, tuple[ir.Expr, ...]] | None = None
    writes: tuple[ir.Storage, ...] = ()
    creates: ir.Supply | None = None
    destroys: ir.Supply | None = None
    chance: ir.Storage | None = None
    tells: bool = False
    faults: bool = False
    leaves: bool = False
    runs: tuple[ir.Block, ...] = ()


_INERT = Traits()
_FAULTS = Traits(faults=True)


def traits(code: Code) -> Traits:
    match code:
        case ir.Const() | ir.Local():
            return _INERT
        case ir.Binary(op=op, right=divisor):
            return _FAULTS if op in ("//", "%") and divisor.low <= 0 <= divisor.high else _INERT
        case ir.Load(variable=variable):
            return Traits(reads=variable, inspects=(variable, code.indices))
        case ir.Lookup() | ir.Size() | ir.Not() | ir.Pick() | ir.Within() | ir.Clamped() | ir.Old():
            return _INERT
        case ir.Search() | ir.Call() | ir.Function() | ir.Loop() | ir.Let() | ir.When():
            return _INERT
        case ir.ZoneRef():
            return Traits(reads=code.zone)
        case ir.Count(of=of) | ir.Piece(of=of) | ir.UncheckedPiece(of=of):
            return Traits(inspects=(of.zone, of.indices), faults=isinstance(code, ir.Piece))
        case ir.Checked() | ir.Marked():
            return _FAULTS
        case ir.Scan():
            return Traits(faults=code.routine.faults)
        case ir.Fold():
            needs_a_pass = code.op in ("min", "max", "first")
            return Traits(faults=needs_a_pass and any(map(may_skip, code.clauses)))
        case ir.Scalar() | ir.Handful() | ir.Say() | ir.Ensure() | ir.Tally() | ir.Visit():
            return _INERT
        case ir.Store():
            return Traits(writes=(code.variable,))
        case ir.Roll(variable=rolled):
            return Traits(writes=(rolled,), chance=rolled, tells=True, faults=bool(code.clauses))
        case ir.Move(source=source, target=target) | ir.MoveRun(source=source, target=target):
            zones = tuple(each.zone for each in (source, target) if each)
            creates, destroys = (None if end else zones[0].supply for end in (source, target))
            return Traits(writes=zones, creates=creates, destroys=destroys, faults=True)
        case ir.Draw():
            bag = code.source.zone
            return Traits(writes=(bag, code.target.zone), chance=bag, tells=True, faults=True)
        case ir.Shuffle():
            return Traits(writes=(code.row.zone,), chance=code.row.zone, tells=True)
        case ir.Show():
            return Traits(writes=(code.row.zone,), tells=True, faults=True)
        case ir.Reveal():
            return Traits(tells=True)
        case ir.If():
            return Traits(runs=(code.then, code.otherwise))
        case ir.For(body=body) | ir.Procedure(body=body):
            return Traits(runs=(body,))
        case ir.While():
            return Traits(runs=(code.body,), faults=True)
        case ir.Run():
            return Traits(runs=(code.rule.body,))
        case ir.Goto():
            return Traits(leaves=True)
    assert_never(code)


def children(code: Code) -> Iterator[Code]:
    """The nodes right under `code`, and the function or procedure that it calls."""
    for value in vars(code).values():
        if isinstance(value, tuple):
            yield from (part for part in value if isinstance(part, _CODE))
        elif isinstance(value, _CODE):
            yield value


def rebuilt(part: Any, change: Callable[[Any], Any]) -> Any:
    """A node or a tuple with `change` made to each of its parts. Anything else is left alone."""
    if isinstance(part, tuple):
        return tuple(map(change, part))
    if isinstance(part, ir.Node):
        return type(part)(*map(change, vars(part).values()))
    return part


def walk(roots: Iterable[Code], *, into_calls: bool = True) -> Iterator[Code]:
    """Every node under `roots`, in the order of the text. A callee is entered once."""
    entered: set[ir.Function | ir.Procedure] = set()
    waiting = list(roots)[::-1]
    while waiting:
        code = waiting.pop()
        if not isinstance(code, ir.Node):
            if code in entered:
                continue
            entered.add(code)
        yield code
        under = [part for part in children(code) if into_calls or isinstance(part, ir.Node)]
        waiting += reversed(under)


def play_code(game: ir.Game) -> Iterator[Code]:
    """The roots of all that a play can run."""
    for phase in game.phases:
        yield from filter(None, (phase.actor, phase.procedure))
        for action in phase.actions:
            yield from action.guard
            yield action.procedure
    yield from game.standing
    yield from game.invariants


def live_sites(game: ir.Game) -> list[int]:
    """The sites that this configuration's constants have not cut off."""
    return sorted({code.site for code in walk(play_code(game)) if isinstance(code, ir.Visit)})


def unchecked(expr: ir.Expr) -> ir.Expr:
    """Without the checks of range around it."""
    return unchecked(expr.value) if isinstance(expr, ir.Checked) else expr


def reads_state(code: Code) -> bool:
    if isinstance(code, ir.Function):
        if code not in _reads_state:
            _reads_state[code] = reads_state(code.value)
        return _reads_state[code]
    return traits(code).reads is not None or any(map(reads_state, children(code)))


def reads_hidden(roots: Iterable[Code]) -> bool:
    """Whether they read a variable or zone that is not public."""
    read = (traits(part).reads for part in walk(roots))
    return any(each and each.visibility != "public" for each in read)


def slots_read(*roots: Code) -> set[int]:
    return {part.slot for part in walk(roots, into_calls=False) if isinstance(part, ir.Local)}


def reads_seat(function: ir.Function) -> bool:
    """For a function of a seat, such as a ranking's key."""
    return function.parameters[0].slot in slots_read(function.value)


def may_leave(roots: Iterable[Code]) -> bool:
    return any(traits(part).leaves for part in walk(roots))


def may_fault(code: Code) -> bool:
    """False only if it can never fault."""
    if isinstance(code, ir.Function):
        if code not in _may_fault:
            _may_fault[code] = may_fault(code.value)
        return _may_fault[code]
    return traits(code).faults or any(map(may_fault, children(code)))


def may_skip(clause: ir.Clause) -> bool:
    match clause:
        case ir.Loop():
            return clause.first.high > clause.last.low
        case ir.When():
            return clause.condition.low == 0
        case ir.Let():
            return False
    assert_never(clause)


def is_sieve(loop: ir.Clause | None, test: ir.Clause | None) -> bool:
    """Whether one mask, which is worked out before the loop, says which of its passes go on."""
    match loop, test:
        case ir.Loop(local), ir.When(ir.Scan(bit=bit, sifts=True)) if bit:
            return slots_read(bit) == {local.slot}
    return False


def swapped_bags(loop: ir.For) -> tuple[ir.ZoneRef, ir.ZoneRef] | None:
    """A `swap` of two bags is lowered to a loop that moves only the difference, either way."""
    match loop.body:
        case ir.Move(source=one, target=other) as forth, ir.Move() as back if one and other:
            is_swap = (forth.span, back.source, back.target) == (loop.span, other, one)
            return (one, other) if is_swap else None
    return None
