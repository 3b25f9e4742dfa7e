import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main
from reports.catalogues.finding import catalogue_path, translator
from reports.catalogues.texts import game_texts, own_texts
from reports.languages.po_files import read_po
from reports.languages.translations import Translations
from reports.languages.translator import LOCALES
from rulespec import catalogue, load

MARKET = Path(__file__).parents[2] / "support" / "market.rules"
FAQ = ["faq", "market.rules", "--players", "2", "--games", "60"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "market.rules").write_text(MARKET.read_text())
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*arguments, code=0):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == code, result.output
    return result


def fill_in(path, translate):
    found = read_po(path)
    for entry in found:
        texts = [translate(each) for each in (entry.msgid, entry.msgid_plural) if each]
        if entry.msgid_plural:
            entry.msgstr_plural = dict(enumerate(texts[-len(entry.msgstr_plural) :]))
        else:
            entry.msgstr = texts[0]
    found.save(str(path))


def fallbacks(result):
    counted = re.search(r"(\d+) texts? ha", result.stderr)
    return int(counted[1]) if counted else 0


def test_a_filled_template_leaves_nothing_in_english(folder):
    assert "market.de.po" in run("translate", "market.rules", "--lang", "de").stdout
    fill_in(folder / "market.de.po", lambda text: f"«{text}»")
    result = run(*FAQ, "--lang", "de")
    assert fallbacks(result) == 0
    assert "### «How much is a pear worth?»" in result.stdout
    assert "«The gem brings «Player 1» to 8 coins.»" in result.stdout


def test_missing_texts_fall_back_and_are_counted(folder):
    before = run(*FAQ, "--lang", "zh_tw")
    assert "### How much is a pear worth?" in before.stdout and "玩家" in before.stdout
    run("translate", "market.rules", "--lang", "zh-TW")
    path = folder / "market.zh-TW.po"
    assert "How often" not in path.read_text(), "rulespec's own texts are shipped"
    fill_in(path, lambda text: "兩枚金幣。" if text == "Two coins." else "")
    after = run(*FAQ, "--lang", "zh-TW")
    assert "兩枚金幣。" in after.stdout and fallbacks(after) == fallbacks(before) - 1 > 10
    assert fallbacks(run(*FAQ)) == 0


def test_a_catalogue_can_be_named_directly(folder):
    run("translate", "market.rules", "--lang", "fr", "-o", "mine.po")
    fill_in(folder / "mine.po", lambda text: "Deux pièces." if text == "Two coins." else "")
    assert "Deux pièces." in run(*FAQ, "--lang", "mine.po").stdout
    assert (
        "not for de"
        in run("translate", "market.rules", "--lang", "de", "-o", "mine.po", code=2).stderr
    )


def test_updating_keeps_every_translation(folder):
    run("translate", "market.rules", "--lang", "de")
    fill_in(path := folder / "market.de.po", lambda text: f"«{text}»")
    spec = folder / "market.rules"
    spec.write_text(spec.read_text().replace("Two coins.", "It pays two."))
    for _ in range(2):
        told = run("translate", "market.rules", "--lang", "de").stdout
        assert "still to translate: 1." in told
        assert '#~ msgstr "«Two coins.»"' in path.read_text()
        assert 'msgstr "«Market»"' in path.read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('msgid "Player {number}"\nmsgstr "{numbre.__class__}"\n', "market.de.po:1:1"),
        ("this is no catalogue\n", "not a PO catalogue"),
    ],
)
def test_a_broken_catalogue_is_refused_and_left_whole(folder, content, cause):
    (path := folder / "market.de.po").write_text(content)
    assert cause in run(*FAQ, "--lang", "de", code=2).stderr
    run("translate", "market.rules", "--lang", "de", code=2)
    assert path.read_text() == content


@pytest.mark.parametrize("tag", ["../../etc", "klingon", ""])
def test_a_bad_tag_is_refused(tag):
    assert "not a language" in run(*FAQ, "--lang", tag, code=2).stderr


def test_a_fuzzy_translation_is_not_used(folder):
    (folder / "market.de.po").write_text('#, fuzzy\nmsgid "Market"\nmsgstr "Markt"\n')
    assert translator(load("market.rules"), "de")("Market") == "Market"


@pytest.mark.parametrize("name", [None, *catalogue.shipped()])
def test_shipped_catalogues_are_marked_and_whole(name):
    path = catalogue_path(load(name), "zh-TW") if name else LOCALES / "zh-TW.po"
    found = Translations(path, "zh-TW")
    assert "model-made" in found.catalogue.header.lower()
    wanted = {each[:2] for each in (game_texts(load(name)) if name else own_texts())}
    assert wanted <= set(found.texts)
    assert not found.notes()


def test_our_own_texts_are_in_an_order_that_no_move_of_a_file_changes():
    _, *texts = (each.text for each in own_texts())
    assert len(texts) > 100 and texts == sorted(texts, key=str.casefold)
