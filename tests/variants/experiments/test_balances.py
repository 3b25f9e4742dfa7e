import csv
import io

import numpy as np
import pytest

import variants
from engines.agents.strategies import forbidden_moves
from engines.agents.uniform import RandomAgent
from engines.play.batches import Habit, Setup
from engines.reference import Reference
from engines.simulation.simulator import Simulator
from reports import as_json, as_text
from reports.commands.balance import balance_chart, balance_csv
from reports.html.worths import worth_chart
from reports.stories.words import Words
from rulespec import InputError, loads
from tests.support import planted_items
from tests.support.studies import covers, flags, interrupting
from variants.experiments.restrictions import Restrictions, strategy_name, subjects_of

SHOP = """
players 1..2
option crown_points: 0..9 = 9
pieces Card(points: 0..9):
    9 crown(points=crown_points), 9 ruby(points=2), 9 beryl(points=2), 9 mud(points=0)
pieces Marker: 1 flag
zone deck: bag of Card, hidden, full
zone shop: bag of Card, public
zone own[Player]: bag of Card, public
var turn: Player = p1
var left: 0..6 = 3 * players
phase dealing:
    move all from shop to deck
    draw 3 from deck to shop
    goto opening
phase opening by turn:
    action enter: goto buying
phase buying by turn:
    action buy(card in shop):
        move card from shop to own[turn]
        finish
    action dawdle: finish
rule finish:
    left -= 1
    if left == 0: end
    turn = next(turn)
    goto dealing
ranking p by sum(c.points * own[p][c] for c in Card)
strategy eager: prefer buy
"""

PLACES = """
players 2
pieces Card: 6 ace, 6 two
type Lane = 1..2
zone deck: bag of Card, hidden, full
zone market: row of 2 Card, public
zone blind: row of 2 Card, hidden
zone lane[Lane]: bag of Card, public
zone hand[Player]: bag of Card, private
var perch[Lane]: Card = ace
var turn: Player = p1
phase deal:
    move ace from deck to market
    move two from deck to market
    move ace from deck to blind
    move ace from deck to blind
    turn blind[2] face up
    move ace from deck to lane[2]
    move two from deck to lane[1]
    move ace from deck to hand[p1]
    move ace from deck to hand[p2]
    perch[1] = two
    goto choosing
rule collect(r: Lane): move all from lane[r] to hand[turn]
phase choosing by turn:
    action slot(n: 1..2):
        move market[n] to hand[turn]
        end
    action grope(n: 1..2):
        move blind[n] to hand[turn]
        end
    action sweep(r: Lane):
        collect(3 - r)
        end
    action fill(r: Lane):
        move all from hand[turn] to lane[r]
        end
    action copy(r: Lane):
        move perch[r] from deck to hand[turn]
        end
    action shed(cards: handful of hand[turn]):
        move cards from hand[turn] to deck
        end
    action dump(p: Player):
        move all from hand[p] to deck
        end
ranking p by size(hand[p])
"""


def weighed(players=2, options=(), text=SHOP, **more):
    more = {"games": 1600, "agents": "random", "jobs": 1} | more
    return variants.balance(loads(text), flags(players=players, options=options), **more)


def restricted(text):
    game = loads(text).game(flags(players=2))
    return Restrictions(game, subjects_of(game), ["eager"])


def forbidden(text, name):
    made = restricted(text)
    engine = Reference(made.game)
    state = engine.step(engine.start().after, None, None).after
    strategy = made.game.strategies[[each.name for each in made.named].index(name)]
    moves = forbidden_moves(engine, strategy, state, engine.moves(state))
    return [(engine.phase(state).actions[each.action].name, *each.arguments) for each in moves]


def test_a_move_names_a_piece_by_a_handful_or_by_a_slot_or_place_in_sight():
    by_ace = [("slot", 1), ("grope", 2), ("sweep", 1), ("copy", 2), ("shed", 1, 0)]
    assert forbidden(PLACES, "ace") == by_ace
    assert forbidden(PLACES, "two") == [("slot", 2), ("sweep", 2), ("copy", 1)]
    assert forbidden(PLACES, "fill") == [("fill", 1), ("fill", 2)]


def test_a_place_counts_where_all_choose_at_once():
    opening = PLACES.partition("rule collect")[0]
    text = f"""{opening}phase choosing by all p:
    action sweep(r: Lane): move all from lane[r] to hand[p]
    then: end
ranking p by size(hand[p])
"""
    assert forbidden(text, "ace") == [("sweep", 2)]


@pytest.mark.parametrize("text", [SHOP, PLACES], ids=["shop", "places"])
def test_both_engines_restrict_and_count_alike(text):
    made = restricted(text)
    bound = RandomAgent(strategy_name(made.named[-1], None))
    setup = Setup(agents=(RandomAgent(), bound), habits=len(made.named))
    found = []
    for engine in ("native", "reference"):
        simulator = Simulator(made.game, setup, engine=engine, jobs=1, games=1)
        batches = list(simulator.batches(range(30)))
        assert simulator.engine == engine
        found.append([np.concatenate([getattr(b, n) for b in batches]) for n in ("habits", "wins")])
    assert found[0][0][..., Habit.TAKEN].any()
    assert all(np.allclose(*pair) for pair in zip(*found, strict=True))


