"""A script or a style sheet with what it imports, as one text for a page that stands alone."""

import re
from pathlib import Path

_MODULE = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)
_SHEET = re.compile(r'^@import "(.+)";\n', re.MULTILINE)


def _joined(path: Path, imports: re.Pattern[str], seen: set[Path]) -> str:
    if (path := path.resolve()) in seen:
        return ""
    seen.add(path)
    return imports.sub(
        lambda n: _joined(path.parent / n[1], imports, seen), path.read_text("utf-8")
    )


def script_of(path: Path) -> str:
    """The modules then share one scope, so no two may declare the same name."""
    return '"use strict";\n' + re.sub("(?m)^export ", "", _joined(path, _MODULE, set()))


def stylesheet(path: Path) -> str:
    return _joined(path, _SHEET, set())
