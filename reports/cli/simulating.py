"""Commands that play many games."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reports.cli import publishing
from reports.cli.flags import (
    AIMED,
    CONFIGURED,
    CSV,
    ENGINE,
    FILE,
    FOLDER,
    GAME,
    JOBS,
    JSON,
    LANGUAGE,
    MAX_MOVES,
    PLAYED,
    REPLAYS,
    SCHEDULER,
    SEED,
    START,
    budget,
    complete,
    flag,
    number,
    output_file,
    printed,
)
from reports.cli.running import command, conclude, note, run, run_on, warn

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration

_OF_ERRATA = ("file", "lang")
_OF_VARIANTS: tuple[str, ...] = (
    "against",
    "precision",
    "start",
    "skill_games",
    "trainings",
    "effort",
    "budget",
)
_OF_VARIANTS += ("as_csv", "csv_file", "replays")


def _refuse(names: tuple[str, ...], cause: str) -> None:
    from rulespec.diagnostics import Span, error

    context = click.get_current_context()
    for each in (each for each in context.command.params if each.name in names):
        if context.get_parameter_source(each.name or "") == click.core.ParameterSource.COMMANDLINE:
            raise error("flag", Span(each.opts[0]), cause, "leave it out")


@command()
@GAME
@CONFIGURED
@PLAYED
@AIMED
@click.option("--coverage", is_flag=True, help="Say which rules the games and cases reached.")
@click.option("--distributions", is_flag=True, help="Chart length, scores, margins and comebacks.")
@output_file("Save those charts: .svg, .png or .pdf.")
@click.option("--rows", type=FILE, help="Save a row for each game, as CSV.")
@printed(JSON, CSV, REPLAYS)
def simulate(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """How does it play?"""
    import variants
    from reports.commands.simulate import rows_csv, simulation_chart
    from reports.output import charts, documents, printing

    printing.require_csv_name("--rows", table := flags.pop("rows"))
    form = charts.format_of(path) if (path := flags.pop("file")) else ""
    flags["distributions"] |= bool(path)
    result = run_on(variants.simulate, game, configuration, rows=bool(table), **flags)
    code = conclude(result, output)
    if table:
        printing.save_csv(table, rows_csv(result))
    if path and result.finished:
        documents.save(path, simulation_chart(result).image(form))
    elif path:
        note([f"no game was finished, so {path} is not written"])
    return code


@command()
@GAME
@click.argument("new", required=False, type=str, shell_complete=complete)
@CONFIGURED
@flag("--against", multiple=True, metavar="VARIANT", help="In place of the base game.")
@PLAYED
@AIMED
@number("--skill-games", "Games of search against random; 0 leaves out all skill.", lowest=0)
@number(
    "--trainings",
    "Agents to train for each rule set; 0 leaves them out. [default: 8 to 40]",
    lowest=0,
)
@click.option(
    "--effort", type=float, metavar="N", help="About the seconds of each training. [default: 0.5]"
)
@budget("Seconds for checking the variant; 0 leaves that out. [default: 10]")
@output_file("With two specs: a .md, .html or .docx file for the errata.")
@LANGUAGE
@printed(JSON, CSV, REPLAYS)
def compare(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """What does this change do?

    The change is --with, and --read and --set then hold for both games. With neither --with nor
    --against, --read and --set are the change.

    Given a NEW edition of the spec too, it writes the errata for the players of GAME.
    """
    if new := flags.pop("new"):
        _refuse(_OF_VARIANTS, "this is for comparing a variant, and two specs are given")
        own = {name: value for name, value in flags.items() if name not in _OF_VARIANTS}
        return publishing.errata(game, new, configuration, output.as_json, **own)
    _refuse(_OF_ERRATA, "this is for errata, which need two specs")
    from variants.experiments import comparison

    flags = {name: value for name, value in flags.items() if name not in _OF_ERRATA}
    flags["against"] = comparison.baseline(configuration, flags["against"])
    return conclude(run_on(comparison.compare, game, configuration, **flags), output)


@command()
@GAME
@flag(
    "--vary",
    required=True,
    multiple=True,
    metavar="OPTION=LOW..HIGH",
    help="Or LOW..HIGH:STEP, or A,B,C. Several make a grid.",
)
@flag(
    "--aim",
    metavar="FIGURE=VALUE",
    help="What is best, such as moves=60 or win_rate.p1=most. [default: even seats]",
)
@click.option("-o", "--output", "path", type=FILE, help="Save a chart: .svg, .png or .pdf.")
@CONFIGURED
@PLAYED
@AIMED
@printed(JSON, CSV, REPLAYS)
def sweep(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Which value is best?"""
    from reports.commands.sweep import sweep_chart
    from reports.output import charts, documents
    from variants.experiments import sweeps

    form = charts.format_of(path) if (path := flags.pop("path")) else ""
    grid = sweeps.grid_of(flags.pop("vary"))
    result = run_on(sweeps.sweep, game, configuration, grid=grid, **flags)
    code = conclude(result, output)
    if path and not result.partial:
        documents.save(path, sweep_chart(result).image(form))
    elif path:
        note([f"the results are partial, so {path} is not written"])
    return code


