"""The declarations of one configuration, each lowered when first needed, and the scopes in it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce, wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

from rulespec import ir, limits
from rulespec.diagnostics import Diagnostic, InputError, Problems, Span, clash, error, find
from rulespec.ir import grids
from rulespec.lowering.core import pauses
from rulespec.lowering.core.frames import Frame, within_limits
from rulespec.lowering.core.values import Operand, Places, Value
from rulespec.patches import Patched
from rulespec.symbols import outline
from rulespec.symbols.table import SymbolTable, SymbolType
from rulespec.syntax import nodes

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
D = TypeVar("D", bound=nodes.Declaration)
N = TypeVar("N", bound=nodes.Named | ir.Zone)
PLACE_LISTS = ("neighbours", "ray", "between", "group", "groups")


class Dispatch(NamedTuple):
    """The language is recursive, and this is the only way for lowering to call back up."""

    expression: Callable[[Scope, nodes.Expr, ir.Family | None], Operand]
    type: Callable[[Scope, nodes.Expr], ir.Type]
    attribute: Callable[[Program, ir.Family, nodes.Name], tuple[ir.Table, ir.Type]]
    places: Callable[[Scope, nodes.Call], Places]


class LoweredRule(NamedTuple):
    """It `leaves` the step on every path, or not. Its caller finds its value in `result`."""

    procedure: ir.Procedure
    leaves: bool
    result: ir.Variable | None


@dataclass
class Calls:
    """The `depths` of the rules that may call themselves, while others are lowered inside them.

    Each of a rule's `copies` comes with the depths that were `consulted` in making it.
    """

    depths: Counter[str] = field(default_factory=Counter)
    consulted: set[str] = field(default_factory=set)
    copies: dict[Hashable, list[tuple[dict[str, int], LoweredRule]]] = field(default_factory=dict)

    def depth(self, rule: str) -> int:
        self.consulted.add(rule)
        return self.depths[rule]


class Program:
    def __init__(
        self, patched: Patched, players: int, symbols: SymbolTable, dispatch: Dispatch
    ) -> None:
        self.symbols, self.dispatch = symbols, dispatch
        self.patched = patched
        self.players = players
        self.problems = Problems()
        self.families_by_label: dict[str, list[ir.Family]] | None = None
        self.files: set[Path] = set()
        self.warnings: list[Diagnostic] = [*patched.warnings]
        self.specialisations: Counter[str] = Counter()
        self._by_keyword: dict[object, Any] = {}
        self.globals: dict[str, nodes.Global] = {}
        outline.declare(symbols, [*patched.declarations, *patched.variants])
        self._check_names()
        self.rules = self.declared(nodes.Rule, "rule")
        self.phases = self.declared(nodes.Phase, "phase")
        self.seats = ir.Family("Player", tuple(f"p{n}" for n in range(1, players + 1)))
        self.asks = pauses.phase_names(patched.declarations)
        for name, ask in self.asks.values():
            symbols.declare("phase", name, ask)
        made = (name for name, _ in self.asks.values())
        # For each phase `by all`: the name of its automatic phase, and what it is lowered to.
        self.thens = {n.then_name: n.name for n in self.phases.values() if n.is_simultaneous}
        self.simultaneous: list[tuple[ir.Simultaneous, ir.Phase]] = []
        self.phase_names = ir.Family("Phase", (*self.phases, *self.thens, *made, "over"))
        self.over = self.phase_names.numbers["over"]
        self.built_in_types = {f.name: f.type for f in (ir.TRUTH, self.seats)}
        # No `goto` may lead into the middle of an effect.
        declared = [*range(len(self.phases)), self.over]
        self.built_in_types["Phase"] = ir.type_of("Phase", self.phase_names, declared)
        # By the name of an ask's phase: how it was first lowered, and once it is cut, who acts.
        self.pauses: dict[str, pauses.Pause] = {}
        self.askers: dict[str, ir.Function] = {}
        # Who has been asked. There is such a variable only if the rules read `actor`.
        self.asked: list[ir.Variable] = []
        # By the number of an ask's phase, that of the phase in which the waiting effect began.
        self.origins: dict[int, ir.Expr] = {}
        # The variables of `return` and `break`, which hold nothing between steps, and their flag.
        self.scratch: set[ir.Variable] = set()
        self.exit: ir.Variable | None = None
        self.calls = Calls()
        boards = self.all(nodes.Family, "board")
        self.directions = ir.Family("Direction", grids.directions(n.layout for n in boards))
        sides = (name for each in boards for name in grids.sides(each.layout, each.shape))
        self.sides = ir.Family("Side", grids.clockwise(sides))
        listed = self.all(nodes.Family, *nodes.FAMILY_KEYWORDS)
        values = {member.name for family in listed for member in family.members}
        for family in (self.directions, self.sides):
            if boards and family.name not in values:
                self.built_in_types[family.name] = family.type
        self.type_names = [
            *self.declared(nodes.Declaration, *nodes.TYPE_KEYWORDS),
            *self.built_in_types,
        ]
        self.variables: list[ir.Variable] = []
        self.zones: list[ir.Zone] = []
        # Names that may be of hidden bags, each with an end at which pieces are put.
        self.ends: frozenset[tuple[str, str]] = frozenset()
        self.cell_count = 0
        self.sites: dict[ir.Site, int] = {}
        self._done: dict[Hashable, Any] = {}
        self._under_way: list[Hashable] = []
        self.phase = self.internal_variable("phase", self.phase_names.type, Span(""))

    def _check_names(self) -> None:
        seen: dict[tuple[str, str], nodes.Declaration] = {}
        for each in self.patched.declarations:
            namespace = each.keyword
            if isinstance(each, nodes.Global):
                self.globals.setdefault(each.name, each)
                namespace = ""
            earlier = seen.setdefault((namespace, each.name), each)
            if earlier is not each and each.keyword not in (*nodes.REPEATABLE, "rulespec"):
                self.problems.add(clash(f"`{each.name or each.keyword}`", each.span, earlier.span))
        self.problems.raise_any()

    @cached_property
    def with_actions(self) -> list[nodes.Declaration]:
        return [*nodes.with_actions(self.patched.declarations)]

    def all(self, cls: type[D], *keywords: str) -> list[D]:
        if (key := ("all", cls, keywords)) not in self._by_keyword:
            found = (each for each in self.patched.declarations if each.keyword in keywords)
            self._by_keyword[key] = [each for each in found if isinstance(each, cls)]
        return cast(list[D], self._by_keyword[key])

    def declared(self, cls: type[D], *keywords: str) -> Mapping[str, D]:
        if (key := ("named", cls, keywords)) not in self._by_keyword:
            self._by_keyword[key] = {each.name: each for each in self.all(cls, *keywords)}
        return cast(dict[str, D], self._by_keyword[key])

    def find(self, cls: type[D], keyword: str, name: nodes.Named, what: str = "") -> D:
        self.symbols.use(keyword, name)
        return find(what or keyword, name.name, name.span, self.declared(cls, keyword))

    def note_type(self, declared: nodes.Declaration, type_: SymbolType) -> None:
        self.symbols.declare(declared.keyword, declared.name, declared, type_=type_)

    def type_of(self, node: nodes.Expr) -> ir.Type:
        return self.dispatch.type(self.scope(), node)

    def has_own_namespace(self, family: ir.Family) -> bool:
        """Phases and readings may share their names with anything, so only context finds them."""
        is_ambiguity = isinstance(self.globals.get(family.name), nodes.Ambiguity)
        return is_ambiguity or family == self.phase_names

    def is_label(self, name: str) -> bool:
        """Whether a phase or a reading has this name."""
        ambiguities = self.all(nodes.Ambiguity, "ambiguity")
        return name in self.phases or any(r.name == name for a in ambiguities for r in a.readings)

    def scope(self, owner: str = "") -> Scope:
        return Scope(self, Frame(owner))

    def once(self, key: Hashable, what: str, span: Span, lower: Callable[[], T]) -> T:
        """`lower()`, remembered under `key` with any error, and refused if it needs itself."""
        if key in self._under_way:
            hint = "recursion is only for a rule with a bound; use a loop, or a phase that repeats"
            raise error("cycle", span, f"`{what}` depends on itself", hint)
        if key not in self._done:
            self._under_way.append(key)
            try:
                self._done[key] = lower()
            except InputError as problem:
                self._done[key] = problem
            finally:
                self._under_way.pop()
        if isinstance(result := self._done[key], InputError):
            raise InputError(*result.diagnostics)
        return cast(T, result)

    def is_under_way(self, key: Hashable) -> bool:
        return key in self._under_way

    def each(self, given: Iterable[N], lower: Callable[[N], T]) -> tuple[T, ...]:
        """Those that compile. The errors of the rest are noted, so that one run reports several."""
        lowered = []
        for each in given:
            with self.problems, limits.nesting(each.span):
                lowered.append(lower(each))
        return tuple(lowered)

    def allocate(self, storage: ir.Variable | ir.Zone) -> None:
        cell_count = self.cell_count + storage.length * storage.width
        limits.enforce(cell_count, limits.STATE_CELLS, "values in the state", storage.span)
        self.cell_count = cell_count
        if isinstance(storage, ir.Variable):
            self.variables.append(storage)
        else:
            self.zones.append(storage)

    def internal_variable(
        self,
        name: str,
        type_: ir.Type,
        span: Span,
        indices: tuple[ir.Type, ...] = (),
        seen: ir.Visibility = "public",
        *,
        is_kept: bool = False,
        is_scratch: bool = False,
    ) -> ir.Variable:
        variable = ir.Variable(
            name, indices, seen, self.cell_count, span, True, type_, type_.low, is_kept, is_scratch
        )
        self.allocate(variable)
        return variable

    def visit(self, site: ir.Site) -> ir.Visit:
        return ir.Visit(site.span, self.sites.setdefault(site, len(self.sites)))


def once(lower: Callable[[Program, N, *Ts], T]) -> Callable[[Program, N, *Ts], T]:
    """`Program.once`, with the function, the name and any further arguments for a key."""

    @wraps(lower)
    def cached(program: Program, named: N, /, *more: *Ts) -> T:
        key = (cached, named.name, *more)
        return program.once(key, named.name, named.span, lambda: lower(program, named, *more))

    return cached


@dataclass(frozen=True)
class Scope:
    program: Program
    frame: Frame
    # A name whose declaration did not compile holds that error, so that its uses add none.
    locals: dict[str, Operand | InputError] = field(default_factory=dict)
    # The kind and the owner of each local's symbol.
    binders: dict[str, tuple[str, str]] = field(default_factory=dict)
    in_ensure: bool = False
    in_loop: bool = False
    in_rule: bool = False
    # Where `return` puts a value; or, while its type is sought, a list of all that are given.
    result: ir.Variable | list[tuple[Scope, nodes.Expr]] | None = None
    # In the `then` of a phase `by all`, by the name of an action or a parameter.
    picks: Mapping[str, Pick] = field(default_factory=dict)

    def bind(
        self, node: nodes.Name | nodes.Parameter, operand: Operand | InputError, kind: str = "local"
    ) -> Scope:
        name, place = node.name, str(node.span)
        if node.span.length:
            self.program.symbols.declare(kind, name, node, place, _symbol_type(operand))
        if isinstance(operand, Value) and isinstance(operand.expr, ir.Local):
            operand = replace(operand, expr=replace(operand.expr, family=operand.family))
        binders = self.binders | {name: (kind, place)}
        return replace(self, locals=self.locals | {name: operand}, binders=binders)

    def without(self, parameters: Iterable[nodes.Parameter], problem: InputError) -> Scope:
        """For finding the errors of a body whose parameters have one."""
        return reduce(lambda scope, each: scope.bind(each, problem, "parameter"), parameters, self)

    def is_declared(self, name: str) -> bool:
        return name in self.locals or name in self.program.globals

    def is_type(self, node: nodes.Expr) -> bool:
        if not isinstance(node, nodes.Name) or node.name in self.locals:
            return isinstance(node, nodes.Range | nodes.OrNone)
        if declared := self.program.globals.get(node.name):
            return declared.keyword in nodes.TYPE_KEYWORDS
        return node.name in self.program.built_in_types

    def lists_places(self, node: nodes.Expr) -> bool:
        """Whether it calls such a built-in, which a define of that name would hide."""
        if not isinstance(node, nodes.Call) or node.callee.name not in (*PLACE_LISTS, "neighbors"):
            return False
        declared = self.program.globals.get(node.callee.name)
        return bool(node.through) or not (
            isinstance(declared, nodes.Define) and declared.parameters
        )

    def function(self, value: Value, span: Span, *parameters: ir.Local) -> ir.Function:
        owner, slots = self.frame.owner, self.frame.slots
        return within_limits(ir.Function(owner, parameters, slots, value.expr, value.family, span))

    def procedure(self, body: ir.Block, span: Span, *parameters: ir.Local) -> ir.Procedure:
        owner, slots = self.frame.owner, self.frame.slots
        return within_limits(ir.Procedure(owner, parameters, slots, body, span))


# Lowers what a player chose.
Pick = Callable[[Scope, nodes.Expr], Operand]


def _symbol_type(operand: Operand | InputError) -> SymbolType:
    if isinstance(operand, Value):
        return operand.type
    if isinstance(operand, ir.ZoneRef):
        return operand.zone
    return None if isinstance(operand, InputError) else operand
