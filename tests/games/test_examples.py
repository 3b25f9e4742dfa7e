"""The benchmark's examples play as OpenSpiel's games of the same names do, by default."""

import random
from pathlib import Path

import pytest

import rulespec
import variants
from engines.play.loop import play_out
from engines.reference import Reference
from engines.steps import move_text
from tests.support.conformance import assert_engines_agree, random_setup

pyspiel = pytest.importorskip("pyspiel")

EXAMPLES = Path(__file__).parents[2] / "examples"

# Our moves, in the order of OpenSpiel's action numbers.
MOVES = {
    "connect_four": [f"drop({column})" for column in range(1, 8)],
    "leduc_poker": ["fold", "call", "raise"],
    "liars_dice": [*(f"bid({n}, {face})" for n in (1, 2) for face in range(1, 7)), "call_liar"],
}
# What we call OpenSpiel's chance outcomes. Its Leduc deck has two suits of each rank.
OUTCOMES = {
    "leduc_poker": ["jack", "jack", "queen", "queen", "king", "king"],
    "liars_dice": ["1", "2", "3", "4", "5", "6"],
}


def play_both(name, engine, generator):
    """Plays one random game in both programs, comparing at every step. Gives the scores."""
    theirs = pyspiel.load_game(name).new_initial_state()

    def chance(odds):
        outcomes = theirs.chance_outcomes()
        ours = {odds.family.label(value): (value, weight) for value, weight in odds.possible()}
        expected = {}
        for outcome, probability in outcomes:
            label = OUTCOMES[name][outcome]
            expected[label] = expected.get(label, 0) + probability
        assert {label: w / odds.total for label, (_, w) in ours.items()} == pytest.approx(expected)
        outcome, _ = generator.choice(outcomes)
        theirs.apply_action(outcome)
        return ours[OUTCOMES[name][outcome]][0]

    def choose(state, seat, moves):
        ours = {MOVES[name].index(move_text(engine.game, state, move)): move for move in moves}
        assert (seat, sorted(ours)) == (theirs.current_player(), theirs.legal_actions())
        action = generator.choice(theirs.legal_actions())
        theirs.apply_action(action)
        return ours[action]

    *_, last = play_out(engine, choose, chance)
    assert engine.is_over(last.after) and theirs.is_terminal()
    scores = [keys[0] for keys in engine.ranking(last.after)]
    assert scores == theirs.returns()
    return scores


@pytest.mark.parametrize(
    ("name", "games", "first_seat_scores"),
    [
        ("connect_four", 1000, {-1, 0, 1}),
        ("leduc_poker", 3000, {0, *range(-13, 14, 2)}),
        ("liars_dice", 2000, {-1, 1}),
    ],
)
def test_moves_odds_and_payoffs_agree(name, games, first_seat_scores):
    engine = Reference(rulespec.load(EXAMPLES / f"{name}.rules").game())
    generator = random.Random(0)
    assert {play_both(name, engine, generator)[0] for _ in range(games)} == first_seat_scores


@pytest.mark.parametrize(
    "path", sorted(EXAMPLES.parent.glob("bench/specs/*.rules")), ids=lambda path: path.stem
)
def test_a_spec_of_the_benchmark_plays_as_the_example_of_its_game_does(path):
    spec, model = map(rulespec.load, (path, EXAMPLES / f"{path.stem[:-2]}.rules"))
    assert_engines_agree(spec.game(), random_setup(spec.game()), range(5))
    ours, theirs = (variants.simulate(each, games=40_000, jobs=1) for each in (spec, model))
    assert ours.finished == ours.games
    assert ours.win_rate[0].value == pytest.approx(theirs.win_rate[0].value, abs=0.012)
    assert ours.moves.value == pytest.approx(theirs.moves.value, rel=0.012)
