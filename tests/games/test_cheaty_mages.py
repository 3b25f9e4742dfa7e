import pytest

import rulespec
from engines.agents.uniform import RandomAgent
from engines.reference import Reference
from engines.simulation.simulator import Setup, Simulator
from engines.steps import Said
from properties.cases import run_case
from rulespec import Configuration

SPEC = rulespec.load("cheaty-mages")


def random_steps(game, games):
    simulator = Simulator(game, Setup(agents=(RandomAgent(),) * game.players), engine="reference")
    return [step for number in range(games) for step in simulator.steps(number)]


def assert_progress(game, steps):
    engine = Reference(game, audit=False)
    parts = [each for each in game.measures if each.name == "progress"]
    played = [s for s in steps if s.kind in ("move", "automatic") and not engine.is_over(s.after)]
    assert played
    for step in played:
        before, after = ([engine.evaluate(p, s) for p in parts] for s in (step.before, step.after))
        assert after < before, engine.phase(step.before).name


def test_the_box_holds_the_reported_cards():
    totals = {supply.family.name: sum(supply.copies) for supply in SPEC.game().supplies}
    assert totals == {"Fighter": 10, "Judge": 8, "Spell": 72, "Place": 5}


@pytest.mark.parametrize("reading", ["no_discards", "any_discards"])
def test_every_step_makes_progress(reading):
    game = SPEC.game(Configuration.from_flags(players=6, readings=[f"discard_first={reading}"]))
    assert_progress(game, random_steps(game, 2))


@pytest.mark.parametrize("name", ["void_round", "void_round_unrefilled", "decks_rebuilt"])
def test_void_rounds_and_new_decks_make_progress_too(name):
    game, case = SPEC.case(next(each for each in SPEC.cases() if each.name == name))
    assert_progress(game, run_case(Reference(game), case).steps)


@pytest.mark.slow
def test_every_card_comes_into_play():
    game = SPEC.game(Configuration(players=4))
    events = (event for step in random_steps(game, 40) for event in step.events)
    openings = (" casts ", " turns out to be ", "The judge is ", "Fighter ")
    said = [e.text for e in events if isinstance(e, Said) and any(o in e.text for o in openings)]
    words = {word.strip(".:") for line in said for word in line.split()}
    for supply in game.supplies:
        assert {supply.family.label(kind) for kind in range(len(supply.copies))} <= words
