"""Lowering one declaration and only what it needs, so that an editor has its mistakes at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rulespec import limits
from rulespec.lowering import game
from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import attributes, ends, members, settings, storage
from rulespec.lowering.expressions import results
from rulespec.lowering.questions import cases, checks, labels, pictures, secrets
from rulespec.lowering.statements import metrics, phases
from rulespec.patches import Patched, player_counts
from rulespec.symbols.table import SymbolTable
from rulespec.syntax import nodes


def _settings(program: Program, variant: nodes.Variant) -> None:
    attributes.check_setting_names(program, variant.context.settings)
    program.each(program.all(nodes.Variable, "option"), partial(settings.option, program))


# The others need the whole game.
_ALONE: dict[str, Callable[[Program, Any], object]] = {
    **dict.fromkeys(nodes.TYPE_KEYWORDS, game.check_type),
    **dict.fromkeys(("define", "rule"), game.check_uncalled),
    **dict.fromkeys(("invariant", "terminates"), checks.condition),
    "option": settings.option,
    "var": storage.variable,
    "zone": storage.zone,
    "table": storage.table,
    "phase": phases.phase,
    "ranking": lambda program, _: results.ranking(program),
    "possible": checks.possibilities,
    "metric": metrics.metrics,
    "edge": checks.edge,
    "position": cases.position,
    "side": lambda program, _: results.sides(program),
    "everybody": lambda program, _: results.ways_to_lose(program),
    "conserve": members.supply,
    "secret": lambda program, declared: secrets.secrets(program, declared, ()),
    "ambiguity": checks.ambiguity,
    "known": checks.known,
    "measure": checks.measures,
    "picture": pictures.picture,
    "labels": labels.labels,
    "variant": _settings,
}


def glance(patched: Patched, declared: nodes.Declaration, line: int, symbols: SymbolTable) -> None:
    """Raises some of the errors that `Compiled` would. Of a case's moves, it takes that `line`."""
    is_case = isinstance(declared, nodes.Case)
    # Only a call says which zone such a parameter stands for.
    parameters = declared.parameters if isinstance(declared, nodes.Rule | nodes.Define) else ()
    is_open = any(isinstance(each.type, nodes.Container) for each in parameters)
    if is_open or not (is_case or declared.keyword in _ALONE):
        return
    players = patched.configuration.players or player_counts(patched, declared.span.file)[0]
    with limits.compiling(), limits.nesting(declared.span):
        program = Program(patched, players, symbols, game.DISPATCH)
        if isinstance(declared, nodes.Case):
            program.ends = ends.in_use(patched.declarations, declared)
            _case(program, declared, line)
        else:
            program.ends = ends.in_use(patched.declarations)
            _ALONE[declared.keyword](program, declared)
    program.problems.raise_any()


def _case(program: Program, declared: nodes.Case, line: int) -> None:
    """An action under an `ask` has no phase until the whole game is cut."""
    asked = {action.name for _, ask in program.asks.values() for action in ask.actions}
    script = [each for each in declared.script if each.span.line == line]
    moves = {each.action.name for each in script if isinstance(each, nodes.Attempt)}
    holding = [n for n in program.phases.values() if moves & {each.name for each in n.actions}]
    if moves & asked or (moves and not holding):
        return
    lowered = [phases.phase(program, each) for each in holding]
    cases.case(program, replace(declared, script=tuple(script)), lowered)
