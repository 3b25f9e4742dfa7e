"""Whether an agent's moves depend on anything that its seat has not seen."""

from dataclasses import replace
from random import Random

from engines import views
from engines.agents.uniform import RandomAgent
from engines.play.loop import Opening
from engines.reference import Reference
from engines.simulation.simulator import Setup, Simulator
from tests.support.conformance import random_setup

DIE = """
players 2
option shown: bool = false
option delay: 0..3000 = 3
var die: 1..6 = 1, hidden
var waited: 0..3000 = 0
var right: bool = false
phase rolling:
    roll die
    if shown:
        reveal die to p1
    goto waiting
phase waiting by p2:
    action wait(secret whim: 0..1):
        waited += 1
        if waited >= delay:
            goto naming
phase naming by p1:
    action name(face: 1..6):
        reveal die
        right = face == die
        end
ranking p by 1 if right == (p == p1) else 0
"""


def among_random(game, agent, seat=0, **options):
    agents = [RandomAgent()] * game.players
    agents[seat] = agent
    return Setup(agents=tuple(agents), **options)


def twin_of(engine, steps, seat, rng):
    """Other steps that look the same to `seat`, and leave another state, if this try finds some."""
    game, twin = engine.game, [steps[0]]
    changed = rng.choice([each for step in steps for each in step.outcomes] or [None])
    for step in steps[1:]:
        outcomes = iter(step.outcomes)

        def chance(odds, outcomes=outcomes):
            real, possible = next(outcomes, None), [value for value, _ in odds.possible()]
            keeps = real and real is not changed and real[1] in possible
            return real[1] if keeps else rng.choice(possible)

        state = twin[-1].after
        if step.move and (engine.actor(state), True) != (
            step.actor,
            step.move in engine.moves(state),
        ):
            return None
        twin.append(engine.step(state, step.move, chance))
        if twin[-1].fault or views.observe(game, twin[-1], seat) != views.observe(game, step, seat):
            return None
    ours, theirs = steps[-1].after, twin[-1].after
    return twin if ours != theirs and engine.moves(ours) == engine.moves(theirs) else None


def assert_no_peeking(game, agent, wanted, most_steps):
    """Twin plays give the same move, whether the agent saw them or only the state they leave."""
    engine, rng, found = Reference(game), Random(0), 0
    plays = Simulator(game, random_setup(game, max_moves=most_steps), engine="reference")
    for number in range(40 * wanted):
        steps = plays.steps(number)
        *steps, last = steps[: rng.randrange(2, len(steps)) + 1]
        if last.kind != "move" or len(engine.moves(last.before)) < 2:
            continue
        if not (twin := twin_of(engine, steps, last.actor, rng)):
            continue
        for start_of in (lambda play: Opening.of(game, play), lambda play: play[-1].after):
            setup = among_random(game, agent, last.actor, seed=number, max_moves=1)
            ours, theirs = (
                Simulator(game, replace(setup, start=start_of(play))).steps(0)[1].move
                for play in (steps, twin)
            )
            assert ours == theirs
        if (found := found + 1) == wanted:
            return
    raise AssertionError(f"only {found} twins were found")
