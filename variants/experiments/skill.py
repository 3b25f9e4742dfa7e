"""How much skill matters: one searching agent among random ones, in each seat in turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engines.agents.search import SearchAgent
from engines.agents.uniform import RandomAgent
from variants.runs.tasks import Arm, PlayTask
from variants.runs.workers import Workers
from variants.statistics import estimates
from variants.statistics.estimates import Contrast, Estimate, Joint, Moments
from variants.statistics.totals import Figure, Totals, whole_win

SKILL, SKILL_WINS = Figure("skill"), Figure("skill_wins")
# A light search already beats chance clearly, and many games are worth more than a deep one.
SEARCHER = SearchAgent(iterations=20)
# The moves that the searcher may imagine, which sets the default number of games.
_SIMULATED_MOVES = 4_000_000
_FEWEST_GAMES, _MOST_GAMES = 20, 2_000
# A game that drags on under random play would take an age under search.
_MOST_OVERRUN = 10


@dataclass(frozen=True)
class Skill:
    """The searcher's win rate. With no skill in the game it would be one in `players`.

    Where seats win or lose together, `wins` has the same for its side's part of a win.
    """

    agent: str
    games: int
    finished: tuple[int, int]
    base: Estimate
    variant: Estimate
    change: Contrast
    wins: "Skill | None" = None

    @property
    def figures(self) -> dict[Figure, "Skill"]:
        return {SKILL: self} | ({SKILL_WINS: self.wins} if self.wins else {})

    @property
    def unfinished(self) -> int:
        return 2 * self.games - sum(self.finished)


def usual_games(players: int, played: Sequence[Totals]) -> int:
    """None are worth playing if the games do not end."""
    lengths = [each.moments[Figure("moves")] for each in played]
    if any(2 * each.lengths.total() < each.games for each in played):
        return 0
    # At each of its own moves, each iteration plays out the rest: half a game, on average.
    squares = max(each.squares // max(each.count, 1) for each in lengths)
    games = _SIMULATED_MOVES * 2 * players // (SEARCHER.iterations * squares + 1)
    return (
        0 if games * _MOST_OVERRUN < _FEWEST_GAMES else min(max(games, _FEWEST_GAMES), _MOST_GAMES)
    )


def skill(arms: Sequence[Arm], games: int, workers: Workers) -> Skill | None:
    """`games` is rounded up to give each seat as many."""
    game = arms[0].game
    if game.players == 1 or not games:
        return None
    each, whole = -(-games // game.players), whole_win(game)
    seatings = [tuple(_seated(arm, seat) for arm in arms) for seat in range(game.players)]
    workers.prepare(seatings[0], games)
    workers.expect(each * game.players * len(arms))
    played = [
        workers.run(PlayTask(seated), range(seat * each, (seat + 1) * each))
        for seat, seated in enumerate(seatings)
    ]
    if workers.interrupted:
        # Some seats would be missing, and seats differ.
        return None

    def measured(kind: str, wins: Skill | None = None) -> Skill:
        first, second, joint = Moments(), Moments(), Joint()
        for seat, totals in zip(game.seats.labels, played, strict=True):
            first += totals.arms[0].moments[Figure(kind, seat)]
            second += totals.arms[1].moments[Figure(kind, seat)]
            joint += totals.joints[1, Figure(kind, seat)]
        return Skill(
            str(SEARCHER),
            each * game.players,
            (first.count, second.count),
            estimates.share(first, whole),
            estimates.share(second, whole),
            estimates.difference(first, second, joint, whole=whole),
            wins,
        )

    is_common = any(arm.game.has_common_results for arm in arms)
    return measured("win_rate", measured("wins") if is_common else None)


def _seated(arm: Arm, searcher: int) -> Arm:
    agents = (SEARCHER if seat == searcher else RandomAgent() for seat in range(arm.game.players))
    return arm._replace(setup=replace(arm.setup, agents=tuple(agents), leads=False))
