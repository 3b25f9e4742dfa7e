"""What happens with best play."""

from collections.abc import Sequence
from dataclasses import replace

from engines.agents.base import Agent
from engines.agents.best import BestAgent
from engines.agents.registry import seat_agents
from engines.agents.uniform import RandomAgent
from engines.play import loop
from properties.solving.results import Objective, Solution, Unsolvable
from properties.solving.solver import Solver
from properties.solving.stakes import usual_objective
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, error, unknown
from rulespec.spec import BASE
from variants.runs.plans import Origin, Plan, Progress, require_range
from variants.runs.starts import configured, start_of

__all__ = ["Solution", "Unsolvable", "solve", "solved_cheaply"]

_OBJECTIVES = ("win", "score")
# What a comparison may spend on each side: enough for Pig to 100.
_CHEAP_STATES = 1_500_000


def solve(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    objective: Objective | None = None,
    agents: str | Sequence[str] = "best",
    start: Origin | None = None,
    max_states: int | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Seats that are not `best` play as told, and are answered. May raise `Unsolvable`."""
    require_range("--max-states", max_states, 1)
    if objective is not None and objective not in _OBJECTIVES:
        raise unknown("objective", objective, Span(f"--objective {objective}"), _OBJECTIVES)
    plan = Plan(agents=agents)
    game = spec.game(plan.seated(configured(spec, configuration, start)))
    seated, begun = seat_agents(game, plan.agent_names), start_of(spec, game, start)
    aim = _objective(seated, objective, Span(f"--agents {','.join(plan.agent_names)}"))
    solver = Solver(
        game,
        seated,
        aim or usual_objective(game),
        begun.point,
        max_states=max_states,
        progress=progress,
    )
    return replace(solver.solution(), start=begun.name)


def _objective(agents: Sequence[Agent], asked: Objective | None, span: Span) -> Objective | None:
    if other := next((e for e in agents if not isinstance(e, BestAgent | RandomAgent)), None):
        hint = (
            f"name `best`, `random` or `random+STRATEGY`; `rulespec simulate` takes `{other.name}`"
        )
        raise error("flag", span, f"the odds of what `{other.name}` plays are not known", hint)
    named = {asked, *(each.objective for each in agents if isinstance(each, BestAgent))} - {None}
    if len(named) > 1:
        raise error("flag", span, "two objectives are named", "name one, with --objective")
    return next(iter(named), None)


def solved_cheaply(games: Sequence[tuple[ir.Game, loop.Start]]) -> tuple[Solution, ...]:
    """With `best` in every seat, and one objective for all. Nothing, unless all can be solved."""
    objective = usual_objective(games[0][0])
    try:
        solvers = [
            Solver(game, [BestAgent()] * game.players, objective, start, max_states=_CHEAP_STATES)
            for game, start in games
        ]
        if any(each.may_give_secrets_away or each.looks_large for each in solvers):
            return ()
        return tuple(each.solution() for each in solvers)
    except Unsolvable:
        return ()
