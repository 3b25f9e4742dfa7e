"""A budget holds whatever is running. Left alone, each of these would take minutes or for ever."""

import math
from contextlib import suppress
from dataclasses import replace
from threading import Event, Timer
from time import monotonic

import pytest

import rulespec
import variants
from engines.play import replays
from engines.reference import Reference
from properties.checker import Checker
from properties.checking import worker
from properties.checking.results import Collector
from properties.checking.run import check
from properties.equivalence.walk import Equivalence
from properties.graphs import states
from properties.graphs.walkers import base
from properties.kernel.safety.proof import STRATEGIES_LEFT_OUT
from properties.workers import pool
from properties.workers.threads import Deadline, StoppableThread
from reports.commands import check as checks
from reports.commands.check import check_text
from rulespec import ir
from tests.support.proofs import assume
from variants.readings import divergence

CEILING, AMPLE = 45, 3000
# One reading of `heavy` is over a hundred million additions.
HEAVY = "players 1\nvar x: 0..2 = 0\ndefine d0 = x\n"
HEAVY += "".join(f"define d{n + 1} = d{n} + d{n}\n" for n in range(26))
HEAVY += "define heavy = d26 + d26\n"
ENDS = "phase only:\n    end\n"
SLOW = {
    "an invariant": HEAVY + "invariant large: heavy >= x\n" + ENDS,
    "a list of moves": """
players 1
var x: 0..1000 = 0
phase choosing by p1:
    action pick(a: 1..1000, b: 1..1000):
        x = a
        if a == 1 and b == 1:
            end
""",
    "a step": """
players 1
pieces Chip:
    1000000 red
    1000000 blue
zone bank: bag of Chip, hidden, full
zone pot: bag of Chip, public
phase dealing:
    draw 1000000 from bank to pot
    end
""",
}
BROKEN = "players 1\nvar x: 0..2 = 0\ninvariant started: x == 1\n" + ENDS


@pytest.fixture(autouse=True)
def under_the_ceiling(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path))
    began = monotonic()
    yield
    assert monotonic() - began < CEILING


def checked(text, **options):
    report = check(rulespec.loads(text), **options)
    return report, {each.name: each for each in report.results}


def for_ever(*_, **__):
    while True:
        pass


@pytest.fixture
def cut_when(monkeypatch):
    """Makes a worker's time run out just when its news meets a test."""

    def arrange(is_due):
        ends, hear = [], Collector._hear

        def hearing(collector, part, news):
            hear(collector, part, news)
            if any(is_due(*each) for each in getattr(news, "checks", {}).items()):
                ends[-1]()

        monkeypatch.setattr(pool, "Timer", lambda s, end: ends.append(end) or Timer(s, end))
        monkeypatch.setattr(Collector, "_hear", hearing)
        return ends

    return arrange


@pytest.mark.parametrize(("what", "jobs"), [*zip(SLOW, (1, None, 1), strict=True)])
def test_the_budget_holds_though_one_thing_outlasts_it(what, jobs):
    report, found = checked(SLOW[what], budget=1, jobs=jobs)
    assert report.exit_code in (0, 3)
    assert all(each.verdict == "proved" or each.detail for each in found.values())


def test_a_walk_gives_up_on_a_step_of_countless_outcomes_and_is_not_complete(monkeypatch):
    monkeypatch.setattr(base, "MOST_EVENTS", 3)
    for count, is_complete in ((3, True), (4, False)):
        game = rulespec.loads(SLOW["a step"].replace("1000000", str(count))).game()
        walk = states.StateGraph(Reference(game))
        assert len([*walk.grow(), *walk.grow()]) == (9 if is_complete else 1)
        assert walk.is_complete == is_complete


def test_a_cut_keeps_what_was_settled_and_caches_nothing_else(cut_when):
    text = HEAVY + "invariant started: x == 1\nphase only:\n    x = heavy\n    end\n"
    workers = cut_when(lambda name, entry: "simulated games" in entry.detail)
    for runs in (1, 2):
        report, found = checked(text, budget=AMPLE)
        assert found["invariant:started"].witness.finding.steps[-1].kind == "start"
        assert found["faults"].verdict == "open"
        assert found["faults"].detail.endswith("while compiling and playing simulated games")
        assert (len(workers), report.unreached) == (runs, ())


def test_a_proof_that_was_cut_off_from_its_test_for_vacuity_says_so_and_is_redone():
    spec = rulespec.loads(BROKEN.replace("x == 1", "x == 2 implies x == 1\ninvariant low: x < 2"))
    checker = Checker(spec, spec.game(), spec.game().checks, seed=0)
    for each in checker.unsettled("invariant"):
        assume(checker, each, "z3", "by induction")
    doubted, plain = (
        worker._conclusion_if_cut(checker, ir.Check("invariant", n)) for n in ("started", "low")
    )
    assert (doubted.verdict, doubted.is_settled, plain.is_settled) == ("proved", False, True)
    assert "before play was seen to reach its subject" in doubted.detail


