"""A phase's guards as C that finds many moves at a time, for `runtime/moves/offers.h`."""

from collections.abc import Sequence
from itertools import product

from engines.native.codegen import heuristics
from engines.native.codegen.choices import guards, ranges
from engines.native.codegen.choices.guards import Limits, Part, Selections
from engines.native.codegen.choices.passing import Passing, passing
from engines.native.codegen.choices.ranges import Range
from engines.native.codegen.expressions import Expressions, local
from engines.native.codegen.scans.routines import WORD
from engines.native.codegen.unit import Unit, listed, literal
from rulespec import ir, limits
from rulespec.ir import build
from rulespec.ir.cost import work

# A loop with more values than this is narrowed even if other tests remain, and has no bits.
_WIDEST_SET = 1024
# The work of tests on the last argument alone, above which they are made once for all the others.
_WORTH_KEEPING = 60


def survey(unit: Unit, expressions: Expressions, actions: dict[int, ir.Action]) -> str:
    """The body of a function that counts the legal moves, for one phase's actions by number."""
    if sum(build.most_passes(each.guard) for each in actions.values()) > WORD:
        offers = (_Offers(unit, expressions, *each).text() for each in actions.items())
        opening = "Offer spare;\nSurvey survey = {picks, 0, 0, &spare};"
        return "\n".join((opening, *offers, "return from_offers(p, &survey, stream, picked);"))
    lines: list[str] = []
    moves: list[str] = []
    for number, action in actions.items():
        lines.append(_Tabled(unit, expressions, len(moves), action).text())
        every = product(*map(_values, _loops(action.guard)))
        moves += (f"{{{number}, {{{listed(map(literal, each or [0]))}}}}}" for each in every)
    name = unit.fresh("moves")
    unit.definitions.append(f"static const Move {name}[] UNUSED = {{{listed(moves or ['{0}'])}}};")
    ending = f"return from_table(p, {name}, legal, picks, stream, picked);"
    return "\n".join(("Bits legal = 0;", *lines, ending))


def _loops(parts: Sequence[Part]) -> list[ir.Loop]:
    return [each for each in parts if isinstance(each, ir.Loop)]


def _values(loop: ir.Loop) -> range:
    return range(loop.first.low, loop.last.high + 1)


def _clauses(parts: Sequence[Part]) -> list[ir.Clause]:
    return [each for each in parts if not isinstance(each, Limits | Selections)]


