"""Every shipped game, played at random under every player count, variant and reading."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

import rulespec
from engines.agents.uniform import RandomAgent
from engines.agents.weighted import WeightedAgent
from engines.reference import Reference
from engines.simulation.simulator import Ending, Setup, Simulator
from engines.steps import Told, move_text
from properties.cases import run_case
from rulespec import Configuration, catalogue
from rulespec.configuration import Choice
from rulespec.ir.analysis import live_sites

pytestmark = pytest.mark.slow

SPECS = {name: rulespec.load(name) for name in catalogue.shipped()}
BASE_GAMES, CHANGED_GAMES = 1000, 100
# Games that are looked at step by step, on the slow engine.
CLOSE_LOOKS = 10


class Change(NamedTuple):
    """A variant or a reading, and the configuration in which it is judged."""

    game: str
    name: str
    before: Configuration
    after: Configuration
    inert: str | None

    def __str__(self):
        return f"{self.game}:{self.name}"


def changes(game):
    spec = SPECS[game]
    most = Configuration(players=spec.player_counts()[-1])
    for variant in spec.variants:
        yield Change(game, variant.name, most, most.overlaid(variant.context), variant.notes.inert)
    for ambiguity in spec.game().ambiguities:
        context = most.overlaid(ambiguity.context)
        for reading in ambiguity.readings[1:]:
            choice = Choice(ambiguity.name, reading.name)
            after = context.overlaid(Configuration(readings=(choice,)))
            yield Change(game, str(choice), context, after, reading.notes.inert)


CHANGES = [change for game in SPECS for change in changes(game)]
COUNTS = [(game, players) for game, spec in SPECS.items() for players in spec.player_counts()]


class Sample:
    def __init__(self, game, games, *, weighted=False):
        setup = Setup(
            agents=((WeightedAgent if weighted else RandomAgent)(),) * game.players,
            watch=True,
            audit=True,
        )
        self.game, self.simulator = game, Simulator(game, setup, jobs=1, games=games)
        self._batches = list(self.simulator.batches(range(games)))

    def __getitem__(self, column):
        return np.concatenate([getattr(batch, column) for batch in self._batches])


@cache
def sample(game, configuration):
    is_base = configuration == Configuration(players=configuration.players)
    return Sample(SPECS[game].game(configuration), BASE_GAMES if is_base else CHANGED_GAMES)


def unexcused(game, steps):
    """The breaches in a play that no `known` covers."""
    engine = Reference(game)
    for step in steps:
        for breach in step.breaches:
            state = step.after if breach.check.kind in ("invariant", "conserve") else step.before
            knowns = [known for known in game.knowns if known.check == breach.check]
            if not any(not k.situation or engine.holds(k.situation, state) for k in knowns):
                yield f"{breach.check}, line {breach.span.line}: {breach.message}"


def assert_sound(played):
    game, endings = played.game, played["endings"]
    troubled = played["breached"].any(axis=1) | np.isin(endings, (Ending.FAULT, Ending.STUCK))
    for number in np.flatnonzero(troubled):
        steps = played.simulator.steps(int(number))
        assert any(step.breaches for step in steps), f"the engines disagree on game {number}"
        assert list(unexcused(game, steps)) == [], f"game {number}"
    assert np.mean(endings == Ending.UNFINISHED) <= 0.01


@pytest.mark.parametrize(("game", "players"), COUNTS)
def test_random_games_are_sound(game, players):
    assert_sound(sample(game, Configuration(players=players)))


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_random_games_are_sound_under_a_change(change):
    assert_sound(sample(change.game, change.after))


def results_differ(one, other):
    """Chance is keyed by the game's number, so equal rules give equal results."""
    return any(
        not np.array_equal(*(played[column][:games] for played in (one, other)))
        for games in [min(len(one["endings"]), len(other["endings"]))]
        for column in ("endings", "moves", "scores", "win_shares")
    )


def story(game, steps):
    """The moves, and who is told what. Narration and the names of variables are left out."""
    for step in steps:
        if step.move:
            yield step.actor, move_text(game, step.before, step.move)
        yield from ((e.channel, e.audience, e.text) for e in step.events if isinstance(e, Told))


def stories(game):
    setup = Setup(agents=(RandomAgent(),) * game.players, max_moves=1000)
    simulator = Simulator(game, setup, engine="reference")
    return (list(story(game, simulator.steps(number))) for number in range(CLOSE_LOOKS))


def case_holds(spec, heading, configuration):
    try:
        game, case = spec.case(heading, configuration)
    except rulespec.InputError:
        return None
    return not run_case(Reference(game, audit=False), case).failure


def a_ruling_differs(change):
    """Whether a case that was written for one side of the change fails on the other."""
    spec, name = SPECS[change.game], change.name.partition("=")[0]
    for heading in spec.cases():
        own = heading.context
        without = replace(
            own,
            variants=tuple(each for each in own.variants if each != name),
            readings=tuple(each for each in own.readings if each.name != name),
        )
        sides = (replace(side, players=None) for side in (change.before, change.after))
        if {case_holds(spec, replace(heading, context=without), side) for side in sides} == {
            True,
            False,
        }:
            return True
    return False


def evidence(change):
    """Ways in which the change might show, from the cheapest."""
    spec = SPECS[change.game]
    yield results_differ(sample(change.game, change.before), sample(change.game, change.after))
    yield a_ruling_differs(change)
    for players in spec.player_counts():
        before, after = (
            spec.game(replace(side, players=players)) for side in (change.before, change.after)
        )
        yield any(a != b for a, b in zip(stories(before), stories(after), strict=True))
    weighted = (
        Sample(spec.game(side), 3 * BASE_GAMES, weighted=True)
        for side in (change.before, change.after)
    )
    yield results_differ(*weighted)


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_a_change_alters_some_play_unless_it_is_inert(change):
    assert any(evidence(change)) == (change.inert is None)


def test_equal_rules_give_no_evidence_of_a_change():
    same = Configuration(players=2)
    assert not any(evidence(Change("barnyard-roundup", "nothing", same, same, None)))


def described(game, numbers):
    """Sites by their place in the text, which is the same in every configuration."""
    sites = (game.sites[number] for number in numbers)
    return {f"{s.span.file}:{s.span.line}: {s.kind} {s.name}" for s in sites}


@pytest.mark.parametrize("game", SPECS)
def test_every_action_rule_and_branch_is_reached(game):
    spec = SPECS[game]
    configurations = [Configuration(players=players) for players in spec.player_counts()]
    configurations += [change.after for change in CHANGES if change.game == game]
    live, reached = set(), set()
    for played in (sample(game, each) for each in configurations):
        live |= described(played.game, live_sites(played.game))
        reached |= described(played.game, np.flatnonzero(played["sites"].any(axis=0)))
    for heading in spec.cases():
        lowered, case = spec.case(heading)
        run = run_case(Reference(lowered, audit=False), case)
        reached |= described(lowered, (site for step in run.steps for site in step.visits))
    assert sorted(live - reached) == []
