"""Starting and updating the editor's file, and recording approvals in it."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import wrap
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from reports.faqs.editions import Edition, Item
from reports.faqs.reviews import absences, editor_facts
from reports.output import console
from reports.output.documents import save
from reports.output.escaping import one_line
from rulespec.diagnostics import Span, error, suggest
from variants.faqs.edits import FORMAT

ALL = "all"
_WIDTH = 96
_START = f"""\
# The editor's work on the FAQ. Order and group the entries under [[topic]].
# Under an [entry.ID] line, write any of:
#     hide = true
#     question = "Your own words?"
#     answer = "Your own words."
#     example = true
# `rulespec faq GAME --update` keeps all that you write, and renews the lines that start with #>.
format = {FORMAT}
"""
_QUOTED = re.compile(r'^( *\[entry\."?([\w-]+)"?\].*\n)(?:#>.*\n)*', re.M)


def update(edition: Edition, path: Path, approve: Sequence[str] = ()) -> int:
    """Gives how many entries were approved. `edition` is in the spec's own language."""
    edits = edition.edits
    text = edits.text.removesuffix("\n") + "\n" if edits.text and edits.text.strip() else _START
    wanted, is_reviewed = _wanted(edition, approve), ALL in approve and edition.review.is_standard
    for name in absences(edition, "unknown", *(("gone",) if ALL in approve else ())):
        text = _without(text, name)
    try:
        blanked = _with_blanks(edition, text, wanted, is_reviewed=is_reviewed)
        document: Any = tomlkit.parse(_with_tables(edition, blanked))
        _place(edition, document)
        for name in wanted:
            approval = tomlkit.inline_table()
            approval.update(edition.review.approval(name))
            document["entry"][name]["approved"] = approval
        if is_reviewed:
            document["reviewed"] = edition.review.facts.whole
        updated = _QUOTED.sub(lambda found: _quoted(edition, found), tomlkit.dumps(document))
        is_whole = _keeps(tomllib.loads(text), tomllib.loads(updated))
    except (TOMLKitError, tomllib.TOMLDecodeError):
        is_whole = False
    if not is_whole:
        cause = "this file is laid out in a way that cannot be updated safely"
        hint = "give each topic a `[[topic]]` line, and each entry an `[entry.ID]` line"
        raise error("faq-file", Span(str(edits.path)), cause, hint)
    earlier = path.read_bytes() if path.is_file() else b""
    if edits.warnings and earlier:
        # If the encoding was guessed wrongly, only the old bytes hold the editor's words.
        save(kept := path.with_name(f"{path.name}~"), earlier)
        console.note([f"{path} is now in UTF-8, and the original is {kept}"])
    save(path, updated.replace("\n", "\r\n") if b"\r\n" in earlier else updated)
    return len(wanted)


def _wanted(edition: Edition, approve: Sequence[str]) -> list[str]:
    items = edition.items
    for name in (each for each in approve if each != ALL and each not in items):
        hint = suggest(name, [*items, ALL], otherwise="the editor's edition gives each id")
        raise error("unknown-name", Span(f"--approve {name}"), "there is no such entry", hint)
    # A rewrite that a change has cut is read again and approved by its id, never with the rest.
    is_all, stale = ALL in approve, [n for n in items if _is_cut(items[n]) and n not in approve]
    every = [n for n in items if items[n].left_out in (None, "extra") and n not in stale]
    found, notes = [], [f"{n} is rewritten and has changed, so approve it by its id" for n in stale]
    console.note(notes * is_all)
    for name in dict.fromkeys([*(every * is_all), *(each for each in approve if each != ALL)]):
        if items[name].entry.outdated:
            console.note([f"{name} is not approved, since its example fails under these rules"])
        elif edition.review.belongs_elsewhere(name):
            console.note([f"{name} is not approved, since the standard game answers it otherwise"])
        else:
            found.append(name)
    return found


def _is_cut(item: Item) -> bool:
    is_changed = item.status.state in ("changed", "recheck") and not item.edit.hide
    is_mended = item.status.is_edited
    return is_changed and bool(item.edit.question or item.edit.answer) and not is_mended


def _without(text: str, name: str) -> str:
    """Only if all that the file says of this id is of our own writing."""
    key = re.escape(name)
    table = rf"^\[entry\.{key}\]\n(#>.*\n)+(approved = {{[^#\n]*}}\n)?(\n|\Z)(?=\[|\Z)"
    rest, count = re.subn(table, "", text, flags=re.M)
    rest = re.sub(rf'(?m)^ *"{key}",\n', "", rest)
    return rest if count and not re.search(rf"(?<![\w-]){key}(?![\w-])", rest) else text


def _with_blanks(edition: Edition, text: str, wanted: list[str], *, is_reviewed: bool) -> str:
    """tomlkit would add a key at the end of its table, below a comment that is about the next."""
    new = {name for name in wanted if edition.edits.of(name).approved is None}
    if is_reviewed and not edition.edits.reviewed:
        text = re.sub(r"(?m)^format *=.*\n", r'\g<0>reviewed = ""\n', text, count=1)
    return _QUOTED.sub(lambda table: table[0] + "approved = {}\n" * (table[2] in new), text)


def _with_tables(edition: Edition, text: str) -> str:
    """New ones go last, where they cannot part a comment from what it is about."""
    known = {each.title for each in edition.edits.groups}
    # In a file that has topics, the place of another is the editor's to choose.
    for topic in () if known else edition.topics:
        text += f"\n[[topic]]\ntitle = {tomlkit.string(topic.written).as_string()}\nentries = []\n"
    in_order = [*(item.id for each in edition.topics for item in each.items), *edition.items]
    new = (each for each in dict.fromkeys(in_order) if each not in edition.edits.entries)
    return text + "".join(f"\n[entry.{name}]\n" for name in new)


def _place(edition: Edition, document: Any) -> None:
    listed = {name for group in edition.edits.groups for name in group.ids}
    tables = {" ".join(each["title"].split()): each for each in document.get("topic", ())}
    for topic in (each for each in edition.topics if each.written in tables):
        if new := [each.id for each in topic.items if each.id not in listed]:
            ids = tables[topic.written].setdefault("entries", tomlkit.array())
            if not ids and "#" not in ids.as_string():
                ids.multiline(True)
            ids.extend(new)


def _quoted(edition: Edition, table: re.Match[str]) -> str:
    """So that the editor can work in the file alone."""
    if not (item := edition.items.get(table[2])):
        return table[0]
    lines = (line for text in _quotes(edition, item) for line in wrap(one_line(text), _WIDTH))
    return table[1] + "".join(f"#> {line}\n" for line in lines)


def _quotes(edition: Edition, item: Item) -> Iterator[str]:
    yield item.found.question
    yield item.found.answer if item.is_rewritten else item.answer
    if item.left_out in ("unprintable", "repeated"):
        yield f"({editor_facts(edition.words, item)[-1][1]})"


def _keeps(old: object, new: object) -> bool:
    """Whether all that the editor wrote is still there."""
    if isinstance(old, dict) and isinstance(new, dict):
        own = (key for key in old if key not in ("approved", "reviewed"))
        return all(key in new and _keeps(old[key], new[key]) for key in own)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) <= len(new) and all(map(_keeps, old, new))
    return old == new
