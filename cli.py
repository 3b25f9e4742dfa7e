"""The `rulespec` command: read flags, call one function, print.

Everything but click is imported inside the command that needs it, so that `--help` is instant.
"""

# ruff: noqa: E402

import gc
import sys

BAD_INPUT, BUG, INTERRUPTED = 2, 4, 130
_usual_hook = sys.excepthook


def _uncaught(kind: type[BaseException], *details: "Any") -> None:
    if not issubclass(kind, KeyboardInterrupt):
        _usual_hook(kind, *details)
        return
    print("\nInterrupted.", file=sys.stderr)
    sys.exit(INTERRUPTED)


# Ctrl-C may come before `main` is there to catch it, so this stands above the other imports.
sys.excepthook = _uncaught

import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click
from click.shell_completion import CompletionItem, get_completion_class

if TYPE_CHECKING:
    from reports.output.printing import Output
    from reports.results import Played
    from rulespec import Configuration, Spec

R = TypeVar("R")
Command = Callable[..., int | None]
Decorator = Callable[[Command], Command]

_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)


@contextmanager
def _interruptible() -> Iterator[None]:
    """An extension module that Ctrl-C stops in mid-import raises some other error in its place."""
    pressed = False

    def press(*_: object) -> NoReturn:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    if is_usual := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, press)
    try:
        yield
    except (ImportError, RuntimeError, SystemError):
        if pressed:
            raise KeyboardInterrupt from None
        raise
    finally:
        if is_usual:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _note(notices: Iterable[str]) -> None:
    if notices := list(notices):
        from reports.output import console

        console.note(notices)


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        rest = super().parse_args(ctx, args)
        if not ctx.resilient_parsing:
            from reports.output.flags import idle_flags

            _note(idle_flags(self.name or "", given, ctx.params))
        return rest


