"""One cell of a table, or one entry of a map's legend, as a value."""

import re
from contextlib import suppress

from rulespec.diagnostics import InputError, Span, error
from rulespec.syntax import nodes
from rulespec.syntax.expressions import parse_fragment
from rulespec.syntax.tokens import plain

_TRUTHS = {
    **dict.fromkeys(("yes", "y", "1", "x", "\u2713", "\u2714", "是", "有"), "true"),
    **dict.fromkeys(("no", "n", "0", "否", "無"), "false"),
}
# A spreadsheet may give a whole number decimals; three of them could be thousands instead.
_WHOLE = re.compile(r"([+-]?[0-9]{1,100})(?:[.,]0{1,2})?")


def as_name(text: str) -> str:
    return "_".join(plain(text).replace("-", " ").split())


def truth(text: str) -> str:
    word = plain(text).casefold()
    return _TRUTHS.get(word, word)


def cell_value(text: str, span: Span, attribute: nodes.Parameter | None) -> nodes.Expr:
    if attribute and attribute.type == nodes.Name(span, "bool"):
        return nodes.Name(span, truth(text))
    if whole := _WHOLE.fullmatch(plain(text).strip()):
        return nodes.Number(span, int(whole[1]))
    # Read as arithmetic, a date, a range such as 1-2 or an accountant's (5) would pass unnoticed.
    if span.text == text and "#" not in text and any(map(str.isalpha, text)):
        with suppress(InputError):
            return parse_fragment(span)
        is_number = not attribute or isinstance(attribute.type, nodes.Range)
        if as_name(text).isidentifier() and not (is_number and any(map(str.isdigit, text))):
            return nodes.Name(span, as_name(text))
    hint = "write a whole number such as -1200, a name, or a formula that uses names"
    raise error("table", span, f"`{text}` is not a plain value", hint)
