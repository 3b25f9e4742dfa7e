"""Where a proof stopped, and what might mend it."""

from dataclasses import replace

from engines.reference import Reference
from engines.steps import Fault, Move, State, move_text
from engines.symbolic.cells import Cells
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Evaluator
from engines.symbolic.transitions import Transition
from properties.proofs.obligations import Failure
from properties.verdicts import Location, MissedMove, NoInvariant, Obstacle
from rulespec import ir

_MOST_VALUES_SHOWN = 12
_LONGEST_SUGGESTION = 200
# Of so many, to rule out just one says nothing, unless it is the lowest, as of an empty deck.
_MANY_VALUES = 10


def location(game: ir.Game, origin: int | None, transition: Transition | None) -> Location:
    action = transition.name if transition and transition.action is not None else None
    return Location((game.phase_names.label(origin or 0),), action)


def obstacle(cells: Cells, failure: Failure, *, is_for_strategy: bool = False) -> Obstacle:
    game, obligation, model = cells.game, failure.obligation, failure.model
    where = replace(location(game, obligation.origin, obligation.transition), span=obligation.span)
    if model is None:
        return Obstacle(where, "too_hard")
    read = cells.terms.variables_in(support(obligation.bad) & cells.mask)
    # A value that Z3 left at its lowest usually plays no part.
    shown = sorted(read, key=lambda each: model(each) == each.low)[:_MOST_VALUES_SHOWN]
    shown.sort(key=lambda each: each.number)
    state = tuple(state_entry(cells, each, int(model(each))) for each in shown)
    if not state:
        return Obstacle(where, "may_happen")
    return Obstacle(where, NoInvariant(_invariant(cells, failure), is_for_strategy), state)


def state_entry(cells: Cells, unknown: Term, *values: int) -> tuple[str, tuple[str, ...]]:
    address = cells.addresses[unknown]
    return cells.labels[address], tuple(map(cells.families[address].label, dict.fromkeys(values)))


def _invariant(cells: Cells, failure: Failure) -> str | None:
    """One is suggested only if a spec can say it, and simulated states bear it out."""
    game, phase, sampled = cells.game, failure.obligation.origin or 0, failure.sampled
    at_start = Evaluator(lambda each: cells.value_in(game.initial, cells.addresses[each]))

    def is_plausible(fact: Value) -> bool:
        if support(fact) & cells.unwritable or not (phase or at_start(fact)):
            return False
        is_tested = sampled and sampled.count(phase) and not _denies_one_state(fact)
        return bool(sampled and is_tested and sampled.always(phase, fact))

    guesses = (in_words(cells, each) for each in failure.unproved if is_plausible(each))
    example = min(filter(None, guesses), key=len, default=None)
    return (
        example
        and f"phase == {game.phase_names.label(phase).removesuffix('.then')} implies {example}"
    )


def _denies_one_state(fact: Value) -> bool:
    """Such a fact gives no reason, and the proof would only stop at the next state like it."""

    def fixes_a_value(test: Value) -> bool:
        if isinstance(test, Term) and test.op in ("not", "=="):
            test = test.args[0]
        return isinstance(test, Term) and test.op == "var"

    match fact:
        case Term(op="not", args=(Term(op="and", args=tests),)):
            return len(tests) > 2 and all(map(fixes_a_value, tests))
        case Term(op="not", args=(Term(op="==", args=(Term() as side,), data=value),)):
            return side.high - side.low >= _MANY_VALUES and value != side.low
        case Term(op="<=", args=(Term() as side,), data=limit):
            return side.high - side.low >= _MANY_VALUES and limit == side.high - 1
    return False


