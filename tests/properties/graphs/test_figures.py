"""The figures of `explore`, held to a count of every play."""

from math import comb
from random import Random

import pytest

from properties.exploration import explore
from rulespec import loads
from tests.support import generated_secrets, generated_silence
from tests.support.exact_figures import NoFigures, exact_figures
from tests.support.seeds import seed_for

WRITERS = {
    "secrets": generated_secrets.spec_text,
    "silence": generated_silence.spec_text,
}


def assert_figures_agree(writer, wanted):
    for number in range(40 * wanted):
        spec = loads(WRITERS[writer](Random(seed_for(number))))
        try:
            expected = exact_figures(spec.game(), 300)
        except NoFigures:
            continue
        found = explore(spec)
        figures = found.expected_moves, *found.expected_score, *found.win_rate
        assert (found.states, found.plays, found.information_sets, figures) == expected
        if not (wanted := wanted - (found.plays > 3)):
            return
    pytest.fail("too few generated games are tiny")


@pytest.mark.parametrize("writer", WRITERS)
def test_generated_games(writer):
    assert_figures_agree(writer, 3)


@pytest.mark.slow
@pytest.mark.parametrize("writer", WRITERS)
def test_generated_games_in_c(writer, eager):
    assert_figures_agree(writer, 3)


def test_counts_and_odds_beyond_64_bits_are_exact():
    found = explore(
        loads("""
players 1
var heads: 0..70 = 0
var tosses: 0..70 = 0
phase tossing by p1:
    action call(side: 0..1):
        heads += side
        tosses += 1
        if tosses == 70:
            end
ranking p by (1 if heads == 35 else 0)
""")
    )
    assert (found.plays, found.information_sets) == (2**70, (2**70 - 1,))
    assert found.expected_score[0] * 2**70 == comb(70, 35)
