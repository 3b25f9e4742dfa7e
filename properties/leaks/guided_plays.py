"""Random plays that lean towards the steps at which a proof failed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from engines.chance import drawn, weight_of
from engines.play.loop import play_out
from engines.steps import Move, Odds, State, Step
from properties.kernel.leaks.observations import Observer
from rulespec import ir


@dataclass
class Bias:
    """Suspect steps, by phase and action; who may learn from them; and values that Z3 needed."""

    steps: set[tuple[int, int | None]] = field(default_factory=set)
    watchers: set[int] = field(default_factory=set)
    values: set[int] = field(default_factory=set)


class GuidedPlayer:
    def __init__(self, observer: Observer, bias: Bias, seed: int) -> None:
        self.observer, self.bias, self.random = observer, bias, Random(seed)

    def chance(self, odds: Odds) -> int:
        favoured = sorted(each for each in self.bias.values if weight_of(odds, each))
        if favoured and self.random.random() < 0.3:
            return self.random.choice(favoured)
        return drawn(self.random.randrange)(odds)

    def _move(self, state: State, seat: int, legal: Sequence[Move]) -> Move:
        """Each action is as likely as another, however many moves it has."""
        by_action = defaultdict(list)
        for move in legal:
            by_action[move.action].append(move)
        favoured = [each for each in by_action if (state[ir.PHASE_CELL], each) in self.bias.steps]
        actions = favoured if favoured and self.random.random() < 0.5 else [*by_action]
        return self.random.choice(by_action[self.random.choice(actions)])

    def play(self, most_steps: int) -> Iterator[Step]:
        """It stops short of any fault."""
        for number, step in enumerate(play_out(self.observer.engine, self._move, self.chance)):
            if number == most_steps or step.ends_play or self.observer.menu(step.after) is None:
                return
            yield step
