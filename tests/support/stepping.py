"""Holding the native step and the batch environment to the reference engine."""

from collections import Counter
from random import Random
from unittest.mock import patch

import numpy as np

from engines.adapters import batch_env
from engines.adapters.encoding import Encoding
from engines.adapters.episodes import Episode
from engines.chance import Stream
from engines.stepping.stepper import stepper_of
from rulespec import Configuration, loads
from tests.support import generated_secrets
from tests.support.generated_specs import generated_spec
from tests.support.seeds import seed_for


def native(spec):
    stepper = stepper_of(spec.game())
    stepper.compile()
    assert stepper.library and not stepper.notices, stepper.obstacle
    return spec


def reference(spec):
    stepper = stepper_of(spec.game())
    assert not stepper.library
    stepper.obstacle = "a test says so"
    return spec


def twins(make):
    """Two specs that are alike, one for each engine."""
    return native(make()), reference(make())


def generated(number):
    """Every third is made around its secrets."""
    luck = Random(seed_for(number))
    return generated_spec(luck) if number % 3 else loads(generated_secrets.spec_text(luck))


def _waiting(episode):
    history, seats = episode.history, range(episode.encoding.game.players)
    wait, odds = history.wait, history.wait.odds
    return (
        (history.state, *wait.due[1:], wait.phase, wait.actor, wait.moves, wait.is_over),
        odds and (odds.family.name, [*odds.values], [*odds.possible()], odds.total),
        [episode.observation(seat).tolist() for seat in seats],
        episode.rewards,
    )


def _told(episode):
    return [
        (s.kind, s.after, s.move, s.outcome_values, [b.message for b in s.breaches])
        for s in episode.history.steps
    ], episode.information_state(0)


def assert_plays_agree(specs, *, games=4, waits=60):
    """With seeded and manual chance in turn. Counts the waits, by sort, that C came to."""
    encodings = [Encoding(spec, Configuration(), None, 1000) for spec in specs]
    made = Counter()
    for number in range(games):
        luck, counter = Random(number), None if number % 2 else Stream(number).counter
        pair = [Episode.first(each, counter) for each in encodings]
        for _ in range(waits):
            ours, theirs = pair
            assert _waiting(ours) == _waiting(theirs)
            wait = ours.history.wait
            is_native = isinstance(wait.due.state, bytes)
            assert is_native or not (wait.moves or wait.is_over)
            made["move" if wait.moves else "chance" if wait.odds else "end"] += is_native
            if ours.has_stopped:
                break
            chosen = luck.choice([*(ours.outcomes or ours.choices)])
            after = Episode.after_outcome if wait.odds else Episode.after_choice
            pair = [after(each, chosen) for each in pair]
        assert _told(pair[0]) == _told(pair[1])
    return made


def random_actions(turns, luck):
    return (luck.random(turns.action_masks.shape) + turns.action_masks).argmax(axis=1)


def assert_same_turns(found, expected):
    assert found.violations == expected.violations
    for name in ("observations", "action_masks", "actors", "terminated", "truncated"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name), name)
    np.testing.assert_allclose(found.rewards, expected.rewards, atol=1e-6)


def assert_batches_agree(specs, *, calls=40, **options):
    """Counts how the games stopped. Python may step only those that did not reach their end."""
    ours, theirs = (batch_env(spec, size=3, seed=5, **options) for spec in specs)
    assert (ours.engine, theirs.engine) == ("native", "reference")
    luck, stopped = np.random.default_rng(0), Counter()
    assert_same_turns(turns := ours.reset(), theirs.reset())
    for _ in range(calls):
        actions = random_actions(turns, luck)
        with patch.object(ours, "_step_row", wraps=ours._step_row) as in_python:
            assert_same_turns(turns := ours.step(actions), theirs.step(actions))
        assert {call.args[0] for call in in_python.mock_calls} == set(turns.violations)
        stopped.update(
            terminated=turns.terminated.sum(),
            truncated=turns.truncated.sum(),
            broken=len(turns.violations),
        )
    return stopped
