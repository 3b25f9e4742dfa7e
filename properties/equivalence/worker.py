"""Z3's attempt on two readings, made in a worker so that it keeps to its budget."""

from functools import partial
from typing import Any

from engines.play import replays
from engines.readings.differences import Readings
from engines.work import Budget
from properties.equivalence.walk import Match
from properties.workers import pool
from properties.workers.hashes import game_hash, refuse_if_changed
from properties.workers.threads import Deadline, Errand
from rulespec import Configuration, Spec, ir


def match_in_time(
    spec: Spec, games: tuple[ir.Game, ir.Game], budget: Budget, *, unrolling: float
) -> Match:
    """As `stepwise.match_steps`."""
    deadline = Deadline.of(budget._replace(seconds=budget.seconds + pool.GRACE_SECONDS))
    news: list[Any] = []
    meant = [(game.configuration, game_hash(game)) for game in games]
    job = pool.Job(partial(_match, spec, meant, budget, unrolling), news.append, budget)
    with pool.concluded([job], 1) as (future,):
        future.result()
    is_proved, plays = news[0] if news else (False, None)
    if not plays:
        return Match(is_proved)
    saved = replays.record(spec, games[0], ()) | {"plays": plays}
    last = deadline.share(1, at_least=pool.LAST_REPLAY_SECONDS)
    replayed = Errand(partial(replays.replay, saved, spec=spec)).result(last)
    return Match(parting=replayed.plays[0] if replayed else None)


def _match(
    spec: Spec,
    meant: list[tuple[Configuration, str]],
    budget: Budget,
    unrolling: float,
    deadline: float,
    tell: pool.Tell,
) -> None:
    from properties.equivalence.induction import match_steps

    for configuration, content in meant:
        refuse_if_changed(spec, configuration, content)
    game, other = (spec.game(configuration) for configuration, _ in meant)
    match = match_steps(spec, Readings(game, other), budget.until(deadline), unrolling=unrolling)
    tell((match.is_proved, match.parting and replays.record(spec, game, match.parting)["plays"]))
