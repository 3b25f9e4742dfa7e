"""Commands that list and start specs."""

from typing import TYPE_CHECKING

import click

from reports.cli.flags import CONFIGURED, CSV, JSON, complete, printed
from reports.cli.running import command, warn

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
def new(name: str) -> None:
    """Start a spec: a small, working game in NAME.rules."""
    from shlex import quote

    from reports.output import console
    from rulespec.templates import start_spec

    path = start_spec(name)
    console.say(f"Wrote {path}. To check it: rulespec check {quote(str(path))}")