def test_what_a_proof_leaves_out_is_said_again_from_the_cache(monkeypatch):
    def proving(checker):
        assume(checker, ir.FAULTS, "z3", "by induction", STRATEGIES_LEFT_OUT)
        assert not worker._conclusion_if_cut(checker, ir.FAULTS).is_settled

    def run_here(_, job):
        job.work(math.inf, job.hear)
        return True

    with monkeypatch.context() as patch:
        patch.setattr(worker.scheduler, "decide", proving)
        patch.setattr(pool._Worker, "run", run_here)
        first, _ = checked(BROKEN, only="faults")
    assert checked(BROKEN, only="faults")[0].notices == first.notices
    assert first.notices == (STRATEGIES_LEFT_OUT,)


def test_slow_cases_share_the_budget_and_hold_up_no_quick_one():
    cases = "".join(f'case slow{n} "Slow?":\n    expect heavy == 0\n' for n in range(8))
    text = HEAVY + "phase only by p1:\n    action stop:\n        end\n" + cases
    _, found = checked(text + 'case quick "Quick?":\n    expect x == 0\n', only="case", budget=2)
    assert found.pop("case:quick").verdict == "proved"
    assert {(each.verdict, "ran out" in each.detail) for each in found.values()} == {("open", True)}


def test_a_cached_violation_that_cannot_be_replayed_in_time_is_open_and_stays_cached(monkeypatch):
    assert checked(BROKEN, only="invariant", budget=AMPLE)[0].exit_code == 1
    monkeypatch.setattr(pool, "_Worker", None)
    monkeypatch.setattr(pool, "_spare", [])
    with monkeypatch.context() as patch:
        patch.setattr(replays, "replay", for_ever)
        (late,) = checked(BROKEN, only="invariant", budget=0)[0].results
    assert (late.verdict, late.witness) == ("open", None)
    assert "a play that violates it was found" in late.detail
    assert checked(BROKEN, only="invariant", budget=0)[0].exit_code == 1


def test_a_story_that_takes_too_long_gives_way_to_the_place_of_the_breach(monkeypatch):
    report = replace(checked(BROKEN, only="invariant", budget=AMPLE)[0], seconds_left=0)
    assert "The table is then" in check_text(report)
    monkeypatch.setattr(checks, "finding_lines", for_ever)
    text = check_text(report)
    assert "spec.rules:3: it is false here\n  The budget ran out while its story" in text


def test_a_proof_that_two_readings_are_the_same_keeps_to_the_budget(monkeypatch):
    def walk(readings, most_steps):
        return for_ever() if most_steps > 10_000 else Equivalence()

    monkeypatch.setattr(divergence, "walk_in_step", walk)
    monkeypatch.setattr(pool, "_spare", [])
    monkeypatch.setattr(pool, "_WORKER", "import time; time.sleep(900)")
    text = "players 1\nvar x: 0..2 = 0\nvar y: 0..2 = 0\n"
    text += 'ambiguity doubt "Which?":\n    reading plain "This"\n    reading other "That"\n'
    text += "phase only:\n    x = y if doubt == other else 0\n    end\n"
    found = variants.ambiguities(rulespec.loads(text), games=10, budget=0.1, engine="reference")
    assert [each.verdict for each in found.judgements] == ["open"]


def test_a_worker_that_dies_early_is_not_taken_for_one_out_of_time(monkeypatch):
    monkeypatch.setattr(pool, "_spare", [])
    monkeypatch.setattr(pool, "_WORKER", "raise SystemExit('no memory')")
    with pytest.raises(RuntimeError, match="status 1\nno memory"):
        checked(BROKEN, budget=AMPLE)


def test_a_stoppable_thread_gives_its_value_or_its_exception_or_is_stopped():
    assert StoppableThread(lambda: 7).result(Deadline(math.inf)) == 7
    with pytest.raises(ZeroDivisionError):
        StoppableThread(lambda: 1 // 0).result(Deadline(math.inf))
    endless = StoppableThread(for_ever)
    assert endless.result(Deadline(0)) is None
    endless._thread.join()


def test_a_thread_is_stopped_again_if_it_lost_the_exception():
    began = Event()

    def deaf_once():
        with suppress(SystemExit):
            began.set()
            while True:
                pass
        while True:
            pass

    deaf = StoppableThread(deaf_once)
    began.wait()
    deaf.stop()
    deaf._thread.join(CEILING)
    assert not deaf._thread.is_alive()
