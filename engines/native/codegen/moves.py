"""The functions that list, test and play moves. Actions are numbered through all the phases."""

from collections.abc import Iterable, Iterator, Sequence

from engines.native.codegen import heuristics
from engines.native.codegen.expressions import Expressions, local, parameters
from engines.native.codegen.statements import Statements
from engines.native.codegen.unit import Unit
from rulespec import ir, limits
from rulespec.ir import build
from rulespec.ir.analysis import slots_read
from rulespec.ir.cost import work
from rulespec.ir.probes import move_probes

# A phase that may have more moves than this makes room for them as they come.
_ROOM = 4096


def numbered_actions(game: ir.Game) -> list[tuple[int, int, ir.Action]]:
    """Each action, after the number of its phase and its own number there."""
    return [
        (phase, number, action)
        for phase, each in enumerate(game.phases)
        for number, action in enumerate(each.actions)
    ]


def _most_moves(phase: ir.Phase) -> int:
    return sum(build.most_passes(action.guard) for action in phase.actions)


def room_for_moves(game: ir.Game) -> int:
    return min(_ROOM, max(map(_most_moves, game.phases)))


def switch(subject: str, cases: Iterable[tuple[int, str]]) -> Iterator[str]:
    yield f"switch ({subject}) {{"
    yield from (f"case {number}: {{\n{body}\n}} break;" for number, body in cases)
    yield "}"


def _arguments(count: int) -> list[str]:
    return [f"move->arguments[{slot}]" for slot in range(count)]


class Moves:
    def __init__(self, unit: Unit, expressions: Expressions, statements: Statements) -> None:
        self._unit, self._expressions, self._statements = unit, expressions, statements
        self._game = unit.game
        self._actions = numbered_actions(unit.game)

    def define(self) -> None:
        phases, define = list(enumerate(self._game.phases)), self._unit.define
        actors = [(n, f"return {self._expressions.call(p.actor)};") for n, p in phases if p.actor]
        define("LOCAL num actor_of", [], [*switch("c[0]", actors), "return 0;"])
        listings = [(n, self._listing(n)) for n, phase in phases if phase.actor]
        opening = "Move *moves UNUSED = p->moves.at;\nnum count = 0;"
        define("LOCAL num list_moves", [], [opening, *switch("c[0]", listings), "return count;"])
        plays = [(n, self._play(*each)) for n, each in enumerate(self._actions)]
        define("LOCAL void run_move", ["const Move *move"], switch("move->action", plays))
        self._define_strategies()
        if self._unit.features.observes:
            tests = [(n, self._test(action)) for n, (_, _, action) in enumerate(self._actions)]
            body = [*switch("move->action", tests), "return false;"]
            define("APART bool is_legal", ["const Move *move"], body)

    def _listing(self, phase: int) -> str:
        is_roomy = _most_moves(self._game.phases[phase]) <= _ROOM
        return "\n".join(
            self._list_action(number, action, is_roomy)
            for number, (within, _, action) in enumerate(self._actions)
            if within == phase
        )

    def _list_action(self, number: int, action: ir.Action, is_roomy: bool) -> str:
        arguments = [local(each) for each in action.procedure.parameters]
        # Filling the move's first word lets the compiler write it at once.
        arguments += ["0"] * (3 - len(arguments))
        lines = [f"moves[count].action = {number};"]
        lines += [f"moves[count].arguments[{n}] = {each};" for n, each in enumerate(arguments)]
        guard = self._expressions.optimised.guard(action.guard)
        if not is_roomy:
            return self._list_many(action, guard, lines)
        # Writing every candidate, and counting only the legal ones, needs no branch.
        guard, tests = heuristics.without_branches(guard)
        body = "\n".join((*lines, f"count += {self._expressions.all_hold(tests)};"))
        cost = len(lines) + work(*tests)
        return self._expressions.passes(guard, body, cost, heuristics.UNROLLED_GUARD)

    def _list_many(self, action: ir.Action, guard: Sequence[ir.Clause], lines: list[str]) -> str:
        """Counts the handfuls tried and the moves found, as the reference engine's `Guard` does."""
        grow = "if (!make_room(p, count)) return 0;\nmoves = p->moves.at;"
        body = "\n".join(
            (f"if (RARELY(count == p->moves.room)) {{\n{grow}\n}}", *lines, "count++;")
        )
        stages = action.stages
        for stage, (start, stop) in reversed(list(enumerate(stages))):
            if build.most_passes(guard[:stop]) > limits.MOVES_PER_ACTION:
                is_over = f"++tried[{stage}] > MOVES_PER_ACTION"
                body = f"if (RARELY({is_over})) return refuse_to_list(p);\n{body}"
            body = self._expressions.passes(guard[start:stop], body, 1, 0)
        return f"{{\nnum tried[{len(stages)}] UNUSED = {{0}};\n{body}\n}}"

    def _play(self, phase: int, number: int, action: ir.Action) -> str:
        arguments = _arguments(len(action.procedure.parameters))
        probes = self._statements.probed(move_probes(self._game, phase, number), arguments)
        return f"{probes}\n{self._statements.run(action.procedure, arguments, _lets(action))};"

    def _test(self, action: ir.Action) -> str:
        """The guard, with each loop narrowed to the move's own argument."""
        locals_ = action.procedure.parameters
        pairs = zip(parameters(locals_), _arguments(len(locals_)), strict=True)
        clauses: list[ir.Clause] = []
        for clause in self._expressions.optimised.guard(action.guard):
            if isinstance(clause, ir.Loop):
                ends = (clause.first, clause.local), (clause.local, clause.last)
                clauses += [ir.When(ir.Binary(0, 1, "<=", a, b, None)) for a, b in ends]
            else:
                clauses.append(clause)
        declared = "".join(f"{name} = {value};\n" for name, value in pairs)
        return declared + self._expressions.passes(clauses, "return true;", 0)

    def _define_strategies(self) -> None:
        strategies = self._game.strategies if self._unit.features.strategies else ()
        cases = []
        for index, strategy in enumerate(strategies):
            for number, (phase, within, _) in enumerate(self._actions):
                if test := strategy.tests.get((phase, within)):
                    call = self._expressions.call(test, _arguments(len(test.parameters)))
                    cases.append((index * len(self._actions) + number, f"return {call};"))
        body = [*switch("strategy * ACTIONS + move->action", cases), "return true;"]
        self._unit.define("INLINE bool allows", ["num strategy", "const Move *move"], body)


def _lets(action: ir.Action) -> Sequence[ir.Let]:
    """Those of the guard that the procedure needs. The move is legal, so none of them faults."""
    read, needed = slots_read(*action.procedure.body), []
    for clause in reversed(action.lets):
        if clause.local.slot in read:
            needed.append(clause)
            read |= slots_read(clause.value)
    return needed[::-1]
