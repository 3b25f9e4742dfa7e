"""Sums over games, which take the same memory however many games there are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.simulation.simulator import Batch, Ending, Followed, Setup
from properties.lapses import Count, Subject, counts_of
from rulespec import ir
from variants.statistics.estimates import UNKNOWN, Estimate, Joint, Moments, Sums, added, proportion

# Of the games that went wrong in each way, so many of the shortest are kept to be looked into.
EXAMPLES = 20
_ABNORMAL_ENDINGS = (Ending.UNFINISHED, Ending.FAULT, Ending.STUCK)


class Figure(NamedTuple):
    """`kind` is its key in the JSON, and `name` a seat, a side or a metric."""

    kind: str
    name: str = ""

    @property
    def key(self) -> str:
        """Its name in CSV and flags, such as `win_rate.p1`."""
        return ".".join(filter(None, self))

    @property
    def is_share(self) -> bool:
        return self.kind not in ("mean_score", "moves", "lead_changes", "metrics")


ALL_WIN, ALL_LOSE = Figure("all_win"), Figure("all_lose")
MARGIN, COMEBACK = Figure("margin"), Figure("comeback")
Columns = dict[Figure, NDArray[Any]]


class Example(NamedTuple):
    """A game by its `number`, ordered by how soon it shows the point."""

    length: int
    number: int


class Examples(tuple[Example, ...]):
    """A sum of them keeps only the shortest."""

    def __add__(self, other: tuple[Any, ...]) -> "Examples":
        return Examples(sorted((*self, *other))[:EXAMPLES])


def whole_win(game: ir.Game) -> int:
    """A win, in units that any number of winners can share evenly."""
    return lcm(*range(1, game.players + 1))


def _by_column(table: NDArray[Any]) -> NDArray[Any]:
    """A copy with a row for each column, since numpy is many times slower along a short axis."""
    return table.T.copy()


def _shares(game: ir.Game, table: NDArray[Any]) -> NDArray[Any]:
    """By seat, in parts of `whole_win`."""
    shares = _by_column(table)
    shares *= whole_win(game)
    np.rint(shares, out=shares)
    return shares


def side_columns(game: ir.Game, wins: NDArray[Any], sides: NDArray[Any]) -> Columns:
    """Each side's part of the win in each game, from its seats'."""
    named = game.rival_sides.items()
    return {Figure("side_wins", name): (wins * (sides == n)).max(axis=1) for name, n in named}


def _common_columns(game: ir.Game, batch: Batch, among: Sequence[ir.Game]) -> Columns:
    """What any of the games that it is `among` calls for, so that they can be compared."""
    if not any(each.has_common_results for each in among):
        return {}
    whole, wins = whole_win(game), _shares(game, batch.wins)
    best, seats = wins.max(axis=0), zip(game.seats.labels, wins, strict=True)
    found = side_columns(game, wins.T, _by_column(batch.sides).T)
    found |= {Figure("wins", seat): own for seat, own in seats}
    if any(each.is_cooperative for each in among):
        found[ALL_WIN] = (wins.min(axis=0) > 0) * whole
    if any(each.loss for each in among):
        found[ALL_LOSE] = (best == 0) * whole
    return found | {Figure("shared_by_sides"): ((best > 0) & (best < whole)) * whole}


def _columns(game: ir.Game, setup: Setup, batch: Batch, among: Sequence[ir.Game]) -> Columns:
    """Each figure's whole-number value in each game, or NaN where the game gives none."""
    whole, seats = whole_win(game), game.seats.labels

    def named(kind: str, names: Iterable[str], rows: NDArray[Any]) -> Columns:
        return {Figure(kind, name): values for name, values in zip(names, rows, strict=True)}

    shares = _shares(game, batch.win_shares)
    best = shares.max(axis=0)
    found = {
        **named("win_rate", seats, shares),
        **_common_columns(game, batch, among),
        **named("mean_score", seats, _by_column(batch.scores)),
        Figure("moves"): batch.moves,
        Figure("shared_wins"): ((best > 0) & (best < whole)) * whole,
        **({Figure("lead_changes"): batch.lead_changes} if setup.leads else {}),
        **named("metrics", (each.name for each in game.metrics), _by_column(batch.metrics)),
    }
    if (finished := batch.endings == Ending.FINISHED.value).all():
        return found
    return {figure: np.where(finished, values, np.nan) for figure, values in found.items()}


