"""How well and how fast `proofread` reads the model-made rulebooks of the tests."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measuring import Row, python, seconds, under
from rulespec.rulebooks.sentences import language_of
from tests.support import trials

_PAGES, _WORDS_A_PAGE = 20, 400


def proofread() -> Iterator[Row]:
    books = sorted(trials.BOOKS.glob("*.txt"))
    for way, reverse in (("as written", False), ("the other way round", True)):
        runs = [trials.run(book, reverse=reverse) for book in books]
        found = sum(len(run.found) for run in runs)
        slips = found + sum(len(run.missed) for run in runs)
        alarms = sum(len(run.false_alarms) for run in runs)
        faithful = sum(run.faithful for run in runs)
        yield Row(f"Slips found, {way}", f"{found} of {slips}", "85%", found >= 0.85 * slips)
        result = f"{alarms} in {faithful} faithful sentences"
        yield Row(f"False alarms, {way}", result, "under 10%", alarms < faithful / 10)
    chinese, words = [], 0
    for book in books:
        original, translation = (trials.text_of(book, key) for key in ("original", "faithful"))
        languages = language_of(original), language_of(translation)
        if languages == ("en", "zh-TW") and words < _PAGES * _WORDS_A_PAGE:
            chinese.append(book)
            words += len(original.split())
    with TemporaryDirectory() as folder:
        files = {key: Path(folder, f"{key}.md") for key in ("original", "faithful")}
        for key, file in files.items():
            file.write_text("\n\n".join(trials.text_of(book, key) for book in chinese), "utf-8")
        command = "from cli import main; main()", "proofread", *map(str, files.values())
        yield under(f"`proofread`, {_PAGES} pages", seconds(lambda: python(*command)), 5)
