"""The built-ins that search a board, `through` the places or links that pass a test."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod

from rulespec import ir, limits
from rulespec.diagnostics import InputError, Span, error, suggest
from rulespec.ir import build, cost
from rulespec.ir.analysis import reads_state, walk
from rulespec.ir.graphs import NO_PATH, WORD
from rulespec.ir.searches import most_paths
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.program import Scope
from rulespec.lowering.core.values import Places, Value, fit, number, truth, typed
from rulespec.lowering.declarations import boards
from rulespec.lowering.expressions import clauses
from rulespec.plurals import counted
from rulespec.syntax import nodes

# What stands before `through`, and the words that may follow its test.
_FORMS: dict[ir.SearchOp, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "connected": (("START", "GOAL"), ("past",)),
    "shortest_path": (("START", "GOAL"), ("past", "by", "otherwise")),
    "longest_path": ((), ("past", "by")),
    "group": (("START",), ("past",)),
    "groups": ((), ()),
}
NAMES: tuple[str, ...] = tuple(_FORMS)
SETS = ("group", "groups")
# Tabulating is only an optimisation, so it stops before compiling gets slow.
_TABULATING_WORK = 100_000


def _form(op: ir.SearchOp) -> str:
    return f"`{op}({', '.join(_FORMS[op][0])} through x in TYPE if TEST)`".replace("( ", "(")


def _parts(node: nodes.Call) -> tuple[ir.SearchOp, nodes.Through]:
    name, through = node.callee.name, node.through
    op = next((each for each in _FORMS if each == name), None)
    if op is None:
        hint = suggest(name, NAMES)
        raise error("arity", (through or node).span, f"`{name}` takes no `through`", hint)
    before, after = _FORMS[op]
    if through is None or len(node.arguments) != len(before):
        number_given = counted(len(node.arguments), "argument")
        cause = f"is given {number_given}" if through else "needs a `through`"
        raise error("arity", node.span, f"`{op}` {cause}", f"did you mean {_form(op)}?")
    given = {"past": through.past, "by": through.length, "otherwise": through.otherwise}
    for word, part in given.items():
        if part and word not in after:
            raise error("arity", part.span, f"`{op}` takes no `{word}`", "remove it")
    return op, through


def tested_values(scope: Scope, clause: nodes.Clause) -> tuple[Scope, ir.Family, ir.Loop, ir.Expr]:
    """A loop over the whole of a type's family, and the test of each value."""
    if clause.start or not scope.is_type(clause.domain):
        hint = "name a board or its links, and narrow them with `if`"
        raise error("type", clause.span, "a path goes through the values of a type", hint)
    type_ = scope.program.dispatch.type(scope, clause.domain)
    whole = type_.family.type
    if not type_.family.labels or type_.low == ir.NONE:
        raise boards.no_geometry(clause.domain.span)
    local = scope.frame.local(clause.variable.name, whole.low, whole.high)
    each: ir.Expr = local
    if type_.count < whole.count:
        # The rest of the test may be worked out for any value, so each stands for one that fits.
        fitting = tuple(n if n in type_ else type_.low for n in whole.values)
        each = build.lookup(ir.Table(type_.name, (whole,), type_.family, fitting), [local])
    inside = scope.bind(clause.variable, typed(each, type_))
    test = operands.condition(inside, clause.condition) if clause.condition else build.TRUE
    loop = ir.Loop(local, build.ZERO, build.const(whole.high))
    return inside, type_.family, loop, build.all_of([build.within(local, type_), test])


def _ends(
    scope: Scope, node: nodes.Expr, of: ir.Family, word: str
) -> tuple[tuple[ir.Clause, ...], ir.Expr]:
    """One place or several: a type, a list, a series, or such as `neighbours(c)`."""
    if clauses.is_series(scope, node) or scope.is_type(node) or scope.lists_places(node):
        over = clauses.series_of(node)
        clauses.refuse_keys(over, word, "remove it")
        clauses.refuse_otherwise(over, word)
        series = clauses.lower(scope, over.clauses)
        found = operands.value(series.scope, over.element, of)
    elif isinstance(node, nodes.Items) and node.items:
        series = clauses.Series(scope)
        options = [series.hold_value(operands.typed_as(scope, n, of), "place") for n in node.items]
        nth = series.loop("place", build.ZERO, build.const(len(options) - 1))
        found = operands.choice(nth, options)
    else:
        series, found = clauses.Series(scope), operands.value(scope, node, of)
    place = fit(operands.of_family(found, of, node), of.type, "the place", node.span)
    return _tabulated(scope, series.clauses, place, of, node.span) or (tuple(series.clauses), place)


