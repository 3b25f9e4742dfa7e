"""Questions about cards and effects: their words, their silences, and their truth in play."""

import random
from functools import cache
from pathlib import Path

import pytest

from engines.play.loop import random_play
from engines.reference import Reference
from engines.steps import action_of, argument_values
from reports.catalogues.finding import translator
from reports.faqs.editions import Edition
from reports.faqs.raised.registry import WORDINGS
from reports.faqs.standings import standing
from reports.stories.words import Words
from rulespec import Configuration, load, loads
from tests.support.generated_specs import generated_spec
from variants import faq
from variants.faqs.effects.prose import Sources
from variants.faqs.raised.cards.restrictions import Excluded, HowMany
from variants.faqs.raised.cards.targets import Oneself
from variants.faqs.raised.effects import leads

EXAMPLES = Path(__file__).parents[3] / "examples"

DUEL = """
players 2..3
pieces Card: 6 sword, 6 shield
zone deck: bag of Card, hidden, full
zone spare: bag of Card, hidden
zone hand[Player]: bag of Card, private
var turn: Player = p1
var turns: 0..9 = 0
var coins[Player]: 0..50 = 2
define wealth(p: Player) = coins[p] + size(hand[p])
ranking p by coins[p]
rule finish:
    turns += 1
    turn = next(turn)
    if turns == 9: end
phase acting by turn:
    action rest: finish
"""
FIGHT = "    action fight(rival in Player if rival != turn):\n"
DRAW = "draw 1 from deck to hand[turn]"


def raised(spec, game=None):
    game = game or spec.game()
    found = [each.subject for each in leads(game, Sources(spec, game))]
    return {
        "-".join((each.kind, *each.names)): WORDINGS[type(each)](Words(game), None, each)
        for each in found
    }


@cache
def of_example(name):
    return raised(load(EXAMPLES / f"{name}.rules"))


def items(text, **flags):
    found = faq(
        loads(text), Configuration.from_flags(**flags), games=20, engine="reference", jobs=1
    )
    return Edition(found).items


@pytest.mark.parametrize(
    ("example", "name", "question", "answer"),
    [
        (
            "love_letter",
            "block-handmaid",
            "Handmaid protect",
            "Guard, Priest, Baron, Prince or King",
        ),
        ("love_letter", "meeting-prince-princess", "who holds Princess", "That player is out."),
        ("love_letter", "oneself-guard", "play Guard, Priest, Baron or King?", "No,"),
        ("deck_builder", "defence-moat-militia", "Moat help me against Militia", "show Moat"),
        ("deck_builder", "how_many-chapel", "play Chapel", "Up to 4, or none at all."),
        ("deck_builder", "empty-deck", "the deck runs out", "draw only what there is"),
        ("sushi_go", "order-wasabi", "after Egg, Salmon or Squid", "Wasabi must come first"),
        ("sushi_go", "worth-dumpling", "Dumpling scored", "5 score 15. Any more add nothing."),
        ("sushi_go", "shared_points-maki", "tie on maki", "split equally"),
        ("hanabi", "clamp-clues-most", "go above 8", "No."),
        ("hanabi", "empty-deck", "the deck runs out", "everybody has one more turn"),
        ("hanabi", "limit-throw", "always throw", "if no clue token has been spent"),
    ],
)
def test_the_examples_raise_what_players_ask(example, name, question, answer):
    asked, answered = of_example(example)[name]
    assert question in asked and answer in answered


def test_a_kind_that_is_played_in_another_way_is_not_said_to_be_barred():
    assert not any("Wild" in asked for asked, _ in of_example("routes").values())


