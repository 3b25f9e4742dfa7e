"""Z3's attempt on two readings, made in a worker so that it keeps to its budget."""

from functools import partial
from typing import Any

from engines.play import replays
from engines.readings.differences import Readings
from engines.work import Budget
from properties.equivalence.walk import Equivalence
from properties.workers import pool
from properties.workers.hashes import game_hash, refuse_if_changed
from properties.workers.threads import Deadline, StoppableThread
from rulespec import Configuration, Spec, ir


def prove_in_worker(
    spec: Spec, games: tuple[ir.Game, ir.Game], budget: Budget, *, unrolling: float
) -> Equivalence:
    """As `induction.prove_by_induction`."""
    deadline = Deadline.of(budget._replace(seconds=budget.seconds + pool.GRACE_SECONDS))
    answers: list[Any] = []
    hashes = [(game.configuration, game_hash(game)) for game in games]
    job = pool.Job(partial(_prove, spec, hashes, budget, unrolling), answers.append, budget)
    with pool.concluded([job], 1) as (future,):
        future.result()
    is_proved, plays = answers[0] if answers else (False, None)
    if not plays:
        return Equivalence(is_proved)
    saved = replays.record(spec, games[0], ()) | {"plays": plays}
    last = deadline.share(1, at_least=pool.LAST_REPLAY_SECONDS)
    replayed = StoppableThread(partial(replays.replay, saved, spec=spec)).result(last)
    return Equivalence(counterexample=replayed.plays[0] if replayed else None)


def _prove(
    spec: Spec,
    hashes: list[tuple[Configuration, str]],
    budget: Budget,
    unrolling: float,
    deadline: float,
    tell: pool.Tell,
) -> None:
    from properties.equivalence.induction import prove_by_induction

    for configuration, content in hashes:
        refuse_if_changed(spec, configuration, content)
    game, other = (spec.game(configuration) for configuration, _ in hashes)
    readings = Readings(game, other)
    is_proved, play = prove_by_induction(
        spec, readings, budget.until(deadline), unrolling=unrolling
    )
    tell((is_proved, play and replays.record(spec, game, play)["plays"]))
