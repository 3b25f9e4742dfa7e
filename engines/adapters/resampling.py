"""A random play that looks, to one seat, just as the real one did.

The guesses are those of the `search` agent. Each is replayed here before it is believed.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from engines import views
from engines.agents.search import Guesser
from engines.agents.uniform import RandomAgent
from engines.chance import CannotComeUp, insisting
from engines.native.codegen.unit import Unavailable
from engines.native.runner import NativeRunner
from engines.play.batches import Setup
from engines.play.history import History
from engines.reference import Reference
from engines.steps import Move, move_text
from rulespec import ir
from rulespec.diagnostics import Span, error

_MOST_TRIES = 100


def resampled(history: History, seat: int, seed: float) -> History:
    """If a step waits for chance, the sample has none of that step's outcomes yet."""
    engine, luck = history.engine, Random(seed)
    runner, seen = _runner(engine.game, seat), list(_seen(history, seat))
    for _ in range(_MOST_TRIES):
        guess = runner.guess(history, luck.getrandbits(62))
        sample = None if guess is None else _replayed(engine, guess)
        if sample and list(_seen(sample, seat)) == seen:
            return sample
    player = engine.game.seats.label(seat)
    raise RuntimeError(f"no play was found that fits all that {player} saw, in {_MOST_TRIES} tries")


@lru_cache(maxsize=32)
def _runner(game: ir.Game, seat: int) -> NativeRunner:
    agents = tuple(Guesser() if each == seat else RandomAgent() for each in range(game.players))
    try:
        return NativeRunner(game, Setup(agents=agents, max_moves=0), [], jobs=1, quick=False)
    except Unavailable as reason:
        cause = f"resampling runs only as compiled C, but {reason}"
        raise error("flag", Span("resample_from_infostate"), cause) from None


def _replayed(engine: Reference, guess: Sequence[Move | int]) -> History | None:
    chance = insisting(each for each in guess if isinstance(each, int))
    try:
        history = History.following(engine, [engine.start()], chance)
        for move in (each for each in guess if isinstance(each, Move)):
            if move not in history.moves:
                return None
            history = history.after_move(move, chance)
    except CannotComeUp:
        return None
    return history


def _seen(history: History, seat: int) -> Iterator[object]:
    """Each step as the seat saw it, and then what play waits for."""
    engine, game, state = history.engine, history.engine.game, history.state
    for step in history.steps:
        yield step.kind, step.actor, step.ends_play, views.observe(game, step, seat)
        yield step.move and step.actor == seat and engine.moves(step.before)
    actor = engine.actor(state) if history.move else history.actor
    yield actor, history.odds is None, actor == seat and engine.moves(state)
    yield history.move and move_text(game, state, history.move, hide_secrets=actor != seat)
