"""What a proof must show."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engines.symbolic.smt.terms import Value
from engines.symbolic.smt.traversal import Evaluator
from engines.symbolic.transitions import Transition
from properties.proofs.samples import SampleEvaluator
from rulespec.diagnostics import Span


class Fact(NamedTuple):
    """True in every state of `phase` that a step leads to.

    The `formula` reads only the state, and has no `Terms.narrowed` in it: see `Prover.facts`.
    """

    phase: int
    formula: Value


@dataclass(frozen=True, eq=False)
class Obligation:
    """No reachable state of `origin` makes `bad` and all the `premises` true.

    The origin None is the declared state. The formulas may read the inputs of `transition`.
    """

    origin: int | None
    bad: Value
    premises: Sequence[Value] = ()
    transition: Transition | None = None
    span: Span | None = None


@dataclass
class Goal:
    obligations: list[Obligation] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)


class Failure(NamedTuple):
    """The obligation at which a proof stopped, and a state that breaks it, unless Z3 gave up.

    `unproved` are guesses that would have helped, which neither a sample nor a proof decides.
    `sampled` holds the states that play was seen to reach.
    """

    obligation: Obligation
    model: Evaluator | None
    unproved: tuple[Value, ...] = ()
    sampled: SampleEvaluator | None = None
