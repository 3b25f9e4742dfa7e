"""Any spec as an OpenSpiel game. Importing this registers the game `rulespec`."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from engines.adapters.encoding import Encoding
from engines.adapters.episodes import Episode
from engines.adapters.numbering import most_outcomes
from engines.play import replays
from engines.play.loop import MAX_MOVES
from engines.stepping.play import Play, resumed
from rulespec import Configuration, ir, load

_Kind = pyspiel.GameType
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_DEFAULTS: dict[str, Any] = {
    "game": "",
    "players": 0,
    "with": "",
    "read": "",
    "set": "",
    "reward": "",
    "max_moves": MAX_MOVES,
}
# OpenSpiel adds two such lengths together in a 32-bit integer.
_LONGEST_GAME = 2**30 - 1


def _game_type(title: str, *, has_luck: bool, has_secrets: bool, utility: str) -> Any:
    luck, sight = _Kind.ChanceMode, _Kind.Information
    return _Kind(
        short_name="rulespec",
        long_name=title,
        dynamics=_Kind.Dynamics.SEQUENTIAL,
        chance_mode=luck.EXPLICIT_STOCHASTIC if has_luck else luck.DETERMINISTIC,
        information=sight.IMPERFECT_INFORMATION if has_secrets else sight.PERFECT_INFORMATION,
        utility=getattr(_Kind.Utility, utility.upper()),
        reward_model=_Kind.RewardModel.TERMINAL,
        max_num_players=30,
        min_num_players=1,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
        default_loadable=False,
    )


def _has_secrets(game: ir.Game) -> bool:
    is_secret = any(each.secret for action in game.actions for each in action.parameters)
    is_secret |= game.has_unseen_actions
    return is_secret or any(each.visibility != "public" for each in game.storages)


def _joined(words: Iterable[object]) -> str:
    """A game string keeps `=`, commas and brackets for itself."""
    return "+".join(quote(str(word)) for word in words)


def _split(text: str) -> list[str]:
    return [unquote(word) for word in text.split("+") if word]


def _encoding(params: dict[str, Any]) -> Encoding:
    params = _DEFAULTS | params
    configuration = Configuration.from_flags(
        players=params["players"] or None,
        variants=_split(params["with"]),
        readings=_split(params["read"]),
        options=_split(params["set"]),
    )
    spec = load(unquote(params["game"]))
    return Encoding(spec, configuration, params["reward"] or None, params["max_moves"])


def _params(encoding: Encoding) -> dict[str, Any]:
    chosen, saved = encoding.game.configuration, replays.record(encoding.spec, encoding.game, ())
    params = {
        "game": quote(saved["game"]),
        "players": encoding.game.players,
        "with": _joined(saved["with"]),
        "read": _joined(chosen.readings),
        "set": _joined(chosen.options),
        "reward": encoding.reward,
        "max_moves": encoding.max_moves,
    }
    return {name: value for name, value in params.items() if value}


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, source: Encoding | dict[str, Any]) -> None:
        self.encoding = encoding = source if isinstance(source, Encoding) else _encoding(source)
        game, outcomes = encoding.game, most_outcomes(encoding.game)
        (low, high), utility = encoding.reward_bounds, encoding.utility
        info = pyspiel.GameInfo(
            num_distinct_actions=max(1, encoding.numbering.size),
            max_chance_outcomes=outcomes,
            num_players=game.players,
            min_utility=low,
            max_utility=high,
            utility_sum=0.0 if utility == "zero_sum" else None,
            max_game_length=min(encoding.max_moves * encoding.numbering.longest, _LONGEST_GAME),
        )
        kind = _game_type(
            game.title,
            has_luck=bool(outcomes),
            has_secrets=_has_secrets(game),
            utility=utility,
        )
        super().__init__(kind, info, _params(encoding))
        self.first = Episode.first(encoding, None)

    def __reduce__(self) -> tuple[object, ...]:
        return SpielGame, (self.encoding,)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return _LONGEST_GAME if self.max_chance_outcomes() else 0

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer":
        if params:
            raise ValueError(f"an observer takes no parameters, but was given {params}")
        one_seat = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if kind and not (kind.public_info and kind.private_info == one_seat):
            raise ValueError("an observer sees what one seat sees, no more and no less")
        return _Observer(self.encoding, recalls=bool(kind and kind.perfect_recall))


class _Shared:
    """Clones share an episode. A pickle leaves it out, since the history gives it back."""

    def __init__(self, episode: Episode | None = None) -> None:
        self.episode = episode

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return _Shared, ()


def _after(episode: Episode, action: int) -> Episode:
    if episode.history.wait.odds:
        return episode.after_outcome(action)
    return episode.after_choice(action)


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._shared = _Shared(game.first)

    @property
    def episode(self) -> Episode:
        if self._shared.episode is None:
            first: Episode = self.get_game().first
            self._shared.episode = reduce(_after, self.history(), first)
        return self._shared.episode

    def current_player(self) -> int:
        if (episode := self.episode).actor is not None:
            return episode.actor
        return _CHANCE if episode.history.wait.odds else _TERMINAL

    def is_terminal(self) -> bool:
        return self.episode.has_stopped

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.episode.choices)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self.episode.outcomes.items())

    def _apply_action(self, action: int) -> None:
        self._shared = _Shared(_after(self.episode, action))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return self.episode.outcome_text(action)
        return self.episode.choice_text(action)

    def returns(self) -> list[float]:
        return self.episode.rewards

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """A state that `player` cannot tell from this one, made only from what they have seen."""
        if self.episode.encoding.game.has_unseen_actions:
            raise NotImplementedError("a game with unseen actions cannot be resampled")
        return _replayed(self.get_game(), self.episode.resampled(player, sampler()))

    def __reduce__(self) -> tuple[object, ...]:
        return _replayed, (self.get_game(), self.history())

    def __deepcopy__(self, memo: object) -> Any:
        return self.clone()

    def as_play(self) -> Play:
        """The steps that are complete: to look at, or to save as a replay."""
        encoding = self.episode.encoding
        return resumed(encoding.spec, encoding.game, self.episode.history.steps, seed=None)

    def __str__(self) -> str:
        return self.episode.table_text(None)


def _replayed(game: SpielGame, history: Iterable[int]) -> SpielState:
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


class _Observer:
    """No vector of a fixed size holds a whole history, so one that `recalls` gives only text."""

    def __init__(self, encoding: Encoding, *, recalls: bool) -> None:
        self._recalls = recalls
        self.tensor = np.zeros(0 if recalls else len(encoding.features), np.float32)
        self.dict = {} if recalls else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if not self._recalls:
            self.tensor[:] = state.episode.observation(player)

    def string_from(self, state: SpielState, player: int) -> str:
        episode = state.episode
        return episode.information_state(player) if self._recalls else episode.table_text(player)


pyspiel.register_game(
    _game_type("A rulespec game", has_luck=True, has_secrets=True, utility="general_sum"), SpielGame
)