def _contest_columns(game: ir.Game, batch: Batch) -> Columns:
    """By score, for each game: the winner's `margin` over the best loser, and the most that they
    were ever behind, as `comeback`. Both are NaN unless somebody won and somebody lost.
    """
    won = (batch.wins > 0) & (batch.endings == Ending.FINISHED.value)[:, None]
    merits = batch.scores * game.signs[0]
    winner, loser = (np.where(among, merits, -np.inf).max(axis=1) for among in (won, ~won))
    is_decided = np.isfinite(winner) & np.isfinite(loser)
    margins = np.subtract(winner, loser, out=np.full(len(won), np.nan), where=is_decided)
    comebacks = np.where(won, batch.deficits, np.inf).min(axis=1)
    return {MARGIN: margins, COMEBACK: np.where(is_decided, comebacks, np.nan)}


def _of_one_game(figure: Figure) -> Figure:
    kinds = {"mean_score": "score", "win_rate": "win"}
    return figure._replace(kind=kinds.get(figure.kind, figure.kind))


def rows_of(game: ir.Game, setup: Setup, batch: Batch) -> Columns:
    """What is told of each game by itself. It needs `leads`. A win is a share of 1."""
    figures, whole = _columns(game, setup, batch, [game]), whole_win(game)
    shown = {_of_one_game(f): each / whole if f.is_share else each for f, each in figures.items()}
    return shown | {Figure("moves"): batch.moves} | _contest_columns(game, batch)


def _spreads(game: ir.Game, batch: Batch, figures: Columns) -> dict[Figure, Counter[int]]:
    scores = {_of_one_game(f): each for f, each in figures.items() if f.kind == "mean_score"}
    return {f: _frequencies(each) for f, each in (scores | _contest_columns(game, batch)).items()}


def _frequencies(values: NDArray[Any]) -> Counter[int]:
    found, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    return Counter(dict(zip(map(int, found.tolist()), counts.tolist(), strict=True)))


def _exact(values: NDArray[Any]) -> NDArray[Any]:
    """In a type in which their cubes can be summed without rounding or overflow."""
    largest = max(-int(values.min()), int(values.max())) if len(values) else 0
    if (bound := largest**3 * len(values)) >= 2**63:
        return np.array([int(value) for value in values], object)
    return values.astype(np.float64 if bound < 2**53 else np.int64, copy=False)


def _dot(*factors: NDArray[Any]) -> int:
    """Unlike `@`, it starts no threads, which would take the cores that the games need."""
    return int(np.einsum(",".join("i" * len(factors)) + "->", *factors))


def moments(values: NDArray[Any]) -> Moments:
    is_given = np.isfinite(values)
    return _moments(_exact(values if is_given.all() else values[is_given]))


def _moments(values: NDArray[Any]) -> Moments:
    squares = values * values
    return Moments(len(values), _dot(values), _dot(squares), _dot(squares, values))


def joint(first: NDArray[Any], second: NDArray[Any]) -> Joint:
    if not (both := np.isfinite(first) & np.isfinite(second)).all():
        first, second = first[both], second[both]
    one, other = _exact(np.concatenate([first, second])).reshape(2, len(first))
    return Joint(_dot(one), _dot(other), _dot(one, other), _moments(_exact(other - one)))


def shortest(first: int, chosen: NDArray[np.bool_], lengths: NDArray[Any]) -> Examples:
    rows = np.flatnonzero(chosen)
    rows = rows[np.argsort(lengths[rows], kind="stable")[:EXAMPLES]]
    return Examples(Example(int(lengths[row]), first + int(row)) for row in rows)


def _counts(values: NDArray[Any]) -> Counter[int]:
    return Counter({at: count for at, count in enumerate(values.tolist()) if count})


