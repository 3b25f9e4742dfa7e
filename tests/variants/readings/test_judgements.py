import pytest

import variants
from engines.play import replays
from reports.commands.ambiguities import ambiguities_text
from reports.commands.ambiguities_data import ambiguities_json
from reports.commands.replay import replay_text
from rulespec import loads
from tests.support.readings import doubtful
from tests.support.studies import covers, crow_toss, flags, interrupting


def ambiguity(name, *lines):
    body = [*lines, f'reading no_{name} "No"', f'reading {name}_so "Yes"']
    return f'ambiguity {name} "Is it {name}?":\n' + "".join(f"    {line}\n" for line in body)


# p1 wins on a 4, 5 or 6.
DIE = (
    """
players 2
option lucky: bool = false
var die: 1..6 = 1
var cheered: bool = false
define sixes_lose = (left == left_so and right == right_so) or (lucky and later == later_so)
phase throwing by p1:
    action throw:
        require jammed == no_jammed
        roll die
        cheered = noisy == noisy_so and die <= 3
        if wordy == wordy_so:
            say "A throw."
        end
ranking p by 2 * (die if die < 6 or not sixes_lose else 0) if p == p1 else 7
variant luck "Luck":
    set lucky = true
"""
    + "".join(map(ambiguity, ("left", "right", "wordy", "jammed")))
    + ambiguity("noisy", 'source "Cheer a low throw." at "page 2"')
    + ambiguity("later", "with luck")
)


@pytest.fixture(scope="module")
def judged():
    return variants.ambiguities(loads(DIE), budget=3000)


def by_name(result):
    return {each.ambiguity.name: each for each in result.judgements}


def test_verdicts_and_ranking(judged):
    assert [(each.ambiguity.name, each.verdict) for each in judged.judgements] == [
        ("jammed", "differs"),
        ("later", "differs"),
        ("noisy", "differs"),
        ("left", "same"),
        ("right", "same"),
        ("wordy", "same"),
    ]


def test_figures_are_those_of_arithmetic(judged):
    later, noisy = by_name(judged)["later"], by_name(judged)["noisy"]
    assert covers(later.games_affected, 1 / 6)
    assert covers(later.winner_changed, 1 / 6)
    assert covers(later.win_rate_difference, -1 / 6)
    assert covers(noisy.games_affected, 1 / 2)
    assert noisy.winner_changed.value == noisy.win_rate_difference.value == 0


def test_a_dependent_ambiguity_is_judged_where_it_arises(judged):
    assert by_name(judged)["later"].game.configuration.variants == ("luck",)


def test_a_pair_that_matters_only_together_is_pointed_out(judged):
    (pair,) = judged.pairs
    assert (pair.alternative.ambiguity.name, pair.partner.ambiguity.name) == ("left", "right")
    assert covers(pair.sampled.winners_changed, 1 / 6)
    assert "left=left_so matters only together with right=right_so" in ambiguities_text(judged)


def test_a_reading_that_breaks_a_check_is_not_worth_a_question(judged):
    assert "never_stuck" in [each.name for each in by_name(judged)["jammed"].breaks]
    assert by_name(judged)["noisy"].breaks == ()
    assert [each.ambiguity.name for each in judged.questions] == ["later", "noisy"]
    assert ambiguities_text(judged).endswith('Source (page 2): "Cheer a low throw."')
    assert judged.exit_code == 1


def test_the_replay_holds_both_continuations(judged):
    entry = next(e for e in ambiguities_json(judged)["ambiguities"] if e["name"] == "later")
    text = replay_text(replays.replay(entry["replay"], spec=judged.spec))
    assert text.index("Player 1 wins") < text.index("later=later_so") < text.index("Player 2 wins")


def test_a_partner_is_found_among_many_readings_that_differ_alone():
    loud = [f"loud{n}" for n in range(4)]
    spec, *_ = doubtful(
        "players 1\nvar level: 0..15 = 0\nphase raising by p1:\n    action go:\n"
        + "".join(f"        level += {2**n} if {x} == {x}_so else 0\n" for n, x in enumerate(loud))
        + "        end\nranking p by level if doubt == plain else min(level, 7)\n"
        + "".join(map(ambiguity, loud))
    )
    found = variants.ambiguities(spec, budget=0, engine="reference", games=5)
    assert [pair.partner.ambiguity.name for pair in found.pairs] == ["loud3"]


def test_without_players_a_reading_is_judged_where_it_first_differs():
    (found,) = variants.ambiguities(crow_toss(), budget=0, games=200).judgements
    assert (found.verdict, found.game.players, found.proofs) == ("differs", 3, {2: "identical"})
    (found,) = variants.ambiguities(crow_toss(), flags(players=4), budget=0).judgements
    assert (found.verdict, found.games_affected) == ("same", (0, 0, 0))


NEEDLE = """
players 1
var die: 1..1000000000 = 1
phase throwing by p1:
    action throw:
        roll die
        end
ranking p by 1 if doubt == other and die * {} == 777777777 else 0
"""


def test_a_difference_that_is_never_met_is_not_called_the_same():
    found = variants.ambiguities(doubtful(NEEDLE.format(1))[0], budget=0)
    assert (found.judgements[0].verdict, found.exit_code) == ("open", 3)


@pytest.mark.slow
@pytest.mark.parametrize(("factor", "verdict"), [(1, "differs"), (2, "same")])
def test_z3_settles_what_is_too_rare_to_meet_and_too_large_to_walk(factor, verdict):
    (found,) = variants.ambiguities(doubtful(NEEDLE.format(factor))[0], budget=3000).judgements
    assert (found.verdict, found.games_affected.value) == (verdict, 0)


def test_a_violation_that_the_default_shares_is_no_break():
    spec = loads(DIE + "invariant low: die < 6\n")
    (found,) = variants.ambiguities(spec, only=["noisy"], budget=3000).judgements
    assert found.breaks == ()


def test_ctrl_c_keeps_the_readings_judged_so_far():
    with pytest.raises(variants.Interrupted) as caught:
        variants.ambiguities(loads(DIE), budget=0, progress=interrupting(2))
    assert len(caught.value.result.judgements) == 2
    assert ambiguities_text(caught.value.result).startswith("PARTIAL")
