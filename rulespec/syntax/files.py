"""Reading a user's files."""

import unicodedata
from pathlib import Path

from rulespec import limits
from rulespec.diagnostics import InputError, Span, error, suggest
from rulespec.syntax.encodings import decode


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
    return normalise(decode(data, path))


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
