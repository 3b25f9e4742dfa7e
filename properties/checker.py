"""The work on one configuration: how each check stands, and the tools that all stages share."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any, TypeVar

from engines.causes import IsFalse
from engines.play import replays
from engines.reference import Reference
from engines.steps import Breach, Step
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import TooMuchWork
from engines.work import UNLIMITED, Allowance, Budget
from properties.certificates.cache import Kept
from properties.certificates.keeper import Certificates
from properties.graphs.states import StateGraph
from properties.kernel.induction import Induction
from properties.kernel.proofs import Proof
from properties.kernel.termination.luck import Luck
from properties.proofs.prover import Prover
from properties.proofs.samples import Samples
from properties.verdicts import NOTHING_COVERED, Covered, Fate, Finding, Method, Obstacle, Witness
from rulespec import Spec, ir

S = TypeVar("S", bound=Symbolic)
T = TypeVar("T")


@dataclass
class Status:
    """`violation` is one that no `known` excuses, and `excused` one that does.

    `proof` shows that there is no violation at all, and `rest` none but the excused. A proved check
    has a `doubt` if it may be `vacuous`.
    """

    knowns: list[ir.Known]
    violation: tuple[Method, Witness] | None = None
    excused: tuple[Method, Witness, ir.Known] | None = None
    proof: Proof | None = None
    rest: Proof | None = None
    luck: Luck | None = None
    vacuous: bool = False
    doubt: str = ""
    tried: dict[str, str] = field(default_factory=dict)
    unfinished: set[str] = field(default_factory=set)
    obstacle: Obstacle | None = None
    covered: Covered = NOTHING_COVERED
    fates: list[Fate] = field(default_factory=list)

    @property
    def rest_proved(self) -> bool:
        return self.rest is not None

    @property
    def best_proof(self) -> Proof | None:
        """That which the verdict rests on."""
        return None if self.violation else self.proof or (self.rest if self.excused else None)

    @property
    def caveat(self) -> str:
        return proof.caveat if (proof := self.proof or self.rest) else ""

    @property
    def excuses(self) -> list[ir.Function]:
        """The situations in which a violation is expected."""
        return [known.situation for known in self.knowns if known.situation]

    @property
    def avoided(self) -> list[ir.Function]:
        """Once a violation is excused, only those outside these situations are sought."""
        return self.excuses if self.excused else []

    @property
    def is_settled(self) -> bool:
        excuses_all = len(self.excuses) < len(self.knowns)
        return bool(
            self.violation or self.proof or (self.excused and (excuses_all or self.rest_proved))
        )


class Checker:
    """Every check has a status, but stages spend time only on those that are `wanted`.

    `kept` are the certificates of an earlier run.
    """

    def __init__(
        self,
        spec: Spec,
        game: ir.Game,
        wanted: Collection[ir.Check],
        budget: Budget = UNLIMITED,
        *,
        seed: int,
        kept: Kept | None = None,
    ) -> None:
        self.spec, self.game, self.seed = spec, game, seed
        self.wanted = set(wanted)
        self.engine = Reference(game)
        self.statuses = {
            check: Status([known for known in game.knowns if known.check == check])
            for check in game.checks
        }
        # For wanted checks that no engine audits, what must hold in every state.
        self.conditions: dict[ir.Check, ir.Function] = {}
        self.samples = Samples(game)
        self.reached_sites: set[int] = set()
        self.saved_plays: list[list[Step]] = []
        self.saved_twins: list[Sequence[list[Step]]] = []
        # Each play of a witness, after its check and the position of its fate.
        self.offered: list[tuple[ir.Check, int, list[Step]]] = []
        self.misfits: list[str] = []
        self.notices: list[str] = []
        self.games_played = 0
        # Ends the sentence "the budget ran out while ...".
        self.stage = "starting"
        self.allowance = Allowance(budget)
        self.certificates = Certificates(kept)
        self._made: dict[object, Any] = {}

    def once(self, make: Callable[["Checker"], T]) -> T:
        """What several stages share."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made

    def metered(self, engine: S) -> S:
        """Has a symbolic engine keep to the allowance."""
        engine.terms.allowance = self.allowance
        return engine

    @cached_property
    def graph(self) -> StateGraph:
        return StateGraph(self.engine)

    @cached_property
    def prover(self) -> Prover:
        return self.prover_on(Induction(self.metered(Symbolic(self.game))))

    def prover_on(self, induction: Induction, samples: Samples | None = None) -> Prover:
        """It may lean on the spec's invariants, and proves those that it does lean on."""
        prover, symbolic = Prover(induction, samples or self.samples), induction.symbolic
        prover.offer_conditions(self.game.invariants)
        prover.offer_conditions(each.is_legal for each in self.game.simultaneous)
        self.certificates.attach(type(symbolic).__name__ + " with tells" * symbolic.tells, prover)
        return prover

    def observe(self, steps: Sequence[Step]) -> None:
        """Learns from a play what can be reached."""
        self.reached_sites.update(site for step in steps for site in step.visits)
        self.samples.add_states([step.after for step in steps if not step.fault])

    def unsettled(self, *kinds: str) -> list[ir.Check]:
        """The wanted checks that are still to decide, in the order of these kinds, or all."""
        left = [c for c, s in self.statuses.items() if c in self.wanted and not s.is_settled]
        return [check for kind in kinds for check in left if check.kind == kind] if kinds else left

    @property
    def unsettled_audited(self) -> list[ir.Check]:
        return [check for check in self.unsettled() if ir.CHECK_KINDS[check.kind].is_audited]

    @property
    def unsettled_conditions(self) -> list[ir.Check]:
        return [check for check in self.unsettled() if check in self.conditions]

    @property
    def has_time(self) -> bool:
        return self.allowance.left > 0

    @contextmanager
    def spending(self, share: float, *, at_most: float = inf) -> Iterator[None]:
        """Allows the block that share of what is left. Too much work ends it quietly."""
        with self.allowance.share(share, at_most=at_most), suppress(TooMuchWork, RecursionError):
            yield

    def breaches(self, step: Step) -> list[Breach]:
        return step.breaches + [
            Breach(check, condition.span, IsFalse())
            for check, condition in self.conditions.items()
            if not (step.ends_play or self.engine.holds(condition, step.after))
        ]

    def excuse(self, finding: Finding) -> ir.Known | None:
        """The `known` that expects this violation. A loop needs it in one of its states."""
        check, last = finding.breach.check, finding.steps[-1]
        knowns = self.statuses[check].knowns
        if check == ir.CAN_END and last.ends_play:
            # The same hole should not have to be declared twice.
            states = [last.before]
            knowns = knowns + self.statuses[ir.FAULTS if last.fault else ir.NEVER_STUCK].knowns
        elif finding.loop:
            states = [step.after for step in finding.steps[-finding.loop :]]
        elif ir.CHECK_KINDS[check.kind].situation == "before":
            states = [last.before]
        else:
            states = [last.after]
        for known in knowns:
            if not known.situation or any(self.engine.holds(known.situation, s) for s in states):
                return known
        return None

    def alike(self, model: Finding) -> Callable[[Finding], bool]:
        """The test that a finding may stand for `model`: its check, and excused only if it is."""
        check, is_excused = model.breach.check, bool(self.excuse(model))
        return lambda each: each.breach.check == check and bool(self.excuse(each)) == is_excused

    def is_new(self, finding: Finding) -> bool:
        """Whether it would change how a check stands."""
        status = self.statuses[finding.breach.check]
        return not (status.violation or (status.excused and self.excuse(finding)))

    def found(self, finding: Finding, method: Method, *, replacing_equal: bool = False) -> None:
        """Records a violation, unless one as short is known. It is saved and replayed first."""
        check, known = finding.breach.check, self.excuse(finding)
        status = self.statuses[check]
        if status.caveat and not finding.steps[-1].ends_play:
            # A proof of `faults` left out the strategies.
            status.proof, status.rest = None, status.rest if known else None
        if status.proof or (status.rest_proved and not known):
            raise AssertionError(f"a play violates `{check}`, which was proved")
        self._credit_witnesses(finding)
        earlier = status.excused if known else status.violation
        if earlier and len(earlier[1].finding.steps) + replacing_equal <= len(finding.steps):
            return
        saved = replays.record(
            self.spec, self.game, finding.steps, check=check, twin=finding.twin, loop=finding.loop
        )
        replayed = replays.replay(saved, spec=self.spec).plays
        for ours, theirs in zip((finding.steps, finding.twin), replayed, strict=False):
            again = [(s.after, s.breaches) for s in theirs[: len(ours)]]
            if [(s.after, s.breaches) for s in ours] != again:
                raise AssertionError(f"the play that violates `{check}` does not replay")
        if known:
            status.excused = method, Witness(finding, saved), known
        else:
            status.violation = method, Witness(finding, saved)

    def _credit_witnesses(self, finding: Finding) -> None:
        """Those whose play begins with the finding's, or is where that begins."""
        for check, position, play in self.offered:
            pairs = zip(play, finding.steps, strict=False)
            if all((a.after, a.move) == (b.after, b.move) for a, b in pairs):
                fate = (fates := self.statuses[check].fates)[position]
                shows = dict.fromkeys((*fate.shows, finding.breach.check))
                fates[position] = fate._replace(shows=tuple(shows))

    def accept(self, proof: Proof | None) -> bool:
        """Records it, if there is one."""
        if not proof:
            return False
        status = self.statuses[proof.check]
        if proof.game is not self.game:
            raise AssertionError(f"the proof of `{proof.check}` is about another game")
        if status.violation or (status.excused and not proof.is_partial):
            raise AssertionError(f"`{proof.check}` was proved, though a play violates it")
        if proof.is_partial:
            status.rest = proof
        else:
            status.proof = proof
        return True

    def claims(self, check: ir.Check) -> Iterator[bool]:
        """What is worth proving next: whether it is only that no violation is unexcused."""
        status = self.statuses[check]
        if status.excuses and not status.rest:
            yield True
        if not (status.violation or status.excused) and (status.rest or not status.excuses):
            yield False

    def walked(self, checks: list[ir.Check], graph: StateGraph) -> None:
        """Notes that the graph's steps were judged for these checks, and left them undecided."""
        if graph.expanded:
            text, depth = f"a walk through the nearest {graph.expanded:,} states", graph.depth
            text += f", which holds every play of up to {depth:,} steps" * (depth > 1)
            self.tried(checks, "walk", text, states=graph.expanded, depth=depth)

    def simulated(self, checks: Collection[ir.Check], games: int) -> None:
        """Notes that so many games left these checks undecided."""
        self.tried(checks, "simulation", f"{games:,} simulated games", games=games)

    def tried(self, checks: Collection[ir.Check], topic: str, text: str, **counts: int) -> None:
        """Notes, for a verdict of `open`, what was tried. A later note on a topic replaces one.

        The `counts` are fields of `Covered`.
        """
        for check in checks:
            covered = map(max, self.statuses[check].covered, Covered(**counts))
            self.statuses[check].covered = Covered(*covered)
            self.statuses[check].tried[topic] = text
            self.statuses[check].unfinished.discard(topic)

    def trying(self, check: ir.Check, topic: str, text: str) -> None:
        """Notes work that has begun. Unless `tried` follows, the budget stopped it."""
        self.statuses[check].tried[topic] = f"{text}, which ran out of time"
        self.statuses[check].unfinished.add(topic)
