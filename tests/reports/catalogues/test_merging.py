"""Places, fuzzy entries, numbered kinds, measure words and credits, as a translator meets them."""

import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from polib import POEntry, POFile

from engines.facts import Shown
from reports.catalogues import similar, writing
from reports.catalogues.finding import translator
from reports.catalogues.merging import merge
from reports.catalogues.texts import Text
from reports.languages.po_files import read_po
from reports.languages.translator import fill
from reports.stories.words import Words, capitalised
from rulespec import load
from rulespec.provenance import Notes

SPEC = """
game "Row"
players 2
pieces Card(number: 3..8):
    1 of each
zone deck: bag of Card, hidden, full
phase playing by p1:
    action stop:
        require hiding == open or broke == must else "you may not stop here"
        end
ambiguity hiding "May I show my chips?":
    reading open "Yes"
    reading shut "No"
ambiguity broke "Must I take the card?":
    reading must "Yes"
    reading free "You refuse for free"
case c "May I stop?":
    answer "No."
    play stop
labels:
    zone deck "the deck"
"""
HEAD = (
    'msgid ""\nmsgstr ""\n"Language: zh_TW\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    '"Plural-Forms: nplurals=1; plural=0;\\n"\n"X-Generator: Poedit 3.4.2\\n"\n\n'
)
PO = Path("row.zh-TW.po")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("row.rules").write_text(SPEC)
    # Reading them from the source is slow, and other tests hold them.
    monkeypatch.setattr(writing, "own_texts", list)


def save(*entries):
    """As on Windows: a byte-order mark, and CRLF."""
    body = "\n".join(
        (f'msgctxt "{context}"\n' if context else "") + f'msgid "{text}"\nmsgstr "{translation}"\n'
        for context, text, translation in entries
    )
    PO.write_bytes((HEAD + body).replace("\n", "\r\n").encode("utf-8-sig"))


def translate(*edits):
    spec = SPEC
    for old, new in edits:
        spec = spec.replace(old, new)
    Path("row.rules").write_text(spec)
    writing.translate("row.rules", "zh-TW", None)
    if shutil.which("msgfmt"):
        subprocess.run(["msgfmt", "-o", "row.mo", PO], check=True)
    return {(each.msgctxt, each.msgid): each for each in read_po(PO)}


def words():
    spec = load("row.rules")
    return Words(spec.game(), translator(spec, "zh-TW"))


def readings():
    found = words()
    return [found.reading(each) for each in found.game.ambiguities]


def cards():
    found = words()
    return [found.value(found.game.supplies[0].family, n) for n in range(6)]


def test_each_yes_is_translated_for_its_question_wherever_its_lines_move():
    save(("reading hiding.open", "Yes", "可以"), ("reading broke.must", "Yes", "要"))
    entries = translate(("players 2", "\n\nplayers 2"), ("my chips", "the chips"))
    assert entries["reading hiding.open", "Yes"].comment == "answers: May I show the chips?"
    assert entries["answer c", "No."].comment == "answers: May I stop?"
    assert readings() == ["可以", "要"]


def test_a_catalogue_without_places_serves_all_and_is_copied_to_each():
    save((None, "Yes", "要"))
    assert readings() == ["要", "要"]
    entries = translate()
    assert readings() == ["要", "要"] and (None, "Yes") not in entries
    assert "served several places" in entries["reading hiding.open", "Yes"].tcomment
    before = PO.read_text("utf-8")
    translate()
    assert PO.read_text("utf-8") == before


def test_an_untranslated_answer_takes_no_text_of_ours():
    found = words()
    assert found.answer(Notes(answer="No."), "c") == "No."
    assert found.tr.lookup("Yes, none is allowed", "answer c") != found.tr("Yes, none is allowed")


@pytest.mark.parametrize(
    ("context", "old", "new"),
    [
        (None, "you may not stop here", "you may never stop here"),
        ("reading broke.free", "You refuse for free", "It costs nothing"),
        ("zone", "the deck", "a pile"),
    ],
)
def test_a_changed_text_keeps_its_translation_as_fuzzy_until_it_is_undone(
    context, old, new, capsys
):
    save((context, old, "舊譯"))
    translate()
    for text in (new, f"{new} now"):
        entry = translate((old, text))[context, text]
        assert (entry.msgstr, entry.fuzzy, entry.previous_msgid) == ("舊譯", True, old)
        assert words().tr.lookup(text, context) == text
        assert "marked fuzzy (needs work)" in capsys.readouterr().err
    entries = translate()
    assert [(e.msgid, e.fuzzy) for e in entries.values() if e.msgstr] == [(old, False)]


