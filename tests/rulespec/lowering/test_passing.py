"""`pass`, against lists that change hands."""

import pytest

from tests.support.snippets import CARDS, automatic, error_of, run, source

KINDS = ("ace", "two", "joker")
DEAL = "".join(f"move {kind} from deck to held[p{n}]\n" for n, kind in enumerate(KINDS, 1))


@pytest.mark.parametrize("shape", ["bag of", "row of 3"])
@pytest.mark.parametrize(
    ("rest", "receivers"),
    [
        ("next(p) for p in Player", (1, 2, 0)),
        ("held[previous(p)] for p in Player", (2, 0, 1)),
        ("p2 for p in Player", (1, 1, 1)),
        ("next(p) for p in Player if ace not in held[p]", (0, 2, 0)),
        ("first(q for q in Player if ace in held[q]) for p in Player", (0, 0, 0)),
        ("first(q for q in Player if q > p) for p in Player if joker not in held[p]", (1, 2, 2)),
    ],
)
def test_all_pass_at_once_and_only_receivers_are_shown(shape, rest, receivers):
    zone = f"zone held[Player]: {shape} Card, private"
    play = run(f"{DEAL}pass held[p] to {rest}", CARDS, zone, players="3")
    assert (play.step.fault, play.breached) == (None, [])
    for seat in range(3):
        got = [(giver, KINDS[giver]) for giver, to in enumerate(receivers) if to == seat]
        # A piece that is not passed stays at the bottom.
        got.sort(key=lambda each: each[0] != seat and " if joker" in rest and "row" in shape)
        held = play.sees()[f"held[p{seat + 1}]"].replace(" (face down)", "")
        assert held == (", ".join(kind for _, kind in got) or "nothing")
        assert [t for t in play.told(seat) if t in KINDS] == [k for by, k in got if by != seat]


def test_whoever_will_see_the_pieces_is_shown_them():
    zone = "zone held[Player]: bag of Card, seen by others"
    play = run(f"{DEAL}pass held[p1] to p2\npass held[p3] to table", CARDS, zone, players="3")
    told = [[each for each in play.told(seat) if each in KINDS] for seat in range(3)]
    assert told == [["ace", "joker"], ["joker"], ["joker"]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pass deck to p1", "its first index is not a player"),
        ("pass hand[p1] to 2", "expected a player, or a zone of `Card`"),
        ("pass hand[p] to p1 for p in Player after p1", "goes over a whole type"),
        ("pass hand[p1] to p2 for n in 1..31", "zones passed at once"),
        ("pass hand[p1]", "expected `to`"),
    ],
)
def test_misuse(line, cause):
    assert cause in error_of(source(CARDS, automatic(line))).cause
