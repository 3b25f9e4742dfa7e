"""Keeping the results of the defines that would be tables, but for a slip's switch in them."""

from collections import defaultdict
from functools import cache

from engines import work
from engines.expressions import Cells, Evaluate, Expressions, Frame, new_frame
from rulespec import ir
from rulespec.ir.analysis import traits, walk
from rulespec.slips.switches import Switched


class Tabling(Expressions):
    """All the slips that stand elsewhere share the results of the define as written."""

    def __init__(self, switched: Switched) -> None:
        super().__init__()
        self._switched = switched
        self._tables: dict[ir.Function, dict[tuple[int, ...], int]] = defaultdict(dict)
        self._is_table = cache(self._loops_on_constants)

    def _loops_on_constants(self, function: ir.Function) -> bool:
        code = [*walk([function])]
        read = {storage.base for each in code if (storage := traits(each).reads)}
        return read == {self._switched.cell} and any(isinstance(each, ir.Fold) for each in code)

    def value(self, expr: ir.Expr) -> Evaluate:
        if not (isinstance(expr, ir.Call) and self._is_table(expr.function)):
            return super().value(expr)
        function, switch = expr.function, self._switched.cell
        body, arguments = self.cached(function.value), [*map(self.value, expr.arguments)]
        table, slips = self._tables[function], self._switched.read_by([function])

        def looked_up(cells: Cells, frame: Frame) -> int:
            passed = [each(cells, frame) for each in arguments]
            if (key := (cells[switch] if cells[switch] in slips else 0, *passed)) not in table:
                spent = work.meter.work
                table[key] = body(cells, new_frame(function.slots, passed))
                # The first slip to ask must not pay for the others.
                work.meter.work = spent
            return table[key]

        return looked_up
