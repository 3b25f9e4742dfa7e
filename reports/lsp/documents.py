"""The editor's open texts, and places in them as the editor counts and as a `Span` does.

A span counts the characters of a line in Unicode's composed form. The editor counts the units of
its own encoding, usually UTF-16, in the line as it was typed.
"""

import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from unicodedata import normalize
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path

from rulespec.diagnostics import InputError, Span
from rulespec.syntax import files

_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Document:
    uri: str
    path: Path
    text: str
    version: int | None
    is_spec: bool

    @cached_property
    def typed(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    @cached_property
    def lines(self) -> list[str]:
        """As the compiler reads them."""
        return files.normalise(self.text).split("\n")

    @property
    def is_saved(self) -> bool:
        with suppress(InputError):
            return files.read_text(self.path).split("\n") == self.lines
        return False


class Documents:
    """They go by resolved path. One that has no file gets a path that holds none."""

    def __init__(self) -> None:
        self.open: dict[Path, Document] = {}
        self.encoding = "utf-16"
        # The editor may know a folder by a link to it.
        self._aliases: dict[Path, Path] = {}

    def path(self, uri: str) -> Path:
        if not (given := uri.startswith("file:") and to_fs_path(uri)):
            return Path(tempfile.gettempdir(), "rulespec-untitled", quote(uri, "")).resolve()
        path = Path(given).resolve()
        for real, known in zip(path.parents, Path(given).parents, strict=False):
            if real != known and known.resolve() == real:
                self._aliases[real] = known
        return path

    def uri(self, path: Path) -> str:
        if path in self.open:
            return self.open[path].uri
        for folder in (each for each in path.parents if each in self._aliases):
            return (self._aliases[folder] / path.relative_to(folder)).as_uri()
        return path.as_uri()

    @property
    def texts(self) -> dict[Path, str]:
        return {path: each.text for path, each in self.open.items()}

    def get(self, path: Path) -> Document:
        """Open or not."""
        if path in self.open:
            return self.open[path]
        text = ""
        with suppress(InputError):
            try:
                text = files.read_bytes(path).decode("utf-8-sig")
            except UnicodeDecodeError:
                text = files.read_text(path)
        return Document(self.uri(path), path, text, None, False)

    def changed(self, document: Document, change: types.TextDocumentContentChangeEvent) -> Document:
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            return replace(document, text=change.text)
        starts = [0, *(each.end() for each in _LINE_BREAK.finditer(document.text))]
        ends = (self._before(document, each) for each in (change.range.start, change.range.end))
        start, end = (starts[line] + len(before) for line, before in ends)
        return replace(document, text=document.text[:start] + change.text + document.text[end:])

    def place(self, document: Document, position: types.Position) -> tuple[int, int]:
        """A line and a column, from 1."""
        line, before = self._before(document, position)
        return line + 1, len(_as_read(before, line)) + 1

    def _before(self, document: Document, position: types.Position) -> tuple[int, str]:
        """The index of its line, and the text that leads up to it there."""
        if position.line >= len(document.typed):
            return len(document.typed) - 1, document.typed[-1]
        codec, width = _UNITS[self.encoding]
        units = document.typed[position.line].encode(codec, "replace")
        return position.line, units[: position.character * width].decode(codec, "ignore")

    def position(self, document: Document, line: int, column: int) -> types.Position:
        at = max(line - 1, 0)
        typed = "".join(document.typed[at : at + 1])
        count = max(column - 1, 0)
        if _as_read(typed, at) != typed:
            fitting = (
                n for n in range(len(typed), -1, -1) if len(_as_read(typed[:n], at)) <= count
            )
            count = next(fitting)
        codec, width = _UNITS[self.encoding]
        return types.Position(at, len(typed[:count].encode(codec, "replace")) // width)

    def range(self, document: Document, span: Span) -> types.Range:
        start, end = span.column, span.column + span.length
        return types.Range(*(self.position(document, span.line, n) for n in (start, end)))

    def locations(self, spans: list[Span]) -> list[types.Location]:
        held = {file: self.get(Path(file).resolve()) for file in {each.file for each in spans}}
        return [types.Location(held[n.file].uri, self.range(held[n.file], n)) for n in spans]


def _as_read(typed: str, line: int) -> str:
    return normalize("NFC", typed if line else typed.removeprefix("\ufeff"))
