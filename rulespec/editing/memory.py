"""Parsing a file again after an edit, without parsing the blocks that stayed as they were."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate

from rulespec.syntax import lexer
from rulespec.syntax.parsing.parser import Parsed, parse_file

_AT_THE_MARGIN = re.compile(r"\n(?=[A-Za-z])")
_MOST_BLOCKS = 3_000
_Parse = Callable[[str, str, int], tuple[Parsed, ...]]


def parse(text: str, file: str) -> Iterator[Parsed]:
    """As `parse_file`, but a bracket that is never closed spoils only its own block.

    A block's spans hold its line numbers, so one that has moved is parsed again.
    """
    return _blocks(text, file, _parsed)


def parse_roughly(text: str, file: str) -> Iterator[Parsed]:
    """A block that has moved keeps the line numbers that it had."""
    return _blocks(text, file, lambda *block: _block(*block[:2]).latest[1] or _parsed(*block))


def _blocks(text: str, file: str, parse_block: _Parse) -> Iterator[Parsed]:
    blocks, at, line = _AT_THE_MARGIN.split(text), 0, 1
    while at < len(blocks):
        count = 1
        if parse_block(blocks[at], file, line)[0].errors:
            depths = enumerate(accumulate(map(_open_brackets, blocks[at:])), start=1)
            count = next((n for n, depth in depths if depth <= 0), 1)
        whole = "\n".join(blocks[at : at + count])
        yield from parse_block(whole, file, line)
        at, line = at + count, line + whole.count("\n") + 1


def _parsed(text: str, file: str, line: int) -> tuple[Parsed, ...]:
    block = _block(text, file)
    at, parsed = block.latest
    if at != line:
        block.latest = line, (parsed := tuple(parse_file(text, file, line)))
    return parsed


class _Block:
    """Its first line when it was last parsed, and the result."""

    latest: tuple[int, tuple[Parsed, ...]] = 0, ()


@lru_cache(maxsize=_MOST_BLOCKS)
def _block(_text: str, _file: str) -> _Block:
    return _Block()


_open_brackets = lru_cache(maxsize=_MOST_BLOCKS)(lexer.open_brackets)
