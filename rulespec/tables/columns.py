"""Which column of a table holds what, by its heading."""

import re
from collections.abc import Iterator, Sequence

from rulespec.diagnostics import Diagnostic, clash, did_you_mean, each_of, error, warning
from rulespec.syntax import nodes
from rulespec.syntax.tokens import as_name, plain
from rulespec.tables.cells import Cell, Row, is_numeric, whole_number

# `Number`, `No.` and `#` are not among them: as often, they number the cards.
_OTHER_HEADINGS = {
    "name": re.compile(
        "(card|piece|tile|token) ?name|名[稱称字前]|[卡牌]名|卡[牌片]名[稱称]|カード名"
        "|karte(nname)?|carte|carta|nom( de( la)? carte)?|nombre de( la)? carta"
    ),
    "copies": re.compile(
        "((no|nr|num|number|#) ?(of )?)?copies|(no|number|#) of (cards|pieces|tiles|tokens)"
        "|((card|copy) )?(count|quantity|qty)( in (the )?deck)?|how many"
        "|anzahl|menge|quantité|exemplaires|cantidad|copias|quantità|quantidade|aantal"
        "|[數数]量|[張张枚份個个][數数]"
    ),
    "points": re.compile("pts?|vps?|victory points?|punkte|puntos|分[數数]"),
}
# Only over whole numbers: `Nombre` is a count in French, but a name in Spanish.
_MAY_MEAN_COPIES = ("amount", "nombre")
_REMARKS = re.compile(
    r"\b(notes?|comments?|remarks?|description|text|flavou?r|art|artist|image)\b|[備备][註注]"
)
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def wanted(family: nodes.Family) -> dict[str, str]:
    """The columns that can be read, by their names in lower case."""
    names = ["name", "copies", "assumed", "label", *(each.name for each in family.attributes)]
    return {name.casefold(): name for name in names}


def exact(cell: Cell) -> str:
    return as_name(cell.text).casefold()


def meaning(cell: Cell, family: nodes.Family) -> str | None:
    """The column that a heading plainly stands for, such as `copies` for `Qty.`."""
    names, words = wanted(family), _words(_ASIDE.sub(" ", plain(cell.text)))
    if found := names.get(exact(cell)) or names.get(as_name(words)):
        return found
    if as_name(words) in (family.name.casefold(), f"{family.name.casefold()}_name"):
        return names["name"]
    meant = (name for name, others in _OTHER_HEADINGS.items() if others.fullmatch(words))
    return names.get(next(meant, ""))


def _words(text: str) -> str:
    return " ".join(re.sub(r"[-_.:*?!]", " ", plain(text)).casefold().split())


def find(
    header: Row, rows: Sequence[Row], family: nodes.Family, warnings: list[Diagnostic]
) -> dict[str, int]:
    """Each wanted column's position."""
    names = wanted(family)
    columns: dict[str, int] = {}
    others: dict[int, Cell] = {}
    for at, cell in enumerate(header):
        if at and cell is header[at - 1]:
            # The rest of a merged heading heads nothing.
            others[at] = cell._replace(text="")
        elif (name := names.get(exact(cell))) is None:
            others[at] = cell
        elif columns.setdefault(name, at) != at:
            raise clash(f"the column `{name}`", cell.span, header[columns[name]].span)
    filled = {at: [row[at] for row in rows if at < len(row) and row[at].text] for at in others}
    for name, found in _rivals(others, filled, family).items():
        if name not in columns and len(found) == 1:
            columns[name] = found[0]
            warnings += _aside(others.pop(found[0]), name)
        elif name in columns and name != names["name"]:
            for cell in (others.pop(at) for at in found if filled[at]):
                cause = f"the column `{cell.text}` is passed over, as another is read as `{name}`"
                warnings.append(warning("table", cell.span, cause, "keep just one of them"))
    for at, cell in list(others.items()):
        is_count = {whole_number(each.text) is None for each in filled[at]} == {False}
        is_wanted = "copies" in numeric(family) and "copies" not in columns
        if is_wanted and is_count and exact(cell) in _MAY_MEAN_COPIES:
            columns["copies"] = at
            del others[at]
    _refuse_gaps(header, columns, list(others.values()), family)
    others = {at: cell for at, cell in others.items() if filled[at]}
    warnings += _passed_over(header, columns, others, filled, family)
    return columns


