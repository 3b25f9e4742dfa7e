"""Statements as C. A procedure returns true if it has left the step."""

from collections.abc import Sequence
from typing import assert_never

from engines.native.codegen.choices.passing import passing
from engines.native.codegen.expressions import Expressions, local, parameters
from engines.native.codegen.scans import blocks
from engines.native.codegen.scans.routines import WORD
from engines.native.codegen.unit import Unit, ensure_fits, listed, literal
from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_fault, may_leave, slots_read, traits, walk
from rulespec.ir.cost import work

# A roll among more values than this keeps a list of those that come up, not a weight for each.
WIDEST_LISTED_ROLL = 256
_LONGEST_INLINED = 1000


def linkage_of(body: str) -> str:
    """Long code stays apart, since a C compiler's time grows faster than a function's length."""
    return "LOCAL" if len(body) <= _LONGEST_INLINED else "APART"


class Statements:
    def __init__(self, unit: Unit, expressions: Expressions) -> None:
        self._unit, self._features = unit, unit.features
        self._expressions, self._value = expressions, expressions.value
        self._procedures: dict[ir.Procedure, str] = {}
        self._boards: set[ir.Storage] = set()
        self._in_blocks: dict[int, ir.Statement] = {}
        self._templates: dict[tuple[str | None, ...], int] = {}

    def run(
        self, procedure: ir.Procedure, arguments: Sequence[str] = (), lets: Sequence[ir.Let] = ()
    ) -> str:
        """A call. An action's procedure begins with the `lets` of its guard."""
        if procedure not in self._procedures:
            block = self._expressions.optimised((*lets, *procedure.body))
            self._boards |= blocks.scanned_boards(block)
            self._in_blocks |= {id(n): n for n in blocks.block_writes(block, self._boards)}
            body = self._block(block)
            snapshot = ["State old = *(State *)c;"] * ("old.cells" in body)
            name = self._procedures[procedure] = self._unit.fresh("procedure")
            head, lines = f"{linkage_of(body)} bool {name}", [*snapshot, body, "return false;"]
            self._unit.define(head, parameters(procedure.parameters), lines)
        return f"{self._procedures[procedure]}({listed(('p', 'c', *arguments))})"

    def check(self, check: ir.Check, condition: ir.Expr) -> str:
        """Without an audit, all that matters of a check is whether it faults."""
        if not self._features.audit and not may_fault(condition):
            return ""
        value = self._value(condition)
        if not self._features.audit:
            return f"(void){value};"
        breached = f"p->breached[{self._unit.game.checks.index(check)}]"
        return f"if (!p->fault && (!{value} || p->fault)) {breached} = true;"

    def probed(self, questions: Sequence[ir.Function], arguments: Sequence[str] = ()) -> str:
        """In an audit, a question that faults breaches `faults`, and play goes on."""
        asked = questions if self._features.audit else ()
        calls = (self._expressions.call(each, arguments) for each in asked)
        noted = "p->breached[FAULTS_CHECK] |= !holds(p, true);"
        return "\n".join(f"(void){call};\n{noted}" for call in calls)

    def _block(self, block: ir.Block) -> str:
        return "\n".join(filter(None, map(self._statement, block)))

    def _statement(self, node: ir.Statement) -> str:
        value, place = self._value, self._place
        match node:
            case ir.Let():
                return f"num {local(node.local)} UNUSED = {value(node.value)};"
            case ir.Store(variable=variable):
                cell = self._expressions.offset(variable, node.indices, variable.base, 1)
                if id(node) in self._in_blocks:
                    return f"store_in_blocks(c, {_ends(variable)}, {cell}, {value(node.value)});"
                return f"c[{cell}] = {value(node.value)};"
            case ir.If():
                then, otherwise = self._block(node.then), self._block(node.otherwise)
                rest = f" else {{\n{otherwise}\n}}" if otherwise else ""
                return f"if ({value(node.condition)}) {{\n{then}\n}}{rest}"
            case ir.For():
                if moving := self._move_each(node):
                    return moving
                body, cost = self._block(node.body), work(*node.body)
                return self._expressions.passes(node.clauses, body, cost)
            case ir.While():
                n = self._unit.fresh("passes")
                head = f"for (num {n} = 0; {value(node.condition)}; {n}++)"
                limit = (
                    f"if (RARELY({n} == {literal(node.limit)} || p->fault)) return fail(p, true);"
                )
                return f"{head} {{\n{limit}\n{self._block(node.body)}\n}}"
            case ir.Run():
                call = self.run(node.rule, [value(each) for each in node.arguments])
                return f"if ({call}) return true;" if may_leave([node]) else f"{call};"
            case ir.Goto():
                return f"c[{ir.PHASE_CELL}] = {value(node.phase)};\nreturn true;"
            case ir.Roll():
                return self._roll(node)
            case ir.Reveal():
                return self._tell("REVEAL", node.audience, [node.subject])
            case ir.Say():
                return self._say(node)
            case ir.Ensure():
                return self.check(ir.Check("ensure", node.name), node.condition)
            case ir.Tally():
                read = f"num metric = {value(node.metric)}, amount = {value(node.amount)};"
                return f"{{ {read} p->tallies[metric] += amount; }}"
            case ir.Visit():
                return f"p->sites[{node.site}] |= !p->fault;" if self._features.watch else ""
            case ir.Move():
                what = f"{value(node.amount)}, {value(node.kind)}"
                what += f", {place(node.source)}, {place(node.target)}"
                if id(node) in self._in_blocks:
                    return f"move_in_blocks(p, c, {_ends(*traits(node).writes)}, {what});"
                return f"move(p, c, {what});"
            case ir.Draw():
                ends = f"{place(node.source)}, {place(node.target)}"
                return f"draw(p, c, {value(node.amount)}, {ends});"
            case ir.MoveRun():
                run = f"{place(node.source)}, {value(node.start)}, {value(node.length)}"
                return f"move_run(p, {run}, {place(node.target)});"
            case ir.Shuffle():
                return f"shuffle(p, c, {place(node.row)});"
            case ir.Show():
                run = f"{place(node.row)}, {value(node.start)}, {value(node.length)}"
                return f"show(p, {run}, {self._audience(node.audience)}, {int(node.face_up)});"
        assert_never(node)

    def _move_each(self, loop: ir.For) -> str | None:
        """For `move all` from a bag, or of a handful."""
        match loop.clauses, loop.body:
            case (
                (ir.Loop(kind, ir.Const(0), last), ir.Let(amount, count), ir.When(test)),
                (ir.Move(source=ir.ZoneRef() as source, target=ir.ZoneRef() as target) as moving,),
            ) if (
                (moving.amount, moving.kind) == (amount, kind)
                and last == build.const(source.zone.kinds - 1)
                and test == build.binary("<", build.ZERO, amount)
                and _stays_put([*source.indices, *target.indices], {kind.slot, amount.slot})
            ):
                ends = f"{self._place(source)}, {self._place(target)}"
                if isinstance(count, ir.Count) and (count.of, count.kind) == (source, kind):
                    return f"move_each(p, c, counts_of({self._place(source)}), {ends});"
                if (
                    isinstance(count, ir.Pick)
                    and count.index == kind
                    and _are_counts(count, source)
                ):
                    amounts = listed(map(self._value, count.options))
                    return f"move_each(p, c, (cell[]){{{amounts}}}, {ends});"
        return None

    def _viewers(self, storage: ir.Storage, at: Sequence[ir.Expr]) -> str:
        if isinstance(storage.visibility, dict):
            masks = self._unit.table(storage.all_viewers(self._unit.game.players), "Seats")
            return f"{masks}[{self._expressions.offset(storage, at, 0, 1)}]"
        if storage.visibility == "private":
            return self._audience(at[0])
        return "EVERYONE" if storage.visibility == "public" else "0"

    def _audience(self, seat: ir.Expr | None) -> str:
        return "EVERYONE" if seat is None else f"1u << {self._value(seat)}"

    def _place(self, of: ir.ZoneRef | None) -> str:
        if of is None:
            return "NOWHERE"
        start, viewers = self._expressions.zone_start(of), self._viewers(of.zone, of.indices)
        return f"(Place){{{self._unit.zone(of.zone)}, c + {start}, {viewers}}}"

    def _roll(self, node: ir.Roll) -> str:
        variable = node.variable
        cell = self._expressions.offset(variable, node.indices, variable.base, 1)
        viewers = self._viewers(variable, node.indices)
        rolled = f"c[where] = chance(p, odds, ROLL, {viewers}, where);"
        if not node.clauses:
            odds = f"Odds odds = {self._unit.uniform_odds(variable.type)};"
            return f"{{\nnum where = {cell};\n{odds}\n{rolled}\n}}"
        family = self._unit.families.index(variable.type.family)
        if loop := _even_loop(node):
            found = passing(self._unit, self._expressions, loop, node.clauses[1:])
            odds = f"{family}, {literal(loop.first.low)}, {build.most_passes([loop])}, 0, 0, 0, 0"
            among = f"chance_among(p, *{found.name}, (Odds){{{odds}}}, {viewers}, where)"
            rolled = f"if (RARELY(!*{found.name})) return fail(p, true);\nc[where] = {among};"
            return f"{{\nnum where = {cell};\n{found.code}\n{rolled}\n}}"
        passes = max(1, build.most_passes(node.clauses))
        ensure_fits(passes * node.weight.high)
        value, low = self._value(node.value), literal(node.value.low)
        if (width := node.value.high - node.value.low + 1) <= WIDEST_LISTED_ROLL:
            arrays, shape = f"weights[{width}] = {{0}}", f"{low}, {width}, 0, 0"
            weigh = f"weights[{value} - {low}] += weight;"
        else:
            arrays, shape = f"values[{passes}], weights[{passes}]", "0, 0, 0, values"
            weigh = f"odds.count = weigh(values, weights, odds.count, {value}, weight);"
        each = f"num weight = {self._value(node.weight)};\n{weigh}\nodds.total += weight;"
        lines = (
            f"num where = {cell}, {arrays};",
            f"Odds odds = {{{family}, {shape}, weights, 0}};",
            self._expressions.passes(node.clauses, each, work(node.value, node.weight)),
            f"if (RARELY(!odds.total)) return fail(p, true);\n{rolled}",
        )
        return "\n".join(("{", *lines, "}"))

    def _say(self, node: ir.Say) -> str:
        """Narration is told as a number for its words, and then the values between them."""
        words = tuple(part if isinstance(part, str) else None for part in node.parts)
        number = build.const(self._templates.setdefault(words, len(self._templates)))
        shown = [part for part in node.parts if not isinstance(part, str)]
        return self._tell("NARRATION", None, [ir.Scalar(number, ir.NUMBER), *shown])

    def _tell(self, channel: str, seat: ir.Expr | None, subjects: Sequence[ir.Shown]) -> str:
        """What nobody listens to is worked out only if it may fault."""
        exprs = [each for subject in subjects for each in _expressions_in(subject)]
        risks = [f"(void){self._value(e)};" for e in (*exprs, seat) if e and may_fault(e)]
        if not (self._features.observes if channel == "NARRATION" else self._features.listens):
            return "\n".join(risks)
        lines, heard = [], f"p, {channel}, {self._audience(seat)}"
        for subject in subjects:
            if isinstance(subject, ir.ZoneRef):
                lines.append(f"tell_zone({heard}, {self._place(subject)});")
                continue
            values = [self._value(each) for each in _expressions_in(subject)]
            shape = "VALUES" if isinstance(subject, ir.Scalar) else "COUNTS"
            lines.append(f"tell({heard}, {shape}, (num[]){{{listed(values)}}}, {len(values)});")
        return "\n".join((*risks, "if (is_heard(p)) {", *lines, "}"))


