"""Any spec as a PettingZoo environment."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from engines.adapters.encoding import Encoding
from engines.adapters.episodes import Episode
from engines.chance import Stream
from engines.play.names import IllegalMove
from engines.stepping.play import Play, resumed

_RENDER_MODES = ["ansi", "human"]


class Environment(AECEnv):  # type: ignore[misc]
    """Agent `player_0` sits at `p1`. Each reset with no seed goes on to that seed's next game."""

    def __init__(self, encoding: Encoding, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode must be one of {_RENDER_MODES}, or None")
        self._encoding, self.render_mode = encoding, render_mode
        self._seed, self._game_number = secrets.randbits(63), -1
        self.metadata = {
            "name": encoding.game.title,
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(encoding.game.players)]
        self.feature_names, lows, highs = map(list, zip(*encoding.features, strict=True))
        self._size = max(1, encoding.numbering.size)
        self.action_spaces = {each: spaces.Discrete(self._size) for each in self.possible_agents}
        self.observation_spaces = {
            each: spaces.Dict(
                observation=spaces.Box(np.array(lows, np.float32), np.array(highs, np.float32)),
                action_mask=spaces.Box(0, 1, (self._size,), np.int8),
            )
            for each in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seed, self._game_number = int(seed), -1
        self._game_number += 1
        self._episode = Episode.first(self._encoding, Stream(self._seed, self._game_number).counter)
        self.agents = list(self.possible_agents)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._settle()

    def step(self, action: int | None) -> None:
        if self._episode.has_stopped:
            self._was_dead_step(action)
            return
        if action is None:
            raise IllegalMove(f"{self.agent_selection} must act")
        self._episode = self._episode.after_choice(int(action))
        self._settle()
        if self.render_mode == "human":
            self.render()

    def _settle(self) -> None:
        episode = self._episode
        is_over = episode.history.wait.is_over
        self.agent_selection = self.possible_agents[episode.actor or 0]
        self.rewards = dict(zip(self.agents, episode.rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, is_over)
        self.truncations = dict.fromkeys(self.agents, episode.has_stopped and not is_over)
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        seat, mask = self.possible_agents.index(agent), np.zeros(self._size, np.int8)
        if seat == self._episode.actor:
            mask[list(self._episode.choices)] = 1
        return {"observation": self._episode.observation(seat), "action_mask": mask}

    def information_state(self, agent: str) -> str:
        """All that the agent has seen so far."""
        return self._episode.information_state(self.possible_agents.index(agent))

    def action_text(self, action: int) -> str:
        """What a legal action does, in the spec's words."""
        return self._episode.choice_text(int(action))

    def as_play(self) -> Play:
        """The moves so far, apart from this environment: to look at, or to save as a replay."""
        encoding = self._encoding
        return resumed(encoding.spec, encoding.game, self._episode.history.steps, seed=0)

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self._episode.table_text(None), end="\n\n")
        return self._episode.table_text(None) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