class _Guard:
    """Loops over all arguments but the last, whose legal values are then given together."""

    unrolled = 0
    _is_in_turn = False

    def __init__(
        self, unit: Unit, expressions: Expressions, number: int, action: ir.Action
    ) -> None:
        self._unit, self._expressions, self._value = unit, expressions, expressions.value
        self._number, self._action = number, action
        self._guard = expressions.optimised.guard(guards.split(action))

    def _bits(self, first: str | None, bits: str) -> str:
        """Gives the moves whose last argument is `first`, or its local, plus the place of a bit."""
        raise NotImplementedError

    def _span(self, first: str, count: str) -> str:
        raise NotImplementedError

    def _is_never_legal(self) -> bool:
        """A reading or an option often rules an action out by its first test."""
        return self._guard[:1] == (ir.When(build.FALSE),)

    def _plain(self, clauses: Sequence[ir.Clause]) -> str:
        if not (loops := _loops(clauses)):
            return self._single(clauses)
        at = clauses.index(loops[-1])
        outer = clauses[clauses.index(loops[0]) : at]
        kept, body = self._last_argument(loops[-1], clauses[at + 1 :], outer)
        cost = work(*clauses[at:]) * len(_values(loops[-1]))
        return f"{kept}\n{self._around(clauses[:at], body, cost)}"

    def _around(self, clauses: Sequence[ir.Clause], body: str, cost: int) -> str:
        arranged: list[ir.Clause] = []
        for clause in reversed(clauses):
            if isinstance(clause, ir.Loop) and len(_values(clause)) > _WIDEST_SET:
                clause, arranged = ranges.narrowed(clause, arranged)
            arranged.insert(0, clause)
        scanned = self._expressions.optimised.scanned
        if self.unrolled:
            found = scanned(tuple(arranged))
        else:
            found = scanned.sifted(arranged, may_stop=self._is_in_turn)
        return self._expressions.passes(found, body, cost, self.unrolled)

    def _single(self, clauses: Sequence[ir.Clause]) -> str:
        scanned = self._expressions.optimised.scanned(tuple(clauses))
        before, tests = heuristics.without_branches(scanned)
        return self._around(before, self._bits(None, self._expressions.all_hold(tests)), 1)

    def _last_argument(
        self, loop: ir.Loop, rest: Sequence[ir.Clause], outer: Sequence[ir.Clause]
    ) -> tuple[str, str]:
        """What is kept through the `outer` loops, and the code for each of their passes."""
        narrow, left = ranges.narrowed(loop, rest)
        if not guards.needed(left):
            ends = f"num start = {self._value(narrow.first)}, stop = {self._value(narrow.last)};"
            return "", f"{{\n{ends}\n{self._span('start', 'stop - start + 1')}\n}}"
        if len(_values(loop)) > _WIDEST_SET:
            return "", self._single([narrow, *left])
        own, others = guards.shared(rest, {n for each in outer for n in guards.slots_set(each)})
        is_fixed = isinstance(loop.last, ir.Const)
        tests = [each for each in own if isinstance(each, ir.When)]
        if not (outer and is_fixed and tests and work(*own) * len(_values(loop)) > _WORTH_KEEPING):
            return "", self._given(loop, passing(self._unit, self._expressions, loop, rest))
        once, name = passing(self._unit, self._expressions, loop, own), self._unit.fresh("kept")
        first_time = (
            f"if (!{name}_is_known) {{\n{once.code}\n{name}_is_known = true;",
            f"__builtin_memcpy({name}, {once.name}, sizeof({name}));\n}}",
            self._given(loop, passing(self._unit, self._expressions, loop, others, name)),
        )
        kept = f"Bits {name}[{once.words}] = {{0}};\nbool {name}_is_known = false;"
        return kept, "\n".join(first_time)

    def _given(self, loop: ir.Loop, found: Passing) -> str:
        low = literal(loop.first.low)
        if found.words == 1:
            return f"{found.code}\n{self._bits(low, f'{found.name}[0]')}"
        each = self._bits(f"{low} + {WORD} * word", f"{found.name}[word]")
        return f"{found.code}\nfor (num word = 0; word < {found.words}; word++) {each}"


class _Tabled(_Guard):
    """Sets bits of `legal`. Its `number` is that of the bit for its first move."""

    unrolled = heuristics.UNROLLED_GUARD

    def text(self) -> str:
        if self._is_never_legal():
            return ""
        return self._plain(_clauses(guards.needed(guards.hoisted(self._guard))))

    def _bits(self, first: str | None, bits: str) -> str:
        place, loops = "0", _loops(self._action.guard)
        for loop in loops:
            value = first if first and loop is loops[-1] else local(loop.local)
            place = f"({place} * {len(_values(loop))} + {value} - {literal(loop.first.low)})"
        return f"legal |= (Bits)({bits}) << (({self._number} + {place}) & 63);"

    def _span(self, first: str, count: str) -> str:
        return self._bits(first, f"first_bits(most(0, {count}))")


