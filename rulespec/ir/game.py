"""A game under one configuration: typed, finite and immutable."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from rulespec.configuration import Configuration
from rulespec.diagnostics import Span
from rulespec.ir import questions
from rulespec.ir.boards import Board
from rulespec.ir.checks import Check
from rulespec.ir.expressions import Clause, Const, Expr, Function, Let, Load, Local, Loop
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

    Only its player is told of an `unseen` one, whose parameters are all secret.
    """

    name: str
    parameters: tuple[Parameter, ...]
    guard: tuple[Clause, ...]
    procedure: Procedure
    unseen: bool = False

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
    # For an ask, the public values that it reads from around it, each under the spec's name.
    about: tuple[Function, ...] = ()
    # Whether it is an ask whose second action is to decline the first.
    may_decline: bool = False


@dataclass(frozen=True)
class Site:
    """A place that play may reach. A branch is named by its condition; `within` holds it."""

    kind: Literal["phase", "action", "rule", "branch", "ensure", "edge"]
    name: str
    within: str
    span: Span
    notes: Notes


@dataclass(frozen=True, eq=False)
class Sides:
    """`of` gives a seat's side: one of those `named`, or `NONE` if it plays for itself."""

    of: Function
    named: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Sight:
    """A `seen by` that depends on the state. `test` takes the indices, and then a seat.

    Each step reveals what it grants, in statements that have this `span`.
    """

    storage: Variable | Zone
    test: Function
    span: Span


@dataclass(frozen=True, eq=False)
class Record:
    """Where an argument waits, by seat and for a handful by kind. `parameter` is as written."""

    action: int
    parameter: Parameter
    variable: Variable

    def loads(self, seat: Expr) -> tuple[Load, ...]:
        """One for each of the parameter's locals."""
        is_many, variable = self.parameter.handful, self.variable
        return tuple(
            Load(each.low, each.high, variable, (seat, Const(n, n)) if is_many else (seat,))
            for n, each in enumerate(self.parameter.locals)
        )


@dataclass(frozen=True, eq=False)
class Simultaneous:
    """A `phase` in which all choose at once, while `seat` goes round them.

    Moves wait in `records` and, among several actions, in `which`. The automatic step that carries
    them out reveals them at `span`. That each `is_legal` is a hint for proofs, and is not trusted.
    """

    phase: int
    seat: Variable
    which: Variable | None
    records: tuple[Record, ...]
    is_legal: Function
    span: Span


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
    sights: tuple[Sight, ...]
    phases: tuple[Phase, ...]
    simultaneous: tuple[Simultaneous, ...]
    ranking: tuple[Function, ...]
    # For each key, whether the lowest value is the best.
    lowest: tuple[bool, ...]
    ranking_notes: Notes
    sides: Sides | None
    # Whom `end won by` has named, or none, which is the same for each seat. It outranks the keys.
    winner: Function | None
    # Whether everybody loses, which is the same for each seat; and each line that says when.
    loss: Function | None
    ways_to_lose: tuple[tuple[Function, Notes], ...]
    is_cooperative: bool
    sites: tuple[Site, ...]

    conserved: tuple[tuple[Supply, Span], ...]
    invariants: tuple[Function, ...]
    # By name, for each invariant with a premise: whether that premise is met.
    subjects: dict[str, Function]
    ensures: tuple[str, ...]
    dropped_ensures: tuple[str, ...]
    endings: tuple[Function, ...]
    possibilities: tuple[questions.Possibility, ...]
    secrets: tuple[questions.Secret, ...]
    knowns: tuple[questions.Known, ...]
    metrics: tuple[questions.Metric, ...]
    edges: tuple[questions.Edge, ...]
    strategies: tuple[questions.Strategy, ...]
    measures: tuple[Function, ...]
    witnesses: tuple[questions.SavedPlay, ...]
    positions: tuple[questions.Position, ...]

    boards: tuple[Board, ...]
    # By what is labelled and its name as written, such as ("zone", "hand") or ("key", "2").
    labels: dict[tuple[str, str], tuple[str, ...]]

    options: tuple[questions.Option, ...]
    ambiguities: tuple[questions.Ambiguity, ...]
    assumptions: tuple[Assumption, ...]

    @property
    def over(self) -> int:
        return len(self.phases)

    @property
    def standing(self) -> tuple[Function, ...]:
        """What is judged of each seat at the end, and told to all: keys, side, winner and loss."""
        side = self.sides.of if self.sides else None
        return (*self.ranking, *filter(None, (side, self.winner, self.loss)))

    @property
    def signs(self) -> tuple[int, ...]:
        """Each key times its sign is better when higher."""
        return tuple(-1 if each else 1 for each in self.lowest)

    @property
    def rival_sides(self) -> dict[str, int]:
        """The sides by name, unless all players are on one."""
        if not self.sides or self.is_cooperative:
            return {}
        return {self.sides.of.family.label(side): side for side in self.sides.named}

    @property
    def has_common_results(self) -> bool:
        """Whether seats win or lose together by rule, so that a share of one win tells little."""
        return bool(self.sides or self.loss)

    @property
    def actions(self) -> list[Action]:
        return [action for phase in self.phases for action in phase.actions]

    @cached_property
    def has_unseen_actions(self) -> bool:
        return any(action.unseen for action in self.actions)

    @property
    def records(self) -> list[Record]:
        return [record for each in self.simultaneous for record in each.records]

    def is_sight(self, span: Span) -> bool:
        return any(each.span == span for each in self.sights)

    @property
    def storages(self) -> list[Variable | Zone]:
        return [*self.variables, *self.zones]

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

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        """Every check but the cases."""
        return tuple(
            Check(name, subject)
            for name, kind in CHECK_KINDS.items()
            for subject in dict.fromkeys(kind.subjects(self))
        )


