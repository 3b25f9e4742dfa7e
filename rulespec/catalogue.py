"""The shipped games: each folder of `games/` holds a spec of the same name."""

import os
from pathlib import Path

from rulespec.diagnostics import Span, error, suggest

_FOLDER = Path(__file__).parent / "games"


def shipped() -> dict[str, Path]:
    specs = (folder / f"{folder.name}.rules" for folder in sorted(_FOLDER.glob("*")))
    return {spec.stem.replace("_", "-"): spec for spec in specs if spec.is_file()}


def locate(game: str) -> Path:
    path, games = Path(game), shipped()
    if game in games:
        return games[game]
    if path.suffix or path.name != game or os.path.exists(path):
        return path
    nearby = [spec.name for spec in Path().glob("*.rules")]
    hint = suggest(game, [*games, *nearby])
    raise error("no-file", Span(game), f"there is no file or shipped game `{game}`", hint)
