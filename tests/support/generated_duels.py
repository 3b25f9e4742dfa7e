"""Tiny random games of two rivals, in which each loses what the other gains."""

from textwrap import indent

_EFFECTS = [
    *("pot = (pot + 1) % 3", "pot = (pot + card[turn]) % 3", "card[turn] = pot", "roll pot"),
    *("roll card[turn] among (0, 0, 2)", "swap card[p1] with card[p2]", "mask = pot"),
    *("reveal card[turn]", "reveal card[next(turn)] to turn", 'say "{mask}"', "roll mask"),
    *("last[turn] = pot", "moves += 1", "roll last[turn]\npot = last[turn]"),
    "if card[turn] == pot:\n    settle(1)",
]
_PRIZES = [
    *("card[p1] - card[p2]", "(card[p1] + pot) % 3 - 1", "1 if mask == pot else -1"),
    *("2 if card[p1] == card[p2] else -1", "(mask + card[p2] + pot) % 3 - 1"),
]


def _block(heading, lines):
    return f"{heading}:\n" + indent("\n".join(lines), "    ")


def _stage(rng, number, leave, has_secrets):
    if has_secrets and rng.random() < 0.2:
        action = _block("action bid(n: 0..1)", ["pot = (pot + n * card[p] + n) % 3"])
        return _block(f"phase stage{number} by all p", [action, _block("then", [leave])])
    actions = []
    for name in ("one", "two"):
        lines = rng.sample(_EFFECTS, rng.randint(1, 2))
        heading = f"action {name}"
        if name == "two" and rng.random() < 0.4:
            heading += f"({'secret ' * has_secrets}n: 0..1)"
            lines.insert(0, "mask = n")
        heading = "unseen " * (has_secrets and rng.random() < 0.2) + heading
        actions.append(_block(heading, [*lines, *["turn = next(turn)"] * (number != 1), leave]))
    return _block(f"phase stage{number} by turn", actions)


def duel_text(rng, *, has_secrets):
    private, hidden = (", private", ", hidden") if has_secrets else ("", "")
    stages = rng.randint(2, 3)
    leaves = [*(f"goto stage{n}" for n in range(1, stages)), f"settle({rng.choice(_PRIZES)})"]
    deal = [f"roll card[{seat}] among (0, 1, 1)" for seat in ("p1", "p2") if rng.random() < 0.7]
    parts = [
        "players 2",
        f"var card[Player]: 0..2 = 0{private}",
        f"var mask: 0..2 = 0{hidden}",
        "var pot: 0..2 = 0\nvar last[Player]: 0..2 = 0\nvar moves: 0..9 = 0",
        "var chips[Player]: -2..2 = 0\nvar turn: Player = p1",
        _block("rule settle(won: -2..2)", ["chips[p1] = won", "chips[p2] = -won", "end"]),
        _block("phase deal", [*deal, "goto stage0"]),
        *(_stage(rng, number, leave, has_secrets) for number, leave in enumerate(leaves)),
        "ranking p by chips[p]\n",
    ]
    return "\n".join(parts)
