"""With no `--budget`, where a search stops depends on the work done, and never on a clock."""

from itertools import count
from pathlib import Path

import pytest

import rulespec
from engines import work
from properties import check
from properties.checker import Checker
from properties.checking import scheduler

HANABI = Path(__file__).parents[2] / "support" / "hanabi.rules"
TOO_LITTLE = 0.5


def statuses(budget):
    spec = rulespec.load(HANABI)
    game = spec.game()
    checker = Checker(spec, game, game.checks, budget, seed=0)
    scheduler.decide(checker)
    return {
        name: (each.proof and each.proof.detail, each.tried)
        for name, each in checker.statuses.items()
    }


@pytest.mark.slow
def test_a_racing_clock_cuts_a_named_budget_and_no_other(monkeypatch):
    calm = statuses(work.Budget(TOO_LITTLE))
    assert not all(proof for proof, _ in calm.values())
    monkeypatch.setattr(work, "monotonic", count(step=1000).__next__)
    assert statuses(work.Budget(TOO_LITTLE)) == calm
    assert statuses(work.Budget(TOO_LITTLE, is_timed=True)) != calm


@pytest.mark.slow
def test_counted_work_gives_the_same_results_for_any_jobs(monkeypatch, tmp_path):
    path = tmp_path / "small.rules"
    path.write_text(HANABI.read_text().replace("players 2..5", "players 2..3"))

    def results(jobs):
        monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / str(jobs)))
        report = check(rulespec.load(path), budget=work.Budget(TOO_LITTLE), jobs=jobs)
        return [(e.name, e.configuration, e.verdict, e.detail) for e in report.results]

    alone = results(1)
    assert "open" in [verdict for _, _, verdict, _ in alone]
    assert results(2) == alone


def test_a_share_is_of_what_is_left_and_is_handed_back():
    allowance = work.Allowance(work.Budget(10))
    work.meter.work += 2 * work.SECOND
    with allowance.share(0.5):
        assert allowance.left == 4
        work.meter.work += work.SECOND
    assert allowance.left == 7


def test_a_fresh_budget_takes_nothing_from_the_one_around_it():
    allowance = work.Allowance(work.Budget(10))
    work.meter.work += 2 * work.SECOND
    with allowance.share(0.5), allowance.afresh():
        work.meter.work += work.SECOND
        assert allowance.left == 9
    assert allowance.left == 8
