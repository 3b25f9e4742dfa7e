"""Any spec as a batch of games, or with its extra, for PettingZoo or OpenSpiel."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from engines.adapters.encoding import Encoding, Reward
from engines.play.loop import MAX_MOVES
from rulespec import Configuration, Spec
from rulespec.spec import BASE

if TYPE_CHECKING:
    from engines.adapters.aec import Environment
    from engines.adapters.batches import BatchEnvironment
    from engines.adapters.spiel import SpielGame

__all__ = ["batch_env", "openspiel_game", "pettingzoo_env"]


def batch_env(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    size: int = 256,
    seed: int = 0,
    reward: Reward | None = None,
    max_moves: int = MAX_MOVES,
) -> "BatchEnvironment":
    """So many games, stepped together. The `reward` is as for `pettingzoo_env`."""
    from engines.adapters.batches import BatchEnvironment

    return BatchEnvironment(Encoding(spec, configuration, reward, max_moves), size, seed)


def pettingzoo_env(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    reward: Reward | None = None,
    max_moves: int = MAX_MOVES,
    render_mode: str | None = None,
) -> "Environment":
    """An AEC environment. Unless given, the `reward` is `win`, or `score` with no rival."""
    _require("pettingzoo", "PettingZoo", extra="pettingzoo")
    from engines.adapters.aec import Environment

    return Environment(Encoding(spec, configuration, reward, max_moves), render_mode)


def openspiel_game(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    reward: Reward | None = None,
    max_moves: int = MAX_MOVES,
) -> "SpielGame":
    """A sequential game with explicit chance. The `reward` is as for `pettingzoo_env`."""
    _require("pyspiel", "OpenSpiel", extra="openspiel")
    from engines.adapters.spiel import SpielGame

    return SpielGame(Encoding(spec, configuration, reward, max_moves))


def _require(module: str, title: str, *, extra: str) -> None:
    if find_spec(module) is None:
        hint = f"install rulespec with its `{extra}` extra: pip install '.[{extra}]'"
        raise ModuleNotFoundError(f"{title} is not installed; {hint}", name=module)
