"""JSON, and the files that commands write."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from rulespec.diagnostics import Span, error
from rulespec.provenance import Notes

# `rulespec list` should not wait for the lowered form.
if TYPE_CHECKING:
    from rulespec import Configuration, ir

FORMAT = 1
Json = dict[str, object]


def json_text(document: Mapping[str, object]) -> str:
    """All ASCII, so that it survives any terminal's encoding."""
    return json.dumps({"format": FORMAT, **document}, indent=2, allow_nan=False)


def rules_json(configuration: Configuration) -> Json:
    return {
        "with": list(configuration.variants),
        "read": {choice.name: choice.value for choice in configuration.readings},
        "set": {choice.name: choice.value for choice in configuration.options},
    }


def game_json(game: ir.Game) -> Json:
    """The configuration behind a result, and the assumed data that it rests on."""
    return {
        "title": game.title,
        "players": game.players,
        **rules_json(game.configuration),
        "assumed": [{"subject": each.subject, "reason": each.reason} for each in game.assumptions],
    }


def notes_json(notes: Notes) -> Json:
    """Elsewhere a `place` is a line of the spec, so a place in the source is `source_at`."""
    given = asdict(notes).items()
    return {"source_at" if key == "place" else key: text for key, text in given if text}


def save(path: Path, content: str | bytes) -> None:
    """Makes the folder if need be. A failure leaves an earlier file whole."""
    from engines.cache import write_atomically

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content.encode() if isinstance(content, str) else content)
    except (OSError, ValueError) as problem:
        cause = f"cannot write `{path}`: {getattr(problem, 'strerror', problem)}"
        raise error("output", Span(str(path)), cause, "name a file that you may write") from None


class ReplayFolder:
    """Where a command leaves its replays. With no folder, it saves none.

    A result is worth more than its replay, so a failure to save is only noted in `problems`.
    """

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.problems: list[str] = []

    def save(self, replay: Mapping[str, object], subject: str) -> Path | None:
        """The name ends in a digest, so that a different play never overwrites an earlier one."""
        from engines.play.replay_files import write

        if self.folder is None or self.problems:
            return None
        words = re.findall(r"\w+", f"{Path(str(replay['game'])).stem} {subject}")
        digest = sha256(json.dumps(replay).encode()).hexdigest()[:6]
        path = self.folder / f"{'-'.join(words)[:60]}-{digest}.json"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            write(dict(replay), path)
        except OSError as problem:
            cause = f"cannot save replays in `{self.folder}`: {problem.strerror}"
            self.problems.append(f"{cause}; name another folder with --replays")
            return None
        return path
