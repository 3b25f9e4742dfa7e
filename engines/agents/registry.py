"""The agents that `--agents` can name."""

from collections.abc import Sequence
from dataclasses import replace

from engines.agents import best, search, trained, uniform
from engines.agents.base import Agent
from rulespec import ir
from rulespec.diagnostics import Span, error, unknown

AGENTS: dict[str, type[Agent]] = {
    kind.name: kind
    for kind in (uniform.RandomAgent, search.SearchAgent, trained.TrainedAgent, best.BestAgent)
}


def usage() -> str:
    *others, last = (
        f"{name}[:{kind.argument}]" if kind.argument else name for name, kind in AGENTS.items()
    )
    return f"{', '.join(others)} or {last}"


def seat_agents(
    game: ir.Game, names: Sequence[str], typed: Sequence[str] = ()
) -> tuple[Agent, ...]:
    """One name fills every seat; several go by seat. An error quotes what was `typed`."""
    span = Span(f"--agents {','.join(typed or names)}")
    if len(names) not in (1, game.players):
        cause = f"{len(names)} agents are named for {game.players} players"
        raise error("flag", span, cause, "name one agent for all seats, or one for each")
    agents = tuple(_with_strategy(game, name.strip(), span) for name in names)
    return agents * game.players if len(agents) == 1 else agents


def _with_strategy(game: ir.Game, text: str, span: Span) -> Agent:
    """A strategy's name alone stands for `random` with it."""
    label, has_strategy, strategy = text.partition("+")
    declared = [each.name for each in game.strategies]
    if text in declared and text not in AGENTS:
        return uniform.RandomAgent(text)
    agent = _agent(label, span)
    if has_strategy and strategy not in declared:
        raise unknown("strategy", strategy, span, declared)
    return replace(agent, strategy=strategy or None)


def _agent(label: str, span: Span) -> Agent:
    name, has_argument, argument = label.partition(":")
    if not (kind := AGENTS.get(name)):
        raise unknown("agent", name, span, AGENTS)
    if has_argument and not kind.argument:
        examples = [name, *(each().label for each in AGENTS.values() if ":" in each().label)]
        hint = "write " + ", or ".join(f"`{each}`" for each in examples)
        raise error("flag", span, f"`{name}` takes no number of iterations", hint)
    return kind.parse(argument, span) if has_argument else kind()
