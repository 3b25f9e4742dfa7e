"""The values of one loop that pass its tests, as bits."""

from collections.abc import Sequence
from typing import NamedTuple

from engines.native.codegen import heuristics
from engines.native.codegen.choices import guards
from engines.native.codegen.expressions import Expressions, local
from engines.native.codegen.unit import Unit, literal
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.cost import work

WORD = 64


class Passing(NamedTuple):
    """After `code`, bit N of the array `name` is set if the loop's lowest value plus N passes."""

    code: str
    name: str
    words: int


def passing(
    unit: Unit, expressions: Expressions, loop: ir.Loop, rest: Sequence[ir.Clause]
) -> Passing:
    name, words = unit.fresh("passed"), max(1, -(-build.most_passes([loop]) // WORD))
    _, *rest = expressions.optimised.scanned.sifted((loop, *rest), may_stop=False)
    if rest and not guards.needed(rest[1:]) and (sieve := expressions.sieve(loop, rest[0])):
        return Passing(*sieve)
    clauses, tests = heuristics.without_branches((loop, *rest))
    bit = f"({local(loop.local)} - {literal(loop.first.low)})"
    word, bit = (f"{bit} >> 6", f"({bit} & 63)") if words > 1 else ("0", bit)
    note = f"{name}[{word}] |= (Bits){expressions.all_hold(tests)} << {bit};"
    passes = expressions.passes(clauses, note, 2 + work(*tests), heuristics.UNROLLED_GUARD)
    return Passing(f"Bits {name}[{words}] = {{0}};\n{passes}", name, words)
