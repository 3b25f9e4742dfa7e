"""`seen by`, against the sets of players that each declaration names."""

import random
from itertools import product

import pytest

from engines import views
from engines.reference import Reference
from properties.checker import Checker
from reports.stories.plays import story
from reports.stories.words import Words
from rulespec import Configuration, ir, loads
from tests.support.deciders import decide_leaks
from tests.support.snippets import CARDS, Play, error_of, game_of, source

IDLE = "phase idle:\n    end"
SPIES = """
var spy[p in Player]: bool = false, seen by q if q == p or (spy[p] and spy[q])
phase dealing:
    for p in Player:
        roll spy[p]
    goto talking
phase talking by p1:
    action talk:
        pass
    action stop:
        end
"""


@pytest.mark.parametrize(
    ("who", "sees"),
    [
        ("others", lambda p, q: q != p),
        ("p", lambda p, q: q == p),
        ("p2", lambda p, q: q == 1),
        ("next(p)", lambda p, q: q == (p + 1) % 4),
        ("(p, next(next(p)))", lambda p, q: (q - p) % 2 == 0),
        ("everybody if p == p1", lambda p, q: p == 0),
        ("others if players > 4", lambda p, q: False),
        ("q if ordinal(q) % 2 == ordinal(p) % 2", lambda p, q: (q - p) % 2 == 0),
        ("q if knows(q, p)", lambda p, q: q == p),
        ("q if not (q != p and not night)", lambda p, q: q == p),
    ],
)
def test_who_always_sees(who, sees):
    text = f"""
    var night: bool = false
    define knows(q: Player, p: Player) = night or q == p
    var x[p in Player]: 0..1 = 0, seen by {who}
    """
    game = game_of(source(text, IDLE, players="4"))
    assert bool(game.sights) == ("night" in who or "knows" in who)
    for p, q in product(range(4), repeat=2):
        assert views.always_sees(game, game.variables[-1], (p,), q) == sees(p, q)


def test_a_draw_is_told_to_the_others():
    text = "zone brow[Player]: row of 2 Card, seen by others\nphase deal:\n"
    text += "    draw 1 from deck to brow[p1]\n    end"
    play = Play(game_of(source(CARDS, text))).take(chance=["two"])
    assert ["two" in play.told(seat) for seat in (0, 1)] == [False, True]
    assert [play.sees(seat)["brow[p1]"] for seat in (0, 1)] == ["?", "two (face down)"]


@pytest.mark.parametrize("spies", list(product([False, True], repeat=3)))
def test_spies_know_each_other(spies):
    play = Play(game_of(source(SPIES, players="3"))).take(chance=[str(s).lower() for s in spies])
    for q in range(3):
        known = {p for p in range(3) if p == q or (spies[p] and spies[q])}
        assert set(play.sees(q)) == {f"spy[p{p + 1}]" for p in known}


def test_a_story_tells_only_what_has_just_come_into_view():
    play = Play(game_of(source(SPIES, players="3")))
    steps = [play.take(chance=["true", "false", "true"]).step, play.take("talk").step]
    told = [story(Words(play.game), steps, seat=seat, cite=False) for seat in (0, 1)]
    assert [sum("Shown" in line for line in lines) for lines in told] == [1, 0]
    assert "Player 3" in next(line for line in told[0] if "Shown" in line)


def test_each_step_ends_by_revealing_what_the_view_then_has():
    text = """
    var code: 0..3 = 0, seen by turn if phase != rest
    var turn: Player = p1
    rule leave(n: 0..2):
        for i in 1..2 if i == n:
            goto rest if n == 1 else next(phase)
    phase work by turn:
        action go(n: 0..2):
            turn = next(turn)
            roll code
            leave(n)
    phase more:
        goto work
    phase rest:
        goto work
    """
    engine, rng = Reference(game_of(source(text))), random.Random(0)
    state = engine.game.initial
    for _ in range(60):
        step = engine.step(state, rng.choice(engine.options(state)), lambda _: rng.randrange(4))
        seen = [(s[2], s[1]) for s in (step.before, step.after) if s[0] != 2]
        told = [(e.audience.bit_length() - 1, *e.values) for e in step.events if e.audience]
        assert told == seen
        state = step.after


def verdict(text, name):
    spec, check = loads(source(text)), ir.Check.parse(name)
    checker = Checker(spec, spec.game(Configuration()), [check], seed=0)
    decide_leaks(checker)
    status = checker.statuses[check]
    return "violated" if status.violation else "proved" if status.proof else "open"


@pytest.mark.parametrize(("during", "expected"), [("night", "violated"), ("day", "proved")])
def test_a_secret_that_lies_in_view_as_a_step_begins_is_told(during, expected):
    text = f"""
    var code: 0..1 = 0, seen by p2 if phase == night
    phase setup:
        roll code
        goto night
    phase night:
        goto day
    phase day:
        end
    secret kept: code from p2 while phase == {during}
    """
    assert verdict(text, "secret:kept") == expected


@pytest.mark.parametrize(("read", "expected"), [("code", "violated"), ("shown", "proved")])
def test_what_is_in_view_excuses_no_other_leak(read, expected):
    text = f"""
    var code: bool = false, hidden
    var shown: bool = false, seen by everybody if phase != setup
    var die: 0..0 = 0
    phase setup:
        roll code
        roll shown
        goto play
    phase play:
        if {read}:
            roll die
        goto last
    phase last:
        end
    """
    assert verdict(text, "no_leak") == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("var x: bool = false, seen by others", "its first index is not a player"),
        ("var x: bool = false, seen by captian if x", "nothing called `captian`"),
        ("var x: bool = false, seen by 3", "expected a `Player`"),
        ("var x: bool = false, seen by q if q", "expected true or false"),
        ("var x: bool = false, seen others", "expected `by`"),
        ("var x[p in Player]: bool = false, private", "only `seen by` reads an index by name"),
        ("var x[p in Player][p in Player]: bool = false, seen by p", "`p`"),
        ("var x[1..60000]: bool = false, seen by p1", "too many pairs"),
        (
            "var x: bool = false, seen by p1 if x\nphase go by p1:\n    unseen action try: end",
            "would give away the unseen `try`",
        ),
    ],
)
def test_misuse(line, cause):
    assert cause in error_of(source(line, IDLE)).cause


def test_a_name_of_the_spec_hides_others():
    game = game_of(source("option others: Player = p2\nvar x: bool = false, seen by others", IDLE))
    assert game.variables[-1].viewers((), 2) == 0b10
