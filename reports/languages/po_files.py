"""Reading a gettext PO file. polib parses it, and takes on trust what is checked here."""

import re
from collections.abc import Callable, Iterator
from gettext import c2py
from pathlib import Path

import polib
from babel.messages.plurals import get_plural

from reports.languages.tags import ENGLISH, usual_tag
from rulespec import InputError
from rulespec.diagnostics import Diagnostic, Span, error, warning
from rulespec.syntax.files import (
    codec_of,
    encoding_warning,
    is_utf_8,
    normalise,
    read_bytes,
    read_text,
)

_CHARSET = re.compile(rb"(?im)^[^#\n]*Content-Type:[^\n]*charset=([\w.:-]+)")
_TOKEN = re.compile(
    r"""\s*(?: (?P<comment>\#.*)
             | (?P<keyword>msg(?:ctxt|id_plural|id|str(?:\s*\[\s*\d\s*\])?)) (?=\s*("|$))
             | (?P<text>"(?:[^"\\]|\\.)*") )""",
    re.VERBOSE,
)
_WELL_FORMED = re.compile(f"(?>{_TOKEN.pattern})*", re.VERBOSE)
_QUOTE = "[\"'\u2018-\u201f\xab\xbb\u300c-\u300f\uff02]"
_HAND_QUOTED = re.compile(rf"(\s*(?:msg\S+\s+)?){_QUOTE}((?:[^\\]|\\.)*){_QUOTE}")
_ENTRY = re.compile(r"(msgctxt )?msgid( msgid_plural)?( msgstr|( msgstr\[\d\])+)")
_CHARACTER = re.compile(r"\\([0-7]{1,3})|\\x([0-9a-fA-F]{2})|(\\?.)")
# polib ends a line at each of these.
_BREAK = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*(\d{1,3})\s*;\s*plural\s*=([^;]+)")
_MEND = "mend it in a PO editor, or write a new one with `rulespec translate`"


def read_po(path: Path, guesses: list[Diagnostic] | None = None) -> polib.POFile:
    """An entry's `linenum` is where it starts. What was guessed goes in `guesses`."""
    guesses = [] if guesses is None else guesses
    text, charset = _decoded(path, guesses)
    numbered = list(_plain_lines(text, charset, path, guesses))
    _check_order(numbered, path)
    # polib drops the last entry if only an empty comment follows it.
    numbered.append((0, "#"))
    try:
        catalogue = polib.pofile("".join(f"{line}\n" for _, line in numbered), encoding="utf-8")
    except OSError as problem:
        at = int(re.findall(r"\d+", str(problem))[-1])
        raise _broken(path, numbered[at - 1][0], 1, "this line belongs to no entry") from None
    catalogue.wrapwidth = 100
    for entry in catalogue:
        entry.linenum = numbered[max((entry.linenum or 0) - 1, 0)][0]
    return catalogue


def _decoded(path: Path, guesses: list[Diagnostic]) -> tuple[str, str]:
    """An editor that saves as Unicode leaves the header's charset as it was."""
    data = read_bytes(path)
    named = found[1].decode().lower() if (found := _CHARSET.search(data)) else "charset"
    if named in ("charset", "utf-8", "utf8", "ascii", "us-ascii"):
        return read_text(path, warnings=guesses), "utf-8"
    charset = codec_of(named)
    if data.isascii() or is_utf_8(data, charset):
        return read_text(path, encoding="utf-8"), charset
    text = read_text(path, encoding=charset)
    if data.decode(errors="ignore").encode() == data:
        cause = f"this is read as {named}, as its header says, though it could be UTF-8"
        guesses += encoding_warning(text, path, cause, "save it as UTF-8")
    return text, charset


def _requoted(line: str, span: Span, guesses: list[Diagnostic]) -> str:
    """A text typed by hand runs from its first quote to its last, whatever their shape."""
    if not _WELL_FORMED.fullmatch(line) and (found := _HAND_QUOTED.fullmatch(line)):
        cause = "the text is taken to run from its first quote to its last"
        hint = 'put it in straight quotes, and write a quote within it as `\\"`'
        guesses.append(warning("catalogue", span, cause, hint))
        text = re.sub(r'(\\.)|"', lambda each: each[1] or '\\"', found[2])
        return f'{found[1]}"{text}"'
    return line


