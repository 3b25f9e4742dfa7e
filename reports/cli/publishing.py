"""Commands that write pages for readers."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reports.cli.flags import (
    CONFIGURED,
    FILE,
    GAME,
    JSON,
    LANGUAGE,
    PLAYED,
    budget,
    effort,
    flag,
    output_file,
)
from reports.cli.running import command, run_on, warn

if TYPE_CHECKING:
    from rulespec import Configuration


@command()
@GAME
@CONFIGURED
@output_file("A .md, .html or .docx file. [default: Markdown, on standard output]")
@click.option(
    "--edition",
    type=click.Choice(["editors", "players"]),
    default="editors",
    help="With the evidence, or ready to print. [default: editors]",
)
@click.option("--update", is_flag=True, help="Start or update the editor's file, NAME.faq.toml.")
@flag("--approve", multiple=True, metavar="ID", help="Update it, and approve this entry, or `all`.")
@click.option("--edits", type=FILE, help="The editor's file, if it is not beside the spec.")
@click.option("--strict", is_flag=True, help="Exit with 1 unless all is as it was approved.")
@LANGUAGE
@PLAYED
@effort("whose games are counted")
@JSON
def faq(game: str, configuration: "Configuration", file: Path | None, **flags: Any) -> int:
    """What will players ask, and what is the answer?"""
    import variants
    from reports.publishing import Publisher

    wanted = {name: flags.pop(name) for name in ("as_json", "edition", "approve", "strict")}
    editing = {
        "edits": flags.pop("edits"),
        "updates": flags.pop("update") or bool(wanted["approve"]),
    }
    publisher = Publisher(game, flags.pop("lang"), file, **editing)
    if wanted["edition"] == "players":
        flags |= {"effort": 0, "evidence": publisher.shows_readings}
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


def errata(old: str, new: str, configuration: "Configuration", as_json: bool, **flags: Any) -> int:
    """What `compare` does with two specs."""
    import variants
    from reports.publishing import Publisher
    from rulespec import load

    publisher = Publisher(new, flags.pop("lang"), flags.pop("file"))
    result = run_on(variants.errata, old, spec := load(new), configuration, **flags)
    warn(spec)
    return publisher.errata(result, as_json=as_json)
