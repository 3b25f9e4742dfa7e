import pytest

from engines.agents.uniform import RandomAgent
from engines.readings.alignment import aligned, is_aligned
from engines.readings.differences import Readings
from engines.readings.following import follow, fork
from engines.simulation.simulator import Setup, Simulator
from rulespec import Configuration, load
from tests.support.readings import OTHER, doubtful, mutated
from tests.support.seeds import SEED, seed_for
from variants.runs.tasks import followed_in_reference

COLUMNS = ("endings", "differs_at", "followed", "winner_changed")
SHELVES = """
players 2
define most = 2 if doubt == plain else 3
var used: 0..3 = 0
var shelf[1..most]: bool = false
var points[Player]: 0..6 = 0
var die: 1..6 = 1
phase filling by p1:
    action fill:
        roll die
        points[p1] = die
        used += 1
        shelf[most if die == 6 and used == 2 else used] = true
        if used == 2:
            end
ranking p by points[p] if p == p1 else 3
"""


def setup_for(game, moves=600):
    return Setup(agents=(RandomAgent(),) * game.players, max_moves=moves, follows=True)


def plays(game, games):
    simulator = Simulator(game, setup_for(game), engine="reference")
    return map(simulator.steps, range(games))


def assert_engines_agree(game, other, games, moves=600):
    setup = setup_for(game, moves)
    leader, follower = (Simulator(each, setup, games=games) for each in aligned(game, other))
    if leader.engine != "native":
        pytest.skip("there is no C compiler")
    plainly = followed_in_reference(Simulator(game, setup, engine="reference"), other, range(games))
    native, plain = (
        [[n for each in stretches for n in getattr(each, column).tolist()] for column in COLUMNS]
        for stretches in (list(leader.follow(follower, range(games))), list(plainly))
    )
    assert native == plain
    return plain[1]


def test_a_place_that_one_reading_lacks_counts_only_once_it_is_used():
    _, game, other = doubtful(SHELVES)
    assert not is_aligned(game, other)
    for steps in plays(game, 30):
        pursuit = follow(Readings(game, other), steps)
        assert pursuit.followed
        assert pursuit.differs_at == (2 if steps[-1].outcomes[0][1] == 6 else None)
    assert 2 in assert_engines_agree(game, other, 30)


def test_a_play_is_followed_past_a_difference_to_another_winner():
    text = SHELVES.replace("else 3\nvar", "else 2\nvar")
    _, game, other = doubtful(text.replace("else 3", "else (3 if doubt == plain else 5)"))
    for steps in plays(game, 30):
        pursuit = follow(Readings(game, other), steps)
        assert pursuit.winner_changed == (steps[-1].outcomes[0][1] in (3, 4, 5))


def test_a_fork_plays_the_move_that_only_one_reading_allows():
    _, game, other = doubtful("""
players 1
var picked: 1..3 = 1
phase picking by p1:
    action pick(n: 1..3):
        require n < 3 or doubt == other
        picked = n
        end
ranking p by picked
""")
    found = fork(Readings(game, other), next(plays(game, 1)))
    assert found.plays[1][-1].move.arguments == (3,)
    assert found.difference.counts == (2, 3)


def test_values_are_matched_by_name_when_a_reading_swaps_a_table(tmp_path):
    (tmp_path / "a.csv").write_text("name,points\nace,1\nking,2\n")
    (tmp_path / "b.csv").write_text("name,points\nking,2\nace,1\n")
    (tmp_path / "g.rules").write_text("""
players 1
ambiguity doubt "?":
    reading plain "a"
    reading other "b"
pieces Card(points: 1..2) from "a.csv" if doubt == plain else "b.csv"
zone deck: bag of Card, hidden, full
zone hand: bag of Card, public
phase picking by p1:
    action name(c: Card):
        draw 1 from deck to hand
        reveal c
        end
ranking p by sum(c.points for c in hand)
""")
    spec = load(tmp_path / "g.rules")
    readings = Readings(spec.game(), spec.game(OTHER))
    assert aligned(*readings.games) is None
    for steps in plays(spec.game(), 8):
        assert follow(readings, steps)[1:] == (None, None, True, False)


@pytest.mark.slow
def test_the_native_engine_follows_generated_specs_as_the_reference_does():
    firsts = [assert_engines_agree(*mutated(seed_for(n))[1:], 4, moves=30) for n in range(6)]
    assert SEED or any(max(each) >= 0 for each in firsts)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "reading"),
    [("barnyard-roundup", "final_crows=earn_tokens"), ("burger-boss", "spoil_time=on_leaving")],
)
def test_the_native_engine_follows_shipped_games_as_the_reference_does(name, reading):
    spec = load(name)
    other = spec.game(Configuration.from_flags(readings=[reading]))
    assert max(assert_engines_agree(spec.game(), other, 4)) > 0
