"""The blocks of a .docx file. Its "lines" count paragraphs and table rows."""

import io
import zlib
from collections.abc import Iterator
from itertools import count
from typing import Any
from zipfile import BadZipFile, ZipFile

import docx
from docx.opc.exceptions import OpcError

from rulespec import limits
from rulespec.diagnostics import Span, error
from rulespec.rulebooks.blocks import Block, Line, block, row, unwrap

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Word keeps a second copy of each text box, and the old place of text that was moved.
_UNSEEN = ("}Fallback", "}moveFrom", "}del", "}pPr", "}rt")
_SIGNS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_DAMAGE = (BadZipFile, OpcError, zlib.error, EOFError, LookupError, ValueError, SyntaxError)


def blocks(data: bytes, span: Span) -> Iterator[Block]:
    """Tracked changes are read as if they had been accepted."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
        what = "bytes in the document, once unpacked"
        limits.enforce(sum(part.file_size for part in parts), 2 * limits.WORKBOOK_BYTES, what, span)
        text = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
        limits.enforce(text, limits.WORKBOOK_XML_BYTES, what, span)
        document = docx.Document(io.BytesIO(data))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    except (*_DAMAGE, RuntimeError, AttributeError):
        cause = "this is no .docx document, or it is damaged"
        raise error("rulebook", span, cause, "save it as .docx, PDF, Markdown or text") from None
    numbers = count(1)
    for element in _paragraphs_and_rows(document.element.body):
        number = next(numbers)
        if element.tag == f"{_W}tr":
            yield row([" ".join(_text(cell).split()) for cell in element.iter(f"{_W}tc")], number)
            continue
        lines = [Line(number, part) for part in _text(element).split("\n") if part.strip()]
        style = styles.get(element.style, "")
        if not lines or style.startswith("toc"):
            continue
        if style.startswith(("heading", "title", "subtitle")):
            yield block("heading", lines)
        elif style.startswith("list") or element.find(f"{_W}pPr/{_W}numPr") is not None:
            yield block("item", lines)
        else:
            yield from unwrap(lines)


def _paragraphs_and_rows(parent: Any) -> Iterator[Any]:
    for child in parent:
        if not isinstance(child.tag, str) or child.tag.endswith(_UNSEEN):
            continue
        # A row of one cell is a box drawn round paragraphs.
        if child.tag == f"{_W}tr" and len(child.findall(f"{_W}tc")) > 1:
            yield child
            continue
        if child.tag == f"{_W}p":
            yield child
        yield from _paragraphs_and_rows(child)


def _text(element: Any) -> str:
    if not isinstance(element.tag, str) or element.tag.endswith((*_UNSEEN, "}txbxContent")):
        return ""
    if element.tag == f"{_W}t":
        return str(element.text or "")
    end = "\n" if element.tag == f"{_W}p" else _SIGNS.get(element.tag, "")
    return "".join(map(_text, element)) + end
