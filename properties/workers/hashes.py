"""Hashes of what a spec or a game says, which are the same in any process."""

import json
import pickle
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from engines.play import replay_files
from rulespec import Configuration, Spec, ir, limits
from rulespec.diagnostics import Span, error


@cache
def _field_names(kind: type) -> tuple[str, ...] | None:
    """Those marked `hash=False` are citations, which change no verdict."""
    if not is_dataclass(kind):
        return None
    return tuple(each.name for each in fields(kind) if each.hash is not False)


def content_hash(whole: object, place: Callable[[Span], object] = repr) -> str:
    """Of dataclasses, lists and plain values. Whether equal parts are one object is left out."""
    numbers: dict[str, int] = {}
    words: dict[int, str] = {}

    def word(part: Any) -> str:
        kind: type = type(part)
        if (names := _field_names(kind)) is not None:
            if id(part) not in words:
                if kind is Span:
                    text = repr((place(part), part.text))
                else:
                    text = " ".join([kind.__name__, *[word(getattr(part, name)) for name in names]])
                words[id(part)] = f"#{numbers.setdefault(text, len(numbers))}"
            return words[id(part)]
        if isinstance(part, tuple | list | dict):
            items = part.items() if isinstance(part, dict) else part
            return f"[{' '.join([word(each) for each in items])}]"
        return repr(part)

    with limits.compiling():
        last = word(whole)
    return sha256("\n".join([*numbers, last]).encode(errors="backslashreplace")).hexdigest()


class Meaning:
    """A `digest` that no comment, blank line or file's name changes.

    It numbers the `lines` that it meets, so that what is kept under it can follow them about.
    """

    def __init__(self, whole: object) -> None:
        self.lines: dict[tuple[str, int], int] = {}
        self._texts: list[str] = []
        self.digest = content_hash(whole, self._numbered)

    def _numbered(self, span: Span) -> object:
        if self.lines.setdefault((span.file, span.line), len(self.lines)) == len(self._texts):
            self._texts.append(span.line_text)
        return self.place(span)

    def place(self, span: Span) -> tuple[object, int, int, str]:
        line = span.file, span.line
        return self.lines.get(line, line), span.column, span.length, span.cell

    def dumps(self, value: object) -> bytes:
        lines, place = self.lines, self.place

        class Pickler(pickle.Pickler):
            def persistent_id(self, part: object) -> object:
                if isinstance(part, Span) and (part.file, part.line) in lines:
                    return place(part)
                return None

        Pickler(buffer := BytesIO()).dump(value)
        return buffer.getvalue()

    def loads(self, data: bytes) -> Any:
        """What was dumped under the same `digest`, with its spans where they now are."""
        lines, texts = [*self.lines], self._texts

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, place: tuple[int, int, int, str]) -> Span:
                number, column, length, cell = place
                return Span(*lines[number], column, length, texts[number], cell)

        return Unpickler(BytesIO(data)).load()


def game_meaning(game: ir.Game) -> Meaning:
    """Every field of the lowered game, with its questions and its witnesses."""
    saved = [json.dumps(replay_files.read(Path(each.path))) for each in game.witnesses]
    witnesses = tuple(replace(each, path=Path(each.path).name) for each in game.witnesses)
    return Meaning((replace(game, path="", witnesses=witnesses), saved))


def game_hash(game: ir.Game) -> str:
    return game_meaning(game).digest


def refuse_if_changed(spec: Spec, configuration: Configuration, content: str) -> None:
    """A worker reads the tables and maps anew, and must not answer for another game."""
    if game_hash(spec.game(configuration)) != content:
        cause = "a file that the spec names has changed since the spec was read"
        raise error("no-file", Span(str(spec.path)), cause, "load the spec and check it again")
