"""Reading a user's files."""

import codecs
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from io import BufferedReader, BytesIO
from pathlib import Path

from rulespec import limits
from rulespec.diagnostics import Diagnostic, InputError, Span, error, suggest, warning

ZIP = b"PK\x03\x04"
PDF = b"%PDF"
_OTHER_FORMATS = {
    ZIP: "an Office or zip file",
    b"\xd0\xcf\x11\xe0": "an old Office file, or one with a password",
    b"{\\rtf": "rich text",
    PDF: "a PDF",
}
_UNICODE = [
    "utf-8",
    "utf-8-sig",
    *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")),
]
# By chardet's names: what our users call each, and the codec of the variety that Windows writes.
_CODE_PAGES = {
    "big5hkscs": ("Big5", "cp950"),
    "gb18030": ("GBK", "gb18030"),
    "cp932": ("Shift JIS", "cp932"),
    "cp1252": ("Windows-1252", "cp1252"),
}
# Windows writes these wider forms under the narrower names.
_WIDER = {
    "iso8859-1": "cp1252",
    "big5": "cp950",
    "gb2312": "gbk",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Keywords would outvote a few Chinese labels. They go in pairs, which keeps UTF-16 aligned.
_ASCII_RUN = re.compile(rb"\A[\t-~]*+\Z|(?<![^\t-~])(?:[\t-~]{2})+(?![^\t-~])")
_HOW_TO_SAVE = 'save it as plain text in UTF-8; in a spreadsheet, choose .xlsx or "CSV UTF-8"'
_HOW_TO_STATE = 'save it in UTF-8, or state its encoding where it is named: `"FILE" encoding "{}"`'


class Buffers:
    """The `texts` that an editor holds, by resolved path, which stand in for those files.

    It notes which files were `asked` for, held or not.
    """

    def __init__(self, texts: Mapping[Path, str]) -> None:
        self.texts, self.asked = dict(texts), set[Path]()

    def open(self, path: Path) -> BufferedReader:
        self.asked.add(path := path.resolve())
        if path not in self.texts:
            return path.open("rb")
        # The mark outranks any `encoding` that the spec states for the saved file.
        data = self.texts[path].removeprefix("\ufeff").encode("utf-8-sig", "replace")
        return BufferedReader(BytesIO(data))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _BUFFERS.set(self)
        try:
            yield
        finally:
            _BUFFERS.reset(token)


_BUFFERS: ContextVar[Buffers | None] = ContextVar("buffers", default=None)


def read_text(
    path: Path,
    asked_at: Span | None = None,
    encoding: str | None = None,
    warnings: list[Diagnostic] | None = None,
) -> str:
    """The file's text, with plain newlines. `asked_at` is the place that named the file."""
    data = read_bytes(path, asked_at)
    return decode(data, path, asked_at, encoding, [] if warnings is None else warnings)


def read_bytes(path: Path, asked_at: Span | None = None, *, workbook: bool = False) -> bytes:
    """With `workbook`, the file may be one, or a DOCX or PDF, and so be larger."""
    span, buffers = asked_at or Span(str(path)), _BUFFERS.get()
    try:
        with buffers.open(path) if buffers else path.open("rb") as file:
            is_packed = workbook and file.peek().startswith((ZIP, PDF))
            most = limits.WORKBOOK_BYTES if is_packed else limits.FILE_BYTES
            data = file.read(most + 1)
    except FileNotFoundError:
        raise missing(path, span) from None
    except (OSError, ValueError) as problem:
        cause = f"cannot read `{path}`: {getattr(problem, 'strerror', problem)}"
        raise error("no-file", span, cause, "name a text file that you may read") from None
    if len(data) > most:
        advice = "keep only the table or text in it" if workbook else "split it with `include`"
        hint = f"the limit is {most:,} bytes; {advice}"
        raise error("limit", span, f"`{path}` is too large", hint)
    return data


def decode(
    data: bytes, path: Path, asked_at: Span | None, encoding: str | None, warnings: list[Diagnostic]
) -> str:
    """A byte-order mark outranks `encoding`. With neither, a guess goes in `warnings`."""
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise error("encoding", Span(str(path), 1, 1), f"this is {what}", _HOW_TO_SAVE)
    encoding = None if data.startswith(_MARKS) else encoding
    name, codec = (encoding, codec_of(encoding)) if encoding is not None else _detect(data)
    is_outdated = encoding is not None and codec not in _UNICODE and is_utf_8(data, codec)
    hint = "if it was saved as UTF-8, remove `encoding`" if is_outdated else _HOW_TO_SAVE
    try:
        text = normalise(data.decode(codec))
    except UnicodeDecodeError as problem:
        before = data[: problem.start].decode(codec, "ignore").split("\n")
        span = Span(str(path), len(before), len(before[-1]) + 1)
        raise error("encoding", span, f"this is not {name} text", hint) from None
    except (LookupError, ValueError):
        hint = "write one such as utf-8, windows-1252, gbk, big5 or shift_jis"
        cause = f"there is no encoding `{name}`"
        raise error("encoding", asked_at or Span(str(path)), cause, hint) from None
    if encoding is None and codec not in _UNICODE:
        cause = f"this is not UTF-8, and was taken to be {name}"
        warnings += encoding_warning(text, path, cause, _HOW_TO_STATE.format(codec))
    elif is_outdated:
        cause = f"this is read as {name}, but looks like UTF-8"
        warnings += encoding_warning(text, path, cause, hint)
    return text


def codec_of(encoding: str) -> str:
    with suppress(LookupError, ValueError):
        encoding = codecs.lookup(encoding).name
    return _WIDER.get(encoding, encoding)


def is_utf_8(data: bytes, rival: str) -> bool:
    """Whether it is UTF-8 by more than chance, though it is said to be in `rival`."""
    try:
        highest = max(data.decode(), default="")
    except UnicodeDecodeError:
        return False
    with suppress(LookupError, ValueError):
        # Two bytes of GBK or Big5 often spell a letter in UTF-8, but three seldom do.
        if re.search("[\u4e00-\u9fff]", data.decode(rival)):
            return highest >= "\u0800"
    return not data.isascii()


@lru_cache(maxsize=32)
def _detect(data: bytes) -> tuple[str, str]:
    """An encoding's name and codec. Where none fits, UTF-8 will show the first bad byte.

    Remembered, since each configuration reads the same tables, and an editor the same files.
    """
    import chardet

    found = chardet.detect(
        _ASCII_RUN.sub(b"", data),
        max_bytes=limits.FILE_BYTES,
        include_encodings=[*_UNICODE, *_CODE_PAGES],
        compat_names=False,
    )
    codec = found["encoding"] or "utf-8"
    return _CODE_PAGES.get(codec, (codec.upper(), codec))


def encoding_warning(text: str, path: Path, cause: str, hint: str) -> list[Diagnostic]:
    """Shows the first words that depend on the guess, so that a wrong one is plain to see."""
    for number, line in enumerate(text.split("\n"), start=1):
        if found := re.search(r"[^\0-\x7f]+", line):
            span = Span(str(path), number, found.start() + 1, len(found[0]), line)
            return [warning("encoding", span, cause, hint)]
    return []


def missing(path: Path, span: Span) -> InputError:
    siblings = [str(path.with_name(other.name)) for other in path.parent.glob("*")]
    hint = suggest(str(path), siblings, otherwise="check the path")
    return error("no-file", span, f"there is no file `{path}`", hint)


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def beside(name: str, span: Span) -> Path:
    """The file `name`, which the spec at `span` refers to. It must lie in that spec's folder."""
    folder = Path(span.file).parent
    path = folder / name.replace("\\", "/")
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            cause = f"`{name}` is outside the spec's folder"
            raise error("outside-folder", span, cause, "put the file beside the spec, or below it")
        if not path.exists():
            raise missing(path, span)
        if path.is_file():
            return path
    except (OSError, ValueError, RuntimeError):
        pass
    raise error("no-file", span, f"`{name}` is not a plain file", "name a file beside the spec")
