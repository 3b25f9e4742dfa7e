"""Which spec a file belongs to, since an included file or a table means nothing alone."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rulespec.diagnostics import InputError
from rulespec.editing import lines
from rulespec.syntax import files
from rulespec.syntax.parsing.parser import DECLARATION_WORDS

# A spec names only files in or below its own folder, so its root is looked for above.
_FOLDERS_UP = 3
_AT_THE_MARGIN = re.compile(r"^\w+", re.MULTILINE)
# Only a line with something like the end of a file's name is worth scanning.
_FILE_WORDS = re.compile(r"[.]\w{2,5}[\"\u201d\u300d]|^include")
_BEFORE_A_FILE = ("include", "from", "else", "(")


class Summary(NamedTuple):
    """Of a `.rules` file. One that `is_of_variants` may be for `--with`, so that none names it."""

    named: frozenset[str] = frozenset()
    is_of_variants: bool = False


@lru_cache(maxsize=32)
def summary(text: str) -> Summary:
    text, named = files.normalise(text), set()
    for line in filter(_FILE_WORDS.search, text.split("\n")):
        words = lines.words(line)
        for before, word in zip(["(", *words], words, strict=False):
            if word[0] == '"' and (before in _BEFORE_A_FILE or words[0] in ("rulebook", "witness")):
                named.add(word[1:-1].replace("\\\\", "/").replace("\\", "/"))
    keywords = {*_AT_THE_MARGIN.findall(text)} & {*DECLARATION_WORDS}
    return Summary(frozenset(named), keywords - {"rulespec"} == {"variant"})


class Roots:
    """It looks at each file once. `texts` are those that an editor holds, by resolved path."""

    def __init__(self, texts: Mapping[Path, str]) -> None:
        self._texts = texts
        self._folders: dict[Path, dict[Path, Summary]] = {}

    def of(self, file: Path) -> list[Path]:
        """Empty for a file that no other names, such as a spec's own."""
        if tops := self._tops(file, set()):
            return tops
        if not self._in(file.parent).get(file, Summary()).is_of_variants:
            return []
        for folder in file.parents[:_FOLDERS_UP]:
            others = (n for n, held in self._in(folder).items() if not held.is_of_variants)
            games = {root for each in others for root in self._tops(each, set()) or [each]}
            if games:
                return [*games] if len(games) == 1 else []
        return []

    def variant_files(self, root: Path) -> list[Path]:
        """Those in or just below its folder, if it is the only spec that they could be for."""
        folders = [root.parent]
        with suppress(OSError):
            folders += (each for each in root.parent.iterdir() if each.is_dir())
        held = (pair for folder in folders for pair in self._in(folder).items())
        loose = (n for n, each in held if each.is_of_variants and not self._tops(n, set()))
        return sorted(each for each in loose if self.of(each) == [root])

    def _tops(self, file: Path, seen: set[Path]) -> list[Path]:
        seen.add(file)
        above = [each for each in self._naming(file) if each not in seen]
        return sorted({top for each in above for top in self._tops(each, seen) or [each]})

    def _naming(self, file: Path) -> Iterator[Path]:
        for folder in file.parents[: _FOLDERS_UP + 1]:
            for path, held in self._in(folder).items():
                if file in (folder / name for name in held.named):
                    yield path

    def _in(self, folder: Path) -> dict[Path, Summary]:
        if folder not in self._folders:
            found = {each for each in self._texts if each.parent == folder}
            with suppress(OSError):
                found.update(folder.iterdir())
            specs = sorted(each for each in found if each.suffix.lower() == ".rules")
            self._folders[folder] = {each: self._summary(each) for each in specs}
        return self._folders[folder]

    def _summary(self, path: Path) -> Summary:
        if path in self._texts:
            return summary(self._texts[path])
        with suppress(OSError, InputError):
            if path.is_file():
                return _saved(path, path.stat().st_mtime_ns, path.stat().st_size)
        return Summary()


@lru_cache(maxsize=1_000)
def _saved(path: Path, *_version: int) -> Summary:
    return summary(files.read_text(path))
