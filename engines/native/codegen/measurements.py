"""The functions that judge and measure a state: ranking, checks, metrics and edges."""

from collections.abc import Iterator
from fractions import Fraction

from engines.native.codegen.expressions import Expressions
from engines.native.codegen.statements import Statements
from engines.native.codegen.unit import Unit
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_fault
from rulespec.ir.probes import state_probes


def define_questions(unit: Unit, expressions: Expressions, statements: Statements) -> None:
    game = unit.game
    keys = [expressions.call(key, ["seat"]) for key in game.standing]
    ranks = [f"p->keys[seat][{number}] = {key};" for number, key in enumerate(keys)]
    unit.define("LOCAL void rank", [], ["EACH_SEAT(seat) {", *ranks, "}"])
    side = keys[len(game.ranking)] if game.sides else "NONE"
    unit.define("INLINE num score", ["num seat"], [f"return {keys[0]};"])
    unit.define("INLINE num side_of", ["num seat"], [f"return {side};"])
    unit.define("INLINE double common_score", [], [f"return {' + '.join(_common_score(game))};"])
    unit.define(
        "LOCAL void judge", [], [*_counts(unit), *_invariants(unit, expressions, statements)]
    )
    unit.define("INLINE void measure", ["double *metrics"], list(_metrics(game, expressions)))
    edges = list(enumerate(game.edges)) if unit.features.watch else []
    conditions = [_watch(n, edge.condition, expressions) for n, edge in edges if edge.condition]
    marks = [
        f"edges[{number}] |= p->sites[{index}];"
        for number, edge in edges
        for index, site in enumerate(game.sites)
        if (site.kind, site.name) == ("edge", edge.name)
    ]
    unit.define("INLINE void watch_edges", ["bool *edges", "bool *faults"], conditions)
    unit.define("INLINE void watch_marks", ["bool *edges"], marks)


def _watch(edge: int, condition: ir.Function, expressions: Expressions) -> str:
    test = expressions.call(condition)
    if not may_fault(condition):
        return f"if (!edges[{edge}]) edges[{edge}] = {test};"
    return f"{{ num met = {test}; faults[{edge}] |= p->fault; edges[{edge}] |= holds(p, met); }}"


def _common_score(game: ir.Game) -> Iterator[str]:
    """Terms that sum the ranking's keys to one number, in which a later key only breaks ties.

    Where everybody can lose it is at least 1, which leaves 0 for a loss.
    """
    weight, least = Fraction(1), Fraction(0)
    for number, (key, sign) in enumerate(zip(game.ranking, game.signs, strict=True)):
        weight /= key.value.high - key.value.low + 1 if number else 1
        least += weight * min(sign * key.value.low, sign * key.value.high)
        yield f"{float(sign * weight)!r} * (double)p->keys[0][{number}]"
    if game.loss:
        yield repr(float(1 - least))


def _counts(unit: Unit) -> Iterator[str]:
    game = unit.game
    for supply, _ in game.conserved if unit.features.audit else ():
        kinds = len(supply.copies)
        yield f"{{\nnum totals[{kinds}] = {{0}};"
        for zone in (each for each in game.zones if each.supply is supply):
            first = f"c + {zone.base + zone.COUNTS}"
            yield f"add_counts(totals, {first}, {kinds}, {zone.length}, {zone.width});"
        check = game.checks.index(ir.Check("conserve", supply.family.name))
        differs = f"totals[kind] != {unit.table(supply.copies, 'num')}[kind]"
        yield f"for (num kind = 0; kind < {kinds}; kind++) p->breached[{check}] |= {differs};\n}}"


def _invariants(unit: Unit, expressions: Expressions, statements: Statements) -> Iterator[str]:
    """All are judged, even after one of them has faulted."""
    yield "bool faulted = false;"
    for each in unit.game.invariants:
        condition = build.call(expressions.optimised(each), ())
        if check := statements.check(ir.Check("invariant", each.name), condition):
            yield f"{check}\nfaulted |= !holds(p, true);"
    yield f"if (!faulted) {{\n{statements.probed(state_probes(unit.game))}\n}}"
    yield "p->fault = faulted;"


def _metrics(game: ir.Game, expressions: Expressions) -> Iterator[str]:
    for number, metric in enumerate(game.metrics):
        if metric.value:
            yield f"metrics[{number}] = {expressions.call(metric.value)};"
            yield f'if (!holds(p, true)) metrics[{number}] = __builtin_nan("");'
        else:
            yield f"metrics[{number}] = p->tallies[{number}];"
