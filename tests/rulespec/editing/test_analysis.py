from pathlib import Path

import pytest

from rulespec import InputError, load
from rulespec.editing import memory
from rulespec.editing.analysis import Sources, analyse
from rulespec.editing.drafts import Superseded
from rulespec.editing.roots import Roots
from rulespec.syntax import nodes
from rulespec.syntax.parsing.parser import parse_text
from tests.support.edited_game import FILES, write
from tests.support.studies import EXAMPLES

MAIN = FILES["market.rules"]
FLOORS = {
    "house.rules": """\
players 2
enum Hue: red, blue
option side: 1..2 = 1
board Cell(hue: Hue) from "a.map" if side == 1 else "b.map"
phase only:
    for c in Cell: say "{c.hue}"
    end
""",
    "a.map": "layer hue: r = red\nr r\n",
    "b.map": "layer hue: r = red, b = blue\nr b\n",
}


def words(findings):
    return [(Path(each.span.file).name, each.span.text) for each, _ in findings.all_problems]


def test_parsing_by_blocks_gives_the_same_nodes_at_the_same_places():
    def spans(text, parse):
        found = parse_text(text, EXAMPLES / "a.rules", [], parse)
        return found, [each.span for each in nodes.walk(found)]

    text = (EXAMPLES / "german_whist.rules").read_text() + "define far = (\nplayers\n+ 1)\n"
    for each in (text, "\n\n" + text, text):
        assert spans(each, memory.parse) == spans(each, None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("card.cost)", "card.cots)"),
        ("= left", "= left +"),
        ("> goal\n", "> red\n"),
        ("goal + 1", "gaol + 1"),
        ("set goal = 8", "set goal = 80"),
        ('"cases.rules"', '"case.rules"'),
        ("players 2\n", ""),
    ],
)
def test_the_errors_are_those_of_the_command_line(tmp_path, old, new):
    root = write(tmp_path, FILES | {"market.rules": MAIN.replace(old, new, 1)})
    with pytest.raises(InputError) as raised:
        load(root).validate()
    line = MAIN[: MAIN.index(old)].count("\n") + 1
    told = []
    assert analyse(Sources(root, {}), (root, line), told.append).errors == [
        *raised.value.diagnostics
    ]
    assert {each for findings in told for each in findings.errors} == {*raised.value.diagnostics}


def test_the_edited_block_is_told_of_before_the_rest_is_lowered(tmp_path):
    root = write(tmp_path)
    analyse(Sources(root, {}))
    text = "\n" + MAIN.replace("> goal\n", "> gaol\n").replace(">= 1 for", ">= won for")
    told = []
    last = analyse(Sources(root, {root: text}), (root, 23 + 1), told.append)
    assert words(told[0]) == [("market.rules", "won")]
    assert [each.span.text for each in last.errors] == ["gaol", "won"]


def test_a_newer_text_stops_the_work(tmp_path):
    told = []
    with pytest.raises(Superseded):
        analyse(Sources(write(tmp_path), {}), None, told.append, lambda: True)
    assert not told


def test_a_mistake_at_another_player_count_is_found(tmp_path):
    text = MAIN.replace("players 2", "players 2..3") + "option spare: 1..2 = players\n"
    (error, under), *_ = analyse(Sources(root := write(tmp_path), {root: text})).all_problems
    assert (error.span.text, under.players) == ("players", 3)


def test_a_map_that_only_an_option_chooses_is_read_too(tmp_path):
    root = write(tmp_path, FLOORS | {"b.map": FLOORS["b.map"].replace("blue", "green")})
    assert words(analyse(Sources(root, {}))) == [("b.map", "green")]


def test_a_stated_encoding_is_for_the_file_and_not_for_the_editor(tmp_path):
    root = write(
        tmp_path,
        FILES | {"market.rules": MAIN.replace('cases.rules"', 'cases.rules" encoding "big5"')},
    )
    texts = {tmp_path / "cases.rules": FILES["cases.rules"].replace("coins", "金幣")}
    assert words(analyse(Sources(root, texts))) == [("cases.rules", "金幣")]


def test_each_file_finds_its_spec(tmp_path):
    house = 'variant cheap "Cheap": set gaol = 1\n'
    root = write(tmp_path, FILES | {"mine/house.rules": house, "notes.csv": ""})
    roots = Roots({})
    for name in ("parts/things.rules", "parts/cards.csv", "book.md", "mine/house.rules"):
        assert roots.of(tmp_path / name) == [root]
    assert roots.of(root) == roots.of(tmp_path / "notes.csv") == []
    found = analyse(Sources(root, {}, tuple(roots.variant_files(root))))
    assert words(found) == [("house.rules", "gaol")]


def test_files_that_include_each_other_have_a_root(tmp_path):
    one = write(tmp_path, {"a.rules": 'include "b.rules"', "b.rules": 'include "a.rules"'})
    assert Roots({}).of(one) == [tmp_path / "b.rules"]
