"""A study's file: tables of simulations, in TOML. docs/studies.md gives the format."""

import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from engines.play.loop import MAX_MOVES
from rulespec import Configuration, InputError, catalogue
from rulespec.configuration import Choice
from rulespec.diagnostics import Span, clash, error, unknown
from rulespec.syntax.files import read_text
from variants.runs.plans import GAMES

T = TypeVar("T")

FORMAT = 1
DEFAULT_NAME = "study.toml"
_SETTINGS = ("players", "with", "read", "set", "agents", "from", "games", "seed", "max_moves")
_STUDY_KEYS = ("format", "game", "title", "choices", "tables", *_SETTINGS)
_TABLE_KEYS = ("name", "title", "vary", "seat", "among", "length", *_SETTINGS)
_KINDS = {str: "a text", int: "a whole number", list: "a list", dict: "a table"}


@dataclass(frozen=True)
class Settings:
    """How one row's games are played. Each means what the flag of that name means."""

    configuration: Configuration = Configuration()  # noqa: RUF009
    agents: str = "random"
    start: str | None = None
    games: int = GAMES
    seed: int = 0
    max_moves: int = MAX_MOVES


class RowPlan(NamedTuple):
    labels: tuple[str, ...]
    settings: Settings


@dataclass(frozen=True)
class TablePlan:
    """A row for each combination of the choices in `vary`. `among` and `length` name metrics."""

    name: str
    title: str
    vary: tuple[str, ...]
    rows: tuple[RowPlan, ...]
    seat: str
    among: str | None
    length: str | None


def read_study(name: str | Path) -> "StudyFile":
    """`name` is the file, or a game that has a `study.toml` beside its spec."""
    path = Path(name)
    if path.suffix.lower() != ".toml":
        path = catalogue.locate(str(name))
    if path.suffix == ".rules":
        path = path.with_name(DEFAULT_NAME)
        if not path.exists():
            hint = f"write `{path}`, or name a study's file"
            raise error("no-file", Span(str(name)), "this game has no study", hint)
    return StudyFile(path, read_text(path))


