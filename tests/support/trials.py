"""Rulebooks with loose translations and planted slips, and how well they are proofread.

A book has a line for each passage: `original || faithful translation`, and then `|| kind: slip`
if it has one. A blank line ends a paragraph. The books and their labels are model-made.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rulespec.proofreading.findings import Finding
from rulespec.proofreading.proofreader import read_together
from rulespec.rulebooks import markdown
from rulespec.rulebooks.reading import Rulebook, rulebook_of

BOOKS = Path(__file__).parents[1] / "rulespec" / "proofreading" / "books"
# These are slips of one direction only.
_ONE_WAY = ("simplified", "term")


@dataclass(frozen=True)
class Row:
    original: str = ""
    faithful: str = ""
    kind: str = ""
    slipped: str = ""
    marker: str = ""


@dataclass
class Trial:
    """`faithful` counts the original's sentences that have no slip."""

    found: list[Row] = field(default_factory=list)
    missed: list[Row] = field(default_factory=list)
    false_alarms: list[Finding] = field(default_factory=list)
    faithful: int = 0


def rows_of(book: Path) -> Iterator[Row]:
    for line in book.read_text("utf-8").splitlines():
        marker = re.match(r"(#+ |- |\d+\. )?", line)[0]
        original, faithful, slip = (*map(str.strip, line[len(marker) :].split("||")), "", "")[:3]
        kind, _, slipped = slip.partition(":")
        yield Row(original, faithful, kind, slipped.strip(), marker)


def text_of(book: Path, side: str) -> str:
    """The `original` or the `faithful` translation, as Markdown."""
    return "\n".join(row.marker + getattr(row, side) for row in rows_of(book))


def _rulebook(rows: list[Row], texts: list[str]) -> tuple[Rulebook, dict[int, int]]:
    """And the row of each line."""
    kept = [n for n, row in enumerate(rows) if texts[n] or row == Row()]
    text = "\n".join(rows[n].marker + texts[n] for n in kept)
    return rulebook_of(list(markdown.blocks(text)), "book"), dict(enumerate(kept, 1))


def run(book: Path, *, slips: bool = True, reverse: bool = False) -> Trial:
    """With `reverse`, the translation is taken to be the original."""
    rows = list(rows_of(book))
    planted = {
        n
        for n, row in enumerate(rows)
        if slips and row.kind and not (reverse and row.kind in _ONE_WAY)
    }
    sides = [
        _rulebook(rows, [row.original for row in rows]),
        _rulebook(rows, [r.slipped if n in planted else r.faithful for n, r in enumerate(rows)]),
    ]
    (first, here), (second, there) = sides[::-1] if reverse else sides
    trial, hit = Trial(), set()
    for finding in read_together(first, second).findings:
        about = {here.get(finding.original_line), there.get(finding.translation_line)}
        hit |= about
        if not about & planted:
            trial.false_alarms.append(finding)
    for n in sorted(planted):
        (trial.found if n in hit else trial.missed).append(rows[n])
    trial.faithful = sum(
        s.kind != "heading" and here[s.line] not in planted for s in first.sentences
    )
    return trial
