"""What the interactive commands need of a terminal."""

import sys

import click

from reports.output import console
from reports.output.escaping import terminal
from reports.stories.words import Words


class Terminal:
    def show(self, text: str) -> None:
        console.say(text)

    def ask(self, prompt: str) -> str | None:
        """None at the end of the input."""
        try:
            return input(f"{terminal(prompt)} ").strip()
        except EOFError:
            console.say("")
            return None
        except UnicodeDecodeError:
            return "?"

    def clear(self) -> None:
        """Wipes the screen and its history, so that the next player cannot scroll back."""
        if sys.stdout.isatty():
            click.echo("\x1b[H\x1b[2J\x1b[3J", nl=False)


def is_attended() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def seat_named(words: Words, name: str) -> int | None:
    """From `p2`, `2`, or what the game calls that seat."""
    for seat, label in enumerate(words.game.seats.labels):
        if name.casefold() in (label, str(seat + 1), words.seat(seat).casefold()):
            return seat
    return None
