"""An action that ends the game on the spot, and what it costs."""

from collections.abc import Iterator
from dataclasses import dataclass

from rulespec import ir
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.uses import Effects, Use
from variants.faqs.raised.subjects import Raised


@dataclass(frozen=True)
class Quit(Raised):
    """First the actor's own variables are given these `values`."""

    kind = "quit"
    part = "end"
    values: tuple[tuple[str, int], ...]


def quits(effects: Effects) -> Iterator[Lead]:
    for use in effects.uses:
        acting = [each for each in use.lines if each.acts]
        if len(acting) < 2 or any(each.tests or each.is_looped for each in acting):
            continue
        *before, last = acting
        if not (
            isinstance(goto := last.statement, ir.Goto) and goto.phase.low == effects.game.over
        ):
            continue
        values = [found for each in before if (found := _own_value(use, each.statement))]
        if len(values) == len(before) and not use.action.parameters:
            subject = Quit((use.action.name,), tuple(values))
            yield Lead(subject, use.site, (use.action.procedure.span,), has_example=True)


def _own_value(use: Use, store: ir.Effect) -> tuple[str, int] | None:
    if isinstance(store, ir.Store) and isinstance(store.value, ir.Const):
        is_own = store.indices == (use.actor,) and store.variable.type.family == ir.NUMBER
        return (store.variable.name, store.value.value) if is_own else None
    return None
