"""What a proof must show."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Value
from engines.symbolic.transitions import Transition
from rulespec import ir
from rulespec.diagnostics import Span


class Fact(NamedTuple):
    """True in every state of `phase` that a step leads to.

    The `formula` reads only the state, and has no `Terms.narrowed` in it: see `Induction.facts`.
    """

    phase: int
    formula: Value


@dataclass(frozen=True)
class Obligation:
    """No reachable state of `origin` makes `bad` and all the `premises` true.

    The origin None is the declared state. The formulas may read the inputs of `transition`.
    """

    origin: int | None
    bad: Value
    premises: Sequence[Value] = ()
    transition: Transition | None = None
    span: Span | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "premises", tuple(self.premises))


@dataclass
class Goal:
    obligations: list[Obligation] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)

    def __add__(self, other: "Goal") -> "Goal":
        return Goal(self.obligations + other.obligations, self.facts + other.facts)


def is_excused(symbolic: Symbolic, origin: int | None, excuses: Sequence[ir.Function]) -> Value:
    return symbolic.terms.any(*(symbolic.holds(e, symbolic.state_at(origin)) for e in excuses))


def risks(symbolic: Symbolic, check: ir.Check, origin: int | None) -> Iterator[Obligation]:
    """Where the symbolic engine says that a step from `origin` may violate the check."""
    for transition in symbolic.transitions(origin):
        for risk in transition.risks:
            if risk.check == check:
                premises = transition.premises[: risk.after]
                yield Obligation(origin, risk.when, premises, transition, risk.span)


def unexcused(
    symbolic: Symbolic, breaches: Iterable[Obligation], excuses: Sequence[ir.Function]
) -> list[Obligation]:
    """They are let off where one of `excuses` holds before the step."""
    terms = symbolic.terms
    binds = cache(lambda origin: terms.negate(is_excused(symbolic, origin, excuses)))
    found = (replace(each, bad=terms.all(each.bad, binds(each.origin))) for each in breaches)
    return [each for each in found if each.bad != 0]