def _even_loop(roll: ir.Roll) -> ir.Loop | None:
    """Its only loop, if that is short and each of its values that passes is as likely."""
    loop, *rest = roll.clauses
    if not isinstance(loop, ir.Loop) or any(isinstance(each, ir.Loop) for each in rest):
        return None
    is_whole = (loop.first.low, loop.last.high) == (roll.value.low, roll.value.high)
    is_even = is_whole and (roll.value, roll.weight) == (loop.local, build.ONE)
    return loop if is_even and build.most_passes([loop]) <= WORD else None


def _stays_put(indices: Sequence[ir.Expr], changing: set[int]) -> bool:
    """Whether they can be worked out just once, whatever pieces are moved."""
    return not (
        slots_read(*indices) & changing
        or any(map(may_fault, indices))
        or any(isinstance(part, ir.ZoneRef | ir.Scan) for part in walk(indices))
    )


def _are_counts(pick: ir.Pick, of: ir.ZoneRef) -> bool:
    is_small = pick.low >= 0 and pick.high <= of.zone.largest_size
    at_hand = (isinstance(n, ir.Const | ir.Local) and n != pick.index for n in pick.options)
    return is_small and all(at_hand)


def _ends(*storages: ir.Storage) -> str:
    cells = blocks.blocks_of(*storages)
    return f"{cells.start}, {cells.stop}"


def _expressions_in(subject: ir.Shown) -> Sequence[ir.Expr]:
    if isinstance(subject, ir.Scalar):
        return [subject.value]
    return subject.counts if isinstance(subject, ir.Handful) else subject.indices
