"""Deciding by cost what to unroll, what to inline, and what to work out without branching.

In random play a branch on the state is often mispredicted, which costs as much as dozens of plain
operations. So cheap tests are all made, and combined arithmetically.
"""

from collections.abc import Sequence

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import Code, is_sieve, may_fault
from rulespec.ir.cost import work

# In the units of `ir.cost`, and found by timing the examples and the shipped games.
_BRANCH_FREE = 200
_BLENDED = 30
INLINED = 400
UNROLLED = 1200
# Most of a guard folds away once its arguments are constants.
UNROLLED_GUARD = 20_000
MOST_UNROLLED_PASSES = 16


def is_cheap(*parts: Code) -> bool:
    """Whether to work these out even when their values may not be needed."""
    return work(*parts) <= _BRANCH_FREE and not any(map(may_fault, parts))


def is_cheap_to_blend(pick: ir.Pick) -> bool:
    """Whether to work out both options. One is always wasted, so the limit is lower."""
    return work(*pick.options) <= _BLENDED and is_cheap(*pick.options)


def is_cheap_to_finish(fold: ir.Fold) -> bool:
    """Whether to make every pass, even after the result is known."""
    return work(fold) <= _BRANCH_FREE and is_cheap(*fold.clauses, fold.value)


def without_branches(
    clauses: Sequence[ir.Clause], *after: ir.Expr
) -> tuple[tuple[ir.Clause, ...], list[ir.Expr]]:
    """Takes out the last tests, as far back as all that follows them is cheap."""
    lets: list[ir.Let] = []
    tests: list[ir.Expr] = []
    for position, clause in reversed(list(enumerate(clauses))):
        if isinstance(clause, ir.Let):
            lets.insert(0, clause)
        elif position and is_sieve(clauses[position - 1], clause):
            return (*clauses[: position + 1], *lets), tests
        elif isinstance(clause, ir.When) and is_cheap(*after, *tests, *lets):
            tests.insert(0, clause.condition)
        else:
            return (*clauses[: position + 1], *lets), tests
    return tuple(lets), tests


def unrolled_passes(loop: ir.Loop, each: int, budget: int) -> int:
    """0 if the loop should stay a loop. `each` is the work of one pass."""
    passes = fixed_passes(loop)
    return passes * (passes <= MOST_UNROLLED_PASSES and passes * each <= budget)


def fixed_passes(loop: ir.Loop) -> int:
    """0 unless both ends are constants."""
    is_fixed = isinstance(loop.first, ir.Const) and isinstance(loop.last, ir.Const)
    return is_fixed * build.most_passes([loop])
