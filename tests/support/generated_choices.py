"""Small specs in which one choice, shown or not, decides what goes into a secret."""

from textwrap import indent

_TABLE = """players 3
pieces Card:
    2 ace
    2 king
zone deck: bag of Card, hidden, full
zone market: row of 2 Card, public
zone pile: row of 2 Card, hidden
zone stall[0..1]: bag of Card, public
zone hand[Player]: bag of Card, private
zone rack[Player]: row of 2 Card, hidden
var die: 0..1 = 0
var coin: 0..1 = 0, hidden
var note: 0..2 = 0, hidden
var code: 0..2 = 0, hidden
var flag[0..1]: bool = false, hidden
phase setup:
    draw 2 from deck to SOURCE
    roll coin
    goto choosing
"""
# The action's parameters, its opening, and the name of the choice.
_CHOICES = [
    ("(n: 0..1)", "pass", "n"),
    ("(secret n: 0..1)", "pass", "n"),
    ("(secret n: 0..1)", "reveal n to p2", "n"),
    ("", "roll die", "die"),
    ("", "pass", "coin"),
    ("", "reveal coin", "coin"),
    ("", "roll coin\nreveal coin to p3", "coin"),
]
# Where the set-up deals, the statements, and the secrets that they may fill.
_ZONES = ["hand[p1]", "hand", "rack[p1]"]
_PUTS = [
    ("market", "move market[1 + N] to ZONE", _ZONES),
    ("pile", "move pile[1 + N] to ZONE", _ZONES),
    ("market", "add (ace if N == 0 else king) to ZONE", _ZONES),
    ("market", "if N == 0:\n    add ace to ZONE\nelse:\n    add king to ZONE", _ZONES),
    ("market", "if N == 0:\n    add ace to ZONE\nelse:\n    add ace to ZONE", _ZONES),
    ("market", "if N == 0:\n    add ace to ZONE", _ZONES),
    ("market", "if N == 0:\n    add ace to ZONE\nelse:\n    draw 1 from deck to ZONE", _ZONES),
    ("market", "add N of ace to ZONE\nadd 1 - N of king to ZONE", _ZONES),
    ("stall[0]", "draw 1 from stall[0] to stall[1]\nmove all from stall[N] to ZONE", _ZONES),
    ("stall[0]", "move all from stall[0] to hand[p1 if N == 0 else p3]", ["hand[p1]", "hand"]),
    ("stall[0]", "draw 1 from stall[0] to stall[1]\nswap stall[N] with hand[p1]", ["hand[p1]"]),
    ("market", "for p in Player from (p1 if N == 0 else p3) if p != p2:\n"
     "    move top(market) to hand[p]", ["hand[p1]", "hand"]),
    ("pile", "flag[N] = true", ["flag", "flag[0]"]),
    ("pile", "flag[N] = false", ["flag", "flag[0]"]),
    ("pile", "for i in 0..1:\n    flag[i] = i == N", ["flag", "flag[1]"]),
    ("pile", "if N == 0:\n    code = 2", ["code"]),
    ("pile", "if N == 0:\n    reset code", ["code"]),
    ("pile", "note = N\ncode = note + 1", ["code"]),
    ("pile", "roll note among (0, 1)\ncode = note + N", ["code"]),
    ("pile", "code = (code + N + 1) % 3", ["code"]),
]  # fmt: skip


def spec_texts():
    for parameters, opening, choice in _CHOICES:
        for source, put, secrets in _PUTS:
            for secret in secrets:
                zone = "hand[p1]" if secret == "hand" else secret
                body = f"{opening}\n{put.replace('ZONE', zone).replace('N', choice)}\nend"
                kept = "for p in (p1, p3): hand[p]" if secret == "hand" else f": {secret}"
                yield (
                    f"{_TABLE.replace('SOURCE', source)}phase choosing by p1:\n"
                    f"    action choose{parameters}:\n{indent(body, ' ' * 8)}\n"
                    f"secret kept {kept} from p2 while phase == choosing\n"
                )
