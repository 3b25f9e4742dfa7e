"""The functions that list, test and play moves. Actions are numbered through all the phases."""

from collections.abc import Iterable, Iterator, Sequence

from engines.native.codegen.choices.surveys import survey
from engines.native.codegen.expressions import Expressions, parameters
from engines.native.codegen.statements import Statements, linkage_of
from engines.native.codegen.unit import Unit
from rulespec import ir
from rulespec.ir.analysis import slots_read
from rulespec.ir.probes import move_probes


def numbered_actions(game: ir.Game) -> list[tuple[int, int, ir.Action]]:
    """Each action, after the number of its phase and its own number there."""
    return [
        (phase, number, action)
        for phase, each in enumerate(game.phases)
        for number, action in enumerate(each.actions)
    ]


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
        self._define_survey()
        plays = [(n, self._play(*each)) for n, each in enumerate(self._actions)]
        define("LOCAL void run_move", ["const Move *move"], switch("move->action", plays))
        self._define_strategies()
        if self._unit.features.observes:
            tests = [(n, self._test(action)) for n, (_, _, action) in enumerate(self._actions)]
            body = [*switch("move->action", tests), "return false;"]
            define("APART bool is_legal", ["const Move *move"], body)

    def _define_survey(self) -> None:
        phases: dict[int, dict[int, ir.Action]] = {}
        for number, (phase, _, action) in enumerate(self._actions):
            phases.setdefault(phase, {})[number] = action
        cases, taken = [], ["bool picks", "Stream *stream", "Move *picked"]
        for phase, actions in phases.items():
            name, body = self._unit.fresh("survey"), survey(self._unit, self._expressions, actions)
            self._unit.define(f"{linkage_of(body)} num {name}", taken, [body])
            cases.append((phase, f"return {name}(p, c, picks, stream, picked);"))
        self._unit.define("LOCAL num survey_moves", taken, [*switch("c[0]", cases), "return 0;"])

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
        body = [*switch("strategy * ACTIONS + move->action", cases), "return 1;"]
        self._unit.define("INLINE num priority", ["num strategy", "const Move *move"], body)


def _lets(action: ir.Action) -> Sequence[ir.Let]:
    """Those of the guard that the procedure needs. The move is legal, so none of them faults."""
    read, needed = slots_read(*action.procedure.body), []
    for clause in reversed(action.lets):
        if clause.local.slot in read:
            needed.append(clause)
            read |= slots_read(clause.value)
    return needed[::-1]
