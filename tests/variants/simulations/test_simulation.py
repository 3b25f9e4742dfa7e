import tracemalloc

import pytest

import variants
from engines.agents.uniform import RandomAgent
from engines.play import replays
from engines.simulation.simulator import Setup, Simulator
from properties.exploration import explore
from rulespec import InputError, loads
from tests.support.studies import DUEL, covers, crow_toss, duel, flags, interrupting

FRAIL = DUEL.replace("roll die\n", "roll die\n        rolled += 9 * (1 if die == 6 else 0)\n")


@pytest.mark.slow
def test_intervals_cover_the_exact_figures_about_95_times_in_100():
    spec, three = crow_toss(), flags(players=3)
    exact = explore(spec, three)
    hits = []
    for seed in range(200):
        found = variants.simulate(spec, three, games=300, seed=seed, jobs=1)
        estimates = found.win_rate[0], found.mean_score[2], found.moves
        truths = exact.win_rate[0], exact.expected_score[2], exact.expected_moves
        hits.append(list(map(covers, estimates, truths)))
    assert all(180 <= sum(column) <= 198 for column in zip(*hits, strict=True))


def test_a_shared_win_is_split():
    found = variants.simulate(duel(), games=20_000)
    assert covers(found.win_rate[0], 3.5 / 6)
    assert covers(found.shared_wins, 1 / 6)
    assert found.metrics["pips"] == found.mean_score[0]
    assert sum(each.value for each in found.win_rate) == pytest.approx(1)


@pytest.mark.parametrize("where", [{"jobs": 2}, {"engine": "reference"}])
def test_results_do_not_depend_on_jobs_or_engine(where):
    here, there = (variants.simulate(crow_toss(), games=700, **o) for o in ({"jobs": 1}, where))
    assert (here.estimates, here.lengths) == (there.estimates, there.lengths)


def test_unfinished_games_are_counted_and_left_out():
    found = variants.simulate(crow_toss(), games=500, max_moves=16)
    assert 0 < found.unfinished < found.games == 500
    assert found.moves.high <= 16
    assert sum(found.lengths.values()) == found.finished


def test_scores_too_large_for_machine_words_are_summed_exactly():
    spec = loads(DUEL.replace("by die if", "by die * 1099511627776 if"))
    large, small = (variants.simulate(each, games=300) for each in (spec, duel()))
    assert large.mean_score[0] == pytest.approx([n * 2**40 for n in small.mean_score[0]])


def test_a_fault_is_a_violation_that_replays():
    spec = loads(FRAIL)
    found = variants.simulate(spec, games=600)
    (violation,) = found.violations
    assert (found.exit_code, violation.name, 70 < found.faults < 130) == (1, "faults", True)
    assert replays.replay(violation.witness.replay, spec=spec).plays[0][-1].fault


@pytest.mark.parametrize(("when", "code"), [("rolled == 0", 0), ("rolled == 1", 1)])
def test_a_known_excuses_only_its_own_situation(when, code):
    spec = loads(f'{FRAIL}known faults "six":\n    when {when}\n')
    assert variants.simulate(spec, games=100, engine="reference").exit_code == code


def test_precision_plays_about_as_many_games_as_it_needs():
    found = variants.simulate(duel(), precision=0.01)
    assert 0.009 < found.win_rate[0].width <= 0.01
    assert variants.simulate(duel(), precision=0.01, games=1500).games == 1500


def test_ctrl_c_keeps_the_games_so_far():
    with pytest.raises(variants.Interrupted) as caught:
        variants.simulate(duel(), games=10**12, progress=interrupting(1000))
    cut = caught.value.result
    assert cut.partial
    assert cut.estimates == variants.simulate(duel(), games=cut.games).estimates


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        variants.simulate(spec, games=games, jobs=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    spec = duel()
    peak(300_000)
    assert peak(4_000_000) < 1.5 * peak(1_000_000)


def test_games_can_start_from_a_position():
    spec = duel('position late "One to go":\n    rolled = 4\n')
    found = variants.simulate(spec, flags(options=["rolls=5"]), start="late", games=50)
    assert (found.start, found.lengths) == ("late", {1: 50})
    with pytest.raises(InputError, match="did you mean `late`"):
        variants.simulate(spec, start="lat")


def opening(spec, configuration, moves):
    game = spec.game(configuration)
    setup = Setup(agents=(RandomAgent(), RandomAgent()), max_moves=moves)
    return replays.record(spec, game, Simulator(game, setup, engine="reference").steps(0))


def test_games_can_start_from_a_replay_which_brings_its_configuration():
    spec = duel()
    saved = opening(spec, flags(options=["rolls=5"]), 2)
    assert variants.simulate(spec, start=saved, games=50).lengths == {3: 50}
    with pytest.raises(InputError, match="already ended"):
        variants.simulate(spec, flags(options=["rolls=2"]), start=saved)


def test_a_fault_after_a_saved_opening_replays_from_the_set_up():
    spec = loads(DUEL.replace("rolled == rolls", "rolled == 10 * rolls"))
    found = variants.simulate(spec, start=opening(spec, flags(), 4), games=5, engine="reference")
    assert len(found.violations[0].witness.replay["plays"][0]["steps"]) == 10


def test_coverage_tells_games_from_cases_from_neither():
    branches = (
        "        if rolled == 7:\n            end\n        if rolled == 8:\n            end\n"
    )
    case = 'case seventh "?":\n    given:\n        rolled = 6\n    play throw\n'
    spec = loads(DUEL.replace("ranking", branches + "ranking") + case)
    coverage = variants.simulate(spec, games=20, coverage=True).coverage
    reached = {each.site.name: (each.games, each.cases) for each in coverage.sites}
    assert reached["throw"] == (20, ("seventh",))
    assert reached["rolled == 7"] == (0, ("seventh",))
    assert [site.name for site in coverage.unreached] == ["rolled == 8"]


@pytest.mark.parametrize(
    "wrong", [{"games": 0}, {"seed": -1}, {"seed": 2**64}, {"engine": "c"}, {"precision": 2}]
)
def test_options_out_of_range_are_bad_input(wrong):
    with pytest.raises(InputError):
        variants.simulate(duel(), **wrong)
