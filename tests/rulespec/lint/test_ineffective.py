"""What a spec says to no effect, or in another order than it seems to."""

import pytest

from rulespec import Configuration, loads
from tests.support.snippets import CARDS, automatic, error_of, source, value

SUITS = "enum Suit: hearts, spades, clubs\nsubset Trump of Suit: clubs, hearts\nvar n: 0..9 = 0"


def warnings_of(text):
    return loads(source(CARDS, SUITS, automatic("pass"), text)).input_warnings()


@pytest.mark.parametrize(
    ("text", "marked", "cause"),
    [
        ("table bonus[Trump]: 0..9 = (3, 7)", "Trump", "go to hearts, clubs"),
        ("type T = Trump\ntable bonus[bool][T]: 0..9 = ((3, 7), (1, 2))", "T", "hearts, clubs"),
        ("table bonus[Suit or none]: 0..9 = (1, 2, 3, 4)", "Suit or none", "go to none, hearts"),
        ("define best = first(s for s in Trump)", "Trump", "as hearts, clubs"),
        ("rule r:\n  for s in Trump: pass", "Trump", "as hearts, clubs"),
        ("subset Red of Suit: hearts, hearts", "hearts", "counts once"),
        ("rule r:\n  end\n  n = 1", "n = 1", "never runs"),
        ("rule r:\n  if n > 0:\n    goto only\n    n = 1", "n = 1", "never runs"),
        ("rule r: draw 1 from deck to table face down", "draw", "hides nothing"),
        ('rule r:\n  source "a" at "p. 1"\n  source "b" at "p. 2"\n  pass', '"p. 1"', "gives way"),
        ('rule r:\n  source "a" by house\n  source "b" by designer\n  pass', "house", "gives way"),
        ('option o: bool = true\n  situation "a"', "situation", "never shown"),
        ('labels:\n  var n "a"\n  var n "b"', "n", "gives way"),
        ('labels: phase only "a" "b"', '"b"', "never shown"),
        ('case c "?":\n  expect n == 1\n  given: n = 1', "given", "runs first"),
        ('known faults "a":\n  players 7', "players 7", "never applies"),
        ("pieces Tile(copies: 1..9): cow(copies=3)", "copies", "does not set the supply"),
        ("pieces Tile(secret worth: 1..9 = 1): cow", "worth", "does not hide"),
    ],
)
def test_it_is_warned_of(text, marked, cause):
    (found,) = warnings_of(text)
    assert found.span.text.startswith(marked) and cause in found.cause


@pytest.mark.parametrize(
    "text",
    [
        "subset Red of Suit: hearts, clubs\ntable bonus[Red]: 0..9 = (3, 7)",
        "table bonus[Trump]: 0..9 = (clubs = 3, hearts = 7)",
        "define many = count(s in Trump for s in Trump)",
        "rule end: goto only\nrule r:\n  end\n  n = 1",
        'labels: var n "a"\nlabels: var n "b"',
        'rule r:\n  source "a" at "p. 1"\n  source "b" at "p. 1" by house\n  pass',
    ],
)
def test_what_works_as_written_is_not(text):
    assert warnings_of(text) == []


def test_a_picture_and_an_include_and_a_variant_file_are_looked_at_too(tmp_path):
    (tmp_path / "a.map").write_text("layer n:\n1")
    (tmp_path / "a.rules").write_text('picture c in Cell:\n  "."\n  "+" if c.n > 0')
    (tmp_path / "v.rules").write_text('variant v "":\n  add rule r:\n    end\n    pass')
    text = source(
        automatic("pass"), 'board Cell(n: 0..1) from "a.map"', 'include "a.rules"\n  assumed "a"'
    )
    spec = loads(text, path=tmp_path / "s.rules")
    spec.game(Configuration(variants=(str(tmp_path / "v.rules"),)))
    assert [each.span.text for each in spec.input_warnings()] == ["assumed", '"+"', "pass"]


@pytest.mark.parametrize(
    ("table", "entry"),
    [
        ("[Trump]: 0..9 = (clubs = 3, hearts = 7)", "[clubs]"),
        ("[Trump]: 0..9 = (Suit.hearts: 7, clubs: (1 + 2))", "[clubs]"),
        ("[-1..0]: 0..9 = (0 = 7, -1 = 3)", "[-1]"),
        (
            "[bool][Trump]: 0..9 = ((clubs = 1, hearts = 2), (clubs = 3, hearts = 4))",
            "[true][clubs]",
        ),
        ("[Trump][1..2]: 0..9 = (clubs = (1, 3), hearts = (5, 6))", "[clubs][2]"),
    ],
)
def test_entries_may_be_named(table, entry):
    assert value(f"bonus{entry}", SUITS, f"table bonus{table}") == "3"


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("clubs = 3", "no entry for `hearts`"),
        ("clubs = 3, 7", "has no name"),
        ("clubs = 3, hearts = 7, clubs = 4", "declared twice"),
        ("clubs = 3, hearts = 7, spades = 4", "outside Trump"),
        ("clubs = (hearts = 1), hearts = 7", "expected one value"),
    ],
)
def test_named_entries_cover_the_index_once(entries, cause):
    table = f"table bonus[Trump]: 0..9 = ({entries})"
    assert cause in error_of(source(SUITS, automatic("pass"), table)).cause
