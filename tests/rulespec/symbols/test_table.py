import re
from pathlib import Path

import pytest

from rulespec import Configuration, InputError, Spec, catalogue, load, loads
from rulespec.diagnostics import Span
from rulespec.ir import grids
from rulespec.lowering.expressions.builtins import every_name
from rulespec.syntax import nodes
from rulespec.syntax.parsing.parser import PartlyParsed, parse_text
from rulespec.syntax.tokens import scan
from tests.support.snippets import source
from tests.support.studies import EXAMPLES

BUILT_IN = {
    *("others", "everybody"),
    "Direction",
    "Side",
    *grids.STEPS["diagonals"],
    nodes.THIS,
    *every_name(),
    *("true", "false", "none", "players", "phase", "actor", "over", "bool", "Player", "Phase"),
    *("reversed", "neighbours", "neighbors", "faults", "never_stuck", "no_leak", "can_end"),
}
GAME = source("""
    enum Suit: red, black
    pieces Card(suit: Suit):
        2 ace(suit=red)
    zone hand[Player]: bag of Card, private
    var coins: 0..9 = 0
    option goal: 1..9 = 3
    ambiguity ties "?":
        reading red ""
        reading shared ""
    define rich(than: 0..9) = coins > than
    rule pay(n: 1..2):
        let coins = n
        say "{coins}"
    phase play by p1:
        action buy(c: Card):
            require c.suit == red and ties == red
            pay(1)
            coins = goal
            goto play
    invariant poor: not rich(goal)
    known invariant:poor "":
        read ties = shared
        when coins == 4
    labels:
        value Card.ace "Ace"
        var coins "Coins"
        action buy "buys {c}, not {{c}}"
    variant free "":
        set goal = 1, ace.suit = black
        replace rule pay(n: 1..2):
            coins = 0
    case first "":
        about rule pay
        play buy(ace)
""")


def lines(spans, text=GAME):
    return [text.split("\n")[line - 1].strip() for line in sorted(span.line for span in spans)]


def find(symbols, kind, name):
    (found,) = (each for each in symbols if (each.kind, each.name) == (kind, name))
    return found


@pytest.fixture(scope="module")
def symbols():
    return loads(GAME).symbols()


@pytest.mark.parametrize(
    ("kind", "name", "starts"),
    [
        ("var", "coins", ["define", "coins = goal", "when", "var coins", "coins = 0"]),
        ("local", "coins", ["say"]),
        ("member", "red", ["2 ace", "require"]),
        ("reading", "red", ["require"]),
        ("reading", "shared", ["read"]),
        ("member", "ace", ["value", "set", "play"]),
        ("attribute", "suit", ["2 ace", "require", "set"]),
        ("pieces", "Card", ["zone", "action", "value"]),
        ("option", "goal", ["coins = goal", "invariant", "set"]),
        ("rule", "pay", ["pay(1)", "about"]),
        ("action", "buy", ["action buy", "play"]),
        ("parameter", "c", ["require", "action buy"]),
        ("phase", "play", ["goto"]),
        ("parameter", "than", ["define"]),
        ("invariant", "poor", ["known"]),
    ],
)
def test_a_name_has_its_own_uses_and_not_those_of_a_namesake(symbols, kind, name, starts):
    uses = find(symbols, kind, name).uses
    assert {span.text for span in uses} == {name}
    assert all(line.startswith(start) for line, start in zip(lines(uses), starts, strict=True))


def test_a_symbol_has_its_type(symbols):
    typed = [("var", "coins"), ("parameter", "c"), ("attribute", "suit"), ("member", "black")]
    typed += [("local", "coins"), ("define", "rich"), ("option", "goal")]
    names = [find(symbols, *each).type.name for each in typed]
    assert names == ["0..9", "Card", "Suit", "Suit", "1..2", "bool", "1..9"]
    assert find(symbols, "zone", "hand").type.visibility == "private"


def test_what_a_variant_replaces_is_the_same_symbol(symbols):
    declared = lines(find(symbols, "rule", "pay").declarations)
    assert declared == ["rule pay(n: 1..2):", "replace rule pay(n: 1..2):"]


def test_one_configuration_has_the_uses_that_are_in_force():
    base, free = (loads(GAME).symbols(Configuration(variants=names)) for names in ([], ["free"]))
    assert "coins = 0" not in lines(find(base, "var", "coins").uses)
    assert "coins = 0" in lines(find(free, "var", "coins").uses)


