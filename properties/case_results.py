"""Cases as checks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from engines import replays
from engines.randomness import CHANCE_STREAM, Stream
from engines.reference import Reference
from properties.cases import CaseRun, run_case
from properties.configurations import is_described
from properties.verdicts import Finding, Method, Result, Witness
from rulespec import Configuration, InputError, Spec, ir
from rulespec.spec import Heading

_SAMPLED_RUNS = 200


class Cases:
    """`reached` gathers the sites that the cases' plays visit."""

    def __init__(self, spec: Spec, *, seconds: float, seed: int) -> None:
        self._spec, self._seconds, self._seed = spec, seconds, seed
        self._engine = cache(lambda game: Reference(game, audit=False))
        self.reached: set[ir.Site] = set()

    def results(
        self, configuration: Configuration, is_wanted: Callable[[str], bool], named: tuple[str, ...]
    ) -> Iterator[Result]:
        """A case for another number of players is passed over, unless it is `named`."""
        for heading in self._spec.cases(configuration):
            check, own = f"case:{heading.name}", heading.context.players
            fits = None in (own, configuration.players) or own == configuration.players
            if is_wanted(check) and (fits or check in named):
                yield self._result(check, heading, configuration)

    def _result(self, check: str, heading: Heading, configuration: Configuration) -> Result:
        spec = self._spec
        own_game, _ = spec.case(heading)
        try:
            game, case = spec.case(heading, configuration)
        except InputError as problem:
            detail = f"it cannot be played under these rules: {problem.diagnostics[0].cause}"
            return Result(check, spec.game(configuration), "open", detail=detail, changed=True)
        run, method = self._run(game, case)
        self.reached.update(game.sites[site] for step in run.steps for site in step.visits)
        if run.complete:
            detail = "under every chance outcome"
            return Result(check, game, "proved", method, detail)
        if not run.failure:
            detail = f"tried {run.outcomes:,} chance outcomes; fix some of them by `with chance`"
            return Result(check, game, "open", detail=detail)
        saved = replays.record(spec, game, run.steps, check=check, case=heading.name)
        witness = Witness(Finding(run.steps, run.failure), saved) if run.steps else None
        if witness:
            replays.replay(saved, spec=spec)
        is_own = game.players == own_game.players and is_described(spec, game, heading.context)
        detail = "" if witness else run.failure.message
        return Result(check, game, "violated", method, detail, changed=not is_own, witness=witness)

    def _run(self, game: ir.Game, case: ir.Case) -> tuple[CaseRun, Method]:
        engine = self._engine(game)
        whole = run_case(engine, case, seconds=self._seconds)
        if whole.complete or whole.failure:
            return whole, "exhaustive"
        for number in range(_SAMPLED_RUNS):
            chance = Stream(self._seed, number, CHANCE_STREAM).chance
            run = run_case(engine, case, seconds=self._seconds, sample=chance)
            if run.failure or not run.steps:
                break
        return replace(run, outcomes=whole.outcomes + run.outcomes), "simulation"
