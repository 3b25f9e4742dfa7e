"""One spec that is being edited: its analysis, which each keystroke starts again, and its runs."""

import asyncio
import gc
import traceback
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reports.lsp import diagnostics, verdicts
from reports.lsp.documents import Documents
from reports.lsp.marks import Results
from rulespec.diagnostics import Diagnostic, InputError, Span
from rulespec.editing.analysis import Findings, Problem, Sources, analyse
from rulespec.editing.drafts import Superseded
from rulespec.editing.names import Names
from rulespec.syntax.files import Buffers

if TYPE_CHECKING:
    from rulespec import CrossReference

# A worker takes a second to start, which is wasted if typing goes on.
_PAUSE_SECONDS = 0.3
_PAIRING_SECONDS = 2


class Project:
    """`changed` is called whenever there may be something new to show."""

    def __init__(self, root: Path, documents: Documents, changed: Callable[[], None]) -> None:
        self.root, self._documents, self._changed = root, documents, changed
        self.findings = Findings(Sources(root, {}))
        # The newest that there are, which may be of an earlier text.
        self.names: Names | None = None
        self.files = frozenset([root])
        self.cases, self.checks, self.progress = Results(), Results(), ""
        self._earlier: dict[Hashable, tuple[Problem, ...]] = {}
        self._stamps: dict[Path, int | None] = {}
        self._edited: tuple[Path, int] | None = None
        self._thread = ThreadPoolExecutor(1)
        self._news = asyncio.Event()
        self._books: asyncio.Future[CrossReference | None] | None = None
        self._playing: verdicts.Run | None = None
        self._checking: verdicts.Run | None = None
        self._wants_check = self.is_closed = False

    def analyse(self, variant_files: tuple[Path, ...], edited: tuple[Path, int] | None) -> None:
        sources = Sources(self.root, self._documents.texts, variant_files)
        self._earlier |= self.findings.problems
        self.findings, self._books, self._edited = Findings(sources), None, edited
        self._thread.submit(self._analyse, sources, verdicts.in_this_loop(self._hear))

    def outdate(self) -> None:
        """What the verdicts are about has changed."""
        self.cases.is_current = self.checks.is_current = False
        if self._playing:
            self._playing.stop()

    def check(self) -> None:
        """Once the analysis has found no mistake. It cancels the check before."""
        if self._checking:
            self._checking.stop()
        self._wants_check, self.progress = True, "checking…"
        if self.findings.is_complete:
            self._start_check()
        self._changed()

    def changed_on_disk(self) -> list[Path]:
        """Not every editor says so when a spreadsheet saves a table."""
        closed = self._stamps.keys() - self._documents.open.keys()
        return [each for each in closed if _stamp(each) != self._stamps[each]]

    def close(self) -> None:
        self.is_closed = True
        self._news.set()
        self._thread.shutdown(wait=False)
        for run in filter(None, (self._playing, self._checking)):
            run.stop()

    async def known(self, *, whole: bool = False) -> Findings:
        """Waits for the names of the latest text: the first of them, or with `whole`, all."""
        while not (
            self.findings.is_complete or self.is_closed or (self.findings.names and not whole)
        ):
            await self._news.wait()
        return self.findings

    async def books(self) -> "CrossReference | None":
        """Read when a hover asks. It does not wait long for two languages to be paired."""
        if not self._books:
            self._books = asyncio.ensure_future(asyncio.to_thread(_books, self.findings))
        is_paired = self.findings.spec and self.findings.spec.rulebooks[1:]
        books = self._books
        await asyncio.wait([books], timeout=_PAIRING_SECONDS if is_paired else None)
        return books.result() if books.done() else None

    def problems(self) -> Iterator[Problem]:
        """Until a part has been looked at again, what it held stays, so that nothing flickers."""
        parts = dict(self.findings.problems)
        for part in (each for each in self._earlier if each not in parts):
            parts[part] = tuple(
                Problem(replace(found, span=span), under)
                for found, under in self._earlier[part]
                if (span := diagnostics.moved(found.span, self._documents))
            )
        yield from replace(self.findings, problems=parts).all_problems
        if self.names:
            runs = [self.cases, self.checks]
            yield from diagnostics.violations(self.names.declarations, runs, self._documents)

    def _analyse(self, sources: Sources, tell: Callable[[Findings], object]) -> None:
        def is_superseded() -> bool:
            return self.findings.sources is not sources or self.is_closed

        try:
            if not is_superseded():
                analyse(sources, self._edited, tell, is_superseded)
        except Superseded:
            pass
        except Exception as problem:
            traceback.print_exc()
            cause = f"rulespec has a bug, and cannot read this spec: {problem!r}"
            bug = Diagnostic("bug", Span(str(self.root), 1, 1), cause, "please report it")
            tell(Findings(sources, {"bug": (Problem(bug),)}, files=self.files, is_complete=True))

    def _hear(self, findings: Findings) -> None:
        if findings.sources is not self.findings.sources or self.is_closed:
            return
        before, self.findings, self.names = self.findings, findings, findings.names or self.names
        self.files = findings.files | (
            frozenset([self.root]) if findings.is_complete else self.files
        )
        new = findings.problems.items()
        is_news = any(n != before.problems.get(p, self._earlier.get(p, ())) for p, n in new)
        if findings.is_complete:
            self._earlier, self._stamps = {}, {each: _stamp(each) for each in self.files}
            self._start_check()
            asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._rest, findings)
        if is_news or findings.is_complete or findings.names is not before.names:
            self._news.set()
            self._news = asyncio.Event()
            self._changed()

    def _rest(self, findings: Findings) -> None:
        if findings is not self.findings or self.is_closed:
            return
        spec, (path, line) = findings.spec, self._edited or (self.root, 0)
        cases = [each for each in spec.declarations if each.keyword == "case"] if spec else []
        is_played = self._playing and self.cases.is_current
        if cases and not findings.errors and not is_played:
            above = [n.name for n in cases if n.span.file == str(path) and n.span.line <= line]
            work = partial(verdicts.play_cases, findings.sources, "".join(above[-1:]))
            fresh = Results()
            if self._playing:
                self._playing.stop()
            self._playing = verdicts.Run(work, partial(self._played, fresh), self._finish_cases)
        # The server keeps the collector from sweeping everything while somebody types.
        gc.collect()

    def _played(self, fresh: Results, heard: list[verdicts.Verdict]) -> None:
        fresh.add(heard)
        self.cases = fresh
        self._changed()

    def _finish_cases(self, problem: BaseException | None) -> None:
        if problem and not isinstance(problem, InputError):
            traceback.print_exception(problem)

    def _start_check(self) -> None:
        if not self._wants_check:
            return
        self._wants_check = False
        held = (each for path, each in self._documents.open.items() if path in self.files)
        if self.findings.errors:
            self.progress = ""
        elif unsaved := next((each for each in held if not each.is_saved), None):
            self.progress = f"save {unsaved.path.name} to check"
        else:
            self.checks = self.checks if self.checks.is_current else Results()
            work = partial(verdicts.run_checks, self.root)
            self._checking = verdicts.Run(work, self._checked, self._finish_checks)

    def _checked(self, heard: list[verdicts.Verdict]) -> None:
        self.checks.add(heard)
        self._changed()

    def _finish_checks(self, problem: BaseException | None) -> None:
        self.progress = ""
        if isinstance(problem, InputError):
            self.progress = f"not checked: {problem.diagnostics[0].cause}"
        elif problem:
            traceback.print_exception(problem)
            self.progress = "not checked: rulespec has a bug, which its log shows"
        self._changed()


def _stamp(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


def _books(findings: Findings) -> "CrossReference | None":
    if findings.spec and findings.spec.rulebooks:
        from rulespec import cross_reference

        with Buffers(findings.sources.texts).in_use(), suppress(InputError):
            return cross_reference(findings.spec)
    return None