@command()
@GAME
@CONFIGURED
@flag("--agents", metavar="A,B,...", help="Who takes part. [default: random, and each strategy]")
@number("--games", "How many games each match has. [default: 2,000]")
@SEED
@MAX_MOVES
@ENGINE
@JOBS
@SCHEDULER
@START
@printed(JSON, CSV, REPLAYS)
def tournament(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Which way of playing wins?

    Each strategy or agent meets each other one, in every seat in turn.
    """
    import variants

    return conclude(run_on(variants.tournament, game, configuration, **flags), output)


@command()
@GAME
@CONFIGURED
@flag("--against", multiple=True, metavar="VARIANT", help="In place of the base game.")
@flag("--only", multiple=True, metavar="NAME", help="An action, a piece, or a type of piece.")
@flag("--agents", metavar="A,B,...", help="Who plays, as in `simulate`. [default: trained]")
@number("--games", "How many games each item has. [default: by the size of the game]")
@number("--trainings", "How often players are trained afresh. [default: 8]", lowest=2)
@click.option("--effort", type=float, metavar="N", help="Of each training. [default: 2]")
@output_file("Save a chart: .svg, .png or .pdf.")
@SEED
@MAX_MOVES
@ENGINE
@JOBS
@SCHEDULER
@START
@printed(JSON, CSV, REPLAYS)
def balance(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Which card or action is too strong, and which is never worth it?

    One seat must do without each in turn. A change, given as to `compare`, is measured beside the
    game without it.
    """
    import variants
    from reports.commands.balance import balance_chart
    from reports.output import charts, documents
    from variants.experiments.comparison import baseline

    form = charts.format_of(path) if (path := flags.pop("file")) else ""
    is_changed = flags["against"] or configuration.variants or configuration.readings
    is_compared = is_changed or configuration.options
    flags["against"] = baseline(configuration, flags["against"]) if is_compared else None
    result = run_on(variants.balance, game, configuration, **flags)
    code = conclude(result, output)
    if path and not result.partial and (chart := balance_chart(result)):
        documents.save(path, chart.image(form))
    elif path:
        note([f"there are no whole results to chart, so {path} is not written"])
    return code


@command()
@click.argument("file", metavar="FILE|GAME", shell_complete=complete)
@click.option(
    "-o",
    "--output",
    "folder",
    type=FOLDER,
    metavar="FOLDER",
    help="Save a page of the tables, with charts and CSV.",
)
@click.option("--only", multiple=True, metavar="TABLE", help="Play only this table.")
@number("--games", "Play at most so many for any row.")
@JOBS
@SCHEDULER
@printed(JSON, CSV)
def study(file: str, folder: Path | None, output: "Output", **flags: Any) -> int:
    """Play the tables of simulations that a TOML file describes.

    A GAME stands for the study.toml beside its spec.
    """
    import variants
    from reports.commands.study import write_study

    result = run(variants.study, file, **flags)
    warn(result.spec)
    code = conclude(result, output)
    if folder and not result.partial:
        write_study(result, folder)
    elif folder:
        note([f"the results are partial, so nothing is written to {folder}"])
    return code
