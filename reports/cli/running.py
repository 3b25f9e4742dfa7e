"""What commands do around their work: notes, warnings, progress and partial results."""

import signal
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from reports.languages.translator import Translator
    from reports.output.printing import Output
    from reports.results import Played
    from rulespec import Spec

R = TypeVar("R")


def note(notices: Iterable[str]) -> None:
    if notices := list(notices):
        from reports.output import console

        console.note(notices)


class NotingCommand(click.Command):
    """Says which of the flags that were given can have no effect."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        rest = super().parse_args(ctx, args)
        if not ctx.resilient_parsing:
            from reports.output.flags import idle_flags

            note(idle_flags(self.name or "", given, ctx.params))
        return rest

    def invoke(self, ctx: click.Context) -> Any:
        from engines.progress import BAR
        from reports.output.progress import progress_bar

        BAR.set(progress_bar)
        return super().invoke(ctx)


command = partial(click.command, cls=NotingCommand)


def warn(spec: "Spec") -> None:
    """Of what was passed over in reading the games that have been made from it."""
    from reports.output.printing import Output

    Output().warn(spec.input_warnings())


def run(work: Callable[..., R], *arguments: object, **flags: Any) -> R:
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


def run_on(work: Callable[..., R], game: str, *arguments: object, **flags: Any) -> R:
    from rulespec import load

    result = run(work, spec := load(game), *arguments, **flags)
    warn(spec)
    return result


def conclude(result: "Played", output: "Output", tr: "Translator | None" = None) -> int:
    from reports.results import show

    show(result, output, tr)
    return 128 + signal.SIGINT if result.partial else result.exit_code