@pytest.mark.parametrize(
    ("body", "answer"),
    [
        ("if wealth(turn) > wealth(rival): coins[turn] += 1", "as if yours were the lower"),
        ("if wealth(turn) >= wealth(rival): coins[turn] += 1", "as if yours were the higher"),
        (
            "if wealth(turn) > wealth(rival): coins[turn] += 1\n"
            "        elif wealth(turn) < wealth(rival): coins[rival] += 1",
            "no effect on either player",
        ),
        ("if wealth(turn) == wealth(rival): coins[turn] += 1", None),
    ],
)
def test_a_tie_is_told_by_what_then_runs(body, answer):
    found = raised(loads(f"{DUEL}{FIGHT}        {body}\n        finish\n"))
    assert answer in found["standoff-fight"][1] if answer else "standoff-fight" not in found


@pytest.mark.parametrize(
    ("body", "answer"),
    [
        ("draw up to 2 from deck to hand[turn]", "Draw only what is left"),
        (f"{DRAW}, reshuffling spare", "shuffle the spare to replace it, and draw from that."),
        (f"if size(deck) > 0: {DRAW}\n        else: draw 1 from spare to hand[turn]", "instead"),
        (f"if size(deck) > 0: {DRAW}\n        else: coins[turn] += 1", None),
        (f"if size(deck) > 0 and turns < 5: {DRAW}\n        else: coins[turn] += 1", None),
        (f"if size(deck) == 0: end\n        {DRAW}", None),
        (f"if size(deck) == 0: move 1 of sword from spare to deck\n        {DRAW}", None),
        (DRAW, None),
        ("draw up to 2 from deck to hand[turn]\n        if size(deck) == 0: end", None),
    ],
)
def test_an_empty_source_is_told_only_if_the_words_cover_all_that_happens(body, answer):
    found = raised(loads(f"{DUEL}    action take:\n        {body}\n        finish\n"))
    assert answer in found["empty-deck"][1] if answer else "empty-deck" not in found


@pytest.mark.parametrize(
    ("test", "reason", "answer"),
    [
        ("coins[turn] > 0", "you have no coins", "You may not do so if you have no coins."),
        ("coins[turn] > 0", "a visit costs a coin", "A visit costs a coin."),
        ("coins[turn] > 0", "that is too dear", None),
        ("coins[turn] > 0", "you must rest", None),
        ("coins[turn] > 0 or turns == 0", "you have no coins", None),
        ("coins[turn] > 0", "you have no coins, so rest", None),
        ("coins[turn] > 0 or turns == 0 or size(deck) == 0", "a visit costs a coin", None),
        ("size(deck) == 0", "you must draw", "Until the deck is empty, you must draw."),
    ],
)
def test_a_reason_is_quoted_only_if_it_stands_alone(test, reason, answer):
    action = f'    action visit:\n        require {test} else "{reason}"\n        finish\n'
    found = raised(loads(DUEL + action))
    assert answer in found["limit-visit"][1] if answer else "limit-visit" not in found


@pytest.mark.parametrize(("other", "is_asked"), [(9, True), (5, False)])
def test_a_ceiling_is_told_only_if_every_rule_keeps_to_it(other, is_asked):
    waits = (
        f"    action wait_{n}: turns = min({top}, turns + 1)\n" for n, top in enumerate((9, other))
    )
    assert ("clamp-turns-most" in raised(loads(DUEL + "".join(waits)))) == is_asked


@pytest.mark.parametrize(("tax", "is_asked"), [("= coins[turn] // 2", True), ("-= 1", False)])
def test_two_rules_are_ordered_only_if_their_order_matters(tax, is_asked):
    text = (
        f"{DUEL}    action trade:\n        if turns > 2: bonus\n        if size(deck) > 2: tax\n"
        f"        finish\nrule bonus: coins[turn] += 2\nrule tax: coins[turn] {tax}\n"
        'labels:\n    rule bonus "the bonus"\n    rule tax "the tax"\n'
    )
    answers = [answer for _, answer in raised(loads(text)).values()]
    assert answers == ["When both apply, settle the bonus before the tax."] * is_asked


def test_what_depends_on_the_number_of_players_is_asked_only_for_one_number():
    text = DUEL + "    action rob(rival in Player if rival != turn or players == 3): finish\n"
    assert "oneself-rob" not in items(text) and "oneself-rob" in items(text, players=2)