class _Offers(_Guard):
    """Counts the handfuls tried and the moves found, as the reference engine's `Guard` does."""

    def text(self) -> str:
        if self._is_never_legal():
            return ""
        parts = guards.grouped(self._action, self._guard)
        is_counted = build.most_passes(self._action.guard) > limits.MOVES_PER_ACTION
        # Whether a fault or the limit comes first then depends on trying each move in turn.
        self._is_in_turn = is_counted and guards.may_fault_midway(parts)
        self._may_overflow = is_counted and not self._action.parameters[-1].handful
        if not self._is_in_turn:
            parts = guards.hoisted(parts)
        handfuls = [each for each in parts if isinstance(each, Limits) and each.is_counted]
        counters = [f"num tried{each.loops[0].local.slot} = 0;" for each in handfuls]
        counters += ["num earlier = survey.count;"] * self._may_overflow
        return "\n".join(("{", *counters, self._parts(guards.needed(parts)), "}"))

    def _parts(self, parts: Sequence[Part]) -> str:
        for at, part in enumerate(parts):
            if isinstance(part, Limits):
                body = f"{self._limits(part)}\n{self._parts(parts[at + 1 :])}"
                return self._around(_clauses(parts[:at]), body, 1)
            if isinstance(part, Selections):
                body = self._selections(part.limits, parts[at + 1 :])
                return self._around(_clauses(parts[:at]), body, 1)
        if self._is_in_turn:
            return self._around(_clauses(parts), self._bits(None, "1"), 1)
        return self._plain(_clauses(parts))

    def _limits(self, handful: Limits) -> str:
        slot, ends = handful.loops[0].local.slot, (self._value(n.last) for n in handful.loops)
        declared = f"argument limits{slot}[] = {{{listed(ends)}}};"
        if self._is_in_turn or not handful.is_counted:
            return declared
        every = f"all_handfuls(limits{slot}, {len(handful.loops)})"
        return f"{declared}\n{_at_most(f'(tried{slot} += {every})')}"

    def _selections(self, handful: Limits, after: Sequence[Part]) -> str:
        locals_ = [each.local for each in handful.loops]
        slot, kinds = locals_[0].slot, len(locals_)
        own = next((n for n, e in enumerate(after) if not isinstance(e, ir.When | ir.Let)), None)
        tests, later = _clauses(after[:own]), after[len(after) if own is None else own :]
        sizes = Range(build.ZERO, build.const(sum(each.high for each in locals_)))
        lines, slots = [], {each.slot for each in locals_}
        if not self._is_in_turn:
            sizes, tests = ranges.taken_from(tests, slots, slots, sizes)
            for kind, each in enumerate(locals_):
                whole = Range(build.ZERO, build.const(each.high))
                ends, tests = ranges.taken_from(tests, {each.slot}, slots, whole, _allows_none)
                if ends != whole:
                    limit = f"limits{slot}[{kind}]"
                    lines.append(f"{limit} = least({limit}, {self._value(ends.last)});")
        these = f"these{slot}"
        ends_ = listed(map(self._value, sizes))
        lines.append(f"Handfuls {these} = {{limits{slot}, {kinds}, {ends_}}};")
        if not (rest := guards.needed([*tests, *later])) and not self._is_in_turn:
            return "\n".join((*lines, self._offer("handfuls", slot, [], these)))
        taken = [f"num {local(e)} UNUSED = counts{slot}[{n}];" for n, e in enumerate(locals_)]
        if self._is_in_turn and handful.is_counted:
            taken.append(_at_most(f"++tried{slot}"))
        lines += (
            f"argument counts{slot}[{kinds}] = {{0}};\nnum size{slot} = 0;",
            f"if ({these}.largest >= 0) do if (size{slot} >= {these}.fewest) {{",
            *taken,
            self._parts(rest),
            f"}} while (next_handful({these}, counts{slot}, &size{slot}));",
        )
        return "\n".join(lines)

    def _bits(self, first: str | None, bits: str) -> str:
        slot = max(0, len(self._action.procedure.parameters) - 1)
        own = [local(each) for each in self._action.procedure.parameters[slot:]]
        return self._offer("bits", slot, [first] if first else own, bits)

    def _span(self, first: str, count: str) -> str:
        return self._offer("span", len(self._action.procedure.parameters) - 1, [first], count)

    def _offer(self, shape: str, slot: int, last: list[str], which: str) -> str:
        arguments = [*map(local, self._action.procedure.parameters[:slot]), *last]
        # Filling the move's first word lets the compiler write it at once.
        arguments += ["0"] * (3 - len(arguments))
        lines = (
            f"Offer *offer = next_offer(p, &survey);\noffer->first.action = {self._number};",
            *(f"offer->first.arguments[{n}] = {each};" for n, each in enumerate(arguments)),
            f"offer_{shape}(p, &survey, offer, {slot}, {which});",
            *[_at_most("survey.count - earlier")] * self._may_overflow,
        )
        return "\n".join(("{", *lines, "}"))


def _allows_none(ends: Range) -> bool:
    return ends.first.high <= 0 <= ends.last.low


def _at_most(count: str) -> str:
    return f"if (RARELY({count} > MOVES_PER_ACTION)) return refuse_to_list(p);"
