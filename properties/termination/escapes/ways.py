"""Lists of ways out, for the kernel to check: of single steps, of real runs, or of outcomes."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice, product
from math import prod

from engines.steps import Step
from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Evaluator, Substitution
from engines.symbolic.transitions import Transition
from properties.kernel.termination.escapes import Way, chance_of, given
from properties.proofs.prover import Prover
from properties.proofs.stuck import some_moves
from properties.termination.components import Component
from properties.termination.escapes.runs import Run

Ways = tuple[Way, ...]

_MOST_MOVES = 400
_MOST_OUTCOMES = 216
_MOST_FACES = 12


class WayLists:
    def __init__(self, prover: Prover) -> None:
        self._prover, self._symbolic, self._terms = prover, prover.symbolic, prover.terms
        self.single_steps = cache(self._single_steps)

    def any_step(self, phase: int) -> Ways:
        return tuple(Way(each.name) for each in self._symbolic.transitions(phase))

    def _single_steps(self, phase: int) -> Ways:
        """Some moves, each with its every outcome if they are few, or else with any."""
        found: list[Way] = []
        for transition in self._symbolic.transitions(phase):
            moves = [*islice(self._moves(transition), _MOST_MOVES)]
            most = min(_MOST_OUTCOMES, 2 * _MOST_MOVES // max(1, len(moves)))
            outcomes = self._every_outcome(transition, most) or [None]
            found += (Way(transition.name, *each) for each in product(moves, outcomes))
        return tuple(found)

    def _moves(self, transition: Transition) -> Iterator[tuple[Value, ...]]:
        symbolic, terms = self._symbolic, self._terms
        if transition.action is None:
            yield ()
            return
        action = symbolic.game.phases[transition.phase].actions[transition.action]
        moves = some_moves(symbolic, action, symbolic.state_at(transition.phase), (), False)
        for move in islice(moves, 4 * _MOST_MOVES):
            fits, arguments = given(terms, transition.arguments, move)
            if terms.all(fits, Substitution(terms, arguments)(transition.legal)) != 0:
                yield tuple(map(self._prover.induction.plain, move))

    def _every_outcome(self, transition: Transition, most: int) -> list[tuple[int, ...] | None]:
        """None of them, if they are more than `most`."""
        dice = self._terms.variables_in(chance_of(transition))
        if prod(die.high - die.low + 1 for die in dice) > most:
            return []
        return [*product(*(range(die.low, die.high + 1) for die in dice))]

    def by_luck(self, component: Component, phase: int, stops: Collection[int]) -> Ways:
        """Some outcomes of each move, and on from there until play is in one of the `stops`."""
        found: list[Way] = []
        for transition in self._symbolic.transitions(phase):
            targets = [link.target for link in component.links if link.transition is transition]
            then = tuple(
                (self._name(target), self.by_luck(component, target, {*stops, target}))
                for target in targets
                if target not in stops
            )
            outcomes = self._every_outcome(transition, _MOST_FACES) or self._alike(transition)
            found += (Way(transition.name, None, each, then) for each in outcomes if targets)
        return tuple(found)

    def _alike(self, transition: Transition) -> list[tuple[int, ...] | None]:
        """Any outcome; and if they are all dice, those in which they show the same face."""
        dice = self._terms.variables_in(chance_of(transition))
        if any(each.counts for each in transition.outcomes):
            return [None]
        faces = range(min(_MOST_FACES, max(die.high - die.low + 1 for die in dice)))
        return [None, *(tuple(max(die.low, die.high - n) for die in dice) for n in faces)]

    def _name(self, phase: int) -> str:
        return self._symbolic.game.phase_names.label(phase)

    def with_run(self, ways: Ways, run: Run, free: Collection[int], position: int = 0) -> Ways:
        """The steps at the `free` positions are to work under any outcome."""
        step = run[position]
        action, arguments = step.move or (0, ())
        transition = self._symbolic.transitions(step.before[0])[action]
        outcome = None if position in free else self._outcome(transition, step)
        way = Way(transition.name, arguments, outcome)
        way = next((each for each in ways if each[:3] == way[:3]), way)
        grown = way
        if position + 1 < len(run):
            then, target = dict(way.then), self._name(step.after[0])
            then[target] = self.with_run(then.get(target, ()), run, free, position + 1)
            grown = way._replace(then=tuple(then.items()))
        return tuple(grown if e is way else e for e in ways) if way in ways else (*ways, grown)

    def _outcome(self, transition: Transition, step: Step) -> tuple[int, ...] | None:
        """The values that the step gives the transition's unknowns of chance, if they are plain."""
        cells, dice = self._symbolic.cells, self._terms.variables_in(chance_of(transition))
        values: dict[Value, int] = dict(
            zip(transition.arguments, step.move.arguments if step.move else (), strict=True)
        )

        def variable(unknown: Term) -> int:
            if unknown in cells.addresses:
                return int(cells.value_in(step.before, cells.addresses[unknown]))
            return values.get(unknown, unknown.low)

        left = [*step.outcome_values]
        for event in transition.outcomes:
            if not (read := Evaluator(variable))(event.when):
                continue
            if event.counts:
                taken, left = left[: read(event.value)], left[read(event.value) :]
                values |= {count: taken.count(kind) for kind, count in enumerate(event.counts)}
            elif not left or (support(event.value) and event.value not in dice):
                return None
            else:
                values[event.value] = left.pop(0)
        return tuple(map(variable, dice))


def each_way(ways: Sequence[Way], phase: str, depth: int = 0) -> Iterator[tuple[str, Way, int]]:
    """With its phase, and the number of steps before it."""
    for way in ways:
        yield phase, way, depth
        for target, onward in way.then:
            yield from each_way(onward, target, depth + 1)
