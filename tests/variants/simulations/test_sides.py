"""Figures for sides, co-operative games and metrics with indices, against exact values."""

from fractions import Fraction

import pytest

import variants
from engines.adapters.encoding import Encoding
from engines.adapters.episodes import Episode
from properties import explore
from reports.commands import compare, compare_summary, simulate, sweep
from reports.commands.explore import exploration_json, exploration_text
from reports.html.charts import variant_chart
from reports.stories.plays import story
from reports.stories.words import Words
from rulespec import Configuration, loads
from tests.support.conformance import assert_engines_agree, full_setup

DIE = """
players 4
enum Team: red, blue
option need: 1..9 = 2
var die: 1..9 = 1
phase throw by p1:
    action throw:
        roll die
        end
variant harder "Harder":
    set need = 7
"""
TEAMS = f"""{DIE}
define team(p: Player) = red if p in (p1, p3) else blue
side p = team(p)
ranking p by p == (p1 if die >= need else p2)
"""
TOGETHER = f"{DIE}everybody loses if die < need\nranking p by lowest die\n"
BOUGHT = """
players 2
enum Card: copper, silver, gold
subset Rare of Card: copper, gold
option most: 1..3 = 3
var n: 1..3 = 1
phase buy:
    roll n among (k for k in 1..most)
    tally bought[p2][gold if n == 3 else copper] by n
    tally turns
    end
metric bought[Player][Rare] "Bought"
metric turns
metric under[k in 1..most] = n < k
"""
FEW = {"games": 400, "engine": "reference", "jobs": 1}
HARDER = Configuration(variants=("harder",))


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_a_team_wins_as_a_whole_and_the_old_keys_keep_their_meaning():
    exact = explore(loads(TEAMS))
    assert exact.side_wins == {"red": Fraction(8, 9), "blue": Fraction(1, 9)}
    assert exact.wins == (Fraction(8, 9), Fraction(1, 9)) * 2
    assert exploration_json(exact)["win_rate"] == ["4/9", "1/18"] * 2
    found = variants.simulate(loads(TEAMS), **FEW)
    red = found.side_wins["red"]
    assert covers(red, 8 / 9) and found.wins[0] == found.wins[2] == red
    assert simulate.simulation_json(found)["win_rate"][0]["value"] == red.value / 2
    rows = {row[0]: row[1] for row in simulate.simulation_table(found).rows}
    assert rows["Wins for red"] == rows["p3 wins"] == f"{red.value:.1%}"
    assert rows["Shared wins"] == "0.0%"


def test_a_cooperative_game_is_won_or_lost():
    exact = explore(loads(TOGETHER))
    assert (exact.all_lose, exact.expected_score[0]) == (Fraction(1, 9), 5)
    assert "Win rate" not in exploration_text(exact)
    found = variants.compare(loads(TOGETHER), HARDER, skill_games=0, budget=0, **FEW)
    assert covers(found.base.all_win, 8 / 9) and covers(found.variant.all_lose, 6 / 9)
    assert covers(found.base.mean_score[0], 5)
    names = [row[0] for row in compare.comparison_table(found).rows]
    assert names == ["Won", "Lost", "Score (lowest wins)", "Moves"]
    assert compare_summary.summary(found).startswith("The game gets harder")
    assert "seat" not in compare_summary.summary(found)
    chart = variant_chart(Words(found.base.game), found.base.spec.variants[0], found)
    assert [row[0] for row in chart.seats] == ["Everybody wins"]


def test_a_variant_that_makes_teams_is_compared_by_whole_wins():
    teams = 'variant teams "Teams":\n    add side p = red if p < p3 else blue\n'
    spec = loads(f"{DIE}ranking p by p == p1\n{teams}")
    found = variants.compare(
        spec, Configuration(variants=("teams",)), skill_games=0, budget=0, **FEW
    )
    assert [each.value for each in found.difference.wins] == [0, 1, 0, 0]
    assert "helps p2, whose wins go from 0.0% to 100.0%" in compare_summary.summary(found)


def test_a_sweep_evens_the_sides_and_needs_an_aim_where_there_are_none():
    found = variants.sweep(loads(TEAMS), option="need", values=[2, 5, 9], **FEW)
    assert sweep.summary(found).startswith("need=5 is the fairest")
    assert "Gap between sides" in sweep.sweep_text(found)
    found = variants.sweep(loads(TOGETHER), option="need", values=[2, 5], **FEW)
    assert found.best is None and "seat" not in sweep.sweep_text(found)
    found = variants.sweep(loads(TOGETHER), option="need", values=[2, 5], aim="all_win=60%", **FEW)
    assert found.best.value == "5"


