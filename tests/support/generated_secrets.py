"""Small random specs about hidden things, of which about half leak.

Each is a few phases of idioms. Most idioms come in a careful form and a careless one, and whether a
careless one leaks depends on what went before: a value may have been revealed, or never rolled.
"""

import re
from textwrap import indent

# By the word that calls for it: a declaration, and how the set-up may fill it.
_COMPONENTS = {
    "hand": (
        "zone hand[Player]: bag of Card, private",
        "draw min(COUNT, size(deck)) from deck to hand[SEAT]",
    ),
    "pile": ("zone pile: row of 3 Card, hidden", "draw min(2, size(deck)) from deck to pile"),
    "heap": ("zone heap: row of 3 Card, hidden", None),
    "table": ("zone table: bag of Card, public", None),
    "deck|ace|Card": ("zone deck: bag of Card, hidden, full", None),
    "h": ("var h: 0..2 = 0, hidden", "roll h"),
    "g": ("var g: 0..2 = 0, hidden", "roll g among (0, 1)"),
    "mine": ("var mine[Player]: 0..2 = 0, private", "roll mine[SEAT]"),
    "open": ("var open: 0..2 = 0", None),
    "shown": ("var shown: bool = false", None),
    "turn": ("var turn: Player = p1", None),
}
_SUPPLIES = [
    "pieces Card(points: 0..2):\n    2 ace(points=2)\n    two(points=1)",
    "pieces Card(points: 0..2):\n    ace(points=2)\n    two(points=1)",
    "pieces Card(points: 0..2):\n    ace(points=2)\n    two(points=1)\n    joker(points=0)",
]
_SOURCES = [
    "roll h",
    "roll h",
    "roll g among (0, 1)",
    "roll mine[turn]",
    "draw min(1, size(deck)) from deck to hand[turn]",
    "draw min(2, size(deck)) from deck to hand[turn]",
    "draw min(2, size(deck)) from deck to pile",
]
_CAREFUL = [
    *_SOURCES,
    "turn = next(turn)",
    "reveal V",
    "reveal V to SEAT",
    "reveal TEST",
    "reveal V\nopen = V",
    "reveal V to turn\nmine[turn] = V",
    "reveal TEST\nif TEST:\n    EFFECT",
    "if TEST:\n    reveal V\n    open = V",
    "if TEST:\n    reveal 1\n    open = 1\nelse:\n    reveal 2\n    open = 2",
    "if TEST:\n    reveal 1\nelse:\n    reveal 1",
    "if TEST:\n    reveal true\n    EFFECT\nelse:\n    reveal 1",
    "if TEST:\n    reveal 1\n    EFFECT",
    "if TEST:\n    roll open\nelse:\n    roll open among (0, 1)",
    'if TEST:\n    say "Hm."\nelse:\n    say "Hm."',
    "if TEST:\n    roll g",
    "reveal h\nshown = true",
    "if shown:\n    open = h",
    "reveal h + g\nopen = (h + g + 1) % 3",
    "g = V",
    "h = open\nshown = true",
    "roll h\nshown = false",
    "reveal hand[turn]\nmove all from hand[turn] to table",
    "reveal hand[turn] to next(turn)\nmove all from hand[turn] to hand[next(turn)]",
    "reveal pile to turn\nmove all from pile to hand[turn]",
    "reveal pile to SEAT",
    "turn pile face up",
    "shuffle pile",
    "swap pile with heap",
    "if size(pile) > 0:\n    reveal pile[1] to turn\n    move pile[1] to heap",
    "if size(pile) > 0:\n    turn top(pile) face up\n    move top(pile) to table",
    "draw min(1, size(deck)) from deck to table",
    "draw min(1, size(hand[turn])) from hand[turn] to hand[next(turn)]",
    "move all from table to deck",
    "roll open among (V, V)",
]
_CARELESS = [
    "open = V",
    "open = h",
    "mine[SEAT] = V",
    'say "It is {V}."',
    "if TEST:\n    EFFECT",
    "reveal V to SEAT\nopen = V",
    "reveal TEST\nopen = V",
    "reveal h + g\nopen = h",
    "if TEST:\n    reveal 1\n    open = 1\nelse:\n    reveal 1\n    open = 2",
    "if TEST:\n    reveal 1\n    EFFECT\nif not (TEST):\n    reveal 1",
    "if TEST:\n    reveal hand[turn]\n    EFFECT\nelse:\n    reveal pile",
    "if TEST:\n    reveal ace\n    EFFECT\nelse:\n    reveal pile",
    "if TEST:\n    roll open\nreveal TEST",
    "if TEST:\n    roll open\nelse:\n    draw min(1, size(deck)) from deck to table",
    "if TEST:\n    reveal 1 to p1\n    open = 1\nelse:\n    reveal 1 to p2",
    "if shown:\n    reveal V\nopen = V",
    'if TEST:\n    say "It is 1."\nelse:\n    say "It is {V}."',
    "draw min(V, size(deck)) from deck to table",
    "roll h",
    "shown = true",
    "move all from hand[turn] to hand[next(turn)]",
    "move all from hand[turn] to table",
    "move all from pile to hand[turn]",
    "move hand[turn][ace] of ace from hand[turn] to deck",
    "if size(pile) > 0:\n    move top(pile) to table",
    "if size(pile) > 0:\n    reveal pile[1]\n    move top(pile) to table",
    "if size(pile) > 0 and TEST:\n    reveal pile[1] to turn",
    "reveal pile\nshuffle pile\nif size(pile) > 0:\n    open = pile[1].points",
    "swap hand[p1] with hand[p2]",
]
_EFFECTS = ["open = 2", 'say "Aha."', "end", "roll open", "turn = next(turn)", "mine[p2] = 1"]
_VALUES = ["h", "h", "h", "g", "mine[turn]", "mine[p1]", "min(2, hand[turn][ace])"]
_ACTIONS = [
    "action bid(secret n: 0..2):\n    mine[turn] = n",
    "action hide(secret n: 0..2):\n    h = n",
    "action name(n: 0..2):\n    h = n",
    "action boast(secret n: 0..2):\n    mine[turn] = n\n    reveal n > 0",
    "action use(n: 0..2):\n    require mine[turn] == n\n    open = mine[turn]",
    "action play(c: Card):\n    require hand[turn][c] > 0\n"
    "    move 1 of c from hand[turn] to table",
    "action lay(secret c: Card):\n    require hand[turn][c] > 0\n"
    "    move 1 of c from hand[turn] to pile",
    "action peek:\n    reveal h to turn\n    mine[turn] = h",
    "action think:\n    pass",
]
_CARELESS_ACTIONS = [
    "action blurt(secret n: 0..2):\n    open = n",
    "action guess(n: 0..2):\n    require V != n",
    "action drop(secret cards: handful of hand[turn]):\n    move cards from hand[turn] to deck",
]
_SECRETS = ["h", "h", "mine[p1]", "mine", "hand[p1]", "pile", "deck"]
_WHILE = ["", "", " while not shown", " while phase == stage0", " while turn == p2"]


