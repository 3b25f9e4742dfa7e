import pytest

from engines.chance import CannotComeUp, Undecided, drawn, first_outcome, insisting, preferring
from engines.steps import Odds
from rulespec import ir

NO_ZEROS = Odds(ir.NUMBER, range(4), [0, 2, 1, 1], 4)


def test_each_ticket_gives_an_outcome_by_its_weight():
    tickets = iter(range(4))
    chance = drawn(lambda bound: next(tickets))
    assert [chance(NO_ZEROS) for _ in range(4)] == [1, 1, 2, 3]


def test_a_preference_that_cannot_come_up_is_used_up_and_replaced():
    chance = preferring([3, 0, 9, None, 2], first_outcome)
    assert [chance(NO_ZEROS) for _ in range(6)] == [3, 1, 1, 1, 2, 1]


def test_insisting_says_which_item_cannot_come_up_and_when_the_script_has_run_out():
    chance = insisting([2, 0])
    assert chance(NO_ZEROS) == 2
    with pytest.raises(CannotComeUp) as refused:
        chance(NO_ZEROS)
    with pytest.raises(Undecided) as waiting:
        chance(NO_ZEROS)
    assert (refused.value.item, waiting.value.odds) == (0, NO_ZEROS)