def test_a_reading_that_makes_all_lose_changes_the_winner():
    doubt = 'ambiguity low "?":\n    reading safe "A"\n    reading fatal "B"\n'
    spec = loads(f"{DIE}{doubt}everybody loses if die < (4 if low == fatal else 2)")
    (found,) = variants.ambiguities(spec, games=400, jobs=1, budget=0).judgements
    assert found.verdict == "differs" and found.games_parted.value == 0
    assert covers(found.winner_changed, 2 / 9) and covers(found.shift, -2 / 9)


def played(text, die, reward=None):
    """The rewards, the game's type and the last line of its story."""
    encoding = Encoding(loads(text), Configuration(), reward, 9)
    episode = Episode.first(encoding, None)
    episode = episode.after_choice(0).after_outcome(die - 1)
    low, high = encoding.reward_bounds
    assert all(low <= each <= high for each in episode.rewards)
    return (
        episode.rewards,
        encoding.utility,
        "\n".join(story(Words(encoding.game), episode.history.steps)),
    )


@pytest.mark.parametrize(
    ("text", "die", "reward", "rewards", "utility", "told"),
    [
        (TEAMS, 5, None, [1, -1, 1, -1], "zero_sum", "blue (Player 2, Player 4)"),
        (
            TEAMS + "everybody loses if die == 9",
            9,
            None,
            [-1] * 4,
            "general_sum",
            "everybody loses",
        ),
        (TEAMS.replace("p1, p3", "p1, p1"), 1, None, [-1, 1, 1, 1], "general_sum", "win together"),
        (TOGETHER, 3, None, [-3] * 4, "identical", "everybody wins. Score: 3."),
        (TOGETHER, 1, None, [-9] * 4, "identical", "everybody loses"),
        (TOGETHER, 3, "win", [1] * 4, "identical", "everybody wins"),
    ],
    ids=range(6),
)
def test_rewards_and_stories(text, die, reward, rewards, utility, told):
    *found, lines = played(text, die, reward)
    assert found == [rewards, utility] and told in lines


def test_each_entry_of_a_metric_is_counted_apart():
    found = variants.simulate(loads(BOUGHT), **FEW)
    truths = {"bought[p1][copper]": 0, "bought[p1][gold]": 0}
    truths |= {"bought[p2][copper]": 1, "bought[p2][gold]": 1, "turns": 1}
    truths |= {"under[1]": 0, "under[2]": 1 / 3, "under[3]": 2 / 3}
    assert [*found.metrics] == [*truths]
    assert all(covers(found.metrics[name], truth) for name, truth in truths.items())
    lines = [line.split() for line in simulate.simulation_text(found).splitlines()]
    assert lines[lines.index(["Bought", "p1", "p2"]) + 3][:2] == ["gold", "0.00"]
    assert_engines_agree(found.game, full_setup(found.game), range(20))


def test_entries_may_come_and_go_with_an_option():
    spec, fewer = loads(BOUGHT), Configuration.from_flags(options=["most=2"])
    found = variants.compare(spec, fewer, skill_games=0, budget=0, **FEW)
    assert "Bought (p2, gold): down" in compare_summary.summary(found)
    assert "to ?" in compare.comparison_text(found)
    swept = variants.sweep(spec, option="most", values=[2, 3], aim="bought[p2][gold]=1", **FEW)
    assert swept.best.value == "3" and "metrics.under[3]" in sweep.sweep_csv(swept).headers


def test_the_faq_counts_ties_between_sides_alone_and_each_way_to_lose():
    lines = """
side p = red if p < p3 else blue
ranking p by lowest (0 if p < p3 or die <= 3 else 1)
everybody loses if die == 1
    situation "a one is thrown"
"""
    found = variants.faq(loads(DIE + lines), games=900, jobs=1, engine="reference")
    shares = {e.subject.kind: e.frequency.share for e in found.entries if e.frequency}
    assert shares["tie"] == pytest.approx(2 / 9, abs=0.05)
    assert shares["loss"] == pytest.approx(1 / 9, abs=0.04)
