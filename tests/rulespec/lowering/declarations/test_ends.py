"""The top and bottom of a deck, and drawing with a reshuffle."""

import random
from collections import Counter

import pytest

import properties
from engines.play.names import named_view
from reports.stories.changes import changes, disclosures
from reports.stories.tabletop import table_lines
from reports.stories.words import Words
from rulespec import loads
from tests.support.snippets import (
    CARDS,
    Play,
    automatic,
    case_failures,
    error_of,
    game_of,
    run,
    source,
)

ROW = "zone pile: row of 6 Card, public"
KINDS = ("ace", "two", "joker")
MOVES = """
phase only by p1:
    action top(c: Card): move c from table to the top of deck
    action bottom(c: Card): move c from table to the bottom of deck
    action middle(c: Card): move c from table to deck
    action all_on_top: move all from table to the top of deck
    action all_under: move all from table to the bottom of deck
    action search(c: Card): move c from deck to table
    action take(n: 0..3): draw n from deck to table
    action take_lowest(n: 0..3): draw n from the bottom of deck to table
    action mix: shuffle deck
    action empty: move all from deck to table
    action trade: swap deck with table
    action tell: say "{size(deck)} {deck[ace]} {sum(c.points for c in deck)} {deck}"
conserve Card
"""


class Model:
    """A deck as three lists, each from the top down."""

    def __init__(self):
        self.top, self.bottom, self.table = [], [], []
        self.middle = ["ace"] * 3 + ["two"] * 2 + ["joker"]

    @property
    def deck(self):
        return self.top + self.middle + self.bottom

    def draw(self, odds, kind, *, lowest):
        parts = [self.top, self.middle, self.bottom][:: -1 if lowest else 1]
        part = next(filter(None, parts))
        wanted = Counter(part if part is self.middle else [part[-lowest]])
        assert {KINDS[n]: weight for n, weight in odds.possible()} == wanted
        self.table.append(part.pop(part.index(kind) if part is self.middle else -lowest))

    def play(self, name, argument, outcomes):
        """Whether it can be done."""
        packet = sorted(self.table, key=KINDS.index, reverse=True)
        if name in ("top", "bottom", "middle"):
            if argument not in self.table:
                return False
            self.table.remove(argument)
            getattr(self, name).insert(0 if name == "top" else 6, argument)
        elif name.startswith("all"):
            self.top, self.bottom = (
                (packet + self.top, self.bottom)
                if "top" in name
                else (self.top, self.bottom + packet)
            )
            self.table = []
        elif name == "search":
            if argument not in self.deck:
                return False
            part = next(n for n in (self.middle, self.top, self.bottom) if argument in n)
            places = [at for at, kind in enumerate(part) if kind == argument]
            self.table.append(part.pop(places[-(part is self.bottom)]))
        elif name.startswith("take"):
            if int(argument) > len(self.deck):
                return False
            assert len(outcomes) == int(argument)
            for odds, kind in outcomes:
                self.draw(odds, KINDS[kind], lowest=name != "take")
        elif name != "tell":
            deck, table = self.deck, self.table
            after = {"mix": (deck, table), "empty": ([], deck + table), "trade": (table, deck)}
            self.top, self.bottom, (self.middle, self.table) = [], [], after[name]
        return True


def test_a_deck_plays_as_three_lists_do():
    game, rng, met = game_of(source(CARDS, MOVES)), random.Random(0), Counter()
    play, model = Play(game), Model()
    moves = play.legal()
    for _ in range(3000):
        text = rng.choice(list(moves))
        name, _, argument = text.rstrip(")").partition("(")
        step = play.engine.step(play.state, moves[text], lambda o: o.at(rng.randrange(o.total)))
        assert model.play(name, argument, step.outcomes) == (step.fault is None)
        if step.fault:
            assert not name.startswith("take") or f"holds {len(model.deck)}" in step.fault.message
            continue
        play.step = step
        middle = sorted(model.middle, key=KINDS.index)
        seen = named_view(game, play.state, None)
        assert seen["deck"] == model.bottom[::-1] + middle + model.top[::-1]
        assert (Counter(seen["table"]), play.breached) == (Counter(model.table), [])
        if name == "tell":
            size, aces, points, listed = play.told()[0].split(" ", 3)
            worth = sum({"ace": 5, "two": 2, "joker": -1}[kind] for kind in model.deck)
            assert [*map(int, (size, aces, points))] == [
                len(model.deck),
                model.deck.count("ace"),
                worth,
            ]
            assert ("joker" in listed) == ("joker" in model.deck)
        met[bool(model.top), bool(model.middle), bool(model.bottom)] += 1
    assert len(met) == 8


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("move joker from deck to the top of pile", "ace, two, joker"),
        ("move joker from deck to the bottom of pile", "joker, ace, two"),
        ("move [ace, joker] from deck to the bottom of pile", "ace, joker, ace, two"),
        ("move top(pile) to the bottom of pile", "two, ace"),
        ("add joker to the bottom of pile", "joker, ace, two"),
        ("draw up to 9 from deck to the bottom of pile", "ace, ace, two, joker, ace, two"),
    ],
)
def test_the_ends_of_a_row(line, expected):
    play = run(f"move [ace, two] from deck to pile\n{line}", CARDS, ROW)
    assert play.sees()["pile"] == expected


def test_whoever_puts_a_piece_there_remembers_it_and_its_receiver_is_told():
    lines = "move joker from deck to hand[p1]\nmove joker from hand[p1] to the top of deck"
    play = run(lines, CARDS, players="3")
    assert play.sees(0)["deck"] == "joker (face down) on top; 5 unseen"
    assert play.sees(1)["deck"] == "? on top; 5 unseen"
    play = run(lines + "\ndraw 1 from deck to hand[p2]", CARDS, players="3")
    assert [play.told(seat).count("joker") for seat in range(3)] == [0, 1, 0]


