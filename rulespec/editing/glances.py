"""The mistakes on and around the line that was just edited, found before all the others."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rulespec import patches
from rulespec.configuration import Configuration
from rulespec.diagnostics import Diagnostic, InputError
from rulespec.editing import memory
from rulespec.lowering.glance import glance
from rulespec.symbols.table import SymbolTable
from rulespec.syntax import files, nodes
from rulespec.syntax.parsing.parser import parse_text


def near(root: Path, path: Path, line: int, symbols: SymbolTable) -> list[Diagnostic]:
    """Blocks that have moved are not parsed again, so only errors in the edited one are given."""
    written: list[str] = []
    try:
        written = files.read_text(path).split("\n")
        declarations = parse_text(files.read_text(root), root, [], memory.parse_roughly)
        first = max(
            (n for n, text in enumerate(written[:line], 1) if text[:1].isalpha()), default=1
        )
        for declared in _edited(declarations, path, written, first):
            _glance(declarations, declared, line, symbols)
    except InputError as problem:
        own = (each for each in problem.diagnostics if each.span.file == str(path))
        return [n for n in own if written[n.span.line - 1 : n.span.line] == [n.span.line_text]]
    return []


def _edited(
    declarations: Sequence[nodes.Declaration], path: Path, written: Sequence[str], first: int
) -> Iterator[nodes.Declaration]:
    for each in declarations:
        if (each.span.file, each.span.line) == (str(path), first):
            yield from [each] * (each.span.line_text == written[first - 1])
        elif isinstance(each, nodes.Family) and isinstance(each.file, nodes.Text):
            yield from [each] * (Path(each.span.file).parent / each.file.value == path)


def _glance(
    declarations: Sequence[nodes.Declaration],
    declared: nodes.Declaration,
    line: int,
    symbols: SymbolTable,
) -> None:
    configuration = Configuration()
    if isinstance(declared, nodes.Case):
        ambiguities = (each.name for each in declarations if each.keyword == "ambiguity")
        configuration = patches.configuration_of(declared.context, ambiguities)
    elif isinstance(declared, nodes.Variant):
        configuration = Configuration(variants=declared.name)
        above = [n for n in declared.edits if n.span.line <= line and n.verb != "remove"]
        declared = above[-1].declaration if above else declared
    patched = patches.apply(declarations, configuration)
    for each in patched.declarations:
        if each is declared or (isinstance(each, nodes.Phase) and declared in each.actions):
            glance(patched, each, line, symbols)
