"""What is true of any two plays that have looked the same to one watcher.

Each meets the proved facts. A memory says more: in this phase, if this test holds, the two agree on
this hidden value. Memories hold together if no step can break one. A silent step is taken by one
play alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from engines.symbolic.smt.terms import Terms, Value, support
from engines.symbolic.smt.traversal import Substitution, touching
from engines.symbolic.transitions import Transition
from properties.kernel.induction import Induction
from properties.kernel.leaks.no_leak.self_composition import Copies
from properties.kernel.leaks.no_leak.silence import Silence
from properties.kernel.leaks.reading import Reading
from properties.kernel.leaks.symbolic_views import SymbolicView
from properties.kernel.obligations import Fact
from properties.kernel.proofs import Lemma


class Memory(NamedTuple):
    phase: int
    subject: Value
    test: Value


class Way(NamedTuple):
    """`given` this, a formula is read in each copy by `ours`, and by `theirs` and then `other`."""

    given: list[Value]
    ours: Substitution
    theirs: Substitution
    other: Substitution

    def differ(self, terms: Terms, subject: Value) -> Value:
        return terms.negate(terms.equal(self.ours(subject), self.other(self.theirs(subject))))


class Relation:
    """Its methods may raise `TooMuchWork`. `memories` are those that have been shown."""

    def __init__(self, reading: Reading, induction: Induction, seat: int) -> None:
        self._reading, self.induction = reading, induction
        self.symbolic, self.terms = induction.symbolic, induction.terms
        self.view = SymbolicView(self.symbolic, seat)
        self.silence = Silence(self.view)
        self.memories: dict[Memory, Lemma] = {}
        self._facts = cache(self._facts_in)

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.view, self.silence)

    @cached_property
    def steps(self) -> list[tuple[int | None, Transition]]:
        transitions = self.symbolic.transitions
        return [(origin, transitions(origin)[n or 0]) for origin, n in self._reading.steps()]

    def may_wait_at_start(self, origin: int | None) -> bool:
        """Whether one copy may still be in the declared state, while the other has gone on."""
        return origin == 0 and any(each.unseen for each in self.symbolic.game.phases[0].actions)

    def _facts_in(self, phase: int, proved: tuple[Value, ...]) -> dict[Value, Lemma | None]:
        """Proved facts are of states that a step has led to."""
        cells = self.symbolic.cells
        if self.may_wait_at_start(phase):
            at_start = Substitution(self.terms, cells.renaming(self.symbolic.state_at(None)))
            proved = tuple(fact for fact in proved if at_start(fact) == 1)
        found = dict.fromkeys((*cells.structure, *cells.slot_counts), None) | {
            fact: self.induction.lemma(Fact(phase, fact)) for fact in proved
        }
        return found | {self.copies.other(fact): lemma for fact, lemma in found.items()}

    def facts(self, origin: int | None) -> dict[Value, Lemma | None]:
        """Of either copy."""
        return {} if origin is None else self._facts(origin, (*self.induction.proved_in(origin),))

    def formula(self, memory: Memory) -> Value:
        agree = self.terms.equal(memory.subject, self.copies.other(memory.subject))
        return self.terms.implies(memory.test, agree)

    def remembered(self, origin: int | None) -> dict[Value, Lemma]:
        return {self.formula(m): lemma for m, lemma in self.memories.items() if m.phase == origin}

    def lemma(self, origin: int | None, bad: Value, given: Iterable[Value]) -> Lemma | None:
        """None unless Z3 has refuted `bad` from what is `given` and what is known."""
        known = dict.fromkeys(given) | self.facts(origin) | self.remembered(origin)
        if bad == 0 or 0 in known:
            return Lemma(rests_on=[*filter(None, [known.get(0)])])
        if lemma := self.induction.queries.recall(bad, known.__contains__):
            lemma.about = f"two plays that look alike to p{self.view.seat + 1}"
            lemma.rests_on += filter(None, map(known.get, lemma.formulas[1:]))
        return lemma

    def ways(self, origin: int | None, ours: Transition, phase: int) -> Iterator[Way]:
        """All that the other copy may do, while this one takes the step into `phase`."""
        after = self.induction.after
        for theirs in self.silence.counterparts(origin, ours):
            if phase in theirs.exits:
                step = self.copies.step(origin, ours, theirs)
                given = [step.alike, ours.exits[phase].when, *step.premises]
                yield Way(given, after(ours, phase), after(theirs, phase), step.other)
        if phase == origin and (silent := self.silence.of(origin, ours).when) != 0:
            stays = Substitution(self.terms, {})
            yield Way([silent, *ours.premises], after(ours, phase), stays, self.copies.other)

    def admit(self, memories: Sequence[Memory]) -> bool:
        """Whether they hold together. If so, they are shown."""
        terms, state = self.terms, self.symbolic.cells.mask
        # Only one copy's test is read, and a silent step is given to only that one.
        seen = state & ~support(*self.view.unseen)
        if any(support(m.subject) & ~state or support(m.test) & ~seen for m in memories):
            return False
        plain, whole = Substitution(terms, {}, whole=True), Lemma()
        held: dict[int | None, list[Memory]] = defaultdict(list)
        for phase, subject, test in memories:
            held[phase].append(Memory(phase, plain(subject), plain(test)))
        for origin, transition in self.steps:
            for phase in filter(held.__getitem__, transition.exits):
                for way in self.ways(origin, transition, phase):
                    lost = (terms.all(way.differ(terms, s), way.ours(t)) for _, s, t in held[phase])
                    given = [*way.given, *map(self.formula, held[origin])]
                    if not (lemma := self._refuted(origin, terms.any(*lost), given)):
                        return False
                    whole.rests_on.append(lemma)
        self.memories |= {memory: whole for each in held.values() for memory in each}
        return True

    def _refuted(self, origin: int | None, bad: Value, given: list[Value]) -> Lemma | None:
        facts = [*self.facts(origin)]
        for some in (touching(facts, bad), facts):
            if lemma := self.lemma(origin, bad, given):
                return lemma
            self.induction.queries.refute(bad, [*given, *some], topic="memory")
        return self.lemma(origin, bad, given)
