"""The editor's file, `NAME.faq.toml`. docs/faq.md gives the format."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from rulespec import Spec
from rulespec.diagnostics import (
    Diagnostic,
    InputError,
    Problems,
    Span,
    clash,
    error,
    suggest,
)
from rulespec.syntax.files import read_text

FORMAT = 1
_FILE_KEYS = {"format": int, "introduction": str, "reviewed": str, "topic": list, "entry": dict}
_TOPIC_KEYS = {"title": str, "entries": list}
_ENTRY_KEYS = {"hide": bool, "question": str, "answer": str, "example": bool, "approved": dict}
_KINDS = {
    str: "a text in double quotes",
    int: "a whole number",
    bool: "`true` or `false`, without quotes",
    list: "a list in square brackets",
    dict: "a table",
}
_HEADER = re.compile(r"\s*\[\[?\s*(topic|entry)\b[\s.\"']*([^\]\"'\s.]*)")
_CURLY = re.compile("[“”„‘’「」＂]")  # noqa: RUF001
_WIDE = re.compile("[＝，［］\u3000\u00a0]")  # noqa: RUF001


class Group(NamedTuple):
    """A `[[topic]]`."""

    title: str
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Edit:
    """None leaves the matter to rulespec. `approved` has a digest for each kind of fact."""

    hide: bool | None = None
    question: str = ""
    answer: str = ""
    example: bool | None = None
    approved: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Edits:
    """With no `text`, there is no such file yet.

    `reviewed` is a digest of the rules under which all entries were last approved.
    """

    path: Path
    text: str | None = None
    groups: tuple[Group, ...] = ()
    entries: Mapping[str, Edit] = field(default_factory=dict)
    places: Mapping[str, Span] = field(default_factory=dict)
    warnings: tuple[Diagnostic, ...] = ()
    reviewed: str = ""
    introduction: str = ""

    def of(self, entry_id: str) -> Edit:
        return self.entries.get(entry_id, Edit())


def edits_path(spec: Spec) -> Path:
    return spec.path.with_suffix(".faq.toml")


def read_edits(spec: Spec, path: Path | None = None) -> Edits:
    """Only a file that was named has to be there."""
    is_named, path = path is not None, path or edits_path(spec)
    if not (is_named or path.exists()):
        return Edits(path)
    warnings: list[Diagnostic] = []
    return _Reader(path, read_text(path, warnings=warnings)).edits(warnings)


class _Reader:
    """The parser keeps no places, so a word is sought from its table's first line on."""

    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text, self._lines = path, text, text.split("\n")
        self._last = 0
        self._problems, self._places = Problems(), dict[str, Span]()

    def edits(self, warnings: list[Diagnostic]) -> Edits:
        top = self._checked(self._parsed(), _FILE_KEYS, 0)
        if (version := top.get("format", FORMAT)) != FORMAT:
            cause = f"the file has format {version}, and this rulespec reads format {FORMAT}"
            raise error("faq-file", self._place("format", 0), cause, "use a later rulespec")
        groups, entries = [], {}
        for number, table in enumerate(top.get("topic", ())):
            with self._problems:
                groups.append(self._group(table, self._starts.get(("topic", number), 0)))
        for name, table in top.get("entry", {}).items():
            with self._problems:
                entries[name] = self._edit(name, table)
        self._problems.raise_any()
        warned, reviewed = tuple(map(_with_plain_hint, warnings)), top.get("reviewed", "")
        found = tuple(groups), entries, self._places, warned, reviewed
        return Edits(self._path, self._text, *found, _tidy(top.get("introduction", "")))

    @cached_property
    def _starts(self) -> dict[tuple[str, str | int], int]:
        """Where each table starts: a topic by its number, and an entry by its id."""
        starts, topics = dict[tuple[str, str | int], int](), 0
        for number, line in enumerate(self._lines):
            if found := _HEADER.match(line):
                starts.setdefault((found[1], topics if found[1] == "topic" else found[2]), number)
                topics += found[1] == "topic"
        return starts

    def _place(self, word: str, start: int, after: Span | None = None) -> Span:
        pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        for number in range(start, len(self._lines)):
            line = self._lines[number]
            for found in () if line.lstrip().startswith("#") else pattern.finditer(line):
                if not after or (number + 1, found.start() + 1) > (after.line, after.column):
                    return Span(str(self._path), number + 1, found.start() + 1, len(word), line)
        return Span(str(self._path), start + 1, 1, 1, self._lines[start])

    def _parsed(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text)
        except (ValueError, RecursionError) as problem:
            cause, _, where = str(problem).rpartition(" (at ")
            line, column = map(int, re.findall("[0-9]+", where)[:2] or (len(self._lines), 1))
            raise self._not_toml(cause or str(problem), line, column) from None

    def _not_toml(self, cause: str, line: int, column: int) -> InputError:
        text = self._lines[line - 1]
        span, here = Span(str(self._path), line, column, 1, text), text[column - 1 : column]
        header = _HEADER.match(text)
        if header and "twice" in cause and ("entry", name := header[2]) in self._starts:
            first = self._starts["entry", name]
            return clash(f"`{name}`", self._place(name, line - 1), self._place(name, first))
        if _CURLY.match(here):
            cause, hint = f"`{here}` is a curly quote", 'put a text between straight quotes: "…"'
        elif _WIDE.match(here):
            cause, hint = f"`{here}` is a wide or special character", "type the plain one"
        elif "Illegal character" in cause or "Unterminated" in cause:
            cause = "this text has no closing quote"
            hint = 'end it with a straight ", or put """ around a text of several lines'
        elif "overwrite" in cause:
            cause, hint = "this is given twice in one table", "remove one of the two"
        else:
            cause = f"this is not TOML: {cause[:1].lower()}{cause[1:]}"
            hint = 'write lines such as `hide = true` and `answer = "…"`, with \\" for a quote'
        return error("faq-file", span, cause, hint)

    def _checked(
        self, table: dict[str, Any], keys: Mapping[str, type], start: int
    ) -> dict[str, Any]:
        for key, value in table.items():
            span = self._place(key, start)
            if key not in keys:
                raise error("faq-file", span, f"`{key}` means nothing here", _key_hint(key, keys))
            if type(value) is not keys[key]:
                hint = _SHAPES.get(key) or f"write {_KINDS[keys[key]]}"
                raise error("faq-file", span, f"`{key}` must be {_KINDS[keys[key]]}", hint)
        return table

    def _group(self, table: object, start: int) -> Group:
        span = self._place("topic", start)
        if not isinstance(table, dict):
            raise error("faq-file", span, "a topic must be a table", _SHAPES["topic"])
        if not (title := _tidy(self._checked(table, _TOPIC_KEYS, start).get("title", ""))):
            raise error("faq-file", span, "this topic has no title", 'add `title = "…"`')
        for name in (ids := table.get("entries", [])):
            if not isinstance(name, str):
                cause, hint = "`entries` must be a list of ids", "put each in double quotes"
                raise error("faq-file", self._place("entries", start), cause, hint)
            earlier = self._places.get(name)
            self._places[name] = self._place(name, start, earlier)
            start = self._places[name].line - 1
            if earlier:
                cause, hint = f"`{name}` is listed twice", "keep it in one place"
                raise error("duplicate", self._places[name], cause, hint, (earlier, "and here"))
        return Group(title, tuple(ids))

    def _edit(self, name: str, table: object) -> Edit:
        self._places[name] = span = self._place(name, self._starts.get(("entry", name), self._last))
        self._last = start = span.line - 1
        if not isinstance(table, dict):
            raise error("faq-file", span, f"`{name}` must be a table", _SHAPES["entry"])
        given = self._checked(table, _ENTRY_KEYS, start)
        given |= {key: _tidy(text) for key, text in given.items() if isinstance(text, str)}
        return Edit(**given)


_SHAPES = {
    "topic": "start each topic with `[[topic]]`, in double brackets",
    "entry": "start each entry with its id, as in `[entry.case-first_turn]`",
    "approved": "remove the line, and run `rulespec faq GAME --approve ID`",
}


def _key_hint(key: str, keys: Collection[str]) -> str:
    if "-" in key:
        return f"for an entry, write `[entry.{key}]`"
    if key in _ENTRY_KEYS:
        return "put it under an `[entry.ID]` line"
    return suggest(key, keys)


def _tidy(text: str) -> str:
    """A long text may be broken over lines."""
    return re.sub(r"[ \t\n]+", " ", text).strip()


def _with_plain_hint(found: Diagnostic) -> Diagnostic:
    """No line of a spec names this file, so none can state its encoding."""
    return Diagnostic(found.code, found.span, found.cause, "save it in UTF-8", severity="warning")