def _tabulated(
    scope: Scope, given: Sequence[ir.Clause], place: ir.Expr, of: ir.Family, span: Span
) -> tuple[tuple[ir.Clause, ...], ir.Expr] | None:
    """Places picked by a test that reads no state, such as a player's side, are listed ahead."""
    code: list[ir.Clause | ir.Expr] = [*given, place]
    if not any(isinstance(each, ir.When) for each in given) or any(map(reads_state, code)):
        return None
    parts = list(walk(code, into_calls=False))
    bound = {each.local for each in parts if isinstance(each, ir.Loop | ir.Let)}
    free = [*dict.fromkeys(n for n in parts if isinstance(n, ir.Local) and n not in bound)]
    indices = [ir.number_range(each.low, each.high) for each in free]
    work = prod(each.width for each in indices) * cost.of_series(given, [place]).work
    if work > _TABULATING_WORK:
        return None
    try:
        rows = [
            constants.all_values([*map(ir.Let, free, map(build.const, at)), *given], place, span)
            for at in product(*(each.values for each in indices))
        ]
    except InputError:
        # It is for play to meet the fault, if it does.
        return None
    most, series = max(1, *map(len, rows)), clauses.Series(scope)
    counts = ir.Table("places.count", (*indices,), ir.NUMBER, tuple(map(len, rows)))
    padded = tuple(each for row in rows for each in row + [0] * (most - len(row)))
    table = ir.Table("places", (*indices, ir.number_range(1, most)), of, padded)
    nth = series.loop("place", build.ONE, build.lookup(counts, free))
    return tuple(series.clauses), build.lookup(table, [*free, nth])


def _search(scope: Scope, node: nodes.Call) -> tuple[ir.Search, ir.Family]:
    """With the family of its places. Of a group or the groups, it gives how many there are."""
    op, through = _parts(node)
    inside, tested, item, is_open = tested_values(scope, through.clause)
    graph, family = boards.graph(scope.program, tested, through.clause.domain.span)
    if not graph.by_link and (op == "longest_path" or through.past):
        word = "past" if through.past else op
        hint = f"declare `links NAME between {family.name}`, and go through those"
        raise error("type", through.clause.domain.span, f"`{word}` needs a type of links", hint)
    last = build.const(graph.places - 1)
    place = ir.Loop(scope.frame.local("place", 0, last.value), build.ZERO, last)
    passable: ir.Expr = build.TRUE
    if through.past:
        _, passed, place, passable = tested_values(scope, through.past)
        if passed != family:
            cause = f"`{tested.name}` does not join values of `{passed.name}`"
            raise error("type", through.past.domain.span, cause, f"did you mean `{family.name}`?")
    length: ir.Expr = build.ONE
    if through.length:
        length = operands.amount(inside, through.length)
        lengths = ir.number_range(0, max(0, length.high))
        length = build.checked(length, lengths, "the length of a step", through.length.span)
    nowhere = (ir.When(build.FALSE),), build.ZERO
    start, goal, *_ = (
        *(_ends(scope, each, family, op) for each in node.arguments),
        nowhere,
        nowhere,
    )
    low, high = 0, 1 if op == "connected" else graph.places
    if op == "shortest_path":
        low, high = NO_PATH, length.high * (graph.places - 1)
    elif op == "longest_path":
        low, high = NO_PATH * (most_paths(graph) > limits.PATHS), length.high * graph.items
    parts = item, is_open, length, place, passable, *start, *goal
    return ir.Search(low, high, op, graph, *parts, word=None), family


def several_places(node: nodes.Call) -> InputError:
    name = node.callee.name
    hint = f"write `size({name}(...))`, `x in {name}(...)` or `for x in {name}(...)`"
    return error("type", node.span, f"`{name}` gives several places, not one value", hint)


def call(scope: Scope, node: nodes.Call) -> Value:
    search, _ = _search(scope, node)
    if search.op in SETS:
        raise several_places(node)
    if search.low != NO_PATH:
        return truth(search) if search.op == "connected" else number(search)
    series = clauses.Series(scope)
    found = series.hold(search, "length")
    is_found = build.binary("<=", build.ZERO, found)
    length = build.binary("max", found, build.ZERO)
    if node.through and node.through.otherwise:
        length = build.conditional(is_found, length, operands.amount(scope, node.through.otherwise))
    elif search.op == "shortest_path":
        series.when(is_found)
    else:
        series.hold(_counted_paths(is_found, node.span), "paths")
    return number(build.fold("first", series.clauses, length, node.span, builtin=search.op))


def _counted_paths(are_few: ir.Expr, span: Span) -> ir.Expr:
    tried = build.conditional(are_few, build.ZERO, build.const(limits.PATHS + 1))
    what = "the number of paths that `longest_path` has tried"
    return build.checked(tried, ir.number_range(0, limits.PATHS), what, span)


def places(scope: Scope, node: nodes.Call) -> Places:
    """They are all found first, so a `for` statement may change what the test reads."""
    search, family = _search(scope, node)
    series, words = clauses.Series(scope), range((search.graph.places - 1) // WORD + 1)
    scope.frame.charge_copies(search, len(words) - 1, node.span)
    widths = (min(WORD, search.graph.places - word * WORD) for word in words)
    held = [
        series.hold(replace(search, high=2**width - 1, word=word), "places")
        for word, width in zip(words, widths, strict=True)
    ]

    def is_one(place: ir.Expr) -> ir.Expr:
        if len(held) == 1:
            return build.binary("bit", held[0], place)
        word, bit = (build.binary(op, place, build.const(WORD)) for op in ("//", "%"))
        return build.binary("bit", build.pick(word, held), bit)

    def holds(place: ir.Expr) -> ir.Expr:
        return replace(search, high=1, op="connected", goals=(), goal=place)

    return Places(
        series.clauses,
        build.ZERO,
        build.const(family.type.high),
        lambda place: Value(place, family),
        is_one,
        size=search,
        holds=holds if search.op == "group" else None,
    )
