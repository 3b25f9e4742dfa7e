"""A strategy may read all that its player sees, and nothing else."""

import pytest

from engines.reference import Reference
from engines.steps import Move
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.traversal import Evaluator
from properties.kernel.strategies.monitor import peeking
from properties.kernel.strategies.restricted import Restricted
from tests.support.snippets import Play, game_of, source
from tests.support.verdicts_of import VAST, result_of

TABLE = """
pieces Card:
    4 ace
    4 king
    0 joker
pieces Coin:
    3 coin
zone deck: bag of Card, hidden, full
zone purse: bag of Coin, hidden, full
zone spent: bag of Card, hidden
zone hand[Player]: bag of Card, private
zone up: row of 2 Card, hidden
zone half: row of 3 Card, hidden
zone looked[Player]: row of 2 Card, hidden
var own[Player]: 0..1 = 0, private
phase playing:
    draw 1 from deck to up face up
    move ace from deck to half face up
    draw 1 from deck to half
    for p in Player:
        draw 1 from deck to hand[p]
        draw 1 from deck to looked[p]
        reveal looked[p] to p
    goto choosing
phase choosing by p1:
    action take(n: 0..1):
        end
"""
FAIR = [
    "n == up[ace]",
    "king in up",
    "the(up) == ace",
    "count(c == ace for c in up) == n",
    "half[1] == ace",
    "ace in half",
    "half[ace] < 3",
    "half[king] != 2",
    "half[ace] > spent[ace]",
    "size(half) + size(deck) + size(hand[p2]) > n",
    "looked[p1][ace] + hand[p1][ace] + own[p1] > n",
    "face_up(top(half)) implies top(half) == ace",
    "seen(looked[p2][1], p2)",
    "any(c == ace for c in spent)",
    "purse[coin] + deck[joker] > n",
]
PEEKS = {
    "king in half": "half",
    "half[ace] == 1": "half",
    "half[ace] + 0 * n > half[king]": "half",
    "half[ace] > half[king]": "half",
    "top(half) == ace": "half",
    "all(c == ace for c in half)": "half",
    "looked[p2][ace] == n": "looked[p2]",
    "ace in hand[p2]": "hand[p2]",
    "n == 1 or own[p2] == 0": "own[p2]",
    "deck[ace] > 0": "deck",
    "hand[p1][looked[p2][1]] > 0": "looked[p2]",
}


def claim(test):
    lines = [f"take(n) only if ({test}) or n == 1", "by p1", "from phase == choosing", "keeps true"]
    return 'strategy plan "A plan":\n' + "\n".join(f"    {line}" for line in lines)


@pytest.mark.parametrize("test", [*FAIR, *PEEKS])
def test_both_engines_know_what_the_player_sees(test):
    game = game_of(source(TABLE, claim(test)))
    state, (strategy,) = Play(game).take().state, game.strategies
    breach = peeking(Reference(game), strategy, state, 0, [Move(0, (0,))])
    assert f"`{PEEKS[test]}`" in breach.message if test in PEEKS else breach is None
    restricted = Restricted(Symbolic(game), strategy)
    cells, (transition,) = restricted.cells, restricted.transitions(state[0])

    def value(unknown):
        return cells.value_in(state, cells.addresses[unknown]) if unknown in cells.addresses else 0

    assert bool(Evaluator(value)(restricted.misreads(state[0], transition))) == (test in PEEKS)


@pytest.mark.parametrize(("start", "method"), [((), "exhaustive"), ((VAST,), "z3")])
def test_a_strategy_that_counts_face_up_pieces_is_proved(start, method):
    result = result_of((*start, TABLE, claim("n == up[ace]")), "strategy:plan")
    assert (result.verdict, result.method) == ("proved", method)


def test_a_refusal_that_rests_on_face_up_pieces_is_told():
    guard = 'require up[ace] + up[king] == n else "count again"\n        end'
    play = Play(game_of(source(TABLE.replace("end\n", guard)))).take()
    assert play.engine.refusal(play.state, Move(0, (0,))).told == "count again"
