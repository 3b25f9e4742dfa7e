"""The questions about a game as a whole, which need no help from its author."""

from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from reports.catalogues.finding import translator
from reports.faqs.editions import Edition
from reports.faqs.standings import standing
from rulespec import Configuration, load, loads
from variants import faq

EXAMPLES = Path(__file__).parents[3] / "examples"
BLUFF = dedent("""
    players 2..4
    pieces Card(points: 0..9):
        8 hen(points=1)
        8 fox(points=3)
    zone deck: bag of Card, hidden, full
    zone aside: bag of Card, hidden
    zone hand[Player]: bag of Card, private
    zone laid: bag of Card, hidden
    zone discard: bag of Card, public
    var coins[Player]: 0..99 = 3
    var claim: Card = hen
    var turn: Player = p1
    var starter: Player = p1
    var resting[Player]: bool = false
    var round: 1..2 = 1

    phase setup:
        for p in Player:
            draw 3 if players < 4 else 2 from deck to hand[p]
        draw 2 from deck to aside
        goto offering

    phase offering by turn:
        action offer(kind: Card, secret cards: handful of hand[turn]):
            require size(cards) > 0 else "lay a card"
            require kind in hand[turn] else "you must hold what you name"
            move cards from hand[turn] to laid
            claim = kind
            goto judging
        action rest:
            resting[turn] = true
            onward

    phase judging by next(turn):
        action check:
            reveal laid
            coins[turn] += laid[claim]
            move all from laid to discard
            onward

    rule onward:
        if all(resting):
            goto clearing
        turn = first(p for p in Player after turn if not resting[p])
        goto offering

    phase clearing:
        if round == 2:
            end
        round += 1
        reset resting
        starter = next(starter)
        turn = starter
        goto offering

    ranking p by coins[p], lowest size(hand[p])
""")


def gathered(spec, tr=None, **flags):
    rules = Configuration.from_flags(**flags)
    return Edition(faq(spec, rules, games=12, engine="reference", evidence=False), tr).items


@cache
def asked(text=BLUFF):
    return gathered(loads(text))


def changed(*pairs):
    text = BLUFF
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return asked(text)


@cache
def example(name):
    return gathered(load(EXAMPLES / f"{name}.rules"))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (
            "setup",
            "Deal 3 cards (with 2 or 3 players) or 2 cards (with 4 players) to each player. Deal 2 "
            "cards into the aside pile, unseen. Set each player's coins to 3.",
        ),
        ("pass-rest", "No. Your turns are skipped until the next round."),
        ("new-round", "The player whose turn comes after that of last round's first player."),
        ("look-held", "No. Only the owner may look."),
        ("look-open", "Yes, anybody may look at any time."),
        ("look-unseen", "No, nobody may look."),
        (
            "look-laid",
            "No, not until it is shown. Everybody sees what is turned up when a player chooses to "
            "check.",
        ),
        (
            "lie-offer",
            "Yes. What you name need not match the laid pile. But you must hold what you name.",
        ),
        ("lie-number-offer", "No. Everybody sees how many there are, though not what they are."),
        ("ending", "The game ends after round 2."),
        ("winner", "The player with the most coins wins."),
        (
            "tie",
            "Of the tied players, the one with fewer cards in their hand wins. If that is level "
            "too, they share the win.",
        ),
    ],
)
def test_each_kind_is_answered_from_the_rules(name, answer):
    item = asked()[name]
    assert (item.answer, item.left_out, item.entry.origin) == (answer, None, "mined")


def test_our_own_words_are_all_in_chinese():
    spec = loads(BLUFF)
    items = gathered(spec, tr := translator(spec, "zh-TW"))
    assert items["tie"].question == "平手時由誰獲勝？"  # noqa: RUF001
    assert not [text for _, text in tr.missing if text not in BLUFF]


@pytest.mark.parametrize(
    ("lucky", "told"),
    [
        ("draw hand[p1][fox] from deck to aside", "to each player"),
        ("move aside[fox] of fox from aside to discard", "to each player"),
        ("if fox in hand[p1]: draw 1 from deck to aside", "to each player"),
    ],
)
def test_a_set_up_leaves_out_what_luck_can_change(lucky, told):
    line = "    draw 2 from deck to aside\n"
    answer = changed((line, f"{line}    {lucky}\n"))["setup"].answer
    assert told in answer and "aside" not in answer and "discard" not in answer


def test_a_claim_that_must_be_true_is_no_lie():
    forced = 'require cards[kind] == size(cards) else "lay what you name"'
    found = changed(('require kind in hand[turn] else "you must hold what you name"', forced))
    assert "lie-offer" not in found


def test_a_pass_that_another_move_undoes_is_not_for_the_round():
    assert "pass-rest" not in changed(("claim = kind\n", "claim = kind\n        reset resting\n"))
    undone = ("        reveal laid\n", "        reveal laid\n        reset resting\n")
    assert "pass-rest" not in changed(undone)


def test_an_ending_that_cannot_be_told_leaves_no_partial_list():
    other = "        reveal laid\n        if coins[turn] * laid[fox] > 40: end\n"
    assert "ending" not in changed(("        reveal laid\n", other))


