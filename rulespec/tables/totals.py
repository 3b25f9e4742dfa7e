"""Telling a table's rows of totals from kinds, by their words and their numbers together."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulespec.diagnostics import Diagnostic, error, warning
from rulespec.syntax.tokens import plain
from rulespec.tables.cells import Cell, whole_number

IF_A_KIND = "if it is a kind, name it in the spec, as under `labels:`"
_NEVER_A_KIND = re.compile(
    r"\b(sub ?totals?|grand ?total|zwischensumme|sous total)\b|(^| )[小合][計计]$"
)
_TOTAL = re.compile(
    r"\b(totals?|totale|totaal|totaux|totalt|sum|summe|gesamt(summe|zahl|anzahl|ergebnis)?"
    r"|insgesamt|teilergebnis|razem|итого|всего|합계|총계)\b"
    r"|[合總总小共総][計计]|[總总総][枚張张]?[數数和共]|[汇匯彙][总總]|^[計计]$"
)
_FILLERS = re.compile(
    r"\b(all|of|in|the|no|number|count|deck|cards?|copies|pieces|tiles|karten)\b|[卡牌張张枚數数量]"
)
# `Hearts total` and `Total monsters`, but not `Total eclipse` or `Total darkness`.
_OF_A_GROUP = re.compile(r". total$|^total .*[^sou]s$|^totale? (g[eé]n[eé]rale?|geral)$")
_MAY_NAME_A_CARD = ("sum", "total", "somme", "suma", "summa", "ergebnis")
_STATISTIC = re.compile(
    r"average|avg|mean|median|max(imum)?|min(imum)?|durchschnitt|mittelwert|moyenne|promedio"
    r"|(平均|最大|最小)[値值]?"
)
# Up to this, a kind's numbers often add up by chance.
_SMALL = 4
_FORMULA = re.compile(r"=(SUM|SUBTOTAL)", re.IGNORECASE)


class Line(NamedTuple):
    """A row: its name or first filled cell, its values by column, and whether the spec names it."""

    lead: Cell
    values: Mapping[str, Cell]
    could_be_a_kind: bool
    is_named: bool


class _Sums:
    """Of a run of rows. A total of points is often worked out over all the copies."""

    def __init__(self, lines: Sequence[Line] = ()) -> None:
        self.rows = 0
        self.plain, self.weighted = Counter[str](), Counter[str]()
        self.largest = Counter[str]()
        for line in lines:
            self.add(line)

    def add(self, line: Line) -> None:
        numbers = _numbers(line)
        self.rows += 1
        self.plain.update(numbers)
        self.largest |= Counter(numbers)
        copies = numbers.pop("copies", 1)
        self.weighted.update({name: n * copies for name, n in numbers.items()})

    def matched_by(self, line: Line) -> list[str]:
        return [
            name
            for name, cell in line.values.items()
            if whole_number(cell.text) in {self.plain[name], self.weighted[name]} - {0}
            or (not cell.has_value and _FORMULA.match(cell.text))
        ]

    def has_as_much(self, line: Line) -> bool:
        """If one of these is as large, it is not even a total that is out of date."""
        first = next(iter(_numbers(line).items()), None)
        return first is not None and 0 < first[1] <= self.largest[first[0]]


def _numbers(line: Line) -> dict[str, int]:
    """With the copies first."""
    names = sorted(line.values, key="copies".__ne__)
    return {name: n for name in names if (n := whole_number(line.values[name].text)) is not None}


def totals_among(lines: Sequence[Line], warnings: list[Diagnostic]) -> set[int]:
    """The positions of the totals. Each is warned of, and so is a kind that could be one."""
    found: set[int] = set()
    above, section = _Sums(), _Sums()
    for at, line in enumerate(lines):
        runs = [above, section] if at else [_Sums(lines[1:])]
        if not line.is_named and _is_total(line, runs, warnings, is_last=0 < at == len(lines) - 1):
            found.add(at)
            section = _Sums()
        else:
            above.add(line)
            section.add(line)
    return found | _statistics(lines, found, warnings)


def _statistics(lines: Sequence[Line], totals: set[int], warnings: list[Diagnostic]) -> set[int]:
    """The rows such as `Average` that end a table. `Max` is a name too, unless below a total."""
    start, total = len(lines), max(totals, default=0)
    while start - 1 > total and _is_statistic(lines[start - 1]):
        start -= 1
    is_sure = bool(total) and start == total + 1
    if total and not is_sure and not lines[total + 1].is_named:
        _keep_with_warning(lines[total + 1], "it is below a total", warnings)
    for line in lines[start:]:
        if is_sure:
            _leave_out(line, warnings)
        else:
            _keep_with_warning(line, "it could sum up other rows", warnings)
    return set(range(start, len(lines))) if is_sure else set()


def _is_statistic(line: Line) -> bool:
    return not line.is_named and bool(_STATISTIC.fullmatch(_FILLERS.sub("", _words(line)).strip()))


def _words(line: Line) -> str:
    return " ".join(re.sub(r"[\W_]", " ", plain(line.lead.text)).casefold().split())


def _leave_out(line: Line, warnings: list[Diagnostic]) -> None:
    cause = "this row is left out, as it sums up other rows"
    warnings.append(warning("table", line.lead.span, cause, f"remove it; {IF_A_KIND}"))


def _keep_with_warning(line: Line, reason: str, warnings: list[Diagnostic]) -> None:
    cause = f"`{line.lead.text}` is read as a kind, though {reason}"
    hint = f"if it is no kind, remove the row; {IF_A_KIND}"
    warnings.append(warning("table", line.lead.span, cause, hint))


def _is_total(line: Line, runs: list[_Sums], warnings: list[Diagnostic], *, is_last: bool) -> bool:
    """`runs` are those that it could be the total of."""
    words = _words(line)
    summaries = [name for name, cell in line.values.items() if cell.is_summary]
    has_word = bool(_TOTAL.search(words))
    says_no_more = not (line.could_be_a_kind and _FILLERS.sub("", _TOTAL.sub("", words)).strip())
    says_total = bool(_NEVER_A_KIND.search(words)) or (has_word and says_no_more)
    is_no_card = says_total and not (line.could_be_a_kind and words in _MAY_NAME_A_CARD)
    # One row is its own total, which is evidence of little.
    long_enough = [run for run in runs if run.rows >= (1 if is_no_card else 2)] or [_Sums()]
    run = max(long_enough, key=lambda each: len(each.matched_by(line)))
    matched = run.matched_by(line)
    adds_up = bool(matched) and len(matched) == len(line.values)
    if "copies" in summaries or len(summaries) == len(line.values) > 1:
        is_sure = True
    elif is_no_card:
        is_sure = adds_up or "copies" in matched
    elif words == "total" or not line.could_be_a_kind:
        is_sure = adds_up
    elif words in _MAY_NAME_A_CARD:
        is_sure = adds_up and is_last
    else:
        is_large = any(number > _SMALL for number in _numbers(line).values())
        is_sure = adds_up and bool(_OF_A_GROUP.search(words)) and (is_large or bool(summaries))
    is_suggestive = has_word or words in _MAY_NAME_A_CARD
    is_small_sum = words == "sum" and runs[0].has_as_much(line)
    # Small numbers often add up by chance, as in 1, 2, 3.
    is_striking = adds_up and is_last and ("copies" in matched or run.rows > 3)
    if is_sure:
        _leave_out(line, warnings)
    elif _NEVER_A_KIND.search(words) or (says_total and is_last and not is_small_sum):
        cause = f"`{line.lead.text}` looks like a total, not a kind"
        raise error("table", line.lead.span, cause, f"remove the row; {IF_A_KIND}")
    elif says_total or is_striking or summaries or (matched and is_suggestive):
        _keep_with_warning(line, "it could be a total", warnings)
    return is_sure
