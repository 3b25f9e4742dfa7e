"""No proof waits for work that it does not need, and no time is left unspent."""

import pytest

import rulespec
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import TooMuchWork
from engines.work import Budget
from properties.checker import Checker
from properties.checking import scheduler
from properties.deciders.base import Stage
from properties.deciders.safety import SafetyDecider
from rulespec import ir
from tests.support.ladder import ladder


def fail(*_):
    raise TooMuchWork


@pytest.mark.parametrize("is_timed", [True, False])
def test_a_proof_that_was_cut_short_gets_what_is_left_and_so_do_those_that_need_it(
    is_timed, monkeypatch
):
    def cut_short(decider):
        with monkeypatch.context() as patch:
            patch.setattr(SafetyDecider, "_attempt", lambda *_, **__: fail())
            decider.prove(0)

    monkeypatch.setattr(SafetyDecider, "stages", lambda self: [Stage(1, lambda: cut_short(self))])
    monkeypatch.setattr("properties.deciders.termination.walk", lambda *_: None)
    game = (spec := ladder()).game()
    checker = Checker(spec, game, [ir.CAN_END], Budget(3000 if is_timed else 0.5, is_timed), seed=0)
    scheduler.decide(checker)
    assert {bool(checker.statuses[each].proof) for each in (ir.FAULTS, ir.CAN_END)} == {is_timed}


DEALING = """
players 1
pieces Card: 2 ace, 1 king
zone deck: bag of Card, public, full
zone hand: bag of Card, public
phase dealing by p1:
    action take(card in deck): move card from deck to hand
    action stop: end
conserve Card
"""


@pytest.mark.parametrize(
    ("effect", "is_proved"), [("move card from deck to hand", True), ("add card to hand", False)]
)
def test_conservation_needs_no_steps_unless_pieces_come_or_go(effect, is_proved, monkeypatch):
    spec = rulespec.loads(DEALING.replace("move card from deck to hand", effect))
    checker = Checker(spec, spec.game(), [check := ir.Check("conserve", "Card")], seed=0)
    monkeypatch.setattr(Symbolic, "transitions", fail)
    ((_, decider),) = scheduler.deciders(checker, ["conserve"])
    with checker.spending(1):
        decider.stages()[0].run()
    assert bool(checker.statuses[check].proof) == is_proved
