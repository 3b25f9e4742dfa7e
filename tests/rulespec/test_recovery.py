from pathlib import Path

import pytest

from rulespec import InputError, catalogue, loads
from tests.support.snippets import errors_of, source
from tests.support.studies import EXAMPLES

SLIPS = {
    "stray sign": lambda line: f"{line} $",
    "stray word": lambda line: f"{line} 1 1",
    "open bracket": lambda line: f"{line} (",
    "no colon": lambda line: line.replace(":", "", 1),
    "split name": lambda line: line.replace("_", " ", 1),
    "indented": lambda line: f" {line}",
    "at the margin": str.lstrip,
}
OF_SYNTAX = {"syntax", "indentation"}


def test_mistakes_of_syntax_names_and_types_come_in_one_run():
    text = """
        var turn: Player = 1
        var lost: bool
        var coins: 0..9 = 0
        define poor = lost and coins == 0
        rule pay(n):
            coins -= n
        phase playing by p1:
            action buy:
                require not poor
                pay(1)
                coin += 1
                goto resting
            action sell
                coins += 1
        phase resting:
            goto playing playing
        invariant rich: coins
    """
    found = [(each.code, each.span.line_text.strip()) for each in errors_of(source(text))]
    assert found == [
        ("type", "var turn: Player = 1"),
        ("syntax", "var lost: bool"),
        ("syntax", "rule pay(n):"),
        ("unknown-name", "coin += 1"),
        ("syntax", "action sell"),
        ("syntax", "goto playing playing"),
        ("type", "invariant rich: coins"),
    ]


def test_a_name_that_was_not_parsed_is_not_taken_for_a_built_in():
    text = """
        var actor: 0..3
        phase only:
            let n = actor
            say "{n + 1}"
            end
    """
    assert [each.code for each in errors_of(source(text))] == ["syntax"]


def test_a_row_that_failed_is_not_missed_by_a_define_that_takes_one():
    text = """
        pieces Card:
            2 ace
        zone pile: row of 2 Card public
        define first_of(cards: row of Card) = cards[1] == top(cards)
        phase only:
            end
    """
    assert [each.code for each in errors_of(source(text))] == ["syntax"]


def echoes(path: Path, every: int):
    """The errors, other than of syntax, that come with a slip in an otherwise sound spec."""
    lines = path.read_text(encoding="utf-8").split("\n")
    slips = [(n, slip(line)) for n, line in enumerate(lines) for slip in SLIPS.values()]
    refused, found = 0, []
    for number, line in slips[::every]:
        try:
            loads("\n".join([*lines[:number], line, *lines[number + 1 :]]), path=path)
        except InputError as problem:
            refused += 1
            if OF_SYNTAX & {each.code for each in problem.diagnostics}:
                found += [(line, str(d)) for d in problem.diagnostics if d.code not in OF_SYNTAX]
    assert refused
    return found


@pytest.mark.parametrize("name", ["crow_toss", "german_whist"])
def test_a_slip_in_an_example_has_no_echo(name):
    assert echoes(EXAMPLES / f"{name}.rules", every=11) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_slip_in_a_shipped_game_has_no_echo(name):
    assert echoes(catalogue.shipped()[name], every=139) == []
