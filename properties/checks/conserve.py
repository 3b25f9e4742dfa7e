"""`conserve:TYPE`: over all zones, each kind's count equals its supply."""

from properties.deciders.safety import SafetyKind
from properties.kernel.obligations import Goal
from properties.kernel.safety.proof import Safety


class Conserve(SafetyKind):
    def to_refute(self, safety: Safety) -> Goal:
        """The bookkeeping is about no step of any play."""
        return Goal(facts=safety.goal.facts)


KIND = Conserve()
