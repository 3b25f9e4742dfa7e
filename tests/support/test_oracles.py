"""The oracles for `no_leak` and `secret`, on specs that were worked by hand from docs/leaks.md."""

import re
import subprocess
import sys
from pathlib import Path
from textwrap import indent
from types import SimpleNamespace

import pytest

from rulespec import loads
from tests.support.leak_oracle import Oracle, TooLarge
from tests.support.secret_oracle import SecretOracle

COMPONENTS = """
players 2
pieces Card:
    ace
    king
zone deck: bag of Card, hidden, full
zone stash: bag of Card, hidden
zone table: bag of Card, public
zone hand[Player]: bag of Card, private
zone stock: row of 2 Card, hidden, full
zone pile: row of 2 Card, hidden
zone market: row of 2 Card, public, full
var code: 0..2 = 0, hidden
var seed: 0..1 = 0, hidden
var ship[0..1]: bool = false, hidden
var mine[Player]: 0..1 = 0, private
var open: 0..2 = 0
var die: 0..1 = 0
define mixed(n: 0..1) = (n + seed) % 2
"""


def game_of(steps, *declarations):
    """Steps are parted by `|` and lines by `;`. A step `(n: 0..1): ...` is a move of p1's."""
    phases, steps = [], steps.split(" | ")
    for number, step in enumerate(steps):
        leave = f"goto step{number + 1}" if number + 1 < len(steps) else "end"
        parameters, body = re.fullmatch(r"(?:(\(.*?\)): )?(.*)", step).groups()
        body = indent("\n".join([*body.split("; "), leave]), "    ")
        if parameters:
            action = f"action act{parameters.replace('()', '')}:\n{body}"
            phases.append(f"phase step{number} by p1:\n{indent(action, '    ')}")
        else:
            phases.append(f"phase step{number}:\n{body}")
    return loads("\n".join([COMPONENTS, *phases, *declarations, ""])).game()


def is_told(game):
    oracle = SecretOracle(game, 10**6)
    steps = oracle.reachable_steps()
    assert any(oracle.engine.is_over(step.after) for step in steps)
    return any(oracle.is_told(secret, step) for secret in game.secrets for step in steps)


@pytest.mark.parametrize(
    ("steps", "length"),
    [
        ("roll seed | open = seed", 2),
        ("roll seed | pass | mine[p2] = seed", 3),
        ("roll seed | reveal seed | open = seed", None),
        ("roll seed; reveal seed to p1; open = seed", 1),
        ("roll seed; reveal seed to p1; mine[p1] = seed", None),
        ("roll seed; open = seed; reveal seed", None),
        ("roll seed; reveal 1; open = seed", 1),
        ("roll seed; if seed == 1: reveal 1; open = seed", None),
        ('roll seed; say "{seed}"', 1),
        ('roll seed; say "{seed}"; reveal seed', None),
        ("roll seed; roll open among (seed, seed)", None),
        ("roll seed; if seed == 1: roll die", 1),
        ("roll seed; if seed == 1: roll die; else: roll open", 1),
        ("roll seed; if seed == 1: end | pass", 1),
        ("roll seed | (n: 0..1): require n == seed", 1),
        ("roll seed; open = 1 // seed", None),
        ("roll seed; open = seed | (): require 1 // seed == 1", None),
        ("(secret n: 0..1): open = n", 1),
        ("(secret n: 0..1): mine[p1] = n", None),
        ("(n: 0..1): seed = n | open = seed", None),
        ("draw 1 from deck to table", None),
        ("draw 1 from deck to hand[p1] | move all from hand[p1] to hand[p2]", 2),
        ("roll seed; draw seed from deck to stash", 1),
        ("shuffle stock; move top(stock) to pile", None),
        ("shuffle stock; move top(stock) to table", 1),
        ("shuffle stock; reveal stock[2] | move top(stock) to table", None),
        ("roll seed; if seed == 1: reveal stock[1] to p1", 1),
        ("(secret n: 1..2): move market[n] to pile", 1),
    ],
)
def test_the_shortest_leak(steps, length):
    assert Oracle(game_of(steps), 10**6).shortest_leak() == length


def test_another_ranking_is_no_leak():
    game = game_of("roll seed; open = seed", "ranking p by seed")
    assert Oracle(game, 10**6).shortest_leak() is None