class StudyFile:
    """Its `game`, `title` and `tables`, with `notices` of what has no effect."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.notices: list[str] = []
        top = self._parsed()
        if (version := self._get(top, "format", int, FORMAT)) != FORMAT:
            cause = f"the study has format {version}, and this rulespec reads format {FORMAT}"
            raise self._wrong("format", cause, "use a later rulespec")
        self.require("setting", top, _STUDY_KEYS)
        game = self._get(top, "game", str, "")
        if not game:
            raise self._wrong("game", "the study names no game", 'write `game = "my.rules"`')
        settings, choices = self._settings(top, Settings()), self._get(top, "choices", dict, {})
        tables: dict[str, TablePlan] = {}
        for written in self._get(top, "tables", list, []):
            table = self._table(self._as(written, dict, "tables"), settings, choices)
            if tables.setdefault(table.name.casefold(), table) is not table:
                raise clash(
                    f"the table `{table.name}`", Span(str(self.path)), self.place(table.name)
                )
        if not tables:
            raise self._wrong("tables", "the study has no tables", "start one with `[[tables]]`")
        self.tables = tuple(tables.values())
        self.title = self._get(top, "title", str, self.path.stem)
        self.game = game if game in catalogue.shipped() else str(self.path.parent / game)
        varied = {name for table in tables.values() for name in table.vary}
        for name in (name for name in choices if name not in varied):
            self._note(name, f"no table varies `{name}`, so its choices are never played")

    def place(self, word: str) -> Span:
        """Where a word first stands, since the parser keeps no places."""
        for number, line in enumerate(self.text.split("\n"), start=1):
            found = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", line)
            if word and found and not line.lstrip().startswith("#"):
                return Span(str(self.path), number, found.start() + 1, len(word), line)
        return Span(str(self.path))

    def require(self, what: str, names: Iterable[str], known: Collection[str]) -> None:
        for name in names:
            if name not in known:
                raise unknown(what, name, self.place(name), known)

    def _parsed(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except (tomllib.TOMLDecodeError, RecursionError) as problem:
            cause, _, where = str(problem).partition(" (at ")
            lines = self.text.split("\n")
            line, column = map(int, re.findall("[0-9]+", where) or (len(lines), 1))
            span = Span(str(self.path), line, column, 1, lines[line - 1])
            hint = "a study is written in TOML, with texts in double quotes"
            raise error("study", span, f"this is not TOML: {cause}", hint) from None

    def _table(self, written: dict[str, Any], base: Settings, choices: dict[str, Any]) -> TablePlan:
        self.require("setting", written, _TABLE_KEYS)
        name = self._get(written, "name", str, "")
        if not re.fullmatch(r"[\w-]+", name):
            hint = 'its files take the name, so write one word, such as `name = "balance"`'
            raise self._wrong(name or "tables", "each table needs a plain name", hint)
        vary = self._texts(written, "vary")
        return TablePlan(
            name,
            self._get(written, "title", str, name),
            vary,
            tuple(self._rows(vary, choices, self._settings(written, base))),
            self._get(written, "seat", str, "p1"),
            self._get(written, "among", str, "") or None,
            self._get(written, "length", str, "") or None,
        )

    def _rows(
        self, vary: tuple[str, ...], choices: dict[str, Any], base: Settings
    ) -> Iterator[RowPlan]:
        for name in vary:
            self.require("list of choices", [name], choices)
            if vary.count(name) > 1:
                raise self._wrong("vary", f"`{name}` is varied twice", "name it once")
            if not self._as(choices[name], dict, name):
                raise self._wrong(name, f"`{name}` has no choices", 'add a line `"Base" = {}`')
        for picked in product(*(choices[name].items() for name in vary)):
            settings, setters = base, dict[str, tuple[str, object]]()
            for label, written in picked:
                self.require("setting", self._as(written, dict, label), _SETTINGS)
                settings = self._settings(written, settings)
                for key, value in self._assigned(written):
                    earlier, was = setters.get(key, (label, value))
                    if was != value:
                        self._note(label, f'"{label}" overrides the `{key}` of "{earlier}"')
                    setters[key] = label, value
            yield RowPlan(tuple(label for label, _ in picked), settings)

    def _settings(self, written: dict[str, Any], base: Settings) -> Settings:
        change = Configuration(
            players=self._number(written, "players", 0) or None,
            variants=tuple(map(self._beside, self._texts(written, "with"))),
            readings=self._choices(written, "read"),
            options=self._choices(written, "set"),
        )
        start = self._get(written, "from", str, "")
        return Settings(
            configuration=base.configuration.overlaid(change),
            agents=self._get(written, "agents", str, base.agents),
            start=self._beside(start) if start else base.start,
            games=self._number(written, "games", base.games),
            seed=self._number(written, "seed", base.seed, lowest=0),
            max_moves=self._number(written, "max_moves", base.max_moves),
        )

    def _assigned(self, written: dict[str, Any]) -> Iterator[tuple[str, object]]:
        """What a later choice would replace. Variants stack instead."""
        for key, value in written.items():
            if key in ("read", "set"):
                yield from ((each.name, each.value) for each in self._choices(written, key))
            elif key != "with":
                yield key, value

    def _beside(self, name: str) -> str:
        """A name in the spec stays as it is, and a file is found from the study's folder."""
        return name if name.isidentifier() else str(self.path.parent / name)

    def _choices(self, written: dict[str, Any], key: str) -> tuple[Choice, ...]:
        def pairs(table: Mapping[str, object], prefix: str) -> Iterator[Choice]:
            for name, value in table.items():
                # TOML reads `crow.points = 3` as a table within a table.
                if isinstance(value, dict):
                    yield from pairs(value, f"{prefix}{name}.")
                else:
                    text = str(value).lower() if isinstance(value, bool) else str(value)
                    yield Choice(prefix + name, text)

        return tuple(pairs(self._get(written, key, dict, {}), ""))

    def _texts(self, written: dict[str, Any], key: str) -> tuple[str, ...]:
        found = written.get(key, [])
        listed = [found] if isinstance(found, str) else self._as(found, list, key)
        return tuple(self._as(each, str, key) for each in listed)

    def _number(self, written: dict[str, Any], key: str, default: int, lowest: int = 1) -> int:
        number = self._get(written, key, int, default)
        if key in written and number < lowest:
            raise self._wrong(key, f"`{key}` is {number}", f"give {lowest} or more")
        return number

    def _get(self, written: dict[str, Any], key: str, kind: type[T], default: T) -> T:
        return self._as(written.get(key, default), kind, key)

    def _as(self, value: object, kind: type[T], key: str) -> T:
        if not isinstance(value, kind) or isinstance(value, bool):
            hint = "docs/studies.md has an example"
            raise self._wrong(key, f"expected {_KINDS[kind]} for `{key}`", hint)
        return value

    def _note(self, word: str, cause: str) -> None:
        self.notices.append(f"{self.place(word)}: {cause}.")

    def _wrong(self, word: str, cause: str, hint: str) -> InputError:
        return error("study", self.place(word), cause, hint)
