"""A sweep of several options."""

import pytest

import variants
from reports import as_json, as_text
from reports.commands.sweep import sweep_chart, sweep_csv
from rulespec import InputError
from tests.support.studies import duel, flags
from variants.experiments.sweeps import grid_of

FEW = {"games": 60, "engine": "reference"}


@pytest.fixture(scope="module")
def grid():
    return variants.sweep(duel(), grid={"bar": [0, 3], "rolls": [1, 2, 3]}, aim="moves=2", **FEW)


def test_each_combination_is_played_as_it_would_be_alone(grid):
    assert [p.value for p in grid.points] == ["0,1", "0,2", "0,3", "3,1", "3,2", "3,3"]
    alone = variants.simulate(duel(), flags(options=["bar=3", "rolls=2"]), **FEW)
    assert grid.points[4].simulation.estimates == alone.estimates


def test_every_form_names_both_options(grid):
    assert "bar=0 rolls=2 comes nearest" in as_text(grid)
    document = as_json(grid)
    assert (document["options"], document["best"]) == (["bar", "rolls"], "0,2")
    assert document["values"][5]["varied"] == {"bar": "3", "rolls": "3"}
    header, *_, last = sweep_csv(grid).csv().split("\n")
    assert header.startswith("bar,rolls,games,") and last.startswith("3,3,60,")
    drawn = sweep_chart(grid).image("svg").decode()
    assert all(f">{text}<" in drawn for text in ("bar=0", "bar=3", "rolls"))


def test_one_option_named_twice_takes_both_sets_of_values():
    assert grid_of(["bar=1..2", "rolls=1", "bar=2,5"]) == {"bar": ["1", "2", "5"], "rolls": ["1"]}


def test_too_large_a_grid_is_refused_before_any_is_compiled():
    with pytest.raises(InputError, match="900 combinations"):
        variants.sweep(duel(), grid={"bar": range(30), "rolls": range(30)})


def test_a_setting_that_is_varied_is_not_in_the_heading():
    set_too = flags(options=["bar=5", "rolls=2"])
    found = variants.sweep(duel(), set_too, grid={"bar": [0, 3]}, **FEW)
    heading = as_text(found).splitlines()[0]
    assert "rolls=2" in heading and "bar=5" not in heading
