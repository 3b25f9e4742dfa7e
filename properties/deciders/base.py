"""What a kind of check tells the scheduler."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Any, NamedTuple, TypeVar

from properties.checker import Checker
from properties.kernel.proofs import Proof
from rulespec import ir

T = TypeVar("T")


def even_shares(items: Sequence[T]) -> list[tuple[float, T]]:
    """Each with its share of what those before it leave."""
    return [(1 / (len(items) - position), each) for position, each in enumerate(items)]


class Stage(NamedTuple):
    """It may spend that `share` of what is left, and no more than `at_most` seconds."""

    share: float
    run: Callable[[], None]
    at_most: float = inf


class Decider(ABC):
    """The work on one check, or on several that are best decided together."""

    def __init__(self, checker: Checker, checks: Sequence[ir.Check]) -> None:
        self.checker, self.checks = checker, checks

    @property
    def unsettled(self) -> list[ir.Check]:
        return [check for check in self.checks if not self.checker.statuses[check].is_settled]

    @property
    def is_undecided(self) -> bool:
        return bool(self.unsettled) and self.checker.has_time

    def recall(self) -> None:  # noqa: B027
        """Tries the kept certificates. No game has been played yet, so there are no samples."""

    def hunt(self) -> None:  # noqa: B027
        """A quick search for violations that no engine marks. It tries no proof."""

    def resume(self) -> None:  # noqa: B027
        """Goes on with the proofs that ran out of time, where that loses little of their work."""

    @abstractmethod
    def stages(self) -> Iterable[Stage]:
        """Cheap and likely first. Each is asked for only when the one before is over."""


class Group(NamedTuple):
    """Kinds of check that take their turn together.

    Given those kinds by name, `deciders` gives the work on them, each with its share of what is
    left. The group itself has `share` while a later one is waiting. `deciding` and `hunting` end
    the sentence "the budget ran out while ...". If it `hunts_first`, it does before any proof.
    """

    deciders: Callable[[Checker, dict[str, Any]], Iterable[tuple[float, Decider]]]
    deciding: str
    hunting: str = "compiling and playing simulated games"
    share: float = 1
    hunts_first: bool = False


class Kind:
    """`needs` are the checks whose verdicts a proof rests on, which are therefore decided too.

    A proved check is vacuous if it has `premises` or `sites`, and play never meets any of them.
    """

    group: Group
    needs: tuple[ir.Check, ...] = ()

    def evident(self, game: ir.Game) -> Proof | None:
        """One that takes no more than reading the code, and so comes before any search."""
        return None

    def premises(self, game: ir.Game, check: ir.Check) -> list[ir.Function]:
        return []

    def sites(self, game: ir.Game, check: ir.Check) -> set[int] | None:
        return None
