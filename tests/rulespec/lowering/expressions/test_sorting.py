"""Sorting, runs and sets, held to plain Python."""

import random
from collections import Counter
from itertools import combinations, combinations_with_replacement, groupby, product

import pytest

from engines.reference import Reference
from engines.steps import Said
from rulespec.ir.storage import Zone
from tests.support.conformance import assert_engines_agree, random_setup
from tests.support.snippets import CARDS, Play, automatic, error_of, game_of, run, source, value

FRENCH = """
enum Suit: clubs, diamonds, hearts, spades
pieces Card(rank: 2..14, suit: Suit):
    1 of each
zone hand: bag of Card, public
"""
DECK = [*product(range(2, 15), range(4))]


def said_in(play):
    return [each.text for each in play.step.events if isinstance(each, Said)]


def narrator(statements, *declarations, players="2"):
    """Gives what the statements say, when named variables and zones start with given contents."""
    game = game_of(source(*declarations, automatic(statements), players=players))
    engine, storages = Reference(game), {each.name: each for each in game.storages}

    def said(**contents):
        cells = list(engine.start().after)
        for name, held in contents.items():
            storage = storages[name]
            if isinstance(storage, Zone):
                row = held if storage.capacity else []
                held = [len(held), *map(held.count, range(storage.kinds)), *row]
            cells[storage.base : storage.base + len(held)] = held
        play = Play(game)
        play.step = engine.step(tuple(cells), None, None)
        assert not play.step.fault, play.step.fault
        return " ".join(said_in(play)).split()

    return said


def words(*values):
    return [str(each).lower() for each in values]


def runs_of(values):
    steps = groupby(enumerate(sorted(set(values))), lambda pair: pair[1] - pair[0])
    return [[value for _, value in run] for _, run in steps]


def test_turn_order_by_bid_reads_its_keys_once():
    said = narrator(
        """
        for p in Player from turn if bid[p] > 0 by bid[p], lowest coins[p]:
            say "{ordinal(p)}"
            for q in Player if bid[q] > 0: bid[q] = 3 - bid[q]
            reset coins
        """,
        "var bid[Player]: 0..2 = 0\nvar coins[Player]: -1..0 = 0\nvar turn: Player = p1",
        players="3",
    )
    for bid, coins, turn in product(
        product(range(3), repeat=3), product((-1, 0), repeat=3), range(3)
    ):
        seats = [p % 3 for p in range(turn, turn + 3) if bid[p % 3]]
        order = sorted(seats, key=lambda p: (-bid[p], coins[p]))
        assert said(bid=bid, coins=coins, turn=[turn]) == words(*(p + 1 for p in order))


def test_the_test_guards_the_keys_and_is_made_again():
    loop = """
        for p in Player if size(hand[p]) > 0 by lowest the(hand[p]).points:
            say "{p}"
            move all from hand[next(p)] to deck
    """
    deal = "move ace from deck to hand[p1]\nmove ace from deck to hand[p3]\n"
    deal += "move two from deck to hand[p2]\n"
    play = run(deal + loop.replace("\n        ", "\n"), CARDS, players="4")
    assert said_in(play) == ["p2", "p1"] and not play.step.fault


@pytest.mark.parametrize("shape", ["bag of", "row of 5"])
@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ("", lambda kind, pivot: 0),
        ("by lowest c.n", lambda kind, pivot: [3, 1, 3, 2][kind]),
        ("by highest c.n, c", lambda kind, pivot: (-[3, 1, 3, 2][kind], -kind)),
        ("by lowest abs(c.n - pivot)", lambda kind, pivot: abs([3, 1, 3, 2][kind] - pivot)),
        ("by lowest (c.n > pivot), c", lambda kind, pivot: ([3, 1, 3, 2][kind] > pivot, -kind)),
    ],
)
def test_pieces_come_in_order_as_they_were_at_the_start(shape, keys, key):
    series = f"for c in hand {keys}"
    sort = f'sort c in hand {keys}\nfor c in hand: say "{{c}}"\n' * bool(keys and "row" in shape)
    said = narrator(
        f'for n in 1..size(hand): say "{{nth(n, c {series})}}"\n{sort}'
        f'{series}:\n    say "{{c}}"\n    move all from hand to away\n    pivot = 1',
        "pieces Card(n: 1..3):\n  5 a(n=3)\n  5 b(n=1)\n  5 c_(n=3)\n  5 d(n=2)",
        f"zone hand: {shape} Card, public\nzone away: bag of Card, public\nvar pivot: 1..3 = 1",
    )
    rng = random.Random(1)
    for _ in range(60):
        hand, pivot = rng.choices(range(4), k=rng.randint(0, 5)), rng.randint(1, 3)
        order = sorted(hand if "row" in shape else sorted(hand), key=lambda c: key(c, pivot))
        names = [["a", "b", "c_", "d"][kind] for kind in order]
        assert said(hand=hand, pivot=[pivot]) == names * (3 if sort else 2)


