"""Reading a rulebook: Markdown, text, DOCX, or a PDF with text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rulespec import limits
from rulespec.diagnostics import Diagnostic, Span, error
from rulespec.rulebooks.blocks import Block, Line, unwrap
from rulespec.rulebooks.sentences import Sentence, language_of, sentences_of
from rulespec.syntax.files import PDF, ZIP, decode, read_bytes


@dataclass(frozen=True)
class Rulebook:
    file: str
    lang: str
    sentences: tuple[Sentence, ...]
    warnings: tuple[Diagnostic, ...] = ()


def read_rulebook(
    path: str | Path,
    asked_at: Span | None = None,
    *,
    lang: str | None = None,
    encoding: str | None = None,
) -> Rulebook:
    """`asked_at` is the place that named the file. With no `lang`, the text shows it."""
    path, span = Path(path), Span(str(path))
    data = read_bytes(path, asked_at, workbook=True)
    warnings: list[Diagnostic] = []
    found: Iterable[Block]
    if data.startswith(PDF):
        from rulespec.rulebooks import pdf

        found = pdf.blocks(data, span)
    elif data.startswith(ZIP):
        from rulespec.rulebooks import word

        found = word.blocks(data, span)
    else:
        text = decode(data, path, asked_at, encoding, warnings)
        _enforce_length(len(text), span)
        if path.suffix.lower() in (".md", ".markdown") or "\n## " in text or text.startswith("# "):
            from rulespec.rulebooks import markdown

            found = markdown.blocks(text)
        else:
            found = unwrap([Line(n, line) for n, line in enumerate(text.split("\n"), 1)])
    return rulebook_of(list(found), str(path), lang, warnings)


def rulebook_of(
    blocks: Sequence[Block], file: str, lang: str | None = None, warnings: Iterable[Diagnostic] = ()
) -> Rulebook:
    text = " ".join(line.text for block in blocks for line in block.lines)
    _enforce_length(len(text), Span(file))
    lang = lang or language_of(text)
    sentences = tuple(sentences_of(blocks, lang))
    if not sentences:
        raise error("rulebook", Span(file), "this file has no text", "name a rulebook")
    return Rulebook(file, lang, sentences, tuple(warnings))


def _enforce_length(length: int, span: Span) -> None:
    limits.enforce(length, limits.RULEBOOK_CHARACTERS, "characters", span, "split it into parts")
