"""A spec's text comes from anyone, so it must not steer a terminal, a spreadsheet or a page."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>|#~$&]|(?<![^\W_])_|_(?![^\W_])")
_LIST_ITEM = re.compile(r"^(\d*)([-+=](?=[-=\s]|$)|(?<=\d)[.)](?=\s|$))")
# Controls, surrogates, line breaks, and the marks that reorder the text around them on the screen.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` on one line, with whatever could steer a terminal spelt out."""
    spaced = text.replace("\t", "    ")
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), spaced)


def terminal(text: str) -> str:
    """With whatever could steer a terminal spelt out. Newlines are kept."""
    return "\n".join(map(printable, text.split("\n")))


def one_line(text: str) -> str:
    return terminal(re.sub(r"[\n\t]+", " ", text))


def markdown(text: str) -> str:
    """One line that Markdown shows as it stands, in a table's cell too."""
    escaped = _MARKUP.sub(lambda found: "\\" + found[0], one_line(text).strip())
    return _LIST_ITEM.sub(r"\1\\\2", escaped)


def csv_cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless a quote comes first."""
    text = one_line(text)
    is_number = re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) and not is_number else text
