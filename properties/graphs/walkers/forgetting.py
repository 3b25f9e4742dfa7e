"""The variables that nothing reads before they are written again, and that a walk may forget."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from rulespec import ir
from rulespec.ir.analysis import Code, children, play_code, traits, walk
from rulespec.ir.probes import state_probes

_Variables = frozenset[ir.Variable]
_NONE: _Variables = frozenset()


def questions_of(game: ir.Game) -> tuple[ir.Function, ...]:
    """What a check may ask of any state, besides its invariants."""
    claims = [each.claim for each in game.strategies if each.claim]
    kinds = ((ir.CHECK_KINDS[each.kind], each.subject) for each in game.checks)
    asked = (
        *(kind.condition(game, name) for kind, name in kinds if kind.condition),
        *game.endings,
        *(test for each in game.possibilities for test in (each.goal, each.binds)),
        *game.subjects.values(),
        *(each.test for each in game.sights),
        *(each.situation for each in game.knowns),
        *(each.condition for each in game.secrets),
        *(test for each in claims for test in (each.start, each.goal)),
    )
    return tuple(dict.fromkeys(filter(None, asked)))


@lru_cache(maxsize=4)
def forgotten_cells(game: ir.Game) -> list[list[int]]:
    """For each phase and for the end: those on which no later step or question depends."""
    tests = [test for each in game.strategies for test in each.tests.values()]
    looks_back = (each for each in walk(play_code(game)) if isinstance(each, ir.Old))
    always = _read(
        [*questions_of(game), *game.invariants, *state_probes(game), *tests, *looks_back]
    )
    metrics = filter(None, (each.value for each in game.metrics))
    effects: dict[ir.Procedure, _Effect] = {}
    steps = [_of_phase(number, phase, effects) for number, phase in enumerate(game.phases)]
    live = [*(always | each.read for each in steps), always | _read([*game.standing, *metrics])]
    before = None
    while live != before:
        before = [*live]
        for number, step in enumerate(steps):
            for phase, written in step.exits.items():
                live[number] |= live[phase] - written if 0 <= phase <= game.over else _NONE
    return [
        [
            cell
            for variable in game.variables
            if variable not in each and variable.base != ir.PHASE_CELL
            for cell in range(variable.base, variable.base + variable.length)
        ]
        for each in live
    ]


@dataclass
class _Effect:
    """What code may `read` before it writes it, and has surely written on going to each phase.

    `written` is that on reaching its end, or None if it never does. An array is never written.
    """

    read: _Variables = _NONE
    written: _Variables | None = _NONE
    exits: dict[int, _Variables] = field(default_factory=dict)

    def leave(self, phase: int, written: _Variables) -> None:
        self.exits[phase] = self.exits.get(phase, written) & written

    def then_one_of(self, *options: "_Effect") -> None:
        written = self.written
        assert written is not None
        for option in options:
            self.read |= option.read - written
            for phase, more in option.exits.items():
                self.leave(phase, written | more)
        ends = [each.written for each in options if each.written is not None]
        self.written = written | ends[0].intersection(*ends) if ends else None


def _read(roots: Iterable[Code]) -> _Variables:
    read = (traits(each).reads for each in walk(roots))
    return frozenset(each for each in read if isinstance(each, ir.Variable))


def _of_phase(number: int, phase: ir.Phase, known: dict[ir.Procedure, _Effect]) -> _Effect:
    guards = [clause for action in phase.actions for clause in action.guard]
    effect = _Effect(_read([*guards, *filter(None, [phase.actor])]))
    procedures = [phase.procedure] if phase.procedure else [e.procedure for e in phase.actions]
    effect.then_one_of(*(_of_block(each.body, known) for each in procedures))
    if effect.written is not None:
        effect.leave(number, effect.written)
    return effect


def _of_block(block: ir.Block, known: dict[ir.Procedure, _Effect]) -> _Effect:
    effect = _Effect()
    for node in block:
        if effect.written is None:
            break
        blocks = traits(node).runs
        inner = {id(each) for body in blocks for each in body}
        own = (e for e in children(node) if id(e) not in inner and not isinstance(e, ir.Procedure))
        effect.read |= _read(own) - effect.written
        if isinstance(node, ir.Store | ir.Roll) and not node.indices:
            effect.written |= {node.variable}
        elif isinstance(node, ir.Goto):
            phases = range(node.phase.low, node.phase.high + 1)
            effect.then_one_of(_Effect(written=None, exits=dict.fromkeys(phases, _NONE)))
        elif isinstance(node, ir.Run):
            if node.rule not in known:
                known[node.rule] = _of_block(node.rule.body, known)
            effect.then_one_of(known[node.rule])
        elif blocks:
            # A loop may make no pass at all.
            blocks = blocks if isinstance(node, ir.If) else (*blocks, ())
            effect.then_one_of(*(_of_block(each, known) for each in blocks))
    return effect
