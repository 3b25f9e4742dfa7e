"""A random play that looks, to one seat, just as the real one did.

The play is built step by step from what the seat saw. Where a step does not fit, a local search
revises earlier hidden choices. Metropolis steps then bring the odds near to those of chance.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod
from random import Random

from engines.adapters.determinization import MOVE, Guess, Replayer
from engines.adapters.evidence import Evidence, Value, move_values
from engines.adapters.hidden_pieces import Choice, Locations, Tracker
from engines.chance import weight_of
from engines.reference import Reference
from engines.reference.engine import probability
from engines.steps import Odds, Step

# In steps of the engine. This takes about two minutes in a large game.
_MOST_EFFORT = 200_000
# One revision often needs others: a card that is played must be drawn, and so not drawn elsewhere.
_CHAIN_LENGTH = 5
# After so many revisions that get no further, the search starts again.
_RESTART_AFTER = 1500
_METROPOLIS_STEPS = 8


class Resampler:
    def __init__(
        self, engine: Reference, seat: int, evidence: Sequence[Evidence], seed: float
    ) -> None:
        self._engine = engine
        self._random = Random(seed)
        self._replayer = Replayer(engine, seat, evidence, self._random)
        # How much revising each choice has been found to bear on the step that does not fit.
        self._relevance: dict[Choice, float] = defaultdict(lambda: 1.0)
        self._tracker = Tracker(engine.game, seat)

    def sample(self) -> list[Step]:
        """A step for each piece of evidence. That of a waiting turn has no outcomes yet."""
        guess, idle = self._replayer.played(Guess(), 0), 0
        while guess.mismatch:
            if self._replayer.effort > _MOST_EFFORT:
                cause = f"no play was found that fits step {guess.fitting + 1} as the seat saw it"
                raise RuntimeError(f"{cause}, in {_MOST_EFFORT:,} steps of search")
            revised = self._repaired(guess)
            if (idle := idle + 1) == _RESTART_AFTER:
                revised = self._replayer.played(Guess(), 0)
            if idle == _RESTART_AFTER or revised.fitting > guess.fitting:
                self._relevance.clear()
                idle = 0
            guess = revised
        for _ in range(_METROPOLIS_STEPS if guess.hidden else 0):
            guess = self._metropolis_step(guess)
        return guess.steps

    def _repaired(self, guess: Guess) -> Guess:
        """A revision that does no harm is kept, since a mismatch may take several to cure."""
        draft = guess
        for _ in range(_CHAIN_LENGTH):
            draft = self._revised(draft)
            if draft.shortfall <= guess.shortfall:
                return draft
        return guess

    def _revised(self, guess: Guess) -> Guess:
        assert guess.mismatch
        random, draft = self._random, guess.copy()
        # A hint can mislead: the value that was shown may be a count, or a sum.
        wanted, unwanted = (
            random.choice(each) if each and random.random() < 0.85 else None
            for each in (guess.mismatch.wanted, guess.mismatch.unwanted)
        )
        if wanted and wanted == unwanted:
            wanted, unwanted = (wanted, None) if random.random() < 0.2 else (None, unwanted)
        recency, located = random.choice((0, 1, 2, 3)), self._locations(guess)
        weights = [
            self._weight(guess, each, wanted, unwanted, located)
            / (1 + guess.fitting - each.step) ** recency
            * max(self._relevance[each], 1e-3)
            for each in guess.hidden
        ]
        if not weights:
            return self._replayer.played(Guess(), 0)
        (choice,) = random.choices(guess.hidden, weights)
        start = choice.step
        if choice.at == MOVE:
            del draft.plan[choice]
            draft.hints = {choice: self._hint(guess, choice)} if wanted else {}
        else:
            odds, old = _outcome(guess, choice)
            value = self._replayer.chance(odds)
            if wanted and wanted[0] == odds.family:
                value = wanted[1]
            draft.plan[choice], draft.trade = value, ((odds.family, old), (odds.family, value))
            if other := self._holder(guess, odds, value, located):
                draft.plan[other], start = old, min(start, other.step)
        draft = self._replayer.played(draft, start)
        if draft.fitting == guess.fitting and draft.mismatch != guess.mismatch:
            self._relevance[choice] = 10
        else:
            self._relevance[choice] *= 0.3 if draft.fitting == guess.fitting else 0.8
        return draft

    def _hint(self, guess: Guess, choice: Choice) -> Counter[Value]:
        """What a secret move has that fits, and what is wanted besides."""
        step = guess.steps[choice.step]
        assert step.move and guess.mismatch
        values = move_values(self._engine.game, step.before, step.move)
        wanted = Counter(guess.mismatch.wanted)
        if not {family for family, _ in values} & {family for family, _ in wanted}:
            return Counter()
        return values - Counter(guess.mismatch.unwanted) + wanted

    def _weight(
        self,
        guess: Guess,
        choice: Choice,
        wanted: Value | None,
        unwanted: Value | None,
        located: Locations,
    ) -> float:
        """How likely it seems that revising this choice would cure the mismatch."""
        step = guess.steps[choice.step]
        if choice.at == MOVE:
            assert step.move
            values = set(move_values(self._engine.game, step.before, step.move))
            known_to = 1
        else:
            odds, value = step.outcomes[choice.at]
            values, known_to = {(odds.family, value)}, step.chance_events[choice.at].audience
        assert guess.mismatch
        place = guess.mismatch.place
        weight = 0.002 if located.get(choice, 0) is None else 1.0
        if place is not None and choice.at != MOVE and located.get(choice) == place + value:
            weight *= 30
        elif known_to:
            weight *= 4
        weight *= 40 if unwanted in values else 1
        if choice.at == MOVE:
            weight *= 200 if wanted and wanted[0] in self._replayer.matcher.written(step) else 5
        elif wanted:
            weight *= 10 if wanted not in values and wanted[0] == odds.family else 1
        return weight

    def _holder(self, guess: Guess, odds: Odds, value: int, located: Locations) -> Choice | None:
        """Another hidden draw of that kind, to trade with. With copies left, maybe none."""
        draws = (c for c in guess.hidden if c.at != MOVE and located.get(c, 0) is not None)
        holders = [
            each
            for each in draws
            for theirs, held in [_outcome(guess, each)]
            if held == value and theirs.family == odds.family and theirs.weights
        ]
        if not holders or (weight_of(odds, value) and self._random.random() < 0.3):
            return None
        return self._random.choice(holders)

    def _locations(self, guess: Guess) -> Locations:
        """Where each piece that was drawn unseen lies, or None once it has come into view."""
        for number in range(len(guess.locations), guess.fitting):
            earlier = guess.locations[-1] if guess.locations else {}
            guess.locations.append(self._tracker.after(earlier, guess.steps[number], number))
        return guess.locations[-1] if guess.locations else {}

    def _metropolis_step(self, guess: Guess) -> Guess:
        """Draws one choice anew, or trades two, and keeps that by Metropolis's rule."""
        random, draft = self._random, guess.copy()
        choice, other = random.choices(guess.hidden, k=2)
        ratio, start = 1.0, choice.step
        if choice.at == MOVE:
            del draft.plan[choice]
        elif other.at != MOVE and other != choice and random.random() < 0.5:
            draft.plan[choice], draft.plan[other] = guess.plan[other], guess.plan[choice]
            start = min(start, other.step)
        else:
            odds, old = _outcome(guess, choice)
            draft.plan[choice] = value = self._replayer.chance(odds)
            ratio = weight_of(odds, old) / weight_of(odds, value)
        if draft.plan == guess.plan:
            return guess
        meant = dict(draft.plan)
        draft = self._replayer.played(draft, start)
        if draft.mismatch or (choice.at != MOVE and not meant.items() <= draft.plan.items()):
            return guess
        new, was = (prod(map(probability, each.steps[start:])) for each in (draft, guess))
        return draft if random.random() / ratio < new / was else guess


def _outcome(guess: Guess, choice: Choice) -> tuple[Odds, int]:
    return guess.steps[choice.step].outcomes[choice.at]
