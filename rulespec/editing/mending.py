"""Setting aside just the lines that do not parse, so that the names around them are still known."""

from collections.abc import Mapping
from pathlib import Path

from rulespec.diagnostics import InputError
from rulespec.editing import lines, memory
from rulespec.syntax import files, nodes
from rulespec.syntax.parsing.parser import PartlyParsed, parse_text

_MOST_ROUNDS = 6


def parseable(root: Path, texts: Mapping[Path, str]) -> list[nodes.Declaration]:
    """Every line keeps its number."""
    buffers, found = files.Buffers(texts), list[nodes.Declaration]()
    with buffers.in_use():
        for _ in range(_MOST_ROUNDS):
            try:
                return parse_text(files.read_text(root), root, [], memory.parse)
            except PartlyParsed as partly:
                found = list(partly.declarations)
                places = {(Path(each.span.file), each.span.line) for each in partly.diagnostics}
            except InputError:
                break
            for path, number in places:
                try:
                    written = files.read_text(path).split("\n")
                except InputError:
                    return found
                _set_aside(written, min(max(number, 1), len(written)) - 1)
                buffers.texts[path.resolve()] = "\n".join(written)
    return found


def _set_aside(written: list[str], at: int) -> None:
    """A statement stands in for the line. Where none may, it goes with all that is under it."""
    margin, last = lines.margin(written[at]), lines.block_end(written, at)
    stand_in = margin + ("if true:" if last > at else "pass")
    if margin and written[at] != stand_in:
        written[at] = stand_in
    else:
        written[at : last + 1] = [""] * (last + 1 - at)
