"""Counters and zones stay in range by bounds that are fitted, within so much counted work."""

from pathlib import Path

import numpy as np
import pytest

import rulespec
from engines.work import Budget
from properties.checker import Checker
from properties.hunts import simulation
from properties.proofs.guesses.ceilings import Ceiling
from properties.proofs.guesses.pieces import flagged_kinds
from rulespec import Configuration, ir
from tests.support.deciders import decider

SPECS = Path(__file__).with_name("specs")


def sampled(text, players=None, seconds=20):
    spec = rulespec.loads(text)
    game = spec.game(Configuration(players=players))
    checker = Checker(spec, game, [ir.FAULTS], Budget(seconds), seed=0)
    simulation.sample(checker)
    return checker


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "players", "seconds"),
    [
        pytest.param("sushi_go", 4, 40, id="a score with majorities"),
        pytest.param("incan_gold", 4, 30, id="a score that can just fill its range"),
        pytest.param("coloretto", 3, 30, id="a deck that outlasts the last round"),
        pytest.param("dominion", 2, 60, id="a hand that grows by the cards in play"),
    ],
)
def test_no_fault_is_proved_with_no_hint(name, players, seconds):
    checker = sampled((SPECS / f"{name}.rules").read_text(encoding="utf-8"), players, seconds)
    induction = decider(checker)
    (induction.prove_pass_by_pass if name == "dominion" else induction.prove)(1)
    assert checker.statuses[ir.FAULTS].proof


LAST_ROUND = """
players 3
pieces Card: 40 coin
zone deck: bag of Card, public, full
zone table: bag of Card, public
zone won: bag of Card, public
var last_round: bool = false
phase laying by p1:
    action lay:
        require size(table) < 6
        draw 1 from deck to table
        if size(deck) < RESERVE:
            last_round = true
    action take:
        require size(table) > 0
        goto clearing
phase clearing:
    move all from table to won
    if last_round:
        end
    goto laying
"""


@pytest.mark.parametrize(("reserve", "is_enough"), [(6, True), (5, False)])
def test_a_deck_lasts_just_if_its_reserve_covers_a_round(reserve, is_enough):
    checker = sampled(LAST_ROUND.replace("RESERVE", str(reserve)), seconds=2)
    decider(checker).prove(1)
    assert bool(checker.statuses[ir.FAULTS].proof) == is_enough


def test_a_bound_has_as_few_quantities_as_will_do():
    """The counter gains up to 3 a round. The second quantity would fit these steps more closely."""
    ceiling = Ceiling(np.ones(2), 1, near=2, start=0)
    ceiling.include(np.array([[0, 0, 0, 1]]))
    before = np.array([[5, 2, 0, 1]] * 2)
    ceiling.follow((0, 0), before, before + np.array([[3, 1, 2, 0], [1, 1, 0, 0]]))
    assert ceiling.fit()
    assert (ceiling.scale, ceiling.weights.tolist()) == (1, [3, 0, 0])


HEARTS = """
players 1
pieces Card: 6 heart, 6 club
zone hand: bag of Card, public, full
zone pile: bag of Card, public
var broken: bool = false
phase playing by p1:
    action lay(card in hand):
        move card from hand to pile
        broken = broken or card == heart
    action stop: end
"""


def test_a_kind_is_guessed_to_be_absent_while_a_flag_stands():
    prover = sampled(HEARTS).prover
    cells, terms = prover.symbolic.cells, prover.terms
    named = {label: cells.unknowns[address] for address, label in cells.labels.items()}
    failed = terms.all(terms.negate(named["broken"]), terms.less(0, named["pile[heart]"]))
    guesses = [*flagged_kinds(prover.generator, 0, failed, lambda _: 0)]
    assert guesses == [terms.negate(failed)]
    assert prover.sampled.always(0, guesses[0])
    assert not [*flagged_kinds(prover.generator, 0, terms.less(0, named["pile[heart]"]), int)]
