"""A study: tables of simulations that one file describes and one command repeats.

Every share here is of all the games played, so that an unfinished game is an outcome of its own.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.simulation.simulator import Ending
from properties.lapses import Lapse, counts_over, explained, peeks
from rulespec import InputError, Spec, load
from rulespec.diagnostics import each_of
from variants.experiments.study_files import RowPlan, StudyFile, TablePlan, read_study
from variants.runs.plans import Plan, Progress, require_range
from variants.runs.starts import configured, start_of
from variants.runs.tasks import Arm, RecordTask
from variants.runs.workers import Workers
from variants.simulations.simulation import unread_notices
from variants.statistics import estimates
from variants.statistics.estimates import Estimate
from variants.statistics.totals import Records, joint, moments, side_columns, whole_win


@dataclass(frozen=True)
class Lengths:
    """How many `finished` games had each length. The `unfinished` outlast every length."""

    finished: Counter[int]
    unfinished: int

    @property
    def games(self) -> int:
        return self.finished.total() + self.unfinished

    def beyond(self, length: int) -> Estimate:
        """The share of games that go on for longer: a point of the survival curve."""
        longer = sum(games for each, games in self.finished.items() if each > length)
        return estimates.proportion(longer + self.unfinished, self.games)

    def within(self, percent: int) -> int | None:
        """The length by which so many of the games have ended. None if they never have."""
        ended = 0
        for length in sorted(self.finished):
            ended += self.finished[length]
            if ended * 100 >= percent * self.games:
                return length
        return None


@dataclass(frozen=True, kw_only=True)
class Row:
    """`change` is the table's seat's win rate, less that in the first row of this row's group.

    `reached` is the share of games that the table's `among` picks out. `win_rate_there` and
    `lengths` are over those games. A game whose metric faults is left out of what rests on it.
    `wins`, `wins_change` and `wins_there` give each seat all of its side's part of a win.
    """

    labels: tuple[str, ...]
    arm: Arm
    start: str | None
    endings: Counter[int]
    win_rate: tuple[Estimate, ...]
    change: Estimate | None
    reached: Estimate
    win_rate_there: tuple[Estimate, ...]
    wins: tuple[Estimate, ...]
    wins_change: Estimate | None
    wins_there: tuple[Estimate, ...]
    side_wins: dict[str, Estimate]
    lengths: Lengths
    lapses: tuple[Lapse, ...] = ()

    @property
    def games(self) -> int:
        return self.endings.total()

    @property
    def broken(self) -> int:
        return self.endings[Ending.FAULT] + self.endings[Ending.STUCK]


class StudyTable(NamedTuple):
    plan: TablePlan
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Study:
    file: StudyFile
    spec: Spec
    tables: tuple[StudyTable, ...]
    notices: tuple[str, ...]
    partial: bool = False

    @property
    def exit_code(self) -> int:
        return int(any(row.broken for table in self.tables for row in table.rows))


class _Job(NamedTuple):
    plan: RowPlan
    arm: Arm
    games: int


def study(
    file: str | Path,
    *,
    only: Sequence[str] = (),
    games: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Study:
    """`only` names tables, and `games` is the most for any row. May raise `Interrupted`."""
    require_range("--games", games, 1)
    written = read_study(file)
    spec, names = load(written.game), [table.name for table in written.tables]
    written.require("table", only, names)
    plans = [table for table in written.tables if table.name in (only or names)]
    # A mistake in the last row should not have to wait for the first to be played.
    work = each_of(plans, lambda t: [_job(spec, written, t, row, games) for row in t.rows])
    tables = []
    every = [job for rows in work for job in rows]
    notices = {*written.notices, *(each for job in every for each in unread_notices(spec, job.arm))}
    if games and all(job.games < games for job in every):
        notices.add(f"--games {games} changes nothing: it is a cap, and every row asks for fewer.")
    watched: dict[tuple[str | None, ...], tuple[Lapse, ...]] = {}
    with Workers(Plan(jobs=jobs, scheduler=scheduler, progress=progress)) as workers:
        # Nor should an agent that cannot be compiled.
        workers.prepare([job.arm for job in every if job.arm.setup.needs_compiler], 1)
        workers.expect(sum(job.games for job in every))
        for plan, rows in zip(plans, work, strict=True):
            firsts: dict[tuple[str, ...], Records] = {}
            found = []
            for job in rows:
                records = workers.run(RecordTask((job.arm,)), range(job.games))
                if workers.interrupted:
                    break
                with workers.interruptible():
                    first = firsts.setdefault(job.plan.labels[:-1], records)
                    row = _row(plan, job, records, None if first is records else first)
                    strategies = tuple(agent.strategy for agent in job.arm.setup.agents)
                    if strategies not in watched:
                        watched[strategies] = tuple(peeks(*job.arm))
                    found.append(replace(row, lapses=row.lapses + watched[strategies]))
                    notices |= records.notices
            tables += [StudyTable(plan, tuple(found))] if found else []
    result = Study(written, spec, tuple(tables), tuple(sorted(notices)), workers.interrupted)
    return workers.deliver(result)


def _job(spec: Spec, file: StudyFile, table: TablePlan, row: RowPlan, most: int | None) -> _Job:
    settings = row.settings
    try:
        game = spec.game(configured(spec, settings.configuration, settings.start))
        plan = Plan(agents=settings.agents, seed=settings.seed, max_moves=settings.max_moves)
        setup = plan.setup(game, start_of(spec, game, settings.start).point)
    except InputError as problem:
        asked = [(file.place(each), "the study asks for it") for each in row.labels or [table.name]]
        raise InputError(
            *(replace(each, related=(*each.related, *asked)) for each in problem.diagnostics)
        ) from None
    metrics = [metric.name for metric in game.metrics]
    file.require("metric", filter(None, (table.among, table.length)), metrics)
    file.require("seat", [table.seat], game.seats.labels)
    return _Job(row, Arm(game, setup), min(settings.games, most or settings.games))


def _row(table: TablePlan, job: _Job, records: Records, first: Records | None) -> Row:
    game, endings = job.arm.game, records.column("endings")
    whole, names = whole_win(game), [metric.name for metric in game.metrics]
    metrics = dict(zip(names, records.column("metrics").T, strict=True))
    among = metrics[table.among] if table.among else np.ones(len(endings))
    judged = ~np.isnan(among)
    there = judged & (among != 0)
    lengths = metrics[table.length] if table.length else records.column("moves")
    counts = {
        (kind, name): count
        for (kind, name), count in counts_over(*job.arm, records.batches).items()
        if kind != "metric_fault" or name in (table.among, table.length)
    }
    shares, wins = (np.rint(records.column(name) * whole) for name in ("win_shares", "wins"))
    seat = game.seats.labels.index(table.seat)
    sides = side_columns(game, wins, records.column("sides"))

    def rates(columns: Iterable[NDArray[Any]]) -> tuple[Estimate, ...]:
        return tuple(estimates.share(moments(each), whole) for each in columns)

    return Row(
        labels=job.plan.labels,
        arm=job.arm,
        start=job.plan.settings.start,
        endings=Counter(endings.tolist()),
        win_rate=rates(shares.T),
        change=_change(first, records, "win_shares", seat) if first else None,
        reached=estimates.proportion(int(there.sum()), int(judged.sum())),
        win_rate_there=rates(shares[there].T),
        wins=rates(wins.T),
        wins_change=_change(first, records, "wins", seat) if first else None,
        wins_there=rates(wins[there].T),
        side_wins=dict(zip(game.rival_sides, rates(sides.values()), strict=True)),
        lengths=Lengths(
            Counter(map(int, lengths[there & (endings == Ending.FINISHED) & ~np.isnan(lengths)])),
            int(np.sum(there & (endings == Ending.UNFINISHED))),
        ),
        lapses=tuple(explained(*job.arm, counts)),
    )


def _change(first: Records, second: Records, column: str, seat: int) -> Estimate:
    """Games of one number are paired, as far as both rows go."""
    shares = [records.column(column) for records in (first, second)]
    whole = int(np.lcm.reduce(range(1, max(each.shape[1] for each in shares) + 1)))
    one, other = (np.rint(each[:, seat] * whole) for each in shares)
    both = min(len(one), len(other))
    pairs = joint(one[:both], other[:both])
    return estimates.difference(moments(one), moments(other), pairs, whole=whole).estimate
