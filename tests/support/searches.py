"""Keeping searches small, for tests that try many generated games."""

from engines.native.codegen.unit import Unavailable
from engines.simulation import simulator
from properties.hunts import simulation
from properties.termination import samples


def keep_small(monkeypatch):
    """Compiling each game, or playing long ones, would take most of the time."""

    def unavailable(*_, **__):
        raise Unavailable("of the test")

    simulators = simulation.simulators
    monkeypatch.setattr(simulator, "NativeRunner", unavailable)
    monkeypatch.setattr(simulation, "simulators", lambda q, **_: simulators(q, max_moves=12))
    monkeypatch.setattr(simulation, "_STATES_TO_SAMPLE", 2000)
    monkeypatch.setattr(samples, "_STATES", 2000)
