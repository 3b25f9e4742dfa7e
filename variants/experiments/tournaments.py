"""Which strategy or agent wins: each meets each other one, in every seat in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from math import isfinite
from typing import NamedTuple, Unpack

from engines.agents.registry import seat_agents
from properties.lapses import Lapse, distinct
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, error
from rulespec.spec import BASE
from variants.runs.plans import Options, Origin, Plan
from variants.runs.starts import configured
from variants.runs.workers import Workers
from variants.simulations.simulation import Experiment, Simulation
from variants.statistics import estimates
from variants.statistics.estimates import Estimate, Moments
from variants.statistics.ranges import range_of
from variants.statistics.totals import Figure, Totals, whole_win

MATCH_GAMES = 2000
# The matches grow as the square of this, and the table with them.
_MOST_ENTRANTS = 16

# The agent in each seat.
Seating = tuple[str, ...]


class Record(NamedTuple):
    """How one seat did, held by `agent`, with `against` in all the others.

    `wins` is its side's part of a win, over the `finished` games. Over several matches, `against`
    is None.
    """

    agent: str
    against: str | None
    finished: int
    wins: Estimate
    score: Estimate


@dataclass(frozen=True)
class Tournament:
    """`standings` has the best first. With no rivals in the game, each agent plays with itself."""

    game: ir.Game
    standings: tuple[Record, ...]
    matches: tuple[Record, ...]
    seatings: tuple[Simulation, ...]
    partial: bool

    @property
    def has_rivals(self) -> bool:
        return _has_rivals(self.game)

    def match(self, agent: str, against: str) -> Record:
        return next(each for each in self.matches if each[:2] == (agent, against))

    def beats(self, agent: str, other: str) -> bool:
        """Beyond luck: it does better among the other's kind than the other does among its own."""
        if self.has_rivals:
            return self.match(agent, other).wins.low > self.match(other, agent).wins.high
        own, others = (_merit(self.game, self.match(each, each)) for each in (agent, other))
        for one, two in zip(own, others, strict=True):
            if one.low > two.high or two.low > one.high:
                return one.low > two.high
        return False

    @property
    def circle(self) -> tuple[str, ...] | None:
        """Three of which each beats the next, and the last the first."""
        for trio in permutations([each.agent for each in self.standings], 3):
            if all(self.beats(trio[n - 1], trio[n]) for n in range(3)):
                return trio
        return None

    @property
    def lapses(self) -> tuple[Lapse, ...]:
        """Each with its games in all the seatings."""
        met = [lapse for each in self.seatings for lapse in each.lapses]
        return tuple(
            first._replace(
                games=first.games and sum(e.games or 0 for e in met if e[:2] == first[:2])
            )
            for first in distinct(*met)
        )

    @property
    def notices(self) -> tuple[str, ...]:
        """An option that one seating leaves unread may be another's, so those are left out."""
        found = [dict.fromkeys(each.notices) for each in self.seatings]
        return tuple(each for part in found[:1] for each in part if all(each in n for n in found))

    @property
    def exit_code(self) -> int:
        return max((each.exit_code for each in self.seatings), default=0)


def tournament(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    start: Origin | None = None,
    **options: Unpack[Options],
) -> Tournament:
    """`agents` are the entrants, and `games` those of each match. May raise `Interrupted`."""
    plan, game = Plan(**options), spec.game(configured(spec, configuration, start))
    named = plan.agent_names if "agents" in options else ["random", *_strategies(game)]
    entrants = _entrants(game, named)
    pairs = list(permutations(entrants, 2)) if _has_rivals(game) else [(e, e) for e in entrants]
    seats = range(game.players if _has_rivals(game) else 1)
    played: dict[Seating, Totals] = {}
    simulations: list[Simulation] = []
    peeked: set[str] = set()
    with Workers(plan) as workers, workers.interruptible():
        wanted = dict.fromkeys(_seating(game, *pair, seat) for pair in pairs for seat in seats)
        for number, seating in enumerate(workers.staged(wanted)):
            experiment = Experiment(spec, [game], replace(plan, agents=seating), start)
            games = -(-plan.games_for(experiment.arms[0].setup, MATCH_GAMES) // len(seats))
            # Each seating has luck of its own, so that their sums are those of independent games.
            first = number * -(-max(plan.games or 0, MATCH_GAMES) // len(seats))
            totals = workers.run(experiment.task, range(first, first + games))
            if not workers.interrupted:
                played[seating], is_new = totals.arms[0], not peeked.issuperset(seating)
                simulations += experiment.simulations(totals, partial=False, peeked=is_new)
                peeked.update(seating)

    def held(agent: str, against: str) -> Iterator[tuple[Totals, int]]:
        """A match that was cut short gives nothing, since seats differ."""
        seatings = [_seating(game, agent, against, seat) for seat in seats]
        if all(each in played for each in seatings):
            yield from zip(map(played.__getitem__, seatings), seats, strict=True)

    matches = [_record(game, agent, against, [*held(agent, against)]) for agent, against in pairs]
    standings = [
        _record(game, agent, None, [e for pair in pairs if pair[0] == agent for e in held(*pair)])
        for agent in entrants
    ]
    standings.sort(
        key=lambda e: [-n.value if isfinite(n.value) else 1e300 for n in _merit(game, e)]
    )
    return workers.deliver(
        Tournament(game, (*standings,), (*matches,), (*simulations,), workers.interrupted)
    )


def _has_rivals(game: ir.Game) -> bool:
    return game.players > 1 and not game.is_cooperative


def _strategies(game: ir.Game) -> list[str]:
    return [f"random+{each.name}" for each in game.strategies]


def _entrants(game: ir.Game, names: Sequence[str]) -> list[str]:
    found = list(dict.fromkeys(str(seat_agents(game, [name], names)[0]) for name in names))
    span = Span(f"--agents {','.join(names)}")
    if len(found) < 2:
        hint = "name two, as in `--agents random,trained`, or add a `strategy` to the spec"
        raise error("flag", span, "a tournament needs two different entrants", hint)
    if len(found) > _MOST_ENTRANTS:
        cause = f"a tournament takes at most {_MOST_ENTRANTS} entrants, and there are {len(found)}"
        raise error("flag", span, cause, "name fewer with --agents")
    return found


def _seating(game: ir.Game, agent: str, against: str, seat: int) -> Seating:
    return tuple(agent if each == seat else against for each in range(game.players))


def _record(
    game: ir.Game, agent: str, against: str | None, held: Sequence[tuple[Totals, int]]
) -> Record:
    def summed(kind: str) -> Moments:
        return sum(
            (each.moments[Figure(kind, game.seats.labels[n])] for each, n in held), Moments()
        )

    wins = summed("wins" if game.has_common_results else "win_rate")
    within = range_of(game, Figure("mean_score", game.seats.labels[0]))
    score = estimates.mean(summed("mean_score"), within)
    return Record(agent, against, wins.count, estimates.share(wins, whole_win(game)), score)


def _merit(game: ir.Game, record: Record) -> tuple[Estimate, Estimate]:
    """Wins, and then the score, turned so that more is better."""
    value, low, high = record.score
    return record.wins, record.score if game.signs[0] > 0 else Estimate(-value, -high, -low)
