"""The quick proof of `no_leak`: both copies of a step tell the watcher by the same statements.

If each statement tells in both copies or in neither, then the first difference in what is told is
in one reveal, or in the outcome of one draw or roll, and is excused. If there is none, the
copies agree on all that was told, and must be shown to agree on all that is seen. A step that
fails this test may still be sound, and is left to `self_composition`.
"""

from engines.symbolic.smt.terms import Term, Value
from engines.symbolic.transitions import Transition
from properties.kernel.leaks.agreement import Agreement
from properties.kernel.leaks.symbolic_views import Observable, SymbolicView, indices


class Lockstep:
    def __init__(self, view: SymbolicView) -> None:
        self._view = view
        self._unseen: dict[Term, Value] = dict.fromkeys(view.unseen, 0) | view.recognised()

    def hazards_in_step(self, transition: Transition) -> list[Value]:
        view = self._view
        tainted = self._unseen | dict.fromkeys(view.chance_inputs(transition), 0)
        for unknowns in view.secret_parameters(transition):
            tainted |= dict.fromkeys(unknowns, view.is_acting(transition))
        agreement = Agreement(view, tainted)
        hazards: list[Value] = []
        narration: list[Observable] = []
        for event in transition.events:
            told = view.is_told(event)
            if event.channel == "say":
                narration += [Observable(1, told), *(Observable(told, v) for v in event.values)]
                continue
            if view.is_sight(event):
                # These are compared before all else, so any difference in them is excused.
                agreement.learn(view.terms.all(told, agreement.same(told)), event.values)
                continue
            amount = 1 if event.amount is None else event.amount
            hazards += agreement.hazards([Observable(1, told), Observable(told, amount)])
            if event.channel != "reveal":
                hazards += agreement.hazards(Observable(told, each) for each in indices(event))
            agreement.learn(told, (*event.values, *indices(event)))
        return hazards + agreement.hazards([*narration, *view.observables(transition)])

    def hazards_in_menu(self, phase: int) -> list[Value]:
        return Agreement(self._view, self._unseen).hazards(self._view.menu(phase))
