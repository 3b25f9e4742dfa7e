"""The sites that one configuration leaves on: what its readings, options and players allow."""

from collections.abc import Iterable, Sequence
from functools import cache

from rulespec import ir
from rulespec.ir.bounds import Interval, bounds_of
from rulespec.syntax import nodes

_Locals = dict[int, Interval]
_REFUSALS = ["require", "false"], ["require", "false", "else"]


def sites_in_play(game: ir.Game, declarations: Sequence[nodes.Declaration]) -> set[int]:
    """A variable counts as a constant once all the lines that would change it are switched off.

    One that no line changes under any rules is more likely a slip, which should show.
    """
    assigned = [each for each in nodes.walk(declarations) if isinstance(each, nodes.Assign)]
    lines = {(_name(each.target), each.span.file, each.span.line) for each in assigned}
    fixed: set[ir.Variable] = set()
    while True:
        flow = _Flow(game, fixed)
        switched = {name for name, *_ in lines - flow.lines}
        more = {each for each in game.variables[1:] if each.name in switched} - flow.changed
        if more <= fixed:
            return flow.sites
        fixed |= more


def _name(target: nodes.Expr) -> str:
    return target.span.text.partition("[")[0]


def _is_never_met(test: ir.When) -> bool:
    """No other rules would let it pass, so what lies behind it is not just switched off."""
    return bool(test.span and test.span.text.split()[:3] in _REFUSALS)


class _Flow:
    """All that play can run, as far as the bounds of each test tell."""

    def __init__(self, game: ir.Game, fixed: set[ir.Variable]) -> None:
        self.sites: set[int] = set()
        self.changed: set[ir.Variable] = set()
        self.lines: set[tuple[str, str, int]] = set()
        self._fixed, self._phases = fixed, [0]
        self._absent = {
            supply.family.label(kind)
            for supply in game.supplies
            for kind, copies in enumerate(supply.copies)
            if not copies
        }
        self._call = cache(lambda f, given: self._bounds(f.value, dict(enumerate(given))))
        self._run = cache(lambda rule, given: self._block(rule.body, dict(enumerate(given))))
        for number in self._phases:
            for phase in game.phases[number : number + 1]:
                if phase.procedure:
                    self._block(phase.procedure.body, {})
                for action in phase.actions:
                    if self._may_pass(action.guard, known := _Locals()):
                        self._block(action.procedure.body, known)

    def _bounds(self, expr: ir.Expr, known: _Locals) -> Interval:
        match expr:
            case ir.Local(slot=slot):
                return known.get(slot, (expr.low, expr.high))
            case ir.Load(variable=variable) if variable in self._fixed:
                return variable.initial, variable.initial
            case ir.Not():
                low, high = self._bounds(expr.operand, known)
                return 1 - high, 1 - low
            case ir.Binary():
                return bounds_of(
                    expr.op, *(self._bounds(e, known) for e in (expr.left, expr.right))
                )
            case ir.Call():
                found: Interval = self._call(expr.function, self._each(expr.arguments, known))
                return found
        return expr.low, expr.high

    def _each(self, exprs: Iterable[ir.Expr], known: _Locals) -> tuple[Interval, ...]:
        return tuple(self._bounds(each, known) for each in exprs)

    def _may_pass(self, clauses: Iterable[ir.Clause], known: _Locals) -> bool:
        for clause in clauses:
            if isinstance(clause, ir.Let):
                known[clause.local.slot] = self._bounds(clause.value, known)
            elif isinstance(clause, ir.Loop):
                (first, _), (_, last) = self._each((clause.first, clause.last), known)
                known[clause.local.slot] = first, last
                if first > last:
                    return False
            elif not (self._bounds(clause.condition, known)[1] or _is_never_met(clause)):
                return False
        return True

    def _block(self, block: ir.Block, known: _Locals) -> bool:
        """Whether it may run to its end."""
        return all(self._statement(each, known) for each in block)

    def _statement(self, node: ir.Statement, known: _Locals) -> bool:
        match node:
            case ir.Visit():
                self.sites.add(node.site)
            case ir.Let():
                self._may_pass([node], known)
            case ir.If():
                low, high = self._bounds(node.condition, known)
                blocks = [node.then] * bool(high) + [node.otherwise] * (not low)
                return True in [self._block(each, {**known}) for each in blocks]
            case ir.For() | ir.While():
                clauses = node.clauses if isinstance(node, ir.For) else [ir.When(node.condition)]
                if self._may_pass(clauses, inside := {**known}):
                    self._block(node.body, inside)
            case ir.Run(rule=rule):
                kind, dot, _ = rule.name.partition(".")
                is_absent = bool(dot) and kind in self._absent
                return is_absent or bool(self._run(rule, self._each(node.arguments, known)))
            case ir.Goto():
                low, high = self._bounds(node.phase, known)
                self._phases += (n for n in range(low, high + 1) if n not in self._phases)
                return False
            case ir.Store(variable=variable) | ir.Roll(variable=variable):
                self.lines.add((variable.name, node.span.file, node.span.line))
                is_reset = self._bounds(node.value, known) == (variable.initial,) * 2
                if isinstance(node, ir.Roll) or not is_reset:
                    self.changed.add(variable)
        return True
