"""Doing without an action or a kind of piece, as a strategy. So every engine and agent obeys it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.mentions import Mentions

# By phase and action.
_Tests = Mapping[tuple[int, int], ir.Expr]


class Subject(NamedTuple):
    """Actions of one name are one subject. `family` is the type of a piece."""

    kind: Literal["action", "piece"]
    name: str
    family: str = ""


def subjects_of(game: ir.Game) -> list[Subject]:
    actions = dict.fromkeys(Subject("action", each.name) for each in game.actions)
    families = (supply.family for supply in game.supplies)
    return [*actions, *(Subject("piece", n, each.name) for each in families for n in each.labels)]


def strategy_name(subject: Subject | None, own: str | None) -> str:
    """For an agent with its `own` strategy. No spec can give one of these names."""
    return f"{own or ''} without {'.'.join(subject) if subject else 'nothing'}"


class Restrictions:
    """`game` has a strategy for each of `named`, first and in order. A move can name no others.

    It has one more for each of these with each strategy that an agent keeps to as its `own`.
    """

    def __init__(self, game: ir.Game, subjects: Sequence[Subject], own: Collection[str]) -> None:
        self._plain = game
        self._mentions = {
            (phase, number): Mentions(game, phase, number)
            for phase, each in enumerate(game.phases)
            for number in range(len(each.actions))
        }
        found = {each: dict(self._naming(each)) for each in subjects}
        self._tests = {subject: tests for subject, tests in found.items() if tests}
        self.named = list(self._tests)
        added = (
            ir.Strategy(
                strategy_name(subject, kept.name if kept else None), "", self._avoiding(tests, kept)
            )
            for kept in (None, *(each for each in game.strategies if each.name in own))
            for subject, tests in (*self._tests.items(), (None, {}))
        )
        self.game = replace(game, strategies=(*added, *game.strategies))

    def actions(self, subject: Subject) -> tuple[str, ...]:
        """Those whose moves can name it."""
        return tuple(dict.fromkeys(self._action(at).name for at in self._tests.get(subject, ())))

    def _action(self, at: tuple[int, int]) -> ir.Action:
        return self._plain.phases[at[0]].actions[at[1]]

    def _naming(self, subject: Subject) -> Iterator[tuple[tuple[int, int], ir.Expr]]:
        families = {each.family.name: each.family for each in self._plain.supplies}
        for at, mentions in self._mentions.items():
            test: ir.Expr = build.const(self._action(at).name == subject.name)
            if family := families.get(subject.family):
                test = mentions.test(family, family.numbers[subject.name])
            if test.high:
                yield at, test

    def _avoiding(
        self, tests: _Tests, kept: ir.Strategy | None
    ) -> dict[tuple[int, int], ir.Function]:
        """To avoid it comes first, and the strategy that is `kept` decides among what is left."""
        found = {}
        step = 1 + max([1, *(each.value.high for each in kept.tests.values())]) if kept else 1
        for at in self._mentions if kept else tests:
            procedure = self._action(at).procedure
            value = build.negation(tests.get(at, build.FALSE))
            if kept:
                own = kept.tests.get(at)
                rank = build.call(own, procedure.parameters) if own else build.ONE
                value = build.binary("+", build.binary("*", build.const(step), value), rank)
            frame = procedure.parameters, self._mentions[at].slots
            found[at] = ir.Function("without", *frame, value, ir.NUMBER, procedure.span)
        return found
