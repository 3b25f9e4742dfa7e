"""Tiny random games for `terminates`, `can_end` and `strategy`, both sound and unsound."""

from tests.support.generated_statements import indented

_HEAD = """players 2
pieces Card:
    2 ace
    two
zone deck: bag of Card, hidden, full
zone pile: bag of Card, public
zone line: row of 2 Card, hidden
var a: 0..3 = {a}
var b: 0..2 = {b}
var flag: bool = false
var turn: Player = p1
var own[Player]: 0..1 = 0, private
ranking p by a if p == turn else b
"""
_TESTS = ("a == 0", "a > 0", "a < 2", "a != b", "a + b < 4", "b == 2", "b > 0", "b < 2", "flag")
_TESTS += ("not flag", "turn == p1", "size(deck) > 0", "size(pile) < 2", "pile[two] == 0", "a < 3")
_PEEKS = ("own[p1] == 0", "own[p2] == 0", "own[turn] == 0", "deck[ace] > 0", "line[ace] == 0")
_PEEKS += ("ace in line", "line[ace] + line[two] < 2", "(size(line) == 0 or top(line) == two)")
_FAULTING = ("3 // a > 1", "a % b == 0", "the(pile) == ace")
_LAYING = (
    ["if size(line) < 2 and size(deck) > 0:", "    draw 1 from deck to line"],
    ["if size(line) < 2 and size(deck) > 0:", "    draw 1 from deck to line face up"],
    ["reveal line to turn"],
)
_PROGRESS = (
    ["if a == 0:", "    end", "a -= 1"],
    ["if a == 0:", "    end", "a -= 1", "roll b"],
    ["if b == 2:", "    end", "b += 1"],
    ["if size(deck) == 0:", "    end", "draw 1 from deck to pile"],
    ["if flag:", "    end", "flag = true"],
    ["if b < 2:", "    b += 1", "elif a > 0:", "    b = 0", "    a -= 1", "else:", "    end"],
    ["if a == 0:", "    end", "a -= 1", "b = min(2, b + 1)"],
)
_CHANCY = (
    ["roll a", "if a == 0:", "    end"],
    ["roll flag", "if flag:", "    a = max(0, a - 1)", "if a == 0:", "    end"],
    ["roll b among (0, 1)", "if b == 2:", "    end"],
    ["draw min(1, size(deck)) from deck to pile", "if pile[two] > 0:", "    end"],
)
_REGRESS = ("a = min(3, a + 1)", "b = 0", "move all from pile to deck", "flag = not flag", "roll b")
_IDLE = ("turn = next(turn)", "turn = next(turn)", "roll own[turn]", "pass")
_PHASES = ("one", "other", "upkeep")


def ending_spec(rng):
    is_tame = rng.random() < 0.45
    lines = _HEAD.format(a=rng.randint(1, 3), b=rng.randint(0, 1)).splitlines()
    for phase, actor in (("one", "turn"), ("other", rng.choice(["turn", "p1", "p2"]))):
        actions = []
        for number in range(rng.randint(1, 2)):
            guard = [f"require {_test(rng, 'n == 1')}"] * (rng.random() < (0.6 if number else 0.12))
            body = [*guard, *_effect(rng, is_tame, ["if n == 1:"])]
            actions += indented(f"action {phase}{number}(n: 0..1)", body)
        lines += indented(f"phase {phase} by {actor}", actions)
    lines += indented("phase upkeep", _effect(rng, is_tame, []))
    risky = [rng.choice(_FAULTING)] * (3 * (rng.random() < 0.15))
    lines.append(f"terminates spell: {_test(rng, 'phase == one', 'phase != upkeep', *risky)}")
    if rng.random() < 0.3:
        parts = rng.sample(["a", "-b", "size(deck)", "flag", "-(6 // a)", "a % b"], 2)
        lines.append(f"measure hint: {', '.join(parts)}")
    if rng.random() < 0.25:
        check = rng.choice(["terminates", "terminates:spell", "strategy:plan", "never_stuck"])
        lines += indented(f'known {check} "Expected"', [f"when {_test(rng, *risky)}"])
    return "\n".join(lines + _strategy(rng, risky)) + "\n"


def possible_spec(rng):
    goal = _test(rng, "phase == over", "(phase == over and wins(p))", "turn == p")
    risky = [rng.choice(_FAULTING)] * (rng.random() < 0.15)
    goal += f" and {risky[0]}" if risky and rng.random() < 0.5 else ""
    during = f" while {_test(rng, 'phase == one', 'a > 1', *risky)}" * (rng.random() < 0.75)
    known = indented('known possible:hope "Expected"', [f"when {_test(rng)}"])
    lines = [f"possible hope for p in Player: {goal}{during}", *known * (rng.random() < 0.2)]
    return ending_spec(rng) + "\n".join(lines) + "\n"


def _test(rng, *extras):
    first, second = (rng.choice(_TESTS + extras * 3) for _ in range(2))
    return rng.choice([first, first, f"({first} or {second})", f"({first} and {second})"])


def _effect(rng, is_tame, conditions):
    lines = []
    for _ in range(rng.randint(1, 2)):
        if is_tame or rng.random() < 0.5:
            part = rng.choice(_PROGRESS if is_tame or rng.random() < 0.5 else _CHANCY)
        else:
            part = [rng.choice(_REGRESS if rng.random() < 0.95 else ["b += 1"])]
        if rng.random() < (0.08 if is_tame else 0.4) or (conditions and lines):
            part = [rng.choice([*conditions * 2, f"if {_test(rng)}:"]), *(f"    {x}" for x in part)]
        lines += part
    lines += [rng.choice(_REGRESS)] * (rng.random() < 0.12)
    lines += rng.choice(_LAYING) * (rng.random() < 0.15)
    return [*lines, rng.choice(_IDLE), f"goto {rng.choice(_PHASES)}"]


def _strategy(rng, risky):
    limits = [
        "n == 0",
        "n == 0",
        "n == 1",
        f"n == 0 or {_test(rng, *risky)}",
        f"n == 1 or {_test(rng, *_PEEKS)}",
    ]
    limits += [_test(rng, "n == 0"), f"n == 0 or {rng.choice(_PEEKS)}"]
    goal = _test(rng, *risky)
    start = rng.choice(
        [goal, goal, f"{goal} and {_test(rng)}", _test(rng, "phase == other", *risky)]
    )
    lines = [f"{action}(n) only if {rng.choice(limits)}" for action in ("one0", "other0")]
    lines += [f"by {rng.choice(['p1', 'p2'])}", f"from {start}", f"keeps {goal}"]
    return indented(
        'strategy plan "A plan"', lines + [f"given {_test(rng, *risky)}"] * rng.randint(0, 1)
    )
