"""A date, as a spreadsheet stores it or a person types it."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, timedelta

_TIME = re.compile(r"[ T]+(?:[上下]午 ?)?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?$")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年]? ?(\d{1,2}) ?[-/.月] ?(\d{1,2}) ?日?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4})")
_MONTHS = "january february march april may june july august september october november december"
# A cell that has lost its format shows the days since this one.
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_LIKELY_DAYS = range(36_526, 73_051)


def iso_date(text: str) -> str | None:
    """None if it is no date, or could be either of two, as 01/02/2027 could."""
    found = set()
    for parts in _readings(_TIME.sub("", unicodedata.normalize("NFKC", text).strip())):
        with suppress(ValueError):
            found.add(date(*parts))
    return found.pop().isoformat() if len(found) == 1 else None


def _readings(text: str) -> list[tuple[int, int, int]]:
    """Each is a year, a month and a day."""
    if found := _YEAR_FIRST.fullmatch(text):
        return [(int(found[1]), int(found[2]), int(found[3]))]
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        return [(year, second, first)] + [(year, first, second)] * (found[2] != ".")
    if (found := re.fullmatch(r"(\d{5})(?:\.\d+)?", text)) and int(found[1]) in _LIKELY_DAYS:
        return [(_SPREADSHEET_EPOCH + timedelta(int(found[1]))).timetuple()[:3]]
    words = re.findall(r"[^\W\d]+|\d+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text.lower()))
    names, numbers = [n for n in words if n.isalpha()], [n for n in words if n.isdecimal()]
    if len(names) != 1 or len(names[0]) < 3 or sorted(map(len, numbers)) not in ([1, 4], [2, 4]):
        return []
    day, year = map(int, sorted(numbers, key=len))
    months = enumerate(_MONTHS.split(), start=1)
    return [(year, month, day) for month, name in months if name.startswith(names[0])]
