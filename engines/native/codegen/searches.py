"""Searches of a graph as C. Spreading from a start is in line: on masks, or place by place."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import assert_never

from engines.native.codegen import heuristics
from engines.native.codegen.scans.layouts import steps_of
from engines.native.codegen.unit import Unit, listed
from rulespec import ir, limits
from rulespec.ir.analysis import may_fault
from rulespec.ir.cost import work
from rulespec.ir.graphs import WORD

# Up to this many neighbours, every place is given as many, so that the loop over them is unrolled.
_MOST_PADDED = 8


class Search:
    """Writes one search. `value`, `passes` and `sieve` write its parts."""

    def __init__(
        self,
        unit: Unit,
        search: ir.Search,
        value: Callable[[ir.Expr], str],
        passes: Callable[[Sequence[ir.Clause], str, int], str],
        sieve: Callable[[ir.Loop, ir.Clause], tuple[str, str, int] | None],
    ) -> None:
        self._unit, self._search, self._graph = unit, search, search.graph
        self._value, self._passes, self._sieve = value, passes, sieve
        self._item, self._place = value(search.item.local), value(search.place.local)

    def text(self) -> str:
        """A search within a test hides this one's names, which it has no use for."""
        search, places = self._search, self._graph.places
        if is_open := self._sieve(search.item, ir.When(search.open)):
            return "\n".join(("({", *self._flood(*is_open), "})"))
        match search.op:
            case "connected":
                reached = self._each(search.goals, search.goal, "joined |= found[at];")
                lines = [*self._spread(), "bool joined = false;", reached, "joined;"]
            case "group":
                lines = [*self._spread(), f"{self._as_number('queued')};"]
            case "groups":
                count = f"num count UNUSED = groups({self._described()}, lengths, found);"
                marks = f"bool found[{places}] = {{0}};"
                lines = [self._lengths(), marks, count, f"{self._as_number('count')};"]
            case "shortest_path":
                lines = [
                    f"bool starts[{places}] = {{0}}, goals[{places}] = {{0}};",
                    self._each(search.starts, search.start, "starts[at] = true;"),
                    self._each(search.goals, search.goal, "goals[at] = true;"),
                    self._lengths(),
                    self._passable(),
                    f"shortest_path({self._described()}, lengths, passable, starts, goals);",
                ]
            case "longest_path":
                call = f"longest_path({self._described()}, lengths, passable, {limits.PATHS});"
                lines = [self._lengths(), self._passable(), call]
            case _:
                assert_never(search.op)
        return "\n".join(("({", *lines, "})"))

    def _flood(self, filled: str, is_open: str, words: int) -> list[str]:
        search, steps = self._search, steps_of(self._graph)
        starts, found = self._mask(search.starts, search.start, words)
        links = (mask >> 64 * n & 2**64 - 1 for mask in steps.values() for n in range(words))
        shifts, joined = self._unit.table([*steps], "int8_t"), listed(map(hex, links))
        graph = f"{shifts}, {len(steps)}, (const Bits[]){{{joined}}}"
        flood = f"flood({found}, {is_open}, {words}, {graph});"
        if search.op == "connected":
            marked, goals = self._mask(search.goals, search.goal, words)
            may_meet, meets = (
                " | ".join(f"({mask}[{n}] & {goals}[{n}])" for n in range(words))
                for mask in (is_open, found)
            )
            return [filled, starts, marked, f"({may_meet}) && ({{ {flood} {meets}; }});"]
        if search.word is None:
            return [filled, starts, flood, f"bits_in({found}, {words});"]
        count = min(WORD, self._graph.places - search.word * WORD)
        return [filled, starts, flood, f"part_of({found}, {search.word * WORD}, {count});"]

    def _mask(self, clauses: Sequence[ir.Clause], place: ir.Expr, words: int) -> tuple[str, str]:
        """C that fills a mask of some places, and its name."""
        match clauses:
            case ir.Loop() as loop, test if sieve := self._sieve(loop, test):
                return sieve[:2]
        name = self._unit.fresh("places")
        marked = self._each(clauses, place, f"{name}[at >> 6] |= (Bits)1 << (at & 63);")
        return f"Bits {name}[{words}] = {{0}};\n{marked}", name

    def _table(self, values: Sequence[int]) -> str:
        return self._unit.table(values or [0], "int16_t")

    def _arcs(self, arcs: Sequence[Sequence[tuple[int, int]]]) -> tuple[str, str, str]:
        first = [0, *accumulate(map(len, arcs))]
        to, items = ([arc[side] for around in arcs for arc in around] for side in (0, 1))
        return self._table(first), self._table(to), self._table(items)

    def _described(self) -> str:
        graph = self._graph
        fields = graph.places, graph.items, int(graph.by_link), *self._arcs(graph.arcs)
        return f"&(Graph){{{listed(fields)}}}"

    def _each(self, clauses: Sequence[ir.Clause], place: ir.Expr, body: str) -> str:
        return self._passes(clauses, f"num at = {self._value(place)};\n{body}", 10 + work(place))

    def _for_every(self, loop: ir.Loop, body: str, *parts: ir.Expr) -> str:
        return self._passes([loop], body, 2 + work(*parts))

    def _lengths(self) -> str:
        search = self._search
        length = f"{self._value(search.open)} ? {self._value(search.length)} : CLOSED"
        each = f"lengths[{self._item}] = {length};"
        filled = self._for_every(search.item, each, search.open, search.length)
        return f"num lengths[{self._graph.items}];\n{filled}"

    def _passable(self) -> str:
        search = self._search
        each = f"passable[{self._place}] = {self._value(search.passable)};"
        filled = self._for_every(search.place, each, search.passable)
        return f"bool passable[{self._graph.places}];\n{filled}"

    def _as_number(self, count: str) -> str:
        if (word := self._search.word) is None:
            return count
        return f"as_bits(found + {word * WORD}, {min(WORD, self._graph.places - word * WORD)})"

    def _enter(self, item: str | None) -> str:
        """Queues the place `at`, if it is new and the item is open. It needs no branch."""
        test, bound = "!found[at]", ""
        if item:
            is_open, bound = self._value(self._search.open), f"num {self._item} UNUSED = {item};"
            is_cheap = heuristics.is_cheap(self._search.open)
            test = f"both({test}, {is_open})" if is_cheap else f"{test} && {is_open}"
        return f"{bound} bool go = {test};\nfound[at] |= go; queue[queued] = at; queued += go;"

    def _spread(self) -> list[str]:
        search, graph = self._search, self._graph
        risks = [(search.item, search.open), (search.place, search.passable)]
        most, arcs = max(map(len, graph.arcs)), graph.arcs
        if is_padded := 0 < most <= _MOST_PADDED:
            arcs = [out + [(here, 0)] * (most - len(out)) for here, out in enumerate(arcs)]
        first, to, items = self._arcs(arcs)
        loop = f"for (num arc = {first}[here]; arc < {first}[here + 1]; arc++) {{"
        if is_padded:
            unroll = f"UNROLL({most}) " * (most * work(search.open) <= heuristics.UNROLLED)
            loop = f"{unroll}for (num n = 0; n < {most}; n++) {{ num arc = here * {most} + n;"
        return [
            *(self._for_every(n, f"(void){self._value(t)};", t) for n, t in risks if may_fault(t)),
            f"bool found[{graph.places}] = {{0}};",
            f"int16_t queue[{graph.places + 1}];",
            "num queued = 0;",
            self._each(search.starts, search.start, self._enter(None if graph.by_link else "at")),
            "for (num done = 0, started = queued; done < queued; done++) {",
            f"num here = queue[done], {self._place} UNUSED = here;",
            f"if (done >= started && !{self._value(search.passable)}) continue;",
            f"{loop} num at = {to}[arc];",
            self._enter(f"{items}[arc]" if graph.by_link else "at"),
            "}}",
        ]
