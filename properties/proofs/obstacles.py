"""Saying, in the game's words, where a proof stopped and what might mend it."""

from pathlib import Path

from engines.symbolic.cells import Cells
from engines.symbolic.terms import Term, Value, support
from engines.symbolic.transitions import Transition
from properties.proofs.obligations import Failure
from properties.verdicts import Obstacle
from rulespec import ir

_MOST_VALUES_SHOWN = 12
_LONGEST_SUGGESTION = 200


def step_in_words(game: ir.Game, origin: int | None, transition: Transition | None) -> str:
    phase = f"the phase `{game.phase_names.label(origin or 0)}`"
    if transition and transition.action is not None:
        return f"the action `{transition.name}` in {phase}"
    return phase


def too_hard(step: str) -> Obstacle:
    advice = "Z3 gave up on this step. Split it into smaller phases, or narrow its types."
    return Obstacle(step, {}, advice)


def obstacle(cells: Cells, failure: Failure) -> Obstacle:
    game, (obligation, model, wishes) = cells.game, failure
    phase = game.phase_names.label(obligation.origin or 0)
    step = step_in_words(game, obligation.origin, obligation.transition)
    if span := obligation.span:
        step += f", at line {span.line} of {Path(span.file).name}"
    if model is None:
        return too_hard(step)
    read = cells.terms.variables_in(support(obligation.bad) & cells.mask)
    # A value that Z3 left at its lowest usually plays no part.
    shown = sorted(read, key=lambda each: model(each) == each.low)[:_MOST_VALUES_SHOWN]
    state = {}
    for unknown in sorted(shown, key=lambda each: each.number):
        address = cells.addresses[unknown]
        state[cells.labels[address]] = cells.families[address].label(int(model(unknown)))
    if not state:
        return Obstacle(step, state, "This may really happen, though no play was found to show it.")
    wished = (words for each in wishes if (words := in_words(cells, each)))
    denied = " and ".join(f"{label} == {value}" for label, value in [*state.items()][:4])
    example = min(wished, key=len, default=f"not ({denied})")
    advice = (
        "If play cannot reach this state, add an invariant that rules it out and says why, such as"
        f" `invariant helper: phase == {phase} implies {example}`."
    )
    return Obstacle(step, state, advice)


def in_words(cells: Cells, formula: Value) -> str | None:
    """The formula as a spec would write it, or None if that would be long."""
    if support(formula).bit_count() > 8 or _depth_exceeds(formula, 4):
        return None
    words = _words(cells, formula) if isinstance(formula, Term) else ("false", "true")[formula]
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
