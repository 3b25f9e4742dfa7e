import pytest
import z3

from engines.symbolic.smt.encodings import Context


def test_a_stop_while_a_context_is_freed_leaves_its_models_nothing_to_free():
    def stopped(handle):
        z3.Z3_del_context(handle)
        raise SystemExit

    context = Context()
    solver = z3.Solver(ctx=context)
    assert solver.check() == z3.sat
    model = solver.model()
    with pytest.raises(SystemExit):
        context.__del__(stopped)
    assert model.ctx.ref() is None
