from pathlib import Path

import pytest

from properties import check
from rulespec import InputError, load
from rulespec.templates import start_spec


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("my-game", "my-game.rules", "My game"),
        ("Gold Rush.rules", "Gold Rush.rules", "Gold Rush"),
        ("games/new/v1.2", "games/new/v1.2.rules", "V1.2"),
        ("農場", "農場.rules", "農場"),
        ("7 {seas} #1", "7 {seas} #1.rules", "7 {seas} #1"),
        ('the "best"', 'the "best".rules', 'The "best"'),
        ("“it’s”「好」", "“it’s”「好」.rules", "“it’s”「好」"),  # noqa: RUF001
    ],
)
def test_any_sensible_name_gives_a_game(name, file, title):
    assert start_spec(name) == Path(file)
    assert load(file).game().title == title


@pytest.mark.parametrize("name", ["", " ", "..", "games/", ".rules", "a\nb", "a\0", "x" * 300])
def test_another_name_is_refused(name):
    with pytest.raises(InputError):
        start_spec(name)
    assert list(Path().iterdir()) == []


def test_nothing_is_overwritten():
    Path("mine.rules").write_text("mine")
    Path("link.rules").symlink_to("elsewhere")
    for name in ("mine", "link", "mine.rules/inner"):
        with pytest.raises(InputError, match=r"there already|cannot write"):
            start_spec(name)
    assert Path("mine.rules").read_text() == "mine" and not Path("elsewhere").exists()


@pytest.mark.slow
def test_the_new_game_is_sound_under_its_variant_and_each_reading():
    spec = load(start_spec("new"))
    assert spec.variants and spec.cases() and spec.game().ambiguities and not spec.warnings()
    report = check(spec, all_variants=True, jobs=1)
    assert {(each.verdict, each.vacuous) for each in report.results} == {("proved", False)}
    assert not report.unreached
