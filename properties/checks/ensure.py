"""`ensure:NAME`: a test holds whenever play reaches it."""

from properties.deciders.safety import SafetyKind
from rulespec import ir


class Ensure(SafetyKind):
    def sites(self, game: ir.Game, check: ir.Check) -> set[int]:
        own = "ensure", check.subject
        return {number for number, site in enumerate(game.sites) if (site.kind, site.name) == own}


KIND = Ensure()
