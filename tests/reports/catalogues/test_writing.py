"""Catalogues as translators' tools save them, and what is said of those that fall short."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main
from reports import as_html, as_text
from reports.catalogues.finding import translator
from reports.languages.po_files import read_po
from rulespec import InputError, load
from variants import faq

TINY = """
game "Tiny"
players 2
phase playing by p1:
    action stop:
        end
case c "May I stop?":
    answer "Yes."
    play stop
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "tiny.rules").write_text(TINY)
    monkeypatch.chdir(tmp_path)


def po(body, language="fr", charset="UTF-8", more=""):
    fields = f'"Language: {language}\\n"\n"Content-Type: text/plain; charset={charset}\\n"\n'
    return f'msgid ""\nmsgstr ""\n{fields}{more}\n{body}\n'


def entry(translation, text="Tiny"):
    return f'msgid "{text}"\nmsgstr "{translation}"\n'


def write(content, name="tiny.fr.po"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def title(lang="fr"):
    return translator(load("tiny.rules"), lang)("Tiny")


def notes(capsys, lang="fr"):
    translator(load("tiny.rules"), lang).note_fallbacks()
    return capsys.readouterr().err


def translate(lang="fr"):
    result = CliRunner().invoke(main, ["translate", "tiny.rules", "--lang", lang])
    assert result.exit_code == 0, result.output
    return result.output


SUMMER = entry("Été")
ORDINARY = {
    "latin-1": po(SUMMER, charset="ISO-8859-1").encode("latin-1"),
    "mac": po(SUMMER, charset="MACINTOSH").encode("mac-roman"),
    "saved as UTF-8 under an old header": po(SUMMER, charset="ISO-8859-1"),
    "saved as UTF-16": po(SUMMER).encode("utf-16"),
    "notepad": ("\ufeff" + po(SUMMER).replace("\n", "\r\n").rstrip()),
    "template's charset": po(SUMMER, charset="CHARSET"),
    "octal escapes": po(entry(r"\303\211t\xc3\xa9")),
    "obsolete previous": po(SUMMER + '\n#, fuzzy\n#~| msgid "a"\n#~ msgid "b"\n#~ msgstr "c"'),
    "previous": po('#| msgid ""\n#| "Small"\n' + SUMMER),
    "blank dates": po(SUMMER, more='"POT-Creation-Date: \\n"\n"PO-Revision-Date: \\n"\n'),
    "ISO date": po(SUMMER, more='"PO-Revision-Date: 2025-01-02T10:11:12Z\\n"\n'),
    "template's plurals": po(SUMMER, more='"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;"\n'),
    "language by name": po(SUMMER, language="Français"),
    "region in the header": po(SUMMER, language="fr_FR"),
    "comments": po("#-------\n#note\n#:\n" + SUMMER + "#.\n#~"),
    "comment after a text": po('msgid "Tiny"\nmsgstr "Été" # sure?'),
    "one line": po('msgid\t"Ti" "ny" msgstr"Été"'),
    "keyword alone": po('msgid\n  "Tiny"\nmsgstr\n  "É"\n  "té"'),
}


@pytest.mark.parametrize("way", ORDINARY)
def test_an_ordinary_catalogue_is_read_without_a_word_and_survives_an_update(way, capsys):
    write(ORDINARY[way])
    assert title() == "Été"
    assert notes(capsys) == ""
    translate()
    assert title() == "Été"


@pytest.mark.parametrize(
    ("charset", "text"), [("KOI8-R", "Малыш"), ("CP1250", "Maleńki"), ("BIG5", "許功蓋")]
)
def test_the_charset_of_the_header_is_used(charset, text):
    write(po(entry(text), charset=charset).encode(charset))
    assert title() == text


@pytest.mark.parametrize(
    ("body", "place", "cause"),
    [
        ('msgid "Tiny"\nmsgstr "Minuscule', "7:8", "no closing quote"),
        ('msgid "Tiny"\nmsgstr ""\n"Minuscule\\"', "8:1", "no closing quote"),
        ('msgid "Tiny"\nmsgstr Minuscule', "7:1", "straight quotes"),
        ('msgid "Tiny"\nmsgstr "Le "petit" jeu', "7:13", "follows the closing quote"),
        ('msgid "Tiny"', "6:1", "`msgstr`"),
        ('msgid "Tiny"\nmsgstr "a"\n# msgid "b"\nmsgstr "b"', "9:1", "`msgstr` twice"),
        ('msgid "Tiny"\nmsgstr "\\351"', "7:8", "do not spell utf-8"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"\nmsgstr[0] "d"', "9:1", "twice"),
    ],
)
def test_a_broken_entry_is_refused_at_its_place(body, place, cause):
    write(po(body))
    with pytest.raises(InputError) as raised:
        title()
    assert f"tiny.fr.po:{place}" in str(raised.value) and cause in str(raised.value)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (po(entry('Le "petit" jeu')), 'Le "petit" jeu'),
        (po('msgid "Tiny"\nmsgstr „Petit“'), "Petit"),
        (po(entry("小木头"), charset="GBK").encode("gbk"), "小木头"),
    ],
)
def test_a_doubtful_text_is_read_with_a_note_and_an_update_keeps_the_original(
    content, text, capsys
):
    write(content)
    original = Path("tiny.fr.po").read_bytes()
    assert title() == text
    assert "tiny.fr.po:7:" in notes(capsys)
    translate()
    assert (title(), Path("tiny.fr.po~").read_bytes()) == (text, original)


