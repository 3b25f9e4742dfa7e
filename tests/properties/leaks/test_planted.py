"""Mistakes that real game programs have shipped, planted in the shipped games."""

import pytest

from properties.checker import Checker
from rulespec import Configuration, ir
from tests.support.deciders import decide_leaks
from tests.support.leak_oracle import Oracle
from tests.support.planting import planted

# The game, the text and its replacement, words of the message, and the most steps in the replay.
LEAKS = {
    "a view that shows the wrong hand": (
        "burger-boss",
        "            draw 1 from spare_missions to mission[p]\n",
        "            draw 1 from spare_missions to mission[p]\n"
        "            covered[next(p)][4] = ordinal(the(mission[p])) % 7\n",
        "the variable `covered[",
        1,
    ),
    "a player who is given the wrong hand": (
        "barnyard-roundup",
        "        claim = animal\n",
        "        claim = animal\n        move all from hand[next(turn)] to hand[turn]\n",
        "the pieces in `hand[p1]`",
        2,
    ),
    "a public pile for cards laid face down": (
        "barnyard-roundup",
        "zone laid: bag of Card, hidden",
        "zone laid: bag of Card, public",
        "the pieces in `laid`",
        2,
    ),
    "a log line that names a hidden card": (
        "barnyard-roundup",
        "        claim = animal\n",
        '        claim = animal\n        say "{turn} lays {cards}."\n',
        "the narration",
        2,
    ),
    "a prompt that only the holder of a token gets": (
        "barnyard-roundup",
        "if players == 2 or not uses_tokens:",
        "if all(tokens[p][excuse_me] == 0 for p in Player if p != turn):",
        "the phase that comes next",
        3,
    ),
    "a move that is offered only when it would work": (
        "barnyard-roundup",
        '        require victim != turn else "you cannot rob yourself"\n',
        "        require victim != turn and hand[victim][animal] > 0\n",
        "their legal moves",
        1,
    ),
    "a count that gives a secret choice away": (
        "cheaty-mages",
        "        reveal bets_made(p)\n",
        "",
        "the variable `bets_shown",
        30,
    ),
    "a card that is handed over face down": (
        "cheaty-mages",
        "        move 1 of spell from hand[turn] to face_down_on[place]\n",
        "        move 1 of spell from hand[turn] to hand[next(turn)]\n",
        "the pieces in `hand[",
        31,
    ),
    "a turn that falls to whoever holds a card": (
        "barnyard-roundup",
        "phase guessing by receiver:",
        "phase guessing by (receiver if laid[crow] == 0 else turn):",
        "who is asked to act",
        3,
    ),
    "an end on a hidden condition": (
        "castle-nightingale",
        "        footsteps = card.steps\n",
        "        footsteps = card.steps\n"
        "        if armed[samurai][red] > 0:\n            win(samurai)\n",
        "whether the game ends",
        5,
    ),
    "a counter that is set from a hidden tile": (
        "castle-nightingale",
        "    let sings = armed[samurai][c.colour] > 0\n",
        "    let sings = armed[samurai][c.colour] > 0\n"
        "    looks = 1 if armed[samurai][red] > 0 else 0\n",
        "the variable `looks`",
        10,
    ),
    "a die rolled only when a hidden card says so": (
        "burger-boss",
        "    goto opening_roll if round == 1 else declaring",
        "    if mission[p1][ladies] > 0:\n        roll tie_break among (1, 1)\n"
        "    goto opening_roll if round == 1 else declaring",
        "whether a roll happens",
        6,
    ),
    "dice uncovered without being shown": (
        "burger-boss",
        "        reveal covered[p][n]\n",
        "",
        "the size of `ready[",
        7,
    ),
    "a game that ends if a mission says so": (
        "burger-boss",
        "    if is_finished:\n        goto closing\n",
        "    if mission[p2][men] > 0:\n        end\n",
        "whether the game ends",
        2,
    ),
    "a log line that reads hidden dice": (
        "ninja-taisen",
        "var dice[Suit]: 0..3 = 0",
        "var dice[Suit]: 0..3 = 0, hidden",
        "the narration",
        2,
    ),
}

# The game, the text and its replacement, the secret, words of the message, and the most steps.
SECRETS = {
    "a mission shown to the next player": (
        "burger-boss",
        "            draw 1 from spare_missions to mission[p]\n",
        "            draw 1 from spare_missions to mission[p]\n"
        "            reveal mission[p] to next(p)\n",
        "missions",
        "from a reveal",
        1,
    ),
    "cards set aside in the open": (
        "barnyard-roundup",
        "zone set_aside: bag of Card, hidden",
        "zone set_aside: bag of Card, public",
        "cards_set_aside",
        "from the pieces in `set_aside`",
        1,
    ),
    "a hand that the wrong player is shown": (
        "cheaty-mages",
        "        passed[turn] = true\n",
        "        passed[turn] = true\n        reveal hand[turn] to next(turn)\n",
        "hands_unseen",
        "from a reveal",
        31,
    ),
    "a tile that is played in the open": (
        "castle-nightingale",
        "action plan(secret card: Card, secret tile: Tile):",
        "action plan(secret card: Card, tile: Tile):",
        "nightingale_tile",
        "the argument `tile`",
        4,
    ),
}


def violation(spec, check):
    game = spec.game(Configuration())
    checker = Checker(spec, game, [ir.Check.parse(check)], seed=0)
    # As sampling would find, these games are too large to walk through.
    checker.samples.is_thinned = True
    decide_leaks(checker)
    return game, checker.statuses[ir.Check.parse(check)].violation[1].finding


@pytest.mark.slow
@pytest.mark.parametrize("mistake", LEAKS)
def test_a_planted_leak_is_found(tmp_path, mistake):
    name, old, new, words, most_steps = LEAKS[mistake]
    game, finding = violation(planted(tmp_path, name, old, new), "no_leak")
    print(len(finding.steps) - 1, finding.breach.message, finding.breach.span.line_text)
    assert Oracle(game, 0).confirms(finding)
    assert words in finding.breach.message
    assert len(finding.steps) - 1 <= most_steps
    assert finding.hint


@pytest.mark.slow
@pytest.mark.parametrize("mistake", SECRETS)
def test_a_planted_telling_is_found(tmp_path, mistake):
    name, old, new, secret, words, most_steps = SECRETS[mistake]
    _, finding = violation(planted(tmp_path, name, old, new), f"secret:{secret}")
    print(len(finding.steps) - 1, finding.breach.message, finding.breach.span.line_text)
    assert words in finding.breach.message
    assert len(finding.steps) - 1 <= most_steps