@dataclass(frozen=True)
class Totals(Sums):
    """`sites` counts the games that reached each, and `lengths` the finished games by moves."""

    games: int = 0
    seconds: float = 0
    engines: frozenset[str] = frozenset()
    notices: frozenset[str] = frozenset()
    endings: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    sites: Counter[int] = field(default_factory=Counter)
    moments: dict[Figure, Moments] = field(default_factory=dict)
    examples: dict[Ending, Examples] = field(default_factory=dict)
    lapses: dict[Subject, Count] = field(default_factory=dict)

    @staticmethod
    def of(game: ir.Game, setup: Setup, batch: Batch, figures: Columns) -> "Totals":
        # Compared with an enum, the whole array would first be widened.
        ended = {ending: batch.endings == ending.value for ending in Ending}
        finished = ended[Ending.FINISHED]
        return Totals(
            games=len(batch.endings),
            endings=_counts(np.array([np.count_nonzero(each) for each in ended.values()])),
            lengths=_counts(np.bincount(batch.moves[finished])),
            sites=_counts(batch.sites.sum(axis=0)),
            moments={figure: moments(values) for figure, values in figures.items()},
            examples={e: shortest(batch.first, ended[e], batch.moves) for e in _ABNORMAL_ENDINGS},
            lapses=counts_of(game, setup, batch, finished),
        )


@dataclass(frozen=True)
class PairedTotals:
    """Several games played on the same seeds. `joints` pair each later one with the first.

    If they were asked for, `batches` has the first one's rows, and `spreads` counts its finished
    games by each seat's score, by margin and by comeback. Those need `leads`.
    """

    arms: tuple[Totals, ...]
    joints: dict[tuple[int, Figure], Joint] = field(default_factory=dict)
    batches: tuple[Batch, ...] = ()
    spreads: dict[Figure, Counter[int]] = field(default_factory=dict)

    @staticmethod
    def of(
        played: Sequence[tuple[ir.Game, Setup, Batch]], *, counts_spreads: bool
    ) -> "PairedTotals":
        figures = [_columns(*each, [game for game, _, _ in played]) for each in played]
        arms = tuple(Totals.of(*each, own) for each, own in zip(played, figures, strict=True))
        joints = {
            (arm, figure): joint(values, figures[arm][figure])
            for arm in range(1, len(arms))
            for figure, values in figures[0].items()
            if figure in figures[arm]
        }
        game, _, batch = played[0]
        spreads = _spreads(game, batch, figures[0]) if counts_spreads else {}
        return PairedTotals(arms, joints, spreads=spreads)

    @property
    def games(self) -> int:
        return self.arms[0].games

    def __add__(self, other: "PairedTotals") -> "PairedTotals":
        arms = tuple(one + more for one, more in zip(self.arms, other.arms, strict=True))
        joints, spreads = added(self.joints, other.joints), added(self.spreads, other.spreads)
        return PairedTotals(arms, joints, self.batches + other.batches, spreads)


@dataclass(frozen=True)
class Divergences(Sums):
    """Plays followed under another reading. All but `games` and `examples` count finished plays."""

    games: int = 0
    finished: int = 0
    affected: int = 0
    followed: int = 0
    winner_changed: int = 0
    examples: Examples = field(default_factory=Examples)

    @staticmethod
    def of(rows: Followed) -> "Divergences":
        finished, differs = rows.endings == Ending.FINISHED, rows.differs_at >= 0
        counted = (finished, finished & differs, rows.followed, rows.winner_changed)
        ended, affected, followed, changed = (int(each.sum()) for each in counted)
        examples = shortest(rows.first, differs, rows.differs_at)
        return Divergences(len(finished), ended, affected, followed, changed, examples)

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


@dataclass(frozen=True)
class Records(Sums):
    """Every game's row, for what sums cannot tell. Unlike the others, it grows with the games."""

    batches: tuple[Batch, ...]
    notices: frozenset[str] = frozenset()

    @property
    def games(self) -> int:
        return sum(len(batch.endings) for batch in self.batches)

    def column(self, name: str) -> NDArray[Any]:
        """In order of game number, which a cluster does not keep."""
        ordered = sorted(self.batches, key=lambda batch: batch.first)
        return np.concatenate([getattr(batch, name) for batch in ordered])
