"""What each action and each kind of piece is worth, and how a change to the rules shifts that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Unpack

from properties.verdicts import Result
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, unknown
from rulespec.spec import BASE
from variants.experiments import worths
from variants.experiments.comparison import games_to_compare
from variants.experiments.restricted_play import Care, Table
from variants.experiments.restrictions import Subject, subjects_of
from variants.experiments.trainings import checked_effort
from variants.experiments.worths import Item
from variants.runs.plans import Options, Origin, Plan, require_range
from variants.runs.starts import configured
from variants.runs.workers import Workers
from variants.statistics import estimates
from variants.statistics.estimates import Estimate


class Shift(NamedTuple):
    """What a change did to the `worth` and `score` of an item that was `before`.

    It `is_real` if that is beyond chance, allowing for the number of items.
    """

    before: Item
    worth: Estimate
    score: Estimate
    is_real: bool


@dataclass(frozen=True, kw_only=True)
class Balance:
    """`items` has the strongest first: by `worth`, or `by_score` where wins tell little.

    Each has so many `games`, from so many `repeats`, each with a training of its own if the agents
    `learn`. In free play a seat has this `chance` of winning, and a share of `unfinished` games
    reach `max_moves`. If there is a `base`, the `shifts` are from that.
    """

    game: ir.Game
    items: tuple[Item, ...]
    by_score: bool
    chance: float
    unfinished: float
    agents: tuple[str, ...]
    learn: bool
    repeats: int
    games: int
    seed: int
    max_moves: int
    violations: tuple[Result, ...]
    notices: tuple[str, ...]
    partial: bool
    base: "Balance | None" = None
    shifts: Mapping[Subject, Shift] = field(default_factory=dict)

    def item(self, name: str) -> Item:
        """The stronger, if an action and a piece share the name. May raise `KeyError`."""
        return {each.name: each for each in reversed(self.items)}[name]

    @property
    def measured(self) -> list[Item]:
        return [each for each in self.items if each.is_measured]

    def merit(self, item: Item) -> Estimate:
        """What the items are ranked by."""
        return item.score if self.by_score else item.worth

    @property
    def exit_code(self) -> int:
        return int(any(each.is_failure for each in self.violations))


def balance(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    against: Configuration | None = None,
    only: Sequence[str] = (),
    trainings: int | None = None,
    effort: float | None = None,
    start: Origin | None = None,
    **options: Unpack[Options],
) -> Balance:
    """`games` are those for each item, and `agents` are `trained` unless they are given.

    With `against`, that is measured too, for the shifts. May raise `Interrupted`.
    """
    options.setdefault("agents", "trained")
    plan, care = Plan(**options), Care()
    require_range("--trainings", trainings, 2)
    care = care._replace(
        trainings=trainings or care.trainings,
        effort=care.effort if effort is None else checked_effort(effort),
    )
    sides = [configuration] if against is None else [against, configuration]
    sides = [configured(spec, plan.seated(each), start) for each in sides]
    games = games_to_compare(spec, *sides) if sides[1:] else [spec.game(sides[0])]
    result = weighed(spec, games, plan, care, only, start)
    if not result.learn and effort is not None:
        result = replace(
            result, notices=(*result.notices, "--effort is not used: no agent learns.")
        )
    return result


def weighed(
    spec: Spec,
    games: Sequence[ir.Game],
    plan: Plan,
    care: Care,
    only: Sequence[str] = (),
    start: Origin | None = None,
) -> Balance:
    """Of the last of the `games`. If there are two, the first is its base."""
    subjects = _chosen(games, only)
    with Workers(plan) as workers:
        workers.count_stages()
        tables = [
            Table(spec, game, [e for e in subjects_of(game) if e in subjects], start, workers, care)
            for game in games
        ]
        by_score = any(map(worths.is_judged_by_score, tables))
        found: list[list[Item]] = [[] for _ in tables]
        with workers.interruptible():
            for subject in workers.staged(subjects):
                for table, items in zip(tables, found, strict=True):
                    if subject in subjects_of(table.game):
                        items.append(worths.measured(table, subject, by_score=by_score))
    *bases, result = (
        _balance(table, items, workers, by_score=by_score)
        for table, items in zip(tables, found, strict=True)
    )
    return workers.deliver(_shifted(result, bases[0]) if bases else result)


def _chosen(games: Sequence[ir.Game], only: Sequence[str]) -> list[Subject]:
    """A name may be that of an action, of a kind of piece, or of a type of piece."""
    subjects = list(dict.fromkeys(each for game in games for each in subjects_of(game)))
    names = dict.fromkeys(name for each in subjects for name in each[1:] if name)
    for name in only:
        if name not in names:
            raise unknown("action or piece", name, Span(f"--only {name}"), names)
    return [each for each in subjects if not only or set(each[1:]) & set(only)]


def _balance(table: Table, items: Sequence[Item], workers: Workers, *, by_score: bool) -> Balance:
    return Balance(
        game=table.game,
        items=tuple(worths.judged(table, items, by_score=by_score)),
        by_score=by_score,
        chance=worths.chance_of(table, range(table.game.players)),
        unfinished=table.unfinished,
        agents=tuple(map(str, table.agents)),
        learn=table.learns,
        repeats=table.care.trainings,
        games=table.games,
        seed=workers.plan.seed,
        max_moves=table.max_moves,
        violations=tuple(table.violations.values()),
        notices=tuple(table.notices),
        partial=workers.interrupted,
    )


def _shifted(result: Balance, base: Balance) -> Balance:
    before = {each.subject: each for each in base.items}
    pairs = [(before[e.subject], e) for e in result.items if e.subject in before]
    found = {
        old: (new.wins.less(old.wins), new.points.less(old.points))
        for old, new in pairs
        if old.is_measured or new.is_measured
    }
    real = estimates.significant({e.subject: c[result.by_score].p_value for e, c in found.items()})
    shifts = {
        old.subject: Shift(old, wins.estimate, points.estimate, old.subject in real)
        for old, (wins, points) in found.items()
    }
    notices = tuple(dict.fromkeys(base.notices + result.notices))
    return replace(result, base=base, shifts=shifts, notices=notices)
