"""Why one given move is illegal, and whether its player may be told."""

from engines.reference.expressions import new_frame
from engines.reference.peeks import Peeks, Watched
from engines.steps import Move, Refusal, State, action_of
from rulespec import ir
from rulespec.ir.analysis import slots_read

__all__ = ["Refusals", "Watched"]


class Refusals:
    def __init__(self, game: ir.Game, peeks: Peeks) -> None:
        self._game = game
        self._peeks = peeks

    def refusal(self, state: State, actor: int, move: Move) -> Refusal | None:
        action = action_of(self._game, state, move)
        span = action.procedure.span
        owners = {local.slot: each for each in action.parameters for local in each.locals}
        for slot, each in owners.items():
            if not each.handful and (given := move.arguments[slot]) not in each.type:
                label = each.type.family.label(given)
                return Refusal(
                    f"`{each.name}` must be in {each.type.name}, and {label} is not", span
                )
        frame = new_frame(action.procedure.slots, move.arguments)
        cells_behind: dict[int, set[int]] = {}

        def watch(expr: ir.Expr) -> tuple[int, set[int]]:
            cells = self._peeks.looking(state, actor)
            value = self._peeks.cached(expr)(cells, frame)
            return value, cells.unseen.union(*(cells_behind.get(s, ()) for s in slots_read(expr)))

        for clause in action.guard:
            if isinstance(clause, ir.Let):
                frame[clause.local.slot], cells_behind[clause.local.slot] = watch(clause.value)
                continue
            if isinstance(clause, ir.When):
                allowed, unseen = watch(clause.condition)
                reason = clause.reason or f"the rules say `{(clause.span or span).text}`"
                where = clause.span or span
            else:
                most, unseen = watch(clause.last)
                allowed = clause.first.low <= frame[clause.local.slot] <= most
                reason, where = "those pieces are not there to choose", span
            if not allowed:
                return Refusal(reason, where, bool(unseen))
        return None