REVEAL = "        reveal laid\n"
ASIDE = "    draw 2 from deck to aside\n"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("ending", "if round == 2:", "if size(discard) >= 2 * players or round == 2:"),
        ("ending", "if round == 2:", "if coins[turn] > 9 or round == 2:"),
        ("look-unseen", REVEAL, f"{REVEAL}        if players == 4: reveal aside\n"),
        ("look-unseen", REVEAL, f"{REVEAL}        reveal first(c for c in aside) to turn\n"),
        (
            "look-unseen",
            "aside: bag of Card, hidden",
            "aside: bag of Card, seen by p1 if resting[p2]",
        ),
        (
            "pass-rest",
            "action rest:\n",
            "action rest:\n        require players < 4 or round == 1\n",
        ),
        ("winner", "by coins[p],", "by coins[p] if players < 4 else size(hand[p]),"),
        ("tie", "by coins[p],", "by coins[p] > 4,"),
    ],
)
def test_what_does_not_always_hold_is_not_said(name, old, new):
    theft = (REVEAL, f"{REVEAL}        coins[next(turn)] += 1\n")
    assert name in changed(theft) and name not in changed(theft, (old, new))


def test_a_loss_that_only_some_numbers_of_players_have_is_not_told_of_all():
    assert "loss" in asked(BLUFF + "everybody loses if size(discard) == 0\n")
    assert "loss" not in asked(BLUFF + "everybody loses if players == 2 and size(discard) == 0\n")


def test_a_round_that_is_counted_and_never_played_is_not_the_last():
    test, count = "    if round == 2:\n        end\n", "    round += 1\n"
    assert "after round" not in changed((test + count, count + test))["ending"].answer


def test_an_ending_that_only_the_mover_can_claim_says_so():
    found = changed(
        (
            "    action rest:",
            "    action boast:\n        if coins[turn] > 8: end\n    action rest:",
        ),
        (REVEAL, f"{REVEAL}        coins[next(turn)] += 1\n"),
        ("round: 1..2", "round: 1..3"),
    )
    told = "After a player chooses to boast, the game ends if their coins have reached 9."
    assert told in found["ending"].answer


def test_a_set_up_leaves_out_what_a_first_choice_adds_to():
    answer = changed((ASIDE, f"{ASIDE}    ask p1 to borrow or decline: coins[p1] += 4\n"))[
        "setup"
    ].answer
    assert "to each player" in answer and "coins" not in answer


def test_visibility_stands_as_our_reading_unless_a_source_speaks_of_it():
    line = "zone discard: bag of Card, public\n"
    allowed, forbidden = (
        changed((line, f'{line}    source "{each} look through the discards."\n'))
        for each in ("Anybody may", "Nobody may")
    )
    assert standing(asked()["look-open"].entry) == "reading"
    assert standing(allowed["look-open"].entry) == "derived"
    assert "look-open" not in forbidden


def test_what_the_author_asks_is_not_asked_again():
    own = 'edge bluff "May I lie?":\n    when claim == fox\n    answer "Yes."\n'
    found = asked(BLUFF + own)
    assert "edge-bluff" in found and "lie-offer" not in found


def test_a_pile_that_the_author_rules_on_is_left_to_the_author():
    own = 'edge peek "May I look through what is used?":\n    when claim == fox\n    answer "No."\n'
    assert "look-open" not in asked(BLUFF + own)


def test_a_source_is_no_answer_under_other_rules():
    text = BLUFF.replace("players 2..4", "players 2\noption spare: 0..4 = 2")
    text = text.replace("draw 2 from deck to aside", "draw spare from deck to aside")
    spec = loads(text.replace("phase setup:\n", 'phase setup:\n    source "Set two aside."\n'))
    assert gathered(spec)["setup"].answer == "Set two aside."
    assert "Deal 4 cards into" in gathered(spec, options=["spare=4"])["setup"].answer


def test_only_a_variant_with_a_source_is_offered():
    found = asked(
        BLUFF + 'variant mine "More foxes":\n    set fox.copies = 9\n'
        'variant theirs "More hens":\n    source "Add a hen." by designer\n    set hen.copies = 9\n'
    )
    assert "variant-mine" not in found and "designer" in found["variant-theirs"].answer
    assert standing(found["variant-theirs"].entry) == "designer"


def test_each_seat_that_can_win_outright_is_told_how():
    found = asked(
        dedent("""
            players 2
            var steps: 0..3 = 0
            var traps: 0..2 = 0
            phase hunting by p1:
                action run:
                    steps += 1
                    if steps == 3: end won by p1
                action stumble:
                    traps += 1
                    if traps == 2: end won by p2
            labels:
                value p1 "the hare"
                value p2 "the hound"
        """)
    )["ending"]
    assert found.question == "How does each side win?"
    assert "The hare wins if the steps have reached 3." in found.answer
    assert "The hound wins if the traps have reached 2." in found.answer


