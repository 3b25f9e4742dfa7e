"""What `check` concludes."""

from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple

from engines import messages
from engines.facts import Fact
from engines.play.replays import Replay
from engines.steps import Breach, Step
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span

Verdict = Literal["proved", "violated", "open"]
Method = Literal["z3", "exhaustive", "hypothesis", "simulation"]


class Finding(NamedTuple):
    """A play whose last step shows the breach, not yet checked by replaying it.

    For a leak, `twin` is a second play that looks the same to the seat `watcher` until then. For
    endless play, the last `loop` steps end where they begin.
    """

    steps: tuple[Step, ...]
    breach: Breach
    twin: tuple[Step, ...] = ()
    watcher: int | None = None
    loop: int = 0

    @property
    def hint(self) -> str:
        return messages.hint(self.breach.cause)


@dataclass(frozen=True)
class Witness:
    """A finding that the reference engine has replayed from `replay`."""

    finding: Finding
    replay: Replay


class Location(Fact):
    """A step in one of these `phases`, or with `is_choice` the picking of a move there."""

    phases: tuple[str, ...]
    action: str | None = None
    span: Span | None = None
    watcher: str | None = None
    is_choice: bool = False


class NoInvariant(Fact):
    """`example` is one that might serve, as a spec would write it."""

    example: str | None
    is_for_strategy: bool


class MissedMove(Fact):
    action: str
    move: str


class NoMeasure(Fact):
    """`likeliest` is the measure that came nearest, and why it failed."""

    steps: tuple[str, ...]
    may_choose: bool
    likeliest: "tuple[str, Difficulty] | None" = None


class NoOpening(Fact):
    check: ir.Check


Difficulty = (
    Literal["too_hard", "may_happen", "told_apart"]
    | NoInvariant | MissedMove | NoMeasure | NoOpening
)  # fmt: skip


class Obstacle(Fact):
    """Where a proof stopped, and why. The `state` may not be reachable.

    It gives each value by its label, or both if it is of two plays that differ there.
    """

    location: Location
    difficulty: Difficulty
    state: tuple[tuple[str, tuple[str, ...]], ...] = ()


class Covered(NamedTuple):
    """Where no violation was found: in so many simulated `games`, in every play of up to `depth`
    steps, and in the nearest `states`.
    """

    games: int = 0
    depth: int = 0
    states: int = 0


NOTHING_COVERED = Covered()


class Fate(NamedTuple):
    """What became of the `witness` in this `file`.

    One that was `replayed` has `steps`, `shows` some checks to be violated, and may be the
    `opening` of a strategy's claim. One that does not fit has a `reason`, and is `outdated` if
    these are the rules that it was saved under.
    """

    file: str
    outcome: Literal["replayed", "misfit", "outdated", "unreached"] = "unreached"
    steps: int = 0
    shows: tuple[ir.Check, ...] = ()
    opening: bool = False
    reason: str = ""


class Uncompiled(NamedTuple):
    """A game that is seldom needed, such as that of a cached case. Compiling is slow."""

    spec: Spec
    configuration: Configuration


@dataclass(frozen=True)
class Result:
    """One check of one `game`.

    `detail` says in a sentence how it was proved, or what was tried. `known` is the spec's reason
    for expecting a violation. `changed` marks a case that fails, or a `known` that is mended,
    under a configuration other than the one that it describes. An open one `ran_out` if the
    budget stopped some of the work. `games_met` counts the simulated games that violate it.
    Endless play `needs_luck` if it has probability 0 whatever the players do; None is not known.
    An open one says what was `covered`. `fates` are those of the spec's witnesses for the check.
    """

    check: ir.Check
    rules: ir.Game | Uncompiled
    verdict: Verdict
    method: Method | None = None
    detail: str = ""
    known: str | None = None
    changed: bool = False
    vacuous: bool = False
    witness: Witness | None = None
    obstacle: Obstacle | None = None
    ran_out: bool = False
    games_met: int = 0
    needs_luck: bool | None = None
    covered: Covered | None = None
    fates: tuple[Fate, ...] = ()

    @property
    def name(self) -> str:
        return str(self.check)

    @property
    def game(self) -> ir.Game:
        rules = self.rules
        return rules.spec.game(rules.configuration) if isinstance(rules, Uncompiled) else rules

    @property
    def configuration(self) -> Configuration:
        return self.rules.configuration

    @property
    def players(self) -> int:
        assert self.configuration.players is not None
        return self.configuration.players

    @property
    def replay(self) -> Replay | None:
        return self.witness.replay if self.witness else None

    @property
    def is_binding(self) -> bool:
        """Whether the exit code depends on it."""
        kind = ir.CHECK_KINDS.get(self.check.kind)
        return not (self.changed or (kind and kind.is_advisory))

    @property
    def is_failure(self) -> bool:
        return self.is_binding and self.verdict == ("violated" if self.known is None else "proved")


@dataclass(frozen=True)
class CheckReport:
    """`games` are the configurations that were asked for; a case may name another.

    `unreached` are the actions, rules and branches that no play or case was seen to reach.
    `seconds_left` of the budget are there for telling the stories of the violations.
    """

    spec: Spec
    games: tuple[ir.Game, ...]
    results: tuple[Result, ...]
    unreached: tuple[ir.Site, ...] = ()
    notices: tuple[str, ...] = ()
    seconds_left: float = field(default=inf, compare=False)

    @property
    def exit_code(self) -> int:
        if any(result.is_failure for result in self.results):
            return 1
        return 3 if any(each.verdict == "open" and each.is_binding for each in self.results) else 0
