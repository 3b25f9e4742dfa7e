"""Random effects, each written both as a spec and as Python generators that yield at an ask."""

import random
from itertools import count
from textwrap import indent

import pytest

from engines import views
from engines.reference import Reference
from tests.support.seeds import seed_for
from tests.support.snippets import game_of

HEAD = """players 3
var total: 0..6 = 0
var coin: 0..1 = 0, hidden
table seats[0..2]: Player = (p1, p2, p3)
phase toss:
    roll coin
    goto playing
"""
DEPTH = 3


class Left(Exception):
    pass


class Broken(Exception):
    pass


def under(heading, lines):
    return [heading, *(f"    {line}" for line in lines)]


class Effect:
    """Each method gives the lines of the spec, and those of the model."""

    def __init__(self, rng, *, tells):
        self.rng, self.tells, self.serial = rng, tells, count()
        rules = [self.block(["n"], 1, ["r1"]), self.statement(["n"], 2, ["r0", "r1"], "ask")]
        go = self.block(["n"], 2, ["r0", "r1"])
        spec, model = [], []
        for number, (ours, theirs) in enumerate(rules):
            bound = f", at most {DEPTH} deep" * number
            spec += under(f"rule r{number}(n: 0..2){bound}:", ours)
            too_deep = [f"if depth == {DEPTH}: raise Broken", "depth += 1"] * number
            model += under(f"def r{number}(n, depth):", [*too_deep, *theirs, "yield from ()"])
        spec += under("phase playing by p1:", under("action go(secret n: 0..1):", go[0]))
        model += under("def go(n, depth=0):", [*go[1], "yield from ()"])
        self.spec, self.model = HEAD + "\n".join(spec) + "\n", "\n".join(model)

    def value(self, names):
        one, other = (
            self.rng.choice([*names, *names, "total", "total", "coin", "1"]) for _ in "ab"
        )
        return f"({one} + {other}) % 3"

    def block(self, names, depth, rules):
        spec, model = [], []
        for _ in range(self.rng.randint(1, 3)):
            if self.rng.random() < 0.3:
                name, value = f"v{next(self.serial)}", self.value(names)
                spec, model = [*spec, f"let {name} = {value}"], [*model, f"{name} = {value}"]
                names = [*names, name]
            ours, theirs = self.statement(names, depth, rules)
            spec, model = spec + ours, model + theirs
        return spec, model

    def statement(self, names, depth, rules, kind=None):
        value, name = self.value(names), f"v{next(self.serial)}"
        kinds = (
            ["add"] * 4
            + ["call", "call", "call", "leave"]
            + ["ask", "ask", "if", "for", "while"] * 2 * bool(depth)
        )
        kind = kind or self.rng.choice(kinds)
        if kind == "add" and not self.tells:
            value = self.rng.choice(["1", "2"])
        if kind == "add":
            line = f"total = (total * 3 + {value}) % 7"
            return [line], [f"globals()['total'] = {line[8:]}"]
        if kind in ("call", "leave"):
            rule, test = self.rng.choice(rules), f"if {self.value(names)} == 1: "
            if kind == "leave":
                return [f"{test}goto playing"], [f"{test}raise Left"]
            test = self.rng.choice([test, ""])
            return [f"{test}{rule}({value})"], [f"{test}yield from {rule}({value}, depth)"]
        inside = [*names, name] if kind in ("ask", "for") else names
        ours, theirs = self.block(inside, depth - 1, rules)
        if kind == "for":
            test = f"{self.value(inside)} != 0"
            heading = f"for {name} in range(0, {value} + 1):"
            spec = under(f"for {name} in 0..{value} if {test}:", ours)
            return spec, under(heading, under(f"if {test}:", theirs))
        if kind == "while":
            counted = [f"if not {value} == 1: break", f"if {name} == 2: raise Broken", *theirs]
            spec = under(f"while {value} == 1, at most 2 times:", ours)
            return spec, under(f"for {name} in range(3):", counted)
        our_else, their_else = self.block(names, depth - 1, rules)
        our_else, their_else = under("else:", our_else), under("else:", their_else)
        if kind == "if":
            heading = f"if {value} != 1:"
            return under(heading, ours) + our_else, under(heading, theirs) + their_else
        declines, skips = self.rng.choice([(1, 0), (0, 1), (1, 1)])
        secret, player = self.rng.choice(["", "secret "]), self.rng.choice([*names, "1"])
        heading = f"ask seats[{player}] to pick({secret}{name} in 1..{value})"
        heading += " or decline" * declines + " if able" * skips + ":"
        moves = f"[*range(1, {value} + 1), *[0] * {declines}]"
        asking = f"{name} = (yield {player}, {moves}) if {value} or not {skips} else 0"
        return under(heading, ours) + our_else, [asking, *under(f"if {name}:", theirs), *their_else]


