"""Commands that give exact answers about one rule set."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from reports.cli.flags import (
    CONFIGURED,
    CSV,
    FOLDER,
    GAME,
    JOBS,
    JSON,
    REPLAYS,
    SCHEDULER,
    SEED,
    budget,
    flag,
    number,
    printed,
)
from reports.cli.running import command, note, run, warn

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration


@command()
@GAME
@CONFIGURED
@flag("--only", multiple=True, metavar="NAME", help="A check, or the part before its colon.")
@click.option("--all-variants", is_flag=True, help="Each variant and each reading too.")
@click.option("--export", type=FOLDER, metavar="FOLDER", help="Save the proofs as .smt2 files.")
@budget("Seconds for each configuration.")
@SEED
@JOBS
@SCHEDULER
@printed(JSON, CSV, REPLAYS)
def check(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Are the rules sound?

    Every player count is checked, unless --players is given.
    """
    from properties.checking.run import check as check_game
    from properties.equivalence.unread import idle_changes
    from reports.commands import check as shown
    from rulespec import load

    report = run(check_game, load(game), configuration, **flags)
    output.warn(report.spec.warnings())
    note([*idle_changes(report.spec, configuration), *report.notices * output.as_csv])
    text = partial(shown.check_text, replays=output.folder)
    output.show(report, text, shown.check_json, shown.check_csv)
    return report.exit_code


@command()
@GAME
@CONFIGURED
@number("--max-states", "Give up after so many states. [default: 10,000,000]")
@printed(JSON, CSV, REPLAYS)
def explore(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Exact figures, for a game small enough to walk whole."""
    from properties import exploration
    from properties.equivalence.unread import idle_changes
    from reports.commands import explore as shown
    from rulespec import load

    note(idle_changes(spec := load(game), configuration, ()))
    spec.game(configuration)
    warn(spec)
    try:
        result = run(exploration.explore, spec, configuration, **flags)
    except exploration.Unexplorable as problem:
        text = partial(shown.unexplorable_text, folder=output.folder)
        output.decline(problem, text, shown.unexplorable_json)
        return problem.exit_code
    output.show(result, shown.exploration_text, shown.exploration_json, shown.exploration_csv)
    return 0


@command()
@GAME
@CONFIGURED
@click.option(
    "--objective",
    type=click.Choice(["win", "score"]),
    help="What each player wants. [default: win; score if there is nobody to beat]",
)
@flag(
    "--agents",
    metavar="A,B,...",
    help="best or random, with +STRATEGY if wanted; one for all, or one a seat. [default: best]",
)
@flag("--from", "start", metavar="POSITION|REPLAY", help="Solve the game from there.")
@number("--max-states", "Give up after so many states. [default: 10,000,000]")
@printed(JSON, CSV)
def solve(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """What happens with best play, in a game small enough to solve."""
    from properties.equivalence.unread import idle_changes
    from reports.commands import solve as shown
    from rulespec import load
    from variants.experiments import solutions

    spec = load(game)
    try:
        result = run(solutions.solve, spec, configuration, **flags)
    except solutions.Unsolvable as problem:
        warn(spec)
        output.decline(problem, shown.unsolvable_text, shown.unsolvable_json)
        return problem.exit_code
    warn(spec)
    note(idle_changes(spec, configuration, ()))
    note(shown.solution_cautions(result) if output.as_csv else ())
    output.show(result, shown.solution_text, shown.solution_json, shown.solution_csv)
    return 0
