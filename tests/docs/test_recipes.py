"""Each recipe of the language's page is put in a small game, which must play as the page says."""

import random
import re
from textwrap import dedent

import pytest

from engines.reference import Reference
from tests.support.manual import ROOT
from tests.support.snippets import case_failures, game_of

PAGE = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
SECTION = PAGE.partition("\n## Recipes\n")[2].partition("\n## ")[0]
COMPONENTS, *BLOCKS = re.findall(r"(?s)```rules\n(.*?)```", SECTION)
RECIPES = dict(zip(re.findall(r"(?m)^\*\*(.*?)\.\*\*", SECTION), BLOCKS, strict=True))


def dealing(cards, *then):
    lines = [f"for p in Player: draw {cards} from deck to hand[p]", *then]
    return "phase deal:\n" + "".join(f"    {line}\n" for line in lines)


def using(rule, cards):
    return (
        dealing(cards, "goto main")
        + f"phase main by turn:\n    action use:\n        {rule}\n        end\n"
    )


def holding(*hands):
    """Lines of a `given`. A card is written as `7h`."""
    suits = {each[0]: each for each in ("clubs", "diamonds", "hearts", "spades")}
    for seat, hand in enumerate(hands, start=1):
        for card in hand.split():
            yield f"move rank{card[:-1]}_{suits[card[-1]]} from deck to hand[p{seat}]"


