"""One configuration's verdicts, as the parent gathers them from the cache and from a worker."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from engines.work import Budget
from properties.checking import conclusions
from properties.checking.conclusions import Conclusions, Task
from properties.checking.verdict_cache import Shelf
from properties.verdicts import Result
from properties.workers.pool import Job, Tell
from properties.workers.threads import Deadline, Errand
from rulespec import ir

_UNREPLAYED = "a play that violates it was found, but the budget ran out while it was replayed"


def _conclude(task: Task, deadline: float, tell: Tell) -> None:
    """Only the worker should wait for Z3 to load."""
    from properties.checking.worker import conclude

    conclude(task, deadline, tell)


class Docket:
    """Each violation is replayed as soon as it is heard of, while the work goes on."""

    def __init__(self, game: ir.Game, task: Task) -> None:
        self.game, self._task, self.shelf = game, task, Shelf(task)
        self.missing = tuple(check for check in task.checks if not self.shelf.answers(check))
        self._heard: Conclusions = {"checks": {}, "reached": [], "misfits": [], "notices": []}
        self._replays: dict[str, Errand[Result]] = {}

    def replay_cached(self) -> None:
        for check in self._task.checks:
            if check not in self.missing:
                self._replay(check, self.shelf.held["checks"][check])

    def job(self, budget: Budget) -> Job:
        task = replace(self._task, checks=self.missing)
        return Job(partial(_conclude, task), self._hear, budget)

    def _hear(self, news: Conclusions) -> None:
        self._heard = news | {"checks": self._heard["checks"] | news["checks"]}
        for check, entry in news["checks"].items():
            self._replay(check, entry)

    def _replay(self, check: str, entry: dict[str, Any]) -> None:
        if earlier := self._replays.pop(check, None):
            earlier.stop()
        if entry["witness"]:
            self._replays[check] = Errand(partial(self._result, check, entry))

    def _result(self, check: str, entry: dict[str, Any]) -> Result:
        return conclusions.result(self._task.spec, self.game, check, entry)

    def _untried(self, check: str) -> dict[str, Any]:
        reasons = (known.reason for known in self.game.knowns if known.check == check)
        return conclusions.untried(next(reasons, None))

    def shelve(self, *, is_cut: bool) -> None:
        """What an earlier run decided outlasts a cut that came too soon to decide it again."""
        entries = {check: self._untried(check) for check in self.missing} | self._heard["checks"]
        for check in self.missing if is_cut else ():
            earlier = self.shelf.held["checks"].get(check)
            if earlier and earlier["verdict"] != "open" and entries[check]["verdict"] == "open":
                entries[check] = earlier
                self._replay(check, earlier)
        self.shelf.add(self._heard | {"checks": entries}, is_cut=is_cut)

    def results(self, deadline: Deadline) -> Iterator[Result]:
        for check in self._task.checks:
            if check not in self._replays:
                yield self._result(check, self.shelf.held["checks"][check])
            elif replayed := self._replays[check].result(deadline):
                yield replayed
            else:
                yield self._result(check, self._untried(check) | {"detail": _UNREPLAYED})

    @property
    def caveats(self) -> list[str]:
        entries = self.shelf.held["checks"]
        return [caveat for check in self._task.checks for caveat in entries[check]["caveats"]]

    def close(self) -> None:
        for errand in self._replays.values():
            errand.stop()
