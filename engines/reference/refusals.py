"""Why one given move is illegal, and whether its player may be told."""

from engines import causes
from engines.expressions import new_frame
from engines.facts import Instance, Shown
from engines.reference.peeks import Peeks
from engines.steps import Fault, Move, Refusal, State, action_of
from rulespec import ir
from rulespec.ir.analysis import slots_read


def first_refusal(
    game: ir.Game, peeks: Peeks, state: State, actor: int, move: Move, *, openly: bool = False
) -> Refusal | None:
    """With `openly`, every test that reads a secret is passed over, whether it holds or not.

    To give the first reason of all would tell the player that the secret tests before it hold.
    """
    action = action_of(game, state, move)
    span = action.procedure.span
    owners = {local.slot: each for each in action.parameters for local in each.locals}
    for slot, each in owners.items():
        if not each.handful and (given := move.arguments[slot]) not in each.type:
            value = Shown.one(each.type.family, given)
            return Refusal(causes.BadArgument(each.name, value, each.type.name), span)
    frame = new_frame(action.procedure.slots, move.arguments)
    cells_behind: dict[int, set[int]] = {}

    def watch(expr: ir.Expr) -> tuple[int, set[int]]:
        cells = peeks.cells_for(state, actor)
        behind = set[int]().union(*(cells_behind.get(s, ()) for s in slots_read(expr)))
        if openly and behind:
            return expr.low, behind
        try:
            value = peeks.cached(expr)(cells, frame)
        except Fault:
            if not (openly and cells.unseen):
                raise
            value = expr.low
        return value, cells.unseen | behind

    for clause in action.guard:
        if isinstance(clause, ir.Let):
            frame[clause.local.slot], cells_behind[clause.local.slot] = watch(clause.value)
        elif isinstance(clause, ir.When):
            allowed, unseen = watch(clause.condition)
            if openly and unseen:
                continue
            match clause:
                case ir.When(ir.Binary(right=ir.Count(of=of, kind=kind)), takes_piece=True) if (
                    not allowed
                ):
                    zone = Instance.of(of.zone, [watch(each)[0] for each in of.indices])
                    missing = causes.NotThere(Shown.one(of.family, watch(kind)[0]), zone)
                    return Refusal(missing, clause.span or span, bool(unseen))
            if not allowed:
                where = clause.span or span
                return Refusal(causes.Required(clause.reason, where.text), where, bool(unseen))
        else:
            most, unseen = watch(clause.last)
            if openly and unseen:
                continue
            if not clause.first.low <= frame[clause.local.slot] <= most:
                return Refusal(causes.PiecesMissing(), span, bool(unseen))
    return None
