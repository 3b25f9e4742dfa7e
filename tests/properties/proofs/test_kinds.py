"""Common kinds of game are proved safe by induction, within so much counted work."""

from pathlib import Path

import pytest

import rulespec
from engines.work import Budget
from properties.checker import Checker
from properties.checking import scheduler
from properties.hunts import simulation
from tests.support.deciders import SAFETY

SPECS = Path(__file__).with_name("specs")


def decided(text, seconds, kept=None, only=""):
    spec = rulespec.loads(text)
    game = spec.game()
    wanted = [check for check in game.checks if check.kind in SAFETY and only in str(check)]
    checker = Checker(spec, game, wanted, Budget(seconds), seed=0, kept=kept)
    scheduler.decide(checker)
    return checker


def methods(checker):
    proofs = (checker.statuses[check].proof for check in checker.wanted)
    return {proof and proof.method for proof in proofs}


def kalah(seeds):
    text = (SPECS / "kalah.rules").read_text(encoding="utf-8")
    return text.replace("48 = 4", f"48 = {seeds}").replace("48", str(12 * seeds))


@pytest.mark.parametrize("seeds", [4, pytest.param(40, marks=pytest.mark.slow)])
def test_a_sowing_is_proved_with_the_same_work_for_ten_times_the_seeds(seeds):
    assert methods(decided(kalah(seeds), 4)) == {"z3"}


def test_a_proof_pass_by_pass_is_recalled_without_a_game_being_sampled():
    kept = decided(kalah(4), 4).certificates.packed({}, with_kept=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(simulation, "sample")
        assert methods(decided(kalah(4), 4, kept)) == {"z3"}


def test_a_score_is_bounded_by_the_boxes_that_are_filled():
    assert methods(decided((SPECS / "yacht.rules").read_text(encoding="utf-8"), 10)) == {"z3"}


def test_a_board_is_never_full_while_a_counter_says_otherwise():
    assert methods(decided((SPECS / "placing.rules").read_text(encoding="utf-8"), 10)) == {"z3"}


@pytest.mark.slow
def test_a_pile_has_room_for_all_the_cards_of_its_colour():
    text = (SPECS / "expeditions.rules").read_text(encoding="utf-8")
    assert methods(decided(text, 15, only="faults")) == {"z3"}