def _plain_lines(
    text: str, charset: str, path: Path, guesses: list[Diagnostic]
) -> Iterator[tuple[int, str]]:
    """One comment, keyword or closed text to a line, which is all that polib reads rightly."""
    for number, line in enumerate(text.split("\n"), start=1):
        line = _requoted(line.rstrip(), Span(str(path), number, 1), guesses)
        obsolete = re.match(r"\s*#~(?=\s*(msg|\"))", line)
        prefix, at = ("#~ ", obsolete.end()) if obsolete else ("", 0)
        while at < len(line):
            if not (token := _TOKEN.match(line, at)):
                raise _stray(path, number, line, at)
            at = token.end()
            if token["comment"]:
                yield number, _comment(_BREAK.sub(" ", token["comment"]))
            elif token["keyword"]:
                yield number, f'{prefix}{"".join(token["keyword"].split())} ""'
            else:
                try:
                    plain = _unnumbered(token["text"], charset)
                except (ValueError, LookupError):
                    cause = f"the numbers after `\\` do not spell {charset} text"
                    raise _broken(path, number, token.start("text") + 1, cause) from None
                yield number, prefix + _BREAK.sub(r"\\n", plain)


def _check_order(numbered: list[tuple[int, str]], path: Path) -> None:
    """polib would drop half an entry, or let a second `msgstr` replace the first."""
    entry: list[str] = []
    start = 1
    for number, line in numbered:
        if not (found := re.match(r"(?:#~ )?(msg\S+)", line)):
            continue
        if not entry or (found[1] in ("msgctxt", "msgid") and entry != ["msgctxt"]):
            _check_entry(entry, path, start)
            entry, start = [], number
        if found[1] in entry:
            raise _broken(path, number, 1, f"the entry has `{found[1]}` twice")
        entry.append(found[1])
    _check_entry(entry, path, start)


def _check_entry(keywords: list[str], path: Path, line: int) -> None:
    if keywords and not _ENTRY.fullmatch(" ".join(keywords)):
        raise _broken(path, line, 1, "an entry needs a `msgid` and then a `msgstr`")


def _comment(written: str) -> str:
    if re.match(r'#~?\| +(msg\w+ +)?"', written):
        return written
    mark = written[:2] if written[1:2] in (",", ".", ":") else "#"
    return f"{mark} {written[len(mark) :].removeprefix(' ')}"


def _unnumbered(text: str, charset: str) -> str:
    """`msgcat --escape` spells each byte outside ASCII by its number, even half a character."""
    parts = _CHARACTER.findall(text[1:-1])
    if not any(octal or pair for octal, pair, _ in parts):
        return text
    spelt = b"".join(
        polib.unescape(other).encode(charset) or bytes([int(octal, 8) if octal else int(pair, 16)])
        for octal, pair, other in parts
    )
    return f'"{polib.escape(normalise(spelt.decode(charset)))}"'


def _stray(path: Path, number: int, line: str, at: int) -> InputError:
    rest = line[at:].lstrip()
    if rest.startswith('"'):
        cause = "the text has no closing quote"
    elif line[:at].endswith('"'):
        cause = 'something follows the closing quote; a quote within a text is written `\\"`'
    else:
        cause = 'expected `msgid`, `msgstr` or a comment, with each text in straight quotes (")'
    return _broken(path, number, len(line) - len(rest) + 1, cause)


def _broken(path: Path, line: int, column: int, cause: str) -> InputError:
    span = Span(str(path), line, column)
    return error("catalogue", span, f"this is not a PO catalogue: {cause}", _MEND)


def header(catalogue: polib.POFile, name: str) -> str:
    """`msgcat` may leave its own remarks after the value."""
    values = (value for key, value in catalogue.metadata.items() if key.lower() == name.lower())
    return next(values, "").partition("\n")[0].strip()


def language_of(catalogue: polib.POFile) -> str | None:
    return usual_tag(header(catalogue, "Language"))


def plural_forms(catalogue: polib.POFile, tag: str = ENGLISH) -> tuple[int, str]:
    """How many there are, and the formula that picks one: the header's, or else the language's."""
    if found := _PLURAL_FORMS.search(header(catalogue, "Plural-Forms")):
        return int(found[1]), found[2].strip()
    usual = get_plural((language_of(catalogue) or tag).replace("-", "_"))
    return usual.num_plurals, usual.plural_expr


def plural_rule(catalogue: polib.POFile, tag: str, path: Path) -> Callable[[int], int]:
    formula = plural_forms(catalogue, tag)[1]
    try:
        rule = c2py(formula)
        # gettext tries these counts too.
        if min(map(rule, range(1001))) >= 0:
            return rule
    except (ValueError, SyntaxError, ArithmeticError):
        pass
    raise _broken(path, 1, 1, f"the header's `plural={formula}` does not pick a form")
