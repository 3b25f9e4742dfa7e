"""Size limits, far above real games, so that a slip is refused before it eats the machine."""

from rulespec.diagnostics import Span, error

FILE_BYTES = 2_000_000
PLAYERS = 30  # Who has seen a piece is one bit a player, in a 32-bit word.
STATE_CELLS = 200_000
LOOP_PASSES = 100_000
MOVES_PER_ACTION = 1_000_000
COPIES = 1_000_000


def enforce(amount: int, limit: int, what: str, span: Span) -> None:
    if amount > limit:
        raise error("limit", span, f"too many {what}: {amount:,}", f"the limit is {limit:,}")
