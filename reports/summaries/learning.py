"""Who can learn what, as rows for a table, as text and as JSON."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from properties.learning.ways import EVERYBODY, OWNER, RECEIVER, Extent, Hidden, Way
from reports.output.documents import Json
from reports.output.tables import Table, paragraph, sections
from reports.stories.words import Words, place_in_spec
from rulespec import ir
from rulespec.diagnostics import Span

_MOST_LISTED = 4


class Row(NamedTuple):
    """It `stands_out` if a rule shows everybody the thing itself."""

    who: str
    what: str
    line: str
    how: str
    stands_out: bool = False


def line_of(game: ir.Game, span: Span) -> str:
    """Its number, after its file's name if that is not the spec's own."""
    return str(span.line) if span.file == game.path else f"{Path(span.file).name}:{span.line}"


def _some(words: Words, names: Sequence[str]) -> str:
    shown = [*names[:_MOST_LISTED]]
    if more := len(names) - len(shown):
        shown.append(words.tr("{count} more", count=more))
    return words.joined(shown)


def _who(words: Words, by: str) -> str:
    tr = words.tr
    plain = {EVERYBODY: tr("everybody"), OWNER: tr("its owner"), RECEIVER: tr("its receiver")}
    return plain.get(by, by)


def _what(words: Words, thing: Hidden, extent: Extent) -> str:
    tr = words.tr
    whole = tr("what it holds") if thing.kind == "zone" else tr("its value")
    return (tr("a hint"), tr("some pieces"), whole)[extent]


def _how(words: Words, ways: Sequence[Way]) -> str:
    tr, way = words.tr, ways[0]
    when = _some(words, [*dict.fromkeys(name for each in ways for name in each.when)])
    code = way.span.line_text.strip()
    if way.how == "declared":
        return tr("while `{test}`", test=way.test) if way.test else tr("always")
    if way.how == "size":
        return tr("always, since its pieces are all alike and its size is public")
    if way.how == "ranking":
        return tr("at the end, from the result")
    if way.how in ("argument", "legal"):
        return tr("from the moves that name or need it: {when}", when=when)
    if way.how == "menu":
        return tr("from which of their moves are legal: {when}", when=when)
    if way.how == "actor":
        return tr("from whose turn it is in {when}", when=when)
    if way.how == "move":
        zones = words.joined([*dict.fromkeys(each.into for each in ways)])
        return tr("as they move to {zones}, in {when}", zones=zones, when=when)
    if way.test and way.test not in code:
        return tr("`{code}` in {when}, if `{test}`", code=code, when=when, test=way.test)
    return tr("`{code}` in {when}", code=code, when=when)


def _groups(thing: Hidden) -> Iterable[list[Way]]:
    """Routine ways share a row, so that each `reveal` stands out on its own."""
    groups: dict[object, list[Way]] = {}
    for way in thing.ways:
        how = "argument" if way.how == "legal" else way.how
        is_routine = how in ("argument", "menu", "move", "ranking")
        viewers = way.into if way.into and way.by != EVERYBODY else way.by
        groups.setdefault((how, viewers if is_routine else way), []).append(way)
    return groups.values()


def learning_rows(words: Words, thing: Hidden) -> list[Row]:
    tr, rows = words.tr, []
    for ways in _groups(thing):
        first, lines = ways[0], {each.span.line for each in ways}
        line = line_of(words.game, first.span) + "+" * (len(lines) > 1)
        is_told = first.how in ("reveal", "say", "copy") and first.extent > Extent.HINT
        stands_out = is_told and first.by == EVERYBODY
        who = _who(words, first.by if len({each.by for each in ways}) == 1 else RECEIVER)
        rows.append(
            Row(who, _what(words, thing, first.extent), line, _how(words, ways), stands_out)
        )
    shown = {each.into for each in thing.ways}
    unseen = [each for each in thing.goes_into if each not in shown]
    onward = tr("goes unseen into {things}", things=words.joined(unseen)) if unseen else ""
    if not rows:
        return [Row(tr("nobody"), "", line_of(words.game, thing.span), onward)]
    return rows + [Row("", "", "", onward)] * bool(onward)


def learning_text(game: ir.Game, hidden: Sequence[Hidden]) -> str:
    if not hidden:
        return "Who can learn what: nothing is hidden."
    words = Words(game)
    rows = [
        ("" if number else thing.name, "! " * row.stands_out + row.who, row.what, row.line, row.how)
        for thing in hidden
        for number, row in enumerate(learning_rows(words, thing))
    ]
    public = [each.name for each in game.zones if each.visibility == "public" and not each.internal]
    marks = {
        "! marks a line that shows it to everybody.": any(n[1].startswith("!") for n in rows),
        "A hint is something that is worked out from it.": any(n[2] == "a hint" for n in rows),
        "+ stands for further lines, which --json lists.": any("+" in n[3] for n in rows),
    }
    legend = [text for text, is_used in marks.items() if is_used]
    legend += [f"Public zones: {', '.join(public)}."] * bool(public)
    table = Table(("Hidden", "Who", "Learns", "Line", "How, and when"), rows, right=(3,))
    return sections("Who can learn what", table.text(wrap_last=True), paragraph(" ".join(legend)))


def learning_json(hidden: Sequence[Hidden]) -> Json:
    def way_json(thing: Hidden, way: Way) -> Json:
        return {
            "name": thing.name,
            "by": way.by,
            "place": place_in_spec(way.span),
            "line": way.span.line_text.strip(),
            "how": way.how,
            "extent": way.extent.name.lower(),
            "when": list(way.when),
            "if": way.test or None,
            "into": way.into or None,
        }

    return {
        "learned": [way_json(thing, way) for thing in hidden for way in thing.ways],
        "hidden": [
            {
                "name": each.name,
                "kind": each.kind,
                "place": place_in_spec(each.span),
                "goes_into": list(each.goes_into),
            }
            for each in hidden
        ],
    }
