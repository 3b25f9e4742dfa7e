"""How compiling grows with a spec's size."""

import re
import time
import tracemalloc
from collections.abc import Iterator

import rulespec
from bench.measuring import ROOT, Row, seconds
from rulespec.syntax import nodes

# Copies of the example that come to about the length of a shipped game.
_USUAL = 12


def _copies(count: int) -> str:
    """One spec that holds an example many times over, each under other names."""
    text = (ROOT / "examples" / "crow_toss.rules").read_text()
    parts = nodes.walk(rulespec.loads(text).declarations)
    names = {part.name for part in parts if isinstance(part, nodes.Declaration | nodes.Member)}
    own = re.compile(rf"\b({'|'.join(filter(None, names))})\b")
    body = re.sub(r"(?m)^(game|players|ranking) .*", "", text)
    return "players 2..4\n" + "".join(own.sub(rf"\1_{n}", body) for n in range(count))


def _row(text: str) -> Row:
    def make() -> None:
        rulespec.loads(text).game()

    took = min(seconds(make, time.process_time) for _ in range(3))
    tracemalloc.start()
    make()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row(
        f"Reading a spec of {len(text.splitlines()):,} lines", f"{took:.2f} s, {peak / 1e6:.0f} MB"
    )


def growth() -> Iterator[Row]:
    return (_row(_copies(_USUAL * times)) for times in (1, 10))
