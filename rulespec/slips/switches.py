"""Many slips in one game, where a variable says which of them is made.

Each stands under a test of that switch, as a reading stands under a test of its ambiguity.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from rulespec import ir
from rulespec.configuration import Configuration
from rulespec.diagnostics import InputError, Span
from rulespec.ir.analysis import Code, children
from rulespec.slips.slip import Edit, Slip, rewritten
from rulespec.spec import Spec
from rulespec.syntax import nodes

# No spec can spell it.
_SWITCH = "the slip"
# No engine judges these, and a secret names lines of the rules as they are written.
_LEFT_OUT = ("secret", "strategy")


def _switched(spec: Spec, slips: Sequence[Slip]) -> Spec:
    edits: dict[int, list[tuple[int, Edit]]] = defaultdict(list)
    for number, slip in enumerate(slips, 1):
        for edit in slip.edits:
            edits[id(edit.node)].append((number, edit))

    def change(node: nodes.Node, inner: Any) -> Sequence[nodes.Node]:
        span, before, after = node.span, list[nodes.Node](), list[nodes.Node]()
        for number, edit in edits.get(id(node), ()):
            sides = nodes.Name(Span(""), _SWITCH), nodes.Number(span, number)
            is_made, new = nodes.Comparison(span, ("==",), sides), edit.new
            if isinstance(new, nodes.Expr):
                inner = nodes.Conditional(span, is_made, new, inner)
            elif isinstance(new, nodes.Require):
                before.insert(0, nodes.Require(span, nodes.Unary(span, "not", is_made), None))
            elif edit.how in ("before", "after"):
                assert isinstance(new, nodes.Statement)
                (before if edit.how == "before" else after).append(
                    nodes.If(span, is_made, (new,), ())
                )
            else:
                assert isinstance(new, nodes.Statement)
                inner = nodes.If(span, is_made, () if edit.how == "drop" else (new,), (inner,))
        return [*before, inner, *after]

    span = Span(str(spec.path))
    none, last = nodes.Number(span, 0), nodes.Number(span, len(slips) + 1)
    switch = nodes.Variable(span, "var", _SWITCH, (), nodes.Range(span, none, last), none, "public")
    declarations = rewritten(without(spec, _LEFT_OUT).declarations, change)
    return Spec(spec.name, spec.path, [*declarations, switch])


def without(spec: Spec, keywords: Collection[str]) -> Spec:
    """Less these kinds of question. The slips of one can be made in the other."""

    def is_kept(declared: nodes.Declaration) -> bool:
        is_about = declared.keyword in ("known", "witness")
        return not {declared.keyword, declared.name.partition(":")[0] * is_about} & {*keywords}

    kept = [
        replace(each, edits=tuple(n for n in each.edits if is_kept(n.declaration)))
        if isinstance(each, nodes.Variant)
        else each
        for each in filter(is_kept, spec.declarations)
    ]
    return Spec(spec.name, spec.path, kept)


class Switched:
    """`slips` are those of the given ones that compile together, numbered from 1.

    A place is a site's number; or after those a phase's, which for `over` is the result.
    """

    def __init__(self, spec: Spec, configuration: Configuration, slips: Iterable[Slip]) -> None:
        self.slips = [each for each in slips if each.is_switchable]
        while isinstance(made := _compiled(spec, configuration, self.slips), InputError):
            lines = {(each.span.file, each.span.line) for each in made.diagnostics}
            kept = [each for each in self.slips if (each.span.file, each.span.line) not in lines]
            if not self.slips:
                raise made
            self.slips = (
                kept if kept != self.slips else _without_first_fault(spec, configuration, kept)
            )
        self.spec, self.game = made, made.game(configuration)
        self.numbers = {each: number for number, each in enumerate(self.slips, 1)}
        self.cell = next(each.base for each in self.game.variables if each.name == _SWITCH)
        self._in_callee = cache(self._in_code)

    def state(self, slip: Slip | None, state: tuple[int, ...]) -> tuple[int, ...]:
        return (*state[: self.cell], self.numbers[slip] if slip else 0, *state[self.cell + 1 :])

    def read_by(self, roots: Iterable[Code]) -> set[int]:
        """The numbers of the slips in that code, or in any that it calls."""
        return {number for each in roots for number in self._in_code(each)}

    def _in_code(self, code: Code) -> set[int]:
        match code:
            case ir.Binary(op="==", left=ir.Load(variable=read)) if read.name == _SWITCH:
                return {code.right.low}
            case ir.Const() | ir.Local():
                return set()
        found: set[int] = set()
        for part in children(code):
            found |= self._in_code(part) if isinstance(part, ir.Node) else self._in_callee(part)
        return found

    @cached_property
    def places(self) -> dict[int, set[int]]:
        """The slips that a step may meet, if it visits the site or begins or ends in the phase."""
        game, found = self.game, defaultdict[int, set[int]](set)

        @cache
        def opening(procedure: ir.Procedure) -> set[int]:
            return block(procedure.body)

        def block(lines: ir.Block) -> set[int]:
            """Gives those that come before its first site."""
            here = first = set[int]()
            for node in lines:
                match node:
                    case ir.Visit() if game.sites[node.site].kind not in ("ensure", "edge"):
                        here = found[node.site]
                    case ir.If():
                        here |= self._in_code(node.condition)
                        here |= block(node.then) | block(node.otherwise)
                    case ir.For():
                        here |= self.read_by(node.clauses) | block(node.body)
                    case ir.While():
                        here |= self._in_code(node.condition) | block(node.body)
                    case ir.Run():
                        here |= self.read_by(node.arguments) | opening(node.rule)
                    case ir.Say() | ir.Ensure() | ir.Tally():
                        pass
                    case _:
                        here |= self._in_code(node)
            return first

        for number, phase in enumerate(game.phases, len(game.sites)):
            own = found[number]
            own |= self.read_by(filter(None, [phase.actor]))
            own |= opening(phase.procedure) if phase.procedure else set()
            for action in phase.actions:
                own |= self.read_by(action.guard) | opening(action.procedure)
        found[len(game.sites) + game.over] = self.read_by(game.standing)
        return dict(found)

    @property
    def live(self) -> set[Slip]:
        """Those that no constant cuts off."""
        return {self.slips[number - 1] for each in self.places.values() for number in each}


def _compiled(spec: Spec, configuration: Configuration, slips: Sequence[Slip]) -> Spec | InputError:
    try:
        (made := _switched(spec, slips)).game(configuration)
    except InputError as problem:
        return problem
    return made


def _without_first_fault(spec: Spec, configuration: Configuration, slips: list[Slip]) -> list[Slip]:
    """For an error away from its cause, such as a define that must be a constant."""
    good, bad = 0, len(slips)
    while bad - good > 1:
        middle = (good + bad) // 2
        fails = isinstance(_compiled(spec, configuration, slips[:middle]), InputError)
        good, bad = (good, middle) if fails else (middle, bad)
    culprit = slips[good]
    return [
        n for n in slips if (n.span.file, n.span.line) != (culprit.span.file, culprit.span.line)
    ]
