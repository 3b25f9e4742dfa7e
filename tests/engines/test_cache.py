from fractions import Fraction

import pytest

from engines import cache
from engines.cache import Cached


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path))
    return tmp_path / "odds"


def odds(key="die"):
    return Cached("odds", key, ("engines",))


def test_a_value_is_found_by_its_key_and_by_the_source_that_made_it(monkeypatch):
    odds().save({6: Fraction(1, 6)})
    assert (odds().load(), odds("coin").load()) == ({6: Fraction(1, 6)}, None)
    monkeypatch.setattr(cache, "source_digest", lambda *packages: "edited")
    assert odds().load() is None


@pytest.mark.parametrize("suffix", ["", ".pickle"])
@pytest.mark.parametrize("damage", [lambda data: data[:-1], bytes.upper, lambda data: b"\xff"])
def test_a_damaged_value_is_as_good_as_none_and_can_be_saved_again(folder, suffix, damage):
    odds().save("even")
    (file,) = (each for each in folder.iterdir() if each.suffix == suffix)
    file.write_bytes(damage(file.read_bytes()))
    assert odds().load() is None
    odds().save("even")
    assert odds().load() == "even"


def test_a_folder_that_cannot_be_written_keeps_nothing(folder):
    folder.write_text("")
    odds().save("even")
    assert odds().load() is None
