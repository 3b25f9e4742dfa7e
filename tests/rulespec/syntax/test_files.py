"""Specs as people save them, and the files that a spec may read."""

import os
import re
import unicodedata
from pathlib import Path

import pytest

from rulespec import InputError, load, loads
from rulespec.ir.printer import game_text
from tests.support.snippets import Play, error_of, errors_of, game_of

TEXT = (Path(__file__).parents[3] / "examples" / "crow_toss.rules").read_text()
TEXT = TEXT.replace("hen(", "poulet_rôti(")
FULL_WIDTH = {code: code + 0xFEE0 for code in map(ord, ":,()[]=<>+-*/%.0123456789")}


def outside_texts(change):
    return re.sub(r'("[^"]*")|[^"]+', lambda m: m[1] or change(m[0]), TEXT)


SAVED = {
    "mark": TEXT.encode("utf-8-sig"),
    **{name: TEXT.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "no final newline": TEXT.rstrip(),
    "decomposed": unicodedata.normalize("NFD", TEXT),
    "tabs": TEXT.replace("    ", "\t"),
    "one space": TEXT.replace("    ", " "),
    "tabs for eight spaces": TEXT.replace(" " * 8, "\t"),
    "some tabs": TEXT.replace("\n    let", "\n\tlet"),
    "hard spaces": outside_texts(lambda text: text.replace(" ", "\xa0")),
    "wide spaces": TEXT.replace("    ", "\u3000\u3000"),
    "curly quotes": re.sub(r'"([^"]*)"', "\u201c\\1\u201d", TEXT),
    "closing quotes": re.sub(r'"([^"]*)"', "\u201d\\1\u201d", TEXT),
    "corner quotes": re.sub(r'"([^"]*)"', "「\\1」", TEXT),
    "full width": outside_texts(lambda text: text.translate(FULL_WIDTH)),
    "signs": outside_texts(
        lambda t: t.replace("-", "\u2212").replace(">=", "≥").replace("!=", "≠")
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_same_game(tmp_path, form):
    data = SAVED[form]
    (tmp_path / "a.rules").write_bytes(data if isinstance(data, bytes) else data.encode())
    spec, plain = load(tmp_path / "a.rules"), loads(TEXT)
    assert game_text(spec.game()) == game_text(plain.game())
    assert [each.text for each in spec.cases()] == [each.text for each in plain.cases()]


def test_punctuation_inside_a_text_stays_as_it_is():
    said = "他說\uff1a「好」\uff0c\u201cyes\u201d # 1"
    assert Play(game_of(f'players 2\nphase a:\n say "{said}"\n end')).take().told()[0] == said


def test_tabs_that_could_mean_either_block_are_refused():
    found = error_of("players 2\nphase a:\n    if true:\n        pass\n\tpass\n    end")
    assert found.span.line == 5 and "tabs and spaces" in found.cause


def title_of(folder, data):
    (folder / "a.rules").write_bytes(data)
    spec = load(folder / "a.rules")
    return spec.game().title, spec.input_warnings()


@pytest.mark.parametrize("comments", [0, 30_000], ids=["early", "late"])
@pytest.mark.parametrize(
    ("title", "codec", "guess"),
    [
        ("é", "utf-8", None),
        ("木", "utf-8", None),
        ("烏鴉與稻草人", "utf-16-be", None),
        ("烏鴉與稻草人", "utf-32-le", None),
        ("Äpfel für Jäger", "cp1252", "Windows-1252"),
        ("乌鸦和稻草人", "gbk", "GBK"),
        ("烏鴉\u2027稻草人", "cp950", "Big5"),
        ("からすと案山子", "cp932", "Shift JIS"),
    ],
)
def test_a_few_words_show_the_encoding_and_a_guess_is_told(tmp_path, title, codec, guess, comments):
    text = "players 2\nphase a: end\n" + "# A comment\n" * comments + f'game "{title}"'
    found, warnings = title_of(tmp_path, text.encode(codec))
    assert found == title
    assert [(n.span.line, guess in n.cause) for n in warnings] == [(comments + 3, True)] * bool(
        guess
    )


@pytest.mark.parametrize("end", [b"\x1a", b"\x0c", b"# \x01\x02"])
def test_a_control_character_does_not_make_a_file_binary(tmp_path, end):
    assert title_of(tmp_path, b'players 2\nphase a: end\ngame "T"\n' + end) == ("T", [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04...", "an Office or zip file"),
        (b"{\\rtf1 game}", "rich text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not UTF-8 text"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        title_of(tmp_path, data)


def test_a_spec_states_the_encoding_of_each_file_that_it_names(tmp_path):
    """The table's bytes are valid UTF-8 too, so nothing else could tell."""
    (tmp_path / "a.csv").write_bytes("name,label\nwood,木头".encode("gbk"))
    (tmp_path / "a.map").write_bytes("layer n: ж = 7\nж".encode("cp1251"))
    (tmp_path / "a.rules").write_bytes('game "Żółw"'.encode("cp1250"))
    text = """players 2
include "a.rules" encoding "windows-1250"
pieces Card from "a.csv" encoding "GBK"
board Cell(n: 7..7) from "a.map" encoding "cp1251"
phase encoding: end"""
    spec = loads(text, path=tmp_path / "s.rules")
    assert (spec.game().title, [*spec.game().labels.values()]) == ("Żółw", [("木头",)])
    assert spec.input_warnings() == []
    for stated, cause in [
        ("klingon", "no encoding `klingon`"),
        ("hex", "no encoding"),
        ("ascii", "not ascii"),
    ]:
        (found,) = errors_of(text.replace("GBK", stated), path=tmp_path / "s.rules")
        assert cause in found.cause


def included(folder, title, codec, stated):
    (folder / "a.rules").write_bytes(f'game "{title}"'.encode(codec))
    text = f'players 2\ninclude "a.rules" encoding "{stated}"\nphase a: end'
    spec = loads(text, path=folder / "s.rules")
    return spec.game().title, [each.cause for each in spec.input_warnings()]


@pytest.mark.parametrize(
    ("title", "codec", "stated"),
    [
        ("①髙", "cp932", "Shift-JIS"),
        ("裏€", "cp950", "big5"),
        ("镕", "gbk", "GB2312"),
        ("Cœur", "cp1252", "latin1"),
        *(("木头", codec, "gbk") for codec in ("utf-8-sig", "utf-16", "utf-32")),
    ],
)
def test_a_stated_encoding_is_that_of_windows_and_yields_to_a_mark(tmp_path, title, codec, stated):
    assert included(tmp_path, title, codec, stated) == (title, [])


@pytest.mark.parametrize(("title", "stated"), [("木头", "gbk"), ("Épée", "windows-1252")])
def test_utf_8_under_an_old_encoding_is_questioned(tmp_path, title, stated):
    _, warnings = included(tmp_path, title, "utf-8", stated)
    assert warnings == [f"this is read as {stated}, but looks like UTF-8"]


@pytest.mark.parametrize(("values", "count"), [("500, 1,000", 1), ("500,1,0", 0), ("5,1,100", 0)])
def test_thousands_in_a_list_are_questioned(values, count):
    spec = loads(f"players 2\ntable b[1..3]: 0..999 = ({values})\nphase a: end")
    causes = [each.cause for each in spec.input_warnings()]
    assert causes == ["`1,000` is read as two numbers"] * count


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game" / "parts").mkdir(parents=True)
    (tmp_path / "outside").write_text("name\nprivate_matter")
    return tmp_path / "game"


def test_included_files_are_read_once_and_in_place(folder):
    (folder / "parts" / "a.rules").write_text('include "b.rules"\nphase a: end')
    (folder / "parts" / "b.rules").write_text('include "a.rules"\nphase b: end')
    text = 'players 2\ninclude "parts\\a.rules"\nphase c: end\ninclude "parts/b.rules"'
    assert loads(text, path=folder / "s.rules").game().phase_names.labels == ("b", "a", "c", "over")


@pytest.mark.parametrize(
    "line",
    ['include "{}"', 'pieces P from "{}"', 'board B(n: 0..9) from "{}"', 'witness faults "{}"'],
)
def test_a_spec_reads_nothing_outside_its_folder(folder, line):
    (folder / "link").symlink_to(folder.parent / "outside")
    for name in (
        "../outside",
        "parts/../../outside",
        "..\\outside",
        folder.parent / "outside",
        "link",
    ):
        (found,) = errors_of(
            f"players 2\nphase a: end\n{line.format(name)}", path=folder / "s.rules"
        )
        assert found.code == "outside-folder"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("name", ["pipe", "loop", "parts", "", "a\0b", "a" * 5000], ids=range(6))
def test_what_is_no_plain_file_is_refused(folder, name):
    os.mkfifo(folder / "pipe")
    (folder / "loop").symlink_to(folder / "loop")
    assert errors_of(f'include "{name}"', path=folder / "s.rules")[0].code == "no-file"