def test_a_renamed_place_is_fuzzy_and_an_unlike_text_is_blank():
    save(("answer c", "No.", "不行。"), (None, "you may not stop here", "不能停"))
    entries = translate(("case c", "case d"), ("you may not stop here", "wait for dawn"))
    assert entries["answer d", "No."].previous_msgctxt == "answer c"
    assert not entries[None, "wait for dawn"].msgstr


def test_a_suggestion_that_was_taken_up_or_cleared_stays_so():
    save(("reading broke.free", "You refuse for free", "免費"), ("answer c", "No.", "不行。"))
    edits = ("for free", "freely"), ('"No."', '"Never."')
    translate(*edits)
    edited = PO.read_text("utf-8").replace("#, fuzzy\n", "")
    PO.write_text(edited.replace('\nmsgstr "不行。"', '\nmsgstr ""'), "utf-8")
    entries = translate(*edits)
    taken = entries["reading broke.free", "You refuse freely"]
    assert (taken.msgstr, taken.fuzzy, taken.previous_msgid) == ("免費", False, None)
    assert not entries["answer c", "Never."].msgstr


def test_each_reworded_text_of_thousands_is_compared_with_only_a_few(monkeypatch):
    compared, likeness = [], similar._likeness
    monkeypatch.setattr(similar, "_likeness", lambda *two: compared.append(1) or likeness(*two))
    catalogue, count = POFile(), 1000
    catalogue += [POEntry(msgid=f"Draw card {n} of the deck", msgstr=f"{n}") for n in range(count)]
    merge(catalogue, [Text(None, f"Draw card {n} of this deck") for n in range(count)], 1)
    assert [each.msgstr for each in catalogue if each.fuzzy] == list(map(str, range(count)))
    assert len(compared) < 10 * count


def test_numbered_kinds_become_one_text_and_an_exception_stays():
    names = ["3號牌", "4號牌", "5號牌", "6號牌", "幸運七", "8號牌"]
    save(*(("value", f"number{n}", name) for n, name in enumerate(names, start=3)))
    assert cards() == names
    for _ in range(2):
        found = {text: e.msgstr for (_, text), e in translate().items() if "number" in text[:-1]}
        assert found == {"number{number}": "{number}號牌", "number7": "幸運七"}
        assert cards() == names


def test_numerals_that_fit_no_pattern_all_stay():
    save(*(("value", f"number{n}", name) for n, name in enumerate("三四五六七八", start=3)))
    translate()
    assert cards() == list("三四五六七八")


def test_regions_are_one_text_and_a_cell_keeps_its_case():
    spec = load("castle-nightingale")
    found = Words(spec.game(), translator(spec, "zh-TW"))
    types = (p.type for f in found.game.phases for a in f.actions for p in a.parameters)
    rooms = next(each.family for each in types if each.family.name == "Room")
    name = found.value(rooms, rooms.numbers["room_b1"])
    assert "b1" in name and "room" not in name
    assert [capitalised(each) for each in ("c2的蓋子", "c2's lid", "a lid")] == [
        *("c2的蓋子", "c2's lid", "A lid")
    ]


def test_pieces_take_their_measure_word_and_an_empty_handful_fits_a_sentence():
    def said():
        found = words()
        family = found.game.supplies[0].family
        empty = Shown(family, "counts", (0,) * 6)
        held = found.pieces(family, Counter({0: 2, None: 3}))
        return held, found.mentioned(empty), found.shown(empty)

    assert said()[1:] == ("0個配件", "無")
    counts = {"{count} {pieces}": "{count}張{pieces}", "{count} unseen": "{count}張暗牌"}
    counts["nothing"] = "0張牌"
    assert {("count Card", each) for each in counts} <= set(translate())
    save(
        ("value Card", "number{number}", "{number}"), *(("count Card", *n) for n in counts.items())
    )
    assert said() == ("2張3、3張暗牌", "0張牌", "無")


def test_stops_and_spaces_come_once():
    assert fill("不行：{reason}。", {"reason": "沒有籌碼。"}) == "不行：沒有籌碼。"  # noqa: RUF001
    assert words().sentences("可以。", "Go on.", "Stop.") == "可以。Go on. Stop."


def test_a_users_catalogue_has_a_credit_of_its_own():
    assert translate()[None, "translator-credits"].msgstr == ""
    assert "model" not in PO.read_text("utf-8").lower()
    ours = words().tr.credit
    assert ours.startswith("rulespec 內建") and "語言模型" in ours
    save((None, "translator-credits", "陳小姐譯。"))
    assert words().tr.credit == f"陳小姐譯。 {ours}"
    assert translator(load("ninja-taisen"), "zh-TW").credit.startswith("中文譯文由語言模型")
