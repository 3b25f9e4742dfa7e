"""Specs as people save them, and the files that a spec may read."""

import os
import re
import unicodedata
from pathlib import Path

import pytest

from rulespec import InputError, load, loads
from rulespec.ir.printer import digest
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
    assert digest(spec.game()) == digest(plain.game())
    assert [each.text for each in spec.cases()] == [each.text for each in plain.cases()]


def test_punctuation_inside_a_text_stays_as_it_is():
    said = "他說\uff1a「好」\uff0c\u201cyes\u201d # 1"
    assert Play(game_of(f'players 2\nphase a:\n say "{said}"\n end')).take().told()[0] == said


def test_tabs_that_could_mean_either_block_are_refused():
    found = error_of("players 2\nphase a:\n    if true:\n        pass\n\tpass\n    end")
    assert found.span.line == 5 and "tabs and spaces" in found.cause


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('game "Äpfel für Jäger"'.encode("cp1252"), "Windows-1252"),
        ('game "乌鸦和稻草人"'.encode("gbk"), "GBK"),
        ('game "からすと案山子"'.encode("cp932"), "Shift JIS"),
        (b"PK\x03\x04...", "an Office or zip file"),
    ],
)
def test_an_encoding_that_is_in_doubt_is_named_and_refused(tmp_path, data, cause):
    (tmp_path / "a.rules").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "a.rules")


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
