"""Printing a result in the form that was asked for."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from reports import console
from reports.diagnostics import diagnostics_text
from reports.documents import ReplayFolder, json_text
from reports.tables import Table
from rulespec.diagnostics import Diagnostic, Span, error

_DEFAULT_REPLAYS = Path("rulespec-replays")
_INTERRUPTED = 130


class Study(Protocol):
    @property
    def partial(self) -> bool: ...

    @property
    def notices(self) -> Sequence[str]: ...

    @property
    def exit_code(self) -> int: ...


R = TypeVar("R")
S = TypeVar("S", bound=Study)


class Output:
    """JSON holds its replays, so then they are saved only if a folder is named."""

    def __init__(
        self, *, as_json: bool = False, as_csv: bool = False, replays: Path | None = None
    ) -> None:
        if as_json and as_csv:
            raise error("flag", Span("--csv"), "--json is given too", "choose one of the two")
        self.as_json, self.as_csv = as_json, as_csv
        self.folder = ReplayFolder(replays or (None if as_json or as_csv else _DEFAULT_REPLAYS))

    def show(
        self,
        result: R,
        text: Callable[[R], str],
        document: Callable[[R], Mapping[str, object]],
        table: Callable[[R], Table] | None = None,
    ) -> None:
        """Making the text is what saves the replays."""
        is_text = not (self.as_json or self.as_csv)
        words = text(result) if is_text or self.folder.folder else ""
        if self.as_json:
            console.say(json_text(document(result)))
        elif self.as_csv and table:
            console.say(table(result).csv(), encoding="utf-8")
        else:
            console.say(words)
        console.note(self.folder.problems)

    def warn(self, warnings: Sequence[Diagnostic]) -> None:
        if warnings:
            console.warn(diagnostics_text(warnings) + "\n")

    def decline(
        self, reason: R, text: Callable[[R], str], document: Callable[[R], Mapping[str, object]]
    ) -> None:
        """There is no table, and a spreadsheet should not be given the excuse."""
        if self.as_csv:
            console.warn(text(reason))
        else:
            self.show(reason, text, document)

    def conclude(
        self,
        result: S,
        text: Callable[[S], str],
        document: Callable[[S], Mapping[str, object]],
        table: Callable[[S], Table],
    ) -> int:
        """Shows it, and gives the exit code."""
        console.note(result.notices)
        self.show(result, text, document, table)
        if self.as_csv and result.partial:
            console.note(["interrupted, so these results are partial"])
        if self.as_csv and result.exit_code == 1:
            console.note(["something is violated; run again without --csv to see what"])
        return _INTERRUPTED if result.partial else result.exit_code
