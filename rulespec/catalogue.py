"""The shipped games: each folder of `games/` holds a spec of the same name."""

import os
from pathlib import Path

from rulespec.diagnostics import Span, error, suggest

_FOLDER = Path(__file__).parent / "games"
_DATA_SUFFIXES = {
    **dict.fromkeys(
        (".csv", ".tsv", ".xlsx", ".ods", ".map"), "name the .rules file that reads it with `from`"
    ),
    ".json": "a saved play goes to `rulespec replay`, or after --from",
    ".toml": "a study goes to `rulespec study`",
}


def shipped() -> dict[str, Path]:
    specs = (folder / f"{folder.name}.rules" for folder in sorted(_FOLDER.glob("*")))
    return {spec.stem.replace("_", "-"): spec for spec in specs if spec.is_file()}


def locate(game: str) -> Path:
    path, games = Path(game), shipped()
    if game in games:
        return games[game]
    if hint := _DATA_SUFFIXES.get(path.suffix.lower()):
        raise error("no-file", Span(game), f"`{game}` is not a spec", hint)
    if path.suffix or path.name != game or os.path.exists(path):
        return path
    nearby = [spec.name for spec in Path().glob("*.rules")]
    hint = suggest(f"{game}.rules" if f"{game}.rules" in nearby else game, [*games, *nearby])
    raise error("no-file", Span(game), f"there is no file or shipped game `{game}`", hint)
