"""One cell of a table, or one entry of a map's legend, as a value."""

import re
from contextlib import suppress
from typing import NamedTuple

from rulespec.diagnostics import InputError, Span, error
from rulespec.syntax import nodes
from rulespec.syntax.parsing.expressions import parse_fragment
from rulespec.syntax.tokens import as_name, plain

TICKS = ("\u2713", "\u2714", "\u2611", "\u2705", "\u221a", *"\u25cb\u3007\u25ef\u2b55")
CROSSES = ("\xd7", "\u2715", "\u2716", "\u2717", "\u2718", "\u274c")
# With TRUE and FALSE as spreadsheets write them in other languages.
_YES = (
    "yes y 1 x wahr ja vrai oui verdadero sí vero verdadeiro sim waar sant sand sann tosi prawda "
    "pravda igaz истина да 是 有 真 はい"
)
_NO = (
    "no n 0 falsch nein faux non falso não onwaar nee falskt falsk usann epätosi fałsz nepravda "
    "hamis ложь нет 否 無 无 假 いいえ \u2610"
)
_TRUTHS = dict.fromkeys((*_YES.split(), *TICKS), "true") | dict.fromkeys(_NO.split(), "false")
# A spreadsheet may give a whole number decimals; three of them could be thousands instead.
_WHOLE = re.compile(r"([+-]?[0-9]{1,100})(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"([+-]?[0-9])(?:[.,]([0-9]{1,30}))?[eE]\+?([0-9]{1,2})")
_WHY_NOT = {
    r"[+-]?\d{1,3}([.,'\s]\d{3})+": "it could be thousands or decimals",
    r"[+-]?\d*[.,]\d+ ?%?|.*%": "there are only whole numbers",
    r"[\d.,+-]+[eE]\+?\d+": "it may have been rounded",
    r"\d+([-/.:]\d+)+( [\d:]+)?": "it is a date, a time or a range",
    r"\(\d+\)|\d+-": "it may or may not be negative",
    r"#.*": "it is a spreadsheet's error",
}


class Cell(NamedTuple):
    """With no value, `text` is a workbook's error, or a formula that it never worked out.

    `is_summary` is for a formula over its own column, such as a sum or an average.
    """

    text: str
    span: Span
    has_value: bool = True
    is_summary: bool = False


Row = list[Cell]


def truth(text: str) -> str:
    number = whole_number(text)
    # An emoji ends in a variation selector.
    text = text.removesuffix("\ufe0f")
    word = plain(text).casefold() if number is None else str(number)
    return "false" if text in CROSSES else _TRUTHS.get(word, word)


def whole_number(text: str) -> int | None:
    text = plain(text).strip()
    if match := _SCIENTIFIC.fullmatch(text):
        # With too few digits, such as 1.2E+03, a spreadsheet may have rounded it.
        decimals, power = match[2] or "", int(match[3])
        is_exact = len(decimals) >= power and not decimals[power:].strip("0")
        return int(match[1] + decimals[:power]) if is_exact else None
    whole = _WHOLE.fullmatch(text)
    return int(whole[1]) if whole else None


def is_numeric(attribute: nodes.Parameter) -> bool:
    return isinstance(attribute.type, nodes.Range)


def cell_value(text: str, span: Span, attribute: nodes.Parameter | None) -> nodes.Expr:
    if attribute and attribute.type == nodes.Name(span, "bool"):
        return nodes.Name(span, truth(text))
    if (number := whole_number(text)) is not None:
        return nodes.Number(span, number)
    # Read as arithmetic, a date, a range such as 1-2 or an accountant's (5) would pass unnoticed.
    if span.text == text and "#" not in text and any(map(str.isalpha, text)):
        with suppress(InputError):
            return parse_fragment(span)
        is_number = not attribute or is_numeric(attribute)
        if as_name(text).isidentifier() and not (is_number and any(map(str.isdigit, text))):
            return nodes.Name(span, as_name(text))
    hint = "write a whole number such as -1200, a name, or a formula that uses names"
    why = next((f": {why}" for form, why in _WHY_NOT.items() if re.fullmatch(form, text)), "")
    raise error("table", span, f"`{text}` is not a plain value{why}", hint)
