import pytest

import rulespec
from properties import leaks
from properties.configurations import at_each_count
from properties.inquiry import Inquiry
from rulespec import Configuration, catalogue


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_shipped_game_keeps_its_secrets_at_the_fewest_and_most_players(name):
    spec = rulespec.load(name)
    games = at_each_count(spec, Configuration())
    for game in {games[0], games[-1]}:
        checks = [each for each in game.check_names if each.startswith(("no_leak", "secret:"))]
        inquiry = Inquiry(spec, game, checks, seconds=float("inf"), seed=0)
        inquiry.samples.is_thinned = True
        leaks.decide(inquiry)
        assert [each for each in checks if not inquiry.standings[each].proof] == []
