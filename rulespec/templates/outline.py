"""A first spec for a rulebook, with its sentences as the list of things to do."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rulespec.diagnostics import Span, error
from rulespec.rulebooks.reading import Rulebook
from rulespec.syntax.tokens import string_literal

_OUTLINE = """\
# Each sentence of the rulebook is a comment below. Write its rule, and move its `source` line under
# that rule, or under one statement. `rulespec rulebook` lists the sentences that are left.
# For one that needs no rule, end the `rulebook` line with a colon, and indent under it
# `no rule "sentence"`, or `no rule under "heading"`.
game {title}
{rulebooks}
players 2

var turn: Player = p1

# A stand-in, so that the spec runs until it has rules of its own.
phase playing by turn:
    action finish:
        end

ranking p by 0
"""


def place_beside(spec: Path, rulebook: Path) -> Path:
    """Where the spec can read it: a spec reads only from its own folder and below."""
    folder, file = spec.parent.resolve(), rulebook.resolve()
    if file.is_relative_to(folder):
        return spec.parent / file.relative_to(folder)
    copy = spec.parent / rulebook.name
    if copy.exists() and not (copy.is_file() and copy.read_bytes() == rulebook.read_bytes()):
        cause = f"the rulebook must lie beside the spec, but `{copy}` is another file"
        raise error("output", Span(f"--from {rulebook}"), cause, "rename one of the two")
    return copy


def outline(title: str, books: Sequence[Rulebook], names: Sequence[str]) -> str:
    """`names` are the files of `books`, as the spec will name them."""
    lines = (
        f"rulebook {book.lang} {string_literal(name)}"
        for book, name in zip(books, names, strict=True)
    )
    originals = (each for each in books if each.lang == books[0].lang)
    to_do = (line for book in originals for line in _to_do(book))
    head = _OUTLINE.format(title=string_literal(title), rulebooks="\n".join(lines))
    return "\n".join([head, *to_do, ""]).replace("\n\n\n", "\n\n")


def _to_do(book: Rulebook) -> Iterator[str]:
    for each in book.sentences:
        if each.kind == "heading":
            yield f"\n## {each.text}"
        else:
            yield f"# source {string_literal(each.text)}"
