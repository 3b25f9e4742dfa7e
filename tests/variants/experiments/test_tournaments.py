import pytest

import variants
from reports import as_json, as_text
from reports.commands.tournament import tournament_csv
from rulespec import InputError, loads
from tests.support.studies import covers, flags, interrupting

HANDS = """
players 1..3
enum Hand: rock, paper, scissors
option head_start: 0..9 = 0
var shown[Player]: Hand = rock
var turn: Player = p1
phase showing by turn:
    action show(hand: Hand):
        shown[turn] = hand
        if next(turn) == p1: end
        turn = next(turn)
define beaten(hand: Hand) = scissors if hand == rock else rock if hand == paper else paper
ranking p by count(shown[q] == beaten(shown[p]) for q in Player) + (head_start if p == p1 else 0)
strategy stone: prefer show(rock)
strategy sheet: prefer show(paper)
strategy shears: prefer show(scissors)
"""


def played(text=HANDS, players=2, options=(), **more):
    configuration = flags(players=players, options=options)
    return variants.tournament(
        loads(text), configuration, **{"games": 60, "engine": "reference"} | more
    )


def test_each_strategy_meets_each_other_and_a_circle_is_named():
    result = played()
    assert len(result.matches) == 12 and len(result.seatings) == 12
    assert result.match("random+sheet", "random+stone").wins.value == 1
    assert result.match("random+stone", "random+sheet").wins.value == 0
    assert covers(result.match("random", "random+stone").wins, 0.5)
    assert set(result.circle) == {"random+stone", "random+sheet", "random+shears"}
    assert "which beats" in as_text(result) and "beats every other" not in as_text(result)
    assert len(tournament_csv(result).rows) == 4 + 12


def test_seats_are_rotated_so_that_a_head_start_cancels():
    result = played(options=["head_start=5"], agents="sheet,stone")
    assert [each.wins.value for each in result.standings] == [0.5, 0.5]
    assert "No entrant is clearly best." in as_text(result)


def test_with_three_seats_one_entrant_sits_among_two_of_the_other():
    result = played(players=3, agents=["stone", "sheet"])
    assert [each.agent for each in result.standings] == ["random+sheet", "random+stone"]
    assert {each.agents.count("random+sheet") for each in result.seatings} == {1, 2}
    assert as_json(result)["summary"] == "sheet beats stone."


@pytest.mark.parametrize(("key", "best"), [("", "sheet"), ("lowest ", "stone")])
def test_alone_the_entrants_are_ranked_by_score(key, best):
    start = HANDS.index("ranking")
    ranking = f"ranking p by {key}(7 if shown[p] == paper else 2)"
    text = HANDS[:start] + ranking + HANDS[HANDS.index("\n", start) :]
    assert as_json(played(text, 1, agents="stone,sheet"))["summary"].startswith(f"{best} beats")


def test_one_entrant_is_no_tournament():
    with pytest.raises(InputError, match="two different entrants"):
        played(agents="stone,random+stone")


def test_ctrl_c_keeps_only_the_matches_that_every_seat_has_played():
    with pytest.raises(KeyboardInterrupt) as raised:
        played(progress=interrupting(3))
    result = raised.value.result
    assert {each.finished for each in result.matches} == {0, 60}
    assert as_text(result).startswith("PARTIAL") and as_json(result)["partial"]


def test_a_sweep_finds_the_options_that_make_a_strategy_strongest():
    tuned = """option one: bool = false
option two: bool = false
strategy tuned:
    prefer show(paper) if one and not two
    prefer show(scissors)
"""
    grid = {"one": ["false", "true"], "two": ["false", "true"]}
    found = variants.sweep(
        loads(HANDS + tuned),
        flags(players=2),
        grid=grid,
        aim="win_rate.p1=most",
        agents="tuned,stone",
        games=20,
        engine="reference",
    )
    assert (found.best.value, found.tied, found.aim.target) == ("true,false", (), 1)
