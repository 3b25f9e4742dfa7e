"""Checking a ranking: a list of rules that strike out steps, until no loop of phases is left.

States are finite, so endless play needs a loop, which stays in one strongly connected part of the
graph of phases. A trap, and a set of states that players can keep to, are made of such loops.
"""

from collections.abc import Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

from engines.symbolic.smt.terms import Value
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation
from properties.kernel.proofs import Lemma, excuses
from properties.kernel.termination.escapes import Escapes, Way
from properties.kernel.termination.links import (
    Link,
    change,
    links_within,
    looping,
    of_the_state,
    scope,
)
from rulespec import ir

# What the prover may choose: nothing to rule out a loop, and the moves too to rule out a trap.
Choice = Literal["nothing", "outcomes", "moves"]
_MOST_MEASURES_NAMED = 6


class Rule(NamedTuple):
    """`values` and `ways` have an entry for each of the `phases`. `words` name the values.

    - `cut`: no step of the `action` is left between the two phases.
    - `loosen`, `forget`: the steps between them lose the check's condition, or every condition.
    - `level`: no step raises any of the values, so a step that lowers one lies on no loop.
    - `escape`: in each phase, one of its ways leaves the steps or lowers the values.
    """

    kind: Literal["cut", "loosen", "forget", "level", "escape"]
    phases: tuple[str, ...]
    action: str = ""
    values: tuple[tuple[Value, ...], ...] = ()
    ways: tuple[tuple[Way, ...], ...] = ()
    words: str = ""


class Ranking(NamedTuple):
    """If it `is_partial`, it leaves out the states that a `known` excuses."""

    check: ir.Check
    choice: Choice
    rules: Sequence[Rule]
    is_partial: bool = False

    @property
    def words(self) -> str:
        used = [*dict.fromkeys(rule.words for rule in self.rules if rule.words)]
        named = ", ".join(used[:_MOST_MEASURES_NAMED])
        more = " and more" * (len(used) > _MOST_MEASURES_NAMED)
        return f"a measure made of {named}{more}" if named else "the order of the phases"


class Rankings:
    """A rule that does not fit the game raises `LookupError`, `TypeError` or `ValueError`."""

    def __init__(self, induction: Induction) -> None:
        self.induction, self._terms = induction, induction.terms
        self._numbers = induction.symbolic.game.phase_names.numbers
        # Escapes have unknowns of their own, so only this gives the same obligations twice.
        self._escapes = cache(self._escape)
        self.change = cache(partial(change, induction))

    def whole(self, check: ir.Check, *, is_partial: bool) -> list[Link]:
        avoided = excuses(self.induction.symbolic.game, check) if is_partial else []
        return [*links_within(self.induction, scope(self.induction, check, avoided))]

    def goal(self, ranking: Ranking) -> Goal | None:
        """None if a loop of phases would be left."""
        links, goal = self.whole(ranking.check, is_partial=ranking.is_partial), Goal()
        for rule in ranking.rules:
            phases, parts, links = {self._numbers[name] for name in rule.phases}, looping(links), []
            for part in parts:
                if phases <= {link.target for link in part}:
                    obligations, part = self.apply(part, rule, ranking.choice)
                    goal.obligations += obligations
                links += part
        return None if looping(links) else goal

    def lemmas(self, ranking: Ranking) -> list[Lemma] | None:
        goal = self.goal(ranking)
        return self.induction.lemmas(goal) if goal else None

    def apply(
        self, part: Sequence[Link], rule: Rule, choice: Choice
    ) -> tuple[list[Obligation], list[Link]]:
        """What must be shown of a strongly connected part, and what is then left of it."""
        phases = tuple(self._numbers[name] for name in rule.phases)
        if rule.kind == "cut":
            cut = [e for e in part if e.arc == phases and e.transition.name == rule.action]
            return [e.obligation(e.when) for e in cut], [e for e in part if e not in cut]
        if rule.kind == "level":
            return self._level(part, self._values(rule))
        if rule.kind == "escape" and choice != "nothing":
            obligations = self._escapes(tuple(part), rule, choice)
            return [*obligations], [link for link in part if not {*link.arc} & {*phases}]
        if rule.kind not in ("loosen", "forget"):
            raise ValueError("no such rule applies")
        return [], [
            link._replace(when=1 if rule.kind == "forget" else exit_.when)
            if link.arc == phases
            else link
            for link in part
            for exit_ in [link.transition.exits[link.target]]
        ]

    def _values(self, rule: Rule) -> dict[int, list[Value]]:
        return {
            self._numbers[name]: [of_the_state(self.induction, each) for each in values]
            for name, values in zip(rule.phases, rule.values, strict=True)
        }

    def _level(
        self, part: Sequence[Link], values: dict[int, list[Value]]
    ) -> tuple[list[Obligation], list[Link]]:
        terms, obligations, left = self._terms, [], []
        for link in part:
            pairs = zip(values[link.transition.phase], values[link.target], strict=True)
            changes = [self.change(link.transition, link.target, *pair) for pair in pairs]
            rises = terms.any(*(terms.less(0, each) for each in changes))
            obligations.append(link.obligation(terms.all(link.when, rises)))
            if (when := terms.all(link.when, *(terms.equal(each, 0) for each in changes))) != 0:
                left.append(link._replace(when=when))
        return obligations, left

    def _escape(self, part: tuple[Link, ...], rule: Rule, choice: Choice) -> list[Obligation]:
        measure = self._values(rule)
        escapes = Escapes(self.induction, part, measure, may_choose=choice == "moves")
        pairs = zip(measure, rule.ways, strict=True)
        return [Obligation(phase, escapes.all_fail(phase, ways)) for phase, ways in pairs]
