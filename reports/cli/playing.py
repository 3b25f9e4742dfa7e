"""Commands that follow one play."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reports.cli.flags import (
    CONFIGURED,
    FOLDER,
    GAME,
    JSON,
    LANGUAGE,
    REPLAYS,
    flag,
    number,
    printed,
)
from reports.cli.running import command, warn

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration


@command()
@GAME
@CONFIGURED
@flag("--agents", metavar="A,B,...", help="One for the other seats, or one a seat; human is you.")
@number("--seed", "The same seed gives the same deal. [default: a new one]", lowest=0)
@flag("--from", "start", metavar="POSITION|REPLAY", help="Go on from there.")
@LANGUAGE
@printed(REPLAYS)
def play(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Play it in the terminal."""
    from reports.terminal.host import play_at_terminal
    from rulespec import load

    return play_at_terminal(load(game), configuration, output.folder, **flags)


@command()
@GAME
@CONFIGURED
@flag("--agents", metavar="A,B,...", help="One for the other seats, or one a seat; human is you.")
@number("--seed", "The same seed gives the same deal. [default: a new one]", lowest=0)
@flag("--from", "start", metavar="POSITION|REPLAY", help="Go on from there.")
@LANGUAGE
@click.option("--replays", type=FOLDER, metavar="FOLDER", help="Also offer the replays in it.")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="0 is any free one. [default: 8765]"
)
@click.option("--browser/--no-browser", default=True, help="Open the page. [default: open it]")
def serve(game: str, configuration: "Configuration", **flags: Any) -> None:
    """Play it at a table in the browser."""
    from reports.workbench.server import serve

    serve(game, configuration, **{name: each for name, each in flags.items() if each is not None})


@command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", metavar="GAME", help="In place of the spec that the replay names.")
@click.option("--view", metavar="SEAT", help="Show only what this seat saw, such as p2.")
@click.option("--step/--whole", default=None, help="[default: step by step at a terminal]")
@LANGUAGE
@printed(JSON)
def replay(
    file: Path, game: str | None, view: str | None, step: bool | None, lang: str, output: "Output"
) -> None:
    """Step through a saved play."""
    from engines.play import replay_files, replays
    from engines.play.migration import migrated
    from reports.catalogues.finding import translator
    from reports.commands import replay as shown
    from reports.output import console
    from reports.terminal.prompts import Terminal, is_attended
    from rulespec import load

    spec = load(game) if game else None
    saved = migrated(stored := replay_files.read(file), spec)
    replayed = replays.replay(saved, origin=str(file), spec=spec)
    if saved is not stored:
        console.note(["this fits only the game's earlier rules, so it is played under those"])
    warn(replayed.spec)
    tr = translator(replayed.spec, lang)
    if not output.as_json and (is_attended() if step is None else step):
        shown.step_through(replayed, Terminal(), view=view, tr=tr)
    else:
        text = partial(shown.replay_text, view=view, tr=tr)
        output.show(replayed, text, partial(shown.replay_json, view=view, tr=tr))
    tr.note_fallbacks()
