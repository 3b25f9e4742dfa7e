"""What two runs of a step agree on, given that each line which a secret allows shows the same."""

from collections import Counter

from engines.symbolic.smt.terms import Value
from engines.symbolic.transitions import Event, Transition
from properties.kernel.leaks.agreement import Agreement
from properties.kernel.leaks.symbolic_views import SymbolicView, indices
from rulespec import ir
from rulespec.diagnostics import Span


class Allowed:
    """A line's tellings are equal as a list. So they pair off only while each is made in both."""

    def __init__(
        self, view: SymbolicView, agreement: Agreement, secret: ir.Secret, step: Transition
    ) -> None:
        self._view, self._agreement = view, agreement
        self._paired: dict[Span, Value] = dict.fromkeys(secret.allowed, 1)
        self._events = Counter(each.node.span for each in step.events if each.node)

    def meet(self, event: Event) -> None:
        """Takes the step's events in order, each after any taint of its outcome."""
        if not event.node or (span := event.node.span) not in self._paired:
            return
        terms, agreement, told = self._view.terms, self._agreement, self._view.is_told(event)
        if self._events[span] == 1 and event.amount is None:
            agreement.learn(1, [told])
        amount = terms.implies(told, agreement.same(1 if event.amount is None else event.amount))
        self._paired[span] = terms.all(self._paired[span], agreement.same(told), amount)
        # A look at a row ends with where it starts, which an empty run does not tell.
        values = event.values[:-2] if isinstance(event.node, ir.Show) else event.values
        about = indices(event) if event.amount is None else ()
        agreement.learn(terms.all(self._paired[span], told), (*values, *about))
