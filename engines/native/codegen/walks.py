"""What a walk through the states needs besides play: questions, traces and handfuls."""

from collections.abc import Sequence

from engines.native.codegen.expressions import Expressions
from engines.native.codegen.moves import switch
from engines.native.codegen.statements import Statements
from engines.native.codegen.unit import Unit
from rulespec import ir
from rulespec.ir import build


def define_ask(unit: Unit, expressions: Expressions) -> None:
    cases = []
    for number, question in enumerate(unit.features.questions):
        arguments = [f"arguments[{slot}]" for slot in range(len(question.parameters))]
        cases.append((number, f"return {expressions.call(question, arguments)};"))
    body = [*switch("question", cases), "return 0;"]
    unit.define("INLINE num ask", ["num question", "const num *arguments"], body)


class WalkedStatements(Statements):
    """A draw on a `merged` route first tells the listener its amount, on the channel `NONE`.

    With `traces`, each that tells players anything first tells which it is, and what it is about.
    So two steps that the listener hears alike have the same events in the reference engine.
    """

    def __init__(self, unit: Unit, expressions: Expressions) -> None:
        super().__init__(unit, expressions)
        self._traced = 0

    def _statement(self, node: ir.Statement) -> str:
        code, features = super()._statement(node), self._features
        if isinstance(node, ir.Draw) and (node.source.zone, node.target.zone) in features.merged:
            return f"{self._tell('NONE', None, _scalars(node.amount))}\n{code}"
        if not features.traces or (about := _about(node)) is None:
            return code
        self._traced += 1
        number = _scalars(build.const(self._traced))
        return f"{self._tell('REVEAL', None, [*number, *about])}\n{code}"


def _scalars(*values: ir.Expr) -> list[ir.Shown]:
    return [ir.Scalar(each, ir.NUMBER) for each in values]


def _about(node: ir.Statement) -> Sequence[ir.Shown] | None:
    """None for a statement that has no events."""
    match node:
        case ir.Draw():
            return _scalars(*node.source.indices, *node.target.indices)
        case ir.Shuffle():
            return _scalars(*node.row.indices)
        case ir.Show(row=row):
            size = ir.Size(0, row.zone.largest_size, row)
            return _scalars(*row.indices, node.start, size)
        case (
            ir.Roll(indices=at)
            | ir.Reveal(subject=ir.ZoneRef(indices=at) | ir.Scalar(ir.Load(indices=at)))
        ):
            return _scalars(*at)
        case ir.Reveal():
            return ()
        case ir.Say():
            return [part for part in node.parts if not isinstance(part, str)]
    return None
