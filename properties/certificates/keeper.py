"""One configuration's certificates: those that it was given, and those that it makes."""

from contextlib import suppress

from properties.certificates.cache import SECTIONS, Kept
from properties.certificates.formulas import MALFORMED, Json
from properties.certificates.invariants import Invariants
from properties.proofs.prover import Prover
from rulespec import ir


class Certificates:
    """`kept` may be of other rules, or be nonsense."""

    def __init__(self, kept: Kept | None = None) -> None:
        self._kept_invariants, self._kept_checks, self.kept_plays = (
            kept[section] if kept else {} for section in SECTIONS
        )
        self.provers: dict[Prover, tuple[str, Invariants]] = {}
        self._checks: dict[str, Json] = {}

    def __bool__(self) -> bool:
        return bool(self._kept_checks or self._kept_invariants)

    def attach(self, name: str, prover: Prover) -> None:
        """The prover tries first what one of that `name` found."""
        invariants = Invariants(prover.induction, self._kept_invariants.get(name))
        self.provers[prover] = name, invariants
        prover.remember(invariants.facts, invariants.hint)

    def keep(self, check: ir.Check, prover: Prover, data: object) -> None:
        """What the proof of `check` needed besides invariants: see `Formulas.pack`."""
        self._checks[str(check)] = self.provers[prover][1].formulas.pack(data)

    def has(self, check: ir.Check) -> bool:
        return str(check) in self._kept_checks

    def recall(self, check: ir.Check, prover: Prover) -> Json:
        """None if nothing was kept, or it does not fit this game."""
        with suppress(*MALFORMED):
            return self.provers[prover][1].formulas.unpack(self._kept_checks[str(check)])
        return None

    def packed(self, plays: dict[str, Json], *, with_kept: bool) -> Kept:
        """`with_kept` is for a run that left some checks alone, whose invariants should stay."""
        used = (each for prover, each in self.provers.items() if prover.induction.shown)
        invariants = {name: each.packed(with_kept=with_kept) for name, each in used}
        return {"invariants": invariants, "checks": self._checks, "plays": plays}
