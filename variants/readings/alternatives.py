"""Which readings there are to judge, and under what configurations."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rulespec import Configuration, InputError, Spec, ir, patches
from rulespec.configuration import Choice
from rulespec.diagnostics import Span, unknown
from rulespec.lint.reach import tells_apart


@dataclass(frozen=True, eq=False)
class Alternative:
    """A reading other than the one in force. `context` is where its ambiguity arises."""

    ambiguity: ir.Ambiguity
    reading: ir.Reading
    default: ir.Reading
    context: Configuration
    counts: Sequence[int]

    @property
    def choice(self) -> Choice:
        return Choice(self.ambiguity.name, self.reading.name)

    def is_read(self, spec: Spec) -> bool:
        """Whether some rule asks which of the two is in force."""
        patched = patches.apply(spec.declarations, self.context)
        return tells_apart(patched, self.ambiguity.name, self.default.name, self.reading.name)

    def games(
        self, spec: Spec, players: int, under: Configuration | None = None
    ) -> tuple[ir.Game, ir.Game]:
        """Under the default, and under this reading."""
        context = replace(self.context.overlaid(under or self.context), players=players)
        return spec.game(context), spec.game(self.applied_to(context))

    def applied_to(self, configuration: Configuration) -> Configuration:
        return configuration.overlaid(Configuration(readings=(self.choice,)))


def alternatives(
    spec: Spec, configuration: Configuration, only: Sequence[str], notices: list[str]
) -> Iterator[Alternative]:
    """An ambiguity that cannot arise under `configuration` is only noted."""
    found = declared(spec, configuration)
    for name in only:
        if name not in found:
            raise unknown("ambiguity", name, Span(f"--only {name}"), found)
    for name, context in found.items():
        if only and name not in only:
            continue
        try:
            yield from list(_alternatives(spec, name, context, configuration.players))
        except InputError as problem:
            if only or any(each.code != "conflict" for each in problem.diagnostics):
                raise
            notices.append(f"`{name}` is not judged, since {problem.diagnostics[0].cause}.")


def declared(spec: Spec, configuration: Configuration) -> dict[str, Configuration]:
    """Each with where it arises. One that a variant adds arises under that variant."""
    own = spec.game(configuration).ambiguities
    found = {each.name: configuration.overlaid(each.context) for each in own}
    for variant in spec.variants:
        varied = configuration.overlaid(variant.context)
        with suppress(InputError):
            for each in spec.game(varied).ambiguities:
                found.setdefault(each.name, varied.overlaid(each.context))
    return found


def _alternatives(
    spec: Spec, name: str, context: Configuration, players: int | None
) -> Iterator[Alternative]:
    players = players or context.players
    counts = [players] if players else spec.player_counts(context)
    game = spec.game(replace(context, players=counts[0]))
    for ambiguity in (each for each in game.ambiguities if each.name == name):
        default = ambiguity.readings[ambiguity.chosen]
        for reading in (each for each in ambiguity.readings if each is not default):
            alternative = Alternative(ambiguity, reading, default, context, counts)
            alternative.games(spec, counts[0])
            yield alternative
