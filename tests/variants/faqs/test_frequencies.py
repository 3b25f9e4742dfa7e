"""Whose games a FAQ counts."""

from textwrap import dedent

import pytest

from reports import as_json, as_text
from rulespec import InputError, loads
from variants import faq
from variants.faqs.frequencies import Survey
from variants.runs.plans import Plan

TRAP = dedent("""
    players 2
    var coins[Player]: 0..9 = 1
    var turn: Player = p1
    ambiguity price "What does the trap cost?":
        reading everything "All your coins"
        reading nothing "Nothing"
    phase choosing by turn:
        action earn:
            coins[turn] += 1
            onward
        action blunder:
            mark trapped
            if price == everything: coins[turn] = 0
            onward
    rule onward:
        if turn == p2: end
        turn = p2
    ranking p by coins[p]
    edge trapped "What if I fall into the trap?":
        answer "You lose your coins."
""")


def by_id(found):
    return {each["id"]: each for each in as_json(found)["entries"]}


@pytest.mark.slow
def test_trained_players_are_counted_beside_random_ones():
    found = faq(loads(TRAP), effort=0.2, jobs=1)
    for name in ("edge-trapped", "ambiguity-price"):
        entry = by_id(found)[name]
        assert entry["agents"] == ["random", "random"]
        assert entry["frequency"]["value"] == pytest.approx(0.75, abs=0.05)
        assert entry["trained"]["agent"] == "trained:0.2"
        assert entry["trained"]["frequency"]["value"] < 0.3
    assert "with 2 players trained to win (about" in as_text(found)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "is_trained"),
    [({}, True), ({"games": 50}, False), ({"agents": "random"}, False), ({"effort": 0}, False)],
)
def test_players_are_trained_unless_others_are_chosen(options, is_trained):
    entry = by_id(faq(loads(TRAP), jobs=1, **options))["edge-trapped"]
    assert bool(entry["trained"]) == is_trained


def test_without_evidence_the_questions_and_answers_are_the_same():
    full, bare = (
        by_id(faq(loads(TRAP), games=20, engine="reference", evidence=each))
        for each in (True, False)
    )
    assert {n: e["answer"] for n, e in full.items()} == {n: e["answer"] for n, e in bare.items()}
    assert full["ambiguity-price"]["frequency"] and not bare["ambiguity-price"]["frequency"]


def test_an_effort_out_of_range_is_refused():
    with pytest.raises(InputError, match="--effort"):
        faq(loads(TRAP), effort=-1)


def test_a_strategy_that_nobody_asked_for_reports_no_lapse():
    spec = loads(
        TRAP + 'edge rich "What if I have nine?":\n    when coins[p1] == 9\n'
        'strategy frozen "Never move":\n    earn only if false\n    blunder only if false\n'
    )
    few = {"games": 10, "engine": "reference", "evidence": False}
    assert not faq(spec, **few).lapses
    assert [each.name for each in faq(spec, agents="random+frozen", **few).lapses] == ["frozen"]


@pytest.mark.parametrize(("cards", "retold"), [(3, 4), (13, 1)])
def test_only_one_game_is_retold_where_a_move_has_thousands_of_handfuls(cards, retold):
    spec = loads(
        dedent(f"""
            players 1
            pieces Card(rank: 1..{cards}):
                1 of each
            zone deck: bag of Card, hidden, full
            zone hand[Player]: bag of Card, private
            phase deal:
                draw {cards} from deck to hand[p1]
                goto giving
            phase giving by p1:
                action give(some: handful of hand[p1] if size(some) == 1): end
        """)
    )
    plan = Plan(games=4, engine="reference", jobs=1)
    assert len(Survey(spec.game(), plan, 4).sample) == retold