@pytest.mark.parametrize(
    ("game", "name", "words"),
    [
        ("love_letter", "setup", "3 cards (only with 2 players) face up"),
        ("love_letter", "compulsory-cards", "you must make one"),
        ("love_letter", "look-held", "Priest, Baron or King"),
        ("love_letter", "truth", "tell the truth"),
        ("love_letter", "ending", "the deck is empty, or if all players but one are out"),
        ("love_letter", "winner", "not out, the one with the highest total value in their hand"),
        ("love_letter", "tie", "the higher total value in their discards"),
        ("liars_dice", "lie-bid", "need not match your die"),
        ("pig", "ending", "a player's score has reached 100"),
    ],
)
def test_the_examples(game, name, words):
    assert words in example(game)[name].answer


def test_the_truth_is_owed_only_where_a_rule_asks_for_it():
    question = example("love_letter")["truth"].question
    assert question == "May I lie about my hand when Guard or Baron is used?"


def test_ties_are_one_entry_and_no_key_is_numbered():
    found = example("love_letter")
    assert [name for name in found if name.startswith("tie")] == ["tie"]
    assert not any("tie-break" in each.question + each.answer for each in found.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "name", "words"),
    [
        ("hanabi", "look-own-hand", "Only the other players"),
        ("hanabi", "loss", "If the fuses have reached 3"),
        ("hidden_roles", "setup", "3 spy cards and 4 rebel cards (with 7 players)"),
        ("hidden_roles", "winner", "the rejections have reached 5. Otherwise the side “rebels”"),
        ("sushi_go", "ending", "after round 3"),
    ],
)
def test_the_larger_examples(game, name, words):
    assert words in example(game)[name].answer


def test_pieces_that_are_picked_out_are_not_said_to_be_dealt():
    answer = changed((ASIDE, f"{ASIDE}    add fox to aside\n"))["setup"].answer
    assert "to each player" in answer and "aside" not in answer


def test_a_set_up_that_cannot_tell_the_hands_is_not_told():
    assert "setup" not in changed((ASIDE, f"{ASIDE}    for p in Player: add fox to hand[p]\n"))


def test_a_ranking_that_never_decides_is_no_way_to_win():
    found = changed(("        end\n", "        end won by starter\n"))
    assert "winner" not in found and "tie" not in found


def test_a_ranking_that_a_win_can_forestall_says_so():
    found = changed((REVEAL, f"{REVEAL}        if laid[fox] == 3: end won by turn\n"))
    assert all("already won outright" in found[each].answer for each in ("winner", "tie"))


def test_a_label_makes_no_measure_of_a_key_that_is_true_or_false():
    ranking = "ranking p by coins[p], lowest size(hand[p])"
    assert "winner" not in changed(
        (ranking, 'ranking p by p != turn\nlabels:\n    key 1 "not losing"')
    )


def test_who_wins_is_not_asked_where_the_ending_has_said_it():
    ranking = ("by coins[p], lowest size(hand[p])", "by not resting[p]")
    said = (
        REVEAL,
        f'{REVEAL}        if laid[fox] == 3:\n            source "Some win."\n            end\n',
    )
    endless = ("    if round == 2:\n        end\n    round += 1\n", "")
    assert "winner" in changed(ranking, said)
    assert "winner" not in changed(ranking, said, endless)


def test_a_lie_that_is_limited_at_some_numbers_of_players_is_not_allowed_at_all():
    assert "lie-offer" not in changed(("require kind in", "require players == 2 or kind in"))


@pytest.mark.parametrize(
    "other",
    [
        ("action check:", "action tip:"),
        (
            REVEAL,
            f"{REVEAL}        if players == 4:\n            ask turn to tip: coins[turn] += 1\n",
        ),
    ],
)
def test_a_choice_is_optional_only_if_it_is_so_wherever_it_comes(other):
    optional = (REVEAL, f"{REVEAL}        ask turn to tip or decline: coins[turn] += 1\n")
    assert "decline" in changed(optional) and "decline" not in changed(optional, other)


@pytest.mark.parametrize(
    ("phase", "words"),
    [("new_sale", "only before each new sale."), ("sale_end", "only at the end of each sale.")],
)
def test_a_step_is_told_by_what_its_name_means(phase, words):
    found = changed(
        ("clearing", phase), ("if round == 2:", "if size(discard) == 0:"), ("    round += 1\n", "")
    )
    assert words in found["ending"].answer


def test_pieces_and_moves_with_no_labels_have_plain_names():
    found = asked(
        dedent("""
            players 2
            enum Rank: two, three
            enum Suit: clubs, hearts
            pieces Card(rank: Rank, suit: Suit):
                1 of each
            pieces Disc: 2 rose, 2 skull
            zone deck: bag of Card, hidden, full
            zone pile: bag of Card, public
            zone box: bag of Disc, hidden, full
            zone hand[Player]: bag of Disc, private
            phase setup:
                move two_clubs from deck to pile
                for p in Player: move rose from box to hand[p]
                goto playing
            phase playing by p1:
                action finish:
                    ask p1 to play_drawn(card in pile) or decline: move card from pile to deck
                    end
        """)
    )
    assert "the two of clubs in" in found["setup"].answer and "1 rose disc" in found["setup"].answer
    assert "play the drawn card" in found["decline"].question