def _rivals(
    others: dict[int, Cell], filled: dict[int, list[Cell]], family: nodes.Family
) -> dict[str, list[int]]:
    """For each wanted column, those that stand for it under another heading."""
    found: dict[str, list[int]] = {}
    counts = numeric(family)
    for at, cell in others.items():
        name = meaning(cell, family)
        if name == "copies" and name not in counts:
            continue
        if name and (name not in counts or _has_digits(filled[at])):
            found.setdefault(name, []).append(at)
    return found


def numeric(family: nodes.Family) -> list[str]:
    counted = ["copies"] if family.keyword == "pieces" else []
    return counted + [each.name for each in family.attributes if is_numeric(each)]


def _has_digits(cells: Sequence[Cell]) -> bool:
    return any(re.search(r"\d", cell.text) for cell in cells)


def _aside(cell: Cell, name: str) -> Iterator[Diagnostic]:
    """`Points (VP)` is plain, but `Points (old)` may not be what the spec means."""
    synonyms = _OTHER_HEADINGS.get(name)
    asides = map(_words, _ASIDE.findall(plain(cell.text)))
    if not all(synonyms and synonyms.fullmatch(each) for each in asides):
        cause = f"the column `{cell.text}` is read as `{name}`"
        yield warning("table", cell.span, cause, f"if that is right, head it `{name}`")


def _refuse_gaps(
    header: Row, columns: dict[str, int], others: Sequence[Cell], family: nodes.Family
) -> None:
    # A misspelt optional column would otherwise be passed over, and its values lost.
    missing = [name for name in wanted(family).values() if name not in columns]

    def check_spelling(cell: Cell) -> None:
        hint = did_you_mean(cell.text, missing, closeness=0.8)
        if family.keyword == "pieces" and "copies" in missing and exact(cell) == "amount":
            hint = "did you mean `copies`?"
        if hint and meaning(cell, family) is None:
            raise error("table", cell.span, f"there is no attribute `{cell.text}`", hint)

    def check_presence(name: str) -> None:
        if name not in columns:
            hint = "add it" if name == "name" else "add it, or give the attribute a default"
            if headings := [cell.text for cell in others if cell.text]:
                hint += f"; passed over: {_listed(headings)}"
            raise error("table", header[0].span, f"the table has no `{name}` column", hint)

    each_of(others, check_spelling)
    each_of(["name", *(n.name for n in family.attributes if n.default is None)], check_presence)


def _passed_over(
    header: Row,
    columns: dict[str, int],
    others: dict[int, Cell],
    filled: dict[int, list[Cell]],
    family: nodes.Family,
) -> Iterator[Diagnostic]:
    counts = numeric(family)
    expected = dict.fromkeys([*counts, *(each.name for each in family.attributes)])
    absent = [name for name in expected if name not in columns]
    if "copies" in columns and "copies" not in expected:
        cause = f"an `enum` has no copies, so this column of `{family.name}` is passed over"
        hint = "declare `pieces`, or an attribute `copies`"
        yield warning("table", header[columns["copies"]].span, cause, hint)
    for at, cell in others.items():
        fitting = [name for name in absent if name not in counts or _has_digits(filled[at])]
        if not cell.text:
            # Before the first heading, it is the row number that some programs write.
            if fitting or any(each.text for each in header[:at]):
                cause = "this column has no heading, and is passed over"
                yield warning("table", filled[at][0].span, cause, "give it one, such as `notes`")
        elif fitting and not _REMARKS.search(_words(cell.text)):
            lost = "every kind has one copy" if fitting == ["copies"] else "the default is used"
            cause = (
                f"the column `{cell.text}` is passed over, "
                f"and there is none for {_listed(fitting)}, so {lost}"
            )
            hint = f"if it is `{fitting[0]}`, head it so; if not, put `note` in its heading"
            yield warning("table", cell.span, cause, hint)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names[:8]) + (", ..." if names[8:] else "")
