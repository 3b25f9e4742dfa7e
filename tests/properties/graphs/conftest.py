import pytest

from properties.graphs.walkers import handover


@pytest.fixture
def eager(monkeypatch):
    """A walk passes to C after its first step."""
    monkeypatch.setattr(handover, "_STEPS_PRICED", 1)
    monkeypatch.setattr(handover.Handover, "_build_work", 0)
