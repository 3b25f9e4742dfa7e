"""Two plays that differ only in another's secret must bring a seat the very same answers."""

import json
from random import Random

import pytest

from engines.chance import Stream, preferring
from engines.play import replays
from engines.play.loop import random_play
from engines.reference import Reference
from engines.views import observe
from reports.html.drawings import Drawer
from reports.workbench import luck, story, table, thinking
from rulespec import catalogue, load
from tests.support.tables import Sitting, example

SPY = """
players 2
pieces Card: 1 ace, 1 king, 2 queen, 1 jack
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
var lair: 1..3 = 1, hidden
var luck: 1..4 = 1
var guesses: 0..9 = 0
phase dealing:
    draw 1 from deck to hand[p2]
    draw 1 from deck to hand[p1]
    goto sneaking
phase sneaking by p2:
    unseen action sneak(to: 1..3):
        lair = to
    action stop:
        roll luck among (n for n in 1..4 if n <= lair + 1)
        goto guessing
phase guessing by p1:
    action guess(n: 1..6):
        require n < 5 or lair == 1
        require n < 5 else "nobody hides so far off"
        guesses += 1
        if guesses > 5: end
    action rest:
        require guesses > 8 else "it is too early"
ranking p by guesses
"""


def spied(card, *sneaks):
    hidden = [{"move": "sneak", "arguments": {"to": each}} for each in sneaks]
    steps = [{"chance": [card, "queen"]}, *hidden, {"move": "stop", "chance": [2]}]
    return {"format": 1, "game": "spy.rules", "players": 2, "plays": [{"steps": steps}]}


def interview(game, saved, seed, *, hint=False, edit=None):
    """All that the first seat is told, whatever it asks short of leaving its view."""
    sitting = Sitting(game, seed=0)
    sitting.session.seed, sitting.session.branches = seed, []
    sitting.ask("upload", name="play.json", text=json.dumps(saved))
    del sitting.heard[0]
    if sitting.offer:
        spots = sitting.screen["table"]["spots"]
        clicks = [*sitting.choices()[:20], *(pick for _, pick in sitting.offer["barred"])]
        clicks += [f"{each['id']}/0" for each in spots] + ["#value/n/5", "Player=0", "Cell=7"]
        picker = sitting.commands.table.screens.picker(sitting.session)
        moving = {n for n in sitting.choices() if picker.after(picker.start, [n]).move}
        for each in (n for n in clicks if n not in moving):
            sitting.ask("pick", picks=[], clicked=[each])
        if hint:
            assert "hint" in sitting.ask("hint")
    entries = sitting.screen["story"]["entries"]
    for each in entries:
        sitting.ask("luck", number=each["number"], until=each["until"])
    for command in ("poll", "settings", "openings", "save", "undo", "redo"):
        sitting.ask(command, **{"as": "replay"})
    sitting.ask("rewind", number=1, until=1)
    sitting.ask("branch", number=0)
    if edit:
        game.write_text(edit)
        sitting.ask("look")
    return sitting.heard


@pytest.fixture
def interviews(tmp_path):
    def both(**more):
        found = []
        for seed, saved in enumerate([spied("ace"), spied("king", 2, 3, 3)]):
            (spec := tmp_path / "spy.rules").write_text(SPY)
            found.append(interview(spec, saved, seed, **more))
        return found

    return both


NO_DEAL = SPY.replace("1 ace, 1 king, ", "")


def test_no_answer_holds_a_hidden_card_an_unseen_move_or_a_secret_reason(interviews):
    one, other = interviews(edit=NO_DEAL)
    assert one == other
    for told in ("nobody hides so far off", "it is too early", "does not fit"):
        assert told in "".join(one)


@pytest.mark.parametrize("leak", ["table", "story", "count", "refusal", "odds", "misfit"])
def test_a_planted_leak_is_caught(interviews, monkeypatch, leak):
    drawing, summary, refusal = Drawer.drawing, story.step_summary, Reference.refusal
    planted = {
        "table": (Drawer, "drawing", lambda self, state, seat: drawing(self, state, None)),
        "story": (story, "step_summary", lambda words, step, seat: summary(words, step)),
        "count": (story, "is_silent", lambda *_: False),
        "refusal": (Reference, "refusal", lambda *given, openly=False: refusal(*given)),
        "odds": (luck, "_knows_odds", lambda game, told, seat: told.audience >> seat & 1),
        "misfit": (table, "has_secrets", lambda game: False),
    }
    monkeypatch.setattr(*planted[leak])
    one, other = interviews(edit=NO_DEAL)
    assert one != other


@pytest.mark.slow
def test_nor_does_a_hint_where_moves_are_unseen(interviews, monkeypatch):
    brief = thinking.TrainedAgent(effort=0.05)
    monkeypatch.setattr(thinking, "TrainedAgent", lambda: brief)
    one, other = interviews(hint=True)
    assert one == other


def twins(name):
    """Two plays to a turn of the first seat, with one outcome changed that it has not learned."""
    spec, chooser = load(name), Random(0)
    game = spec.game()
    engine = Reference(game)

    def look(step):
        is_ours = engine.actor(step.after) == 0
        return (
            observe(game, step, 0),
            engine.actor(step.after),
            is_ours and engine.moves(step.after),
        )

    while True:
        play = [*random_play(engine, chooser.randrange, max_moves=chooser.randrange(2, 25))]
        events = ((n, at, e) for n, s in enumerate(play) for at, e in enumerate(s.chance_events))
        if not (unseen := [(n, at) for n, at, told in events if not told.audience & 1]):
            continue
        number, at = chooser.choice(unseen)
        twin = play[:number]
        for step in play[number:]:
            script, state = [*step.outcome_values], twin[-1].after
            if len(twin) == number:
                script[at] = Stream(chooser.getrandbits(32)).chance(step.outcomes[at][0])
            if step.move and engine.refusal(state, step.move):
                break
            made = engine.step(state, step.move, preferring(script, Stream(0).chance))
            if look(made) != look(step):
                break
            twin.append(made)
        while twin and engine.actor(twin[-1].after) != 0:
            twin.pop()
        if twin and twin[-1].after != play[len(twin) - 1].after:
            return [replays.record(spec, game, each) for each in (play[: len(twin)], twin)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [*sorted({*catalogue.shipped()} - {"ninja-taisen"}), "love_letter", "hanabi", "liars_dice"],
)
def test_nor_does_any_answer_in_a_real_game(name):
    game, hint = example(name), name in ("love_letter", "liars_dice")
    one, other = (interview(game, each, n, hint=hint) for n, each in enumerate(twins(game)))
    assert one == other
