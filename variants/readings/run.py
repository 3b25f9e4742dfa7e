"""Judging many readings, and ranking them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Unpack

from engines.agents.uniform import RandomAgent
from properties.lapses import Lapse, peeks
from properties.verdicts import Result
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, unknown
from rulespec.spec import BASE
from variants.experiments.trainings import checked_effort
from variants.grouping import grouped
from variants.readings.alternatives import alternatives, declared
from variants.readings.judgements import Judge, Judgement
from variants.readings.pairs import Pair, pairs
from variants.readings.skilled import EFFORT, Trainer
from variants.runs.plans import Options, Plan
from variants.runs.tasks import Arm
from variants.runs.workers import Workers
from variants.simulations.broken_checks import BreakFinder, violated
from variants.simulations.simulation import unread_notices

_MOST_DISCOVERED = 8
# A proposal that breaks any other check has upset the spec's own bookkeeping, and is no reading.
_OF_THE_GAME = ("terminates", "can_end", "never_stuck", "possible", "strategy")


@dataclass(frozen=True, kw_only=True)
class Ambiguities:
    """`judgements` are ranked. `violations` were met under the default readings.

    With `discover`, so many proposals were `tried`, and those that are readings are judgements.
    """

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
    tried: int | None = None

    @property
    def questions(self) -> tuple[Judgement, ...]:
        """What is worth asking the publisher: each ambiguity's weightiest reading that is sound."""
        unanswered = (each for each in self.judgements if not each.is_answered)
        sound = (each for each in unanswered if each.matters and not each.breaks)
        return tuple(first for first, *_ in grouped(sound, lambda j: j.ambiguity.name).values())

    @property
    def exit_code(self) -> int:
        """A reading that was only discovered is no fault of the spec."""
        broken = (result for each in self.judgements if not each.proposal for result in each.breaks)
        if any(result.is_failure for result in (*self.violations, *broken)):
            return 1
        return 3 if any(each.verdict == "open" for each in self.judgements) else 0


class Judging:
    """The stages that any readings go through. `judgements` holds what is known so far."""

    def __init__(self, spec: Spec, plan: Plan, budget: float | None, effort: float | None) -> None:
        self._plan, self._budget, self._effort = plan, budget, effort
        self._finder = BreakFinder(spec, plan, budget)
        self.is_checked = self._finder.budget.seconds > 0
        self.judgements: dict[Judge, Judgement] = {}
        self.violations: list[Result] = []
        self.notices: list[str] = []
        if effort:
            checked_effort(effort)

    def look(self, judges: Sequence[Judge], workers: Workers) -> None:
        firsts = [each for judge in judges if (each := next(judge.unsettled(), None))]
        workers.prepare([arm for each in firsts for arm in each.arms], self._plan.games or 1)
        for judge in workers.staged(judges):
            judge.look(workers)
            self.judgements[judge] = judge.measured(workers, self.violations)

    def prove(self, judges: Sequence[Judge], workers: Workers) -> None:
        for judge in workers.staged([each for each in judges if not each.has_diverged]):
            if judge.prove(workers, self._budget):
                self.judgements[judge] = judge.measured(workers, self.violations)

    def check(self, workers: Workers) -> None:
        for judge, judged in workers.staged([*self.judgements.items()] if self.is_checked else []):
            amended = judged.proposal.spec if judged.proposal else None
            breaks = self._finder.breaks(judged.game, judged.other, amended)
            self.judgements[judge] = replace(judged, breaks=violated(breaks + judged.breaks))

    def weigh(self, workers: Workers) -> None:
        """With no `effort`, nobody is trained for a quick look or beside chosen agents."""
        plan, effort = self._plan, self._effort
        differing = [each for each in self.judgements if each.has_diverged]
        if effort is None and differing:
            is_plain = all(n == RandomAgent() for n in differing[0].deciding().arms[0].setup.agents)
            effort = EFFORT * (is_plain and self.is_checked and plan.games is None)
        trainer = Trainer(workers, effort, self.notices) if effort else None
        for judge in workers.staged(differing):
            judged, search = self.judgements[judge], judge.deciding()
            judged = replace(judged, skilled=trainer.measure(search) if trainer else None)
            if judged.figures.games_parted.value > 0:
                judged = replace(judged, parted_back=search.parted_back(workers))
            self.judgements[judge] = judged


