import pytest

from properties import audit
from rulespec import load, loads

LOOK = """
players 2
pieces Card:
    ace
    king
zone deck: bag of Card, hidden, full
zone pile: bag of Card, hidden
phase looking by p1:
    action look:
        if size(pile) > 0:
            reveal pile to p1
        end
"""


@pytest.mark.parametrize(
    ("first", "shows_more"), [("", False), ("        draw 1 from deck to pile\n", True)]
)
def test_a_look_at_an_empty_zone_shows_nothing(first, shows_more):
    text = LOOK.replace("        if size(pile) > 0:", f"{first}        if size(pile) > 1:")
    slips = audit(loads(text), only="condition", jobs=1).slips
    (found,) = (each.judgement for each in slips)
    assert found.verdict == "missed"
    assert found.parting.shows_more == shows_more


@pytest.mark.slow
def test_a_hand_is_examined_when_it_holds_more_than_the_card_that_is_played():
    (slip,) = audit(load("burger-boss"), only=["reveal", "use"], jobs=1).slips
    assert str(slip.judgement.by) == "secret:managers_in_hand"
