"""Which unclear sentences matter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Unpack

from properties.lapses import Lapse, distinct, explained, peeks, without_metrics
from properties.verdicts import Result
from rulespec import Configuration, Spec, ir
from rulespec.spec import BASE
from variants.experiments.comparison import contrasts, figures_of
from variants.readings.alternatives import Doubt, doubts
from variants.readings.divergence import Parting, Trial
from variants.readings.pairs import Pair, pairs
from variants.runs.plans import Options, Plan
from variants.runs.starts import Start
from variants.runs.tasks import Side
from variants.runs.workers import Workers
from variants.simulations.broken_checks import BreakFinder, only_under, violated
from variants.simulations.simulation import unread_notices
from variants.simulations.violations import mishaps
from variants.statistics import estimates
from variants.statistics.estimates import UNKNOWN, ZERO, Estimate
from variants.statistics.totals import Totalled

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
    parting: Parting | None = None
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
    checker = BreakFinder(spec, plan, budget)
    trials = {
        doubt: _Trials(spec, doubt, plan) for doubt in doubts(spec, configuration, only, notices)
    }
    judgements: dict[Doubt, Judgement] = {}
    violations: list[Result] = []
    together: list[Pair] = []
    with Workers(plan) as workers, workers.interruptible():
        firsts = [each for found in trials.values() if (each := found.first_unsettled())]
        workers.prepare([side for each in firsts for side in each.sides], plan.games or 1)
        for doubt, found in workers.staged(trials.items()):
            found.search(workers)
            judgements[doubt] = _judged(found, workers, violations)
        for doubt, found in workers.staged([each for each in trials.items() if not each[1].parted]):
            if found.prove(workers, budget):
                judgements[doubt] = _judged(found, workers, violations)
        quiet = [doubt for doubt, found in trials.items() if not found.parted]
        together += pairs(spec, quiet, list(trials), workers, notices)
        for doubt, judged in workers.staged(
            [*judgements.items()] if checker.budget.seconds else []
        ):
            breaks = violated(checker.breaks(judged.game, judged.other) + judged.breaks)
            judgements[doubt] = replace(judged, breaks=breaks)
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
            checked=checker.budget.seconds > 0 and not workers.interrupted,
            notices=(*notices, *workers.notices, *unread_notices(spec, Side(game, setup))),
            partial=workers.interrupted,
            peeks=() if workers.interrupted else tuple(peeks(game, setup)),
        )
    )


def _rank(each: Judgement) -> tuple[object, ...]:
    affected = each.games_affected.value if each.games > each.unfinished else 0
    return -each.effect, -affected, ("differs", "open", "unread", "same").index(each.verdict)


class _Trials:
    """One reading at each number of players, lowered only as it is needed."""

    def __init__(self, spec: Spec, doubt: Doubt, plan: Plan) -> None:
        self.spec, self.doubt, self._plan = spec, doubt, plan
        self.made: dict[int, Trial] = {}

    def _unsettled(self) -> Iterator[Trial]:
        for players in self.doubt.counts:
            if players not in self.made:
                games = self.doubt.games(self.spec, players)
                self.made[players] = Trial(self.spec, *games, self._plan)
            if not self.made[players].proof:
                yield self.made[players]
            if self.made[players].parting:
                return

    def first_unsettled(self) -> Trial | None:
        return next(self._unsettled(), None)

    @property
    def parted(self) -> Trial | None:
        return next((each for each in self.made.values() if each.parting), None)

    def search(self, workers: Workers) -> None:
        for trial in self._unsettled():
            trial.sample(workers)
            trial.hunt(workers)
        for trial in () if self.parted else self._unsettled():
            trial.hunt_longer(workers)

    def prove(self, workers: Workers, budget: float | None) -> bool:
        """Whether anything was left to prove."""
        tried = False
        for trial in self._unsettled():
            trial.prove(workers, budget)
            tried = True
        return tried


def judgement_of(doubt: Doubt, trial: Trial, tried: Iterable[Trial]) -> Judgement:
    """The verdict that `trial` gives, with no figures yet."""
    judgement = Judgement(
        ambiguity=doubt.ambiguity,
        reading=doubt.reading,
        default=doubt.default,
        game=trial.game,
        other=trial.other,
        verdict="differs" if trial.parting else "same" if trial.proof else "open",
        proofs={each.game.players: each.proof for each in tried if each.proof},
        parting=trial.parting,
        win_rate_differences=(ZERO,) * trial.game.players,
    )
    if trial.proof != "identical" or doubt.is_read(trial.spec):
        return judgement
    return replace(
        judgement,
        verdict="unread",
        proofs={},
        games_affected=UNKNOWN,
        games_parted=UNKNOWN,
        winner_changed=UNKNOWN,
        win_rate_differences=(UNKNOWN,) * trial.game.players,
        win_rate_difference=UNKNOWN,
    )


def _judged(trials: _Trials, workers: Workers, violations: list[Result]) -> Judgement:
    doubt, made = trials.doubt, trials.made
    trial = trials.parted or trials.first_unsettled() or made[doubt.counts[0]]
    judgement = judgement_of(doubt, trial, made.values())
    if trial.proof:
        return judgement
    sampled, played = trial.sample(workers), trial.play_in_full(workers)
    ours, theirs = (
        tuple(mishaps(trials.spec, Side(game, side.setup), Start(), totals))
        for game, side, totals in zip(
            (trial.game, trial.other), trial.sides, played.sides, strict=True
        )
    )
    violations += ours
    changes = figures_of(contrasts((trial.game, trial.other), played)).win_rate
    seat = max(range(len(changes)), key=lambda seat: abs(changes[seat].value))
    # With two players there is one difference, seen from either side.
    among = len(changes) if len(changes) > 2 else 1
    return replace(
        judgement,
        games=sampled.games,
        unfinished=sampled.games - sampled.finished,
        played=played.games,
        hunted=sum(each.hunted for each in made.values()),
        unfinished_in_full=tuple(each.games - each.lengths.total() for each in played.sides),
        games_affected=sampled.games_affected,
        games_parted=sampled.games_parted,
        winner_changed=sampled.winners_changed,
        win_rate_differences=changes,
        win_rate_difference=estimates.widened(changes[seat], among) if played.games else UNKNOWN,
        seat=seat,
        breaks=only_under(trial.game, theirs, ours),
        lapses=_lapses(trial, played),
    )


def _lapses(trial: Trial, played: Totalled) -> tuple[Lapse, ...]:
    """Those of strategies, each under the reading where it is worse. No metric is shown."""
    found = (
        lapse
        for game, side, totals in zip(
            (trial.game, trial.other), trial.sides, played.sides, strict=True
        )
        for lapse in explained(game, side.setup, without_metrics(totals.lapses))
    )
    return distinct(*sorted(found, key=lambda each: -(each.games or 0)))
