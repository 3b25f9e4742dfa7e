"""A real scheduler and workers, started here as the manual says, on loopback alone."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import variants
from properties import check
from properties.checking.source_cache import SourceCache
from properties.workers import clusters
from reports.commands.ambiguities_data import ambiguities_json
from rulespec import InputError
from tests.support.ladder import ladder
from tests.support.studies import crow_toss, duel, flags
from variants.readings.divergence import Search
from variants.runs.plans import Plan
from variants.runs.workers import Workers

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
ROOT = Path(__file__).parents[3]


class Cluster:
    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        notice = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", notice)
        while not (notice.exists() and notice.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.1)
        self.address = json.loads(notice.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        process = self._stack.enter_context(subprocess.Popen(command, cwd=ROOT))
        self._stack.callback(process.kill)
        return process

    def add_workers(self, count):
        alone = ["--no-nanny", "--nthreads", "1", "--local-directory", self._folder]
        started = [self._start("worker", self.address, *alone) for _ in range(count)]
        self.client.wait_for_workers(count, timeout=120)
        return started


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path)


def test_a_cluster_gives_what_one_job_and_two_give_even_if_a_worker_is_killed(cluster, tmp_path):
    victim, _ = cluster.add_workers(2)
    spec, rule = crow_toss(), tmp_path / "mine.rules"
    rule.write_text('variant mine "Mine":\n    set toss_size = 2\n')
    places = [{"jobs": 1}, {"jobs": 2}, {"scheduler": cluster.address}]

    def compared(**place):
        mine = flags(variants=[str(rule)])
        skills = {"skill_games": 40, "trainings": 2, "effort": 0.02}
        found = variants.compare(spec, mine, games=5000, budget=0, **skills, **place)
        return (
            found.base.estimates,
            found.variant.lengths,
            found.difference,
            found.skill,
            found.trained,
        )

    def judged(**place):
        return ambiguities_json(variants.ambiguities(spec, games=2000, budget=0, **place))

    for study in (compared, judged):
        one, two, spread = (study(**place) for place in places)
        assert one == two == spread

    done_when_killed = []

    def kill_midway(done, total):
        if done > 1000 and not done_when_killed:
            victim.kill()
            done_when_killed.append(done)

    survived = variants.simulate(spec, games=300_000, progress=kill_midway, **places[2])
    local = variants.simulate(spec, games=300_000)
    assert done_when_killed[0] < 100_000
    assert (survived.games, survived.estimates) == (300_000, local.estimates)


def test_trouble_with_a_cluster_is_told_plainly(cluster, monkeypatch):
    def complaint(**options):
        with pytest.raises(InputError) as caught:
            variants.simulate(duel(), scheduler=cluster.address, **options)
        return str(caught.value)

    with monkeypatch.context() as patch:
        patch.setattr("properties.workers.clusters._NO_WORKER_SECONDS", 0.2)
        assert "has no workers" in complaint()
    cluster.add_workers(1)
    with monkeypatch.context() as patch:
        patch.setattr("properties.workers.clusters.release", lambda: "99.0")
        assert "has another version of rulespec" in complaint()
    cluster.client.close()
    lost = complaint(games=10**12, progress=lambda *_: cluster.scheduler.kill())
    assert "the scheduler was lost" in lost


def test_a_worker_with_no_compiler_gives_the_same_figures_or_is_named(
    cluster, monkeypatch, tmp_path
):
    with monkeypatch.context() as patch:
        (tmp_path / "ziglang").mkdir()
        (tmp_path / "ziglang" / "__init__.py").write_text("raise SystemExit(1)")
        patch.setenv("PYTHONPATH", str(tmp_path))
        patch.setenv("CC", "false")
        cluster.add_workers(1)
    (worker,) = cluster.client.nthreads()
    spec, there = crow_toss(), {"scheduler": cluster.address}
    with pytest.raises(InputError, match=f"the worker {worker} cannot"):
        variants.simulate(spec, games=8, agents=["search:20"], **there)
    local, spread = (variants.simulate(spec, games=50, **place) for place in ({}, there))
    assert (spread.engine, spread.estimates) == ("reference", local.estimates)
    with Workers(Plan(**there)) as workers:
        games = spec.game(), spec.game(flags(readings=["uneven_split=all_discarded"]))
        assert not Search(spec, *games, workers.plan).is_slow(workers)


def test_a_worker_on_another_python_is_refused_before_it_is_sent_any_code(cluster, monkeypatch):
    cluster.add_workers(1)
    (worker,) = cluster.client.nthreads()
    versions = cluster.client.get_versions()
    versions["workers"][worker]["host"]["python"] = "3.99.1.final.0"
    monkeypatch.setattr(distributed.Client, "get_versions", lambda client: versions)
    monkeypatch.setattr(distributed.Client, "run", None)
    with pytest.raises(InputError, match=f"the worker {worker} runs Python 3.99"):
        variants.simulate(duel(), scheduler=cluster.address)


def test_an_unreachable_scheduler_is_told_plainly():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no scheduler answers there"):
            variants.simulate(duel(), scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")


def test_an_empty_address_starts_no_cluster():
    with pytest.raises(InputError, match="the address is empty"):
        variants.simulate(duel(), scheduler="")


def test_a_cluster_checks_as_this_machine_does_with_none_of_its_files(
    cluster, tmp_path, monkeypatch
):
    cluster.add_workers(1)
    (tmp_path / "cards.csv").write_text("name,points\nace,1\n")
    (tmp_path / "play.json").write_text('{"format": 1, "game": "", "players": 2, "plays": []}')
    more = 'enum Card(points: 0..9) from "cards.csv"\nwitness faults "play.json"\n'
    more += "invariant near: high < 9\nvar low"
    spec, submit = ladder(("var low", more), path=tmp_path / "game.rules"), clusters.Cluster.submit

    def without_files(*arguments):
        (tmp_path / "cards.csv").unlink(missing_ok=True)
        return submit(*arguments)

    def verdicts(**place):
        monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / f"cache{len(place)}"))
        report = check(spec, only=["invariant", "ensure"], **place)
        return [(each.name, each.players, each.verdict, each.replay) for each in report.results]

    here = verdicts()
    monkeypatch.setattr(clusters.Cluster, "submit", without_files)
    monkeypatch.setattr(SourceCache, "validate", lambda _: None)
    assert verdicts(scheduler=cluster.address, export=tmp_path / "proofs") == here
    assert {verdict for _, _, verdict, _ in here} == {"proved", "violated"}
    assert not (tmp_path / "cards.csv").exists() and any(tmp_path.rglob("*.smt2"))
