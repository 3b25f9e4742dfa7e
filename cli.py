"""The `rulespec` command: the order of its commands, and the exit code of whatever they raise."""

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
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

import click
from click.shell_completion import get_completion_class

from reports.cli import (
    answering,
    auditing,
    playing,
    proving,
    publishing,
    simulating,
    specs,
    translating,
)

COMMANDS = (
    specs.list_,
    proving.check,
    auditing.audit,
    simulating.simulate,
    simulating.compare,
    simulating.sweep,
    simulating.tournament,
    simulating.balance,
    translating.proofread,
    translating.ambiguities,
    translating.rulings,
    simulating.study,
    proving.explore,
    proving.solve,
    publishing.faq,
    answering.answers,
    publishing.report,
    translating.translate,
    playing.serve,
    playing.play,
    playing.replay,
    specs.rulebook,
    specs.new,
    specs.lsp,
)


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


class _Commands(click.Group):
    """Turns whatever a command returns or raises into an exit code."""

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


@click.group(
    cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="rulespec", message="rulespec %(version)s")
def main() -> None:
    """Prove a tabletop game's rules sound, test variants, and write the FAQ.

    GAME is the path of a spec, or a name from `rulespec list`.
    """


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that makes a shell complete names and flags."""
    script = get_completion_class(shell)
    assert script
    click.echo(script(main, {}, "rulespec", "_RULESPEC_COMPLETE").source())


if __name__ == "__main__":
    main()
