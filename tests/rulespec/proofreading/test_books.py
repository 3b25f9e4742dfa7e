import pytest

from tests.support import trials


@pytest.mark.slow
@pytest.mark.parametrize("reverse", [False, True])
def test_most_slips_are_found_and_few_faithful_sentences_are_flagged(reverse):
    runs = [trials.run(book, reverse=reverse) for book in sorted(trials.BOOKS.glob("*.txt"))]
    found, missed = (sum(len(getattr(run, key)) for run in runs) for key in ("found", "missed"))
    assert found >= 0.94 * (found + missed) > 50
    assert sum(len(run.false_alarms) for run in runs) <= 0.04 * sum(run.faithful for run in runs)


@pytest.mark.parametrize("name", ["deep_station", "harbour_fr", "summit_de"])
def test_every_slip_of_a_book_is_found_in_each_language(name):
    run = trials.run(trials.BOOKS / f"{name}.txt")
    assert len(run.found) > 10
    assert (run.missed, run.false_alarms) == ([], [])


def test_a_games_own_roles_and_reordered_sentences_raise_no_alarm():
    for name in ("magpie_tricks", "tea_barges"):
        run = trials.run(trials.BOOKS / f"{name}.txt")
        assert (len(run.found), run.missed, run.false_alarms) == (12, [], [])


def test_a_very_loose_translation_is_not_taken_for_another_rulebook():
    assert len(trials.run(trials.BOOKS / "snail_race.txt").found) > 10
