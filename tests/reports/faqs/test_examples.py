import json
from functools import cache
from textwrap import dedent

import pytest

from engines.play.replays import replay
from reports import as_json
from rulespec import loads
from variants import faq

GAME = dedent("""
    players 2
    pieces Card:
        6 low
        2 high
    zone deck: bag of Card, hidden, full
    zone hand[Player]: bag of Card, private
    zone pile: bag of Card, hidden
    var turn: Player = p1
    var coins[Player]: 0..99 = 0
    var die: 1..6 = 1
    ambiguity pay "Is a high card paid for?":
        reading paid "Yes"
        reading unpaid "No"
    ambiguity luck "Is a die rolled?":
        reading rolled "Yes"
        reading skipped "No"
    ambiguity manners "May the first player knock?":
        reading never "No"
        reading rudely "Not politely"
    phase dealing:
        for p in Player:
            draw 2 from deck to hand[p]
        goto playing
    phase playing by turn:
        action lay(secret card: Card):
            source "Lay a card face down."
            require card in hand[turn] else "you do not hold that card"
            move card from hand[turn] to pile
            say "{turn} lays a card."
            if luck == rolled:
                roll die
            if card == high:
                reward
            turn = next(turn)
            if size(hand[turn]) == 0:
                end
        action knock:
            require turn == p2 or manners == rudely else "the first player cannot knock"
            require turn == p2 else "it would be rude"
            say "There is a knock."
            end
    rule reward:
        source "A high card earns a coin." at "page 2"
        if pay == paid:
            coins[turn] += 1
            say "{turn} earns a coin."
    ranking p by coins[p]
    edge two_high "What if I hold both high cards?":
        answer "Nothing special."
        when phase == playing and hand[turn][high] == 2
    rule scene:
        move [high, low] from deck to hand[p1]
        move [low, low] from deck to hand[p2]
    case order "What may be laid?":
        answer "What you hold."
        given:
            scene
            goto playing
        refuse knock because "the first player cannot knock"
        play lay(low) with chance 1
        refuse lay(high)
        play knock
""")
HIGH = dedent("""
    case high "Is it worth laying a high card?":
        answer "Yes."
        ABOUT
        given:
            scene
            goto playing
        refuse knock because "the first player cannot knock"
        play lay(high) with chance 1
        expect coins[p1] == 1
""")


@cache
def entries(about=""):
    found = faq(loads(GAME + HIGH.replace("ABOUT", about)), games=300, engine="reference")
    return {each["question"]: each for each in as_json(found)["entries"]}


def high(about):
    return entries(about)["Is it worth laying a high card?"]


def test_a_case_is_told_in_order_with_its_refusals_and_secrets():
    assert entries()["What may be laid?"]["example"][1:] == [
        "Player 1 may not knock: the first player cannot knock.",
        "Player 1 lays a card. (In secret: low.)",
        "Player 2 may not lay (high): you do not hold that card.",
        "Player 2 chooses to knock. There is a knock. "
        "The game ends, and Player 1 and Player 2 share the win. "
        "Scores: 0 for Player 1, 0 for Player 2.",
    ]


def test_an_edge_shows_what_its_condition_reads():
    example = entries()["What if I hold both high cards?"]["example"]
    assert example[-1].startswith("On the table:") and "hand: 2 × high" in example[-1]  # noqa: RUF001


def test_an_ambiguity_tells_both_sides():
    assert entries()["Is a high card paid for?"]["example"][-2:] == [
        "As we read it: Player 1 earns a coin.",
        "Under the reading “No”, that does not happen.",
    ]


@pytest.mark.slow
def test_a_case_is_counted_by_the_rule_that_it_is_about():
    laying, rewarding = high("about action lay"), high("about rule reward")
    assert laying["rule"] == "Lay a card face down." and laying["frequency"]["value"] == 1
    assert rewarding["rule"] == "A high card earns a coin. (page 2)"
    assert 0.2 < rewarding["frequency"]["value"] < 0.8
    assert (rewarding["stands"], rewarding["standing"]) == ("derived", ["reading", "proved"])


def test_a_case_about_an_edge_takes_its_place_and_its_frequency():
    question = "What if I hold both high cards?"
    assert question not in entries("about edge two_high")
    assert high("about edge two_high")["frequency"] == entries()[question]["frequency"]


@pytest.mark.parametrize(
    ("line", "standing"),
    [
        ("about rule reward", "reading"),
        ('source "A high card earns a coin." at "page 2"', "stated"),
    ],
)
def test_an_edge_is_stated_only_by_a_source_of_its_own(line, standing):
    text = GAME.replace('answer "Nothing special."', line)
    (entry,) = (
        each
        for each in as_json(faq(loads(text), games=100, engine="reference"))["entries"]
        if each["origin"] == "edge"
    )
    assert (entry["rule"], entry["standing"]) == ("A high card earns a coin. (page 2)", [standing])


def test_only_a_reading_that_changes_the_answer_is_given():
    """Under the others the script's luck is left over, or a refusal has another reason."""
    entry = high("about rule reward, ambiguity pay, ambiguity luck, ambiguity manners")
    (other,) = entry["readings"]
    assert other["text"] == (
        "This rests on our answer to “Is a high card paid for?” "
        "Under the reading “No”, this does not happen: Player 1 earns a coin."
    )
    assert entry["standing"][0] == "reading"


def test_a_case_that_names_no_subject_is_run_under_every_reading():
    entry = high("")
    assert [each["name"] for each in entry["readings"]] == ["pay"]
    assert entry["rule"] == "A high card earns a coin. (page 2)"


@pytest.mark.parametrize(("when", "origins"), [("n == 2", ["edge"]), ("n > 0", ["check", "edge"])])
def test_a_known_flaw_yields_to_an_edge_that_comes_up_with_it(when, origins):
    text = dedent(f"""
        players 1
        var n: 0..3 = 0
        phase counting by p1:
            action step:
                n += 1
                if n == 3:
                    end
        invariant low: n != 2
        known invariant:low "two is passed"
        edge there "What if I get there?":
            when {when}
    """)
    found = faq(loads(text), games=5, engine="reference")
    assert sorted(each.origin for each in found.entries if each.origin != "mined") == origins


def test_a_flaw_too_rare_to_meet_is_shown_by_its_witness(tmp_path):
    text = dedent("""
        players 1
        var found: bool = false
        phase seeking by p1:
            action guess(number: 1..5000):
                found = number == 77
                if not found:
                    end
        known terminates "one number can be guessed for ever"
        witness terminates "loop.json"
    """)
    step = {"phase": "seeking", "player": "p1", "move": "guess", "arguments": {"number": 77}}
    plays = [{"steps": [step], "loop": [step]}]
    (tmp_path / "loop.json").write_text(
        json.dumps({"format": 1, "game": "spec.rules", "players": 1, "plays": plays})
    )
    spec = loads(text, path=tmp_path / "spec.rules")
    found = as_json(faq(spec, games=5, engine="reference"))["entries"]
    (entry,) = [each for each in found if each["origin"] == "check"]
    assert entry["standing"] == ["proved"] and entry["frequency"]["value"] == 0
    assert replay(entry["replay"], spec=spec).loop == 1