class _AgentsOption(click.Option):
    """Its help begins with the agents' names, which are imported only if it is shown."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from engines.agents.registry import usage

        record = super().get_help_record(ctx)
        return record and (record[0], f"{usage()}, {record[1]}")


class _Commands(click.Group):
    """Turns whatever a command returns or raises into an exit code."""

    command_class = _Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            from rulespec.diagnostics import Span, error, unknown

            if args[0] == "help":
                hint = f"did you mean `{' '.join(['rulespec', *args[1:2], '--help'])}`?"
                raise error("unknown-name", Span("rulespec"), "there is no command `help`", hint)
            raise unknown("command", args[0], Span("rulespec"), self.commands)
        return super().resolve_command(ctx, args)

    def main(self, args: Sequence[str] | None = None, *_: Any, **__: Any) -> NoReturn:
        # Modules and compiled games live to the end, and are not worth searching for garbage.
        gc.set_threshold(100_000)
        try:
            with _interruptible():
                code = super().main(args, "rulespec", standalone_mode=False)
        except (click.Abort, KeyboardInterrupt):
            click.echo("Interrupted.", err=True)
            code = INTERRUPTED
        except SystemExit:
            # Click leaves after completing a word, or with 1 if the reader of its help has gone.
            code = 0
        except Exception as problem:
            from reports.output.failures import report_failure

            code = BAD_INPUT if report_failure(problem) else BUG
        sys.exit(code or 0)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulespec", message="rulespec %(version)s")
def main() -> None:
    """Prove a tabletop game's rules sound, test variants, and write the FAQ.

    GAME is the path of a spec, or a name from `rulespec list`.
    """


def _complete(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from reports.commands.completion import candidates

    flag = parameter.opts[0]
    # While a flag waits for its value, click leaves the arguments unread.
    game = ctx.params.get("game") or next(iter(ctx.args), None)
    asked = f"{ctx.command.name} {flag}" if flag == "--only" else flag
    names = candidates(asked, game, tuple(ctx.params.get("variants") or ()))
    found = [CompletionItem(name) for name in names if name.startswith(typed)]
    takes_files = flag in ("game", "--with", "--against", "--from")
    return found or [CompletionItem(typed, type="file")] * takes_files


def _flag(*names: str, metavar: str, help: str, **more: Any) -> Decorator:
    """A flag whose values the shell can complete from the spec."""
    return click.option(*names, metavar=metavar, help=help, shell_complete=_complete, **more)


def _number(name: str, help: str, *, lowest: int = 1) -> Decorator:
    return click.option(name, type=click.IntRange(lowest), metavar="N", help=help)


def _budget(help: str) -> Decorator:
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


_game = click.argument("game", shell_complete=_complete)
_configured = _stacked(
    _flag("--players", type=int, metavar="N", help="How many play."),
    _flag("--with", "variants", multiple=True, metavar="VARIANT", help="A name or a file."),
    _flag("--read", "readings", multiple=True, metavar="AMBIGUITY=READING", help="A reading."),
    _flag("--set", "options", multiple=True, metavar="OPTION=VALUE", help="An option's value."),
    _gathering("configuration", _configuration, "players", "variants", "readings", "options"),
)
_agents = _flag(
    "--agents",
    cls=_AgentsOption,
    metavar="A,B,...",
    help="with +STRATEGY if wanted; one for all, or one a seat.",
)
_seed = _number("--seed", "The same seed gives the same result. [default: 0]", lowest=0)
_jobs = _number("--jobs", "How many cores to use. [default: all]")
_scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on a running Dask cluster.")
_played = _stacked(
    _number("--games", "How many games to play."),
    _agents,
    _seed,
    _number("--max-moves", "Leave a game unfinished after so many. [default: 10,000]"),
    click.option("--engine", type=click.Choice(["native", "reference"]), help="[default: native]"),
    _jobs,
    _scheduler,
)
_aimed = _stacked(
    click.option(
        "--precision",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        metavar="WIDTH",
        help="Play until the intervals on win rates are this narrow, such as 0.02.",
    ),
    _flag("--from", "start", metavar="POSITION|REPLAY", help="Start each game from there."),
)
_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
_language = click.option(
    "--lang", default="en", metavar="TAG", help="A language such as zh-TW, or a .po file."
)
_csv = _stacked(
    click.option("--csv", "as_csv", is_flag=True, help="Print the table as CSV."),
    click.option("--csv-file", type=_FILE, help="Also save the table, as CSV that Excel opens."),
)
_replays = click.option(
    "--replays",
    type=_FOLDER,
    metavar="FOLDER",
    help="Where to save replays. [default: rulespec-replays]",
)


def _printed(*flags: Decorator) -> Decorator:
    return _stacked(
        *flags, _gathering("output", _output, "as_json", "as_csv", "csv_file", "replays")
    )


def _warn(spec: "Spec") -> None:
    """Of what was passed over in reading the games that have been made from it."""
    _output().warn(spec.input_warnings())


def _run(work: Callable[..., R], *arguments: object, **flags: Any) -> R:
    """Calls `work` with the flags that were given. Ctrl-C may leave a partial result."""
    from reports.output.progress import progress_bar

    given = {name: value for name, value in flags.items() if value is not None}
    with progress_bar(click.get_current_context().info_name or "") as progress:
        try:
            return work(*arguments, progress=progress, **given)
        except KeyboardInterrupt as interrupt:
            partial_result: R | None = getattr(interrupt, "result", None)
            if partial_result is None:
                raise
            return partial_result


def _run_on(work: Callable[..., R], game: str, *arguments: object, **flags: Any) -> R:
    from rulespec import load

    result = _run(work, spec := load(game), *arguments, **flags)
    _warn(spec)
    return result


def _conclude(result: "Played", output: "Output") -> int:
    from reports.results import show

    show(result, output)
    return INTERRUPTED if result.partial else result.exit_code


@main.command("list")
@click.argument("game", required=False, shell_complete=_complete)
@_configured
@_printed(_json, _csv)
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
        _warn(spec)
        output.show(listing, shown.listing_text, shown.listing_json, shown.listing_table)


@main.command()
@_game
@_configured
@_flag("--only", multiple=True, metavar="NAME", help="A check, or the part before its colon.")
@click.option("--all-variants", is_flag=True, help="Each variant and each reading too.")
@click.option("--export", type=_FOLDER, metavar="FOLDER", help="Save the proofs as .smt2 files.")
@_budget("Seconds for each configuration.")
@_seed
@_jobs
@_scheduler
@_printed(_json, _csv, _replays)
def check(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Are the rules sound?

    Every player count is checked, unless --players is given.
    """
    from properties.checking import run
    from properties.equivalence.unread import idle_changes
    from reports.commands import check as shown
    from rulespec import load

    report = _run(run.check, load(game), configuration, **flags)
    output.warn(report.spec.warnings())
    _note([*idle_changes(report.spec, configuration), *report.notices * output.as_csv])
    text = partial(shown.check_text, replays=output.folder)
    output.show(report, text, shown.check_json, shown.check_csv)
    return report.exit_code


