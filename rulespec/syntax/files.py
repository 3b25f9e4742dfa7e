"""Reading a user's files."""

import codecs
import unicodedata
from pathlib import Path

from rulespec import limits
from rulespec.diagnostics import InputError, Span, error, suggest


def read_text(path: Path, asked_at: Span | None = None) -> str:
    """The file's text, with plain newlines. `asked_at` is the place that named the file."""
    span = asked_at or Span(str(path))
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise missing(path, span) from None
    except (OSError, ValueError) as problem:
        cause = f"cannot read `{path}`: {getattr(problem, 'strerror', problem)}"
        raise error("no-file", span, cause, "name a text file that you may read") from None
    if len(data) > limits.FILE_BYTES:
        hint = f"the limit is {limits.FILE_BYTES:,} bytes; split it with `include`"
        raise error("limit", span, f"`{path}` is too large", hint)
    return normalise(_decode(data, path))


def missing(path: Path, span: Span) -> InputError:
    siblings = [str(path.with_name(other.name)) for other in path.parent.glob("*")]
    hint = suggest(str(path), siblings, otherwise="check the path")
    return error("no-file", span, f"there is no file `{path}`", hint)


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _decode(data: bytes, path: Path) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8")
    except UnicodeDecodeError as problem:
        before = data[: problem.start].decode(problem.encoding, "replace").split("\n")
        span = Span(str(path), len(before), len(before[-1]) + 1)
        raise error("encoding", span, "this is not UTF-8 text", "save the file as UTF-8") from None


def beside(name: str, span: Span) -> Path:
    """The file `name`, which the spec at `span` refers to. It must lie in that spec's folder."""
    folder = Path(span.file).parent
    path = folder / name
    if "\0" in name or not path.resolve().is_relative_to(folder.resolve()):
        cause = f"`{name}` is outside the spec's folder"
        raise error("outside-folder", span, cause, "put the file beside the spec, or below it")
    return path