def test_what_another_reading_changes_is_our_reading():
    text = (
        f"{DUEL}{FIGHT}        finish\n"
        "    action take:\n        if refill == yes: draw up to 1 from deck to hand[turn]\n"
        "        else: draw up to 1 from deck to hand[turn], reshuffling spare\n        finish\n"
        'ambiguity refill "Is the deck final?":\n    reading yes "Yes"\n    reading no "No"\n'
    )
    found = items(text, players=2)
    assert standing(found["empty-deck"].entry) == "reading"
    assert standing(found["oneself-fight"].entry) == "derived"


def test_only_a_case_with_an_answer_stands_in_for_a_raised_question():
    case = 'case mirror "Me?":\n{}    given: goto acting\n    refuse fight(p1)\n'
    text = f"{DUEL}{FIGHT}        finish\n"
    assert "oneself-fight" in items(text + case.format(""), players=2)
    assert "oneself-fight" not in items(text + case.format('    answer "No."\n'), players=2)


def test_an_edge_about_a_zone_stands_in_for_its_running_out():
    text = f"{DUEL}    action take:\n        draw up to 1 from deck to hand[turn]\n        finish\n"
    edge = 'edge dry "No cards?":\n    when size(deck) == 0\n    answer "Too bad."\n'
    assert "empty-deck" in items(text, players=2)
    assert "empty-deck" not in items(text + edge, players=2)


def test_a_source_is_not_quoted_under_rules_that_may_contradict_it():
    text = (
        f"{DUEL}    action score:\n        coins[turn] += bonus * hand[turn][sword]\n"
        '        source "Each sword pays a coin."\n        finish\noption bonus: 1..2 = 1\n'
    )
    spec = loads(text)
    assert raised(spec)["card-sword"][1] == "Each sword pays a coin."
    assert not raised(spec, spec.game(Configuration.from_flags(options=("bonus=2",))))


def test_an_outdated_case_is_answered_by_the_value_that_it_tests():
    text = (
        f"{DUEL}    action work:\n        coins[turn] += wage\n        finish\n"
        'option wage: 1..4 = 1\ncase pay "I work. What am I worth?":\n    answer "Three."\n'
        "    given: goto acting\n    play work\n    expect wealth(p1) == 3 and turns == 1\n"
    )
    changed = {"players": 2, "options": ("wage=4",)}
    assert items(text, **changed)["case-pay"].answer == "Your wealth comes to 6."
    assert items(text.replace("What am I worth", "Am I rich"), **changed)["case-pay"].left_out
    spec = loads(text)
    found = faq(spec, Configuration.from_flags(**changed), games=5, engine="reference", jobs=1)
    assert "6" in Edition(found, translator(spec, "zh-TW")).items["case-pay"].answer


def test_a_situation_is_answered_by_its_own_branch_and_not_by_who_wins():
    text = (
        f"{DUEL}    action take:\n        if turns == 8:\n"
        f'            situation "I take on the last turn"\n            {DRAW}\n        finish\n'
    )
    (item,) = (each for name, each in items(text, players=2).items() if "last-turn" in name)
    assert item.answer == item.found.answer == "The draw is made from the deck."


def test_a_deck_with_ends_falls_short_like_any_other():
    spec = load(EXAMPLES / "love_letter.rules")
    found = raised(spec, spec.game(Configuration(variants=("chancellor",))))
    assert found["empty-deck-chancellor"][1].startswith("Draw only what is left.")
    assert "shuffle the burnt pile" in found["empty-deck-prince"][1]


def test_a_question_that_names_a_define_is_printed_only_in_english():
    text = (
        f"{DUEL}    action audit:\n        if wealth(turn) == quota:\n"
        '            source "Only more is taxed."\n            coins[turn] = 2\n        finish\n'
        "define quota = turns + 2\n"
    )
    spec = loads(text)
    found = faq(spec, Configuration(players=2), games=5, engine="reference", jobs=1)
    editions = Edition(found), Edition(found, translator(spec, "zh-TW"))
    left_out = [each.items["situation-equal-wealth-quota"].left_out for each in editions]
    assert left_out == [None, "unprintable"]