@main.command()
@_game
@_configured
@_played
@_aimed
@click.option("--coverage", is_flag=True, help="Say which rules the games and cases reached.")
@_printed(_json, _csv, _replays)
def simulate(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """How does it play?"""
    import variants

    return _conclude(_run_on(variants.simulate, game, configuration, **flags), output)


@main.command()
@_game
@_configured
@_flag("--against", multiple=True, metavar="VARIANT", help="In place of the base game.")
@_played
@_aimed
@_number("--skill-games", "Games of search against random; 0 leaves them out.", lowest=0)
@_budget("Seconds for checking the variant; 0 leaves that out. [default: 10]")
@_printed(_json, _csv, _replays)
def compare(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """What does this change do?

    The change is --with, and --read and --set then hold for both games. With neither --with nor
    --against, --read and --set are the change.
    """
    from variants.experiments import comparison

    flags["against"] = comparison.baseline(configuration, flags["against"])
    return _conclude(_run_on(comparison.compare, game, configuration, **flags), output)


@main.command()
@_game
@_flag(
    "--vary",
    required=True,
    multiple=True,
    metavar="OPTION=LOW..HIGH",
    help="Or LOW..HIGH:STEP, or A,B,C. Several make a grid.",
)
@_flag(
    "--aim", metavar="FIGURE=VALUE", help="What is best, such as moves=60. [default: even seats]"
)
@click.option("-o", "--output", "path", type=_FILE, help="Save a chart: .svg, .png or .pdf.")
@_configured
@_played
@_aimed
@_printed(_json, _csv, _replays)
def sweep(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Which value is best?"""
    from reports.commands.sweep import sweep_chart
    from reports.output import charts, documents
    from variants.experiments import sweeps

    form = charts.format_of(path) if (path := flags.pop("path")) else ""
    grid = sweeps.grid_of(flags.pop("vary"))
    result = _run_on(sweeps.sweep, game, configuration, grid=grid, **flags)
    code = _conclude(result, output)
    if path and not result.partial:
        documents.save(path, sweep_chart(result).image(form))
    elif path:
        _note([f"the results are partial, so {path} is not written"])
    return code


@main.command()
@_game
@_configured
@_flag("--only", multiple=True, metavar="AMBIGUITY", help="Judge just this one.")
@_played
@_budget("Seconds for each proof, and each reading's checks; 0 leaves them out.")
@_printed(_json, _csv, _replays)
def ambiguities(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Which unclear sentences matter?

    Each reading is judged at the fewest players for which it differs, unless --players is given.
    """
    import variants

    return _conclude(_run_on(variants.ambiguities, game, configuration, **flags), output)


@main.command()
@click.argument("file", metavar="FILE|GAME", shell_complete=_complete)
@click.option(
    "-o",
    "--output",
    "folder",
    type=_FOLDER,
    metavar="FOLDER",
    help="Save a page of the tables, with charts and CSV.",
)
@click.option("--only", multiple=True, metavar="TABLE", help="Play only this table.")
@_number("--games", "Play at most so many for any row.")
@_jobs
@_scheduler
@_printed(_json, _csv)
def study(file: str, folder: Path | None, output: "Output", **flags: Any) -> int:
    """Play the tables of simulations that a TOML file describes.

    A GAME stands for the study.toml beside its spec.
    """
    import variants
    from reports.commands.study import write_study

    result = _run(variants.study, file, **flags)
    _warn(result.spec)
    code = _conclude(result, output)
    if folder and not result.partial:
        write_study(result, folder)
    elif folder:
        _note([f"the results are partial, so nothing is written to {folder}"])
    return code


@main.command()
@_game
@_configured
@_number("--max-states", "Give up after so many states. [default: 10,000,000]")
@_printed(_json, _csv, _replays)
def explore(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Exact figures, for a game small enough to walk whole."""
    from properties import exploration
    from properties.equivalence.unread import idle_changes
    from reports.commands import explore as shown
    from rulespec import load

    _note(idle_changes(spec := load(game), configuration, ()))
    spec.game(configuration)
    _warn(spec)
    try:
        result = _run(exploration.explore, spec, configuration, **flags)
    except exploration.Unexplorable as problem:
        text = partial(shown.unexplorable_text, folder=output.folder)
        output.decline(problem, text, shown.unexplorable_json)
        return problem.exit_code
    output.show(result, shown.exploration_text, shown.exploration_json, shown.exploration_csv)
    return 0


def _file(help: str, *, required: bool = False) -> Decorator:
    return click.option("-o", "--output", "file", type=_FILE, required=required, help=help)


@main.command()
@_game
@_configured
@_file("A .md or .html file. [default: Markdown, on standard output]")
@_language
@_played
@_json
def faq(game: str, configuration: "Configuration", file: Path | None, **flags: Any) -> int:
    """What will players ask, and what is the answer?"""
    import variants
    from reports.publishing import Publisher

    publisher = Publisher(game, flags.pop("lang"), file, (".md", ".html"))
    as_json = flags.pop("as_json")
    return publisher.faq(_run_on(variants.faq, game, configuration, **flags), as_json=as_json)


@main.command()
@_game
@_configured
@_file("The .html file to write.", required=True)
@_language
@_budget("For the checks of each player count, as in `check`.")
@_played
def report(game: str, configuration: "Configuration", file: Path, lang: str, **flags: Any) -> int:
    """Verdicts, ambiguities, variants and the FAQ, on one page."""
    from reports.publishing import Publisher
    from variants.report import game_report

    publisher = Publisher(game, lang, file, (".html",))
    return publisher.report(_run_on(game_report, game, configuration, **flags))


@main.command()
@_game
@click.option("--lang", required=True, metavar="TAG", help="The language, such as zh-TW or de.")
@_file("The .po file to write or update. [default: beside the spec, where --lang finds it]")
def translate(game: str, lang: str, file: Path | None) -> None:
    """Write the catalogue of a game's texts, for a translator to fill in."""
    from reports.catalogues import writing
    from rulespec import load

    writing.translate(game, lang, file)
    _warn(load(game))


@main.command()
@_game
@_configured
@_flag("--agents", metavar="A,B,...", help="One for the other seats, or one a seat; human is you.")
@_number("--seed", "The same seed gives the same deal. [default: a new one]", lowest=0)
@_flag("--from", "start", metavar="POSITION|REPLAY", help="Go on from there.")
@_language
@_printed(_replays)
def play(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Play it in the terminal."""
    from reports.terminal.host import play_at_terminal
    from rulespec import load

    return play_at_terminal(load(game), configuration, output.folder, **flags)


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", metavar="GAME", help="In place of the spec that the replay names.")
@click.option("--view", metavar="SEAT", help="Show only what this seat saw, such as p2.")
@click.option("--step/--whole", default=None, help="[default: step by step at a terminal]")
@_language
@_printed(_json)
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
    _warn(replayed.spec)
    tr = translator(replayed.spec, lang)
    if not output.as_json and (is_attended() if step is None else step):
        shown.step_through(replayed, Terminal(), view=view, tr=tr)
    else:
        text = partial(shown.replay_text, view=view, tr=tr)
        output.show(replayed, text, partial(shown.replay_json, view=view, tr=tr))
    tr.note_fallbacks()


@main.command()
@click.argument("name")
def new(name: str) -> None:
    """Start a spec: a small, working game in NAME.rules."""
    from shlex import quote

    from reports.output import console
    from rulespec.templates import start_spec

    path = start_spec(name)
    console.say(f"Wrote {path}. To check it: rulespec check {quote(str(path))}")


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that makes a shell complete names and flags."""
    script = get_completion_class(shell)
    assert script
    click.echo(script(main, {}, "rulespec", "_RULESPEC_COMPLETE").source())


if __name__ == "__main__":
    main()
