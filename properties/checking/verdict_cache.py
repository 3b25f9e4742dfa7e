"""Conclusions on disk, found by the content of the game and of rulespec itself."""

from dataclasses import replace

from engines.cache import Cached
from properties.checking.conclusions import Conclusions, Task
from properties.workers.hashes import Meaning
from rulespec import ir

# The packages whose source a verdict rests on.
PACKAGES = ("rulespec", "engines", "properties")


class VerdictCache:
    """What is known of one configuration. An unsettled verdict serves only the same request."""

    def __init__(self, task: Task, meaning: Meaning) -> None:
        self._cached = Cached[bytes]("verdicts", (task.content, task.seed, task.proves), PACKAGES)
        self._meaning, self._request = meaning, (task.budget, task.checks)
        self.held, self._requests = Conclusions(), dict[ir.Check, object]()
        if data := self._cached.load():
            held, requests, lines = meaning.loads(data)
            # A misfit is a sentence, which names a line.
            if not held.misfits or lines == meaning.lines:
                self.held, self._requests = held, requests

    def answers(self, check: ir.Check) -> bool:
        held = self.held.checks.get(check)
        return held is not None and (held.is_settled or self._requests[check] == self._request)

    def add(self, new: Conclusions, *, is_cut: bool) -> None:
        """The `notices` are about this machine today, and so are not kept.

        Nor does what a cut left unsettled answer any request: with the game compiled, the same
        budget may go further.
        """
        self._requests |= dict.fromkeys(new.checks, None if is_cut else self._request)
        self.held += new
        kept = replace(self.held, notices=()), self._requests, self._meaning.lines
        self._cached.save(self._meaning.dumps(kept))
