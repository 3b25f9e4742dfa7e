"""A new kind of check needs one line in the compiler's table, and one module."""

import math
import subprocess
import sys
from dataclasses import replace

import pytest

from engines.play import replays
from properties import check
from properties.checker import Checker
from properties.checking import scheduler
from properties.hunts import simulation
from properties.workers import pool
from reports.commands.check import check_json, check_text
from reports.stories.checks import check_question, check_statement
from reports.stories.words import Words
from rulespec import ir, loads
from tests.support import no_tie

NO_TIE = ir.Check("no_tie")
KIND = ir.CheckKind(lambda game: [""] if game.ranking else [], "after", condition=no_tie.condition)
GAME = """
game "Rolls"
players 2
var score[Player]: 0..{top} = 0
var die: 0..{top} = 0
phase rolling:
    roll die
    score[p1] = die
    score[p2] = {other}
    {then}
ranking p by score[p]
"""


def spec_of(other, *, top=9, then="end", more=""):
    return loads(GAME.format(top=top, other=other, then=then) + more)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    """A worker process would not know of the kind, so the work is done here."""

    def run_here(_, job):
        job.work(math.inf, job.hear)
        return True

    monkeypatch.setitem(ir.CHECK_KINDS, "no_tie", KIND)
    monkeypatch.setitem(sys.modules, "properties.checks.no_tie", no_tie)
    monkeypatch.setattr(pool._Worker, "run", run_here)
    monkeypatch.setattr(scheduler, "_FIRST_HUNT_MOVES", 20_000)
    monkeypatch.setattr(simulation, "_STATES_TO_SAMPLE", 200)


def verdict(spec, **options):
    report = check(spec, only="no_tie", **options)
    (result,) = report.results
    return result, report


def test_it_is_proved_by_induction():
    result, report = verdict(spec_of("9 - die"))
    assert (result.verdict, result.method, result.vacuous) == ("proved", "z3", False)
    assert report.exit_code == 0


def test_it_is_hunted_told_and_replayed():
    result, report = verdict(spec_of("4"))
    assert (result.verdict, result.method, report.exit_code) == ("violated", "simulation", 1)
    replayed = replays.replay(result.replay, spec=report.spec)
    assert replayed.check == "no_tie"
    assert [*replayed.engine.ranking(replayed.plays[0][-1].after)] == [(4,), (4,)]
    assert "no_tie is violated with 2 players." in check_text(report)
    assert check_json(report)["checks"][0]["name"] == "no_tie"
    words = Words(result.game)
    assert check_statement(words, NO_TIE) == "No tie"
    assert check_question(words, NO_TIE) == "Can “no tie” fail to hold?"


@pytest.mark.slow
def test_z3_finds_a_violation_that_chance_would_not():
    result, _ = verdict(spec_of("123456789", top=999_999_999))
    assert (result.verdict, result.method) == ("violated", "z3")


@pytest.mark.parametrize(("other", "holds"), [("9 - die", True), ("4", False)])
def test_a_walk_decides_it(other, holds, monkeypatch):
    monkeypatch.setattr(simulation, "hunt", lambda *_: None)
    monkeypatch.setattr("properties.deciders.safety.SafetyDecider.prove", lambda *_: None)
    result, _ = verdict(spec_of(other), seed=1)
    assert (result.verdict, result.method) == ("proved" if holds else "violated", "exhaustive")


def test_it_is_open_if_only_hunted():
    result, report = verdict(spec_of("9 - die"), prove=False)
    assert (result.verdict, report.exit_code) == ("open", 3)
    assert "simulated games" in result.detail


def test_it_is_vacuous_if_play_never_ends():
    result, _ = verdict(spec_of("4", then="goto rolling"))
    assert (result.verdict, result.vacuous) == ("proved", True)


@pytest.mark.parametrize(("when", "exit_code"), [("die == 4", 0), ("die == 5", 1)])
def test_a_known_excuses_it_in_the_state_after_the_step(when, exit_code):
    result, report = verdict(spec_of("4", more=f'known no_tie "Fours tie":\n    when {when}\n'))
    assert (result.verdict, report.exit_code) == ("violated", exit_code)
    assert (result.detail == "no other violation is possible") == (exit_code == 0)


def test_an_advisory_kind_changes_no_exit_code(monkeypatch):
    monkeypatch.setitem(ir.CHECK_KINDS, "no_tie", replace(KIND, is_advisory=True))
    violated, one = verdict(spec_of("4"))
    unsettled, other = verdict(spec_of("9 - die"), prove=False)
    assert (violated.verdict, unsettled.verdict) == ("violated", "open")
    assert one.exit_code == other.exit_code == 0


def test_an_advisory_kind_has_only_what_the_others_leave(monkeypatch):
    monkeypatch.setitem(ir.CHECK_KINDS, "no_tie", replace(KIND, is_advisory=True))
    spec, turns = spec_of("9 - die"), []
    monkeypatch.setattr(scheduler, "decide_kinds", lambda _, kinds: turns.append(kinds))
    scheduler.decide(Checker(spec, spec.game(), spec.game().checks, seed=0))
    assert turns[-1] == ["no_tie"] and "no_tie" not in turns[0]


def test_the_registry_does_not_load_z3():
    code = "import sys, properties.checks, properties.checking.run; sys.exit('z3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
