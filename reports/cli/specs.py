"""Commands that list, start and edit specs."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reports.cli.flags import CONFIGURED, CSV, FILE, GAME, JSON, complete, printed
from reports.cli.running import command, note, warn

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration


@command("list")
@click.argument("game", required=False, shell_complete=complete)
@CONFIGURED
@printed(JSON, CSV)
def list_(game: str | None, configuration: "Configuration", output: "Output") -> None:
    """Which games, variants, ambiguities and options are there?"""
    if game is None and configuration.flags:
        raise click.UsageError(f"{configuration.flags[0]} needs a GAME")
    if game is None:
        from reports.commands import shipped

        games = list(shipped.shipped_games())
        output.show(games, shipped.games_text, shipped.games_json, shipped.games_table)
    else:
        from reports.commands import listing as shown
        from rulespec import load

        listing = shown.Listing(spec := load(game), spec.game(configuration))
        warn(spec)
        output.show(listing, shown.listing_text, shown.listing_json, shown.listing_table)


@command()
@click.argument("name")
@click.option(
    "--from",
    "rulebooks",
    type=FILE,
    multiple=True,
    metavar="RULEBOOK",
    help="List its sentences as things to do. Give it again for each translation.",
)
def new(name: str, rulebooks: tuple[Path, ...]) -> None:
    """Start a spec in NAME.rules: a small, working game, or the outline of a rulebook."""
    from shlex import quote

    from reports.output import console
    from rulespec.templates import start_spec

    path = start_spec(name, rulebooks)
    step = (
        "To see what is left to do: rulespec rulebook"
        if rulebooks
        else "To check it: rulespec check"
    )
    console.say(f"Wrote {path}. {step} {quote(str(path))}")


@command()
@GAME
@click.option("--all", "every", is_flag=True, help="List every sentence, with what quotes it.")
@printed(JSON, CSV)
def rulebook(game: str, every: bool, output: "Output") -> int:
    """Which sentence is which rule?"""
    from reports.commands import rulebook as shown
    from rulespec import cross_reference, load

    found = cross_reference(spec := load(game))
    spec.game()
    output.warn([*spec.input_warnings(), *found.warnings])
    note(found.notices)
    text = partial(shown.rulebook_text, every=every)
    output.show(found, text, shown.rulebook_json, shown.rulebook_table)
    return found.exit_code


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing; editors pass it.")
def lsp() -> None:
    """Be an editor's language server, on standard input and output."""
    from reports.lsp.server import serve

    serve()
