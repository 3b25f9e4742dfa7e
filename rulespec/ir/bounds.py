"""Interval arithmetic for the binary operators."""

from rulespec.ir.expressions import OPERATORS

Interval = tuple[int, int]


def bounds_of(op: str, left: Interval, right: Interval) -> Interval:
    """Bounds on every result of `left op right`. Division by zero has no result."""
    if op == "bit":
        return 0, 1
    if op in ("and", "or"):
        op = "min" if op == "and" else "max"
    if op in ("==", "!="):
        may_differ = not left[0] == left[1] == right[0] == right[1]
        may_match = left[0] <= right[1] and right[0] <= left[1]
        may_hold, may_fail = (may_match, may_differ) if op == "==" else (may_differ, may_match)
        return int(not may_fail), int(may_hold)
    if op == "%" and (left[0] != left[1] or right[0] != right[1]):
        if left[0] >= 0 and right[0] > 0:
            return left if left[1] < right[0] else (0, min(left[1], right[1] - 1))
        return min(0, right[0] + 1), max(0, right[1] - 1)
    corners = list(right)
    if op in ("//", "%"):
        corners = [n for n in (*right, -1, 1) if n and right[0] <= n <= right[1]]
    # Each remaining operator is monotonic in either operand, between these corners.
    results = [OPERATORS[op](a, b) for a in left for b in corners] or [0]
    return min(results), max(results)
