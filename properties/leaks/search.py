"""Looking for what a proof of `no_leak` needs: invariants, and what each player remembers."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import Evaluator, touching
from properties.kernel.leaks.no_leak.proof import NoLeak, Part
from properties.kernel.leaks.no_leak.relations import Memory, Relation
from properties.kernel.obligations import Fact, Goal, Obligation
from properties.leaks.guided_plays import Bias
from properties.leaks.hazards import is_impossible
from properties.leaks.memory import DETAILS, guessed_memories
from properties.proofs.obstacles import location, state_entry
from properties.proofs.prover import RECALLED, Prover
from properties.verdicts import Obstacle

_MOST_VALUES_SHOWN = 10
_MOST_RANGES = 30


class LeakSearch:
    """Its methods may raise `TooMuchWork`, after which they can be called again."""

    def __init__(
        self, argument: NoLeak, relations: list[Relation], prover: Callable[[], Prover]
    ) -> None:
        self.argument, self._relations, self._prover = argument, relations, prover
        self._induction = relations[0].induction
        self._symbolic, self._terms = self._induction.symbolic, self._induction.terms
        self._examined: set[Part] = set()
        # What Z3 could not refute, and two states that show why, unless it gave up.
        self._broken: dict[Part, tuple[Obligation, Evaluator | None]] = {}

    def in_lockstep(self) -> None:
        for part in [each for each in self.argument.left if each not in self._examined]:
            self._terms.check_limits()
            if is_impossible(self._induction, self.argument.hazard(part)):
                self.argument.settle_in_one_copy(part)
            self._examined.add(part)

    def in_two_copies(self, effort: int) -> None:
        """It gives up at the first watcher that it fails for."""
        self.in_lockstep()
        if effort and self.argument.left:
            self._prove_hazards(effort - 1)
            self._prove_helpers(effort - 1)
        all(self._for_watcher(relation, effort) for relation in self._relations)

    def _for_watcher(self, relation: Relation, effort: int) -> bool:
        def left() -> list[Part]:
            return [part for part in self.argument.left if part.relation is relation]

        for part in left():
            self._compare(part, effort)
        for detail in DETAILS[: 2 + effort]:
            if remaining := left():
                hazard = support(*(self._broken[each][0].bad for each in remaining))
                memories = guessed_memories(relation, hazard, detail)
                helped = [part for part in remaining if self._compare(part, effort, memories)]
                if helped and relation.admit(memories):
                    for part in helped:
                        self.argument.settle_in_two_copies(part)
        return not left()

    def _compare(self, part: Part, effort: int, supposed: Iterable[Memory] = ()) -> bool:
        """Whether Z3 refutes its comparison."""
        if self.argument.settle_in_two_copies(part):
            return True
        relation, asked = part.relation, self.argument.comparison(part)
        memories = (relation.formula(each) for each in supposed if each.phase == part.origin)
        given = [*asked.premises, *relation.remembered(part.origin), *memories]
        query = self._induction.queries.query(asked.bad, *given, topic="copies")
        near = given if effort else touching(asked.premises, asked.bad)
        query.add(touching([*relation.facts(part.origin)], asked.bad, *near))
        if (status := query.check(patience=1 + effort).status) == "impossible":
            self.argument.settle_in_two_copies(part)
            return True
        model = query.model() if status == "possible" else None
        self._broken[part] = replace(asked, premises=given), model
        return False

    def _prove_hazards(self, effort: int) -> None:
        for part in self.argument.left:
            if not self._prover().prove(Goal([self.argument.hazard(part)]), effort):
                self.argument.settle_in_one_copy(part)

    def _prove_helpers(self, effort: int) -> None:
        """Proves what it can of one copy: the invariants, and what samples say of the hazards."""
        prover, symbolic, terms = self._prover(), self._symbolic, self._terms
        wanted: dict[Fact, None] = {}
        for part in self.argument.left:
            if (phase := part.origin) is None or not prover.sampled.count(phase):
                continue
            broken = self._broken[part][0] if part in self._broken else self.argument.hazard(part)
            read = support(broken.bad) & symbolic.cells.mask
            claims = [symbolic.holds(i, symbolic.state_at(phase)) for i in symbolic.game.invariants]
            claims += prover.generator.equations(phase)
            for unknown in terms.variables_in(read)[:_MOST_RANGES]:
                column = prover.sampled.column(phase, unknown)
                claims.append(terms.between(int(column.min()), unknown, int(column.max())))
            facts = (fact for claim in claims for fact in prover.facts(phase, claim))
            wanted.update((fact, None) for fact in facts if support(fact.formula) & read)
        for fact in wanted:
            if prover.sampled.always(*fact):
                prover.prove(Goal(facts=[fact]), effort)

    @property
    def certificate(self) -> dict[str, list[tuple[Value | str, ...]]]:
        game, proved_in = self._symbolic.game, self._induction.proved_in
        name = game.phase_names.label
        return {
            "facts": [(name(n), fact) for n in range(game.over) for fact in proved_in(n)],
            "memories": [
                (relation.view.seat, name(phase), subject, test)
                for relation in self._relations
                for phase, subject, test in relation.memories
            ],
        }

    def recall(self, certificate: Any) -> None:
        """It guesses nothing."""
        prover, number = self._prover(), self._symbolic.game.phase_names.labels.index
        for phase, formula in certificate["facts"]:
            prover.prove(Goal(facts=prover.facts(number(phase), formula)), RECALLED)
        self._prove_hazards(RECALLED)
        for relation in self._relations:
            own = (each[1:] for each in certificate["memories"] if each[0] == relation.view.seat)
            if memories := [Memory(number(phase), subject, test) for phase, subject, test in own]:
                relation.admit(memories)
        all(self._compare(part, 1) for part in self.argument.left)

    @property
    def _stops(self) -> list[tuple[Part, Obligation, Evaluator | None]]:
        left = self.argument.left if self._broken else ()
        return [(part, *self._broken[part]) for part in left if part in self._broken]

    @property
    def targets(self) -> list[Obligation]:
        """What a play would have to reach, for a leak to be possible."""
        return [broken for _, broken, _ in self._stops]

    @property
    def bias(self) -> Bias:
        bias = Bias()
        for part in self.argument.left:
            bias.watchers.add(part.relation.view.seat)
            if part.ours:
                bias.steps.add((part.ours.phase, part.ours.action))
        for _, broken, model in self._stops:
            if model:
                bias.values.update(map(model, self._terms.variables_in(support(broken.bad))))
        return bias

    @property
    def obstacle(self) -> Obstacle | None:
        """Where it stopped. A value that differs is given for each of the two plays."""
        if not (stops := self._stops):
            return None
        (relation, origin, ours, _), broken, model = stops[0]
        game, cells, other = self._symbolic.game, self._symbolic.cells, relation.copies.other
        watcher = game.seats.label(relation.view.seat)
        where = replace(location(game, origin, ours), watcher=watcher, is_choice=not ours)
        if not model:
            return Obstacle(where, "too_hard")
        read = self._terms.variables_in(support(broken.bad) & cells.mask)
        read.sort(key=lambda each: (model(each) == model(other(each)), model(each) == each.low))
        state = (state_entry(cells, v, int(model(v)), int(model(other(v)))) for v in read)
        return Obstacle(where, "told_apart", tuple(state)[:_MOST_VALUES_SHOWN])