def test_cards_are_played_lowest_first_among_a_hundred_kinds():
    said = narrator(
        'for p in Player by lowest card[p].n: say "{card[p].n}"\n'
        'for c in table by c.n: say "{c.n}"',
        "pieces Card(n: 1..104):\n  1 of each\nzone table: bag of Card, public",
        "var card[Player]: Card = n1",
        players="10",
    )
    for seed in range(10):
        cards = random.Random(seed).sample(range(104), 10)
        rising = sorted(each + 1 for each in cards)
        assert said(card=cards, table=cards) == words(*rising, *rising[::-1])


def test_a_loop_goes_through_a_handful_and_a_variable_as_they_were():
    assert said_in(run('for c in [two, ace, ace]: say "{c}"', CARDS)) == ["ace", "ace", "two"]
    said = narrator(
        'for d in dice[p2]:\n  say "{d}"\n  reset dice', "var dice[Player][1..2]: 1..6 = 1"
    )
    assert said(dice=[2, 3, 4, 5]) == ["4", "5"]


def test_a_sorted_loop_keeps_its_pieces_and_order_while_it_asks():
    statements = """
        move [ace, ace, two, joker] from deck to table
        for c in table by lowest abs(c.points - n):
            say "{c}"
            ask p1 to choose(k: 0..5):
                n = k
                move all from table to deck
    """
    play, said = run(statements, CARDS, "var n: 0..5 = 4"), []
    while not play.engine.is_over(play.state):
        said += said_in(play)
        play.take("choose(0)")
    assert said == ["ace", "ace", "two", "joker"]


def test_a_sorted_piece_keeps_its_face():
    play = run(
        """
        move joker from deck to pile face up
        move [ace, two] from deck to pile
        sort pile
        for n in 1..3: say "{pile[n]} {face_up(pile[n])}"
        """,
        CARDS,
        "zone pile: row of 3 Card, hidden",
    )
    assert said_in(play) == ["ace false", "two false", "joker true"]


def test_places_and_ties():
    by = "q for q in Player if maki[q] > 0 by lowest maki[q], coins[q] otherwise 0"
    said = narrator(
        f"""
        for p in Player:
            say "{{place(maki[p], maki)}} {{tied(maki[p], maki)}}"
            say "{{place(p, {by})}} {{tied(p, {by})}}"
        """,
        "var maki[Player]: 0..2 = 0\nvar coins[Player]: 0..1 = 0",
        players="3",
    )
    for maki, coins in product(product(range(3), repeat=3), product(range(2), repeat=3)):
        keys = [(rolls, -held) for rolls, held in zip(maki, coins, strict=True) if rolls]
        expected = []
        for rolls, held in zip(maki, coins, strict=True):
            expected += [1 + sum(other > rolls for other in maki), maki.count(rolls)]
            own = (rolls, -held)
            expected += [sorted(keys).index(own) + 1, keys.count(own)] if rolls else [0, 0]
        assert said(maki=maki, coins=coins) == words(*expected)


