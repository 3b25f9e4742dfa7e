"""Specs whose every game is one move, in a random state, through one of many random guards."""

from random import Random

_TABLE = """
players 2
pieces Card(cost: 0..3):
    3 ace(cost=1)
    2 two(cost=2)
    1 six(cost=0)
    2 ten(cost=3)
subset Odd: n in 1..9 if n % 2 == 1
zone deck: bag of Card, public, full
zone hand: bag of Card, public
zone pile: row of 3 Card, public
var a: 0..3 = 0
var b: -2..5 = 0
var far: 0..1100 = 0
var grid[1..3]: 0..1 = 0
var which: 0..99 = 0
metric chosen
metric held "Cards left" = sum(hand[k] * (k.cost + 1) * (k.cost + 1) for k in Card)
define fits(n: -9..2000) = a > 0 and n != b and any(grid[i] == n for i in 1..3 if i != a)
phase dealing:
    roll a
    roll b among (n for n in -2..5 if n != a)
    roll far
    for i in 1..3: roll grid[i]
    draw a + 2 from deck to hand
    roll which among (n for n in 0..LAST)
"""
_RANGES = ["0..2", "1..3", "-2..2", "Odd", "0..69"]
_OPERATORS = ["<", "<=", "==", "!=", ">", ">="]


def guarded_spec(random: Random, phases: int) -> str:
    lines = [_TABLE.replace("LAST", str(phases - 1))]
    lines += (f"    if which == {n}: goto choice{n}" for n in range(phases))
    lines.append("    end")
    for phase in range(phases):
        lines.append(f"phase choice{phase} by p1:")
        for action in range(random.randint(1, 3)):
            lines += _action(random, action)
    return "\n".join(lines)


def _action(random, number):
    parameters, values, handfuls = [], [], []
    if random.random() < 0.12:
        parameters, values = ["x: 0..1100"], ["x"]
    for name in () if values else "xyz"[: random.choice([0, 1, 1, 2, 2, 3])]:
        if random.random() < 0.35:
            parameters.append(f"{name}: handful of hand")
            handfuls.append(name)
        else:
            parameters.append(f"{name}: {random.choice(_RANGES[: 5 - bool(parameters)])}")
            values.append(name)
    counts = [f"{each}[{kind}]" for each in handfuls for kind in ("ace", "two", "six", "ten")]
    told = " + ".join(f"{each} * {5**n}" for n, each in enumerate([str(number), *counts, *values]))
    subjects = [*values, *random.sample(counts, len(handfuls)), *(f"size({h})" for h in handfuls)]
    body = []
    if len(values) > 1 and random.random() < 0.6:
        body += (f"require {_test(random, [each], 1)}" for each in values[-2:])
    for line in range(random.randint(0, 3)):
        if random.random() < 0.2:
            body.append(f"let v{line} = {random.choice([*subjects, 'a + b', '6 // a'])}")
            subjects.append(f"v{line}")
        body.append(f"require {_test(random, subjects or ['b'], 2)}")
    body.append(f"tally chosen by 1000000 + {told}")
    body += (f"move {each} from hand to {random.choice(['deck', 'pile'])}" for each in handfuls[:1])
    head = f"act{number}({', '.join(parameters)})" if parameters else f"act{number}"
    return [f"    action {head}:", *(f"        {each}" for each in (*body, "end"))]


def _test(random, subjects, depth):
    own, operator = random.choice(subjects), random.choice(_OPERATORS)
    other = random.choice(["0", "0", "1", "2", "a", "b", "far", random.choice(subjects)])
    if depth and random.random() < 0.35:
        one, two = (_test(random, subjects, depth - 1) for _ in range(2))
        return random.choice([f"({one} and {two})", f"({one} or {two})", f"not ({one} or {two})"])
    plain = [f"{own} {operator} {other}", f"{other} {operator} {own}", f"a {operator} b"]
    risky = ["grid[a] == 0", f"6 // ({own} - b) > 1", f"(a == 0 or grid[a] {operator} {own})"]
    others = [f"fits({own})", f"{own} % 2 == grid[1]", f"(a == 1 or {own} <= 1)", f"{own} in 1..2"]
    return random.choice(plain * 4 + risky + others)
