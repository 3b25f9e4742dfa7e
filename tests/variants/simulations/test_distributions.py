import csv
from collections import Counter
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import variants
from cli import main
from reports import as_json, as_text
from rulespec import loads
from tests.support.studies import duel

# p2 leads by 4, and then p1 rolls.
CHASE = """
game "<b>$Chase$"
players 2
var points[Player]: 0..9 = 0
var die: 1..6 = 1
phase opening by p2:
    action lead:
        points[p2] = 4
        goto chasing
phase chasing by p1:
    action chase:
        roll die
        points[p1] = die
        end
ranking p by points[p]
"""


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_margins_and_comebacks_are_those_of_the_winner(engine):
    result = variants.simulate(
        loads(CHASE), games=120, engine=engine, rows=True, distributions=True
    )
    rows = result.rows
    told = set(zip(rows["score.p1"], rows["margin"], rows["comeback"], strict=True))
    assert {each for each in told if each[0] != 4} == {
        *((die, 4 - die, 0) for die in (1, 2, 3)),
        *((die, die - 4, 4) for die in (5, 6)),
    }
    assert rows["game"].tolist() == list(range(120))
    assert rows["win.p1"].mean() == pytest.approx(result.win_rate[0].value)
    shown = {
        key: {each["value"]: each["games"] for each in counts}
        for key, counts in as_json(result)["distributions"].items()
    }
    assert shown["score.p1"] == Counter(rows["score.p1"].tolist())
    assert sum(shown["margin"].values()) == 120 - shown["score.p1"][4]
    assert "Moves: always 2." in as_text(result)


def test_asking_for_them_changes_no_figure():
    plain, told = (
        variants.simulate(duel(), games=30, engine="reference", distributions=asked)
        for asked in (False, True)
    )
    assert plain.estimates.items() <= told.estimates.items()
    assert "distributions" not in as_json(plain)


def test_the_command_saves_a_chart_and_a_row_for_each_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.rules").write_text(CHASE)
    line = "simulate a.rules --games 7 --engine reference -o a.svg --rows a.csv"
    assert CliRunner().invoke(main, line).exit_code == 0
    assert "<b>$Chase$" in "".join(ElementTree.parse("a.svg").getroot().itertext())
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["ending"], row["score.p2"]) for row in rows] == [("finished", "4")] * 7

    cut_short = CliRunner().invoke(main, f"{line.replace('a.svg', 'b.svg')} --max-moves 1")
    assert "b.svg is not written" in cut_short.stderr
    assert "0,unfinished,,,,,1," in (tmp_path / "a.csv").read_text("utf-8-sig")
