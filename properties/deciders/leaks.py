"""Deciding who learns what, one check at a time, on formulas that all of them share."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice

from engines.steps import Step
from engines.symbolic.engine import Symbolic
from properties.checker import Checker
from properties.deciders.base import Decider, Group, Kind, Stage
from properties.hunts.unrolling import plays_breaking
from properties.kernel.obligations import Obligation
from properties.kernel.proofs import Proof
from properties.leaks.context import Context
from properties.leaks.guided_plays import Bias, GuidedPlayer
from properties.proofs.prover import RECALLED
from rulespec import ir

# Work is counted in runs of a step.
QUICK_HUNT = 2000
_BIASED_HUNT = 12_000
_LONG_HUNT = 150_000
_FIRST_WALK = 15_000
_LONG_WALK = 500_000
# A walk keeps a whole state for each step that it takes.
_MOST_VALUES_WALKED = 20_000_000
# A game too large to sample whole is walked only this far, for its shortest plays.
_SHORT_WALK_SHARE = 0.05
_SHORTEST_PLAY, _LONGEST_PLAY = 40, 2500
_PLAYS_BY_Z3 = 8
_DEEPEST_UNROLLING = 200


class LeakDecider(Decider):
    """What `no_leak` and the secrets do alike."""

    def __init__(self, context: Context, check: ir.Check) -> None:
        super().__init__(context.checker, [check])
        self.context, self.check = context, check
        self.status = self.checker.statuses[check]
        self.bias = Bias()
        self.plays = 0

    def recall(self) -> None:
        effort = RECALLED if self.checker.certificates.has(self.check) else None
        for is_partial in self.checker.claims(self.check):
            self.checker.accept(self.attempt(effort, is_partial=is_partial))

    def hunt(self) -> None:
        self.read_witnesses()
        self.simulate(QUICK_HUNT)

    def stages(self) -> list[Stage]:
        walk = Stage(0.2, lambda: self.walk(self._walkable(_FIRST_WALK)))
        hunt, proof = (
            Stage(0.3, lambda: self.simulate(QUICK_HUNT)),
            Stage(0.3, lambda: self.prove(0)),
        )
        in_large_games = [hunt, Stage(0.4, self.tour), proof, walk]
        return [
            Stage(0.7, lambda: self.prove(None)),
            Stage(0.2, self.read_witnesses),
            *(in_large_games if self.checker.samples.is_thinned else [walk, hunt, proof]),
            Stage(0.3, lambda: self.simulate(_BIASED_HUNT)),
            Stage(0.3, lambda: self.prove(1)),
            Stage(0.2, self.unroll),
            Stage(0.4, lambda: self.walk(self._walkable(_LONG_WALK))),
            Stage(0.5, lambda: self.simulate(_LONG_HUNT)),
            Stage(0.8, lambda: self.prove(2)),
        ]

    def _walkable(self, work: int) -> int:
        share = _SHORT_WALK_SHARE if self.checker.samples.is_thinned else 1
        return min(int(share * work), _MOST_VALUES_WALKED // self.checker.game.cell_count)

    def prove(self, effort: int | None) -> None:
        """With no `effort`, it leans on nothing that would have to be guessed."""
        self.checker.trying(self.check, "proof", "a proof")
        for is_partial in self.checker.claims(self.check):
            self.checker.accept(self.attempt(effort, is_partial=is_partial))
        self.checker.tried([self.check], "proof", "a proof, which failed")

    def tour(self) -> None:
        """Tries the rare branches of the steps in doubt, if one play is enough to show a breach."""

    def guided_player(self) -> GuidedPlayer:
        self.plays += 1
        seed = self.checker.seed * 1_000_003 + self.plays
        return GuidedPlayer(self.context.observer, self.bias, seed)

    def lengths(self) -> Iterator[int]:
        """How far to take each play: mostly a short way, with ever longer plays among them."""
        number = 0
        while self.is_undecided:
            number += 1
            yield min(_LONGEST_PLAY, _SHORTEST_PLAY * (number & -number) ** 2)

    def plays_to(self, symbolic: Symbolic, targets: list[Obligation]) -> Iterator[list[Step]]:
        """Plays that Z3 finds to a step in doubt, however unlikely they are."""
        plays = plays_breaking(symbolic, self.context.observer.engine, targets, _DEEPEST_UNROLLING)
        for play in islice(filter(None, plays), _PLAYS_BY_Z3 * bool(targets)):
            yield play
            if not self.is_undecided:
                return

    @abstractmethod
    def attempt(self, effort: int | None, *, is_partial: bool) -> Proof | None:
        """If the proof needed any guesses, it keeps them."""

    @abstractmethod
    def read_witnesses(self) -> None: ...

    @abstractmethod
    def examine(self, play: list[Step], first: int) -> None:
        """A quick hunt along a play whose step number `first` is in doubt."""

    @abstractmethod
    def walk(self, most_work: int) -> None: ...

    @abstractmethod
    def simulate(self, work: int) -> None: ...

    @abstractmethod
    def unroll(self) -> None: ...


def _deciders(checker: Checker, kinds: dict[str, "LeakKind"]) -> Iterator[tuple[float, Decider]]:
    """The first builds the formulas for the others, so each may take over half of what is left."""
    context, checks = checker.once(Context), checker.unsettled(*kinds)
    for check in checks:
        yield 1 if check == checks[-1] else 0.7, kinds[check.kind].decider(context, check)


class LeakKind(Kind):
    group = Group(_deciders, "deciding leaks and secrets", "hunting for leaks", share=0.6)
    decider: type[LeakDecider]
