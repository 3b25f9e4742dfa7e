"""Every way to play stops where the one loop does."""

import pytest

from engines import Play
from engines.chance import first_outcome
from engines.play import loop
from engines.reference import Reference
from engines.simulation.hotseat import Hotseat
from properties.hunts import scripts
from rulespec import loads

SPINNING = """
game "Spinning"
players 1
var n: 0..1 = 0
phase spinning:
    n = 1 - n
    goto spinning
ranking p by n
"""
STUCK = """
game "Stuck"
players 1
var n: 0..1 = 0
phase opening:
    n = 1
    goto waiting
phase waiting by p1:
    action go:
        require n == 0
        end
ranking p by n
"""


def hot_seat(spec):
    return Hotseat(spec.game(), [None], seed=0).steps


def played_out(spec):
    return loop.play_out(Reference(spec.game()), loop.first_move, first_outcome)


def scripted(spec):
    return scripts.follow(Reference(spec.game()), [])


def stepped(spec):
    return Play(spec)._now.steps


@pytest.mark.parametrize("play", [hot_seat, played_out, scripted, stepped])
@pytest.mark.parametrize(
    ("text", "kinds"),
    [(SPINNING, ["start", *["automatic"] * 5]), (STUCK, ["start", "automatic", "halt"])],
    ids=["limit", "halt"],
)
def test_it_stops_at_the_limit_or_with_the_halt(play, text, kinds, monkeypatch):
    monkeypatch.setattr(loop, "MAX_AUTOMATIC_RUN", 5)
    assert [step.kind for step in play(loads(text))] == kinds
