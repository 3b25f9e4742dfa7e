"""Sums over games, which take the same memory however many games there are."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import lcm
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engines.simulation.simulator import Batch, Ending, Followed
from properties.lapses import Count, Subject
from rulespec import ir
from variants.statistics.estimates import UNKNOWN, Estimate, Joint, Moments, proportion

K = TypeVar("K")
S = TypeVar("S", Moments, Joint, Count)

# Of the games that went wrong in each way, so many of the shortest are kept to be looked into.
EXAMPLES = 20
_ABNORMAL_ENDINGS = (Ending.UNFINISHED, Ending.FAULT, Ending.STUCK)


class Figure(NamedTuple):
    """`kind` is its key in the JSON, and `name` a seat or a metric."""

    kind: str
    name: str = ""

    @property
    def key(self) -> str:
        """Its name in CSV and flags, such as `win_rate.p1`."""
        return ".".join(filter(None, self))

    @property
    def is_share(self) -> bool:
        return self.kind in ("win_rate", "shared_wins", "skill")


class Example(NamedTuple):
    """A game by its `number`, ordered by how soon it shows the point."""

    length: int
    number: int


def whole_win(game: ir.Game) -> int:
    """A win, in units that any number of winners can share evenly."""
    return lcm(*range(1, game.players + 1))


def columns(game: ir.Game, batch: Batch, *, leads: bool) -> Iterator[tuple[Figure, NDArray[Any]]]:
    """Each figure's whole-number value in each game, or NaN where the game gives none."""
    whole, seats = whole_win(game), [game.seats.label(seat) for seat in range(game.players)]
    winners = np.count_nonzero(batch.win_shares, axis=1)
    found = [
        *(
            (Figure("win_rate", p), np.rint(batch.win_shares[:, n] * whole))
            for n, p in enumerate(seats)
        ),
        *((Figure("mean_score", p), batch.scores[:, n]) for n, p in enumerate(seats)),
        (Figure("moves"), batch.moves),
        (Figure("shared_wins"), (winners > 1) * whole),
        *([(Figure("lead_changes"), batch.lead_changes)] if leads else []),
        *((Figure("metrics", m.name), batch.metrics[:, n]) for n, m in enumerate(game.metrics)),
    ]
    finished = batch.endings == Ending.FINISHED
    return ((figure, np.where(finished, values, np.nan)) for figure, values in found)


def _exact(values: NDArray[Any]) -> NDArray[Any]:
    """As integers whose cubes can be summed without overflow."""
    if len(values) and int(np.abs(values).max()) ** 3 * len(values) >= 2**63:
        return np.array([int(value) for value in values], object)
    return values.astype(np.int64)


def moments(values: NDArray[Any]) -> Moments:
    return _moments(_exact(values[np.isfinite(values)]))


def _moments(values: NDArray[Any]) -> Moments:
    squares = values * values
    return Moments(len(values), int(values.sum()), int(squares.sum()), int(squares @ values))


def joint(first: NDArray[Any], second: NDArray[Any]) -> Joint:
    both = np.isfinite(first) & np.isfinite(second)
    one, other = _exact(first[both]), _exact(second[both])
    gaps = _moments(_exact(other - one))
    return Joint(len(one), int(one.sum()), int(other.sum()), int(one @ other), gaps)


def _added(one: Mapping[K, S], other: Mapping[K, S]) -> dict[K, S]:
    return {**one, **{k: one[k] + sums if k in one else sums for k, sums in other.items()}}


def _shortest(first: int, chosen: NDArray[np.bool_], lengths: NDArray[Any]) -> list[Example]:
    rows = np.flatnonzero(chosen)
    rows = rows[np.argsort(lengths[rows], kind="stable")[:EXAMPLES]]
    return [Example(int(lengths[row]), first + int(row)) for row in rows]


def _counts(values: NDArray[Any]) -> Counter[int]:
    return Counter({at: count for at, count in enumerate(values.tolist()) if count})


