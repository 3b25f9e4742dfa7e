"""Which game to make from a spec: the player count, variants, readings and options."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike

from rulespec.diagnostics import Span, error


@dataclass(frozen=True)
class Choice:
    """`NAME=VALUE`, with the places of its two halves when it stands in a file."""

    name: str
    value: str
    spans: tuple[Span, Span] | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.name}={self.value}"

    @staticmethod
    def parse(text: str, flag: str) -> "Choice":
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            form = "AMBIGUITY=READING" if flag == "--read" else "OPTION=VALUE"
            raise error("flag", Span(f"{flag} {text}"), f"expected {form}", f"write {flag} {form}")
        return Choice(name, value)


Choices = Mapping[str, object] | Iterable[Choice]


def _choices(given: Choices, keyword: str) -> tuple[Choice, ...]:
    if isinstance(given, Mapping):
        return tuple(Choice(name, _spelt(value)) for name, value in given.items())
    choices = tuple(given)
    if not all(isinstance(each, Choice) for each in choices):
        raise TypeError(f"`{keyword}` takes a dictionary, such as {{'name': 'value'}}")
    return choices


def _spelt(value: object) -> str:
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


@dataclass(frozen=True, init=False)
class Configuration:
    """With no `players`, the lowest count. A variant is a name, or the path of a file."""

    players: int | None = None
    variants: tuple[str, ...] = ()
    readings: tuple[Choice, ...] = ()
    options: tuple[Choice, ...] = ()

    def __init__(
        self,
        *,
        players: int | None = None,
        variants: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
        readings: Choices = (),
        options: Choices = (),
    ) -> None:
        variants = [variants] if isinstance(variants, str | PathLike) else variants
        vars(self).update(
            players=players,
            variants=tuple(map(str, variants)),
            readings=_choices(readings, "readings"),
            options=_choices(options, "options"),
        )

    @staticmethod
    def from_flags(
        *,
        players: int | None = None,
        variants: Iterable[str] = (),
        readings: Iterable[str] = (),
        options: Iterable[str] = (),
    ) -> "Configuration":
        return Configuration(
            players=players,
            variants=tuple(variants),
            readings=tuple(Choice.parse(text, "--read") for text in readings),
            options=tuple(Choice.parse(text, "--set") for text in options),
        )

    def overlaid(self, other: "Configuration") -> "Configuration":
        """Both together. Where both choose for one name, `other` wins."""
        taken = {choice.name for choice in other.readings + other.options}
        return Configuration(
            players=other.players or self.players,
            variants=tuple(dict.fromkeys(self.variants + other.variants)),
            readings=(*(c for c in self.readings if c.name not in taken), *other.readings),
            options=(*(c for c in self.options if c.name not in taken), *other.options),
        )

    @property
    def flags(self) -> tuple[str, ...]:
        """The command line that gives this configuration."""
        pairs = [
            *([("--players", self.players)] if self.players else []),
            *(("--with", variant) for variant in self.variants),
            *(("--read", choice) for choice in self.readings),
            *(("--set", choice) for choice in self.options),
        ]
        return tuple(str(word) for pair in pairs for word in pair)
