"""The values of one loop that pass its tests, as bits."""

from collections.abc import Sequence
from typing import NamedTuple

from engines.native.codegen import heuristics
from engines.native.codegen.choices import guards
from engines.native.codegen.expressions import Expressions, local
from engines.native.codegen.scans.routines import WORD, words_for
from engines.native.codegen.unit import Unit, literal
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.cost import work

_SHORT_WORK = 150


class Passing(NamedTuple):
    """After `code`, bit N of the array `name` is set if the loop's lowest value plus N passes."""

    code: str
    name: str
    words: int


def passing(
    unit: Unit,
    expressions: Expressions,
    loop: ir.Loop,
    rest: Sequence[ir.Clause],
    among: str | None = None,
) -> Passing:
    """With `among`, only the values whose bits are set in that array can pass, or fault."""
    name, words = unit.fresh("passed"), max(1, words_for(build.most_passes([loop])))
    each_word = f"UNROLL(4) for (num word = 0; word < {words}; word++)"
    lines, masks = [f"Bits {name}[{words}] = {{0}};"], [among] * bool(among)
    _, *rest = expressions.optimised.scanned.sifted((loop, *rest), may_stop=bool(among))
    if rest and (sieve := expressions.sieve(loop, rest[0])):
        lines.append(sieve[0])
        masks, rest = [*masks, sieve[1]], rest[1:]
    kept = " & ".join(f"{each}[word]" for each in masks)
    low, value = literal(loop.first.low), local(loop.local)
    if masks and not guards.needed(rest):
        lines.append(f"{each_word} {name}[word] = {kept};")
    elif masks and not (heuristics.is_cheap(*rest) and _is_short(loop, rest)):
        clauses, tests = heuristics.without_branches(rest)
        note = f"{name}[word] |= left & -left & -(Bits){expressions.all_hold(tests)};"
        lines += (
            f"for (num word = 0; word < {words}; word++) EACH_BIT(left, {kept}) {{",
            f"num {value} UNUSED = {low} + {WORD} * word + lowest_bit(left);",
            f"{expressions.passes(clauses, note, 1)}\n}}",
        )
    else:
        clauses, tests = heuristics.without_branches((loop, *rest))
        bit = f"({value} - {low})"
        word, bit = (f"{bit} >> 6", f"({bit} & 63)") if words > 1 else ("0", bit)
        note = f"{name}[{word}] |= (Bits){expressions.all_hold(tests)} << {bit};"
        lines.append(expressions.passes(clauses, note, 2 + work(*tests), heuristics.UNROLLED_GUARD))
        lines += [f"{each_word} {name}[word] &= {kept};"] * bool(masks)
    return Passing("\n".join(lines), name, words)


def _is_short(loop: ir.Loop, rest: Sequence[ir.Clause]) -> bool:
    """Whether to try every value costs less than a loop whose end cannot be foreseen."""
    return build.most_passes([loop]) * work(*rest) <= _SHORT_WORK
