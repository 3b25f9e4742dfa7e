"""A replay from before a shipped game was corrected opens under the rules that it was saved by."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from engines import Play
from engines.play import replay_files, replays
from engines.play.migration import migrated
from properties import check
from reports import as_json, as_text
from rulespec import Configuration, InputError, load
from variants import simulate

SPEC = load("castle-nightingale")
EARLIER = str(SPEC.path.with_name("earlier.rules"))
STORED = Path(__file__).parents[2] / "release" / "corpus" / "shipped"
OUTDATED, FITTING = (STORED / f"castle-nightingale-{n}.json" for n in ("footprint", "unchanged"))


def test_only_a_replay_that_needs_the_earlier_rules_gets_them():
    assert Play.load(FITTING, spec=SPEC).replay["with"] == []
    again = Play.load(OUTDATED, spec=SPEC).replay
    assert again["with"] == [EARLIER]
    assert migrated(again, SPEC) is again


def test_a_witness_or_counterexample_is_held_to_todays_rules():
    with pytest.raises(InputError, match="not next to you"):
        replays.replay(replay_files.read(OUTDATED), spec=SPEC)


def test_a_replay_that_fits_neither_is_refused():
    saved = replay_files.read(OUTDATED)
    del saved["plays"][0]["steps"][2]
    with pytest.raises(InputError, match="step 3"):
        Play.load(saved, spec=SPEC)


def test_games_from_it_keep_its_rules_and_say_so():
    played = simulate(SPEC, start=OUTDATED, games=1, max_moves=1, engine="reference", jobs=1)
    assert "earlier.rules" in as_text(played)
    assert as_json(played)["with"] == [EARLIER]


@pytest.mark.parametrize("path", [OUTDATED, FITTING])
def test_the_command_says_so(path):
    result = CliRunner().invoke(cli.main, ["replay", str(path), "--whole"])
    assert (result.exit_code, "earlier rules" in result.stderr) == (0, path == OUTDATED)


@pytest.mark.slow
def test_each_correction_is_undone():
    corrections = "first_footprint singing_after_smoke breaking_blind samurai_lifts_a_lid"
    only = [f"case:{name}" for name in (*corrections.split(), "ending_on_a_seized_vase")]
    report = check(SPEC, Configuration(variants=EARLIER), only=only, jobs=1)
    assert {result.name for result in report.results if result.changed} == set(only)