def test_a_finding_is_confirmed_for_no_work_and_only_if_its_last_steps_leak():
    game = game_of("roll mine[p1] | open = mine[p1] | die = mine[p1]")
    oracle = Oracle(game, 0)
    plays = []
    for value in (0, 1):
        play = [oracle.engine.start()]
        for _ in range(3):
            play.append(oracle.engine.step(play[-1].after, None, lambda odds, v=value: v))
        plays.append(play)

    def confirms(watcher, length, twin=1):
        steps, twin = plays[0][: length + 1], plays[twin][: length + 1]
        return oracle.confirms(SimpleNamespace(steps=steps, twin=twin, watcher=watcher))

    assert [confirms(1, length) for length in range(4)] == [False, False, True, False]
    assert not any(confirms(0, length) for length in range(4))
    assert not confirms(1, 2, twin=0)


def test_work_is_bounded():
    game = game_of("roll code")
    assert len(Oracle(game, 300).reachable_steps()) == 3
    with pytest.raises(TooLarge):
        Oracle(game, 299).reachable_steps()


TOLD = [
    ("code", "(n: 0..1): if n == 1: code = 2"),
    ("code", "roll code | reveal code > 0"),
    ("code", "code = 1; reveal code; code = 0"),
    ("code", 'roll code | say "{code}"'),
    ("code", "roll code | if code == 2: end | pass"),
    ("code", "roll code | roll open among (code, 0)"),
    ("code", "roll seed; reveal seed; code = seed + 1"),
    ("code", "reveal seed; if seed == 1: code = 2"),
    ("code", "roll die; code = die + 1"),
    ("code", "(n: 0..1): code = n"),
    ("code", "(n: 0..1): code = n if seed == 0 else 2"),
    ("ship", "(n: 0..1): ship[n] = true"),
    ("ship[1]", "(secret n: 0..1): ship[n] = true; reveal n"),
    ("open", "pass"),
    ("hand[p2]", "draw 1 from deck to hand[p2]"),
    ("hand[p1]", "draw 1 from deck to hand[p1]; move all from hand[p1] to table"),
    ("hand[p1]", "reveal stock[2]; move top(stock) to hand[p1]"),
    ("hand[p1]", "move all from deck to table; draw 1 from table to hand[p1]"),
    ("hand[p1]", "move ace from deck to table | draw 1 from table to hand[p1]"),
    ("hand[p1]", "(c: Card): move c from deck to hand[p1]"),
    ("hand[p1]", "(cards: handful of deck): move cards from deck to hand[p1]"),
    ("hand[p1]", "(secret n: 1..2): move market[n] to hand[p1]"),
    ("hand[p1]", "add ace to hand[p1]; add ace to stash | reveal stash; swap stash with hand[p1]"),
    ("pile", "move top(stock) to pile face up"),
    ("pile", "reveal stock[1] to p1; move stock[1] to pile | reveal pile to p2"),
    ("stock", "swap stock with pile; reveal pile"),
]
KEPT = [
    ("code", "roll code | reveal code to p1; mine[p1] = code % 2"),
    ("code", "roll code | roll die"),
    ("code", "roll code; seed = code % 2 | reveal seed"),
    ("code", "roll seed; reveal seed | code = seed"),
    ("code", "roll code | (n: 0..2): require code == n"),
    ("code", "(secret n: 0..2): code = n"),
    ("code", "(n: 0..1): code = 2 * ((n + seed) % 2)"),
    ("code", "(n: 0..1): let both = mixed(n); code = 2 * both"),
    ("ship[0]", "roll ship[0]; roll ship[1] | reveal ship[1]"),
    ("hand[p1]", "draw 1 from deck to hand[p1]; reveal size(hand[p1])"),
    ("hand[p1]", "draw 1 from deck to hand[p1]; draw 1 from deck to hand[p2]"),
    ("hand[p1]", "move top(stock) to hand[p1]; move top(stock) to table"),
    ("hand[p1]", "move the top 1 from market to hand[p1]"),
    ("hand[p1]", "(n: 1..2): move stock[n] to hand[p1]"),
    ("hand[p1]", "(secret cards: handful of deck): move cards from deck to hand[p1]"),
    ("pile", "move top(market) to pile | reveal pile"),
    ("stock", "shuffle stock | swap stock with pile"),
]


