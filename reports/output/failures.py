"""Telling a user's mistake from a bug of ours, and saying which it is."""

import traceback

import click

from reports.output import console
from reports.output.diagnostics import diagnostics_text
from rulespec import InputError
from rulespec.diagnostics import Diagnostic, Span, suggest

_OTHER_NAMES = {
    "--variant": "--with",
    "--reading": "--read",
    "--option": "--set",
    "--timeout": "--budget",
    "-n": "--games",
}


def report_failure(problem: Exception) -> bool:
    """True if the input was at fault."""
    if isinstance(problem, click.exceptions.NoArgsIsHelpError):
        console.warn(problem.format_message())
    elif isinstance(problem, click.UsageError):
        console.warn(diagnostics_text([_misuse(problem)]))
    elif isinstance(problem, InputError):
        console.warn(diagnostics_text(problem.diagnostics))
    else:
        console.warn("".join(traceback.format_exception(problem)))
        console.warn("This is a bug in rulespec. Please report it, with the command and the spec.")
        return False
    return True


def _misuse(problem: click.UsageError) -> Diagnostic:
    context = problem.ctx
    command = context.command_path if context else "rulespec"
    cause, hint = problem.format_message().rstrip("."), f"see `{command} --help`"
    if isinstance(problem, click.NoSuchOption) and context:
        flags = [flag for each in context.command.get_params(context) for flag in each.opts]
        cause = f"there is no flag `{problem.option_name}`"
        choices = [flag for flag in flags if flag.startswith("-")]
        hint = suggest(problem.option_name, choices, otherwise=hint, closeness=0.7)
        if (meant := _OTHER_NAMES.get(problem.option_name)) in choices:
            hint = f"did you mean `{meant}`?"
    elif isinstance(problem, click.BadParameter) and problem.param:
        kind = problem.param.type
        if isinstance(kind, click.Choice):
            typed = problem.message.partition(" is not ")[0].strip("'")
            hint = suggest(typed, map(str, kind.choices))
        cause = cause.replace("a valid integer range", "a whole number")
        cause = cause.replace("a valid integer", "a whole number")
        cause = cause.replace("a valid float range", "a number")
    return Diagnostic(
        "flag", Span(command), " ".join((cause[:1].lower() + cause[1:]).split()), hint
    )