@pytest.mark.parametrize("faces", ["1..6", "-50..50"])
def test_runs_and_sets_on_every_roll_of_five_dice(faces):
    """A wide type is lowered in another way than a narrow one."""
    functions = "distinct(", "largest_set(", "commonest(", "longest_run(", "run_top(", "sum("
    calls = " ".join(f"{{{each}dice)}}" for each in (*functions, "sets(2, ", "sets(3, "))
    said = narrator(f'say "{calls} {{6 in dice}}"', f"var dice[1..5]: {faces} = 1")
    rng = random.Random(0)
    for roll in combinations_with_replacement(range(1, 7), 5):
        counts = Counter(roll)
        largest = max((copies, face) for face, copies in counts.items())
        longest = max((len(run), run[-1]) for run in runs_of(roll))
        sets = (sum(copies // size for copies in counts.values()) for size in (2, 3))
        expected = words(len(counts), *largest, *longest, sum(roll), *sets, 6 in roll)
        assert said(dice=rng.sample(roll, 5)) == expected


def test_the_boxes_of_a_dice_game():
    said = narrator(
        'say "{fours} {three_alike} {full_house} {small_straight} {large_straight} {five_alike}"',
        """
        var dice[1..5]: 1..6 = 1
        define fours = sum(d for d in dice if d == 4)
        define three_alike = sum(dice) if largest_set(dice) >= 3 else 0
        define full_house = 25 if largest_set(dice) == 3 and distinct(dice) == 2 else 0
        define small_straight = 30 if longest_run(dice) >= 4 else 0
        define large_straight = 40 if longest_run(dice) == 5 else 0
        define five_alike = 50 if distinct(dice) == 1 else 0
        """,
    )
    for roll in combinations_with_replacement(range(1, 7), 5):
        shape = sorted(Counter(roll).values())
        assert said(dice=roll) == words(
            4 * roll.count(4),
            sum(roll) * (shape[-1] >= 3),
            25 * (shape == [2, 3]),
            30 * any({*range(low, low + 4)} <= {*roll} for low in (1, 2, 3)),
            40 * (roll in ((1, 2, 3, 4, 5), (2, 3, 4, 5, 6))),
            50 * (shape == [5]),
        )


POKER = """
define alike(c: Card) = count(d.rank == c.rank for d in hand)
define flush = distinct(c.suit for c in hand) == 1
define wheel = all(n in (c.rank for c in hand) for n in (14, 2, 3, 4, 5))
define straight = longest_run(c.rank for c in hand) == 5 or wheel
define most = largest_set(c.rank for c in hand)
define pairs = sets(2, c.rank for c in hand)
define category = (8 if straight and flush else 7 if most == 4 else 6 if most == 3 and pairs == 2
    else 5 if flush else 4 if straight else 3 if most == 3 else pairs)
define kicker(n: 1..5) = 6 - n if wheel else nth(n, c.rank for c in hand by alike(c), c.rank)
"""


def poker_rank(cards):
    counts = Counter(rank for rank, _ in cards)
    ranks = sorted(counts.elements(), key=lambda rank: (counts[rank], rank), reverse=True)
    ranks = [5, 4, 3, 2, 1] if ranks == [14, 5, 4, 3, 2] else ranks
    is_straight = len(counts) == 5 and ranks[0] - ranks[4] == 4
    is_flush = len({suit for _, suit in cards}) == 1
    if is_straight or is_flush:
        return [8 if is_straight and is_flush else 5 if is_flush else 4, *ranks]
    shapes = {(1, 4): 7, (2, 3): 6, (1, 1, 3): 3, (1, 2, 2): 2, (1, 1, 1, 2): 1}
    return [shapes.get(tuple(sorted(counts.values())), 0), *ranks]


@pytest.mark.parametrize("each_category", [2, pytest.param(20, marks=pytest.mark.slow)])
def test_a_poker_hand_with_its_kickers(each_category):
    ranks = (2, 3, 4, 5, 6, 13, 14)
    said = narrator('say "{category}"\nfor n in 1..5: say "{kicker(n)}"', FRENCH, POKER)
    patterns = [*combinations_with_replacement(ranks, 5)]
    hands = [[(rank, 0) for rank in each] for each in combinations(ranks, 5)]
    hands += [[(rank, n % 4) for n, rank in enumerate(p)] for p in patterns if p[0] != p[4]]
    random.Random(0).shuffle(hands)
    by_category = [[each for each in hands if poker_rank(each)[0] == n] for n in range(9)]
    assert all(by_category)
    for cards in (each for alike in by_category for each in alike[:each_category]):
        assert said(hand=[DECK.index(card) for card in cards]) == words(*poker_rank(cards))


def test_a_rummy_meld():
    said = narrator(
        'say "{is_set(hand)} {is_run(hand)}"',
        FRENCH,
        """
        define is_set(cards: bag of Card) = distinct(c.rank for c in cards) == 1
        define is_run(cards: bag of Card) = (
            distinct(c.suit for c in cards) == 1
            and longest_run(c.rank for c in cards) == size(cards))
        """,
    )
    few = [*product((3, 4, 5, 7), range(2))]
    for cards in (each for size in range(5) for each in combinations(few, size)):
        ranks, suits = [rank for rank, _ in cards], {suit for _, suit in cards}
        expected = words(len({*ranks}) == 1, len(suits) == 1 and len(runs_of(ranks)) == 1)
        assert said(hand=[DECK.index(card) for card in cards]) == expected


def test_only_the_lowest_card_of_each_run_counts():
    said = narrator(
        'say "{sum(c.n for c in taken if c.n - 1 not in (d.n for d in taken))}"',
        "pieces Card(n: 3..35):\n  1 of each\nzone taken: bag of Card, public",
    )
    rng = random.Random(0)
    for size in range(25):
        cards = rng.sample(range(3, 36), size)
        assert said(taken=[n - 3 for n in cards]) == words(sum(run[0] for run in runs_of(cards)))


SLOTS = CARDS + "var slot[1..3]: Card or none = none\nvar lowest: 0..9 = 4\nvar otherwise: 0..9 = 2"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("distinct(slot) + longest_run(slot) + largest_set(slot) + sets(1, slot)", "0"),
        ("longest_run(c for c in (ace, two, none))", "2"),
        ("commonest(c for c in slot otherwise joker)", "joker"),
        ("commonest(deck)", "ace"),
        ("run_top(c.points for c in deck)", "5"),
        ("max(c.points for c in table otherwise 0)", "0"),
        ("first(c for c in table otherwise none)", "none"),
        ("highest(c for c in table by c.points otherwise two)", "two"),
        ("first(c for c in deck by lowest c.points otherwise two)", "joker"),
        ("lowest(n for n in 1..6 by n % 2, highest n)", "6"),
        ("nth(4, c.points for c in deck by c.points)", "2"),
        ("nth(5, 10 * a + b for a in 1..3 for b in 1..2 by b)", "21"),
        ("nth(0, n for n in 1..3 otherwise 9) + nth(2, reversed(1..5))", "13"),
        ("place(2, c.points for c in deck) + 10 * tied(2, c.points for c in deck)", "24"),
        ("highest(n for n in 1..3 by lowest, lowest - n)", "1"),
        ("highest(n for n in 1..3 by lowest not in (1, 2), n * otherwise)", "3"),
        ("nth(7, deck)", "fault: `nth` is given nothing to choose from"),
        ("run_top(table)", "fault: `run_top` is given nothing to choose from"),
        ("place(4, n for n in 1..3 by n)", "fault: `place` is given nothing to choose from"),
    ],
)
def test_values(expression, expected):
    assert value(expression, SLOTS) == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("lowest (c.points + 1) * 2", "joker"),
        ("lowest (c).points > 2", "two"),
        ("lowest (deck)[c] if true else 0", "joker"),
        ("lowest (-c.points) + 1", "ace"),
        ("lowest not c == two", "two"),
        ("lowest(n for n in 1..2 by n) * c.points", "ace"),
    ],
)
def test_a_key_may_start_with_anything_after_its_end(key, expected):
    assert value(f"first(c for c in Card by {key})", CARDS) == expected


