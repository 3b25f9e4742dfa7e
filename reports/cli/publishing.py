"""Commands that write pages for readers."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reports.cli.flags import CONFIGURED, GAME, JSON, LANGUAGE, PLAYED, budget, output_file
from reports.cli.running import command, run_on

if TYPE_CHECKING:
    from rulespec import Configuration


@command()
@GAME
@CONFIGURED
@output_file("A .md or .html file. [default: Markdown, on standard output]")
@click.option(
    "--edition",
    type=click.Choice(["editors", "players"]),
    default="editors",
    help="With the evidence, or ready to print. [default: editors]",
)
@LANGUAGE
@PLAYED
@JSON
def faq(game: str, configuration: "Configuration", file: Path | None, **flags: Any) -> int:
    """What will players ask, and what is the answer?"""
    import variants
    from reports.publishing import Publisher

    publisher = Publisher(game, flags.pop("lang"), file, (".md", ".html"))
    wanted = {name: flags.pop(name) for name in ("as_json", "edition")}
    return publisher.faq(run_on(variants.faq, game, configuration, **flags), **wanted)


@command()
@GAME
@CONFIGURED
@output_file("The .html file to write.", required=True)
@LANGUAGE
@budget("For the checks of each player count, as in `check`.")
@PLAYED
def report(game: str, configuration: "Configuration", file: Path, lang: str, **flags: Any) -> int:
    """Verdicts, ambiguities, variants and the FAQ, on one page."""
    from reports.publishing import Publisher
    from variants.report import game_report

    publisher = Publisher(game, lang, file, (".html",))
    return publisher.report(run_on(game_report, game, configuration, **flags))
