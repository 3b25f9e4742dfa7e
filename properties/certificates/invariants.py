"""The invariants that proofs used, by phase, and which of them each obligation leaned on."""

from contextlib import suppress
from functools import cached_property

from engines.symbolic.smt.terms import Value, support
from properties.certificates.formulas import MALFORMED, Formulas, Json
from properties.kernel.induction import Induction
from properties.kernel.obligations import Fact, Obligation
from properties.proofs.prover import Hint

# The facts, and the fingerprints of the premises and of the parts of `Cells.structure`.
_Leans = tuple[list[Fact], list[int]]
# Stands among those if the obligation was blurred. No hash is -1.
_BLURRED = -1


class Invariants:
    """Those of one induction. `facts` are what is left of the `kept` ones in this game."""

    def __init__(self, induction: Induction, kept: Json) -> None:
        self._induction, self.formulas = induction, Formulas(induction.symbolic.cells)
        game = induction.symbolic.game
        self._phases = [game.phase_names.label(phase) for phase in range(game.over + 1)]
        self.facts: list[Fact] = []
        self._leans: dict[str, _Leans] = {}
        with suppress(*MALFORMED):
            self._read(kept)

    def _read(self, kept: Json) -> None:
        facts: dict[int, Fact] = {}
        for number, (phase, formula) in enumerate(
            self.formulas.unpack(kept["facts"], is_lenient=True)
        ):
            if phase in self._phases and isinstance(formula, Value):
                facts[number] = Fact(
                    self._phases.index(phase), self._induction.terms.truth(formula)
                )
        self._leans = {
            name: ([facts[n] for n in numbers if n in facts], [*map(int, others)])
            for name, (numbers, others) in kept["leans"].items()
        }
        self.facts = [fact for fact in facts.values() if fact.formula != 1]

    def _name(self, obligation: Obligation) -> str:
        phase = "" if obligation.origin is None else self._phases[obligation.origin]
        step = obligation.transition.name if obligation.transition else ""
        return f"{phase}/{step}/{self.formulas.fingerprint(obligation.bad)}"

    @cached_property
    def _structure(self) -> dict[int, Value]:
        return {self.formulas.fingerprint(f): f for f in self._induction.symbolic.cells.structure}

    @cached_property
    def _slot_counts(self) -> dict[int, Value]:
        return {self.formulas.fingerprint(f): f for f in self._induction.symbolic.cells.slot_counts}

    def hint(self, obligation: Obligation) -> Hint | None:
        """What was enough for an obligation like this one."""
        if not (self._leans and (leans := self._leans.get(self._name(obligation)))):
            return None
        wanted = set(leans[1]) - {_BLURRED}
        premises = self._induction.premises_of(obligation)
        given = [each for each in premises if self.formulas.fingerprint(each) in wanted]
        others = sorted(wanted.difference(map(self.formulas.fingerprint, given)))
        for each in others if obligation.origin is not None else ():
            if (formula := self._structure.get(each)) is None:
                formula = self._slot_counts.get(each, 1)
            given.append(formula)
        facts = [fact for fact in leans[0] if fact.phase == obligation.origin]
        if 1 in given:
            # Shares of a supply are too many to look up, and are made afresh for these variables.
            given += self._induction.shares(support(obligation.bad, *given, *(f for _, f in facts)))
        return Hint(facts, given, _BLURRED in leans[1])

    def packed(self, *, with_kept: bool) -> Json:
        """What the kernel has been shown; `with_kept`, also what this run had no use for."""
        induction = self._induction
        facts = dict.fromkeys(self.facts if with_kept else ())
        leans = dict(self._leans) if with_kept else {}
        for claim, lemma in induction.shown.items():
            if isinstance(claim, Fact):
                facts[claim] = None
            elif lemma.formulas:
                own, others = leans[self._name(claim)] = list[Fact](), list[int]()
                others += [_BLURRED] * (lemma.formulas[0] is not claim.bad)
                for each in lemma.formulas[1:]:
                    fact = Fact(claim.origin or 0, each)
                    if claim.origin is not None and induction.lemma(fact):
                        own.append(fact)
                    else:
                        others.append(self.formulas.fingerprint(each))
        facts.update((fact, None) for own, _ in leans.values() for fact in own)
        numbers = {fact: number for number, fact in enumerate(facts)}
        return {
            "facts": self.formulas.pack([(self._phases[p], formula) for p, formula in facts]),
            "leans": {
                name: [[numbers[fact] for fact in own], others]
                for name, (own, others) in leans.items()
            },
        }
