import json
import shutil
from pathlib import Path

import pytest

from rulespec import InputError, load
from rulespec.editing.analysis import Sources, analyse
from rulespec.editing.names import spelling
from rulespec.editing.renaming import rename
from rulespec.editing.roots import Roots
from rulespec.ir.printer import game_text
from tests.support.edited_game import FILES, write
from tests.support.studies import EXAMPLES

MAIN = FILES["market.rules"]
KINDS = {
    "kinds.rules": """\
players 2
enum Food: bun, ham
enum Rank: low, high
pieces Tile(rank: Rank, food: Food):
    1 of each
pieces Order(needs[Food]: 0..3 = 0):
    lunch(bun=2):
        rule serve: say "{this.needs[bun]}"
    supper(ham=1)
rule supper.serve: pass
option side: 1..2 = 1
board Cell(food: Food) from "a.map" if side == 1 else "b.map"
phase only by p1:
    action take(order: Order):
        order.serve
        say "{low_ham} {a1.food}"
        end
""",
    "a.map": "layer food: b = bun\nb b\n",
    "b.map": "layer food: b = bun, h = ham\nb h\n",
}


def renamed(root, old, new, kind=None):
    """Writes the files, and gives those that changed."""
    found = analyse(Sources(root, {}, tuple(Roots({}).variant_files(root))))
    symbol = next(each for each in found.names.named(old) if kind in (None, each.kind))
    spans = rename(found, [symbol], next(iter(symbol.declarations)), new).spans
    for span in reversed(spans):
        lines = Path(span.file).read_text("utf-8").split("\n")
        line, start = lines[span.line - 1], span.column - 1
        lines[span.line - 1] = line[:start] + new + line[start + span.length :]
        Path(span.file).write_text("\n".join(lines), "utf-8")
    return {Path(each.file).name: Path(each.file).read_text("utf-8") for each in spans}


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("points", "worth", "name,cost,Suit,worth,bonus"),
        ("suit", "hue", "name,cost,hue,Pts"),
        ("king", "queen", "queen"),
    ],
)
def test_a_table_is_renamed_however_it_spells_a_name(tmp_path, old, new, changed):
    root = write(tmp_path)
    assert changed in renamed(root, old, new)["cards.csv"]
    load(root).validate()


@pytest.mark.parametrize(("old", "kind"), [("serve", None), ("bun", "member"), ("supper", None)])
def test_what_shares_a_word_is_renamed_together(tmp_path, old, kind):
    changed = renamed(write(tmp_path, KINDS), old, "other", kind)
    assert changed == {
        name: text.replace(old, "other") for name, text in KINDS.items() if old in text
    }


def test_a_file_of_variants_is_renamed_too(tmp_path):
    root = write(tmp_path, FILES | {"house.rules": 'variant low "Low": set goal = 1\n'})
    assert "set target = 1" in renamed(root, "goal", "target")["house.rules"]


PLAY = json.dumps({"plays": [{"steps": [{"phase": "buying", "move": "buy"}]}]})
WITNESSED = {"market.rules": MAIN + 'witness faults "play.json"\n', "play.json": PLAY}
UNCALLED = "define dead(pile: row of Card) = coins[p1] + size(pile)\n"


@pytest.mark.parametrize(
    ("files", "old", "new", "why"),
    [
        (FILES, "coins", "turn", "declared twice"),
        (FILES, "left", "p", "cannot become"),
        (FILES, "goal", "p", "cannot become"),
        (FILES, "amount", "goal2 ", "cannot be a name"),
        (FILES, "amount", "2nd", "cannot be a name"),
        (FILES, "amount", "", "cannot be a name"),
        (FILES, "amount", "if", "reserved"),
        (FILES, "rich", "next", "cannot become"),
        (FILES, "points", "bonus", "the column `bonus`"),
        (FILES | WITNESSED, "buy", "take", "the saved play play.json names `buy`"),
        (FILES | WITNESSED, "coins", "gold", None),
        (FILES | {"market.rules": MAIN + UNCALLED}, "coins", "gold", "no telling what"),
        (FILES | {"other.rules": 'include "parts/things.rules"'}, "coins", "gold", "other.rules"),
        (KINDS, "low", "least", "nothing called `low_ham`"),
        (KINDS, "low_ham", "other", "made from `of each`"),
        (KINDS, "a1", "corner", "is not written where it is declared"),
    ],
)
def test_it_refuses_a_clash_a_bad_name_and_what_it_cannot_finish(tmp_path, files, old, new, why):
    root = write(tmp_path, files)
    if why is None:
        assert renamed(root, old, new)
        return
    with pytest.raises(InputError, match=why):
        renamed(root, old, new)


def test_it_refuses_a_name_that_would_capture_another_without_any_error(tmp_path):
    text = MAIN.replace("coins[p] - amount", "coins[p] - amount + goal - goal")
    with pytest.raises(InputError, match="would mean something else"):
        renamed(write(tmp_path, FILES | {"market.rules": text}), "amount", "goal")


def test_it_refuses_a_name_that_stands_in_a_workbook(tmp_path):
    import xlsxwriter

    things = FILES["parts/things.rules"].replace("cards.csv", "cards.xlsx")
    root = write(tmp_path, FILES | {"parts/things.rules": things})
    with xlsxwriter.Workbook(tmp_path / "parts/cards.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "cost", "suit"])
        sheet.write_row(1, 0, ["ace", 1, "red"])
    with pytest.raises(InputError, match="also stands in a workbook"):
        renamed(root, "red", "pink")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["crow_toss", "hidden_roles"])
def test_renaming_any_name_of_an_example_leaves_the_game_as_it_was(tmp_path, name):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    files = {f"{name}.rules": (EXAMPLES / f"{name}.rules").read_text("utf-8")}
    found = analyse(Sources(root := write(tmp_path, files), {}))
    before = game_text(load(root).game())
    files |= {str(n.relative_to(tmp_path)): n.read_text("utf-8") for n in found.files}
    for old, kind in {(spelling(each), each.kind) for each in found.names.symbols if each.name}:
        try:
            renamed(write(tmp_path, files), old, "zzz", kind)
        except InputError as refusal:
            assert "is not written where it is declared" in str(refusal)
        assert game_text(load(root).game()).replace("zzz", old) == before
