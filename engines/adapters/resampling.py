"""A random play that looks, to one seat, just as the real one did.

The guesses are those of the `search` agent. Each is replayed here before it is believed.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from engines import views
from engines.agents.search import Guesser
from engines.agents.uniform import RandomAgent
from engines.chance import CannotComeUp
from engines.native.codegen.unit import Unavailable
from engines.native.runner import NativeRunner
from engines.play.batches import Setup
from engines.stepping.history import History
from engines.stepping.stepper import Stepper
from engines.steps import Move, Step, move_text
from rulespec import ir
from rulespec.diagnostics import Span, error

_MOST_TRIES = 100


def resampled(history: History, seat: int, seed: float) -> History:
    """If a step waits for chance, the sample has none of that step's outcomes yet."""
    engine, luck = history.stepper.engine, Random(seed)
    runner, seen = _runner(engine.game, seat), list(_seen(history, seat))
    state, move = history.state, history.wait.due.move
    begun = [Step("move", state, state, engine.actor(state), move)] if move else []
    for _ in range(_MOST_TRIES):
        guess = runner.guess(history.steps, begun, luck.getrandbits(62))
        sample = None if guess is None else _replayed(history.stepper, guess)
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


def _replayed(stepper: Stepper, guess: Sequence[Move | int]) -> History | None:
    moves = [each for each in guess if isinstance(each, Move)]
    # Before the first move, and after each.
    outcomes: list[tuple[int, ...]] = [()]
    for each in guess:
        outcomes[-1:] = [outcomes[-1], ()] if isinstance(each, Move) else [(*outcomes[-1], each)]
    try:
        history = History.following(stepper, [stepper.start], None, outcomes[0])
        for move, following in zip(moves, outcomes[1:], strict=True):
            if move not in history.wait.moves:
                return None
            history = history.after_move(move, following)
    except CannotComeUp:
        return None
    return history


def _seen(history: History, seat: int) -> Iterator[object]:
    """Each step as the seat saw it, and then what play waits for."""
    engine, game, state = history.stepper.engine, history.stepper.game, history.state
    for step in history.steps:
        yield step.kind, step.actor, step.ends_play, views.observe(game, step, seat)
        yield step.move and step.actor == seat and engine.moves(step.before)
    wait, move = history.wait, history.wait.due.move
    actor = engine.actor(state) if move else wait.actor
    yield actor, wait.odds is None, actor == seat and engine.moves(state)
    yield move and move_text(game, state, move, hide_secrets=actor != seat)
