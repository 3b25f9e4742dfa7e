"""Starting a spec from a small, working game, or from a rulebook."""

import re
from collections.abc import Sequence
from pathlib import Path

from rulespec.diagnostics import Span, each_of, error
from rulespec.syntax.tokens import string_literal

_STARTER = Path(__file__).with_name("starter.rules")
_SUFFIX = ".rules"


def start_spec(name: str, rulebooks: Sequence[Path] = ()) -> Path:
    """Writes NAME.rules, and its folder if need be. It never overwrites.

    The first of `rulebooks` is the original. One that lies elsewhere is copied beside the spec.
    """
    span = Span(f"rulespec new {name if name.isprintable() else ascii(name)}")
    stem = name.removesuffix(_SUFFIX)
    words = re.sub(r"[\s_-]+", " ", re.split(r"[/\\]", stem)[-1]).strip()
    if not words.strip(".") or not "".join(name.split(" ")).replace("\u3000", "").isprintable():
        raise error("flag", span, "this cannot name a game", "try `rulespec new my-game`")
    title, path = words[0].upper() + words[1:], Path(stem + _SUFFIX)
    try:
        text, copies = _outlined(title, path, rulebooks) if rulebooks else (_starter(title), {})
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
        for copy, original in copies.items():
            copy.write_bytes(original.read_bytes())
    except FileExistsError:
        cause = f"`{path}` is there already, and is left as it is"
        raise error("output", span, cause, "choose another name") from None
    except OSError as problem:
        cause = f"cannot write `{path}`: {problem.strerror}"
        raise error("output", span, cause, "name a file that you may write") from None
    return path


def _starter(title: str) -> str:
    return _STARTER.read_text(encoding="utf-8").replace('"Starter"', string_literal(title), 1)


def _outlined(title: str, path: Path, rulebooks: Sequence[Path]) -> tuple[str, dict[Path, Path]]:
    """The spec's text, and the copies to make, each with its original."""
    from rulespec.rulebooks.reading import read_rulebook
    from rulespec.templates.outline import outline, place_beside

    books = each_of(rulebooks, lambda each: read_rulebook(each, Span(f"--from {each}")))
    places = {place_beside(path, each): each for each in rulebooks}
    if len(places) < len(rulebooks):
        cause = "two of the rulebooks have one name"
        raise error("flag", Span("--from"), cause, "give each once, or rename one")
    names = [each.relative_to(path.parent).as_posix() for each in places]
    return outline(title, books, names), {k: v for k, v in places.items() if not k.exists()}
