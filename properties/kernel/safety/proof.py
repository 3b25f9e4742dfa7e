"""The goal of each such check, and its proof once the goal is shown."""

from functools import cached_property

from engines.reference import Reference
from properties.kernel.exhaustive import are_excused
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation, risks, unexcused
from properties.kernel.proofs import Proof, excuses
from properties.kernel.safety import conserve, faults
from properties.kernel.safety.stuck import Moves, stuck
from rulespec import ir
from rulespec.ir.probes import may_fault_in_strategies

STRATEGIES_LEFT_OUT = (
    "The proof of `faults` leaves out the lines of the strategies, which were too hard for it."
    " No play was found in which one of them faults."
)


class Safety:
    """If it `is_partial`, it leaves out the situations that a `known` excuses."""

    def __init__(
        self, induction: Induction, check: ir.Check, moves: Moves, *, is_partial: bool
    ) -> None:
        self._induction, self._check, self._moves = induction, check, moves
        self._game, self._kind = induction.symbolic.declared, ir.CHECK_KINDS[check.kind]
        # An excuse says nothing of a state in the middle of a step.
        is_whole = induction.symbolic.game is self._game
        self._excuses = excuses(self._game, check) if is_partial and is_whole else []

    @cached_property
    def _condition(self) -> ir.Function | None:
        return self._kind.condition and self._kind.condition(self._game, self._check.subject)

    @cached_property
    def goal(self) -> Goal:
        """No violation after the declared state."""
        induction, symbolic, check = self._induction, self._induction.symbolic, self._check
        if condition := self._condition:
            facts = induction.always(lambda state: symbolic.holds(condition, state), self._excuses)
            return Goal(facts=facts)
        origins = symbolic.origins
        match check.kind:
            case "conserve":
                return conserve.goal(induction, check, self._excuses)
            case "faults":
                return faults.goal(induction, self._excuses)
            case "ensure":
                breaches = [each for origin in origins for each in risks(symbolic, check, origin)]
            case "never_stuck":
                halts = ((o, bad) for o in origins for bad in stuck(symbolic, o, self._moves))
                breaches = [Obligation(*each) for each in halts]
            case _:
                raise AssertionError(f"no one step violates `{check}`")
        return Goal(unexcused(symbolic, breaches, self._excuses))

    @cached_property
    def has_strategies(self) -> bool:
        return self._check == ir.FAULTS and may_fault_in_strategies(self._game)

    @cached_property
    def strategies_goal(self) -> Goal:
        """The part of `faults` that a proof may leave out, with a caveat."""
        if not self.has_strategies:
            return Goal()
        return faults.strategies_goal(self._induction, self._excuses)

    def proof(self, *, with_strategies: bool = True) -> Proof | None:
        is_short = self.has_strategies and not with_strategies
        lemmas = self._induction.lemmas(self.goal if is_short else self.goal + self.strategies_goal)
        if lemmas is None or not self._holds_at_start():
            return None
        detail, caveat = "by induction over every step", STRATEGIES_LEFT_OUT if is_short else ""
        is_partial = bool(self._excuses)
        return Proof(
            self._game, self._check, "z3", detail, lemmas, is_partial=is_partial, caveat=caveat
        )

    def _holds_at_start(self) -> bool:
        engine, state = Reference(self._game), self._game.initial
        is_broken = any(each.check == self._check for each in engine.start().breaches)
        if not (is_broken or (self._condition and not engine.holds(self._condition, state))):
            return True
        return bool(self._excuses) and are_excused(engine, self._check, [state])