def _about(idioms, has_cards):
    return [each for each in idioms if has_cards or not re.search("hand|pile|deck|ace", each)]


def _block(heading, lines):
    return f"{heading}:\n" + indent("\n".join(lines), "    ")


def spec_text(rng):
    care, has_cards = rng.choice([1, 0.85, 0.7, 0.4]), rng.random() < 0.5

    def pick(idioms):
        return rng.choice(_about(idioms, has_cards))

    def filled(text):
        value = pick(_VALUES)
        text = text.replace("TEST", f"{value} {pick(['==', '!=', '>'])} {rng.randint(0, 1)}")
        text = text.replace("SEAT", pick(["turn", "next(turn)", "p1", "p2"]))
        text = text.replace("COUNT", pick(["1", "1", "2"]))
        return text.replace("EFFECT", pick(_EFFECTS)).replace("V", value)

    def idioms(fewest, most):
        kinds = (_CAREFUL if rng.random() < care else _CARELESS for _ in range(most))
        return [filled(pick(kind)) for kind in kinds][: rng.randint(fewest, most)]

    stages, parts = rng.choice([1, 2, 2, 3]), []
    for number in range(stages):
        leave = f"goto stage{number + 1}" if number + 1 < stages else "end"
        leave = "goto stage0" if leave == "end" and rng.random() < 0.15 else leave
        if rng.random() < 0.6:
            parts.append(_block(f"phase stage{number}", [*idioms(1, 2), leave]))
            continue
        action = filled(pick(_ACTIONS if rng.random() < care else _CARELESS_ACTIONS))
        actions = [action + "\n" + indent("\n".join([*idioms(0, 1), leave]), "    ")]
        actions.append(_block("action rest", [*idioms(0, 1), leave]))
        actor = "turn" if rng.random() < (1 + care) / 2 else filled("p1 if TEST else p2")
        parts.append(_block(f"phase stage{number} by {actor}", actions))
    parts.append(f"ranking p by {pick(['0', '0', '0', 'open', 'mine[p]', 'h'])}")
    parts.append(f"secret kept: {pick(_SECRETS)} from {pick(['p2', 'p2', 'p1'])}{pick(_WHILE)}")
    later = idioms(0, 1)

    def components():
        text = "\n".join([*parts, *later])
        return [each for word, each in _COMPONENTS.items() if re.search(rf"\b({word})\b", text)]

    opening = [filled(fill) for _, fill in components() if fill and rng.random() < 0.9]
    parts.insert(0, _block("phase setup", [*opening, *later, "goto stage0"]))
    later.append("deck" * any("Card" in declaration for declaration, _ in components()))
    heading = [f"players {pick(['2', '2', '2', '3'])}", *(each for each, _ in components())]
    return "\n".join([*heading, rng.choice(_SUPPLIES), *parts]) + "\n"
