"""Nothing that a seat is shown tells of a silent step, or of which unseen move was made."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main
from engines import Play
from engines.adapters import openspiel_game, pettingzoo_env
from rulespec import load

PHANTOM = str(Path(__file__).parents[2] / "examples" / "phantom_tic_tac_toe.rules")
# To p1 these are one play. In the second, p2 misses once and then takes another square.
DIRECT = ["try(1, 1)", "try(2, 2)", "try(1, 2)"]
ROUNDABOUT = ["try(1, 1)", "try(1, 1)", "try(3, 3)", "try(1, 2)"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def played(moves):
    play = Play(load(PHANTOM))
    for move in moves:
        play.move(move)
    return play


def run(*words, typed=""):
    return CliRunner().invoke(main, words, input=typed)


def test_a_log():
    one, other = played(DIRECT), played(ROUNDABOUT)
    assert one.log("p1") == other.log("p1") and one.log("p1").count("p2: ?") == 1
    assert "p2: try(1, 1)" in other.log("p2") and "p2: try(1, 1)" in other.log()


@pytest.mark.parametrize(
    ("flags", "typed"), [([], ""), (["--json"], ""), (["--step"], "\nt\n\n\n")]
)
def test_a_story(flags, typed):
    shown = {}
    for seat in ("p1", "p2"):
        for moves in (DIRECT, ROUNDABOUT):
            played(moves).save("play.json")
            result = run("replay", "play.json", "--view", seat, *flags, typed=typed)
            assert result.exit_code == 0, result.output
            shown.setdefault(seat, set()).add(result.output)
    assert (len(shown["p1"]), len(shown["p2"])) == (1, 2)
    assert "Player 2 makes an unseen move" in min(shown["p1"])


def test_stepping_keeps_its_place_when_the_view_changes():
    played(ROUNDABOUT).save("play.json")
    shown = run("replay", "play.json", "--step", typed="3\nv p1\nv\nq\n").output
    assert re.findall(r"\[(\d/\d)\]", shown) == [
        "1/4",
        "3/4",
        "2/3",
        "3/4",
    ]


def test_play_at_one_screen():
    shown = set()
    for moves in (DIRECT, ROUNDABOUT):
        played([*moves, "try(2, 1)"]).save("play.json")
        result = run("play", PHANTOM, "--from", "play.json", "--seed", "1", typed="log\nquit\n")
        assert "  4. Player 2 makes an unseen move" in result.output
        shown.add(result.output)
    assert len(shown) == 1


def test_information_states():
    found = []
    for moves in (DIRECT, ROUNDABOUT):
        env = pettingzoo_env(load(PHANTOM))
        env.reset(seed=0)
        for move in moves:
            env.step(next(n for n in range(9) if env.action_text(n) == move))
        found.append([env.information_state(agent) for agent in env.possible_agents])
    assert found[0][0] == found[1][0] and found[0][1] != found[1][1]


def test_what_would_have_to_guess_refuses():
    result = run("simulate", PHANTOM, "--agents", "search")
    assert result.exit_code == 2 and "cannot guess at unseen actions" in result.output
    state = openspiel_game(load(PHANTOM)).new_initial_state()
    with pytest.raises(NotImplementedError, match="unseen actions"):
        state.resample_from_infostate(0, lambda: 0.5)
