"""Starting a spec from a small, working game."""

import re
from pathlib import Path

from rulespec.diagnostics import Span, error

_STARTER = Path(__file__).with_name("starter.rules")
_SUFFIX = ".rules"


def start_spec(name: str) -> Path:
    """Writes NAME.rules, and its folder if need be. It never overwrites."""
    span = Span(f"rulespec new {name if name.isprintable() else ascii(name)}")
    stem = name.removesuffix(_SUFFIX)
    words = re.sub(r"[\s_-]+", " ", re.split(r"[/\\]", stem)[-1]).strip()
    if not words.strip(".") or not "".join(name.split(" ")).replace("\u3000", "").isprintable():
        raise error("flag", span, "this cannot name a game", "try `rulespec new my-game`")
    title = (words[0].upper() + words[1:]).replace('"', '\\"')
    text = _STARTER.read_text(encoding="utf-8").replace("Starter", title, 1)
    path = Path(stem + _SUFFIX)
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        cause = f"`{path}` is there already, and is left as it is"
        raise error("output", span, cause, "choose another name") from None
    except OSError as problem:
        cause = f"cannot write `{path}`: {problem.strerror}"
        raise error("output", span, cause, "name a file that you may write") from None
    return path
