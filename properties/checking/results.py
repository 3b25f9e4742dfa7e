"""One configuration's verdicts, as the parent gathers them from the cache and from a worker."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engines.work import Budget
from properties.certificates import cache as certificate_cache
from properties.checking.conclusions import Certified, Conclusion, Conclusions, Task
from properties.checking.verdict_cache import VerdictCache
from properties.verdicts import Result
from properties.workers.hashes import Meaning
from properties.workers.pool import Job, Tell
from properties.workers.threads import Deadline, StoppableThread
from rulespec import ir

_UNREPLAYED = "a play that violates it was found, but the budget ran out while it was replayed"


def _conclude(task: Task, deadline: float, tell: Tell) -> None:
    """Only the worker should wait for Z3 to load."""
    from properties.checking.worker import conclude

    conclude(task, deadline, tell)


class Collector:
    """Each violation is replayed as soon as it is heard of, while the work goes on."""

    def __init__(self, game: ir.Game, task: Task, meaning: Meaning) -> None:
        self.game, self._task, self.cache = game, task, VerdictCache(task, meaning)
        self.missing = tuple(check for check in task.checks if not self.cache.answers(check))
        self._heard = Conclusions()
        self._replays: dict[ir.Check, StoppableThread[Result]] = {}

    def replay_cached(self) -> None:
        for check in self._task.checks:
            if check not in self.missing:
                self._replay(check, self.cache.held.checks[check])

    def job(self, budget: Budget) -> Job:
        kept = certificate_cache.load(self.game) if self._task.proves else None
        task = replace(self._task, checks=self.missing, certificates=kept)
        return Job(partial(_conclude, task), self._hear, budget)

    def _hear(self, news: Conclusions | Certified) -> None:
        if isinstance(news, Certified):
            certificate_cache.save(self.game, news.certificates)
            return
        self._heard = replace(news, checks=self._heard.checks | news.checks)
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