@dataclass(frozen=True)
class CheckKind:
    """What the compiler and the engines must know of it. The rest is in `properties/checks/`.

    `subjects` gives one for each check of this kind that a game has, which may be "".

    A `known`'s situation is tested in the state `before` the step that violates the check, or else
    in the one `after` it, which for some kinds is always `unfinished`, or has a player `to_act`.

    If it `is_audited`, the engines themselves mark each step that violates it. If it
    `is_advisory`, no verdict on it changes an exit code, so it is safe to add for specs in use.

    If the check says only that a test holds in every state, `condition` gives it for a subject.
    """

    subjects: Callable[[Game], Iterable[str]]
    situation: Literal["before", "after", "unfinished", "to_act"]
    is_audited: bool = False
    is_advisory: bool = False
    condition: Callable[[Game, str], Function] | None = None


# In the order in which they are listed.
CHECK_KINDS = {
    "conserve": CheckKind(
        lambda game: (supply.family.name for supply, _ in game.conserved), "after", is_audited=True
    ),
    "invariant": CheckKind(
        lambda game: (e.name for e in game.invariants),
        "after",
        is_audited=True,
        condition=lambda game, name: next(e for e in game.invariants if e.name == name),
    ),
    "ensure": CheckKind(lambda game: game.ensures, "before", is_audited=True),
    "faults": CheckKind(lambda _: [""], "before", is_audited=True),
    "never_stuck": CheckKind(lambda _: [""], "to_act", is_audited=True),
    "no_leak": CheckKind(lambda _: [""], "before"),
    "secret": CheckKind(lambda game: (each.name for each in game.secrets), "before"),
    "terminates": CheckKind(lambda game: ["", *(each.name for each in game.endings)], "unfinished"),
    "can_end": CheckKind(lambda _: [""], "unfinished"),
    "possible": CheckKind(lambda game: (each.name for each in game.possibilities), "unfinished"),
    "strategy": CheckKind(lambda game: (e.name for e in game.strategies if e.claim), "after"),
}
