from xml.etree import ElementTree

import pytest

import variants
from reports.commands.sweep import sweep_chart, sweep_csv, sweep_text
from rulespec import InputError, loads
from tests.support.studies import DUEL, covers, crow_toss, duel
from variants.experiments.sweeps import varied


def test_the_fairest_value_is_best_and_an_equal_one_its_rival():
    found = variants.sweep(duel(), option="bar", values=range(2, 6), games=5000)
    assert {found.best.value, *(each.value for each in found.tied)} == {"3", "4"}
    assert covers(found.points[0].simulation.win_rate[0], 4.5 / 6)
    assert len(sweep_csv(found).csv().split("\n")) == 5
    assert "2 |" in sweep_text(found)


def test_an_aim_picks_the_nearest_value():
    found = variants.sweep(duel(), option="rolls", values=[1, 4, 9], aim="moves=5", games=20)
    assert (found.best.value, found.tied) == ("4", ())


def test_a_cards_copies_can_be_swept():
    found = variants.sweep(crow_toss(), option="crow.copies", values=[0, 2], games=20)
    assert [each.simulation.moves.value for each in found.points] == [8, 10]


def test_a_value_that_breaks_the_rules_is_never_best():
    spec = loads(DUEL.replace("rolled += 1", "rolled += 1 + (9 if bar == 3 and die == 1 else 0)"))
    found = variants.sweep(spec, option="bar", values=[1, 3], games=100, engine="reference")
    assert (found.best.value, found.exit_code) == ("1", 1)
    assert "With bar=3, the game violates faults" in sweep_text(found)


def test_the_chart_is_the_same_svg_each_time_whatever_the_title():
    spec = loads(DUEL.replace("Duel", "<b>$x^$ & 決鬥"))
    chart = sweep_chart(variants.sweep(spec, option="bar", values=[3], games=1, engine="reference"))
    assert chart.image("svg") == chart.image("svg")
    assert "<b>$x^$ & 決鬥" in "".join(ElementTree.fromstring(chart.image("svg")).itertext())


@pytest.mark.parametrize(
    ("text", "values"), [("a=-1..1", [-1, 0, 1]), ("a=0..9:4", [0, 4, 8]), ("a=x, y", ["x", "y"])]
)
def test_the_forms_of_vary(text, values):
    assert list(varied(text)[1]) == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bar=3..1", "did you mean `1..3`"),
        ("bar", "expected an option"),
        ("bar=1..3:0", "expected an option"),
        ("bar=0..99999999999", "from 1 to 100 values"),
        ("bat=1..2", "--vary bat=1: there is no option `bat`\nhint: did you mean `bar`"),
        ("bar=7..8", "--vary bar=8"),
    ],
)
def test_mistakes_in_vary(text, message):
    with pytest.raises(InputError, match=message):
        option, values = varied(text)
        variants.sweep(duel(), option=option, values=values)
