"""What a thing is worth, from restricted play, and what can be said of it beyond chance."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.agents.base import is_one_team
from engines.play.batches import Habit
from variants.experiments.restricted_play import Numbers, Results, Table
from variants.experiments.restrictions import Subject
from variants.grouping import grouped
from variants.statistics import estimates, repeats
from variants.statistics.estimates import RISK, UNKNOWN, ZERO, Contrast, Estimate, Z
from variants.statistics.totals import joint, moments, whole_win

Verdict = Literal[
    "essential",
    "dominates",
    "helps",
    "unclear",
    "needless",
    "harmful",
    "never_worth",
    "forced",
    "not_offered",
]
# As shares of a whole win, or of twice the spread of the scores: a loss that is worth learning to
# avoid, and one too small to care about.
_FELT, _NEGLIGIBLE = 0.015, 0.03
# Shares of a seat's usual chance: the least that can dominate, the most that can be negligible,
# and nearly all.
_WEIGHTY, _LITTLE, _NEARLY_ALL = 0.1, 0.2, 0.9
# What dominates is worth so many times the next of its sort and this share of the best, and is
# among so small a share of them.
_LEAD, _OF_BEST, _FEW = 1.5, 0.5, 1 / 3
# What is shunned is taken on so few of its turns, and less than this share of random play's rate.
_RARELY, _OF_RANDOM = 0.1, 1 / 3
# If a team's chance is this near to none or to all, its score tells more.
_RARE_WINS = 0.1


class Fall(NamedTuple):
    """How far a figure fell: its value in each repeat, and over all their games together."""

    values: tuple[float, ...] = ()
    pooled: Contrast = Contrast(ZERO, 1.0)

    @property
    def contrast(self) -> Contrast:
        return repeats.difference(self.values, self.pooled) if self.values else self.pooled

    def less(self, other: "Fall | float") -> Contrast:
        """The games' luck is taken to be unshared, which can only overstate it."""
        if not isinstance(other, Fall):
            other = Fall((other,) * len(self.values), Contrast(Estimate(other, other, other), 1))
        ours, theirs = self.pooled.estimate, other.pooled.estimate
        value, margin = ours.value - theirs.value, math.hypot(ours.width, theirs.width) / 2
        p_value = math.erfc(abs(value) * Z / margin / math.sqrt(2)) if margin > 0 else 1.0
        count = max(len(self.values), len(other.values))
        pairs = zip(*(each.values or (0.0,) * count for each in (self, other)), strict=True)
        pooled = Contrast(Estimate(value, value - margin, value + margin), p_value)
        return Fall(tuple(one - two for one, two in pairs), pooled).contrast


_NO_FALL = Fall()


@dataclass(frozen=True, kw_only=True)
class Item:
    """An action or a kind of piece, which the moves of some `actions` name.

    `worth` is how far a seat's chance of winning falls if it alone must do without it whenever it
    has a choice, and `score` how much worse its score gets. Both are over the `seats` to which it
    is offered, and after they have `adjusted`, if they could. Of those games, a share of
    `unfinished` had no result, and count as not won.

    In free play it is `offered` so many times a game to such a seat, beside some other move. It is
    then `taken` at a rate, which is also given for the halves of a game, and for random play.
    """

    subject: Subject
    actions: tuple[str, ...]
    verdict: Verdict
    wins: Fall = _NO_FALL
    points: Fall = _NO_FALL
    seats: tuple[int, ...] = ()
    adjusted: bool = False
    unfinished: float = 0
    offered: float = 0
    taken: Estimate = UNKNOWN
    early: Estimate = UNKNOWN
    late: Estimate = UNKNOWN
    at_random: float = math.nan

    @property
    def kind(self) -> str:
        return self.subject.kind

    @property
    def name(self) -> str:
        return self.subject.name

    @property
    def worth(self) -> Estimate:
        value, low, high = self.wins.contrast.estimate
        return Estimate(value, max(low, -1), min(high, 1))

    @property
    def score(self) -> Estimate:
        return self.points.contrast.estimate

    @property
    def is_measured(self) -> bool:
        return bool(self.seats)

    def fall(self, *, by_score: bool) -> Fall:
        return self.points if by_score else self.wins


def is_judged_by_score(table: Table) -> bool:
    game, free = table.game, Results.joined(table.free(range(table.game.players)))
    chance, key = free.wins.mean() / whole_win(game), game.ranking[0].value
    is_telling = game.loss and _RARE_WINS <= chance <= 1 - _RARE_WINS
    return is_one_team(game) and not is_telling and key.low < key.high


def _unit(table: Table, *, by_score: bool) -> float:
    """What is to a score as a whole win is to wins."""
    scores = Results.joined(table.free(range(table.game.players))).scores
    known = scores[np.isfinite(scores)]
    return 2 * float(known.std()) if by_score and len(known) else 1.0


def chance_of(table: Table, seats: Sequence[int]) -> float:
    return float(Results.joined(table.free(seats)).wins.mean()) / whole_win(table.game)


