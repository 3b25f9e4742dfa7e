"""Renaming a symbol everywhere, or refusing to.

Nothing is taken on trust: the renamed spec is compiled, and each name must mean what it did.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rulespec.diagnostics import InputError, Span, error
from rulespec.editing import lines
from rulespec.editing.analysis import Findings, analyse
from rulespec.editing.names import LOCAL_KINDS, Names, spelling
from rulespec.editing.roots import Roots
from rulespec.symbols.table import Symbol
from rulespec.syntax import files, nodes

_RESERVED = ("not", "if", "elif", "else")
# A saved play names its moves, their arguments and its rules, but none of these.
_NOT_IN_PLAYS = ("local", "var", "zone", "table", "define", "metric", "edge", "case", "position")
_COMPANIONS = (".toml", ".po", ".json")
_Place = tuple[str, int, int]


class Renaming(NamedTuple):
    """Write the new name over each of `spans`. Files that are `left` may hold the old one too."""

    spans: list[Span]
    left: list[Path]


def renamable(names: Names, symbols: Sequence[Symbol], at: Span) -> list[Span]:
    """The words to change, or why not."""
    old = spelling(symbols[0])
    mentions = [each for symbol in names.together(symbols) for each in names.mentions(symbol)]
    if not any(each.declares for each in mentions):
        source = next(iter(symbols[0].declarations))
        cause = f"`{old}` is not written where it is declared, but made from `{source.text}`"
        raise error("rename", at, cause, f"change what it is made from, at {_short(source)}")
    if cell := next((each.span for each in mentions if each.span.cell), None):
        cause = f"`{old}` also stands in a workbook, at {_short(cell)}"
        raise error("rename", at, cause, "rename it by hand, or save the sheet as CSV")
    return sorted({each.span for each in mentions}, key=_place)


def rename(before: Findings, symbols: Sequence[Symbol], at: Span, new: str) -> Renaming:
    """`before` must be complete."""
    with files.Buffers(before.sources.texts).in_use():
        return _rename(before, symbols, at, new)


def _rename(before: Findings, symbols: Sequence[Symbol], at: Span, new: str) -> Renaming:
    assert before.names and before.is_complete
    names, old, new = before.names, spelling(symbols[0]), files.normalise(new)
    if [each.kind for each in lines.tokens(new)] != ["name"] or lines.words(new) != [new]:
        hint = "a name is made of letters, digits and `_`, and starts with a letter"
        raise error("rename", at, f"`{new}` cannot be a name", hint)
    if new in _RESERVED:
        raise error("rename", at, f"`{new}` is a reserved word", "choose another name")
    for each in before.errors:
        cause = f"with a mistake at {_short(each.span)}, not every use of `{old}` can be found"
        raise error("rename", at, cause, "mend that first")
    spans = renamable(names, symbols, at)
    if new == old:
        return Renaming([], [])
    is_local = all(each.kind in LOCAL_KINDS for each in symbols)
    for span in names.unresolved(old):
        if not is_local or (span.file == at.file and spans[0].line <= span.line <= _end(spans[0])):
            cause = f"there is no telling what `{old}` means at {_short(span)}"
            raise error("rename", at, cause, "no game or case comes to that line; use or remove it")
    for other in () if is_local else _other_specs(before, spans):
        cause = f"`{old}` stands in a file that {other.name} reads too"
        raise error("rename", at, cause, "rename it by hand in both specs")
    after = analyse(replace(before.sources, texts=_edited(before, spans, new)))
    _refuse_changes(before, after, spans, old, new, at)
    assert after.names
    gone = _played_names(names) - _played_names(after.names)
    gone |= {old} & _played_names(names, among=names.together(symbols))
    for play in _saved_plays(names):
        if word := _mentioned(play, gone, r'(?<=[":]){}(?=")'):
            cause = f"the saved play {play.name} names `{word}`, and would no longer fit"
            raise error("rename", at, cause, "rename it by hand, there too")
    beside = () if symbols[0].kind == "local" else sorted(before.sources.root.parent.glob("*"))
    left = (each for each in beside if each.suffix in _COMPANIONS)
    return Renaming(spans, [n for n in left if _mentioned(n, {old}, r"(?<!\w){}(?!\w)")])


def _short(span: Span) -> str:
    name = Path(span.file).name
    return f"{name}, {span.cell}" if span.cell else f"{name}:{span.line}"


def _place(span: Span) -> _Place:
    return span.file, span.line, span.column


def _end(span: Span) -> int:
    """The last line of the declaration that it is in."""
    written = files.read_text(Path(span.file)).split("\n")
    starts = (n for n in range(span.line, len(written)) if written[n][:1].isalpha())
    return next(starts, len(written))


def _other_specs(before: Findings, spans: Sequence[Span]) -> Iterator[Path]:
    roots = Roots(before.sources.texts)
    for path in {Path(each.file).resolve() for each in spans}:
        yield from (each for each in roots.of(path) if each != before.sources.root)


def _edited(before: Findings, spans: Sequence[Span], new: str) -> dict[Path, str]:
    texts, by_file = dict(before.sources.texts), defaultdict(list)
    for span in spans:
        by_file[Path(span.file).resolve()].append(span)
    for path, own in by_file.items():
        written = files.read_text(path).split("\n")
        for span in reversed(own):
            line, start = "".join(written[span.line - 1 : span.line]), span.column - 1
            if line[start : start + span.length] != span.text:
                cause = f"{path.name} is no longer as it was read"
                raise error("rename", span, cause, "save it as UTF-8, and try again")
            written[span.line - 1] = line[:start] + new + line[start + span.length :]
        texts[path] = "\n".join(written)
    return texts


def _refuse_changes(
    before: Findings, after: Findings, spans: Sequence[Span], old: str, new: str, at: Span
) -> None:
    assert before.names and after.names
    earlier = Counter((n.code, n.span.file, n.span.line) for n, _ in before.all_problems)
    for each, _ in after.all_problems:
        earlier[key := (each.code, each.span.file, each.span.line)] -= 1
        if earlier[key] < 0:
            cause = f"`{old}` cannot become `{new}`: at {_short(each.span)}, {each.cause}"
            is_clash = each.code in ("duplicate", "ambiguous")
            raise error("rename", at, cause, "choose another name" if is_clash else "")
    shifts = defaultdict(list)
    for span in spans:
        shifts[span.file, span.line].append((span.column, len(new) - span.length))
    expected, found = _meanings(before.names, shifts), _meanings(after.names, {})
    for place in sorted(expected.keys() | found.keys()):
        if expected.get(place) != found.get(place):
            where = _short(Span(*place))
            cause = f"`{old}` cannot become `{new}`: a name at {where} would mean something else"
            raise error("rename", at, cause, "choose another name")


def _meanings(
    names: Names, shifts: dict[tuple[str, int], list[tuple[int, int]]]
) -> dict[_Place, set[_Place]]:
    """For each word, where each of its symbols is first written, once the words have shifted."""

    def shifted(span: Span) -> _Place:
        moves = shifts.get((span.file, span.line), ())
        return span.file, span.line, span.column + sum(n for at, n in moves if at < span.column)

    found = defaultdict(set)
    for symbol in names.symbols:
        places = [shifted(each.span) for each in names.mentions(symbol)]
        first = min(places, default=("", 0, 0))
        for place in places:
            found[place].add(first)
    return found


def _played_names(names: Names, among: Sequence[Symbol] | None = None) -> set[str]:
    actions = (each for symbol in names.of_kind("action") for each in symbol.declarations.values())
    arguments = {
        n.span for each in actions if isinstance(each, nodes.Rule) for n in each.parameters
    }
    return {
        each.name
        for each in among or names.symbols
        if each.kind not in (*_NOT_IN_PLAYS, "rule", *nodes.TYPE_KEYWORDS)
        if each.kind != "parameter" or arguments & each.declarations.keys()
    }


def _saved_plays(names: Names) -> Iterator[Path]:
    for each in nodes.walk(names.declarations):
        if isinstance(each, nodes.Witness):
            yield Path(each.file.span.file).parent / each.file.value


def _mentioned(path: Path, words: set[str], pattern: str) -> str | None:
    with suppress(InputError):
        text = files.read_text(path) if words and path.is_file() else ""
        return next((n for n in sorted(words) if re.search(pattern.format(n), text)), None)
    return None
