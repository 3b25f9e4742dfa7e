"""`check --export` writes obligations that another solver confirms."""

import re

import pytest

from engines.symbolic.smt import solver
from engines.symbolic.smt.encodings import BitVectors
from engines.symbolic.smt.terms import Terms
from properties.certificates.export import smt2
from properties.checking.run import check
from properties.kernel.queries import Queries
from rulespec import Configuration, InputError
from tests.support.ladder import ladder
from tests.support.solvers import answer, confirm, index

CASE = "variant slow", 'case first "Is it level?":\n    expect low == high\nvariant slow'


def exported(folder, *only):
    two = Configuration(players=2)
    return check(ladder(CASE), two, only=only or ("ensure", "case"), jobs=1, export=folder)


def test_verdicts_from_the_cache_are_exported_too_and_an_earlier_export_goes(tmp_path):
    exported(tmp_path, "faults", "ensure")
    (tmp_path / "players-2" / "mine.txt").write_text("")
    report = exported(tmp_path)
    assert confirm(tmp_path, report.results) and (tmp_path / "players-2" / "mine.txt").exists()
    assert "no obligations to export" in report.notices[-1] and "the cases" in report.notices[-1]
    (room,) = (each for each in index(tmp_path) if each["check"] == "ensure:room")
    # Without what it is given, the obligation is not true.
    text = (tmp_path / room["obligations"][0]).read_text()
    heading, *_, last = re.split(r"(?=\(assert)", text)
    (tmp_path / "bare").write_text(heading + last)
    assert answer(tmp_path / "bare") == "sat"


@pytest.mark.parametrize("encodings", [(), (BitVectors,)])
def test_products_and_quotients_are_written_in_each_encoding(encodings, tmp_path):
    terms = Terms()
    x, y = terms.variable("錢\nx", -9, 9), terms.variable("y", 1, 9)
    bad = terms.less(x, terms.product(terms.quotient(x, y), y))
    lemma = Queries(solver.Solver(terms, encodings)).refute(bad, ())
    (tmp_path / "one").write_text(smt2(lemma), encoding="ascii")
    assert answer(tmp_path / "one") == "unsat"


def test_a_folder_that_cannot_be_written_is_refused_at_once(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(InputError, match=r"--export .* cannot write there"):
        exported(tmp_path / "file")
