"""The command that tests a spec's own checks."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reports.cli.flags import (
    CONFIGURED,
    CSV,
    FILE,
    GAME,
    JOBS,
    JSON,
    REPLAYS,
    SCHEDULER,
    SEED,
    budget,
    flag,
    printed,
)
from reports.cli.running import command, note, run_on

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration


@command()
@GAME
@CONFIGURED
@flag("--only", multiple=True, metavar="WHAT", help="A rule, a file, FILE:LINE, or a kind of slip.")
@click.option("--all", "lists_all", is_flag=True, help="List every slip, not just the weightiest.")
@click.option("--drafts", type=FILE, help="Save the drafted cases to this file.")
@click.option(
    "--strict", is_flag=True, help="Exit with 1 if a slip is missed, or 3 if one is open."
)
@budget("Seconds for all.")
@SEED
@JOBS
@SCHEDULER
@printed(JSON, CSV, REPLAYS)
def audit(
    game: str,
    configuration: "Configuration",
    output: "Output",
    lists_all: bool,
    drafts: Path | None,
    strict: bool,
    **flags: Any,
) -> int:
    """Would my checks notice a slip?

    Every player count is tried, unless --players is given.
    """
    from properties.auditing.run import audit as audit_game
    from reports.commands import audit as shown

    if drafts:
        shown.refuse_to_overwrite(drafts)
    result = run_on(audit_game, game, configuration, **flags)
    note(result.notices)
    text = partial(shown.audit_text, folder=output.folder, lists_all=lists_all, drafts=drafts)
    output.show(result, text, shown.audit_json, shown.audit_csv)
    if drafts:
        shown.save_drafts(result, drafts)
    return result.strict_exit_code if strict else 0
