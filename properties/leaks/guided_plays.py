"""Random plays that lean towards the steps at which a proof failed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from engines.steps import Chance, Move, Odds, State, Step
from properties.leaks.observations import Looks
from rulespec import ir


@dataclass
class Aim:
    """Suspect steps, by phase and action; who may learn from them; and values that Z3 needed."""

    steps: set[tuple[int, int | None]] = field(default_factory=set)
    watchers: set[int] = field(default_factory=set)
    values: set[int] = field(default_factory=set)


def possible(odds: Odds, value: int) -> bool:
    return value in odds.values and (not odds.weights or odds.weights[odds.values.index(value)] > 0)


def preferring(values: Sequence[int], otherwise: Chance) -> Chance:
    """Gives `values` in order, wherever they can come up."""
    wanted = iter(values)

    def chance(odds: Odds) -> int:
        value = next(wanted, None)
        return value if value is not None and possible(odds, value) else otherwise(odds)

    return chance


def outcomes_of(step: Step) -> list[int]:
    return [value for _, value in step.outcomes]


class Wanderer:
    def __init__(self, looks: Looks, aim: Aim, seed: int) -> None:
        self.looks, self.aim, self.random = looks, aim, Random(seed)

    def chance(self, odds: Odds) -> int:
        aimed = sorted(each for each in self.aim.values if possible(odds, each))
        if aimed and self.random.random() < 0.3:
            return self.random.choice(aimed)
        return odds.at(self.random.randrange(odds.total))

    def _move(self, state: State, legal: Sequence[Move]) -> Move:
        """Each action is as likely as another, however many moves it has."""
        by_action = defaultdict(list)
        for move in legal:
            by_action[move.action].append(move)
        aimed = [each for each in by_action if (state[ir.PHASE_CELL], each) in self.aim.steps]
        actions = aimed if aimed and self.random.random() < 0.5 else [*by_action]
        return self.random.choice(by_action[self.random.choice(actions)])

    def play(self, most_steps: int) -> Iterator[Step]:
        """It stops short of any fault."""
        engine = self.looks.engine
        step = engine.start()
        for _ in range(most_steps):
            if step.fault or (menu := self.looks.menu(state := step.after)) is None:
                return
            yield step
            if not (menu[1] or engine.is_automatic(state)):
                return
            step = engine.step(state, self._move(state, menu[1]) if menu[1] else None, self.chance)
