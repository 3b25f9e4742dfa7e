"""Common kinds of game are decided with no hint, though they are far too large to walk."""

from pathlib import Path

import pytest

import rulespec
from properties.checker import Checker
from properties.checking import scheduler
from properties.deciders import termination
from rulespec import ir
from tests.support.proofs import assume

KINDS = Path(__file__).parent / "kinds"
# For those that can go on for ever, whether that needs luck.
NEEDS_LUCK = {
    "columns": False,
    "dice": False,
    "gems": False,
    "market": False,
    "race": True,
    "rummy": False,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(each.stem for each in KINDS.glob("*.rules")))
def test_how_it_ends_is_decided(name, monkeypatch):
    monkeypatch.setattr(termination.TerminationDecider, "_walk", lambda *_: None)
    spec = rulespec.load(KINDS / f"{name}.rules")
    checker = Checker(spec, spec.game(), [ir.TERMINATES, ir.CAN_END], seed=0)
    for check in (ir.FAULTS, ir.NEVER_STUCK):
        assume(checker, check)
    with checker.spending(1, at_most=60):
        scheduler.decide(checker)
    endless = checker.statuses[ir.TERMINATES]
    assert checker.statuses[ir.CAN_END].proof
    if name in NEEDS_LUCK:
        assert endless.violation and endless.luck.is_needed == NEEDS_LUCK[name]
    else:
        assert endless.proof
