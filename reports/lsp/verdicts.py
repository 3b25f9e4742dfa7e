"""Playing cases and running checks in a worker, so that typing never waits for them."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from engines.work import UNLIMITED, Budget
from properties.workers import pool
from rulespec import ir, load
from rulespec.diagnostics import Span
from rulespec.editing.analysis import Sources
from rulespec.syntax.files import Buffers

if TYPE_CHECKING:
    from properties.verdicts import Result

T = TypeVar("T")
_BUDGET_OF_A_CASE = Budget(1)
_NICENESS = 10


class Verdict(NamedTuple):
    """`standing` is a word of `check`'s grid. A violation has a `span`, and may have a `story`."""

    check: ir.Check
    players: int
    standing: str
    detail: str
    span: Span | None = None
    story: str = ""


Tell = Callable[[list[Verdict]], None]


def in_this_loop(hear: Callable[[T], None]) -> Callable[[T], None]:
    """For another thread to call."""
    loop = asyncio.get_running_loop()

    def tell(news: T) -> None:
        loop.call_soon_threadsafe(hear, news)

    return tell


class Run:
    """It starts at once, and its worker ends with this process, however that ends.

    `hear` and `finish` are called in the event loop, and never after `stop`.
    """

    def __init__(
        self,
        work: Callable[[float, Tell], None],
        hear: Tell,
        finish: Callable[[BaseException | None], None],
    ) -> None:
        self._loop, self._stack, self.is_running = asyncio.get_running_loop(), ExitStack(), True
        self._hear, self._finish = hear, finish
        job = pool.Job(work, in_this_loop(self._heard), UNLIMITED)
        (done,) = self._stack.enter_context(pool.concluded([job], 1))
        done.add_done_callback(in_this_loop(self._ended))

    def _heard(self, verdicts: list[Verdict]) -> None:
        if self.is_running:
            self._hear(verdicts)

    def _ended(self, done: Future[bool]) -> None:
        if self.is_running:
            self.stop()
            self._finish(done.exception())

    def stop(self) -> None:
        if self.is_running:
            self.is_running = False
            self._loop.run_in_executor(None, self._stack.close)


def play_cases(sources: Sources, first: str, _deadline: float, tell: Tell) -> None:
    """As they stand in the editor. Nothing is cached, since the cache goes by the saved files."""
    from engines.reference import Reference
    from properties.kernel.exhaustive import case_proof

    _yield_to_the_editor()
    engine = cache(lambda game: Reference(game, audit=False))
    with Buffers(sources.texts).in_use():
        spec = sources.load()
        for heading in sorted(spec.cases(), key=lambda each: each.name != first):
            game, case = spec.case(heading)
            run, proof = case_proof(engine(game), case, _BUDGET_OF_A_CASE)
            verdict = partial(Verdict, ir.Check("case", case.name), game.players)
            if proof:
                tell([verdict(proof.verdict, proof.detail)])
            elif run.failure:
                tell([verdict("violated", run.failure.message, run.failure.span)])
            else:
                detail = f"tried {run.outcomes:,} chance outcomes; saving the file tries more"
                tell([verdict("open", detail)])


def run_checks(root: Path, _deadline: float, tell: Tell) -> None:
    """Of the saved files. Most violations are found long before the proofs are done."""
    from properties.checking.run import check

    _yield_to_the_editor()
    spec = load(root)
    hunted = check(spec, prove=False, budget=0, jobs=1).results
    tell([_verdict(each) for each in hunted if each.verdict == "violated"])
    tell([*map(_verdict, check(spec, jobs=1).results)])


def _verdict(result: Result) -> Verdict:
    from reports.stories.findings import finding_lines
    from reports.stories.words import Words
    from reports.summaries.verdict_grids import standing

    verdict = partial(Verdict, result.check, result.players, standing(result))
    if not result.witness or result.known is not None:
        return verdict(result.known or result.detail)
    finding = result.witness.finding
    story = "\n".join(finding_lines(Words(result.game, bookkeeping=True), finding))
    return verdict(finding.breach.message, finding.breach.span, story)


def _yield_to_the_editor() -> None:
    if hasattr(os, "nice"):
        os.nice(max(0, _NICENESS - os.nice(0)))
