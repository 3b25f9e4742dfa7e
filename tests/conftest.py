import os
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from tests.support.seeds import SEED, taken

settings.register_profile(
    "repeatable",
    derandomize=not SEED,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if SEED:
        config.option.hypothesis_seed = str(SEED)


def pytest_runtest_setup():
    taken.clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = _unskipped((yield))
    if report.failed and (SEED or taken):
        last = f"; the last spec was made from seed {taken[-1]}" if taken else ""
        report.sections.append(("Seed", f"Repeat with RULESPEC_TEST_SEED={SEED}{last}"))
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _unskipped((yield))


def _unskipped(report):
    """CI must have every browser, compiler and extra, or a green run would hide their tests."""
    if os.environ.get("CI") and report.skipped and isinstance(report.longrepr, tuple):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[2]}\nNo test may be skipped in CI."
    return report


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    """One cache for the whole run, shared by its workers, and never the user's own."""
    run = tmp_path_factory.getbasetemp()
    folder = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESPEC_CACHE", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def own_certificates(monkeypatch):
    """They are found by a game's title, which the specs of many tests share."""
    monkeypatch.setattr("properties.certificates.cache.FOLDER", f"certificates/{uuid4()}")
