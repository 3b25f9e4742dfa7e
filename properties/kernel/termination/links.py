"""Sets of steps that may lie on a loop, and how a quantity changes along them."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple, TypeGuard

from engines.symbolic.smt.arithmetic import select
from engines.symbolic.smt.terms import Term, Terms, Value, support
from engines.symbolic.smt.traversal import Substitution, under
from engines.symbolic.transitions import Transition
from properties.graphs.cycles import Arc, components
from properties.kernel.induction import Induction
from properties.kernel.obligations import Obligation, is_excused
from rulespec import ir

_LONG_SUM = 12
# With more, a step does not just write a few cells of an array, but rearranges it.
_TERMS_A_CELL = 40
_MOST_CASES = 16


class Link(NamedTuple):
    """The steps of a transition that arrive in the phase `target`, and meet `when`."""

    transition: Transition
    target: int
    when: Value

    @property
    def arc(self) -> Arc:
        return self.transition.phase, self.target

    def obligation(self, bad: Value) -> Obligation:
        step = self.transition
        premises = [each for each in step.premises if each not in step.case_premises]
        return Obligation(step.phase, bad, premises, step)


def condition_of(game: ir.Game, check: ir.Check) -> ir.Function | None:
    return next((each for each in game.endings if each.name == check.subject), None)


def scope(induction: Induction, check: ir.Check, avoided: Sequence[ir.Function]) -> list[Value]:
    """For each phase, the test that the check speaks of a state, which is none of `avoided`."""
    symbolic, terms = induction.symbolic, induction.terms
    condition, found = condition_of(symbolic.game, check), []
    for phase in range(symbolic.game.over):
        counts = symbolic.may_hold(condition, symbolic.state_at(phase)) if condition else 1
        is_avoided = is_excused(symbolic, phase, avoided)
        found.append(induction.plain(terms.all(counts, terms.negate(is_avoided))))
    return found


def links_within(induction: Induction, tests: Sequence[Value]) -> Iterator[Link]:
    """Every step between states that meet the test of their phase."""
    for phase, test in enumerate(tests):
        for transition in induction.symbolic.transitions(phase) if test != 0 else ():
            for target, (when, _) in transition.exits.items():
                later = induction.after(transition, target)([*tests, 0][target])
                if (when := induction.terms.all(when, test, later)) != 0:
                    yield Link(transition, target, when)


def looping(links: Sequence[Link]) -> list[list[Link]]:
    """The strongly connected parts that have a loop of phases."""
    arcs = [link.arc for link in links]
    labels = components(arcs, 1 + max(map(max, arcs), default=0))
    inner: dict[int, list[Link]] = {}
    for link in links:
        if labels[link.transition.phase] == labels[link.target]:
            inner.setdefault(labels[link.target], []).append(link)
    return [*inner.values()]


def of_the_state(induction: Induction, value: Value) -> Value:
    """A value from a certificate, as a function of the state alone."""
    if support(value) & ~induction.symbolic.cells.mask:
        raise ValueError("a certificate may read only the state")
    return induction.plain(value)


def is_long_sum(value: Value) -> TypeGuard[Term]:
    return isinstance(value, Term) and value.op == "sum" and len(value.args) >= _LONG_SUM


def change(
    induction: Induction, step: Transition, target: int, before: Value, later: Value
) -> Value:
    """From `before` in the state that the step leaves, to `later` in the one that it reaches."""
    terms, after = induction.terms, induction.after(step, target)
    total = terms.subtract(after(later), before)
    if not (later is before and is_long_sum(later)):
        return total
    if len(under([total])) > _TERMS_A_CELL * len(later.args):
        return _by_cases(terms, total, terms.variables_in(support(*step.arguments)))
    # Said so, a cell that is not written adds 0 at once, and Z3 need not try each of its values.
    changes = (
        terms.choose(terms.equal(after(each), each), 0, terms.subtract(after(each), each))
        for each in later.args
    )
    return terms.linear(zip(later.data[0], changes, strict=True))


def _by_cases(terms: Terms, total: Value, arguments: Sequence[Term]) -> Value:
    """The same value. With each move spelt out, it is plain which cells are written."""
    if not arguments or prod(each.high - each.low + 1 for each in arguments) > _MOST_CASES:
        return _cancelled(terms, total)
    first, *others = arguments
    cases = (Substitution(terms, {first: n})(total) for n in range(first.low, first.high + 1))
    return select(terms, first, [_by_cases(terms, each, others) for each in cases], first.low)


def _cancelled(terms: Terms, total: Value) -> Value:
    """The same sum, without the `if`s that only pass an amount from one part to another."""
    kept: set[Value] = set()
    while isinstance(total, Term) and total.op == "sum":
        pairs = zip(total.data[0], total.args, strict=True)
        ifs = [(n, x) for n, x in pairs if isinstance(x, Term) and x.op == "if" and x not in kept]
        if not ifs:
            break
        alike = [(n, each) for n, each in ifs if each.args[0] is ifs[-1][1].args[0]]
        then, otherwise = (terms.linear((n, x.args[side]) for n, x in alike) for side in (1, 2))
        if terms.subtract(then, otherwise) == 0:
            total = terms.linear([(1, total), (1, otherwise), *((-n, x) for n, x in alike)])
        else:
            kept.update(each for _, each in alike)
    return total
