"""The games that one FAQ draws on: for each number of players, and under other readings."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from engines.agents.base import Agent
from engines.reference import Reference
from properties.lapses import Lapse
from rulespec import Configuration, InputError, Spec, ir
from rulespec.configuration import Choice
from variants.faqs.entries import OtherReading
from variants.faqs.frequencies import Survey
from variants.faqs.mining import Miner
from variants.runs.plans import Plan

_SURVEYED_GAMES = 4000


def arises(game: ir.Game, context: Configuration) -> bool:
    """Whether the game has the variants, readings and options that `context` names."""
    chosen = {Choice(each.name, each.readings[each.chosen].name) for each in game.ambiguities}
    has_variants = set(context.variants) <= set(game.configuration.variants)
    has_options = set(context.options) <= set(game.configuration.options)
    return has_variants and has_options and set(context.readings) <= chosen


class Games:
    """Each is surveyed only when it is first asked for, in `surveyed` plays.

    A `trained` agent plays too, at the lowest count.
    """

    def __init__(
        self, spec: Spec, configuration: Configuration, plan: Plan, trained: Agent | None = None
    ) -> None:
        self._trained = trained
        self.spec, self.configuration, self.plan = spec, configuration, plan
        first = spec.game(configuration)
        self.surveyed = plan.games_for(plan.setup(first), _SURVEYED_GAMES)
        self.counts = (
            [first.players] if configuration.players else spec.player_counts(configuration)
        )
        self.miners: dict[tuple[int, str | None], Miner] = {}
        self.engine = cache(Reference)

    def game(self, players: int, *choices: Choice) -> ir.Game:
        own = Configuration(players=players, readings=choices)
        return self.spec.game(self.configuration.overlaid(own))

    def miner(self, players: int, strategy: str | None = None) -> Miner:
        if (players, strategy) not in self.miners:
            plan = replace(self.plan, agents=f"random+{strategy}") if strategy else self.plan
            trained = self._trained if (players, strategy) == (self.counts[0], None) else None
            survey = Survey(self.game(players), plan, self.surveyed, trained)
            self.miners[players, strategy] = Miner(survey)
        return self.miners[players, strategy]

    def lapses(self) -> Iterator[Lapse]:
        """Nobody asked for a strategy that only serves to find an example, so its own are not."""
        for (_, strategy), miner in self.miners.items():
            yield from (each for each in miner.survey.lapses() if each.name != strategy)

    def other_readings(
        self, game: ir.Game, only: Collection[str] | None = None
    ) -> Iterator[OtherReading]:
        """Each is compiled, which takes long, so `only` may name the ambiguities that matter."""
        first = self.game(self.counts[0])
        wanted = (each for each in game.ambiguities if only is None or each.name in only)
        for ambiguity in (each for each in wanted if arises(first, each.context)):
            for reading in () if ambiguity.is_settled else ambiguity.readings:
                # A variant in force may have settled this ambiguity.
                with suppress(InputError):
                    if reading is not ambiguity.readings[ambiguity.chosen]:
                        choice = Choice(ambiguity.name, reading.name)
                        yield OtherReading(ambiguity, reading, self.game(game.players, choice))
