import json
import re
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest

from engines.agents.registry import seat_agents
from engines.play.replays import replay
from engines.simulation.simulator import Setup, Simulator
from reports import as_json, as_text
from reports.faqs.frequencies import share_text
from reports.stories.words import Words
from rulespec import Configuration, catalogue, load, loads
from variants import faq
from variants.faqs.raised.cards.restrictions import Limit

ROOT = Path(__file__).parents[3]
MARKET = ROOT / "tests" / "support" / "market.rules"
GAMES = 600


@cache
def market(**flags):
    return faq(load(MARKET), Configuration.from_flags(players=2, **flags), games=GAMES)


def entries(found):
    return {each["question"]: each for each in as_json(found)["entries"]}


def assert_examples_replay(found):
    told = json.loads(json.dumps(as_json(found)))["entries"]
    assert all(bool(each["example"]) == bool(each["replay"]) for each in told)
    plays = [replay(each["replay"], spec=found.spec).plays[0] for each in told if each["replay"]]
    kept = [(*each.steps, *each.aftermath) for each in found.entries if each.steps]
    ends = [sorted(steps[-1].after for steps in each) for each in (plays, kept)]
    assert ends[0] == ends[1] != []


@pytest.mark.parametrize(
    ("question", "origin", "answer"),
    [
        ("How much is a pear worth?", "case", "Two coins."),
        ("Is there a bonus for parting with the jewel?", "edge", "Yes, four coins."),
        ("What does a sold gem pay?", "ambiguity", "Twice its points."),
        ("What if all three sales are mine?", "mined", "That earns nothing extra."),
    ],
)
def test_each_kind_of_question_is_found(question, origin, answer):
    entry = entries(market())[question]
    assert entry["origin"] == origin and answer in entry["answer"]
    assert entry["replay"] and entry["example"] and entry["standing"]
    assert 0 < entry["frequency"]["low"] <= entry["frequency"]["value"] <= 1


def test_duplicates_and_mere_tests_are_left_out():
    text = "\n".join(entries(market()))
    assert "resting" not in text


def test_rewording_a_spec_changes_no_question_but_those_that_quote_a_reason():
    def chosen(text):
        found = faq(loads(text), Configuration(players=2), games=100, engine="reference")
        kept = (each for each in found.entries if not isinstance(each.subject, Limit))
        return [(e.origin, e.basis.span.line, e.frequency, len(e.others)) for e in kept]

    def reworded(found):
        return f'"x{found.start()}"' if " " in found[0] and "{" not in found[0] else found[0]

    text = MARKET.read_text()
    numbered = re.sub(r'"[^"\n]*"', reworded, text)
    assert chosen(numbered) == chosen(text)


def test_a_frequency_is_the_share_of_games():
    found = market()
    setup = Setup(agents=seat_agents(found.game, ["random"]))
    simulator = Simulator(found.game, setup, engine="reference")
    (shelf,) = (zone for zone in found.game.zones if zone.name == "shelf")
    (hand,) = (zone for zone in found.game.zones if zone.name == "hand")

    def is_refused(step):
        holds = step.actor is not None and step.before[hand.cell([step.actor])]
        return holds and step.before[shelf.base] == 3

    full = sum(any(map(is_refused, simulator.steps(number))) for number in range(GAMES))
    told = entries(found)["May I always sell a card?"]
    assert told["frequency"]["value"] == full / GAMES


def test_entries_are_ranked():
    weights = [each.weight for each in market().entries if each.origin != "case"]
    assert weights == sorted(weights, reverse=True) and weights[0] > weights[-1]


def test_standing_and_rule():
    found = entries(market())
    pear = found["How much is a pear worth?"]
    assert pear["standing"] == ["reading", "proved"]
    assert pear["rule"] == "A sold card goes on the shelf, and pays its points. (page 1)"
    assert found["What does a sold gem pay?"]["standing"] == ["reading"]
    text = MARKET.read_text().replace('answer "Two coins."', 'answer "Two."\n    assumed "a guess"')
    guessed = faq(loads(text), Configuration(players=2), games=50, engine="reference")
    assert "assumed" in entries(guessed)["How much is a pear worth?"]["standing"]


def test_where_readings_differ_each_is_given():
    found = entries(market())
    (other,) = found["My first sale is the gem. How rich am I?"]["readings"]
    assert other["reading"] == "single" and "to 4 coins" in other["text"]
    assert not found["How much is a pear worth?"]["readings"]


