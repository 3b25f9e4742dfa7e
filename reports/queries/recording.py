"""Adding a sheet's answers to a spec as rulings. Files are only ever added to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from reports.output.escaping import printable
from reports.queries.answers import Answer, Interpreter
from reports.queries.columns import digest
from reports.queries.dates import iso_date
from reports.queries.replies import read_replies
from rulespec import InputError, Spec, catalogue, limits, patches
from rulespec.diagnostics import Diagnostic, Span, error
from rulespec.provenance import Ruling, deciding
from rulespec.syntax import files, nodes
from rulespec.syntax.parsing.parser import parse_text
from rulespec.syntax.tokens import string_literal

_OPENING = (
    "# Answers to query sheets. `rulespec rulings` adds to this file, and keeps your edits.\n"
)
_VARIANT = 'variant rulings "With the publisher\'s rulings":\n'
_CODECS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp950", "gb18030", "cp932")


class Change(NamedTuple):
    """The default reading of an ambiguity, before and after."""

    name: str
    old: str
    new: str


@dataclass(frozen=True)
class Recorded:
    """`added` are new to `file`, and `known` were there. `blank` counts the unanswered questions.

    A shipped game's file `is_variant`, since its spec is not the user's to add to.
    """

    spec: Spec
    file: Path
    is_variant: bool
    is_written: bool
    added: tuple[Answer, ...]
    known: tuple[Answer, ...]
    blank: int
    changes: tuple[Change, ...]
    in_force: dict[str, str]
    warnings: tuple[Diagnostic, ...]


def record_rulings(
    spec: Spec,
    sheet: str | PathLike[str],
    *,
    by: str | None = None,
    on: str | None = None,
    dry_run: bool = False,
) -> Recorded:
    """Adds to NAME.rulings.rules, and has the spec include it. `by` and `on` fill blank cells."""
    if on and not iso_date(on):
        raise error("flag", Span(f"--on {on}"), "this is not a plain date", "write 2027-01-31")
    warnings: list[Diagnostic] = []
    replies = read_replies(Path(sheet), warnings)
    answers = Interpreter(spec, by or "", iso_date(on or "") or "", warnings).answers(replies)
    is_variant = spec.path in catalogue.shipped().values()
    name = f"{spec.path.stem}.rulings.rules"
    file = Path(name) if is_variant else spec.path.with_name(name)
    old = files.read_text(file) if file.exists() else ""
    before = _rulings(spec, file, old)
    written = [each for each in answers if each.ruling or each.remarks]
    said = set(before)
    known = {_mark(each): each for each in written if _is_known(each, old, said)}
    added = list({_mark(each): each for each in written if _mark(each) not in known}.values())
    text = "".join(_lines(each, Path(sheet).name, is_variant=is_variant) for each in added)
    if is_variant and any(each.ruling for each in added) and not parse_text(old, file, []):
        text = f"\n{_VARIANT}{text}"
    text = (_OPENING * (not old) + text) if text else ""
    after = _rulings(spec, file, f"{old}\n{text}")
    is_included = any(Path(n.span.file).resolve() == file.resolve() for n in spec.declarations)
    additions = {file: text} if text else {}
    if not (is_variant or is_included) and parse_text(f"{old}\n{text}", file, []):
        additions[spec.path] = f"\ninclude {string_literal(name)}\n"
    encoded = {path: _encoded(path, more) for path, more in additions.items()}
    for path, data in () if dry_run else encoded.items():
        _append(path, data)
    was, now = _defaults(spec, before), _defaults(spec, after)
    return Recorded(
        spec=spec,
        file=file,
        is_variant=is_variant,
        is_written=not dry_run,
        added=tuple(added),
        known=tuple(known.values()),
        blank=sum(each.is_blank for each in answers),
        changes=tuple(Change(n, was[n], now[n]) for n in was if was[n] != now[n]),
        in_force=now,
        warnings=tuple(warnings),
    )


def _rulings(spec: Spec, file: Path, text: str) -> tuple[Ruling, ...]:
    """The spec's, if `file` held `text`."""
    limits.enforce(len(text.encode()), limits.FILE_BYTES, "bytes of rulings", Span(str(file)))
    others = [n for n in spec.declarations if Path(n.span.file).resolve() != file.resolve()]
    own = (n for n in nodes.walk(parse_text(text, file, [])) if isinstance(n, nodes.Ruling))
    return patches.rulings([*others, *own])


def _defaults(spec: Spec, rulings: Sequence[Ruling]) -> dict[str, str]:
    found = {}
    for each in nodes.walk(spec.declarations):
        if isinstance(each, nodes.Ambiguity):
            ruling = deciding([ruling for ruling in rulings if ruling.name == each.name])
            found[each.name] = ruling.reading if ruling else each.readings[0].name
    return found


def _mark(answer: Answer) -> str:
    """It stands in a comment, so that a ruling which the user has since edited is not repeated."""
    ruling = answer.ruling
    said = ruling and (ruling.name, ruling.reading, ruling.answer, ruling.author, ruling.date)
    return f"[{digest(ascii((said, answer.remarks)))}]"


def _is_known(answer: Answer, old: str, before: set[Ruling]) -> bool:
    if _mark(answer) in old:
        return True
    ruling = answer.ruling and replace(answer.ruling, answer=" ".join(answer.ruling.answer.split()))
    return not answer.remarks and ruling in before


def _lines(answer: Answer, sheet: str, *, is_variant: bool) -> str:
    comments = [f"From {sheet} {_mark(answer)}", *answer.remarks]
    lines = [f"# {printable(line)}" for each in comments for line in each.split("\n")]
    if answer.ruling:
        heading, *words = _declaration(answer.ruling)
        lines += ["add " * is_variant + heading, *words]
    return indent("\n".join(["", *lines, ""]), "    " * is_variant)


def _declaration(ruling: Ruling) -> Iterator[str]:
    parts = [
        ruling.question and string_literal(ruling.question),
        ruling.reading and f"= {ruling.reading}",
        ruling.author and f"by {string_literal(ruling.author)}",
        ruling.date and f"on {string_literal(ruling.date)}",
    ]
    yield " ".join(["ruling", ruling.name, *filter(None, parts)])
    for line in filter(None, map(str.strip, ruling.answer.split("\n"))):
        yield f"    answer {string_literal(line)}"


def _encoded(path: Path, text: str) -> bytes:
    """In the encoding and the line ends that the file has, as reading it back shows."""
    old = files.read_bytes(path) if path.exists() else b""
    held = files.decode(old, path, None, None, [])
    text = "\n" * (bool(held) and not held.endswith("\n")) + text
    for codec in _CODECS:
        with suppress(InputError, UnicodeError):
            ending = "\r\n" if "\r\n".encode(codec) in old else "\n"
            data = text.replace("\n", ending).encode(codec)
            if files.decode(old + data, path, None, None, []) == files.normalise(held + text):
                return data
    cause = "this file's encoding cannot hold what is to be added, so nothing is written"
    raise error("output", Span(str(path)), cause, "save it as UTF-8")


def _append(path: Path, data: bytes) -> None:
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError as problem:
        cause = f"cannot add to `{path}`: {problem.strerror}"
        raise error("output", Span(str(path)), cause, "make it writable, and try again") from None
