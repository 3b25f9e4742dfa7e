"""Which value of an option is best, or which values of several."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product
from math import isfinite, prod
from typing import NamedTuple, Unpack

from rulespec import Configuration, Spec, ir
from rulespec.configuration import Choice
from rulespec.diagnostics import Span, error, find
from rulespec.spec import BASE
from variants.runs.plans import Options, Origin, Plan, attributed_to
from variants.runs.starts import configured
from variants.runs.workers import Workers
from variants.simulations.simulation import Experiment, Figures, Simulation, imprecise, play_alike
from variants.statistics.estimates import UNKNOWN, Estimate
from variants.statistics.totals import Figure

# Each value is a compilation and a row of the table.
_MOST_VALUES, _MOST_POINTS = 100, 400
_EXTREMES = {"most": "most", "max": "most", "least": "least", "min": "least"}
_RANGE = re.compile(r"(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})(?:\s*:\s*([0-9]{1,18}))?")
_DASHED = re.compile(r"(-?[0-9]+)\s*(?:[-\u2013~:\u2026]|\.\.\.|to)\s*(-?[0-9]+)")


class Aim(NamedTuple):
    """With an `extreme`, the target is the most or the least that a sound value gave."""

    figure: Figure
    target: float
    extreme: str | None = None


class Point(NamedTuple):
    """`miss` is how far it is from the aim. In a grid, `value` joins its values with commas."""

    value: str
    simulation: Simulation
    miss: Estimate


@dataclass(frozen=True)
class Sweep:
    """With no `aim`, the best value is the one with the smallest gap between sides, or seats.

    There is a point for each combination of the `options`' values, and the last varies fastest.
    """

    options: tuple[str, ...]
    game: ir.Game
    points: tuple[Point, ...]
    aim: Aim | None
    partial: bool
    idle_flags: tuple[str, ...] = ()

    @property
    def option(self) -> str:
        return ",".join(self.options)

    def values_at(self, point: Point) -> dict[str, str]:
        chosen = {each.name: each.value for each in point.simulation.game.configuration.options}
        return {option: chosen[option] for option in self.options}

    def lines_along(self, option: str) -> dict[tuple[Choice, ...], list[Point]]:
        """The points that differ in that option alone, by the values of the others."""
        lines: dict[tuple[Choice, ...], list[Point]] = {}
        for point in self.points:
            others = (Choice(*each) for each in self.values_at(point).items() if each[0] != option)
            lines.setdefault(tuple(others), []).append(point)
        return lines

    @cached_property
    def idle(self) -> tuple[str, ...]:
        """The options whose values all give the same rules and the same figures."""

        def alike(option: str) -> Iterator[bool]:
            for first, *rest in self.lines_along(option).values():
                yield bool(rest) and all(play_alike(first.simulation, p.simulation) for p in rest)

        return tuple(option for option in self.options if all(alike(option)))

    @property
    def has_rivals(self) -> bool:
        games = (point.simulation.game for point in self.points)
        return self.game.players > 1 and not any(game.is_cooperative for game in games)

    @property
    def best(self) -> Point | None:
        """A value under which the rules break down is never the best."""
        sound = [p for p in self.points if isfinite(p.miss.value) and not p.simulation.exit_code]
        has_aim = (self.aim or self.has_rivals) and self.idle != self.options
        return min(sound, key=lambda point: point.miss.value) if sound and has_aim else None

    @property
    def tied(self) -> tuple[Point, ...]:
        """The other values that these games cannot tell from the best."""
        best = self.best
        others = (p for p in self.points if p is not best and not p.simulation.exit_code)
        return tuple(p for p in others if best and p.miss.low <= best.miss.high)

    @property
    def notices(self) -> tuple[str, ...]:
        return (
            *dict.fromkeys(notice for each in self.points for notice in each.simulation.notices),
            *(f"Every value of `{option}` gives the same game." for option in self.idle),
            *self.idle_flags,
        )

    @property
    def exit_code(self) -> int:
        return max(each.simulation.exit_code for each in self.points)


def sweep(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    option: str | None = None,
    values: Iterable[int | str] | None = None,
    grid: Mapping[str, Iterable[int | str]] | None = None,
    aim: str | None = None,
    precision: float | None = None,
    start: Origin | None = None,
    **options: Unpack[Options],
) -> Sweep:
    """Plays each value on the same seeds. `aim` is such as `moves=60`. May raise `Interrupted`.

    A `grid` gives several options' values, in place of one `option` and its `values`.
    """
    if option is not None and values is not None and grid is None:
        grid = {option: values}
    elif not grid or option is not None or values is not None:
        raise TypeError("a sweep takes either `option` and `values`, or a `grid`")
    overridden = (each for each in configuration.options if each.name in grid)
    idle_flags = tuple(f"--set {each} is not used, since it is varied." for each in overridden)
    plan, configuration = Plan(**options), configured(spec, configuration, start)
    combinations = _combinations(grid)
    games = [_game(spec, configuration, choices) for choices in combinations]
    experiment = Experiment(spec, games, plan, start)
    figures = [figure for arm in experiment.task.nothing().arms for figure in arm.moments]
    wanted = _aim(aim, figures) if aim is not None else None
    with Workers(plan) as workers:
        played = workers.run_to(experiment.task, precision, experiment.widest)
    simulations = experiment.simulations(played, partial=workers.interrupted)
    wanted = wanted and _settled(wanted, simulations)
    points = tuple(
        Point(",".join(choice.value for choice in choices), each, _miss(each, wanted))
        for choices, each in zip(combinations, simulations, strict=True)
    )
    idle_flags += imprecise(precision, experiment.widest(played), played)
    fixed = tuple(each for each in configuration.options if each.name not in grid)
    game = spec.game(replace(configuration, options=fixed))
    return workers.deliver(
        Sweep(tuple(grid), game, points, wanted, workers.interrupted, idle_flags)
    )


def grid_of(texts: Iterable[str]) -> dict[str, Sequence[int | str]]:
    grid: dict[str, Sequence[int | str]] = {}
    for text in texts:
        option, values = varied(text)
        # One option named twice takes the values of both.
        grid[option] = _texts(option, chain(grid.get(option, ()), values))
    return grid


def varied(text: str) -> tuple[str, Sequence[int | str]]:
    """An option and its values, from `OPTION=LOW..HIGH[:STEP]` or `OPTION=A,B,C`."""
    span, hint = Span(f"--vary {text}"), "write OPTION=LOW..HIGH[:STEP], or OPTION=A,B,C"
    option, _, values = (part.strip() for part in text.partition("="))
    if found := _DASHED.fullmatch(values):
        # As a value, it would be taken for a subtraction.
        meant = f"did you mean `{option}={found[1]}..{found[2]}`?"
        raise error("flag", span, "a range has two dots", meant)
    if found := _RANGE.fullmatch(values):
        low, high, step = (int(number or 1) for number in found.groups())
        if low > high:
            raise error("flag", span, "the range is empty", f"did you mean `{high}..{low}`?")
        if option and step:
            return option, range(low, high + 1, step)
    elif option and ".." not in values and all(listed := [v.strip() for v in values.split(",")]):
        return option, listed
    raise error("flag", span, "expected an option and its values", hint)


def _texts(option: str, values: Iterable[int | str]) -> list[str]:
    texts: dict[str, None] = {}
    for value in values:
        texts[str(value).lower() if isinstance(value, bool) else str(value)] = None
        if len(texts) > _MOST_VALUES:
            break
    if not 0 < len(texts) <= _MOST_VALUES:
        cause = f"a sweep takes from 1 to {_MOST_VALUES} values"
        raise error("flag", Span(f"--vary {option}"), cause, "give a step, as in 0..1000:50")
    return list(texts)


def _combinations(grid: Mapping[str, Iterable[int | str]]) -> list[tuple[Choice, ...]]:
    axes = [[Choice(name, text) for text in _texts(name, values)] for name, values in grid.items()]
    if (size := prod(map(len, axes))) > _MOST_POINTS:
        cause = f"the grid has {size:,} combinations, and a sweep takes at most {_MOST_POINTS}"
        raise error("flag", Span("--vary"), cause, "give a step, as in 0..1000:50")
    return list(product(*axes))


def _game(spec: Spec, configuration: Configuration, choices: tuple[Choice, ...]) -> ir.Game:
    with attributed_to("--vary", *(f"--set {choice}" for choice in choices)):
        return spec.game(configuration.overlaid(Configuration(options=choices)))


def _aim(text: str, figures: Iterable[Figure]) -> Aim:
    span = Span(f"--aim {text}")
    name, _, target = (part.strip() for part in text.partition("="))
    named = {each.key: each for each in figures}
    named = {each.name: each for each in figures if each.kind == "metrics"} | named
    figure = find("figure", name, span, named)
    if target in _EXTREMES:
        return Aim(figure, 0, _EXTREMES[target])
    if not re.fullmatch(r"-?[0-9]{0,18}\.?[0-9]{1,18}%?", target):
        raise error("flag", span, "expected FIGURE=NUMBER", "write `moves=60` or `moves=most`")
    return Aim(figure, float(target.rstrip("%")) / (100 if target.endswith("%") else 1))


def _settled(aim: Aim, simulations: Iterable[Simulation]) -> Aim:
    if not aim.extreme:
        return aim
    found = (e.estimates.get(aim.figure, UNKNOWN).value for e in simulations if not e.exit_code)
    pick = max if aim.extreme == "most" else min
    return aim._replace(target=pick(filter(isfinite, found), default=0.0))


def _miss(figures: Figures, aim: Aim | None) -> Estimate:
    if aim is None:
        return figures.side_gap or figures.seat_gap
    off = Estimate(*(each - aim.target for each in figures.estimates.get(aim.figure, UNKNOWN)))
    return Estimate(abs(off.value), off.min_size, off.max_size) if isfinite(off.value) else UNKNOWN
