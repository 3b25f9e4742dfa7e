import pytest

from reports.queries.dates import iso_date


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-31", "2027-01-31 14:05:00", "2027/1/31", "2027/1/31 下午 2:05", "2027年1月31日"),
        *("31/01/2027", "1/31/2027", "31.1.2027", "31st January 2027", "Jan 31, 2027", "46418"),
    ],
)
def test_a_date_is_read_however_it_is_written(text):
    assert iso_date(text) == "2027-01-31"


@pytest.mark.parametrize(
    "text", ["01/02/2027", "1/31/27", "116/1/31", "2027-02-30", "May 2027", "5"]
)
def test_a_doubtful_date_is_not_guessed(text):
    assert iso_date(text) is None
