"""Printing a result in the form that was asked for."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from reports.output import console
from reports.output.diagnostics import diagnostics_text
from reports.output.documents import ReplayFolder, json_text, save
from reports.output.tables import Table
from rulespec.diagnostics import Diagnostic, Span, error

_DEFAULT_REPLAYS = Path("rulespec-replays")
R = TypeVar("R")


def require_csv_name(flag: str, path: Path | None) -> None:
    if path and path.suffix.lower() != ".csv":
        hint = f"did you mean `{path.stem}.csv`?"
        raise error("flag", Span(f"{flag} {path}"), "this is no CSV file's name", hint)


def save_csv(path: Path, table: Table) -> None:
    # Without the byte-order mark, Excel reads the file in the system's code page.
    save(path, (table.csv() + "\n").encode("utf-8-sig"))
    console.warn(f"Wrote {path}.")


class Output:
    """JSON holds its replays, so then they are saved only if a folder is named."""

    def __init__(
        self,
        *,
        as_json: bool = False,
        as_csv: bool = False,
        csv_file: Path | None = None,
        replays: Path | None = None,
    ) -> None:
        if as_json and as_csv:
            raise error("flag", Span("--csv"), "--json is given too", "choose one of the two")
        require_csv_name("--csv-file", csv_file)
        self.as_json, self.as_csv, self.csv_file = as_json, as_csv, csv_file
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
        if self.csv_file and table:
            save_csv(self.csv_file, table(result))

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
        if self.csv_file:
            console.note([f"there is no table, so {self.csv_file} is not written"])
