import pytest

from tests.support.tables import RACE


@pytest.fixture
def race(tmp_path):
    (tmp_path / "game").mkdir()
    (path := tmp_path / "game" / "race.rules").write_text(RACE)
    return path
