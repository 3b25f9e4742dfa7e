"""`conserve:TYPE`: over all zones, each kind's count equals its supply."""

from properties.deciders.safety import SafetyKind
from properties.kernel.obligations import Goal
from properties.kernel.safety.proof import Safety
from rulespec import ir
from rulespec.ir.analysis import play_code, traits, walk


class Conserve(SafetyKind):
    def needs_steps(self, game: ir.Game, check: ir.Check) -> bool:
        """Only `add` and `remove` are left for induction."""
        parts = map(traits, walk(play_code(game)))
        changed = (each.creates or each.destroys for each in parts)
        return any(supply and supply.family.name == check.subject for supply in changed)

    def to_refute(self, safety: Safety) -> Goal:
        """The bookkeeping is about no step of any play."""
        return Goal(facts=safety.goal.facts)


KIND = Conserve()