def first(odds):
    return next(odds.possible())[0]


@pytest.mark.parametrize("seed", range(12))
def test_the_cut_effect_plays_as_the_model_does(seed):
    rng = random.Random(seed_for(seed))
    effect = Effect(rng, tells=True)
    game = game_of(effect.spec)
    engine, model = Reference(game), {"Left": Left, "Broken": Broken}
    exec(effect.model, model)
    cells = {each.name: each.base for each in game.variables}
    inner = [
        n
        for each in game.variables
        if each.is_kept
        for n in range(each.base, each.base + each.length)
    ]
    for _ in range(40):
        state = [*engine.step(game.initial, None, first).after]
        for name, values in (("total", 7), ("coin", 2)):
            model[name] = state[cells[name]] = rng.randrange(values)
        move = rng.choice(engine.moves(state := tuple(state)))
        running, answer = model["go"](*move.arguments), None
        while True:
            step = engine.step(state, move, first)
            state = step.after
            try:
                seat, allowed = running.send(answer)
            except Broken:
                assert step.fault, effect.spec
                break
            except (StopIteration, Left):
                seat = None
            assert not step.fault and state[cells["total"]] == model["total"], effect.spec
            if seat is None:
                assert engine.phase(state).name == "playing"
                assert all(state[n] == game.initial[n] for n in inner), effect.spec
                break
            moves = {sum(each.arguments): each for each in engine.moves(state)}
            assert (engine.actor(state), [*moves]) == (seat, allowed), effect.spec
            move = moves[answer := rng.choice(allowed)]


SUBTLE = [
    "if coin == 1: wait\nelse: wait",
    "for i in 0..1 if i == coin: wait",
    "for i in 0..1: maybe(i)",
    "maybe(0)\nmaybe(1)",
    "let kept = coin\nwait\ncoin = kept",
    "wait\ncoin = n",
]
WAITING = """rule wait:
    ask p2 to nod: pass
rule maybe(i: 0..1):
    if i == coin: wait
phase playing by p1:
    action go(secret n: 0..1):
"""


@pytest.mark.parametrize("case", [*SUBTLE, *range(6)])
def test_what_a_player_sees_of_a_waiting_effect_follows_from_the_play_as_they_saw_it(case):
    if isinstance(case, str):
        text = HEAD + WAITING + indent(case, " " * 8)
    else:
        text = Effect(random.Random(seed_for(case)), tells=False).spec
    game = game_of(text)
    engine = Reference(game)
    total = next(each.base for each in game.variables if each.name == "total")
    for seat in range(game.players):
        # Each is the states of plays that have looked alike so far, kept values apart.
        alike = {frozenset(step.after for step in engine.steps_from(game.initial))}
        for _ in range(5):
            following = {}
            for states in sorted(alike, key=sorted)[:12]:
                assert len({views.view(game, each, seat) for each in states}) == 1, text
                for step in (n for each in states for n in engine.steps_from(each) if not n.fault):
                    seen = views.observe(game, step, seat).move, engine.actor(step.after)
                    key = states, *seen, step.after[0], step.after[total]
                    following.setdefault(key, set()).add(step.after)
            alike = set(map(frozenset, following.values()))
