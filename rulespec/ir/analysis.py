"""Questions about lowered code that need no state to answer."""

from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

from rulespec.ir import expressions as ir
from rulespec.ir.game import Game
from rulespec.ir.statements import For, Move, Procedure, Visit

Code = ir.Node | ir.Function | Procedure
_CODE = (ir.Node, ir.Function, Procedure)

_reads_state: WeakKeyDictionary[ir.Function, bool] = WeakKeyDictionary()
_may_fault: WeakKeyDictionary[ir.Function, bool] = WeakKeyDictionary()


def children(code: Code) -> Iterator[Code]:
    """The nodes right under `code`, and the function or procedure that it calls."""
    for value in vars(code).values():
        if isinstance(value, tuple):
            yield from (part for part in value if isinstance(part, _CODE))
        elif isinstance(value, _CODE):
            yield value


def walk(roots: Iterable[Code], *, into_calls: bool = True) -> Iterator[Code]:
    """Every node under `roots`, in the order of the text. A callee is entered once."""
    entered: set[ir.Function | Procedure] = set()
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


def play_code(game: Game) -> Iterator[Code]:
    """The roots of all that a play can run."""
    for phase in game.phases:
        yield from filter(None, (phase.actor, phase.procedure))
        for action in phase.actions:
            yield from action.guard
            yield action.procedure
    yield from game.ranking
    yield from game.invariants


def live_sites(game: Game) -> list[int]:
    """The sites that this configuration's constants have not cut off."""
    return sorted({code.site for code in walk(play_code(game)) if isinstance(code, Visit)})


def reads_state(code: Code) -> bool:
    if isinstance(code, ir.Function):
        if code not in _reads_state:
            _reads_state[code] = reads_state(code.value)
        return _reads_state[code]
    return isinstance(code, ir.Load | ir.ZoneRef) or any(map(reads_state, children(code)))


def slots_read(code: ir.Node) -> set[int]:
    return {part.slot for part in walk([code], into_calls=False) if isinstance(part, ir.Local)}


def may_fault(code: Code) -> bool:
    """False only if evaluating this expression or clause can never fault."""
    match code:
        case ir.Checked() | ir.Piece() | ir.Marked():
            return True
        case ir.Binary(op="//" | "%", right=divisor) if divisor.low <= 0 <= divisor.high:
            return True
        case ir.Fold(op="min" | "max" | "first") if any(map(may_skip, code.clauses)):
            return True
        case ir.Function():
            if code not in _may_fault:
                _may_fault[code] = may_fault(code.value)
            return _may_fault[code]
    return any(map(may_fault, children(code)))


def may_skip(clause: ir.Clause) -> bool:
    if isinstance(clause, ir.Loop):
        return clause.first.high > clause.last.low
    return isinstance(clause, ir.When) and clause.condition.low == 0


def swapped_bags(loop: For) -> tuple[ir.ZoneRef, ir.ZoneRef] | None:
    """A `swap` of two bags is lowered to a loop that moves only the difference, either way."""
    match loop.body:
        case Move(source=ir.ZoneRef() as one, target=ir.ZoneRef() as other) as forth, Move():
            return (one, other) if forth.span == loop.span else None
    return None