def test_a_line_that_a_secret_repeats_has_the_names_of_the_original():
    text = source("""
        var code: 0..9 = 0, hidden
        rule tell(p: Player): reveal code to p
        phase only:
            tell(p1)
            end
        secret kept: code from everybody until shown:
            in tell: reveal code to p
    """)
    symbols = loads(text).symbols()
    for kind, name in [("var", "code"), ("parameter", "p")]:
        assert "in tell: reveal code to p" in lines(find(symbols, kind, name).uses, text)


def test_each_case_that_names_one_configuration_uses_its_reading():
    case = 'case {} "":\n    with free\n    read ties = shared\n    expect true\n'
    text = GAME + case.format("second") + case.format("third")
    uses = find(loads(text).symbols(), "reading", "shared").uses
    assert lines(uses, text) == ["read ties = shared"] * 3


def test_a_table_and_a_map_declare_and_use_names(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Suit\nace,Red\n")
    (tmp_path / "floor.map").write_text("layer hue: r = red\nr r\n")
    text = source("""
        enum Suit: red, black
        pieces Card(suit: Suit) from "cards.csv"
        board Cell(hue: Suit) from "floor.map"
        phase only:
            say "{ace} {b1.x}"
            end
    """)
    symbols = loads(text, path=tmp_path / "spec.rules").symbols()

    def files(spans):
        return sorted(Path(span.file).name for span in spans)

    assert files(find(symbols, "member", "red").uses) == ["cards.csv", "floor.map"]
    assert files(find(symbols, "member", "ace").declarations) == ["cards.csv"]
    assert files(find(symbols, "member", "b1").declarations) == ["floor.map"]
    assert files(find(symbols, "attribute", "suit").uses) == ["cards.csv"]
    assert files(find(symbols, "attribute", "hue").uses) == ["floor.map"]


@pytest.mark.parametrize("slip", ["pay(oops)", "pay(1", "pay 1 1"])
def test_a_spec_with_a_mistake_has_the_symbols_of_the_rest(slip):
    text = GAME.replace("pay(1)", slip).replace("phase play", "phase only: end\nphase play")
    if slip == "pay(1":
        text = text.replace("goto play", "goto play]")
    with pytest.raises(InputError):
        loads(text).validate()
    path = Path("spec.rules")
    try:
        declarations = parse_text(text, path, [])
    except PartlyParsed as partly:
        declarations = partly.declarations
    symbols = Spec(path.name, path, declarations).symbols()
    assert lines(find(symbols, "define", "rich").uses, text) == ["invariant poor: not rich(goal)"]
    assert lines(find(symbols, "local", "coins").uses, text) == ['say "{coins}"']


def keywords():
    """The words that the parser asks for."""
    sources = (Path(nodes.__file__).parents[1] / "parsing").glob("*.py")
    words = {word for path in sources for word in re.findall(r'"(\w+)"', path.read_text())}
    return words | {"rulebook", "designer", "house"}


SPECS = [
    *sorted(EXAMPLES.glob("*.rules")),
    *(pytest.param(name, marks=pytest.mark.slow) for name in catalogue.shipped()),
]


@pytest.mark.parametrize("game", SPECS, ids=lambda game: Path(game).stem)
def test_every_name_is_a_symbol_a_keyword_or_built_in(game):
    spec = load(game)
    resolved = {span for each in spec.symbols() for span in (*each.declarations, *each.uses)}
    parts = nodes.walk(spec.declarations)
    # A word that the parser took for a name is not excused by being spelt like a keyword.
    as_keywords = {id(n.rule) for n in parts if isinstance(n, nodes.RuleCall) and n.as_keyword}
    names = {n.span for n in parts if isinstance(n, nodes.Name) and id(n) not in as_keywords}
    words, allowed = set(), keywords()
    for file in {each.span.file for each in spec.declarations}:
        for number, line in enumerate(Path(file).read_text("utf-8").split("\n"), start=1):
            tokens = scan(Span(file, number, 1, len(line), line))
            words |= {n.span for n in tokens if n.kind == "name" and n.text not in allowed}
    left = (span for span in (names | words) - resolved if span.text not in BUILT_IN)
    assert [f"{n}: {n.text}" for n in left if not re.fullmatch(r"p\d+", n.text)] == []
