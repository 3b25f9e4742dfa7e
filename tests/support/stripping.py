"""A copy of a spec without anything that its author wrote for the FAQ."""

import re
import shutil
from pathlib import Path

_DECLARATION = re.compile(r"^(?:case|edge) .*\n(?:[ \t]+.*\n|\n(?=[ \t]))*", re.MULTILINE)
# A `mark` names an edge, and so goes with it.
_LINE = re.compile(r'^[ \t]+(?:(?:answer|situation) ".*|mark \w+)\n', re.MULTILINE)


def stripped(spec: Path, folder: Path) -> Path:
    """Without cases, edges, `answer` and `situation` lines, catalogues or an editor's file."""
    copy = folder / spec.parent.name
    shutil.copytree(spec.parent, copy, ignore=shutil.ignore_patterns("*.po", "*.faq.toml"))
    for file in copy.rglob("*.rules"):
        text = file.read_text(encoding="utf-8")
        file.write_text(_LINE.sub("", _DECLARATION.sub("", text)), encoding="utf-8")
    return copy / spec.name
