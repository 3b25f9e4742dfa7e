"""One configuration's verdicts, as the parent gathers them from the cache and from a worker."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from threading import Lock

from engines.work import Budget
from properties.certificates import cache as certificate_cache
from properties.certificates.cache import Kept
from properties.certificates.folders import Folder
from properties.checking.conclusions import APART, Certified, Conclusion, Conclusions, Task
from properties.checking.verdict_cache import VerdictCache
from properties.verdicts import Result
from properties.workers.hashes import Meaning
from properties.workers.parcels import Parcel
from properties.workers.pool import Job, Tell
from properties.workers.threads import Deadline, StoppableThread
from rulespec import ir

_UNREPLAYED = "a play that violates it was found, but the budget ran out while it was replayed"
# A smaller game is decided in about the time that a second worker takes to start.
_FEWEST_SITES_TO_SPLIT = 40


def _conclude(task: Task, deadline: float, tell: Tell) -> None:
    """Only the worker should wait for Z3 to load."""
    from properties.checking.worker import conclude

    conclude(task, deadline, tell)


class Collector:
    """Each violation is replayed as soon as it is heard of, while the work goes on."""

    def __init__(self, game: ir.Game, task: Task, meaning: Meaning, folder: Folder | None) -> None:
        self.game, self._task, self.cache = game, task, VerdictCache(task, meaning)
        self.missing = tuple(check for check in task.checks if not self._is_answered(check))
        self._folder = folder
        self._heard, self._lock = Conclusions(), Lock()
        self._certificates: dict[int, Kept] = {}
        self._replays: dict[ir.Check, StoppableThread[Result]] = {}

    def _is_answered(self, check: ir.Check) -> bool:
        """A proof is made again to be exported, since only its verdict is kept."""
        if not self.cache.answers(check):
            return False
        held = self.cache.held.checks[check]
        return not (self._task.exports and held.is_settled and (held.known or not held.witness))

    def replay_cached(self) -> None:
        for check in self._task.checks:
            if check not in self.missing:
                self._replay(check, self.cache.held.checks[check])

    def jobs(self, budget: Budget, *, may_split: bool, is_remote: bool) -> list[Job]:
        task, parts = self._task, [self.missing]
        if may_split and task.proves and len(self.game.sites) >= _FEWEST_SITES_TO_SPLIT:
            parts = [
                tuple(c for c in self.missing if (c.kind in APART) == is_so) for is_so in (1, 0)
            ]
        kept = certificate_cache.load(self.game) if task.proves else None
        task = replace(task, certificates=kept, is_whole=self.missing == self.game.checks)
        if kept and not task.is_whole:
            self._certificates[-1] = kept
        if is_remote:
            task = replace(task, spec=Parcel(task.spec, self.game))
        return [
            Job(
                partial(_conclude, replace(task, checks=checks)),
                partial(self._hear, number),
                budget,
            )
            for number, checks in enumerate(filter(None, parts))
        ]

    def _hear(self, part: int, news: Conclusions | Certified) -> None:
        with self._lock:
            if isinstance(news, Certified):
                self._certificates[part] = news.certificates
                if self._folder and news.exported:
                    self._folder.add(self.game.configuration, news.exported)
                return
            self._heard += news
            for check, conclusion in news.checks.items():
                self._replay(check, conclusion)

    def _replay(self, check: ir.Check, conclusion: Conclusion) -> None:
        if earlier := self._replays.pop(check, None):
            earlier.stop()
        if conclusion.witness:
            self._replays[check] = StoppableThread(partial(self._result, check, conclusion))

    def _result(self, check: ir.Check, conclusion: Conclusion) -> Result:
        return conclusion.result(self._task.spec, self.game, check)

    def _untried(self, check: ir.Check) -> Conclusion:
        reasons = (known.reason for known in self.game.knowns if known.check == check)
        return Conclusion(known=next(reasons, None))

    def store(self, *, is_cut: bool) -> None:
        """What an earlier run decided outlasts a cut that came too soon to decide it again."""
        checks = {check: self._untried(check) for check in self.missing} | self._heard.checks
        for check in self.missing if is_cut else ():
            earlier = self.cache.held.checks.get(check)
            if earlier and earlier.verdict != "open" and checks[check].verdict == "open":
                checks[check] = earlier
                self._replay(check, earlier)
        self.cache.add(replace(self._heard, checks=checks), is_cut=is_cut)
        if max(self._certificates, default=-1) >= 0:
            certificate_cache.save(
                self.game, [each for _, each in sorted(self._certificates.items())]
            )

    def results(self, deadline: Deadline) -> Iterator[Result]:
        for check in self._task.checks:
            if check not in self._replays:
                yield self._result(check, self.cache.held.checks[check])
            elif replayed := self._replays[check].result(deadline):
                yield replayed
            else:
                yield self._result(check, replace(self._untried(check), detail=_UNREPLAYED))

    @property
    def notices(self) -> list[str]:
        held = self.cache.held
        caveats = (caveat for check in self._task.checks for caveat in held.checks[check].caveats)
        return [*held.misfits, *held.notices, *caveats]

    def close(self) -> None:
        for thread in self._replays.values():
            thread.stop()
