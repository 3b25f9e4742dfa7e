"""A game that hides nothing has no leak, which takes no search to see."""

import pytest

from properties.checker import Checker
from properties.checking import scheduler
from properties.checks.no_leak import KIND
from rulespec import ir, loads
from tests.support.snippets import game_of

OPEN = """
players 2
pieces Card: ace, king
zone deck: bag of Card, public, full
zone pile[Player]: row of 2 Card, public
var die[Player]: 1..2 = 1, public
phase playing by p1:
    action go(n: 1..2):
        roll die[p1]
        draw n from deck to pile[p1]
        swap pile[p1] with pile[p2]
        shuffle pile[p2]
        reveal n to p1
        end
"""


def test_it_is_proved_before_any_search(monkeypatch):
    def stop(checker):
        raise InterruptedError

    monkeypatch.setattr(scheduler, "_read_saved", stop)
    spec = loads(OPEN)
    checker = Checker(spec, spec.game(), [ir.NO_LEAK, ir.FAULTS], seed=0)
    with pytest.raises(InterruptedError):
        scheduler.decide(checker)
    assert checker.statuses[ir.NO_LEAK].proof.detail == "since every player sees everything"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("public, full", "hidden, full"),
        ("2 Card, public", "2 Card, private"),
        ("1, public", "1, seen by others"),
        ("1, public", "1, seen by everybody if size(deck) == 0"),
        ("go(n", "go(secret n"),
        ("action go", "unseen action go"),
    ],
)
def test_anything_that_is_not_seen_needs_a_closer_look(old, new):
    proof = KIND.evident(game_of(OPEN.replace(old, new)))
    assert not proof or proof.detail != "since every player sees everything"