def test_answers_follow_a_reading():
    found = entries(market(readings=("gem_price=single",)))
    assert found["What does a sold gem pay?"]["answer"] == "Just its points."
    case = found["My first sale is the gem. How rich am I?"]["answer"]
    assert case == "Your coins come to 4. These rules change the usual answer."
    assert "four coins" not in found["Is there a bonus for parting with the jewel?"]["answer"]
    assert found["How much is a pear worth?"]["answer"] == "Two coins."


def test_a_variant_that_breaks_the_game_is_asked_about():
    found = market(variants=("no_rest",))
    stuck = entries(found)["Can a player be left with no legal move?"]
    assert stuck["origin"] == "check" and found.exit_code == 1 and market().exit_code == 0
    assert replay(stuck["replay"]).plays[0][-1].kind == "halt"
    assert "Variant: Nobody may rest." in as_text(found)


def test_a_script_for_fewer_players_keeps_its_answer():
    text = (
        MARKET.read_text()
        .replace(
            "    expect coins[p1] == 2",
            "    play rest\n    play take\n    play rest\n    play sell(apple)",
        )
        .replace(
            "pear from deck to hand[p1]",
            "pear from deck to hand[p1]\n        move 1 of apple from deck to hand[p1]",
        )
    )
    found = faq(loads(text), Configuration(players=3), games=20)
    entry = entries(found)["How much is a pear worth?"]
    assert (entry["answer"], entry["players"]) == ("Two coins.", 2)


def test_endless_play_is_asked_about():
    text = "players 1\nvar n: 0..1 = 0\nranking p by n\nphase go by p1:\n"
    text += "    action flip:\n        n = 1 - n\n    action stop:\n        end\n"
    spec = loads(text)
    entry = entries(faq(spec, games=50, engine="reference"))["Can the game go on for ever?"]
    assert replay(entry["replay"], spec=spec).loop == 2


def test_every_example_replays():
    assert_examples_replay(market())


def test_the_same_seed_gives_the_same_bytes():
    def written(**options):
        found = faq(load(MARKET), Configuration(players=2), games=150, **options)
        return as_text(found), json.dumps(as_json(found))

    assert written(seed=3) == written(seed=3, jobs=1) != written(seed=4)


@pytest.mark.slow
def test_both_engines_mine_the_same_entries():
    plain = faq(load(MARKET), Configuration(players=2), games=GAMES, engine="reference")
    native, reference = (
        [each for each in entries(found).values() if each["origin"] != "ambiguity"]
        for found in (market(), plain)
    )
    assert native == reference


def test_a_spec_without_cases_or_labels_is_mined():
    found = faq(load(ROOT / "examples" / "leduc_poker.rules"), games=300, engine="reference")
    told = entries(found)
    assert {each["origin"] for each in told.values()} == {"mined"} and len(told) >= 3
    assert told["What restrictions apply when I raise?"]["answer"] == (
        "A round has two raises at most."
    )


@pytest.mark.parametrize(
    ("hits", "text"),
    [
        (0, "none of 4,000 games"),
        (1, "about 1 game in 4,000"),
        (97, "about 1 game in 40"),
        (1300, "about 1 game in 3"),
        (2900, "about 7 games in 10"),
        (3990, "nearly every game"),
        (4000, "every game"),
    ],
)
def test_shares_in_words(hits, text):
    assert share_text(Words(market().game), hits, 4000) == text


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_shipped_games_faq_is_fit_to_publish(name):
    spec = load(name)
    found = faq(spec, Configuration(players=spec.player_counts()[0]), games=300)
    told = as_json(found)["entries"]
    assert len(told) >= 20 and sum(each["origin"] == "mined" for each in told) >= 5
    words = (set(re.findall(r"\w+", f"{e['question']} {e['answer']}".lower())) for e in told)
    for one, other in combinations(words, 2):
        assert len(one & other) < 0.85 * len(one | other)
    internal = r"\w\\?_\w|`|\bp[1-6]\b|[{}]|\\\[|\.rules"
    lines = (each for each in as_text(found).splitlines() if not each.startswith("- **Id**"))
    assert not [each for each in lines if re.search(internal, each)]
    assert_examples_replay(found)
    chinese = as_json(found, lang="zh-TW")["entries"]
    assert sum(not each["question"].isascii() for each in chinese) >= 20


@pytest.mark.parametrize(("reading", "share"), [("remainder", 1), ("all_discarded", 0)])
def test_a_case_without_an_answer_is_answered_by_running_it(reading, share):
    spec = load(ROOT / "examples" / "crow_toss.rules")
    found = faq(spec, Configuration(readings={"uneven_split": reading}), games=50)
    (entry,) = (e for e in entries(found).values() if e["origin"] == "case")
    assert f"each rival gets {share}." in entry["answer"]
    assert "each scarecrow works once" in entry["answer"]
