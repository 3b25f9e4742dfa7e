"""How soon `rulespec lsp` shows an error after a keystroke, in the largest shipped spec."""

import asyncio
import itertools
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from bench.measuring import ROOT, Row
from tests.support.editor import Editor, editing

_FOLDER = ROOT / "rulespec" / "games" / "castle_nightingale"
_ROUNDS, _COUNTS = 5, itertools.count(1)
_TARGET = 0.3
_MAIN = "castle_nightingale.rules"
# In a file, a slip is typed after the first match. A line break moves all that is below it.
_SLIPS = {
    "syntax, in an action": (_MAIN, r"^ +require .*", " ("),
    "name, in a phase": (_MAIN, r"^ +goto \w+", "x"),
    "type, in a define": (_MAIN, r"^define \w+ = p1", " + true"),
    "name, on a new line": (_MAIN, r"^define .*", "\ndefine slip = oops"),
    "name, on a new line of a case": ("cases.rules", r"^    expect .*", "\n    expect oops"),
    "type, in a case's move": ("cases.rules", r"^    play .*", "\n    play stand(true)"),
    "name, in a secret": ("questions.rules", r"^secret .* while ", "oops and "),
    "name, in a variant": ("variants.rules", r"^    set \w+", "x"),
    "type, in a table": ("equipment.csv", r",p1", "x"),
    "name, far from the edit": (_MAIN, r"^define has_vase", "x"),
}


def keystrokes() -> Iterator[Row]:
    yield from asyncio.run(_rows())


async def _rows() -> list[Row]:
    rows = []
    async with editing() as editor:
        began = time.perf_counter()
        for name in dict.fromkeys(name for name, _, _ in _SLIPS.values()):
            await editor.open(_FOLDER / name)
        result = f"{time.perf_counter() - began:.1f} s by the clock; {_cpu(editor):.1f} s of CPU"
        rows.append(Row("Opening it, with every variant and case", result))
        for what, (name, start, slip) in _SLIPS.items():
            file = _FOLDER / name
            times = [await _keystroke(editor, file, start, slip) for _ in range(_ROUNDS)]
            clock, cpu = zip(*times, strict=True)
            result = f"{_spread(clock)} by the clock; {_spread(cpu)} of CPU"
            rows.append(Row(f"Error of {what}", result, "under 300 ms", max(clock) < _TARGET))
    return rows


def _spread(times: tuple[float, ...]) -> str:
    return f"{statistics.median(times) * 1000:.0f} ms, at most {max(times) * 1000:.0f}"


async def _keystroke(editor: Editor, file: Path, start: str, slip: str) -> tuple[float, float]:
    """It comes while the server is still busy with the one before, as in typing."""
    old = re.search(start, editor.text(file), re.MULTILINE)[0]
    count = next(_COUNTS)
    # No two rounds have the same text, or the same line numbers below a new line.
    new = old + slip.replace("\n", "\n" * count) + " " * count
    began, worked = time.perf_counter(), _cpu(editor)
    editor.type(file, old, new)
    while not any(each.severity == 1 for each in editor.client.diagnostics.get(file.as_uri(), ())):
        await editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    taken = time.perf_counter() - began, _cpu(editor) - worked
    editor.type(file, new, old)
    while editor.problems(file):
        await editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    await asyncio.sleep(0.15)
    return taken


def _cpu(editor: Editor) -> float:
    """That of the server's threads, where the system tells it."""
    threads = Path(f"/proc/{editor.process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9
