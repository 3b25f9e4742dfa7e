"""Tiny random specs with unseen actions, whose steps are often silent.

Half are `generated_secrets`' with an unseen stage, for every statement. The others use a few lines
that bear on what a player remembers, and on how many steps there have been.
"""

from textwrap import indent

from tests.support import generated_secrets

_TABLE = """
var one: 0..1 = 0, hidden
var other: 0..1 = 0, hidden
var count: 0..2 = 0, hidden
var mine[Player]: 0..1 = 0, private
var open: 0..1 = 0
var turn: Player = p1
secret kept: {kept} from p2
"""
_QUIET = [
    *("one = 1", "one = 1 - one", "other = one", "other = 1 - other", "swap one with other"),
    *("roll other", "count = min(2, count + 1)", "count = 1", "mine[turn] = 1", "one = one"),
    "reveal one to turn\nmine[turn] = one",
]
_LOUD = [
    *("open = 1", "open = 1 - open", "open = one", "mine[p2] = other", "turn = next(turn)"),
    *('say "Hm."', 'say "{one}"', "reveal one", "reveal other to p2", "reveal one\nopen = one"),
    *("roll open", "goto later", "end"),
]
_TESTS = ["one == 1", "other == 0", "count == 0", "count < 2", "open == 0", "one == other"]
_USES = [
    *("open = one", "open = other", "open = min(1, count)", "mine[p2] = one", "pass"),
    *("reveal one\nopen = one", "open = 1 if one == other else 0"),
]


def _block(heading, lines):
    return f"{heading}:\n" + indent("\n".join(lines), "    ")


def _action(rng, name):
    has_argument = rng.random() < 0.3
    tests = _TESTS + ["n == 1"] * 4 * has_argument
    lines = [f"require {rng.choice(tests)}"] * (rng.random() < 0.3)
    lines += rng.choices(_QUIET + ["other = n"] * 3 * has_argument, k=rng.randint(1, 2))
    if rng.random() < 0.5:
        loud = rng.choice(_LOUD)
        lines.append(_block(f"if {rng.choice(tests)}", [loud]) if rng.random() < 0.7 else loud)
    return _block(f"unseen action {name}{'(n: 0..1)' * has_argument}", lines)


def _about_memory(rng):
    actions = [_action(rng, f"sneak{n}") for n in range(rng.choice([1, 1, 2, 2, 3]))]
    if rng.random() < 0.8:
        guard = [f"require {rng.choice(_TESTS)}"] * (rng.random() < 0.3)
        actions.append(_block("action stop", [*guard, rng.choice(_USES), "goto later"]))
    phases = [
        _block(f"phase sneaking by {rng.choice(['p1', 'turn'])}", actions),
        _block("phase later", [rng.choice(_USES), rng.choice(["end", "end", "goto sneaking"])]),
    ]
    if rng.random() < 0.6:
        opening = rng.sample(["roll one\nreveal one", "roll other", "other = one", "pass"], 2)
        phases.insert(0, _block("phase setup", [*opening, "goto sneaking"]))
    table = _TABLE.format(kept=rng.choice(["one", "other", "count"]))
    return "\n".join([f"players {rng.choice([2, 2, 3])}", table, *phases, ""])


def spec_text(rng):
    if rng.random() < 0.5:
        return generated_secrets.spec_text(rng, unseen=True)
    return _about_memory(rng)