@pytest.mark.parametrize(
    "way",
    [
        "rule put(d: bag of Card): move ace from table to the bottom of d\nrule go: put(deck)",
        "rule ace.put(d: bag of Card): add ace to the bottom of d\nrule go: ace.put(deck)",
        "rule go:\n  let d = deck if true else deck\n  move ace from table to the bottom of d",
    ],
)
def test_a_deck_is_found_under_another_name(way):
    play = run("move ace from deck to table\ngo", CARDS, way)
    assert play.sees(0)["deck"].startswith("5 unseen; ")


def test_a_case_may_stack_a_deck_that_play_never_does():
    text = source(
        CARDS,
        automatic("draw 2 from deck to table"),
        """
        case stacked "":
            given:
                move joker from deck to the top of deck
                move two from deck to the top of deck
            expect table[joker] == 1 and table[two] == 1 and size(deck) == 4
        """,
    )
    assert case_failures(text) == {}
    assert [each.name for each in game_of(text).zones] == ["deck", "hand", "table"]


@pytest.mark.parametrize(
    ("line", "hand", "deck", "table"),
    [
        ("draw up to 1 from deck to hand[p1]", "joker", "nothing", "3 ace"),
        ("draw up to 3 from deck to hand[p1]", "joker", "nothing", "3 ace"),
        ("draw 1 from deck to hand[p1], reshuffling table", "joker", "nothing", "3 ace"),
        ("draw 3 from deck to hand[p1], reshuffling table", "2 ace, joker", "ace", "nothing"),
        (
            "draw up to 9 from deck to hand[p1], reshuffling table",
            "3 ace, joker",
            "nothing",
            "nothing",
        ),
        ("draw 2 from deck to hand[p1], reshuffling pile", "two, joker", "two", "3 ace"),
    ],
)
def test_drawing_what_there_is(line, hand, deck, table):
    opening = "move 3 of ace from deck to table\nmove 2 of two from deck to pile\n"
    seen = run(opening + line, CARDS, ROW).sees()
    assert (seen["hand[p1]"], seen["deck"], seen["table"]) == (hand, deck, table)


@pytest.mark.parametrize(
    "line", ["draw 7 from deck to table, reshuffling hand[p1]", "draw up to -1 from deck to table"]
)
def test_an_impossible_draw_is_still_a_fault(line):
    assert run(line, CARDS).step.fault


def test_a_story_tells_of_one_deck():
    text = """
        phase only by p1:
            action take: draw 2 from deck to hand[p1]
            action under: move ace from hand[p1] to the bottom of deck
            action over: move ace from hand[p1] to the top of deck
    """
    play = Play(game := game_of(source(CARDS, text)))
    words = Words(game)
    assert [changes(words, play.take(move).step, 0) for move in ("take", "under", "over")] == [
        ["From deck to Player 1's hand: 2 × ace"],  # noqa: RUF001
        ["From Player 1's hand to the bottom of deck: ace"],
        ["From Player 1's hand to the top of deck: ace"],
    ]
    assert table_lines(words, play.engine, play.state, 0) == [
        "Deck: ace on top; 4 unseen; ace at the bottom"
    ]
    assert changes(words, play.take("take", ["ace", "joker"]).step, 0) == [
        "From deck to Player 1's hand: ace, joker"
    ]
    assert changes(words, play.step, 1) == ["From deck to Player 1's hand: 2 unseen"]


def test_what_is_revealed_of_a_deck_reads_as_it_does_of_a_plain_bag():
    reveals = "reveal deck\nreveal size(deck)\nreveal ace in deck\nreveal deck[ace] > deck[two]"
    stacking = "move ace from deck to the top of deck\nmove two from deck to the bottom of deck\n"
    plays = run(reveals, CARDS), run(stacking + reveals, CARDS)
    plain, stacked = (disclosures(Words(play.game), play.step, 0) for play in plays)
    assert stacked == plain
    assert all("deck" in line for line in stacked)


SECRET = """
pieces Card: ace, two
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
phase deal:
    draw 2 from deck to hand[p1]
    goto hiding
phase hiding by p1:
    action hide(secret c: Card):
        move c from hand[p1] to the {} of deck
        goto last
phase last:
    {}
    end
secret kept: deck from p2
conserve Card
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("end", "line", "violated"),
    [
        ("top", "draw 1 from deck to hand[p1]", set()),
        ("top", "draw 1 from deck to hand[p2]", {"secret:kept"}),
        ("bottom", 'say "{deck[ace]}"', {"secret:kept", "no_leak"}),
    ],
)
def test_the_checks_take_it_as_one_deck(end, line, violated):
    only = ["secret:kept", "no_leak", "faults", "conserve:Card"]
    report = properties.check(loads(source(SECRET.format(end, line))), only=only)
    verdicts = {each.name: each.verdict for each in report.results}
    assert verdicts == {name: "violated" if name in violated else "proved" for name in only}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("move ace from deck to the top of table", "so it has no top"),
        ("draw 1 from the bottom of hand[p1] to table", "so it has no bottom"),
        ("move ace from table to bottom of deck", "did you mean `the bottom of`?"),
        ("draw 1 from deck to table reshuffling hand[p1]", ", reshuffling C`"),
        ("draw 1 from deck to table, reshuffling 3", "expected a zone"),
        ("shuffle table", "expected a row"),
    ],
)
def test_misuse_is_explained(line, said):
    found = error_of(source(CARDS, automatic(line)))
    assert said in f"{found.cause} {found.hint}"
