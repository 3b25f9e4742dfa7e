import pytest

import rulespec
from engines.agents.uniform import RandomAgent
from engines.reference import Reference
from engines.reference.engine import each_outcome
from engines.simulation.simulator import Setup, Simulator
from engines.steps import Said

GAME = rulespec.load("ninja-taisen").game()
ENGINE = Reference(GAME, audit=False)


def plays(games):
    simulator = Simulator(GAME, Setup(agents=(RandomAgent(),) * 2), engine="reference")
    return (simulator.steps(number) for number in range(games))


def measured(name, state):
    values = [ENGINE.evaluate(each, state) for each in GAME.measures if each.name == name]
    assert values
    return values


def successors(state):
    for move in [None] if ENGINE.is_automatic(state) else ENGINE.choices(state):
        for step in each_outcome(lambda chance, move=move: ENGINE.step(state, move, chance)):
            yield step.after


def test_each_side_starts_in_stacks_of_four_three_two_and_one():
    setup = next(plays(1))[1]
    lines = [event.text for event in setup.events if isinstance(event, Said)]
    assert [line.count(",") + 1 for line in lines] == [4, 3, 2, 1] * 2
    assert lines[0].startswith("p1 starts on tile 1 with shogun,")
    assert lines[4].startswith("p2 starts on tile 11 with shogun,")


def test_every_fight_lowers_the_measure_for_fights():
    steps = [step for play in plays(10) for step in play[1:]]
    fights = [step for step in steps if ENGINE.phase(step.before).name == "fighting"]
    assert len(fights) > 100
    assert all(measured("fights", s.after) < measured("fights", s.before) for s in fights)


def test_some_step_always_makes_progress():
    for state in (step.before for play in plays(5) for step in play[1:]):
        assert any(
            ENGINE.is_over(after) or measured("progress", after) < measured("progress", state)
            for after in successors(state)
        )


@pytest.mark.slow
def test_positions_repeat_and_only_where_the_spec_says_so():
    (known,) = GAME.knowns
    loops = []
    for play in plays(400):
        states = [step.after for step in play]
        loops = [states[states.index(each) : n] for n, each in enumerate(states)]
        if loops := [*filter(None, loops)]:
            break
    assert loops
    assert all(any(ENGINE.holds(known.situation, state) for state in loop) for loop in loops)
    assert not ENGINE.holds(known.situation, states[1])
