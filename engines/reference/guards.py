"""Running through the arguments with which an action is legal."""

from collections.abc import Iterator
from itertools import count

from engines.expressions import Expressions, new_frame
from engines.steps import State
from rulespec import ir, limits
from rulespec.diagnostics import error


class Guard:
    """It counts the selections that are tried at each of the action's `stages`.

    The compiler bounds every other choice, but only play shows how much a zone holds.
    """

    def __init__(self, action: ir.Action, expressions: Expressions) -> None:
        self._procedure = action.procedure
        self._stages = [expressions.passes(action.guard[a:b]) for a, b in action.stages]

    def legal(self, state: State) -> list[tuple[int, ...]]:
        frame, arity = new_frame(self._procedure.slots), len(self._procedure.parameters)
        tried = [count(1) for _ in self._stages]

        def passes(stage: int) -> Iterator[tuple[int, ...]]:
            is_last = stage == len(self._stages) - 1
            for _ in self._stages[stage](state, frame):
                if next(tried[stage]) > limits.MOVES_PER_ACTION:
                    name, most = self._procedure.name, limits.MOVES_PER_ACTION
                    cause = f"`{name}` has more than {most:,} moves to choose from"
                    raise error(
                        "limit", self._procedure.span, cause, "split it into several choices"
                    )
                if is_last:
                    yield tuple(frame[:arity])
                else:
                    yield from passes(stage + 1)

        return list(passes(0))
