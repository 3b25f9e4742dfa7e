"""Which hidden bags have pieces put on their top or bottom, and the piles that hold those.

A shuffled deck stays a bag, which is far cheaper for chance and for proofs than a row. Sizes and
counts take its piles in, so this must be known before anything is lowered. It goes by names.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulespec import ir
from rulespec.lowering.core.program import Program, once
from rulespec.syntax import nodes

# Each is a name that may be a zone's, and `top` or `bottom`.
Ends = frozenset[tuple[str, str]]


def in_use(declarations: Sequence[nodes.Declaration], case: nodes.Case | None = None) -> Ends:
    """By play, and by one case, which may stack a deck that play never does."""
    played = [each for each in declarations if each.keyword in ("rule", "phase", "position")]
    parts = nodes.walk([*played, *([case] if case else [])])
    puts = (part for part in parts if isinstance(part, nodes.Move | nodes.Draw))
    waiting = [(name, n.end) for n in puts if n.end and n.target for name in _names(n.target)]
    meanings, found = _meanings(parts) if waiting else {}, set()
    while waiting:
        name, end = each = waiting.pop()
        if each not in found:
            found.add(each)
            waiting += ((other, end) for other in meanings.get(name, ()))
    return frozenset(found)


def of_case(program: Program, case: nodes.Case) -> Ends:
    parts = nodes.walk(case.given)
    calls = any(isinstance(n, nodes.RuleCall | nodes.Call) and n.arguments for n in parts)
    if (calls and program.ends) or any(
        isinstance(n, nodes.Move | nodes.Draw) and n.end for n in parts
    ):
        return in_use(program.patched.declarations, case)
    return program.ends


def _meanings(parts: Sequence[nodes.Node]) -> dict[str, set[str]]:
    """For each `let` and parameter, the names that it may stand for."""
    found: dict[str, set[str]] = defaultdict(set)
    rules: dict[str, list[nodes.Rule]] = defaultdict(list)
    for rule in (part for part in parts if isinstance(part, nodes.Rule)):
        rules[nodes.called(rule)].append(rule)
    for part in parts:
        if isinstance(part, nodes.Let):
            found[part.name.name].update(_names(part.value))
        elif isinstance(part, nodes.RuleCall | nodes.Call):
            for rule in rules[(part.callee if isinstance(part, nodes.Call) else part.rule).name]:
                # From the last, since the first may be `this`.
                for each, given in zip(rule.parameters[::-1], part.arguments[::-1], strict=False):
                    found[each.name].update(_names(given))
    return found


def _names(zone: nodes.Expr) -> Iterator[str]:
    if isinstance(zone, nodes.Name):
        yield zone.name
    elif isinstance(zone, nodes.Index):
        yield from _names(zone.base)
    elif isinstance(zone, nodes.Conditional):
        yield from (*_names(zone.then), *_names(zone.otherwise))


def with_piles(program: Program, zone: ir.Zone) -> ir.Zone:
    """Their cells follow the zone's own."""
    wanted = [end for end in ("top", "bottom") if (zone.name, end) in program.ends]
    if zone.capacity or zone.visibility != "hidden" or not wanted:
        return zone
    parts = nodes.walk(program.patched.declarations)
    may_grow = any(isinstance(part, nodes.Move) and not part.source for part in parts)
    capacity = max(1, zone.largest_size if may_grow else sum(zone.supply.copies))
    piles, last = {}, zone
    for end in wanted:
        base = last.base + last.length * last.width
        piles[end] = last = replace(_part(zone, end, base), capacity=capacity)
    return replace(zone, top=piles.get("top"), bottom=piles.get("bottom"))


@once
def in_passing(program: Program, deck: ir.Zone) -> ir.Zone:
    """A piece from a pile is drawn from this bag, so that it is told as any other draw is."""
    spare = replace(_part(deck, "next piece", program.cell_count), internal=True)
    program.allocate(spare)
    return spare


def _part(deck: ir.Zone, what: str, base: int) -> ir.Zone:
    name = f"the {what} of {deck.name}"
    return replace(deck, name=name, base=base, full=False, top=None, bottom=None, part_of=deck.name)
