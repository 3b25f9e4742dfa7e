import pytest

import variants
from properties.exploration import explore
from reports.commands.compare import comparison_text
from reports.commands.compare_summary import summary
from rulespec import loads
from tests.support.studies import covers, crow_toss, duel, flags, interrupting
from variants.statistics.totals import Figure

QUICK = {"budget": 0, "skill_games": 0, "jobs": 1}


@pytest.mark.slow
def test_intervals_cover_the_exact_difference_about_95_times_in_100():
    spec, small = crow_toss(), flags(variants=["small_toss"])
    base, variant = explore(spec), explore(spec, small)
    truths = variant.win_rate[0] - base.win_rate[0], variant.expected_moves - base.expected_moves
    hits = []
    for seed in range(200):
        found = variants.compare(spec, small, games=300, seed=seed, **QUICK).difference
        hits.append(list(map(covers, (found.win_rate[0], found.moves), truths)))
    assert all(180 <= sum(column) <= 198 for column in zip(*hits, strict=True))


def test_a_game_compared_with_itself_shows_no_difference():
    found = variants.compare(
        crow_toss(), flags(options=["toss_size=3"]), skill_games=20, trainings=0, budget=0
    )
    assert {each.value for each in found.difference.estimates.values()} == {0}
    assert (found.real, found.skill.change.estimate.value) == (frozenset(), 0)
    assert summary(found).startswith("No difference was found in 10,000 games.")
    assert "no difference larger than 0.03" in comparison_text(found)


@pytest.mark.slow
def test_a_change_that_only_reshuffles_luck_is_rarely_called_real():
    spec = duel(
        'variant twice "Throw twice":\n    replace action throw:\n'
        "        roll die\n        roll die\n        end\n"
    )
    twice = flags(variants=["twice"])
    alarms = sum(
        bool(variants.compare(spec, twice, games=300, seed=n, **QUICK).real) for n in range(200)
    )
    assert alarms <= 14


def test_a_real_change_is_named_in_the_summary():
    found = variants.compare(duel(), flags(options=["bar=5"]), **QUICK)
    assert covers(found.difference.win_rate[1], 2 / 6)
    assert Figure("moves") not in found.real
    assert summary(found).startswith("The change helps p2")


def test_precision_bounds_the_interval_on_the_difference():
    found = variants.compare(duel(), flags(options=["bar=5"]), precision=0.01, **QUICK)
    assert 0.009 < found.difference.win_rate[0].width <= 0.01


def house_rule(tmp_path, body):
    path = tmp_path / "mine.rules"
    path.write_text(
        f'variant mine "Mine":\n    replace rule scare(owner: Player):\n        {body}\n'
    )
    return flags(variants=[str(path)])


def test_a_house_rule_that_loses_a_card_is_told_so_first(tmp_path):
    lossy = house_rule(tmp_path, "remove toss_size of crow from farm[owner]")
    found = variants.compare(crow_toss(), lossy, games=100, skill_games=0, budget=3000)
    assert found.exit_code == 1
    assert summary(found).startswith(
        "Mend this change before you play it: it violates conserve:Card"
    )
    text = comparison_text(found)
    assert text.index("use scarecrow") < text.index("Difference")
    assert "ensure:owner_is_rid" in text


def test_a_house_rule_that_never_ends_is_told_so_first():
    spec = duel('variant idle "Idle":\n    replace action throw:\n        roll die\n')
    found = variants.compare(spec, flags(variants=["idle"]), games=20, max_moves=50, budget=3000)
    assert (found.variant.unfinished, found.skill, found.exit_code) == (20, None, 1)
    assert "violates terminates" in summary(found)
    assert "100.0% of games do not end" in comparison_text(found)


@pytest.mark.slow
def test_skill_is_measured_in_every_seat():
    spec = loads("""
players 2
option counts: bool = true
var turn: Player = p1
var picked[Player]: 1..3 = 1
var die: 1..3 = 1
phase picking by turn:
    action pick(n: 1..3):
        roll die
        picked[turn] = n if counts else die
        if turn == p2:
            end
        turn = p2
ranking p by picked[p]
""")
    found = variants.compare(
        spec, flags(options=["counts=false"]), skill_games=999, trainings=0, budget=0
    )
    assert (found.skill.games, found.skill.base.low > 0.75) == (1000, True)
    assert covers(found.skill.variant, 0.5)
    assert "Skill counts for less" in summary(found)


def test_ctrl_c_leaves_both_games_with_the_same_seeds():
    with pytest.raises(variants.Interrupted) as caught:
        variants.compare(duel(), flags(options=["bar=5"]), games=10**12, progress=interrupting(500))
    cut = caught.value.result
    assert cut.base.games == cut.variant.games > 0
    assert (cut.skill, cut.checks) == (None, None)
    assert comparison_text(cut).startswith("PARTIAL")