def test_the_loss_of_score_and_the_rates_are_those_that_can_be_worked_out():
    text = SHOP.replace("draw 3 from deck to shop", "for c in Card: move c from deck to shop")
    result = weighed(1, text=text, games=8000)
    # Three picks among 9, 2, 2, 0 and nothing; then among those that are left.
    assert result.by_score and covers(result.item("crown").score, 3 * (13 / 5 - 4 / 4))
    assert covers(result.item("dawdle").score, 3 * (13 / 5 - 13 / 4))
    assert covers(result.item("buy").taken, 4 / 5) and result.item("buy").offered == 3
    assert result.item("ruby").at_random == pytest.approx(1 / 5)
    assert "In score" in as_text(result) and as_json(result)["ranked_by"] == "score"


def test_what_is_never_a_choice_has_no_worth_to_measure():
    result = weighed()
    verdicts = {each.name: each.verdict for each in result.items}
    assert (verdicts["enter"], verdicts["flag"]) == ("forced", "not_offered")
    assert (verdicts["crown"], verdicts["dawdle"]) == ("dominates", "harmful")
    assert "never another choice: enter." in as_text(result)
    assert "No move names flag." in as_text(result)
    worths = [each["worth"]["value"] for each in as_json(result)["items"]]
    assert worths == sorted(worths, reverse=True)
    assert len(list(csv.reader(io.StringIO(balance_csv(result).csv())))) == 1 + len(worths)
    assert b">crown (dominates)<" in balance_chart(result).image("svg")
    rows = worth_chart(Words(result.game), result).rows
    assert [each.worth.value for each in rows if each.name == "Dawdle"] == [0]


def test_players_who_get_nowhere_condemn_nothing():
    text = SHOP.replace("ranking p by sum", "ranking p by (left if size(own[p]) > 3 else 0) * sum")
    result = weighed(1, text=text)
    assert result.by_score and {each.verdict for each in result.measured} == {"unclear"}


def test_a_change_shifts_what_it_touches():
    result = weighed(options=["crown_points=0"], against=flags(players=2), only=["crown", "enter"])
    ((subject, shift),) = result.shifts.items()
    assert subject.name == "crown" and shift.is_real and shift.worth.high < 0
    assert "The change lowers the worth of crown" in as_text(result)
    same = weighed(against=flags(players=2), only=["Card"])
    assert len(same.shifts) == 4 and not any(each.is_real for each in same.shifts.values())


def test_an_agent_keeps_to_its_own_strategy_among_what_is_left():
    result = weighed(agents="eager", only=["dawdle", "buy"], games=400)
    assert result.item("dawdle").worth.value == 0 and result.item("dawdle").taken.value == 0
    assert result.item("buy").verdict == "essential"


def test_a_fault_that_play_meets_is_shown():
    result = weighed(text=SHOP.replace("dawdle: finish", "dawdle: left -= 4"), only=["mud"])
    assert result.exit_code == 1 and "violates faults" in as_text(result)


def test_an_unknown_item_is_refused():
    with pytest.raises(InputError, match="crown"):
        weighed(only=["crowns"])


def test_an_interrupt_keeps_the_items_so_far():
    with pytest.raises(variants.Interrupted) as stopped:
        weighed(progress=interrupting(2))
    assert stopped.value.result.partial and 0 < len(stopped.value.result.items) < 8


def are_level(result, names):
    one, other = map(result.item, names)
    is_named = {one.verdict, other.verdict} & {"dominates"}
    return one.wins.less(other.wins).p_value > 0.01 and not is_named


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["best", "trained:0.1"])
def test_players_who_try_find_what_was_planted(agent):
    result = weighed(agents=agent, games=3200)
    assert result.item("crown").verdict == "dominates"
    # Best play dawdles where that can no longer matter.
    assert result.item("dawdle").verdict == ("needless" if agent == "best" else "never_worth")
    assert are_level(result, ["ruby", "beryl"])
    assert result.item("crown").adjusted == (agent != "best")


@pytest.mark.slow
@pytest.mark.parametrize("name", planted_items.TWINS)
def test_what_is_planted_in_an_example_is_found(name):
    twins, strong, useless = planted_items.TWINS[name], planted_items.STRONG, planted_items.USELESS
    text, only = planted_items.planted(name), [strong, useless, *twins]
    result = weighed(text=text, agents="trained:0.3", only=only, games=2400)
    assert result.item(strong).verdict == "dominates"
    assert result.item(useless).verdict == "never_worth"
    assert are_level(result, twins)
