"""Cases as checks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from time import monotonic
from typing import NamedTuple

from engines.chance import Stream
from engines.play import replays
from engines.reference import Reference
from engines.work import Budget
from properties.cases import CaseRun, run_case
from properties.checking.conclusions import UNTRIED
from properties.checking.configurations import is_described
from properties.checking.source_cache import ProvedCase, SourceCache
from properties.kernel.exhaustive import case_proof
from properties.kernel.proofs import Proof
from properties.verdicts import Finding, Method, Result, Uncompiled, Witness
from properties.workers.hashes import content_hash
from properties.workers.threads import Deadline, StoppableThread
from rulespec import Configuration, InputError, ir, patches
from rulespec.spec import Heading

_SAMPLED_RUNS = 200
_SECONDS_A_CASE = 10.0
# Nearly every case needs less. The others wait until all have had this long, and share the rest.
_FIRST_TRY_SECONDS = 0.25
# Of a case's time, this much is for trying every outcome, and the rest for sampling them.
_EXHAUSTIVE_SHARE = 0.85


class _Waiting(NamedTuple):
    """A case that is still to decide. `game` is its own, once that has been compiled."""

    check: ir.Check
    heading: Heading
    configuration: Configuration
    key: str
    game: ir.Game | None = None


class Cases:
    """A case that holds is kept in the cache. Any other is run every time."""

    def __init__(
        self, sources: SourceCache, deadline: Deadline, budget: Budget, *, seed: int
    ) -> None:
        self._spec, self._proved, self._meaning = sources.spec, sources.cases, sources.meaning
        self._deadline, self._seed = deadline, seed
        self._budget = budget._replace(seconds=max(1, min(budget.seconds, _SECONDS_A_CASE)))
        self._site_key = cache(sources.site_key)
        self._engine = cache(lambda game: Reference(game, audit=False))
        self._reached: set[str] = set()

    def has_reached(self, site: ir.Site) -> bool:
        return self._site_key(site) in self._reached

    def results(
        self,
        rule_sets: Sequence[Configuration],
        is_wanted: Callable[[ir.Check], bool],
        named: tuple[str, ...],
    ) -> list[Result]:
        """A case for another number of players is passed over, unless it is `named`."""
        found = [each for rules in rule_sets for each in self._listed(rules, is_wanted, named)]
        for is_last in (False, True):
            waiting = [(n, e) for n, e in enumerate(found) if isinstance(e, _Waiting)]
            for done, (position, case) in enumerate(waiting):
                if left := self._deadline.seconds_left:
                    brief = min(_FIRST_TRY_SECONDS / left, 0.5)
                    share = 1 / (len(waiting) - done) if is_last else brief
                    found[position] = self._attempt(case, share, is_last=is_last)
        return [self._late(each) if isinstance(each, _Waiting) else each for each in found]

    def _listed(
        self,
        configuration: Configuration,
        is_wanted: Callable[[ir.Check], bool],
        named: tuple[str, ...],
    ) -> Iterator[Result | _Waiting]:
        spec = self._spec
        # A variant may come from a file that is no part of the spec.
        variants = patches.apply(spec.declarations, configuration).variants
        rules = content_hash((configuration, variants), self._meaning.place)
        for heading in spec.cases(configuration):
            check, own = ir.Check("case", heading.name), heading.context.players
            fits = None in (own, configuration.players) or own == configuration.players
            if not (is_wanted(check) and (fits or str(check) in named)):
                continue
            if held := self._proved.get(key := f"{check} {rules}"):
                self._reached.update(held.reached)
                played = replace(configuration.overlaid(heading.context), players=held.players)
                yield Result(check, Uncompiled(spec, played), *held.verdict)
            else:
                yield _Waiting(check, heading, configuration, key)

    def _late(self, case: _Waiting) -> Result:
        game = case.game or self._spec.game(case.configuration)
        detail = "the budget ran out while it was played" if case.game else UNTRIED
        return Result(case.check, game, "open", detail=detail, ran_out=True)

    def _attempt(self, waiting: _Waiting, share: float, *, is_last: bool) -> Result | _Waiting:
        spec, (check, heading, configuration, key, _) = self._spec, waiting
        own_game, _ = spec.case(heading)
        try:
            game, case = spec.case(heading, configuration)
        except InputError as problem:
            detail = f"it cannot be played under these rules: {problem.diagnostics[0].cause}"
            return Result(check, spec.game(configuration), "open", detail=detail, changed=True)
        deadline, trying = self._deadline.share(share), self._budget
        if is_last and trying.is_timed:
            trying = trying.until(monotonic() + deadline.seconds_left * _EXHAUSTIVE_SHARE)
        thread = StoppableThread(partial(self._play, game, case, trying))
        if not (played := thread.result(deadline)):
            return waiting._replace(game=game)
        run, proof, method, witness = played
        visits = {site for step in run.steps for site in step.visits}
        self._reached.update(reached := sorted(self._site_key(game.sites[n]) for n in visits))
        if proof:
            verdict = proof.verdict, proof.method, proof.detail
            self._proved[key] = ProvedCase(game.players, reached, verdict)
            return Result(check, game, *verdict)
        if not run.failure:
            detail = f"tried {run.outcomes:,} chance outcomes; fix some of them by `with chance`"
            return Result(check, game, "open", detail=detail)
        is_own = game.players == own_game.players and is_described(spec, game, heading.context)
        detail = "" if witness else run.failure.message
        return Result(check, game, "violated", method, detail, changed=not is_own, witness=witness)

    def _play(
        self, game: ir.Game, case: ir.Case, budget: Budget
    ) -> tuple[CaseRun, Proof | None, Method, Witness | None]:
        method: Method = "exhaustive"
        run, proof = case_proof(self._engine(game), case, budget)
        if not (proof or run.failure):
            run, method = self._sample(game, case, run), "simulation"
        if not (run.failure and run.steps):
            return run, proof, method, None
        check = run.failure.check
        saved = replays.record(self._spec, game, run.steps, check=check, case=case.name)
        replays.replay(saved, spec=self._spec)
        return run, None, method, Witness(Finding(run.steps, run.failure), saved)

    def _sample(self, game: ir.Game, case: ir.Case, whole: CaseRun) -> CaseRun:
        for number in range(_SAMPLED_RUNS):
            chance = Stream(self._seed, number).chance
            run = run_case(self._engine(game), case, self._budget, sample=chance)
            if run.failure or not run.steps:
                break
        return replace(run, outcomes=whole.outcomes + run.outcomes)
