"""The steps that a player does not know to have happened."""

from collections.abc import Iterable
from functools import lru_cache

from engines import views
from engines.reference import Reference
from engines.steps import Fault, Step, is_unseen
from rulespec import ir


@lru_cache(maxsize=4)
def _engine(game: ir.Game) -> Reference:
    return Reference(game, audit=False)


def bookkeeping(game: ir.Game) -> set[int]:
    """The cells of the compiler's own variables, which are not on the table."""
    inner = (each for each in game.variables if each.internal)
    return {each.cell(at) for each in inner for at in each.instances()} - {ir.PHASE_CELL}


def is_silent(game: ir.Game, step: Step, seat: int | None) -> bool:
    """Whether it is an unseen move that tells `seat` nothing, and changes nothing that it sees."""
    if seat is None or not is_unseen(game, step, seat):
        return False
    if step.fault or views.events_for(step, seat):
        return False
    seen = zip(views.view(game, step.before, seat), views.view(game, step.after, seat), strict=True)
    if {cell for cell, (was, now) in enumerate(seen) if was != now} - bookkeeping(game):
        return False
    try:
        return _engine(game).actor(step.after) == step.actor
    except Fault:
        return False


def noticed(game: ir.Game, steps: Iterable[Step], seat: int | None) -> list[Step]:
    """With no seat, all of them."""
    return [step for step in steps if not is_silent(game, step, seat)]
