import pytest

from properties import audit
from properties.auditing import examination, harmless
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


VAULT = """
players 2
pieces Card:
    ace
    king
zone deck: bag of Card, hidden, full
zone vault: bag of Card, hidden
phase filling by p1:
    action fill:
        draw 1 from deck to vault
        end
    action leave: end
"""


@pytest.mark.parametrize(
    ("secret", "verdict", "by"),
    [("", "open", "None"), ("secret loot: vault from p2", "caught", "secret:loot")],
)
def test_a_leak_is_hunted_though_no_sampled_play_shows_the_slip(secret, verdict, by, monkeypatch):
    # As in a large game, where neither sampling, a walk nor Z3 finds a play that differs.
    monkeypatch.setattr(examination, "_OWN_PLAYS", 0)
    monkeypatch.setattr(harmless.Harmless, "proof", lambda *_: (None, None))
    (slip,) = audit(loads(VAULT + secret), only=["public", "vault"], jobs=1).slips
    assert (slip.verdict, str(slip.judgement.by)) == (verdict, by)


# Until the last day, the hand holds only the card that may be shown.
SAVING = """
players 2
pieces Card:
    20 ace
    20 king
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone table: bag of Card, public
var days: 0..20 = 0
phase playing by p1:
    action wait:
        require days < 20
        days += 1
        if days == 1 or days == 20: draw 1 from deck to hand[p1]
    action use(card: Card):
        require card in hand[p1]
        move card from hand[p1] to table
        end
secret held: hand[p1] from p2 until shown in use: move card from hand[p1] to table
"""


def test_a_doubted_move_is_put_off_until_there_is_more_to_show():
    (slip,) = audit(loads(SAVING), only=["reveal", "use"], jobs=1).slips
    assert (slip.slip.change, str(slip.judgement.by)) == ("`reveal hand[p1]` added", "secret:held")


@pytest.mark.slow
def test_a_hand_is_examined_when_it_holds_more_than_the_card_that_is_played():
    (slip,) = audit(load("burger-boss"), only=["reveal", "use"], jobs=1).slips
    assert str(slip.judgement.by) == "secret:managers_in_hand"
