"""Making each slip in turn, and seeing what notices it: cases, then hunts, then a close look."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any

from engines.native.slips import Leads
from engines.play import replays
from engines.work import UNLIMITED, Budget
from properties.auditing import waves
from properties.auditing.cases import cases_of
from properties.auditing.memory import Memory
from properties.auditing.verdicts import Audit, Audited, Judgement
from properties.checking.configurations import at_each_count
from properties.surveys import survey_within
from properties.workers.clusters import Cluster
from rulespec import Configuration, Spec
from rulespec.diagnostics import Span, error, unknown
from rulespec.slips.generator import slips_of
from rulespec.slips.slip import KINDS, Slip
from rulespec.slips.switches import Switched
from rulespec.spec import BASE
from rulespec.syntax.tokens import string_literal

# Of the time that is left, so much is for the cases, and then for the hunts.
_SHARES = 0.4, 0.5
_LINES = re.compile(r"(?:(?P<file>.+):)?(?P<first>\d+)(?:(?:-|\.\.)(?P<last>\d+))?")


def audit(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    only: str | Iterable[str] = (),
    budget: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    scheduler: str | None = None,
) -> Audit:
    """Judges every slip at every player count, unless `configuration` names one.

    `only` holds kinds of slip, and places: names of rules and other declarations, files, lines and
    ranges such as `game.rules:10-20`. `budget` is the seconds allowed for all; without it, work is
    counted and not timed. `scheduler` is the address of a Dask cluster to work on.
    """
    deadline = monotonic() + (inf if budget is None else budget)
    games = at_each_count(spec, configuration)
    slips = _chosen(
        spec, slips_of(spec, configuration), [only] if isinstance(only, str) else [*only]
    )
    # Whoever narrows the audit is after those slips, and not the facts.
    surveyed = survey_within(spec, configuration, 0 if only else budget, jobs=jobs, seed=seed)
    with ExitStack() as stack:
        cluster = None if scheduler is None else stack.enter_context(closing(Cluster(scheduler)))
        if cluster:
            # That reads every file that a worker may need.
            spec.validate()
        workers = waves.Waves(spec, configuration, jobs, cluster)
        run = _Run(spec, configuration, slips, seed, workers, deadline, progress)
        stack.callback(run.memory.save)
        run.try_cases()
        run.hunt()
        run.examine()
    found = [(slip, run.judged.get(slip.name, Judgement("open", ran_out=True))) for slip in slips]
    judged = [(slip, _placed(spec, configuration, slip, each)) for slip, each in found if each]
    failing = tuple(sorted(run.memory.checks.failing, key=str))
    notices = tuple(dict.fromkeys((*surveyed.notices, *run.notices)))
    audited = tuple(_with_drafts(spec, judged))
    return Audit(spec, configuration, tuple(games), audited, failing, notices, survey=surveyed)


class _Run:
    def __init__(
        self,
        spec: Spec,
        configuration: Configuration,
        slips: Sequence[Slip],
        seed: int,
        workers: waves.Waves,
        deadline: float,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._spec, self._configuration, self._seed = spec, configuration, seed
        self._slips, self._workers, self._deadline, self._progress = (
            slips,
            workers,
            deadline,
            progress,
        )
        self._counts = [each.players for each in at_each_count(spec, configuration)]
        self._leads: dict[str, dict[int, Leads]] = defaultdict(dict)
        self.memory = Memory(spec, configuration, seed)
        self.notices: list[str] = []
        self.judged: dict[str, Judgement | None] = {}
        self._find_dead()

    def _find_dead(self) -> None:
        """Such as one in a test that a reading makes constant."""
        known = self.memory.checks.judged
        self.judged |= {name: None for name, each in known.items() if not each}
        dead = [n for n in self._left if n.is_switchable and n.name not in known]
        dead = [each for each in dead if not self.memory.caught(each.name)]
        for players in self._counts:
            if dead:
                switched = Switched(self._spec, replace(self._configuration, players=players), dead)
                live = switched.live
                dead = [each for each in switched.slips if each not in live]
        for each in dead:
            self._settle(each.name, None)

    @property
    def _left(self) -> list[Slip]:
        return [each for each in self._slips if each.name not in self.judged]

    def _budget(self, share: float) -> Budget:
        if self._deadline == inf:
            return UNLIMITED
        return Budget(share * (self._deadline - monotonic()), is_timed=True)

    def _settle(self, name: str, judgement: Judgement | None, *, keep: bool = True) -> None:
        self.judged[name] = judgement
        if keep:
            self.memory.checks.judged[name] = judgement
        if self._progress:
            self._progress(min(len(self.judged), len(self._slips)), len(self._slips))

    def try_cases(self) -> None:
        memory, names = self.memory, [n.name for n in cases_of(self._spec, self._configuration)]
        for slip in self._left:
            if found := memory.caught(slip.name):
                self._settle(slip.name, found, keep=False)
        untried = {n: cases for n in self._left if (cases := memory.untried(n.name, names))}

        def hear(name: Any, found: Judgement | None) -> None:
            memory.note_cases(name, names, found)
            if found:
                self._settle(name, found, keep=False)

        work = partial(waves.try_cases, self._seed)
        hands = waves.dealt(untried, self._workers.at_once, 100)
        self._workers.run([(work, each) for each in hands], hear, self._budget(_SHARES[0]))
        for slip in self._left:
            if slip.name in memory.checks.judged:
                self._settle(slip.name, memory.checks.judged[slip.name])

    def hunt(self) -> None:
        """The fewest players first, since what is caught there need not be hunted again."""
        first, *others = self._counts
        for counts in ([first], others):
            slips = dict.fromkeys(each for each in self._left if each.is_switchable)
            if not (self._left and counts):
                return
            parts = [(partial(waves.hunt, each, self._seed), slips) for each in counts]
            caught: dict[str, dict[int, Judgement]] = defaultdict(dict)
            share = _SHARES[1] if counts == others or not others else _SHARES[1] / 2
            self._workers.run(parts, partial(self._hear_of_hunt, caught), self._budget(share))
            for name, found in caught.items():
                self._settle(name, found[min(found)], keep=not self._workers.was_cut)

    def _hear_of_hunt(
        self, caught: dict[str, dict[int, Judgement]], name: str | None, news: Any
    ) -> None:
        if name is None:
            self.memory.checks.failing |= news[0]
            self.notices += news[1]
            return
        players, hunted = news
        self._leads[name][players] = hunted.leads
        if hunted.judgement:
            caught[name][players] = hunted.judgement

    def examine(self) -> None:
        """A slip is not called missed if the budget has cut short the cases or the hunts."""
        is_whole = not self._workers.was_cut

        def hear(name: Any, found: Judgement | None) -> None:
            if is_whole or not found or found.verdict != "missed":
                self._settle(name, found, keep=is_whole)

        work = partial(waves.examine, self.memory.checks.failing, self._seed)
        hands = waves.dealt({n: self._leads[n.name] for n in self._left}, self._workers.at_once, 4)
        self._workers.run([(work, each) for each in hands], hear, self._budget(1))


def _chosen(spec: Spec, slips: list[Slip], only: Sequence[str]) -> list[Slip]:
    """Of any of the kinds that are named, in any of the places."""

    def is_in(file: str | None, slip: Slip) -> bool:
        own, parts = Path(slip.span.file), Path(file or spec.path).parts
        return own.parts[-len(parts) :] == parts or own.resolve() == Path(*parts).resolve()

    def names(slip: Slip) -> list[str]:
        return [slip.owner.name, slip.within, *filter(None, [slip.phase])]

    def stands_at(place: str, slip: Slip) -> bool:
        if lines := _LINES.fullmatch(place):
            first, last = int(lines["first"]), int(lines["last"] or lines["first"])
            return first <= slip.span.line <= last and is_in(lines["file"], slip)
        return place in names(slip) or (bool(place) and is_in(place, slip))

    kinds, places = [n for n in only if n in KINDS], [n for n in only if n not in KINDS]
    for place in places:
        if not any(stands_at(place, each) for each in slips):
            span = Span(f"--only {place}")
            if _LINES.fullmatch(place):
                raise error("flag", span, "no slip can be made there", "name a line of a rule")
            known = [*KINDS, *dict.fromkeys(each.owner.name for each in slips)]
            raise unknown("kind of slip, rule or file", place, span, known)
    kept = (each for each in slips if not kinds or each.kind in kinds)
    return [n for n in kept if not places or any(stands_at(place, n) for place in places)]


def _placed(spec: Spec, configuration: Configuration, slip: Slip, found: Judgement) -> Judgement:
    """Its replay is told which slip it has, and where the spec is on this machine."""
    if not (saved := found.replay):
        return found
    here = replays.record(spec, spec.game(configuration), ())
    saved = saved | {
        "game": here["game"],
        "with": here["with"] + saved["with"][len(here["with"]) :],
    }
    if found.verdict == "missed":
        ours, theirs = saved["plays"]
        return found._replace(replay=saved | {"plays": [ours, theirs | {"slip": slip.name}]})
    return found._replace(replay=saved | {"slip": slip.name})


def _with_drafts(spec: Spec, judged: Sequence[tuple[Slip, Judgement]]) -> Iterator[Audited]:
    """Slips that have the same draft share one case."""
    taken, cases = {each.name for each in spec.cases()}, dict[str, str]()
    for slip, found in judged:
        if found.draft and found.draft not in cases:
            stem = slip.owner.name.replace(".", "_") or slip.owner.keyword
            names = (f"{stem}_{number}" for number in range(1, len(taken) + 2))
            taken.add(name := next(each for each in names if each not in taken))
            question = f"Is `{slip.before}` right?" if slip.before else f"Is `{slip.after}` wrong?"
            cases[found.draft] = (
                f'case {name} {string_literal(question)}:\n    answer ""\n{found.draft}'
            )
        yield Audited(slip, found, cases.get(found.draft or ""))
