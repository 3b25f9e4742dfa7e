import json
from pathlib import Path

import pytest
import xlsxwriter
from click.testing import CliRunner

import cli
from reports import as_json, as_text, proofread
from rulespec import InputError
from tests.support import trials

PAIRS = [
    ("Draw 3 cards.", "抽兩張牌。"),
    ("You may pass, if you like.", "你可以跳過。"),
    ("Worms", ""),
]


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def brief(result):
    return [(each.kind, each.original_line, each.translation_line) for each in result.findings]


def side(name, key):
    return trials.text_of(trials.BOOKS / f"{name}.txt", key)


def test_the_command_prints_findings_and_exits_with_1(tmp_path):
    files = [write(tmp_path / name, text) for name, text in zip("ab", PAIRS[0], strict=True)]
    result = CliRunner().invoke(cli.main, ["proofread", *map(str, files), "--json"])
    [found] = json.loads(result.stdout)["findings"]
    assert result.exit_code == 1
    assert (
        found.items()
        >= {
            "kind": "number",
            "original": "Draw 3 cards.",
            "translation": "抽兩張牌。",
            "original_line": 1,
            "translation_line": 1,
            "message": 'The original says "3", but the translation says "兩".',
            "effect": None,
        }.items()
    )
    write(files[1], "抽三張牌。")
    assert CliRunner().invoke(cli.main, ["proofread", *map(str, files)]).exit_code == 0


def test_the_example_gives_its_five_slips_and_nothing_else():
    folder = Path(__file__).parents[3] / "examples" / "no_thanks"
    assert brief(proofread(folder / "rulebook.en.md", folder / "rulebook.zh-TW.md")) == [
        ("number", 9, 9),
        ("dropped", 19, None),
        ("may_must", 12, 12),
        ("who", 23, 22),
        ("limit", 27, 26),
    ]


def test_sections_that_have_changed_places_are_still_paired(tmp_path):
    head, setup, turn, *rest = side("lantern_market", "faithful").split("\n## ")
    original = write(tmp_path / "a.md", side("lantern_market", "original"))
    moved = write(tmp_path / "b.md", "\n## ".join([head, *rest, setup + "\n", turn]))
    assert {"dropped", "added"}.isdisjoint(
        each.kind for each in proofread(original, moved).findings
    )


def test_two_different_rulebooks_are_refused(tmp_path):
    original = write(tmp_path / "a.md", side("lantern_market", "original"))
    for key in ("faithful", "original"):
        with pytest.raises(InputError, match="does not seem to be the same rulebook"):
            proofread(original, write(tmp_path / "b.md", side("attic_auction", key)))


def test_two_editions_give_every_change(tmp_path):
    old = (
        "Deal 5 cards to each player.\nShuffle the rest well.\nThe moles dig for worms.\nIt ends.\n"
    )
    new = "Deal 6 cards to each player.\nShuffle the rest thoroughly.\nIt ends!\n"
    result = proofread(write(tmp_path / "a.txt", old), write(tmp_path / "b.txt", new))
    assert brief(result) == [("number", 1, 1), ("dropped", 3, None), ("reworded", 2, 2)]
    assert as_text(result).startswith("3 changes in 4 sentences.")


@pytest.mark.parametrize(
    ("name", "head", "entry", "tail", "lines"),
    [
        ("a.po", 'msgid ""\nmsgstr ""\n', '\nmsgid "{}"\nmsgstr "{}"\n', "", (4, 10)),
        ("a.tsv", "id\tSource\tTarget\n", "7\t{}\t{}\n", "", (2, 4)),
        ("a.csv", "Moles, translated\n", '"{}";"{}"\n', "", (2, 4)),
        (
            "a.xlf",
            '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file><body>\n',
            "<trans-unit><source><ph>9</ph>{}</source><target><g>{}</g></target>"
            "<alt-trans><target>不</target></alt-trans></trans-unit>\n",
            "</body></file></xliff>",
            (2, 4),
        ),
        (
            "a.xliff",
            "<xliff><file>\n",
            "<unit><segment><source>{}</source><target>{}</target></segment></unit>\n",
            "</file></xliff>",
            (2, 4),
        ),
    ],
    ids=["po", "tsv", "csv", "xliff-1", "xliff-2"],
)
def test_one_bilingual_file_is_enough(tmp_path, name, head, entry, tail, lines):
    path = write(tmp_path / name, head + "".join(entry.format(*pair) for pair in PAIRS) + tail)
    found = [each for each in brief(proofread(path)) if each[1] > 1]
    assert found == [("number", lines[0], lines[0]), ("dropped", lines[1], None)]


def test_a_workbook_may_have_its_translation_first(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for at, (source, target) in enumerate([("原文", "譯文"), *PAIRS]):
            sheet.write_row(
                at, 0, [target, source, "A long remark by the translator" if at else "Notes"]
            )
    assert brief(proofread(tmp_path / "a.xlsx")) == [("number", 2, 2), ("dropped", 4, None)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.csv", "English,Chinese\ngem,寶石\nfire gem,火晶\ndeck,牌庫/牌堆\n"),
        ("g.tsv", "寶石\tGem\tnoun\n火晶\tFire Gem\tnoun\n"),
        ("g.po", 'msgid "gem"\nmsgstr "寶石"\n\nmsgid "fire gem"\nmsgstr "火晶"\n'),
    ],
    ids=["csv", "reversed", "po"],
)
def test_a_glossary_is_held_to(tmp_path, name, text):
    original = write(tmp_path / "a", "Take 2 gems.\nPut 3 fire gems on the deck.\nPay 4 gems.\n")
    translation = write(tmp_path / "b", "拿 2 顆寶石。\n把 3 顆火晶放在牌堆上。\n支付 4 顆鑽石。\n")
    [found] = as_json(proofread(original, translation, glossary=write(tmp_path / name, text)))[
        "findings"
    ]
    assert (found["kind"], found["original_line"], found["expected"]) == ("glossary", 3, "寶石")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.xlf", "<xliff><file>", "not well-formed XLIFF"),
        ("a.csv", "one column\nonly\n", "no text with a translation"),
        ("a.po", 'msgid "Draw."\nmsgstr ""\n', "no text with a translation"),
        ("a.md", "Cada jugador roba una carta y los demás pasan.", "no language that can be"),
    ],
)
def test_a_file_that_cannot_be_proofread_says_why(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        proofread(write(tmp_path / name, text))
