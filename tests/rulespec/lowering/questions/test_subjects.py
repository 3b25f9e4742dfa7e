import pytest

from rulespec import Configuration, InputError, loads
from tests.support.snippets import source

GAME = source("""
    var pile: 0..9 = 8
    define is_empty = pile == 0
        source "No stone is left." at "page 3"
    rule take_one:
        source "Take a stone." at "page 1" by rulebook
        pile -= 1
    phase taking by p1:
        action take:
            source "On your turn, take." at "page 2" by designer
            take_one
            if is_empty:
                end
    ranking p by pile
        source "The larger pile wins."
    edge last "What about the last stone?":
        about define is_empty
        when is_empty
    variant greedy "":
        replace rule take_one:
            source "Take two stones." by house
            pile -= 2
    variant lazy "":
        remove edge last
""")


def case_notes(lines, **flags):
    spec = loads(GAME + f'case one "How?":\n    {lines}\n    play take\n')
    return spec.case(spec.cases()[0], Configuration(**flags))[1].notes


@pytest.mark.parametrize(
    ("lines", "cited"),
    [
        ("about rule take_one", ("Take a stone.", "page 1", "rulebook")),
        ("about phase taking, action take", ("On your turn, take.", "page 2", "designer")),
        ("about ranking", ("The larger pile wins.", None, None)),
        ("about edge last", ("No stone is left.", "page 3", None)),
        ('about rule take_one\n    source "Mine."', ("Mine.", None, None)),
    ],
)
def test_a_case_cites_what_it_is_about(lines, cited):
    notes = case_notes(lines)
    assert (notes.source, notes.place, notes.authority) == cited


def test_the_citation_follows_a_variant():
    assert case_notes("about rule take_one", variants=("greedy",)).source == "Take two stones."
    assert case_notes("about edge last", variants=("lazy",)).source is None


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        ("about rule take_on", "take_one"),
        ("about rul take_one", "rule"),
        ("abuot rule take_one", "about"),
    ],
)
def test_a_misspelt_subject_is_refused(lines, hint):
    with pytest.raises(InputError) as caught:
        case_notes(lines)
    assert f"did you mean `{hint}`" in caught.value.diagnostics[0].hint
