"""Games in which one step is too large for Z3 as it stands are proved whole."""

from pathlib import Path

import pytest

import rulespec
from engines.work import Budget
from properties.checker import Checker
from properties.checking import scheduler

SPECS = Path(__file__).with_name("specs")
RESIZED = {
    "capturing": {},
    "othello": {"8 by 8": "6 by 6"},
    "placing": {"5 by 5": "16 by 16", "25": "256"},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", RESIZED)
def test_every_check_is_proved(name):
    text = (SPECS / f"{name}.rules").read_text(encoding="utf-8")
    for old, new in RESIZED[name].items():
        text = text.replace(old, new)
    game = (spec := rulespec.loads(text)).game()
    wanted = [check for check in game.checks if check.kind != "case"]
    scheduler.decide(checker := Checker(spec, game, wanted, Budget(120), seed=0))
    assert [check for check in wanted if not checker.statuses[check].proof] == []
