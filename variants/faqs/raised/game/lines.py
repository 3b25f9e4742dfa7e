"""The statements that a step may run, each with the tests and the sites on the way to it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import Code, children, rebuilt, traits, walk

Values = Mapping[ir.Local, ir.Expr]
# A name that stands for more than this is left a name, since no sentence could tell it.
_MOST_TERMS = 60
# Rules that call one another can be reached in exponentially many ways.
_MOST_CALLS = 200


class Test(NamedTuple):
    """It stands so many calls deep. Unless it `encloses` the line, it left the step earlier."""

    condition: ir.Expr
    depth: int
    encloses: bool


@dataclass(frozen=True)
class Line:
    """In `node` and `tests`, a `let` or a rule's parameter is replaced by what it was given.

    `sites` are outermost first, and `later` is what may still run in the step.
    """

    node: ir.Effect
    phase: ir.Phase
    action: ir.Action | None
    tests: tuple[Test, ...] = ()
    sites: tuple[ir.Site, ...] = ()
    later: ir.Block = ()
    depth: int = 0

    @property
    def span(self) -> Span:
        return self.node.span

    @property
    def rules(self) -> list[ir.Site]:
        return [each for each in self.sites if each.kind == "rule"]


def substituted(code: Any, values: Values) -> Any:
    if isinstance(code, ir.Local):
        return values.get(code, code)
    return rebuilt(code, lambda part: substituted(part, values))


def live_actions(phase: ir.Phase) -> list[ir.Action]:
    """Without those that the options and readings in force rule out."""
    return [
        action
        for action in phase.actions
        if not any(isinstance(c, ir.When) and not c.condition.high for c in action.guard)
    ]


@lru_cache(maxsize=8)
def live_phases(game: ir.Game) -> tuple[ir.Phase, ...]:
    """Those to which some line leads, under the options and readings in force."""
    onward: dict[ir.Phase, set[int]] = {each: set() for each in game.phases}
    for line in _lines(game, game.phases, lambda node: _is_jump(game, node)):
        for number, _ in _targets(_destination(line)):
            onward[line.phase] |= {*range(game.over)} if number is None else {number}
    noted = (each.initial for each in game.variables if each.type.family == game.phase_names)
    reached = [*dict.fromkeys([0, *noted])]
    for number in (each for each in reached if 0 <= each < game.over):
        reached += onward[game.phases[number]] - {*reached}
    return tuple(each for number, each in enumerate(game.phases) if number in reached)


def steps_of(
    phases: Iterable[ir.Phase],
) -> Iterator[tuple[ir.Phase, ir.Action | None, ir.Procedure]]:
    for phase in phases:
        if phase.procedure:
            yield phase, None, phase.procedure
        yield from ((phase, action, action.procedure) for action in live_actions(phase))


def written(*roots: Code) -> set[ir.Storage]:
    return {storage for each in walk(roots) for storage in traits(each).writes}


def read(*roots: Code) -> set[ir.Storage]:
    return {storage for each in walk(roots) if (storage := traits(each).reads)}


def lines(game: ir.Game, is_wanted: Callable[[Any], bool]) -> list[Line]:
    return _lines(game, live_phases(game), is_wanted)


def _lines(
    game: ir.Game, phases: Iterable[ir.Phase], is_wanted: Callable[[Any], bool]
) -> list[Line]:
    walker = _Walker(game, is_wanted)
    found: list[Line] = []
    for phase, action, procedure in steps_of(phases):
        values: dict[ir.Local, ir.Expr] = {}
        for each in action.lets if action else ():
            _bind(values, each.local, substituted(each.value, values))
        walker.calls = 0
        start = Line(ir.Visit(procedure.span, 0), phase, action)
        found += walker.block(procedure.body, start, values)
    return found


def _bind(values: dict[ir.Local, ir.Expr], local: ir.Local, value: ir.Expr) -> None:
    if sum(1 for _ in walk([value], into_calls=False)) <= _MOST_TERMS:
        values[local] = value


def always_leaves(block: ir.Block) -> bool:
    match block[-1:]:
        case (ir.Run(rule=rule),):
            return always_leaves(rule.body)
        case (ir.If(then=then, otherwise=otherwise),):
            return always_leaves(then) and always_leaves(otherwise)
    return any(isinstance(each, ir.Goto) for each in block)


class _Walker:
    def __init__(self, game: ir.Game, is_wanted: Callable[[Any], bool]) -> None:
        self._game, self._is_wanted, self.calls = game, is_wanted, 0
        self._has_any = cache(lambda rule: any(map(is_wanted, walk([rule]))))

    def block(self, block: ir.Block, at: Line, outer: Values) -> Iterator[Line]:
        values, after = dict(outer), at.later
        for position, node in enumerate(block, start=1):
            at = replace(at, later=(*block[position:], *after))
            if self._is_wanted(node):
                yield replace(at, node=substituted(node, values))
            match node:
                case ir.Visit():
                    at = replace(at, sites=(*at.sites, self._game.sites[node.site]))
                case ir.Let():
                    _bind(values, node.local, substituted(node.value, values))
                case ir.If():
                    test = substituted(node.condition, values)
                    for holds, branch in (
                        (test, node.then),
                        (build.negation(test), node.otherwise),
                    ):
                        if holds.high:
                            yield from self.block(branch, _under(at, holds), values)
                    if always_leaves(node.then):
                        at = _under(at, build.negation(test), encloses=False)
                    elif always_leaves(node.otherwise):
                        at = _under(at, test, encloses=False)
                case ir.For() | ir.While():
                    inner = at
                    for each in children(node):
                        if isinstance(each, ir.When):
                            inner = _under(inner, substituted(each.condition, values))
                    yield from self.block(node.body, inner, values)
                case ir.Run() if self.calls < _MOST_CALLS and self._has_any(node.rule):
                    self.calls += 1
                    given: dict[ir.Local, ir.Expr] = {}
                    for local, value in zip(node.rule.parameters, node.arguments, strict=True):
                        _bind(given, local, substituted(value, values))
                    yield from self.block(node.rule.body, replace(at, depth=at.depth + 1), given)
                case ir.Goto():
                    return


def _under(at: Line, condition: ir.Expr, *, encloses: bool = True) -> Line:
    return replace(at, tests=(*at.tests, Test(condition, at.depth, encloses)))


def _targets(phase: ir.Expr) -> Iterator[tuple[int | None, tuple[ir.Expr, ...]]]:
    """Where a `goto` may lead, and on what tests. None is anywhere.

    A variable leads nowhere new, since each line that sets it is a jump too.
    """
    match phase:
        case ir.Const():
            yield phase.value, ()
        case ir.Checked():
            yield from _targets(phase.value)
        case ir.Pick(index=test, options=(otherwise, then)):
            for holds, option in ((test, then), (build.negation(test), otherwise)):
                yield from ((to, (holds, *tests)) for to, tests in _targets(option))
        case _ if not isinstance(phase, ir.Load):
            yield None, ()


def _is_jump(game: ir.Game, node: object) -> bool:
    """A `goto`, or the noting of a phase to go to later."""
    is_noted = isinstance(node, ir.Store) and node.variable.type.family == game.phase_names
    return is_noted or isinstance(node, ir.Goto)


def _destination(line: Line) -> ir.Expr:
    assert isinstance(line.node, ir.Goto | ir.Store)
    return line.node.phase if isinstance(line.node, ir.Goto) else line.node.value


def jumps(game: ir.Game) -> dict[int, list[Line]]:
    """The ways into each phase, and to the end, by its number."""
    found: dict[int, list[Line]] = {number: [] for number in range(game.over + 1)}
    for line in lines(game, lambda node: _is_jump(game, node)):
        for number, tests in _targets(_destination(line)):
            own = tuple(Test(each, line.depth, encloses=True) for each in tests)
            for each in found if number is None else {number} & {*found}:
                found[each].append(replace(line, tests=(*line.tests, *own)))
    return found