def measured(table: Table, subject: Subject, *, by_score: bool) -> Item:
    """Learning can only lessen a loss, so a seat that loses nothing is spared it."""
    habits, actions = table.habits_with(subject), table.restrictions.actions(subject)
    seats = tuple(np.flatnonzero(habits[..., Habit.OFFERED].sum(axis=(0, 2))).tolist())
    if not seats:
        return Item(
            subject=subject, actions=actions, verdict="forced" if habits.any() else "not_offered"
        )
    halves = habits.sum(axis=1)
    whole = halves.sum(axis=1)
    offers = float(whole[:, Habit.OFFERED].sum())
    item = Item(
        subject=subject,
        actions=actions,
        verdict="unclear",
        seats=seats,
        offered=offers * table.game.players / len(seats) / table.games,
        taken=_rate(whole),
        early=_rate(halves[:, 0]),
        late=_rate(halves[:, 1]),
        at_random=float(whole[:, Habit.EXPECTED].sum()) / offers,
    )
    item = _played(table, item, adjusted=False)
    loss = item.fall(by_score=by_score).pooled.estimate.value
    is_felt = loss > _FELT * _unit(table, by_score=by_score)
    can_adjust = table.learns and table.care.adjusting
    return _played(table, item, adjusted=True) if is_felt and can_adjust else item


def _played(table: Table, item: Item, *, adjusted: bool) -> Item:
    free = table.free(item.seats, adjusted=adjusted)
    bound = table.without(item.subject, item.seats, adjusted=adjusted)
    return replace(
        item,
        wins=_fall([e.wins for e in free], [e.wins for e in bound], whole_win(table.game)),
        points=_fall([e.scores for e in free], [e.scores for e in bound], None),
        adjusted=adjusted,
        unfinished=Results.joined(bound).unfinished,
    )


def _fall(free: Sequence[Numbers], bound: Sequence[Numbers], whole: int | None) -> Fall:
    def contrast(old: Numbers, new: Numbers) -> Contrast:
        return estimates.difference(moments(new), moments(old), joint(new, old), whole=whole)

    values = (contrast(*pair).estimate.value for pair in zip(free, bound, strict=True))
    return Fall(tuple(values), contrast(np.concatenate(free), np.concatenate(bound)))


def _rate(counts: NDArray[np.float64]) -> Estimate:
    """A game's turns go together, so the interval comes from the spread among the repeats."""
    taken, offered = counts[:, Habit.TAKEN], counts[:, Habit.OFFERED]
    pooled = estimates.proportion(float(taken.sum()), int(offered.sum()))
    # Each repeat counts by its offers, as in any estimate of a ratio.
    values = pooled.value + (taken - pooled.value * offered) / (offered.mean() or 1)
    return repeats.mean(values.tolist(), pooled, share=True)


def judged(table: Table, items: Sequence[Item], *, by_score: bool) -> list[Item]:
    """Strongest first. Each claim must stand at a risk that is divided among all the items."""
    tested = [each for each in items if each.is_measured]
    risk = RISK / max(1, len(tested))

    def fall(item: Item) -> Fall:
        return item.fall(by_score=by_score)

    def value(item: Item) -> float:
        return float(np.nan_to_num(fall(item).contrast.estimate.value))

    def sign(contrast: Contrast) -> float:
        return np.sign(contrast.estimate.value) if contrast.p_value <= risk else 0

    # Play that always scores the same has no spread to go by.
    unit = max([_unit(table, by_score=by_score), *map(value, tested)])

    def usual(item: Item) -> float:
        return unit / 2 if by_score else chance_of(table, item.seats)

    def alone(item: Item) -> Verdict:
        # Players who get nowhere miss nothing, which says nothing of the item.
        slight = min(_NEGLIGIBLE * unit, _LITTLE * usual(item))
        is_slight = slight > 0 and sign(fall(item).less(slight)) < 0
        way = sign(fall(item).contrast)
        if is_slight and _is_shunned(item):
            return "never_worth"
        if way < 0:
            return "harmful"
        if not way:
            # An action that does no harm either is taken as often as any other.
            is_common = item.offered >= 1
            return "needless" if is_slight and is_common and item.kind == "action" else "unclear"
        is_all = not by_score and value(item) >= _NEARLY_ALL * usual(item)
        return "essential" if is_all and item.kind == "action" else "helps"

    def leaders(peers: Sequence[Item]) -> Iterator[Item]:
        """Some that lead all the rest of their sort by a clear gap, which never parts two alike."""
        for count in range(1, min(len(peers), 1 + max(1, int(len(peers) * _FEW)))):
            group, following = peers[:count], peers[count]
            least = max(_LEAD * value(following), _OF_BEST * value(group[0]))
            if value(group[-1]) >= least and all(
                sign(fall(each).less(fall(following))) > 0
                and sign(fall(each).less(_WEIGHTY * usual(each))) > 0
                for each in group
            ):
                # An action may lead only because it is nearly all that there is to do.
                yield from (e for e in group if e.kind == "piece" or e.taken.low > e.at_random)

    ranked = sorted(items, key=lambda each: (-value(each), -np.nan_to_num(each.score.value)))
    ranked = [replace(each, verdict=alone(each)) if each.is_measured else each for each in ranked]
    optional = (each for each in ranked if each.is_measured and each.verdict != "essential")
    sorts = grouped(optional, lambda each: each.subject.family).values()
    dominant = {each.subject for peers in sorts for each in leaders(peers)}
    return [replace(e, verdict="dominates") if e.subject in dominant else e for e in ranked]


def _is_shunned(item: Item) -> bool:
    most = min(_RARELY, _OF_RANDOM * item.at_random)
    return item.taken.high < most and not any(e.value > _RARELY for e in (item.early, item.late))
