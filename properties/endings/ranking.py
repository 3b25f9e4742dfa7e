"""Showing that steps lie on no loop.

States are finite, so endless play needs a loop, and a loop stays in one strongly connected part of
the graph of phases. A quantity that no step of that part raises must be level all round the loop,
so the steps that lower it can be struck out. The part then falls into smaller ones, each with
quantities of its own. If nothing is left, there is no loop. That is a lexicographic ranking.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from engines.symbolic.terms import Value, bounds, support
from engines.symbolic.transitions import Transition
from engines.symbolic.traversal import Evaluator
from properties.endings.cycles import Arc, components
from properties.endings.quantities import Quantities, Quantity
from properties.endings.strides import Strides, evaluate
from properties.proofs.obligations import Failure, Goal, Obligation
from properties.proofs.prover import Prover
from properties.proofs.samples import Rows
from rulespec import ir

_FAILURES_BY_EFFORT = (3, 5, 8)
_MOST_QUANTITIES = 40


@dataclass(frozen=True)
class Link:
    """The steps of a transition that arrive in the phase `target`, and meet `when`."""

    transition: Transition
    target: int
    when: Value

    @property
    def arc(self) -> Arc:
        return self.transition.phase, self.target


@dataclass
class Part:
    """Steps that may yet lie on a loop, along which the quantities in `level` do not change.

    `seen` picks the sampled steps that are among them. `failure` is where a likely quantity failed.
    """

    links: list[Link]
    seen: dict[Arc, NDArray[np.intp]]
    level: tuple[Quantity, ...] = ()
    failure: tuple[Quantity, Failure] | None = field(default=None, compare=False)

    @property
    def phases(self) -> set[int]:
        return {link.target for link in self.links}

    def among(self, links: list[Link]) -> "Part":
        arcs = {link.arc for link in links}
        seen = {arc: rows for arc, rows in self.seen.items() if arc in arcs and len(rows)}
        return Part(links, seen, self.level)


class Ranking:
    """It remembers what was shown, so it can be asked again after `TooMuchWork`."""

    def __init__(self, prover: Prover, strides: Strides) -> None:
        self.prover, self.quantities = prover, Quantities(prover)
        self._terms, self._symbolic, self._strides = prover.terms, prover.symbolic, strides
        self._obligations: dict[object, Obligation] = {}
        self._failures: dict[Obligation, tuple[int, Failure]] = {}
        self._examples: dict[Link, Evaluator | None] = {}
        self._absurd: dict[Link, bool] = {}
        self.used: dict[str, None] = {}

    def whole(self, condition: ir.Function | None, avoided: Sequence[ir.Function]) -> Part:
        """Every step between states that meet the `condition`, and none of those `avoided`."""
        symbolic, terms, over = self._symbolic, self._terms, self._symbolic.game.over

        def inside(phase: int) -> Value:
            state = symbolic.state_at(phase)
            tests = [terms.negate(symbolic.holds(each, state)) for each in avoided]
            tests += [symbolic.holds(condition, state)] if condition else []
            return self.prover.guesser.plain(terms.all(*tests))

        tests = {phase: test for phase in range(over) if (test := inside(phase)) != 0}
        links = []
        for transition in (each for phase in tests for each in symbolic.transitions(phase)):
            for target in (each for each in transition.exits if each in tests):
                later = self.prover.after(transition, target)(tests[target])
                when = terms.all(transition.exits[target].when, tests[transition.phase], later)
                links += [Link(transition, target, when)] * (when != 0)
        seen = {}
        for arc in {link.arc for link in links} & self._strides.pairs.keys():
            sides = zip(self._strides.pairs[arc], arc, strict=True)
            met = [evaluate(symbolic.cells, states, [tests[phase]])[0] for states, phase in sides]
            seen[arc] = np.flatnonzero(met[0] & met[1])
        return Part(links, seen).among(links)

    def remains(self, part: Part, effort: int) -> Iterator[Part]:
        """The parts that could not be struck out. Every loop of `part` lies in one of them."""
        for each in self._connected(part):
            if smaller := self._smaller(each, effort):
                yield from self.remains(smaller, effort)
            else:
                yield each

    def _smaller(self, part: Part, effort: int) -> Part | None:
        """A step that no sample shows may be rare, so only as a last resort is it disproved."""
        rises: list[tuple[Link, Evaluator]] = []
        guesses = Guesses(self, part, rises)
        return (
            self._without(part, self._is_absurd)
            or self._levelled(part, guesses.hinted(), rises, max(effort, 1))
            or self._without(part, lambda link: not self.refute(link, 1, effort))
            or self._levelled(part, islice(guesses, _FAILURES_BY_EFFORT[effort]), rises, effort)
        )

    def _without(self, part: Part, is_impossible: Callable[[Link], bool]) -> Part | None:
        links = [link for link in part.links if link.arc in part.seen or not is_impossible(link)]
        return part.among(links) if len(links) < len(part.links) else None

    def _is_absurd(self, link: Link) -> bool:
        """Whether it is impossible from any state at all, as far as a glance can tell."""
        if link not in self._absurd:
            read, premises = support(link.when), link.transition.premises
            near = (each for each in premises if not support(each) & ~read)
            query = self._symbolic.solver.query(link.when, *near, topic=link.transition)
            self._absurd[link] = query.check(patience=0).status == "impossible"
        return self._absurd[link]

    def _connected(self, part: Part) -> list[Part]:
        labels = components([link.arc for link in part.links], self._symbolic.game.over)
        inner: dict[int, list[Link]] = {}
        for link in part.links:
            if labels[link.transition.phase] == labels[link.target]:
                inner.setdefault(labels[link.target], []).append(link)
        return [*map(part.among, inner.values())]

    def change(self, link: Link, quantity: Quantity) -> Value:
        after = self.prover.after(link.transition, link.target)(quantity.values[link.target])
        return self._terms.subtract(after, quantity.values[link.transition.phase])

    def sampled(self, part: Part, quantities: Sequence[Quantity]) -> Rows:
        """For each quantity, its change in each sampled step."""
        found = [np.zeros((len(quantities), 0), np.int64)]
        for arc, rows in part.seen.items():
            before, after = (
                evaluate(self._symbolic.cells, states[rows], [q.values[phase] for q in quantities])
                for states, phase in zip(self._strides.pairs[arc], arc, strict=True)
            )
            found.append(after - before)
        return np.hstack(found)

    def refute(self, link: Link, also: Value, effort: int) -> Failure | None:
        """None if no reachable step of the link meets `also`."""
        transition, bad = link.transition, self._terms.all(link.when, also)
        return self.show(Obligation(transition.phase, bad, transition.premises, transition), effort)

    def show(self, obligation: Obligation, effort: int) -> Failure | None:
        if obligation.bad == 0:
            return None
        key = obligation.origin, obligation.transition, obligation.bad
        obligation = self._obligations.setdefault(key, obligation)
        tried, failure = self._failures.get(obligation, (-1, None))
        for each in range(tried + 1, effort + 1):
            if not (failure := self.prover.prove(Goal([obligation]), each)):
                self._failures.pop(obligation, None)
                break
            self._failures[obligation] = each, failure
        return failure

    def _levelled(
        self,
        part: Part,
        guesses: Iterable[Quantity],
        rises: list[tuple[Link, Evaluator]],
        effort: int,
    ) -> Part | None:
        """The steps that leave level the first of the guesses that no step raises."""
        for quantity in guesses if len(part.level) < _MOST_QUANTITIES else ():
            for link in part.links:
                goes_up = self._terms.less(0, self.change(link, quantity))
                if failure := self.refute(link, goes_up, effort):
                    part.failure = part.failure or (quantity, failure)
                    rises += [(link, failure.model)] if failure.model else []
                    break
            else:
                self.used[quantity.words] = None
                return self._level_in(part, quantity)
        return None

    def _level_in(self, part: Part, quantity: Quantity) -> Part:
        terms, links = self._terms, []
        for link in part.links:
            when = terms.all(link.when, terms.equal(self.change(link, quantity), 0))
            links += [replace(link, when=when)] * (when != 0)
        seen = {
            arc: rows[self.sampled(Part([], {arc: rows}), [quantity])[0] == 0]
            for arc, rows in part.seen.items()
        }
        return Part(links, seen, (*part.level, quantity)).among(links)

    def example(self, link: Link) -> Evaluator | None:
        """A step of the link, from a state that may not be reachable."""
        if link not in self._examples:
            transition, symbolic = link.transition, self._symbolic
            facts = [*symbolic.cells.structure, *self.prover.proved_in(transition.phase)]
            query = symbolic.solver.query(link.when, *transition.premises, *facts, topic=transition)
            is_found = query.check(patience=1).status == "possible"
            self._examples[link] = query.model() if is_found else None
        return self._examples[link]


class Guesses:
    """Quantities that no sampled step of a part raises, the likeliest first."""

    def __init__(self, ranking: Ranking, part: Part, rises: list[tuple[Link, Evaluator]]) -> None:
        """`rises` will grow by the steps that refute earlier guesses."""
        self._ranking, self._part, self._rises = ranking, part, rises
        self._quantities = ranking.quantities

    @cached_property
    def _unseen(self) -> list[tuple[Link, Evaluator]]:
        """Examples stand in for the steps that no sample shows."""
        links = (link for link in self._part.links if link.arc not in self._part.seen)
        return [(link, model) for link in links if (model := self._ranking.example(link))]

    def hinted(self) -> Iterator[Quantity]:
        """In the author's order, unless the samples show every step and so can judge them."""
        ranking, part = self._ranking, self._part
        hints = [q for measure in self._quantities.measures for q in measure if q not in part.level]
        unseen = [link for link in part.links if link.arc not in part.seen]
        likely = []
        for hint, changes in zip(hints, ranking.sampled(part, hints), strict=True):
            ends = [bounds(ranking.change(link, hint)) for link in unseen]
            if (changes <= 0).all() and all(low <= 0 for low, _ in ends):
                falls = int((changes < 0).sum())
                if falls or any(low < 0 for low, _ in ends):
                    likely.append((hint, 0 if unseen else falls))
        return (hint for hint, _ in sorted(likely, key=lambda each: -each[1]))

    def __iter__(self) -> Iterator[Quantity]:
        simple = sorted(self._likely(self._quantities.simple), key=self._cost)
        yield from (quantity for quantity, _ in simple[:2])
        if fitted := self._fitted():
            yield fitted
        yield from (quantity for quantity, _ in self._likely([q for q, _ in simple[2:]]))
        refuted = -1
        while refuted < (refuted := len(self._rises)) and (fitted := self._fitted()):
            yield fitted

    def _likely(self, quantities: Sequence[Quantity]) -> Iterator[tuple[Quantity, int]]:
        """With the number of steps that lower each."""
        ranking = self._ranking
        quantities = [each for each in quantities if each not in self._part.level]
        for quantity, changes in zip(
            quantities, ranking.sampled(self._part, quantities), strict=True
        ):
            if (changes <= 0).all():
                falls = int((changes < 0).sum()) or sum(
                    model(ranking.change(link, quantity)) < 0 for link, model in self._unseen
                )
                if falls:
                    yield quantity, falls

    def _cost(self, guess: tuple[Quantity, int]) -> tuple[bool, int]:
        quantity, falls = guess
        changes = (self._ranking.change(link, quantity) for link in self._part.links)
        return any(bounds(change)[1] > 0 for change in changes), -falls

    def _fitted(self) -> Quantity | None:
        ranking, part = self._ranking, self._part
        features = self._quantities.simple[: 2 * len(self._quantities.features) : 2]
        imagined = [*self._unseen, *self._rises]
        extra = [[model(ranking.change(link, q)) for q in features] for link, model in imagined]
        arcs = [arc for arc, rows in part.seen.items() for _ in rows]
        arcs += [link.arc for link, _ in imagined]
        if not (arcs and features) or any(abs(n) > 2**40 for row in extra for n in row):
            return None
        changes = np.vstack([ranking.sampled(part, features).T, *extra])
        return self._quantities.fitted(changes, np.array(arcs))
