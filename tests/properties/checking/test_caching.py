"""A cached verdict never outlives a change to anything that it rests on."""

from dataclasses import replace

import pytest

import rulespec
from properties.checking import case_results
from properties.checking.run import check
from properties.checking.source_cache import SourceCache
from properties.workers import pool
from properties.workers.hashes import content_hash
from reports.commands.check import check_json, check_text
from rulespec import Configuration, InputError, Spec, ir

SPEC = """
players 1
include "more.rules"
ambiguity edition "Which cards?":
    reading old "The first printing"
    reading new "The second"
enum Card(points: 0..9) from "old.csv" if edition == old else "new.csv"
var total: 0..5 = 0
phase playing by p1:
    action lay:
        total = ace.points
        if edition == new:
            total -= 1
        end
    action resign:
        require total == 5
        end
variant spare "Other cards":
    add enum Spare(points: 0..9) from "spare.csv"
case resigns "May I resign?":
    given:
        total = 5
    play resign
"""
MORE = """
case reprint "What is a new ace worth?":
    read edition = new
    play lay
    expect total == 3
"""


def table(points):
    return f"name,points\nace,{points}\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / "cache"))
    files = {"game.rules": SPEC, "more.rules": MORE, "old.csv": table(5), "new.csv": table(4)}
    for name, text in (files | {"spare.csv": "name,points\njoker,1\n"}).items():
        (tmp_path / name).write_text(text)
    return tmp_path


def checked(folder, **flags):
    return check(rulespec.load(folder / "game.rules"), Configuration(**flags), jobs=1, budget=3000)


def verdicts(report):
    return {each.name: each.verdict for each in report.results}


def test_a_repeated_check_says_the_same_and_compiles_only_what_was_asked_for(folder, monkeypatch):
    first = checked(folder)
    compiled, game = [], Spec._compiled
    monkeypatch.setattr(Spec, "_compiled", lambda spec, c: compiled.append(c) or game(spec, c))
    monkeypatch.setattr(case_results, "case_proof", None)
    again = checked(folder)
    assert (check_text(again), check_json(again)) == (check_text(first), check_json(first))
    assert (set(compiled), again.unreached) == ({Configuration(players=1)}, ())
    (reprint,) = (each for each in again.results if each.name == "case:reprint")
    assert reprint.game.configuration == Configuration(players=1, readings={"edition": "new"})
    assert replace(reprint, changed=True).game is reprint.game


@pytest.mark.parametrize(
    ("name", "text", "broken"),
    [
        ("old.csv", table(6), "faults"),
        ("new.csv", table(5), "case:reprint"),
        ("more.rules", MORE.replace("== 3", "== 2"), "case:reprint"),
    ],
)
def test_a_change_to_any_file_is_seen(folder, name, text, broken):
    assert verdicts(checked(folder))[broken] == "proved"
    (folder / name).write_text(text)
    assert verdicts(checked(folder))[broken] == "violated"


def test_a_mistake_in_the_table_of_an_unused_variant_is_seen(folder):
    checked(folder)
    (folder / "spare.csv").write_text("name,points\njoker,lots\n")
    with pytest.raises(InputError, match="lots"):
        checked(folder)


def test_a_change_to_a_file_of_variants_is_seen(folder):
    house = 'variant house "Ours":\n    add case ours "Is it five?":\n        expect total == {}\n'
    for expected, verdict in ((0, "proved"), (5, "violated")):
        (folder / "house.rules").write_text(house.format(expected))
        assert verdicts(checked(folder, variants=folder / "house.rules"))["case:ours"] == verdict


def test_a_proof_of_an_edited_table_is_not_filed_under_the_earlier_one(folder):
    (folder / "old.csv").write_text(table(6))
    spec = rulespec.load(folder / "game.rules")
    spec.game()
    (folder / "old.csv").write_text(table(5))
    with pytest.raises(InputError, match="has changed since the spec was read"):
        check(spec, only=["faults"], jobs=2)
    (folder / "old.csv").write_text(table(6))
    assert verdicts(checked(folder))["faults"] == "violated"


def test_a_case_is_not_remembered_from_a_game_compiled_before_an_edit(folder):
    spec = rulespec.load(folder / "game.rules")
    spec.validate()
    (folder / "new.csv").write_text(table(5))
    check(spec, only=["case"], jobs=1)
    assert verdicts(checked(folder))["case:reprint"] == "violated"


def test_nothing_is_remembered_if_a_file_changes_in_mid_run(folder):
    sources = SourceCache(spec := rulespec.load(folder / "game.rules"))
    sources.spec.validate()
    (folder / "spare.csv").write_text("name,points\njoker,lots\n")
    sources.validate()
    with pytest.raises(InputError, match="lots"):
        SourceCache(spec).validate()


def test_a_witness_that_no_longer_fits_is_reported_every_time(folder):
    steps = '[{"steps": [{"phase": "playing", "move": "kick"}]}]'
    saved = f'{{"format": 1, "game": "game.rules", "players": 1, "plays": {steps}}}'
    (folder / "play.json").write_text(saved)
    (folder / "more.rules").write_text('witness faults "play.json"\n')
    for _ in range(2):
        assert "no longer fits" in " ".join(checked(folder).notices)


def test_a_hash_ignores_which_parts_are_shared_and_nothing_else():
    one, two = Configuration(players=1), Configuration(players=2)
    assert content_hash((one, one)) == content_hash((one, Configuration(players=1)))
    others = [(one, one), (one, two), (two, one), (one, two, one), (one, two, two), ((one,), one)]
    assert len(set(map(content_hash, others))) == len(others)


def test_a_comment_changes_no_verdict_and_the_lines_that_are_named_move(folder, monkeypatch):
    (folder / "old.csv").write_text(table(6))
    first = checked(folder)
    (folder / "game.rules").write_text(
        "# One.\n" + SPEC.replace("action lay:", "action lay:  # Two.")
    )
    (folder / "more.rules").write_text("\n\n# Three.\n" + MORE)
    monkeypatch.setattr(pool, "_Worker", None)
    monkeypatch.setattr(pool, "_spare", [])
    monkeypatch.setattr(case_results, "case_proof", None)
    again = checked(folder)
    assert (verdicts(again), again.unreached) == (verdicts(first), ())
    before, after = (
        next(each for each in report.results if each.check == ir.FAULTS).witness.finding.breach.span
        for report in (first, again)
    )
    assert (after.line, after.text) == (before.line + 1, before.text)
