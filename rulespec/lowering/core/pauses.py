"""An `ask` between lowering and cutting: its phase's name, and the call that stands for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import analysis, build
from rulespec.lowering.core.values import Value
from rulespec.syntax import nodes


class Choice(NamedTuple):
    """`ranges` run through each parameter's values, and `tests` say which moves are legal."""

    parameters: tuple[ir.Parameter, ...]
    ranges: tuple[tuple[ir.Clause, ...], ...]
    tests: tuple[ir.Let | ir.When, ...]

    @property
    def locals(self) -> tuple[ir.Local, ...]:
        return tuple(local for each in self.parameters for local in each.locals)

    @property
    def guard(self) -> tuple[ir.Clause, ...]:
        """Keeps both orders, and puts each test before the arguments that nothing has yet read."""
        guard: list[ir.Clause] = []
        waiting = list(self.ranges)
        for test in self.tests:
            if isinstance(test, ir.When) and test.condition == build.TRUE:
                continue
            read = analysis.slots_read(test)
            while any(
                isinstance(c, ir.Loop) and c.local.slot in read for each in waiting for c in each
            ):
                guard += waiting.pop(0)
            guard.append(test)
        return (*guard, *(clause for each in waiting for clause in each))


class Offer(NamedTuple):
    """One action of an ask. Its `body` takes the pause's parameters, and then the move's."""

    visit: ir.Visit
    choice: Choice
    body: ir.Procedure


@dataclass(frozen=True, eq=False)
class Pause(ir.Procedure):
    """It is never run, but its `body` shows other passes what the offers may do.

    Its name is that of the phase. Its parameters are the player who is asked, and then the locals
    that the offers read from around them; of those, the spec has `named` some.
    """

    offers: tuple[Offer, ...]
    named: tuple[tuple[str, Value], ...]


def phase_names(declarations: Iterable[nodes.Declaration]) -> dict[Span, tuple[str, nodes.Ask]]:
    """Each ask is named after where it stands, so that an ask elsewhere does not rename it."""
    owners = [n for n in declarations if isinstance(n, nodes.Rule | nodes.Phase)]
    taken = {"over", *(each.name for each in owners if isinstance(each, nodes.Phase))}
    found = {}
    for declared in owners:
        actions = declared.actions if isinstance(declared, nodes.Phase) else ()
        for owner in (*actions, declared):
            for ask in nodes.asks_in(owner.body):
                only = len(ask.actions) - ask.may_decline == 1
                stem = f"{owner.name.partition('.')[0]}_{ask.actions[0].name if only else 'choice'}"
                names = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
                taken.add(name := next(each for each in names if each not in taken))
                found[ask.span] = name, ask
    return found
