"""The changes that a configuration asks for, and that nothing reads."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from properties.equivalence.identity import are_identical
from rulespec import Configuration, Spec, patches
from rulespec.lint.reach import ON_DEMAND, names_in, reached, tells_apart
from rulespec.syntax import nodes

_SIMULATED = ("metric", "position")


def idle_changes(
    spec: Spec, configuration: Configuration, strategies: Collection[str] | None = None
) -> list[str]:
    """A notice for each. With `strategies`, only what a simulation by them reads is counted."""
    patched = patches.apply(spec.declarations, configuration)
    if not (patched.settings or patched.variants):
        return []

    def is_simulated(each: nodes.Declaration) -> bool:
        is_followed = each.keyword == "strategy" and each.name in (strategies or ())
        return is_followed or each.keyword in _SIMULATED

    # A variant may well change what only its checks read, but a flag is meant for this command.
    used = names_in(reached(patched, lambda each: each.keyword != "variant"))
    read = used if strategies is None else names_in(reached(patched, is_simulated))
    flags = {each.name for each in configuration.readings + configuration.options}
    notices = [
        f"No rule reads `{name}`, so setting it changes no play."
        for name in patched.settings
        if _is_unread(patched, name, read if name in flags else used)
        and not _may_fill_a_table(spec, configuration, name)
    ]
    notices += _unread_readings(spec, configuration, patched, read)
    notices += (
        f"No rule uses the {new.keyword} `{new.name}`, which `{variant.name}` {edit.verb}s."
        for variant in patched.variants
        for edit in variant.edits
        if (new := edit.declaration).keyword in ON_DEMAND
        and edit.verb != "remove"
        and nodes.called(new) not in used
    )
    return notices


def _is_unread(patched: patches.Patched, name: str, read: set[str]) -> bool:
    kind, _, last = name.partition("[")[0].rpartition(".")
    families = (each for each in patched.declarations if isinstance(each, nodes.Family))
    plain = {each.name for family in families for each in family.attributes if not each.index}
    if kind:
        # `Card(55)` reads an attribute without naming it.
        types = {each.name for each in patched.declarations if each.keyword in nodes.TYPE_KEYWORDS}
        calls = (each for each in nodes.walk(patched.declarations) if isinstance(each, nodes.Call))
        if any(each.callee.name in types for each in calls):
            return False
    return last not in read and (not kind or last in plain)


def _may_fill_a_table(spec: Spec, configuration: Configuration, name: str) -> bool:
    """A spreadsheet's cell may name an option, which the syntax tree does not show."""
    if "." in name or not any(isinstance(d, nodes.Family) and d.file for d in spec.declarations):
        return False
    without = replace(
        configuration,
        readings=tuple(each for each in configuration.readings if each.name != name),
        options=tuple(each for each in configuration.options if each.name != name),
    )
    return without == configuration or not are_identical(*map(spec.game, (configuration, without)))


def _unread_readings(
    spec: Spec, configuration: Configuration, patched: patches.Patched, read: set[str]
) -> Iterator[str]:
    """Those of an ambiguity that the rules read, but only to look for another reading."""
    for each in spec.game(configuration).ambiguities:
        default, chosen = each.default.name, each.readings[each.chosen].name
        if (
            chosen != default
            and each.name in read
            and not tells_apart(patched, each.name, default, chosen)
        ):
            yield f"No rule reads `{each.name}={chosen}`, so it plays as `{default}` does."
