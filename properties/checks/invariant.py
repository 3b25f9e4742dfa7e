"""`invariant:NAME`: a test holds at the start and after every step."""

from properties.deciders.safety import SafetyKind
from rulespec import ir


class Invariant(SafetyKind):
    def premises(self, game: ir.Game, check: ir.Check) -> list[ir.Function]:
        return [game.subjects[check.subject]] if check.subject in game.subjects else []


KIND = Invariant()
