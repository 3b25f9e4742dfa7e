"""Size limits, far above real games, so that a slip is refused before it eats the machine."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rulespec.diagnostics import InputError, Span, error

FILE_BYTES = 2_000_000
WORKBOOK_BYTES = 50_000_000  # Pictures of the cards count, though they are never unpacked.
WORKBOOK_XML_BYTES = 20_000_000
SHEET_CELLS = 1_000_000  # From A1 to the last filled row and column, since a sheet is read whole.
RULEBOOK_CHARACTERS = 600_000  # About 200 pages of English.
RULEBOOK_PAGES = 500
PROOFREAD_SENTENCES = 4_000  # Each is tried against every other, since any may have moved.
QUESTIONS = 5_000  # From players, each of which is tried against a whole FAQ.
SENTENCE_CHARACTERS = 10_000
FILES = 100
PLAYERS = 30  # Who has seen a piece is one bit a player, in a 32-bit word.
STATE_CELLS = 200_000
BOARD_CELLS = 1_000  # Distances are a table of every pair.
SIDES = 100
METRIC_ENTRIES = 2_000  # Each is a column of every batch of games.
LINKS = 5_000
LINE_ENTRIES = 1_000_000  # Cells, times directions, times the longest line.
PATHS = 1_000_000  # That `longest_path` tries. More is a fault in play.
LOOP_PASSES = 100_000
SORTED = 128  # By a `for` whose keys vary, which takes the cube of this at worst.
MOVES_PER_ACTION = 1_000_000
COMBINATIONS = 10_000
COPIES = 1_000_000
DIGITS = 1_000  # Python refuses to print a number of more than 4,300.
BRACKETS = 50
NESTING = 150  # Engines recurse over the lowered form, within Python's 1,000 frames.
TERMS = 100_000  # In one define, rule or action, counting each time that one is used.
DEPTH = 20  # Of a rule that calls itself, which is lowered once for each.
OLD_VALUES = 1_000  # That one `old` keeps across an `ask`.
SPECIALISATIONS = 200
WORK_PER_STEP = 10**9  # By the types' bounds, which real plays stay far below.
WORK_PER_CONSTANT = 2_000_000

COMPILER_FRAMES = 4_000


def enforce(amount: int, limit: int, what: str, span: Span, advice: str = "") -> None:
    if amount > limit:
        shown = f": {amount:,}" if amount < 10**15 else ""
        hint = f"the limit is {limit:,}" + (f"; {advice}" if advice else "")
        raise error("limit", span, f"too many {what}{shown}", hint)


def too_deep(span: Span) -> InputError:
    hint = f"the limit is {NESTING} levels of operators, blocks, `elif`s and calls together"
    return error("limit", span, "this is nested too deeply", hint)


@contextmanager
def nesting(span: Span) -> Iterator[None]:
    """Blames `span` if the stack runs out."""
    try:
        yield
    except RecursionError:
        raise too_deep(span) from None


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """A compiled game lives long, and each search of it for garbage is a pause that shows."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def compiling() -> Iterator[None]:
    """Makes room on the stack, since a level of nesting takes the compiler up to 20 frames.

    It also rests the garbage collector, whose sweeps of a growing tree find nothing to free.
    """
    frames, collects = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(frames, COMPILER_FRAMES))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
        if collects:
            gc.enable()
