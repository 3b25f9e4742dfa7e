"""A seat's story names each piece that it saw leave or arrive."""

import pytest

from engines.chance import undecided
from engines.reference import Reference
from reports.stories.changes import changes
from reports.stories.words import Words
from rulespec import loads

SPEC = """
players 3
pieces Card:
    ace
    king
zone market: bag of Card, public, full
zone hand[Player]: bag of Card, private
phase buying:
    move ace from market to hand[p2]
    move king from market to hand[p3]
    goto selling
phase selling:
    for p in Player:
        move all from hand[p] to market
    end
"""


@pytest.mark.parametrize(("steps", "line"), [(1, "From market: "), (2, "To market: ")])
def test_open_pieces_are_named_though_several_hands_share_them(steps, line):
    engine = Reference(loads(SPEC).game())
    step = engine.start()
    for _ in range(steps):
        step = engine.step(step.after, None, undecided)
    (told,) = (each for each in changes(Words(engine.game), step, 0) if each.startswith(line))
    assert "ace" in told and "king" in told