# The phases that come before the recipe, a case's `given`, and the rest of that case.
GAMES = {
    "Draw, and reshuffle if empty": (
        using("draw_two", 12),
        [
            "move all from deck to hand[p2]",
            "move rank2_clubs from hand[p2] to deck",
            "move [rank3_clubs, rank4_clubs] from hand[p2] to discards",
            "goto main",
        ],
        """
        play use
        expect rank2_clubs in hand[p1] and size(hand[p1]) == 2
        expect size(deck) == 1 and size(discards) == 0
        """,
    ),
    "Each rival discards down to three": (
        using("raid", 5),
        [*holding("2c 3c 4c 5c", "2d 3d 4d", "2h 3h 4h 5h 6h", "2s 3s 4s 5s"), "goto main"],
        """
        play use
        expect actor == p3
        refuse discard([rank2_hearts])
        play discard([rank2_hearts, rank6_hearts])
        play discard([rank5_spades])
        expect size(hand[p1]) == 4 and size(discards) == 3 and phase == over
        """,
    ),
    "You may": (
        using("market\n        market", 3),
        [*holding("2c 3d"), "goto main"],
        """
        play use
        refuse sell(rank2_clubs)
        play decline
        expect coins[p1] == 0
        play sell(rank3_diamonds)
        expect coins[p1] == 3 and phase == over
        """,
    ),
    "The first to respond": (
        using(
            "for s in (hearts, clubs, hearts):\n            if claim_stands(s): coins[p1] += 1", 3
        ),
        [*holding("2c"), "goto main"],
        """
        play use
        play decline
        expect actor == p3
        play challenge
        expect coins[p1] == 0 and actor == p2
        play challenge
        expect coins[p1] == 1
        play decline
        play decline
        play decline
        expect coins[p1] == 2 and phase == over
        """,
    ),
    "A forced move": (
        dealing(12, "goto acting"),
        ["coins[p2] = 10", "goto acting"],
        """
        play earn
        refuse earn
        play buy
        expect coins[p2] == 3 and turn == p3
        """,
    ),
    "A card's own effect": (
        dealing(3, "goto playing"),
        [*holding("10c", "11d"), "goto playing"],
        """
        play play(rank10_clubs)
        play play(rank11_diamonds)
        expect coins[p1] == 0 and coins[p2] == 2
        """,
    ),
    "Choose at once, and pass the hands on": (
        dealing(3, "goto drafting"),
        [*holding("2c 3c", "2d 3d", "2h 3h", "2s 3s"), "goto drafting"],
        """
        play pick(rank2_clubs)
        expect size(kept[p1]) == 0
        play pick(rank2_diamonds)
        play pick(rank2_hearts)
        play pick(rank2_spades)
        expect rank2_clubs in kept[p1] and rank3_clubs in hand[p2] and rank3_spades in hand[p1]
        """,
    ),
    "Pass exactly three cards, all at once": (
        dealing(4, "goto passing"),
        [*holding(*(f"2{suit} 3{suit} 4{suit} 5{suit}" for suit in "cdhs")), "goto passing"],
        'refuse give([rank2_clubs]) because "pass three cards"\n'
        + "".join(
            f"play give([rank2_{suit}, rank3_{suit}, rank4_{suit}])\n"
            for suit in ("clubs", "diamonds", "hearts", "spades")
        )
        + "expect rank2_spades in hand[p1] and rank5_clubs in hand[p1] and size(hand[p1]) == 4",
    ),
    "Turn order": (
        dealing(0, "for p in Player: roll coins[p] among 0..2", "goto income"),
        ["coins[p1] = 1", "coins[p3] = 2", "turn = p3", "goto income"],
        "".join(f"expect actor == p{n}\nplay collect(3)\n" for n in (4, 2, 1, 3))
        + "expect phase == over",
    ),
    "Trick-taking": (
        dealing(4, "goto tricks"),
        [*holding("5h 2c", "9h 2s", "14d 3c", "3s 4s"), "goto tricks"],
        """
        play play(rank5_hearts)
        refuse play(rank2_spades) because "you must follow suit"
        play play(rank9_hearts)
        play play(rank14_diamonds)
        play play(rank3_spades)
        expect turn == p4
        play play(rank4_spades)
        play play(rank2_clubs)
        play play(rank2_spades)
        play play(rank3_clubs)
        expect coins[p4] == 2 and phase == over
        """,
    ),
    "Teams": (
        using("roll coins[turn] among 0..2", 0),
        ["coins[p1] = 5", "coins[p2] = 3", "coins[p4] = 3", "end"],
        "expect wins(p2) and wins(p4) and not wins(p1) and not wins(p3)",
    ),
    "Majorities": (
        using("score_hearts", 5),
        [*holding("2h", "3h 4h", "5h", "2c"), "goto main"],
        """
        play use
        expect coins[p1] == 1 and coins[p2] == 6 and coins[p3] == 1 and coins[p4] == 0
        """,
    ),
    "A run or a set": (
        dealing(5, "goto melding"),
        [*holding("2c 3c 4c 4d 4h 4s"), "goto melding"],
        """
        refuse meld([rank2_clubs, rank3_clubs, rank4_diamonds]) because "that is no meld"
        refuse meld([rank2_clubs, rank3_clubs])
        play meld([rank2_clubs, rank3_clubs, rank4_clubs])
        play meld([rank4_diamonds, rank4_hearts, rank4_spades])
        expect size(hand[p1]) == 0
        """,
    ),
    "A poker hand": (
        dealing(5, "end"),
        [
            *holding("9c 9d 4c 4d 2c", "9h 9s 4h 4s 3c", "8c 8d 7c 7d 14c", "14d 14h 13c 12c 11c"),
            "end",
        ],
        "expect wins(p2) and count(wins(p) for p in Player) == 1",
    ),
    "Connect two sides": (
        dedent("""
        phase main by p1:
            action put(c in Cell if stone[c] == none):
                stone[c] = p1
                if has_joined(p1): end
        """),
        ["for c in (c1, c2, b4, b5): stone[c] = p1"],
        """
        play put(d3)
        expect phase == main
        play put(b3)
        expect phase == over
        """,
    ),
}


def spec_of(title):
    phases, given, lines = GAMES[title]
    case = ["given:", *(f"    {line}" for line in given), *dedent(lines).strip().splitlines()]
    return "\n    ".join([f'{COMPONENTS}{phases}{RECIPES[title]}case recipe "":', *case])


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_plays_as_it_says(title):
    text = spec_of(title)
    assert case_failures(text) == {}
    engine, rng = Reference(game_of(text)), random.Random(0)
    step = engine.start()
    while not engine.is_over(state := step.after):
        move = None if engine.is_automatic(state) else rng.choice(engine.moves(state))
        step = engine.step(state, move, lambda odds: odds.at(rng.randrange(odds.total)))
        assert not step.breaches
