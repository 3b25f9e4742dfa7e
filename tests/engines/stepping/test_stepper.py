"""A play passes to C when that repays, and nothing that a user sees changes."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from engines import IllegalMove, Play
from engines.stepping import stepper
from engines.stepping.stepper import stepper_of
from rulespec import load, loads
from tests.support.conformance import EXAMPLES
from tests.support.stepping import native, reference

ENDLESS = """
game "Endless"
players 1
var n: 0..1 = 0
phase flipping by p1:
    action flip:
        roll n
    action spin:
        goto spinning
phase spinning:
    goto spinning
ranking p by n
"""


def whist():
    return load(EXAMPLES / "german_whist.rules")


def played(play, moves=999, seed=0):
    luck = Random(seed)
    while (legal := play.legal_moves) and (moves := moves - 1) >= 0:
        play.move(luck.choice(legal))
    return play


def is_native(play):
    return isinstance(play._now.wait.due.state, bytes)


def seen(play):
    return play.log("p1"), play.view("p2"), play.replay, play.scores, play.legal_moves


def test_a_short_play_does_not_even_look_for_a_compiler():
    spec = whist()
    played(Play(spec), 10)
    assert stepper_of(spec.game())._builds is None


def test_it_passes_to_c_in_the_middle_of_a_play(monkeypatch):
    native(whist())
    play = played(Play(whist(), seed=3), 9)
    assert not is_native(play)
    monkeypatch.setattr(stepper, "_LOOKING_SECONDS", 0)
    assert is_native(played(play))
    assert seen(play) == seen(played(played(Play(reference(whist()), seed=3), 9)))


def test_enough_work_has_it_compiled_in_the_background(monkeypatch):
    monkeypatch.setattr(stepper, "thread_time", iter(range(0, 10**6, 9)).__next__)
    play = Play(spec := loads(ENDLESS.replace("0..1", "0..77")))
    assert not is_native(play)
    stepper_of(spec.game())._builds.wait()
    for _ in range(2):
        play.move("flip")
    assert is_native(play)


def test_with_no_compiler_it_plays_on_in_silence(monkeypatch, capfd):
    monkeypatch.setenv("CC", "'")
    monkeypatch.setattr(stepper, "_LOOKING_SECONDS", 0)
    play = played(Play(whist()))
    assert play.is_over and not is_native(play) and capfd.readouterr() == ("", "")


def test_copies_pickles_and_refusals_are_as_on_the_reference_engine():
    ours, theirs = (played(Play(on(whist()), seed=1), 7) for on in (native, reference))
    assert is_native(ours)
    asked = [f"play({card})" for card in ours.view()["hand"]["p1"] + ours.view()["hand"]["p2"]]
    assert [*map(ours.why_not, asked)] == [*map(theirs.why_not, asked)]
    with pytest.raises(IllegalMove):
        ours.move(next(each for each in asked if each not in ours.legal_moves))
    copies = [ours.copy(), pickle.loads(pickle.dumps(ours)), ours]
    assert [seen(played(each)) for each in copies] == [seen(played(theirs))] * 3


def test_what_one_play_is_given_cannot_change_another():
    spec = native(whist())
    moves = Play(spec).legal_moves
    before = [(str(each), dict(each.arguments)) for each in moves]
    moves[0].arguments.clear()
    moves.clear()
    assert [(each, each.arguments) for each in Play(spec).legal_moves] == before


def test_threads_share_a_game():
    spec = native(whist())

    def final(seed):
        return played(Play(spec, seed=seed)).view()

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(final, range(40))] == [*map(final, range(40))]


def test_a_long_play_is_pickled_and_endless_phases_stop():
    play = Play(native(loads(ENDLESS)))
    for _ in range(3000):
        play.move("flip")
    assert is_native(play) and pickle.loads(pickle.dumps(play)).log() == play.log()
    play.move("spin")
    assert (play.legal_moves, play.is_over, play.violations) == ([], False, [])