def rank(each: Judgement) -> tuple[object, ...]:
    affected = each.figures.games_affected.value if each.games > each.unfinished else 0
    verdict = ("differs", "open", "unread", "same").index(each.verdict)
    return not each.breaks, -each.weight, -each.effect, -affected, verdict


def ambiguities(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    only: Sequence[str] = (),
    discover: bool = False,
    budget: float | None = None,
    effort: float | None = None,
    **options: Unpack[Options],
) -> Ambiguities:
    """Judges each reading at the fewest players for which it differs. May raise `Interrupted`.

    With `discover`, it adds readings that the spec does not declare. `budget` is the seconds for
    each proof and for each reading's checks. With 0 neither is tried, and the result does not
    depend on the machine's speed. `effort` is that of training the players, or 0 for none.
    """
    plan = Plan(**options)
    configuration = plan.seated(configuration)
    game = spec.game(configuration)
    setup, judging = plan.setup(game), Judging(spec, plan, budget, effort)
    notices = judging.notices
    proposed = (
        _proposed(spec, game.configuration, configuration, only, plan, notices) if discover else []
    )
    named = [n for n in only if all(n != each.alternative.ambiguity.name for each in proposed)]
    found = alternatives(spec, configuration, named, notices) if named or not only else ()
    judges = [Judge(spec, each, plan) for each in found]
    together: list[Pair] = []

    def drop_unsound() -> None:
        for judge in (each for each in proposed if each in judging.judgements):
            breaks = judging.judgements[judge].breaks
            if not judge.has_diverged or any(n.check.kind not in _OF_THE_GAME for n in breaks):
                del judging.judgements[judge]
                why = (
                    "would break a check"
                    if judge.has_diverged
                    else "changed no game that was tried"
                )
                notices.append(f"`{judge.alternative.ambiguity.name}` is left out, since it {why}.")

    with Workers(plan) as workers, workers.interruptible():
        judging.look([*judges, *proposed], workers)
        drop_unsound()
        judging.prove(judges, workers)
        inert = [each.alternative for each in judges if not each.has_diverged]
        together += pairs(spec, inert, [each.alternative for each in judges], workers, notices)
        judging.check(workers)
        drop_unsound()
        judging.weigh(workers)
    drop_unsound()
    return workers.deliver(
        Ambiguities(
            spec=spec,
            game=game,
            agents=tuple(map(str, setup.agents)),
            seed=plan.seed,
            max_moves=plan.max_moves,
            judgements=tuple(sorted(judging.judgements.values(), key=rank)),
            pairs=tuple(together),
            violations=violated(judging.violations),
            checked=judging.is_checked and not workers.interrupted,
            notices=(*notices, *workers.notices, *unread_notices(spec, Arm(game, setup))),
            partial=workers.interrupted,
            peeks=() if workers.interrupted else tuple(peeks(game, setup)),
            tried=len(proposed) if discover else None,
        )
    )


def _proposed(
    spec: Spec,
    seated: Configuration,
    asked: Configuration,
    only: Sequence[str],
    plan: Plan,
    notices: list[str],
) -> list[Judge]:
    from rulespec.doubts.proposals import proposals
    from rulespec.quotes.references import if_readable

    found = proposals(spec, seated, if_readable(spec, notices))
    if only:
        every, own = {each.amendment.name: each for each in found}, declared(spec, asked)
        for name in only:
            if name not in every and name not in own:
                raise unknown("ambiguity", name, Span(f"--only {name}"), [*own, *every])
        chosen = [each for name, each in every.items() if name in only]
    else:
        chosen = [*islice(found, _MOST_DISCOVERED)]
        if rest := [each.amendment.name for each in found]:
            notices.append(f"These were not tried, but `--only` can name them: {', '.join(rest)}.")
    return [
        Judge(each.spec, replace(own, counts=_ends(own.counts)), plan, proposal=each)
        for each in chosen
        for own in alternatives(each.spec, asked, [each.amendment.name], notices)
    ]


def _ends(counts: Sequence[int]) -> list[int]:
    """Many proposals change nothing, and each number of players costs them a build."""
    return sorted({counts[0], counts[-1]})