@pytest.mark.parametrize(
    ("line", "place", "cause"),
    [
        ("sort deck", "deck", "expected a row"),
        ("sort pile by rank", "by", "expected"),
        ("sort c in pile by c == top(pile)", "c == top(pile)", "reads positions in `pile`"),
        ("for p in Player by hand[p]: pass", "hand[p]", "expected a value"),
        ("for k in 1..200 by k * n: pass", "k in 1..200", "too many values to put in order"),
        ("n = nth(c.points for c in deck)", "nth(c.points for c in deck)", "a value and a series"),
        ("n = distinct(c for c in deck by c)", "c", "`distinct` takes no `by`"),
        ("n = sum(k for k in 1..2 otherwise 7)", "7", "`sum` takes no `otherwise`"),
        ("roll n among (k for k in 1..2 otherwise 7)", "7", "`roll` takes no `otherwise`"),
        ("n = place(p1, c.points for c in deck)", "p1", "expected a number"),
        ("n = sets(0, deck)", "0", "a set has at least one"),
    ],
)
def test_misuse(line, place, cause):
    declared = "zone pile: row of 3 Card, public\nvar n: 0..9 = 0"
    problem = error_of(source(CARDS, declared, automatic(line)))
    assert problem.span.text == place and cause in problem.cause and problem.hint


@pytest.mark.slow
def test_the_engines_agree_on_a_game_of_all_of_it():
    statements = """
        for p in Player: draw 4 from deck to hand[p]
        for p in Player by lowest size(hand[p]), sum(c.points for c in hand[p]):
            for c in hand[p] if size(pile) < 5 by deck[c], lowest c:
                move c from hand[p] to pile
        sort c in pile by lowest c.points
        for c in pile: n[p1] = (n[p1] * 3 + c.points) % 50
        n[p2] = (longest_run(pile) + sets(2, pile) + place(n[p1], n) + tied(2, 1..3)
            + nth(2, c.points for c in pile by c) + ordinal(commonest(pile))
            + ordinal(run_top(pile)))
    """
    cards = CARDS.replace("joker(", "5 joker(")
    declared = "zone pile: row of 5 Card, hidden\nvar n[Player]: -50..50 = 0\nranking p by n[p]"
    game = game_of(source(cards, declared, automatic(statements)))
    assert_engines_agree(game, random_setup(game), range(40))
