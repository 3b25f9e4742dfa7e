import pytest

from tests.support import trials


@pytest.mark.parametrize("reverse", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_most_slips_are_found_and_few_faithful_sentences_are_flagged(reverse):
    runs = [trials.run(book, reverse=reverse) for book in sorted(trials.BOOKS.glob("*.txt"))]
    found, missed = (sum(len(getattr(run, key)) for run in runs) for key in ("found", "missed"))
    assert found >= 0.9 * (found + missed) > 50
    assert sum(len(run.false_alarms) for run in runs) <= 0.06 * sum(run.faithful for run in runs)
