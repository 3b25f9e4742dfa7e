"""For the arguments that are still made outside the kernel."""

from properties.kernel.proofs import Proof
from properties.verdicts import Method
from rulespec import ir


def unchecked(
    game: ir.Game, check: ir.Check, method: Method, detail: str, *, is_partial: bool
) -> Proof:
    return Proof(game, check, method, detail, is_partial=is_partial)
