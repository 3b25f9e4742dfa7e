"""Many games stepped in one call, for learners."""

from operator import index as integer

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engines.adapters.encoding import Encoding
from engines.adapters.episodes import Episode
from engines.adapters.rows import MOST_SKIPPED, NativeRows, Row, Turns
from engines.chance import Stream
from engines.play.names import IllegalMove
from engines.stepping.history import History
from engines.stepping.play import violation_of
from engines.steps import Step
from rulespec.diagnostics import Span, error

_MOST_BYTES = 2**30


class BatchEnvironment:
    """Row `n` plays the seed's games `n`, `n + size` and so on, one after another."""

    def __init__(self, encoding: Encoding, size: int, seed: int) -> None:
        self._encoding, self.size, self._seed = encoding, integer(size), integer(seed)
        self.players, self.action_count = encoding.game.players, max(1, encoding.numbering.size)
        self.feature_names = [each.name for each in encoding.features]
        self._refuse_size()
        self._rows = self._empty_rows()
        self._first = 0
        # A learner may write in the masks that it is given. None until a turn is complete.
        self._masks: NDArray[np.bool_] | None = None

    def _refuse_size(self) -> None:
        place, encoding = Span(f"size={self.size}"), self._encoding
        if self.size < 1:
            raise error("flag", place, "this is too few", "give 1 or more")
        kept = encoding.game.cell_count + encoding.numbering.longest
        most = _MOST_BYTES // (2 * self.action_count + 4 * len(self.feature_names) + 8 * kept)
        if self.size > most:
            cause = "the states, observations and masks of so many games take over 1 GiB"
            raise error("limit", place, cause, f"give {most:,} or fewer")

    def _empty_rows(self) -> NativeRows | dict[int, Row]:
        stepper = self._encoding.stepper
        stepper.compile()
        return NativeRows(self._encoding, stepper.library, self.size) if stepper.library else {}

    @property
    def engine(self) -> str:
        return "native" if isinstance(self._rows, NativeRows) else "reference"

    @property
    def notices(self) -> list[str]:
        stepper = self._encoding.stepper
        slow = f"The slow reference engine is in use, because {stepper.obstacle}."
        return [*stepper.notices, *[slow] * (self.engine == "reference")]

    def __getstate__(self) -> dict[str, object]:
        """The copy may come to a machine with no compiler."""
        begun = range(0 if self._masks is None else self.size)
        return vars(self) | {"_rows": [self._rows[index] for index in begun]}

    def __setstate__(self, state: dict[str, list[Row]]) -> None:
        vars(self).update(state)
        self._rows = self._empty_rows()
        for index, row in enumerate(state["_rows"]):
            self._rows[index] = row

    def reset(self, seed: int | None = None) -> Turns:
        """With no `seed`, it goes on to games that have not been begun."""
        if seed is not None:
            self._seed, self._first = integer(seed), 0
        elif self._masks is not None:
            latest = max(self._rows[index].game for index in range(self.size))
            self._first = latest - latest % self.size + self.size
        self._masks = None
        for index in range(self.size):
            self._rows[index] = Row(self._encoding.game.initial, 0, self._first + index)
        return self._turns(None)

    def step(self, actions: ArrayLike) -> Turns:
        """Takes a number for each game. If any is refused, nothing changes."""
        return self._turns(self._legal(actions))

    def action_text(self, row: int, action: int) -> str:
        """What a legal action does in that row's game, in the spec's words."""
        self._require_turn()
        return self._episode(self._rows[range(self.size)[row]]).choice_text(int(action))

    def _require_turn(self) -> NDArray[np.bool_]:
        if self._masks is None:
            raise IllegalMove("no games are in play", "call `reset` first")
        return self._masks

    def _legal(self, actions: ArrayLike) -> NDArray[np.int64]:
        masks, given = self._require_turn(), np.asarray(actions)
        if given.shape != (self.size,):
            raise ValueError(f"the actions must have the shape ({self.size},), not {given.shape}")
        if given.dtype.kind not in "iu":
            raise ValueError(f"the actions must be integers, not {given.dtype}")
        numbers = given.astype(np.int64).clip(0, self.action_count - 1)
        is_legal = (numbers == given) & masks[np.arange(self.size), numbers]
        if not is_legal.all():
            row = is_legal.argmin()
            raise IllegalMove(f"action {given[row]} is not among the legal ones in row {row}")
        return numbers

    def _turns(self, actions: NDArray[np.int64] | None) -> Turns:
        self._masks, turns = None, Turns.blank(self._encoding, self.size)
        left = list(range(self.size)) if isinstance(self._rows, dict) else []
        if isinstance(self._rows, NativeRows):
            left = self._rows.step(actions, self._seed, turns)
        for index in left:
            self._step_row(index, None if actions is None else int(actions[index]), turns)
        self._masks = turns.action_masks.copy()
        return turns

    def _episode(self, row: Row) -> Episode:
        here = [Step("start", row.state, row.state)]
        history = History.following(self._encoding.stepper, here, row.luck)
        episode = Episode.at(self._encoding, history, row.moves_made)
        for number in row.prefix:
            episode = episode.after_choice(number)
        return episode

    def _step_row(self, index: int, action: int | None, turns: Turns) -> None:
        """As `runtime/learners.h` does, and it can also say what went wrong."""
        row = self._rows[index]
        if action is None:
            episode, game = self._begun(index, row.game, turns)
        else:
            episode, game = self._episode(row).after_choice(action), row.game
            is_over = episode.history.wait.is_over
            turns.rewards[index], turns.terminated[index] = episode.rewards, is_over
            turns.truncated[index] = episode.has_stopped and not is_over
            if episode.has_stopped:
                _tell_breakdown(index, episode, turns)
                episode, game = self._begun(index, game + self.size, turns)
        state, luck, actor = episode.history.state, episode.history.wait.due.luck, episode.actor
        assert luck is not None and actor is not None
        self._rows[index] = Row(state, luck, game, episode.moves_made, episode.prefix)
        turns.actors[index], turns.observations[index] = actor, episode.observation(actor)
        turns.action_masks[index, [*episode.choices]] = True

    def _begun(self, index: int, first: int, turns: Turns) -> tuple[Episode, int]:
        """The row's first game, from that one on, in which somebody has a move."""
        for game in range(first, first + MOST_SKIPPED * self.size, self.size):
            episode = Episode.first(self._encoding, Stream(self._seed, game).counter)
            if not episode.has_stopped:
                return episode, game
            _tell_breakdown(index, episode, turns)
        cause = f"{MOST_SKIPPED:,} games in a row stopped before anybody had a move"
        hint = "".join(f"{v.place}: {v.message}" for v in turns.violations.get(index, [])[-1:])
        raise error("limit", Span(self._encoding.spec.name), cause, hint)


def _tell_breakdown(index: int, episode: Episode, turns: Turns) -> None:
    history = episode.history
    if not history.wait.is_over and (last := history.last.steps[-1]).ends_play:
        turns.violations.setdefault(index, []).append(violation_of(last.breaches[-1]))
