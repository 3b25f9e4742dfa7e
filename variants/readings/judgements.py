"""Which unclear sentences matter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, Unpack

from properties.lapses import Lapse, distinct, explained, peeks, without_metrics
from properties.verdicts import Result
from rulespec import Configuration, Spec, ir
from rulespec.spec import BASE
from variants.experiments.comparison import contrasts, figures_of
from variants.readings.alternatives import Alternative, alternatives
from variants.readings.divergence import Divergence, Search
from variants.readings.pairs import Pair, pairs
from variants.runs.plans import Options, Plan
from variants.runs.starts import Start
from variants.runs.tasks import Arm
from variants.runs.workers import Workers
from variants.simulations.broken_checks import BreakFinder, only_under, violated
from variants.simulations.simulation import unread_notices
from variants.simulations.violations import violations_met
from variants.statistics import estimates
from variants.statistics.estimates import UNKNOWN, ZERO, Estimate

# An interval that only just clears zero is no reason to rank a reading above a common one.
_NOTICEABLE = 0.001
# A reading that changes no winner is still worth a question if it comes up this often.
_COMMON = 0.01


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """One reading against the default, where `game` has the default and `other` the reading.

    `proofs` gives, for each number of players at which the two are the same, how that was proved.
    `games` were followed, of which `unfinished` are left out, and `played` were played in full.
    Of those, `unfinished_in_full` did not finish under the default, and under the reading.
    It is `unread` if no rule tells the two apart, which proves nothing of the real game.
    `win_rate_difference` is that of `seat`, the one that changes most.
    """

    ambiguity: ir.Ambiguity
    reading: ir.Reading
    default: ir.Reading
    game: ir.Game
    other: ir.Game
    verdict: Literal["differs", "same", "open", "unread"]
    proofs: dict[int, str]
    divergence: Divergence | None = None
    games: int = 0
    unfinished: int = 0
    played: int = 0
    unfinished_in_full: tuple[int, ...] = (0, 0)
    hunted: int = 0
    games_affected: Estimate = ZERO
    games_parted: Estimate = ZERO
    winner_changed: Estimate = ZERO
    win_rate_differences: tuple[Estimate, ...] = ()
    win_rate_difference: Estimate = ZERO
    seat: int = 0
    breaks: tuple[Result, ...] = ()
    lapses: tuple[Lapse, ...] = ()

    @property
    def effect(self) -> float:
        """The share of games whose winner it surely changes, by either measure."""
        share = max(self.winner_changed.least, self.win_rate_difference.least)
        return share if share >= _NOTICEABLE else 0

    @property
    def matters(self) -> bool:
        return self.effect > 0 or self.games_affected.value >= _COMMON


@dataclass(frozen=True, kw_only=True)
class Ambiguities:
    """`judgements` are ranked by effect. `violations` were met under the default readings."""

    spec: Spec
    game: ir.Game
    agents: tuple[str, ...]
    seed: int
    max_moves: int
    judgements: tuple[Judgement, ...]
    pairs: tuple[Pair, ...]
    violations: tuple[Result, ...]
    checked: bool
    notices: tuple[str, ...]
    partial: bool
    peeks: tuple[Lapse, ...] = ()

    @property
    def questions(self) -> tuple[Judgement, ...]:
        """What is worth asking the publisher: each ambiguity's weightiest reading that is sound."""
        found: dict[str, Judgement] = {}
        for each in self.judgements:
            if each.matters and not each.breaks:
                found.setdefault(each.ambiguity.name, each)
        return tuple(found.values())

    @property
    def exit_code(self) -> int:
        broken = (result for each in self.judgements for result in each.breaks)
        if any(result.is_failure for result in (*self.violations, *broken)):
            return 1
        return 3 if any(each.verdict == "open" for each in self.judgements) else 0


def ambiguities(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    only: Sequence[str] = (),
    budget: float | None = None,
    **options: Unpack[Options],
) -> Ambiguities:
    """Judges each reading at the fewest players for which it differs. May raise `Interrupted`.

    `budget` is the seconds for each proof and for each reading's checks. With 0 neither is tried,
    and the result does not depend on the machine's speed.
    """
    plan, notices = Plan(**options), list[str]()
    configuration = plan.seated(configuration)
    game = spec.game(configuration)
    setup = plan.setup(game)
    finder = BreakFinder(spec, plan, budget)
    is_checked = finder.budget.seconds > 0
    searches = {
        alternative: _Searches(spec, alternative, plan)
        for alternative in alternatives(spec, configuration, only, notices)
    }
    judgements: dict[Alternative, Judgement] = {}
    violations: list[Result] = []
    together: list[Pair] = []
    with Workers(plan) as workers, workers.interruptible():
        firsts = [each for found in searches.values() if (each := found.first_unsettled())]
        workers.prepare([arm for each in firsts for arm in each.arms], plan.games or 1)
        for alternative, found in workers.staged(searches.items()):
            found.look(workers)
            judgements[alternative] = _judged(found, workers, violations)
        for alternative, found in workers.staged(
            [each for each in searches.items() if not each[1].parted]
        ):
            if found.prove(workers, budget):
                judgements[alternative] = _judged(found, workers, violations)
        quiet = [alternative for alternative, found in searches.items() if not found.parted]
        together += pairs(spec, quiet, list(searches), workers, notices)
        for alternative, judged in workers.staged([*judgements.items()] if is_checked else []):
            breaks = violated(finder.breaks(judged.game, judged.other) + judged.breaks)
            judgements[alternative] = replace(judged, breaks=breaks)
    return workers.deliver(
        Ambiguities(
            spec=spec,
            game=game,
            agents=tuple(map(str, setup.agents)),
            seed=plan.seed,
            max_moves=plan.max_moves,
            judgements=tuple(sorted(judgements.values(), key=_rank)),
            pairs=tuple(together),
            violations=violated(violations),
            checked=is_checked and not workers.interrupted,
            notices=(*notices, *workers.notices, *unread_notices(spec, Arm(game, setup))),
            partial=workers.interrupted,
            peeks=() if workers.interrupted else tuple(peeks(game, setup)),
        )
    )