@pytest.mark.parametrize(("subject", "steps"), TOLD)
def test_a_secret_that_is_told(subject, steps):
    assert is_told(game_of(steps, f"secret kept: {subject} from p2"))


@pytest.mark.parametrize(("subject", "steps"), KEPT)
def test_a_secret_that_is_kept(subject, steps):
    assert not is_told(game_of(steps, f"secret kept: {subject} from p2"))


@pytest.mark.parametrize(("test", "told"), [("phase == step0", False), ("phase == step1", True)])
def test_the_while_is_read_at_the_start_of_the_step(test, told):
    game = game_of("roll code | reveal code", f"secret kept: code from p2 while {test}")
    assert is_told(game) == told


def test_the_ranking_tells_a_secret():
    assert is_told(game_of("roll code", "ranking p by code", "secret kept: code from p2"))


def test_a_rerun_judges_no_invariant():
    declarations = "invariant zero: 1 // (1 - min(code, 1)) == 1", "secret kept: code from p2"
    assert is_told(game_of("reveal code", *declarations))


DEALT_AND_SHOWN = """
players 2
pieces Card:
    ace
    king
zone deck: row of 2 Card, hidden, full
zone hand[Player]: bag of Card, private
phase setup:
    shuffle deck
    goto playing
phase playing by p1:
    action take:
        move top(deck) to hand[p1]
        reveal hand[p1]
        goto resting
phase resting by p1:
    action stop:
        end
secret my_hand: hand[p1] from p2
"""
TRAITOR = """
players 3
var traitor: Player = p1, hidden
phase setup:
    roll traitor among (p2, p3)
    goto night
phase night by traitor:
    action strike:
        end
secret who: traitor from p1
"""
FOREHEAD = """
players 2
pieces Card(rank: 1..13):
    1 of each
zone deck: bag of Card, hidden, full
zone brow[Player]: bag of Card, hidden
phase deal:
    for p in Player:
        draw 1 from deck to brow[p]
        reveal brow[p] to next(p)
    end
secret own for p in Player: brow[p] from p
"""
WHO_IS_SHOWN = """
players 3
pieces Card:
    ace
    king
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
var out[Player]: bool = false
phase deal:
    draw 1 from deck to hand[p1]
    draw 1 from deck to hand[p2]
    goto duel
phase duel by p1:
    action fight:
        let loser = p1 if king in hand[p1] else p2
        reveal hand[loser]
        out[loser] = true
        end
"""
FAULTING_TEST = """
players 2
pieces Card:
    ace
    king
zone deck: bag of Card, public, full
zone pile: row of 2 Card, public
var code: 1..3 = 1, hidden
phase setup:
    move ace from deck to pile
    roll code
    goto playing
phase playing by p1:
    action take:
        require size(pile) > 0
        move ace from pile to deck
    action peek:
        require size(pile) == 0
        reveal code to p2
    action stop:
        end
secret kept: code from p2 while top(pile) != king
"""


@pytest.mark.parametrize(
    ("text", "leak", "telling_phases"),
    [
        pytest.param(DEALT_AND_SHOWN, None, {"playing"}, id="dealt and shown"),
        pytest.param(TRAITOR, 1, {"setup", "night"}, id="traitor"),
        pytest.param(FOREHEAD.replace("1..13", "1..4"), None, set(), id="forehead"),
        pytest.param(WHO_IS_SHOWN, None, set(), id="who is shown"),
        pytest.param(FAULTING_TEST, None, {"playing"}, id="faulting test"),
    ],
)
def test_whole_games(text, leak, telling_phases):
    game = loads(text).game()
    oracle = SecretOracle(game, 10**6)
    assert oracle.shortest_leak() == leak
    assert telling_phases == {
        oracle.engine.phase(step.before).name
        for step in oracle.reachable_steps()
        if any(oracle.is_told(secret, step) for secret in game.secrets)
    }


def test_the_oracles_load_none_of_the_checks():
    program = (
        "import sys, tests.support.secret_oracle, tests.support.leak_oracle\n"
        "sys.exit(any(name.partition('.')[0] == 'properties' for name in sys.modules))"
    )
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=True)
