"""The blocks of a PDF with text. Lines are counted through the whole file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import pypdfium2

from rulespec import limits
from rulespec.diagnostics import Span, error
from rulespec.rulebooks.blocks import Block, Line, unwrap

_FOLIO = re.compile(
    r"(?i)\W*(?:page|seite|p\.|第)?\s*\d+\s*(?:(?:/|of|von|sur)\s*\d+)?\s*[頁页]?\W*"
)
# Ligatures, and the radicals that some fonts give in place of the characters that they resemble.
_GLYPHS = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_FEWEST_LETTERS_A_PAGE = 20


def blocks(data: bytes, span: Span) -> Iterator[Block]:
    pages = _pages(data, span)
    letters = sum(map(str.isalpha, "".join(line for page in pages for line in page)))
    if letters < _FEWEST_LETTERS_A_PAGE * max(len(pages), 1):
        cause = "this PDF has no text to read: its pages are pictures, as in a scan"
        hint = "run it through text recognition (OCR), or ask for the file that it was made from"
        raise error("rulebook", span, cause, hint)
    edges = Counter(key for page in pages for key in {_shape(t) for t in page[:2] + page[-2:]})
    running = {key for key, times in edges.items() if times >= max(2, 0.4 * len(pages))}
    lines, number = [], 0
    for folio, page in enumerate(pages, 1):
        for at, text in enumerate(page):
            number += 1
            is_at_edge = at < 2 or at >= len(page) - 2
            is_running = _shape(text) in running and not text.endswith((".", "。"))
            is_folio = _FOLIO.fullmatch(text) and not text.endswith((".", "。"))
            if not (is_at_edge and (is_running or is_folio)):
                lines.append(Line(number, text, folio))
    return unwrap(lines)


def _shape(text: str) -> str:
    return re.sub(r"[\d\s]+", "", text)


def _pages(data: bytes, span: Span) -> list[list[str]]:
    try:
        document = pypdfium2.PdfDocument(data)
        try:
            limits.enforce(len(document), limits.RULEBOOK_PAGES, "pages", span)
            return [_lines(page.get_textpage().get_text_range()) for page in document]
        finally:
            document.close()
    except pypdfium2.PdfiumError:
        cause = "this PDF is damaged, or has a password"
        raise error("rulebook", span, cause, "open it, and save a copy with no password") from None


def _lines(text: str) -> list[str]:
    text = _GLYPHS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    # PDFium marks a hyphen at the end of a line so, and leaves the break out.
    text = re.sub("[\ufffe\x02]\\s*", "-\n", text)
    return [line.strip() for line in text.splitlines() if line.strip()]
