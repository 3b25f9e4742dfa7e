import json
import re
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
import rulespec
import variants
from reports.commands.study import study_text
from rulespec import Configuration, InputError
from variants.experiments.studies import Lengths

# A third of the games go to a duel, which each flip ends with probability 1/2, in p2's favour.
# The others are p1's at once.
DUEL = """
game "Duel"
players 2
option endless: bool = false
option flawed: bool = false
var die: 1..3 = 1
var coin: 0..1 = 0
metric duels "Duels"
metric flips "Flips"
phase opening:
    roll die
    if die > 1:
        end
    tally duels
    goto duel
phase duel by p1:
    action flip:
        tally flips
        roll coin
        if flawed:
            coin += 1
        if coin == 1 and not endless:
            end
position in_duel "The duel has begun":
    goto duel
ranking p by 1 if (p == p1) == (die > 1) else 0
variant no_end "The duel never ends":
    set endless = true
"""
STUDY = """game = "duel.rules"
games = 3000
max_moves = 40

[choices.rules]
Base = {}
Endless = { with = "no_end" }

[[tables]]
name = "duels"
vary = "rules"
seat = "p2"
among = "duels"
length = "flips"
"""


@pytest.fixture
def write(tmp_path):
    (tmp_path / "duel.rules").write_text(DUEL)

    def written(text=STUDY):
        (tmp_path / "study.toml").write_text(text)
        return tmp_path / "study.toml"

    return written


def test_the_figures_are_those_worked_out_by_hand(write):
    base, _ = variants.study(write()).tables[0].rows
    assert base.reached.value == base.win_rate[1].value == pytest.approx(1 / 3, abs=0.03)
    assert [each.value for each in base.win_rate_there] == [0, 1]
    curve = [base.lengths.beyond(flips).value for flips in range(4)]
    assert curve == pytest.approx([1, 1 / 2, 1 / 4, 1 / 8], abs=0.05)
    assert base.lengths.within(90) == 4
    assert base.change is None


def test_unfinished_games_are_counted_and_never_dropped(write):
    study = variants.study(write())
    base, endless = study.tables[0].rows
    assert endless.reached == base.reached
    assert endless.lengths.unfinished == base.lengths.games > 0
    assert endless.win_rate[0] == base.win_rate[0]
    assert endless.change.value == pytest.approx(-base.win_rate[1].value)
    assert endless.lengths.beyond(1000).value == 1
    assert "no end" in study_text(study)


def test_a_length_needs_enough_games_to_have_ended():
    lengths = Lengths(Counter({1: 4, 5: 1}), unfinished=5)
    assert [lengths.within(percent) for percent in (40, 50, 51)] == [1, 5, None]


def test_a_row_plays_the_games_that_simulate_plays(write):
    file = write(STUDY.replace("games = 3000", 'games = 200\nseed = 7\nfrom = "in_duel"'))
    row = variants.study(file).tables[0].rows[0]
    spec = rulespec.load(file.with_name("duel.rules"))
    alone = variants.simulate(spec, Configuration(), games=200, seed=7, start="in_duel")
    assert row.lengths.games == 0  # The position skips the tally that `among` reads.
    assert row.win_rate == alone.win_rate


def test_the_command_writes_the_same_page_and_charts_each_time(write, tmp_path):
    write()
    saved = []
    for folder in (tmp_path / "one", tmp_path / "two"):
        arguments = ["study", str(tmp_path / "duel.rules"), "-o", str(folder), "--json"]
        run = CliRunner().invoke(cli.main, [*arguments, "--games", "50"])
        assert run.exit_code == 0
        assert [row["games"] for row in json.loads(run.stdout)["tables"][0]["rows"]] == [50, 50]
        saved.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert saved[0] == saved[1]
    assert set(saved[0]) == {"study.md", "study.csv", "duels-wins.svg", "duels-survival.svg"}
    assert b"(duels-survival.svg)" in saved[0]["study.md"]


def test_a_fault_is_a_violation(write):
    study = variants.study(write(STUDY.replace("Base = {}", "Base = { set = { flawed = true } }")))
    assert study.exit_code == 1
    assert "--set flawed=true" in " ".join(study_text(study).split())


def test_an_interruption_keeps_the_complete_rows(write):
    def progress(done, total):
        if done > 3000:
            raise KeyboardInterrupt

    with pytest.raises(variants.Interrupted) as stopped:
        variants.study(write(), progress=progress)
    assert [row.labels for row in stopped.value.result.tables[0].rows] == [("Base",)]
    assert "PARTIAL" in study_text(stopped.value.result)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("games = 3000", "games = ", "study.toml:2:9: this is not TOML"),
        ("games = 3000", "gmaes = 3", "study.toml:2:1: there is no setting `gmaes`"),
        ("games = 3000", "games = 0", "`games` is 0"),
        ("games = 3000", "games = true", "expected a whole number"),
        ("games = 3000", "format = 2", "format 2"),
        ('game = "duel.rules"', "", "names no game"),
        ('vary = "rules"', 'vary = "rule"', "did you mean `rules`?"),
        ('vary = "rules"', 'vary = ["rules", "rules"]', "twice"),
        ('"no_end"', '"no_ends"', "study.toml:7:1: the study asks for it"),
        ("Base = {}", "Base = 3", "expected a table for `Base`"),
        ('length = "flips"', 'length = "flip"', "study.toml:14:11: there is no metric `flip`"),
        ('seat = "p2"', 'seat = "p3"', "there is no seat `p3`"),
        ('name = "duels"', 'name = "../duels"', "a plain name"),
        ('length = "flips"', '[[tables]]\nname = "Duels"', "declared twice"),
    ],
)
def test_a_mistake_is_found_before_any_game_is_played(write, right, wrong, message):
    with pytest.raises(InputError) as refused:
        variants.study(write(STUDY.replace(right, wrong)), progress=pytest.fail)
    assert message in str(refused.value)


@pytest.mark.slow
def test_the_documented_study_runs(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "studies.md").read_text(encoding="utf-8")
    file = tmp_path / "crows.toml"
    file.write_text(re.search("```toml\n(.*?)```", page, re.DOTALL)[1])
    rows = variants.study(file, games=5).tables[0].rows
    assert [row.change is None for row in rows] == [True, False, False] * 2
    assert rows[-1].arm.game.configuration.flags == ("--players", "4", "--set", "crow.points=-8")