@dataclass(frozen=True)
class Totals:
    """`sites` counts the games that reached each, and `lengths` the finished games by moves."""

    games: int = 0
    seconds: float = 0
    engines: frozenset[str] = frozenset()
    notices: frozenset[str] = frozenset()
    endings: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    sites: Counter[int] = field(default_factory=Counter)
    moments: dict[Figure, Moments] = field(default_factory=dict)
    examples: dict[Ending, list[Example]] = field(default_factory=dict)
    lapses: dict[Subject, Count] = field(default_factory=dict)

    @staticmethod
    def of(
        batch: Batch, figures: Mapping[Figure, NDArray[Any]], lapses: dict[Subject, Count]
    ) -> "Totals":
        return Totals(
            games=len(batch.endings),
            endings=_counts(np.bincount(batch.endings)),
            lengths=_counts(np.bincount(batch.moves[batch.endings == Ending.FINISHED])),
            sites=_counts(batch.sites.sum(axis=0)),
            moments={figure: moments(values) for figure, values in figures.items()},
            examples={
                e: _shortest(batch.first, batch.endings == e, batch.moves)
                for e in _ABNORMAL_ENDINGS
            },
            lapses=lapses,
        )

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.games + other.games,
            self.seconds + other.seconds,
            self.engines | other.engines,
            self.notices | other.notices,
            self.endings + other.endings,
            self.lengths + other.lengths,
            self.sites + other.sites,
            _added(self.moments, other.moments),
            {
                e: sorted(self.examples.get(e, []) + other.examples.get(e, []))[:EXAMPLES]
                for e in _ABNORMAL_ENDINGS
            },
            _added(self.lapses, other.lapses),
        )


@dataclass(frozen=True)
class PairedTotals:
    """Several games played on the same seeds. `joints` pair each later one with the first."""

    arms: tuple[Totals, ...]
    joints: dict[tuple[int, Figure], Joint] = field(default_factory=dict)

    @staticmethod
    def of(arms: tuple[Totals, ...], figures: list[dict[Figure, NDArray[Any]]]) -> "PairedTotals":
        joints = {
            (arm, figure): joint(values, figures[arm][figure])
            for arm in range(1, len(arms))
            for figure, values in figures[0].items()
            if figure in figures[arm]
        }
        return PairedTotals(arms, joints)

    @property
    def games(self) -> int:
        return self.arms[0].games

    def __add__(self, other: "PairedTotals") -> "PairedTotals":
        arms = tuple(one + more for one, more in zip(self.arms, other.arms, strict=True))
        return PairedTotals(arms, _added(self.joints, other.joints))


@dataclass(frozen=True)
class Divergences:
    """Plays followed under another reading. All but `games` and `examples` count finished plays."""

    games: int = 0
    finished: int = 0
    affected: int = 0
    followed: int = 0
    winner_changed: int = 0
    examples: tuple[Example, ...] = ()

    @staticmethod
    def of(rows: Followed) -> "Divergences":
        finished, differs = rows.endings == Ending.FINISHED, rows.differs_at >= 0
        counted = (finished, finished & differs, rows.followed, rows.winner_changed)
        examples = tuple(_shortest(rows.first, differs, rows.differs_at))
        games, (ended, affected, followed, changed) = len(finished), (int(c.sum()) for c in counted)
        return Divergences(games, ended, affected, followed, changed, examples)

    @property
    def games_affected(self) -> Estimate:
        return proportion(self.affected, self.finished)

    @property
    def games_parted(self) -> Estimate:
        return proportion(self.finished - self.followed, self.finished)

    @property
    def winners_changed(self) -> Estimate:
        """Unknown if no play that differs could be followed, since only those could show it."""
        if self.affected and self.affected <= self.finished - self.followed:
            return UNKNOWN
        return proportion(self.winner_changed, self.finished)

    def __add__(self, other: "Divergences") -> "Divergences":
        return Divergences(
            self.games + other.games,
            self.finished + other.finished,
            self.affected + other.affected,
            self.followed + other.followed,
            self.winner_changed + other.winner_changed,
            tuple(sorted(self.examples + other.examples)[:EXAMPLES]),
        )
