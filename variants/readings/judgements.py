"""How much one unclear sentence matters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from math import isnan
from typing import TYPE_CHECKING, Literal, NamedTuple

from properties.lapses import Lapse, distinct, explained, without_metrics
from properties.verdicts import Result
from rulespec import Spec, ir
from variants.readings.alternatives import Alternative
from variants.readings.divergence import Divergence, Search
from variants.readings.skilled import Skilled
from variants.runs.plans import GAMES, Plan
from variants.runs.starts import Start
from variants.runs.tasks import Arm
from variants.runs.workers import Workers
from variants.simulations.broken_checks import only_under
from variants.simulations.simulation import Figures, contrasts, figures_of
from variants.simulations.violations import violations_met
from variants.statistics import estimates
from variants.statistics.estimates import UNKNOWN, ZERO, Estimate
from variants.statistics.totals import Figure

if TYPE_CHECKING:
    from rulespec.doubts.proposals import Proposal

# An interval that only just clears zero is no reason to rank a reading above a common one.
_NOTICEABLE = 0.001
# A reading that changes no winner is still worth a question if it comes up this often.
_COMMON = 0.01
# A game that takes another course may well have another winner, but none was seen.
_DIVERTED = 0.1


class Shares(NamedTuple):
    games_affected: Estimate
    games_parted: Estimate
    winner_changed: Estimate
    shift: Estimate


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """One reading against the default, where `game` has the default and `other` the reading.

    `proofs` gives, for each number of players at which the two are the same, how that was proved.
    `games` were followed, of which `unfinished` are left out, and `played` were played in full.
    Of those, `unfinished_in_full` did not finish under the default, and under the reading.
    It is `unread` if no rule tells the two apart, which proves nothing of the real game.
    `win_rate_difference` is that of `seat`, the one that changes most. Where seats win or lose
    together, `wins_shift` is the largest change in any side's or seat's wins.
    `parted_back` is the share of the reading's games that the default cannot follow. One that the
    spec does not declare has its `proposal`.
    """

    ambiguity: ir.Ambiguity
    reading: ir.Reading
    default: ir.Reading
    game: ir.Game
    other: ir.Game
    verdict: Literal["differs", "same", "open", "unread"]
    proofs: dict[int, str]
    divergence: Divergence | None
    games: int
    unfinished: int
    played: int = 0
    unfinished_in_full: tuple[int, ...] = (0, 0)
    hunted: int = 0
    games_affected: Estimate
    games_parted: Estimate
    winner_changed: Estimate
    win_rate_differences: tuple[Estimate, ...]
    win_rate_difference: Estimate
    wins_shift: tuple[Figure, Estimate] | None = field(default=None, kw_only=True)
    seat: int = 0
    breaks: tuple[Result, ...] = ()
    lapses: tuple[Lapse, ...] = ()
    parted_back: Estimate = UNKNOWN
    skilled: Skilled | None = None
    proposal: Proposal | None = None

    @property
    def choice(self) -> str:
        """As `--read` takes it."""
        return f"{self.ambiguity.name}={self.reading.name}"

    @property
    def shift(self) -> Estimate:
        return self.wins_shift[1] if self.wins_shift else self.win_rate_difference

    @property
    def effect(self) -> float:
        """The share of games whose winner it surely changes, by either measure."""
        share = max(self.winner_changed.min_size, self.shift.min_size)
        return share if share >= _NOTICEABLE else 0

    @property
    def figures(self) -> Shares:
        """Those of trained players, if there are any."""
        own = self.skilled or self
        shift = self.skilled.win_rate_difference if self.skilled else self.shift
        return Shares(own.games_affected, own.games_parted, own.winner_changed, shift)

    @property
    def diverted(self) -> float:
        """The share of games that take another course. The loss of an idle move is none."""
        parted = self.figures.games_parted.min_size
        if isnan(self.parted_back.value) or (self.skilled and self.skilled.moves_scores):
            return parted
        return min(parted, self.parted_back.min_size)

    @property
    def weight(self) -> float:
        """What it is ranked by, after the checks that it breaks."""
        changed = self.figures.winner_changed.min_size + _DIVERTED * self.diverted
        share = max(changed, self.figures.shift.min_size)
        return share if share >= _NOTICEABLE else 0

    @property
    def is_answered(self) -> bool:
        return bool(self.ambiguity.rulings)

    @property
    def matters(self) -> bool:
        shares = self.games_affected, self.figures.games_affected
        return bool(self.effect or self.weight) or any(each.value >= _COMMON for each in shares)


def _wins_shift(differences: Figures) -> tuple[Figure, Estimate] | None:
    kinds = ("all_win",) if differences.all_win else ("side_wins", "wins", "all_lose")
    found = {f: each for f, each in differences.estimates.items() if f.kind in kinds}
    if not found:
        return None
    figure = max(found, key=lambda each: abs(found[each].value))
    return figure, estimates.widened(found[figure], len(found))


class Judge:
    """Searches one reading at each number of players, which is lowered only as it is needed."""

    def __init__(
        self,
        spec: Spec,
        alternative: Alternative,
        plan: Plan,
        most: int = GAMES,
        *,
        proposal: Proposal | None = None,
    ) -> None:
        self._proposal = proposal
        self._spec, self.alternative, self._plan, self._most_games = spec, alternative, plan, most
        self._made: dict[int, Search] = {}

    def unsettled(self) -> Iterator[Search]:
        """Those with no proof, up to the first in which the readings diverge."""
        for players in self.alternative.counts:
            if players not in self._made:
                games = self.alternative.games(self._spec, players)
                self._made[players] = Search(self._spec, *games, self._plan, self._most_games)
            if not self._made[players].proof:
                yield self._made[players]
            if self._made[players].divergence:
                return

    @property
    def has_diverged(self) -> bool:
        return any(each.divergence for each in self._made.values())

    def look(self, workers: Workers) -> None:
        for search in self.unsettled():
            search.sample(workers)
            search.hunt(workers)
        for search in () if self.has_diverged else self.unsettled():
            search.hunt_longer(workers)

    def prove(self, workers: Workers, budget: float | None) -> bool:
        """Whether anything was left to prove."""
        tried = False
        for search in self.unsettled():
            search.prove(workers, budget)
            tried = True
        return tried

    def deciding(self) -> Search:
        diverged = (each for each in self._made.values() if each.divergence)
        return (
            next(chain(diverged, self.unsettled()), None) or self._made[self.alternative.counts[0]]
        )

    def judgement(self) -> Judgement:
        """The verdict so far, with the shares of the games that have been followed."""
        alternative, search = self.alternative, self.deciding()
        is_unread = search.proof == "identical" and not alternative.is_read(self._spec)
        share = UNKNOWN if is_unread else ZERO
        sampled = None if search.proof else search.sampled
        judgement = Judgement(
            proposal=self._proposal,
            ambiguity=alternative.ambiguity,
            reading=alternative.reading,
            default=alternative.default,
            game=search.game,
            other=search.other,
            verdict="differs" if search.divergence else "same" if search.proof else "open",
            proofs={players: each.proof for players, each in self._made.items() if each.proof},
            divergence=search.divergence,
            games=sampled.games if sampled else 0,
            unfinished=sampled.games - sampled.finished if sampled else 0,
            games_affected=sampled.games_affected if sampled else share,
            games_parted=sampled.games_parted if sampled else share,
            winner_changed=sampled.winners_changed if sampled else share,
            win_rate_differences=(share,) * search.game.players,
            win_rate_difference=share,
        )
        return replace(judgement, verdict="unread", proofs={}) if is_unread else judgement

    def measured(self, workers: Workers, violations: list[Result]) -> Judgement:
        """With both readings played in full. Adds the default's to `violations`."""
        if (search := self.deciding()).proof:
            return self.judgement()
        search.sample(workers)
        played, games = search.play_in_full(workers), (search.game, search.other)
        # The arms may have been given extra cells, which a story should not mention.
        arms = [(Arm(games[n], search.arms[n].setup), played.arms[n]) for n in (0, 1)]
        ours, theirs = (tuple(violations_met(self._spec, arm, Start(), each)) for arm, each in arms)
        lapses = (explained(*arm, without_metrics(totals.lapses)) for arm, totals in arms)
        violations += ours
        differences = figures_of(contrasts(games, played))
        changes = differences.win_rate
        seat = max(range(len(changes)), key=lambda seat: abs(changes[seat].value))
        # With two players there is one difference, seen from either side.
        widened = estimates.widened(changes[seat], len(changes) if len(changes) > 2 else 1)
        return replace(
            self.judgement(),
            played=played.games,
            hunted=sum(each.hunted for each in self._made.values()),
            unfinished_in_full=tuple(each.games - each.lengths.total() for each in played.arms),
            win_rate_differences=changes,
            win_rate_difference=widened if played.games else UNKNOWN,
            wins_shift=_wins_shift(differences) if played.games else None,
            seat=seat,
            breaks=only_under(search.game, theirs, ours),
            # Each is told under the reading where it is worse. No metric is shown.
            lapses=distinct(*sorted(chain(*lapses), key=lambda each: -(each.games or 0))),
        )
