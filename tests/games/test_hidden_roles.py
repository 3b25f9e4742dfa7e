"""The hidden-role example, against the odds of random play worked out by hand."""

from functools import cache
from math import comb

import pytest

import variants
from engines import Play
from rulespec import Configuration, load
from tests.support.conformance import EXAMPLES

SPEC = EXAMPLES / "hidden_roles.rules"


def spies_win(players, spies, team_sizes):
    """Each vote and each spy's card is a coin, and every team is as likely."""
    approved = sum(comb(players, n) for n in range(players // 2 + 1, players + 1)) / 2**players

    @cache
    def chance(succeeded, failed):
        if 3 in (succeeded, failed):
            return failed == 3
        size, needed = team_sizes[succeeded + failed], 1 + (succeeded + failed == 3 and players > 6)
        fails = sum(
            comb(spies, sent) * comb(players - spies, size - sent) * comb(sent, cards) / 2**sent
            for sent in range(min(spies, size) + 1)
            for cards in range(needed, sent + 1)
        ) / comb(players, size)
        later = fails * chance(succeeded, failed + 1) + (1 - fails) * chance(succeeded + 1, failed)
        return 1 - (1 - (1 - approved) ** 5) * (1 - later)

    return chance(0, 0)


@pytest.mark.slow
def test_random_spies_win_as_often_as_they_should():
    found = variants.simulate(load(SPEC), Configuration(players=8), games=40_000, jobs=1)
    truth = spies_win(8, 3, (3, 4, 4, 5, 5))
    assert found.side_wins["spies"].value == pytest.approx(truth, abs=0.008)
    assert found.wins[0].value == pytest.approx((3 * truth + 5 * (1 - truth)) / 8, abs=0.008)


def test_spies_know_one_another_and_rebels_only_themselves():
    play = Play(load(SPEC), seed=1)
    roles = play.view()["role"]
    spies = {seat for seat, role in roles.items() if role == ["spy"]}
    assert len(spies) == 2
    for seat in roles:
        known = {other for other, role in play.view(seat)["role"].items() if role != ["?"]}
        assert known == (spies if seat in spies else {seat})
    while not play.is_over:
        assert play.sides == {}
        play.move(play.legal_moves[0])
    assert {seat for seat, side in play.sides.items() if side == "spies"} == spies
    assert set(play.winners) == spies