def _rank(each: Judgement) -> tuple[object, ...]:
    affected = each.games_affected.value if each.games > each.unfinished else 0
    return -each.effect, -affected, ("differs", "open", "unread", "same").index(each.verdict)


class _Searches:
    """One reading at each number of players, lowered only as it is needed."""

    def __init__(self, spec: Spec, alternative: Alternative, plan: Plan) -> None:
        self.spec, self.alternative, self._plan = spec, alternative, plan
        self.made: dict[int, Search] = {}

    def _unsettled(self) -> Iterator[Search]:
        for players in self.alternative.counts:
            if players not in self.made:
                games = self.alternative.games(self.spec, players)
                self.made[players] = Search(self.spec, *games, self._plan)
            if not self.made[players].proof:
                yield self.made[players]
            if self.made[players].divergence:
                return

    def first_unsettled(self) -> Search | None:
        return next(self._unsettled(), None)

    @property
    def parted(self) -> Search | None:
        return next((each for each in self.made.values() if each.divergence), None)

    def look(self, workers: Workers) -> None:
        for search in self._unsettled():
            search.sample(workers)
            search.hunt(workers)
        for search in () if self.parted else self._unsettled():
            search.hunt_longer(workers)

    def prove(self, workers: Workers, budget: float | None) -> bool:
        """Whether anything was left to prove."""
        tried = False
        for search in self._unsettled():
            search.prove(workers, budget)
            tried = True
        return tried


def judgement_of(alternative: Alternative, search: Search, tried: Iterable[Search]) -> Judgement:
    """The verdict that `search` gives, with the shares of the games that it has followed."""
    judgement = Judgement(
        ambiguity=alternative.ambiguity,
        reading=alternative.reading,
        default=alternative.default,
        game=search.game,
        other=search.other,
        verdict="differs" if search.divergence else "same" if search.proof else "open",
        proofs={each.game.players: each.proof for each in tried if each.proof},
        divergence=search.divergence,
        win_rate_differences=(ZERO,) * search.game.players,
    )
    if not search.proof and (sampled := search.sampled):
        return replace(
            judgement,
            games=sampled.games,
            unfinished=sampled.games - sampled.finished,
            games_affected=sampled.games_affected,
            games_parted=sampled.games_parted,
            winner_changed=sampled.winners_changed,
        )
    if search.proof != "identical" or alternative.is_read(search.spec):
        return judgement
    return replace(
        judgement,
        verdict="unread",
        proofs={},
        games_affected=UNKNOWN,
        games_parted=UNKNOWN,
        winner_changed=UNKNOWN,
        win_rate_differences=(UNKNOWN,) * search.game.players,
        win_rate_difference=UNKNOWN,
    )


def _judged(searches: _Searches, workers: Workers, violations: list[Result]) -> Judgement:
    alternative, made = searches.alternative, searches.made
    search = searches.parted or searches.first_unsettled() or made[alternative.counts[0]]
    if search.proof:
        return judgement_of(alternative, search, made.values())
    search.sample(workers)
    played, games = search.play_in_full(workers), (search.game, search.other)
    # The arms may have been given extra cells, which a story should not mention.
    arms = [(Arm(games[n], search.arms[n].setup), played.arms[n]) for n in (0, 1)]
    ours, theirs = (
        tuple(violations_met(searches.spec, arm, Start(), totals)) for arm, totals in arms
    )
    lapses = (explained(*arm, without_metrics(totals.lapses)) for arm, totals in arms)
    violations += ours
    changes = figures_of(contrasts(games, played)).win_rate
    seat = max(range(len(changes)), key=lambda seat: abs(changes[seat].value))
    # With two players there is one difference, seen from either side.
    among = len(changes) if len(changes) > 2 else 1
    return replace(
        judgement_of(alternative, search, made.values()),
        played=played.games,
        hunted=sum(each.hunted for each in made.values()),
        unfinished_in_full=tuple(each.games - each.lengths.total() for each in played.arms),
        win_rate_differences=changes,
        win_rate_difference=estimates.widened(changes[seat], among) if played.games else UNKNOWN,
        seat=seat,
        breaks=only_under(search.game, theirs, ours),
        # Each is told under the reading where it is worse. No metric is shown.
        lapses=distinct(*sorted(chain(*lapses), key=lambda each: -(each.games or 0))),
    )