@pytest.mark.parametrize("formula", ["n / 0", "n - 5", "open(n)"])
def test_a_plural_formula_that_picks_no_form_is_refused(formula):
    write(po(SUMMER, more=f'"Plural-Forms: nplurals=2; plural={formula};\\n"\n'))
    with pytest.raises(InputError, match="does not pick a form"):
        title()


@pytest.mark.parametrize(
    ("body", "line", "note"),
    [
        ("#, fuzzy\n" + SUMMER, 6, "fuzzy"),
        (SUMMER + entry("Petit"), 8, "an earlier entry"),
        (entry("Été", "Tiny!"), 6, "no text is worded so"),
        ('msgctxt "zone"\n' + SUMMER, 6, "no text is worded so"),
        (entry("Joueur", "Player {number}"), 6, "leaves out `{number}`"),
        ('msgid "Tiny"\nmsgid_plural "b"\nmsgstr[0] "c"\nmsgstr[1] ""', 6, "blank"),
    ],
)
def test_an_entry_that_falls_short_is_named(body, line, note, capsys):
    write(po(body))
    told = notes(capsys)
    assert f"tiny.fr.po:{line}: " in told and note in told


def test_a_guessed_encoding_and_a_header_for_another_language_are_told(capsys):
    write(po(entry("Le très petit jeu d'été"), language="de").encode("cp1252"))
    told = notes(capsys)
    assert "taken to be Windows-1252" in told and "its header says de" in told


def test_an_update_keeps_the_bytes_whose_encoding_it_guessed():
    write(original := po(entry("Maleńka gęś"), language="pl").encode("cp1250"), "tiny.pl.po")
    assert "the original is tiny.pl.po~" in translate("pl")
    assert Path("tiny.pl.po~").read_bytes() == original


def test_an_escaped_byte_may_be_half_a_character():
    write(po(entry(r"\263\\\244H"), charset="BIG5"))
    assert title() == "許人"


@pytest.mark.parametrize(
    ("lang", "name", "header"),
    [
        ("de-DE", "de", "de"),
        ("de-AT", "de", "de"),
        ("de", "de_DE", "de_DE"),
        ("ru", "ru", "ru_RU"),
        ("pt-br", "pt_BR", "pt_BR"),
        ("zh-TW", "zh_Hant", "zh_Hant"),
        ("sr-Latn", "sr@latin", "sr_RS@latin"),
    ],
)
def test_a_catalogue_is_found_under_any_spelling_of_its_language(lang, name, header, capsys):
    write(po(SUMMER, language=header), f"tiny.{name}.po")
    assert title(lang) == "Été" and notes(capsys, lang) == ""
    translate(lang)
    assert title(lang) == "Été"
    assert len(list(Path().glob("*.po"))) == 1 + (lang == "de-AT")


@pytest.mark.parametrize(
    ("lang", "name"), [("zh-TW", "tiny.zh.po"), ("pt-BR", "tiny.pt-PT.po"), ("fr", "fr.po")]
)
def test_a_catalogue_that_is_not_found_is_told_with_those_nearby(lang, name, capsys):
    write(po(SUMMER), name)
    assert title(lang) == "Tiny"
    assert f"there is no catalogue tiny.{lang}.po; to use {name}," in notes(capsys, lang)


def test_undoing_a_rewording_restores_the_translation():
    write(po("# agreed\n" + SUMMER, more='"X-Generator: Poedit 3.4\\n"\n'))
    for name in ("Small", "Tiny"):
        Path("tiny.rules").write_text(TINY.replace("Tiny", name))
        translate()
    found = read_po(Path("tiny.fr.po"))
    assert [(e.msgstr, e.tcomment) for e in found if e.msgid == "Tiny"] == [("Été", "agreed")]
    assert not found.obsolete_entries() and found.metadata["X-Generator"] == "Poedit 3.4"


def test_duplicates_become_one_entry_and_no_translation_is_lost():
    write(
        po(entry("") + '\n#~ msgid "Tiny"\n#~ msgstr "Été"\n\n#~ msgid "Tiny"\n#~ msgstr "Petit"')
    )
    translate()
    (only,) = (each for each in read_po(Path("tiny.fr.po")) if each.msgid == "Tiny")
    assert (only.msgstr, only.tcomment) == ("Été", "Also translated as: Petit")


def test_no_text_of_a_catalogue_or_a_spec_becomes_markup(capsys):
    translate()
    catalogue = read_po(Path("tiny.fr.po"))
    marks = "<script> [a](b) `c` *d*"
    for each in catalogue:
        each.msgstr = "" if each.msgid_plural else f"{each.msgid} {marks}"
        each.msgstr_plural = dict.fromkeys(each.msgstr_plural, f"{each.msgid_plural} {marks}")
    catalogue.save("tiny.fr.po")
    found = faq(load("tiny.rules"), games=20, jobs=1)
    markdown = as_text(found, lang="fr")
    assert r"**Standing \<script\> \[a\](b) \`c\` \*d\***" in markdown
    assert not any(each in markdown for each in marks.split())
    assert "<script> [a]" not in as_html(found, lang="fr")
    as_text(found, lang="de")
    assert "there is no catalogue tiny.de.po" in capsys.readouterr().err
