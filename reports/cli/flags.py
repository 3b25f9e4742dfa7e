"""The flags that commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration

Command = Callable[..., int | None]
Decorator = Callable[[Command], Command]

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


class _AgentsOption(click.Option):
    """Its help begins with the agents' names, which are imported only if it is shown."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from engines.agents.registry import usage

        record = super().get_help_record(ctx)
        return record and (record[0], f"{usage()}, {record[1]}")


def complete(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from reports.commands.completion import candidates

    flag = parameter.opts[0]
    # While a flag waits for its value, click leaves the arguments unread.
    game = ctx.params.get("game") or next(iter(ctx.args), None)
    asked = f"{ctx.command.name} {flag}" if flag == "--only" else flag
    asked = "solve --agents" if (ctx.command.name, flag) == ("solve", "--agents") else asked
    names = candidates(asked, game, tuple(ctx.params.get("variants") or ()))
    found = [CompletionItem(name) for name in names if name.startswith(typed)]
    takes_files = flag in ("game", "new", "--game", "--with", "--against", "--from")
    return found or [CompletionItem(typed, type="file")] * takes_files


def flag(*names: str, metavar: str, help: str, **more: Any) -> Decorator:
    """A flag whose values the shell can complete from the spec."""
    return click.option(*names, metavar=metavar, help=help, shell_complete=complete, **more)


def number(name: str, help: str, *, lowest: int = 1) -> Decorator:
    return click.option(name, type=click.IntRange(lowest), metavar="N", help=help)


def budget(help: str) -> Decorator:
    def finite(ctx: click.Context, parameter: click.Parameter, seconds: float | None) -> object:
        if seconds is not None and not 0 <= seconds < float("inf"):
            raise click.BadParameter(f"{seconds} is not a number of seconds")
        return seconds

    return click.option("--budget", type=float, callback=finite, metavar="SECONDS", help=help)


def _stacked(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _gathering(key: str, build: Callable[..., object], *names: str) -> Decorator:
    """Hands a command one value as `key`, built from the flags in `names`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**flags: Any) -> int | None:
            value = build(**{name: flags.pop(name) for name in names if name in flags})
            return command(**flags, **{key: value})

        return gathered

    return decorate


def _configuration(**flags: Any) -> "Configuration":
    from rulespec import Configuration

    return Configuration.from_flags(**flags)


def _output(**flags: Any) -> "Output":
    from reports.output.printing import Output

    return Output(**flags)


GAME = click.argument("game", shell_complete=complete)
CONFIGURED = _stacked(
    flag("--players", type=int, metavar="N", help="How many play."),
    flag("--with", "variants", multiple=True, metavar="VARIANT", help="A name or a file."),
    flag("--read", "readings", multiple=True, metavar="AMBIGUITY=READING", help="A reading."),
    flag("--set", "options", multiple=True, metavar="OPTION=VALUE", help="An option's value."),
    _gathering("configuration", _configuration, "players", "variants", "readings", "options"),
)
AGENTS = flag(
    "--agents",
    cls=_AgentsOption,
    metavar="A,B,...",
    help="with +STRATEGY if wanted; one for all, or one a seat.",
)
SEED = number("--seed", "The same seed gives the same result. [default: 0]", lowest=0)
JOBS = number("--jobs", "How many cores to use. [default: all]")
SCHEDULER = click.option("--scheduler", metavar="ADDRESS", help="Work on a running Dask cluster.")
MAX_MOVES = number("--max-moves", "Leave a game unfinished after so many. [default: 10,000]")
ENGINE = click.option(
    "--engine", type=click.Choice(["native", "reference"]), help="[default: native]"
)
START = flag("--from", "start", metavar="POSITION|REPLAY", help="Start each game from there.")
PLAYED = _stacked(
    number("--games", "How many games to play."),
    AGENTS,
    SEED,
    MAX_MOVES,
    ENGINE,
    JOBS,
    SCHEDULER,
)
AIMED = _stacked(
    click.option(
        "--precision",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        metavar="WIDTH",
        help="Play until the intervals on win rates are this narrow, such as 0.02.",
    ),
    START,
)
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
LANGUAGE = click.option(
    "--lang", default="en", metavar="TAG", help="A language such as zh-TW, or a .po file."
)
CSV = _stacked(
    click.option("--csv", "as_csv", is_flag=True, help="Print the table as CSV."),
    click.option("--csv-file", type=FILE, help="Also save the table, as CSV that Excel opens."),
)
REPLAYS = click.option(
    "--replays",
    type=FOLDER,
    metavar="FOLDER",
    help="Where to save replays. [default: rulespec-replays]",
)


def printed(*flags: Decorator) -> Decorator:
    return _stacked(
        *flags, _gathering("output", _output, "as_json", "as_csv", "csv_file", "replays")
    )


def output_file(help: str, *, required: bool = False) -> Decorator:
    return click.option("-o", "--output", "file", type=FILE, required=required, help=help)


def effort(use: str) -> Decorator:
    text = f"About the seconds for training players {use}; 0 leaves them out. [default: 2]"
    return click.option("--effort", type=float, metavar="N", help=text)
