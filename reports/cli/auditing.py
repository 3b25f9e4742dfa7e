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
from reports.cli.running import command, note, run_on, warn
from rulespec.diagnostics import Span, error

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
@click.option("--no-slips", is_flag=True, help="Only say who can learn what, and other facts.")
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
    no_slips: bool,
    **flags: Any,
) -> int:
    """Would my checks notice a slip?

    It also says who can learn what, and facts that you did not ask about.

    Slips are tried at every player count and facts at the lowest, unless --players is given.
    """
    if no_slips:
        given = {"--only": flags.pop("only"), "--scheduler": flags.pop("scheduler")}
        given |= {"--all": lists_all, "--drafts": drafts, "--strict": strict}
        given["--csv"] = output.as_csv or output.csv_file
        if clash := next((name for name, value in given.items() if value), None):
            cause = "this is about slips, which --no-slips leaves out"
            raise error("flag", Span(clash), cause, "give one of the two")
        return _survey(game, configuration, output, **flags)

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


def _survey(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    from properties.surveys import survey
    from reports.commands.survey import survey_json, survey_text
    from rulespec import load

    given = {name: value for name, value in flags.items() if value is not None}
    result = survey(spec := load(game), configuration, **given)
    warn(spec)
    note(result.notices)
    output.show(result, survey_text, survey_json)
    return 0
