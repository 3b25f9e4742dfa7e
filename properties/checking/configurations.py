"""Which configurations a run of `check` covers, and which of them a case or a `known` describes."""

from collections.abc import Iterator
from dataclasses import replace

from rulespec import Configuration, InputError, Spec, ir
from rulespec.configuration import Choice


def at_each_count(spec: Spec, configuration: Configuration) -> list[ir.Game]:
    asked = configuration.players
    counts = spec.player_counts(configuration) if asked is None else [asked]
    return [spec.game(replace(configuration, players=count)) for count in counts]


def one_change_each(
    spec: Spec, configuration: Configuration, notices: list[str]
) -> Iterator[ir.Game]:
    """Each variant and each other reading on top of `configuration`, unless they clash."""
    changes = [variant.context for variant in spec.variants]
    for ambiguity in spec.game(configuration).ambiguities:
        others = (r for n, r in enumerate(ambiguity.readings) if n != ambiguity.chosen)
        readings = (Configuration(readings=(Choice(ambiguity.name, r.name),)) for r in others)
        changes += map(ambiguity.context.overlaid, readings)
    for change in changes:
        changed = configuration.overlaid(change)
        try:
            if changed.players in (None, *spec.player_counts(changed)):
                yield from at_each_count(spec, changed)
        except InputError as problem:
            if any(each.code != "conflict" for each in problem.diagnostics):
                raise
            notices.append(f"Left out `{' '.join(change.flags)}`: {problem.diagnostics[0].cause}.")


def is_described(spec: Spec, game: ir.Game, context: Configuration) -> bool:
    """Whether `game` has the rules that `context` names. Naming a default changes nothing."""
    ours = replace(game.configuration, players=None)
    if ours == replace(context, players=None):
        return True
    if set(ours.variants) != set(context.variants):
        return False
    named = spec.game(replace(context, players=game.players))

    def constants(each: ir.Game) -> object:
        attributes = {choice for choice in each.configuration.options if {*".["} & {*choice.name}}
        return [o.value for o in each.options], [a.chosen for a in each.ambiguities], attributes

    return constants(named) == constants(game)