def missed_move(engine: Reference, symbolic: Symbolic, failure: Failure) -> Obstacle | None:
    """For a state that is blamed for having no move, though the reference engine allows one."""
    cells, terms, origin = symbolic.cells, symbolic.terms, failure.obligation.origin
    if failure.model is None:
        return None
    state = cells.game.initial if origin is None else cells.state_in(origin, failure.model)
    for number, action in enumerate(engine.phase(state).actions):
        parameters = action.procedure.parameters
        arguments = [terms.variable(each.name, each.low, each.high) for each in parameters]
        legal, faults = symbolic.legality(action, cells.constants(state), arguments)
        query = symbolic.solver.query(terms.all(terms.negate(faults), legal), topic=action)
        if query.check().status != "possible":
            continue
        move = Move(number, tuple(int(query.model()(each)) for each in arguments))
        if _is_allowed(engine, state, move):
            missed = MissedMove(action.name, move_text(cells.game, state, move))
            return Obstacle(location(cells.game, origin, None), missed)
    return None


def _is_allowed(engine: Reference, state: State, move: Move) -> bool:
    """Z3's state may be amiss in parts that the proof did not read."""
    try:
        return engine.refusal(state, move) is None
    except Fault:
        return False


def in_words(cells: Cells, formula: Value) -> str | None:
    """The formula as a spec would write it, or None if that would be long."""
    if support(formula).bit_count() > 8 or _depth_exceeds(formula, 4):
        return None
    words = _words(cells, formula)
    return words if len(words) <= _LONGEST_SUGGESTION else None


def _depth_exceeds(value: Value, depth: int) -> bool:
    if isinstance(value, int):
        return False
    return not depth or any(_depth_exceeds(each, depth - 1) for each in value.args)


def _family(cells: Cells, value: Value) -> ir.Family:
    if isinstance(value, Term) and value.op == "var":
        return cells.families[cells.addresses[value]]
    return ir.TRUTH if isinstance(value, Term) and value.is_truth else ir.NUMBER


def _number(cells: Cells, value: Value) -> str:
    if isinstance(value, int):
        return str(value)
    if (family := _family(cells, value)) == ir.TRUTH:
        return f"(1 if {_words(cells, value)} else 0)"
    if value.op == "var":
        label = cells.labels[cells.addresses[value]]
        return label if family == ir.NUMBER else f"(ordinal({label}) - 1)"
    parts = [_number(cells, each) for each in value.args]
    if value.op == "if":
        return f"({parts[1]} if {_words(cells, value.args[0])} else {parts[2]})"
    if value.op != "sum":
        return f"({parts[0]} {'*' if value.op == 'product' else '//'} {parts[1]})"
    weights, constant = value.data
    signed = [
        f"{'+' if n > 0 else '-'} {part if abs(n) == 1 else f'{abs(n)} * {part}'}"
        for n, part in zip(weights, parts, strict=True)
    ]
    signed += [f"{'+' if constant > 0 else '-'} {abs(constant)}"] * bool(constant)
    return f"({' '.join(signed).removeprefix('+ ')})"


def _words(cells: Cells, test: Value, *, holds: bool = True) -> str:
    if isinstance(test, int):
        return ("false", "true")[test == holds]
    if test.op == "not":
        return _words(cells, test.args[0], holds=not holds)
    if test.op == "and":
        parts = (_words(cells, each, holds=holds) for each in test.args)
        return f"({(' and ' if holds else ' or ').join(parts)})"
    if test.op == "if":
        then, otherwise = (_words(cells, each, holds=holds) for each in test.args[1:])
        return f"({then} if {_words(cells, test.args[0])} else {otherwise})"
    side, op, limit = (test, "==", 1) if test.op == "var" else (test.args[0], test.op, test.data)
    assert isinstance(side, Term)
    family = _family(cells, side)
    subject = cells.labels[cells.addresses[side]] if side.op == "var" else _number(cells, side)
    if family == ir.TRUTH:
        return subject if holds else f"not {subject}"
    subject = subject[1:-1] if side.op == "sum" else subject
    return f"{subject} {op if holds else {'==': '!=', '<=': '>'}[op]} {family.label(limit)}"
