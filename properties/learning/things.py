"""The list of what is hidden, each thing with the ways in which it comes out."""

from dataclasses import replace

from engines.reference.peeks import is_mixed
from properties.learning.flows import Flows
from properties.learning.taints import name_of
from properties.learning.ways import EVERYBODY, OWNER, Extent, Hidden, How, Way
from properties.learning.wording import Wording
from rulespec import Spec, ir, patches
from rulespec.diagnostics import Span
from rulespec.lint.switched_off import sites_in_play

_ROUTINE: tuple[How, ...] = ("move", "ranking", "argument", "legal")


def hidden_things(spec: Spec, game: ir.Game) -> tuple[Hidden, ...]:
    """In the order of the spec. Within each, what shows most, and to the most players, is first."""
    declarations = patches.apply(spec.declarations, game.configuration).declarations
    wording = Wording(game, declarations)
    flows = Flows(game, wording, sites_in_play(game, declarations))

    def ways(name: str) -> list[Way]:
        found = flows.ways[name].items()
        return sorted((replace(way, when=(*when,)) for way, when in found), key=_prominence)

    def onward(name: str) -> tuple[str, ...]:
        return tuple(each for each in flows.onward[name] if each != name)

    stored = {each.name: each for each in game.storages}
    things = [
        Hidden(name, "argument", span, (_owners(span), *ways(name)), onward(name))
        for name, span in flows.arguments.items()
        if flows.ways[name] or any(stored[each].visibility != "private" for each in onward(name))
    ]
    things += (
        Hidden(
            name,
            "zone" if isinstance(each, ir.Zone) else "var",
            each.span,
            (*_declared(each, wording), *ways(name)),
            onward(name),
        )
        for name, each in stored.items()
        if each.visibility != "public" and not each.internal and name_of(each) == name
    )
    return tuple(sorted(things, key=lambda each: (each.span.file, each.span.line)))


def _prominence(way: Way) -> tuple[object, ...]:
    routine = _ROUTINE.index(way.how) if way.how in _ROUTINE else -1
    return routine, -way.extent, way.by != EVERYBODY, way.span.file, way.span.line


def _declared(storage: ir.Storage, wording: Wording) -> list[Way]:
    if isinstance(storage, ir.Zone) and not is_mixed(storage.supply):
        return [Way(EVERYBODY, "size", Extent.WHOLE, storage.span)]
    if seen := wording.seen_by.get(storage.name):
        test = seen.condition.span.text if seen.condition else ""
        return [Way(seen.who.span.text, "declared", Extent.WHOLE, storage.span, test=test)]
    return [_owners(storage.span)] * (storage.visibility == "private")


def _owners(span: Span) -> Way:
    return Way(OWNER, "declared", Extent.WHOLE, span)
