"""Standard output and error, whatever they are joined to."""

import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO

from reports.output.escaping import terminal
from rulespec.diagnostics import Span, error


def say(text: str, *, encoding: str | None = None) -> None:
    """A reader that has gone, as `head` does, is no error, and leaves the exit code alone."""
    try:
        _write(sys.stdout, text, encoding)
    except BrokenPipeError:
        pass
    except OSError as problem:
        cause = f"cannot write the results: {problem.strerror}"
        raise error("output", Span("standard output"), cause, "send them elsewhere") from None


def warn(text: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, text, None)


def note(notices: Iterable[str]) -> None:
    for notice in dict.fromkeys(notices):
        warn(f"note: {notice}")


def _write(stream: TextIO | None, text: str, encoding: str | None) -> None:
    if stream is None:
        return
    try:
        if isinstance(stream, io.TextIOWrapper) and (
            encoding or stream.errors != "backslashreplace"
        ):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
        print(terminal(text), file=stream, flush=True)
    except OSError:
        # Or else Python would try the write again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
