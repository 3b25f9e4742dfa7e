"""A game under one configuration: typed, finite and immutable."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from rulespec.configuration import Configuration
from rulespec.diagnostics import Span
from rulespec.ir.boards import Board
from rulespec.ir.expressions import Clause, Function, Let, Local, Loop
from rulespec.ir.questions import (
    Ambiguity,
    Edge,
    Known,
    Metric,
    Option,
    Position,
    SavedPlay,
    Secret,
    Strategy,
)
from rulespec.ir.statements import Procedure
from rulespec.ir.storage import Supply, Variable, Zone
from rulespec.ir.types import NONE, Family, Type
from rulespec.provenance import Assumption, Notes


@dataclass(frozen=True)
class Parameter:
    """One argument of a move. A handful has a local for each kind; any other has one."""

    name: str
    type: Type
    locals: tuple[Local, ...]
    handful: bool
    secret: bool


@dataclass(frozen=True, eq=False)
class Action:
    """Each pass through `guard` is one legal move, and its order is the order of the moves.

    The guard has one `Loop` for each of the procedure's parameters, in order, placed as late as
    the `require`s allow. The procedure runs in the frame that the guard leaves.
    """

    name: str
    parameters: tuple[Parameter, ...]
    guard: tuple[Clause, ...]
    procedure: Procedure

    @cached_property
    def lets(self) -> tuple[Let, ...]:
        return tuple(clause for clause in self.guard if isinstance(clause, Let))

    @property
    def stages(self) -> list[tuple[int, int]]:
        """The guard's positions, cut after each handful, where selections are counted."""
        ends = [each.locals[-1] for each in self.parameters if each.handful]
        clauses = enumerate(self.guard, 1)
        cuts = [at for at, each in clauses if isinstance(each, Loop) and each.local in ends]
        return list(pairwise([0, *cuts, len(self.guard)]))


@dataclass(frozen=True, eq=False)
class Phase:
    """An `actor` picks among `actions`, or else the `procedure` runs by itself."""

    name: str
    span: Span
    actor: Function | None
    actions: tuple[Action, ...]
    procedure: Procedure | None


@dataclass(frozen=True)
class Site:
    """A place that play may reach. A branch is named by its condition; `within` holds it."""

    kind: Literal["phase", "action", "rule", "branch", "ensure", "edge"]
    name: str
    within: str
    span: Span
    notes: Notes


@dataclass(frozen=True, eq=False)
class Game:
    """The phase cell holds an index into `phases`, or `over`. Play starts in the first."""

    title: str
    path: str
    configuration: Configuration
    players: int
    seats: Family
    phase_names: Family
    supplies: tuple[Supply, ...]
    variables: tuple[Variable, ...]
    zones: tuple[Zone, ...]
    cell_count: int
    phases: tuple[Phase, ...]
    ranking: tuple[Function, ...]
    ranking_notes: Notes
    sites: tuple[Site, ...]

    conserved: tuple[tuple[Supply, Span], ...]
    invariants: tuple[Function, ...]
    # By check name, for each invariant with a premise: whether that premise is met.
    subjects: dict[str, Function]
    ensures: tuple[str, ...]
    dropped_ensures: tuple[str, ...]
    endings: tuple[Function, ...]
    secrets: tuple[Secret, ...]
    knowns: tuple[Known, ...]
    metrics: tuple[Metric, ...]
    edges: tuple[Edge, ...]
    strategies: tuple[Strategy, ...]
    measures: tuple[Function, ...]
    witnesses: tuple[SavedPlay, ...]
    positions: tuple[Position, ...]

    boards: tuple[Board, ...]
    # By what is labelled and its name as written, such as ("zone", "hand") or ("key", "2").
    labels: dict[tuple[str, str], tuple[str, ...]]

    options: tuple[Option, ...]
    ambiguities: tuple[Ambiguity, ...]
    assumptions: tuple[Assumption, ...]

    @property
    def over(self) -> int:
        return len(self.phases)

    @cached_property
    def initial(self) -> tuple[int, ...]:
        cells = [0] * self.cell_count
        for variable in self.variables:
            stop = variable.base + variable.length
            cells[variable.base : stop] = [variable.initial] * variable.length
        for zone in self.zones:
            for at in zone.instances():
                start = zone.cell(at)
                cells[start : start + zone.width] = self._initial_zone(zone, at)
        return tuple(cells)

    def _initial_zone(self, zone: Zone, at: tuple[int, ...]) -> list[int]:
        counts = list(zone.supply.copies) if zone.full else [0] * zone.kinds
        cells = [sum(counts), *counts]
        if zone.capacity is not None:
            pieces = [kind for kind, count in enumerate(counts) for _ in range(count)]
            empty = zone.capacity - len(pieces)
            cells += pieces + [NONE] * empty
            if zone.has_marks:
                cells += [zone.viewers(at, self.players)] * len(pieces) + [0] * empty
        return cells

    @property
    def check_names(self) -> tuple[str, ...]:
        """Every check but the cases."""
        return (
            *(f"conserve:{supply.family.name}" for supply, _ in self.conserved),
            *(f"invariant:{invariant.name}" for invariant in self.invariants),
            *(f"ensure:{name}" for name in self.ensures),
            "faults",
            "never_stuck",
            "no_leak",
            *dict.fromkeys(f"secret:{secret.name}" for secret in self.secrets),
            "terminates",
            *(f"terminates:{ending.name}" for ending in self.endings),
            "can_end",
            *(f"strategy:{strategy.name}" for strategy in self.strategies if strategy.claim),
        )