def test_an_action_that_ends_the_game_is_told_with_its_cost_and_an_example():
    text = f"{DUEL}    action concede:\n        coins[turn] = 0\n        end\n"
    item = items(text, players=2)["quit-concede"]
    assert item.answer == "Set your coins to 0. The game then ends at once."
    assert (
        action_of(item.entry.game, (last := item.entry.steps[-1]).before, last.move).name
        == "concede"
    )
    assert "quit-concede" not in raised(loads(text.replace("coins[turn] = 0", DRAW)))


def legal_moves(game, rng, plays):
    engine = Reference(game, audit=False)
    for _ in range(plays):
        for step in random_play(engine, rng.randrange, max_moves=30):
            for move in engine.moves(step.before) if step.move else ():
                yield step.actor, action_of(game, step.before, move), move


def assert_no_legal_move_contradicts(spec, game, rng, plays):
    """Gives how many claims were tried on some move."""
    subjects, tried = [each.subject for each in leads(game, Sources(spec, game))], set()
    for each in subjects:
        assert all(WORDINGS[type(each)](Words(game), None, each))
    for actor, action, move in legal_moves(game, rng, plays):
        if sum(each.name == action.name for each in game.actions) > 1:
            continue
        for parameter, values in argument_values(action, move):
            for each in subjects:
                match each:
                    case Oneself(is_allowed=False) if parameter.type.family == game.seats:
                        is_met = any(n.action == action.name and not n.card for n in each.deeds)
                        assert not is_met or values != (actor,)
                    case Excluded() if each.names == (action.name, parameter.name):
                        is_met = True
                        assert values[0] not in [n.kind for n in each.cards]
                    case HowMany() if parameter.handful and each.names == (action.name,):
                        is_met = True
                        assert each.fewest <= sum(values) <= (each.most or sum(values))
                    case _:
                        is_met = False
                tried |= {each} if is_met else set()
    return len(tried)


@pytest.mark.slow
def test_what_is_read_from_generated_specs_holds_in_play():
    tried = 0
    for seed in range(100):
        spec = generated_spec(rng := random.Random(seed))
        tried += assert_no_legal_move_contradicts(spec, spec.game(), rng, plays=2)
    assert tried >= 3


def test_taking_from_a_hand_raises_no_question_of_its_running_out():
    theft = f"{DUEL}{FIGHT}        draw up to 1 from hand[rival] to hand[turn]\n"
    assert "empty-hand" not in raised(loads(theft))


@pytest.mark.parametrize(
    ("name", "parameters", "test"),
    [
        ("excluded-use-card", "card: Card", "card != sword"),
        ("how_many-use", "cards: handful of hand[turn]", "size(cards) == 2"),
        ("limit-use", "n: 1..3", 'n <= coins[turn] else "with few coins you must bid low"'),
        ("block-shield-hand", "n: 1..3", "shield not in hand[turn]"),
    ],
)
def test_a_restriction_of_one_phase_is_not_told_of_the_action(name, parameters, test):
    action = f"    action use({parameters}):\n"
    text = DUEL.replace("6 shield", "6 shield, 6 bow")
    text += f"{action}        require {test}\n        goto again\nphase again by turn:\n"
    assert name in raised(loads(f"{text}    action stop: goto acting\n"))
    assert name not in raised(loads(f"{text}{action}        goto acting\n"))


def test_a_kind_that_one_of_two_choices_allows_is_not_said_to_be_barred():
    text = DUEL.replace("6 shield", "6 shield, 6 bow")
    text += "    action trade(give: Card, take: Card if take != sword): finish\n"
    assert not [each for each in raised(loads(text)) if each.startswith("excluded")]
